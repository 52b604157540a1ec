//! One walk over the whole state, for its hash and for finding where two states part.

use std::fmt;

use bytemuck::Zeroable;

use super::{Caches, Particles, Scene, within};
use crate::Stage;
use crate::physics::{self, Contact, Load, PatchOrigin, PointManifold};
use crate::simd::{Record, Scalar, WordKind};

/// The first place at which two worlds' states differ; see [`World::first_difference`](crate::World::first_difference).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The earliest stage of the step whose output differs, or `None` if the worlds were given
    /// different bodies, settings or steps.
    pub stage: Option<Stage>,
    /// The slot of the body concerned, if one is. For a pair or a contact, that of its first body.
    pub body: Option<u32>,
    /// Which value differs, such as `velocity.linear[1]`. For people: the wording may change.
    pub field: String,
    /// The value in this world and in the other.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.stage {
            Some(stage) => write!(formatter, "stage {stage}")?,
            None => write!(formatter, "the input")?,
        }
        if let Some(body) = self.body {
            write!(formatter, ", body {body}")?;
        }
        write!(formatter, ", field {}: {} against {}", self.field, self.values[0], self.values[1])
    }
}

/// A whole state, with its caches sorted.
pub struct View<'a> {
    pub scene: &'a Scene,
    pub particles: &'a Particles,
    pub caches: Caches,
    /// The clock, the settings and the id allocators.
    pub bookkeeping: Vec<(&'static str, u64)>,
}

/// The records of one kind, each with the slot of its body.
struct Section<'a> {
    stage: Option<Stage>,
    name: &'static str,
    /// If the records are a particle system's, its slot. Their own slots are then within it.
    system: Option<usize>,
    fields: &'static [(&'static str, WordKind)],
    records: Box<dyn Iterator<Item = (u32, [u32; 32])> + 'a>,
}

fn section<'a, T: Record>(
    stage: Option<Stage>,
    name: &'static str,
    records: impl Iterator<Item = (u32, T)> + 'a,
) -> Section<'a> {
    let widen = |(body, record): (u32, T)| {
        let mut words = [0; 32];
        for (word, value) in words.iter_mut().zip(bytemuck::cast_slice::<T, u32>(&[record])) {
            // Drivers do not keep the sign of zero.
            *word = if *value == (-0.0f32).to_bits() { 0 } else { *value };
        }
        (body, words)
    };
    const { assert!(size_of::<T>() <= 128) };
    Section { stage, name, system: None, fields: T::WORDS, records: Box::new(records.map(widen)) }
}

impl View<'_> {
    /// In the order in which a step produces them, so that the first difference is the cause.
    fn sections(&self) -> Vec<Section<'_>> {
        let (scene, caches) = (self.scene, &self.caches);
        let bodies = || {
            (0..scene.poses.len()).filter(|slot| scene.poses[*slot].status & physics::KIND_BITS != physics::KIND_NONE)
        };
        let colliders =
            || scene.colliders.iter().zip(&scene.traits).filter(|(collider, _)| collider.shape != physics::SHAPE_NONE);
        let calm = bodies().filter(|slot| scene.poses[*slot].status & physics::STATUS_CALM != 0);
        let island = |(slot, island): (u32, &u32)| (*island != 0).then_some((slot, physics::Island { root: *island }));
        let bounds = caches.bounds.iter().filter(|bounds| bounds.kind != physics::KIND_NONE);
        let points = || caches.points.iter().map(|point| (point.contact.body_a, &point.manifold));
        let patches = || caches.patches.iter().map(|patch| (patch.contact.body_a, &patch.manifold));
        let contacts =
            || caches.points.iter().map(|point| point.contact).chain(caches.patches.iter().map(|patch| patch.contact));
        let joints = || {
            (0..scene.joint_frames.len())
                .filter(|slot| scene.joint_settings[*slot].kind != physics::JOINT_NONE)
                .map(|slot| (scene.joint_frames[slot].body_a, slot))
        };
        let unsolved = |contact: Contact| {
            (
                contact.body_a,
                Contact { colour: 0, impulse: 0.0, traits: contact.traits & !physics::CONTACT_BEGUN, ..contact },
            )
        };
        let [broad, narrow, resolve, integrate] =
            [Stage::BroadPhase, Stage::NarrowPhase, Stage::Resolve, Stage::Integrate].map(Some);
        let mut sections = vec![
            section(None, "identity", bodies().map(|slot| (slot as u32, scene.identities[slot]))),
            section(None, "properties", bodies().map(|slot| (slot as u32, scene.properties[slot]))),
            section(None, "collider", colliders().map(|(collider, _)| (collider.body, *collider))),
            section(None, "collider", colliders().map(|(collider, traits)| (collider.body, *traits))),
            section(None, "joint", joints().map(|(body, slot)| (body, scene.joint_frames[slot]))),
            section(None, "joint", joints().map(|(body, slot)| (body, scene.joint_settings[slot]))),
            section(None, "load", bodies().map(|slot| (slot as u32, self.pending_load(slot)))),
            section(broad, "bounds", bounds.map(|bounds| (bounds.body, *bounds))),
            section(
                broad,
                "pair",
                self.pair_keys().into_iter().map(|pair| (scene.colliders[pair.a as usize].body, pair)),
            ),
            section(narrow, "contact", contacts().map(unsolved)),
            section(narrow, "pair", caches.apart.iter().map(|pair| (scene.colliders[pair.a as usize].body, *pair))),
            section(
                narrow,
                "point",
                points().map(|(body, point)| (body, PointManifold { normal: point.normal, ..Zeroable::zeroed() })),
            ),
            section(
                narrow,
                "patch",
                patches().map(|(body, patch)| (body, PatchOrigin { separation: 0.0, ..patch.origin })),
            ),
            section(narrow, "patch.points", patches().map(|(body, patch)| (body, patch.points))),
            section(resolve, "contact", contacts().map(|contact| (contact.body_a, contact))),
            section(resolve, "point", points().map(|(body, point)| (body, *point))),
            section(resolve, "patch", patches().map(|(body, patch)| (body, patch.origin))),
            section(resolve, "patch.impulses", patches().map(|(body, patch)| (body, patch.impulses))),
            section(resolve, "joint", joints().map(|(body, slot)| (body, scene.joint_states[slot]))),
            section(integrate, "velocity", bodies().map(|slot| (slot as u32, scene.velocities[slot]))),
            section(integrate, "pose", bodies().map(|slot| (slot as u32, scene.poses[slot]))),
            section(integrate, "rest", calm.map(|slot| (slot as u32, scene.rests[slot]))),
            section(integrate, "island", (0..).zip(&scene.islands).filter_map(island)),
        ];
        for (slot, system) in self.particles.live_systems() {
            sections
                .extend(self.particle_sections(slot, system).map(|section| Section { system: Some(slot), ..section }));
        }
        sections
    }

    fn particle_sections(&self, slot: usize, system: &physics::ParticleSystem) -> [Section<'_>; 7] {
        let (particles, stage) = (self.particles, Some(Stage::Particles));
        let state = physics::SystemState { births: 0, first_spawn: 0, ..particles.states[slot] };
        let lifetime = |(slot, _, life): super::Living| (slot, physics::Particle { life, ..Zeroable::zeroed() });
        [
            section(None, "settings", (0..).zip([*system])),
            section(None, "field", (0..).zip(within(&particles.fields, &system.field_range()).iter().copied())),
            section(None, "emitter", (0..).zip(within(&particles.emitters, &system.emitter_range()).iter().copied())),
            section(
                stage,
                "emitter",
                (0..).zip(within(&particles.emitter_states, &system.emitter_range()).iter().copied()),
            ),
            section(stage, "particle", particles.living(system).map(|(slot, particle, _)| (slot, particle))),
            section(stage, "particle at birth", particles.living(system).map(lifetime)),
            section(stage, "state", (0..).zip([state])),
        ]
    }

    /// A load's parts count only while the body's status says so.
    fn pending_load(&self, slot: usize) -> Load {
        let (status, load) = (self.scene.poses[slot].status, self.scene.loads[slot]);
        Load {
            wrench: if status & physics::STATUS_LOADED != 0 { load.wrench } else { Zeroable::zeroed() },
            target: if status & physics::STATUS_TARGETED != 0 { load.target } else { Zeroable::zeroed() },
        }
    }

    /// Every pair, with or without a contact, in order. Only a mesh's have an `axis`, which is their triangle.
    pub fn pair_keys(&self) -> Vec<physics::Pair> {
        let Caches { points, patches, apart, .. } = &self.caches;
        let is_mesh =
            |slot: u32| physics::shape_of::<Scalar>(self.scene.colliders[slot as usize].shape) == physics::SHAPE_MESH;
        let points = points.iter().map(|point| (point.contact.collider_a, point.contact.collider_b, 0));
        let patches = patches.iter().map(|patch| {
            (
                patch.contact.collider_a,
                patch.contact.collider_b,
                physics::patch_triangle::<Scalar>(&patch.manifold.origin),
            )
        });
        let mut keys: Vec<_> = points
            .chain(patches)
            .chain(apart.iter().map(|pair| (pair.a, pair.b, if is_mesh(pair.b) { pair.axis } else { 0 })))
            .collect();
        keys.sort_unstable();
        keys.into_iter().map(|(a, b, axis)| physics::Pair { a, b, contact: 0, axis }).collect()
    }

    pub fn hash(&self) -> u64 {
        let mut hash = self.bookkeeping.iter().fold(0, |hash, (_, value)| mix(hash, *value));
        for section in self.sections() {
            for (body, words) in section.records {
                let pairs = words[..section.fields.len().next_multiple_of(2)].chunks(2);
                hash = pairs.fold(mix(hash, body.into()), |hash, pair| {
                    mix(hash, u64::from(pair[0]) | u64::from(pair[1]) << 32)
                });
            }
            hash = mix(hash, u64::MAX);
        }
        hash
    }

    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        let differing = self.bookkeeping.iter().zip(&other.bookkeeping).find(|(ours, theirs)| ours != theirs);
        if let Some(((name, ours), (_, theirs))) = differing {
            return Some(Difference {
                stage: None,
                body: None,
                field: (*name).into(),
                values: [ours, theirs].map(u64::to_string),
            });
        }
        self.sections().into_iter().zip(other.sections()).find_map(|(ours, theirs)| ours.first_difference(theirs))
    }
}

impl Section<'_> {
    fn first_difference(mut self, mut other: Self) -> Option<Difference> {
        let records = loop {
            match [self.records.next(), other.records.next()] {
                [None, None] => return None,
                [ours, theirs] if ours != theirs => break [ours, theirs],
                _ => {}
            }
        };
        let slot = records[0].or(records[1]).map_or(0, |(slot, _)| slot);
        let (body, name) = match self.system {
            Some(system) => (None, format!("system[{system}].{}[{slot}]", self.name)),
            None => (Some(slot), self.name.into()),
        };
        if let [Some((_, ours)), Some((_, theirs))] = records
            && let Some(word) = (0..self.fields.len()).find(|word| ours[*word] != theirs[*word])
        {
            let (path, kind) = self.fields[word];
            let show = |bits: u32| match kind {
                WordKind::Float => format!("{:?} ({bits:#010x})", f32::from_bits(bits)),
                WordKind::Uint => bits.to_string(),
            };
            let values = [ours[word], theirs[word]].map(show);
            return Some(Difference { stage: self.stage, body, field: format!("{name}.{path}"), values });
        }
        let values = records.map(|record| record.map_or("none".into(), |(slot, _)| format!("one in slot {slot}")));
        Some(Difference { stage: self.stage, body, field: name, values })
    }
}

/// One round of a multiply and rotate hash. Each round is a bijection of either input.
pub fn mix(hash: u64, value: u64) -> u64 {
    let mixed = (hash ^ value).wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed ^ mixed >> 29
}
