//! What a world tells about itself.

use glam::Vec3;

use super::engine::Fetched;
use super::{BodyId, ColliderId, World};
use crate::gpu::Extent;
use crate::physics::{self, Placed, Tally};
use crate::simd::Scalar;
use crate::state::{self, View};
use crate::{Difference, Profile, Result};

/// Two colliders that touched in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body with the lower slot.
    pub a: BodyId,
    /// The other body.
    pub b: BodyId,
    /// The collider of `a`.
    pub collider_a: ColliderId,
    /// The collider of `b`.
    pub collider_b: ColliderId,
    /// If one of them is a mesh, the number of its triangle. Each that touches has a contact of its own.
    pub triangle: Option<u32>,
    /// A unit vector from `a` to `b`.
    pub normal: Vec3,
    /// The middle of where they touch, in world space.
    pub point: Vec3,
    /// The deepest overlap at the end of the step; zero if they have parted again.
    pub depth: f32,
    /// The impulse along the normal over the whole step, in newton seconds.
    pub impulse: f32,
}

/// Totals over a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Bodies of every kind.
    pub bodies: usize,
    /// Dynamic and kinematic bodies that are not asleep.
    pub awake_bodies: usize,
    /// Pairs of colliders that touched in the last step.
    pub contacts: usize,
    /// Of the dynamic bodies, spin included, in joules.
    pub kinetic_energy: f64,
    /// The speed of the fastest body's centre of mass.
    pub max_speed: f32,
}

impl Stats {
    pub(super) fn with_motion(self, tally: Tally) -> Self {
        Self {
            awake_bodies: tally.awake as usize,
            kinetic_energy: tally.kinetic_energy.into(),
            max_speed: tally.top_speed_squared.sqrt(),
            ..self
        }
    }
}

impl World {
    /// Every pair of colliders that touched in the last step, in the order of their ids. Those of
    /// bodies that have since been removed, teleported, jointed or changed in kind or colliders are left out.
    pub fn contacts(&mut self) -> Result<Vec<Contact>> {
        let caches = self.fetch("contacts", Extent::Contacts)?.caches;
        let points = caches.points.iter().filter_map(|physics::PointContact { contact, manifold }| {
            let [a, _] = self.still_touching(contact, manifold.separation)?;
            let offset = physics::sphere_contact_offset::<Scalar>(&a, manifold);
            Some(self.report(
                contact,
                manifold.normal,
                Vec3::from(a.position) + Vec3::from(offset),
                manifold.separation,
            ))
        });
        let patches = caches.patches.iter().filter_map(|physics::PatchContact { contact, manifold }| {
            let [a, b] = self.still_touching(contact, manifold.origin.separation)?;
            let separations = physics::patch_separations::<Scalar>(
                &manifold.origin,
                &manifold.points,
                &physics::relative_pose(&a, &b),
            );
            let offset = physics::rotate::<Scalar>(b.rotation, physics::patch_center::<Scalar>(manifold, separations));
            let normal = physics::rotate::<Scalar>(b.rotation, manifold.origin.normal);
            let mesh = self.geometries.of(&self.engine.view.colliders[contact.collider_b as usize]);
            let triangle =
                mesh.and_then(|mesh| mesh.triangle_number(physics::patch_triangle::<Scalar>(&manifold.origin)));
            Some(Contact {
                triangle,
                ..self.report(contact, normal, Vec3::from(a.position) + Vec3::from(offset), manifold.origin.separation)
            })
        });
        let mut contacts: Vec<Contact> = points.chain(patches).collect();
        contacts.sort_unstable_by_key(|contact| {
            (contact.a, contact.b, contact.collider_a, contact.collider_b, contact.triangle)
        });
        Ok(contacts)
    }

    fn still_touching(&self, contact: &physics::Contact, separation: f32) -> Option<[Placed; 2]> {
        let view = &self.engine.view;
        let place = |collider: u32, body: u32| {
            let pose = &view.poses[body as usize];
            let undisturbed = pose.status & (physics::STATUS_FRESH | physics::STATUS_TELEPORTED) == 0;
            let is_there = view.colliders[collider as usize].shape != physics::SHAPE_NONE
                && view.colliders[collider as usize].body == body;
            (undisturbed && is_there && physics::kind_of::<Scalar>(pose) != physics::KIND_NONE)
                .then(|| physics::place(&view.colliders[collider as usize], pose, &view.properties[body as usize]))
        };
        physics::is_touching::<Scalar>(contact, separation).then_some(())?;
        Some([place(contact.collider_a, contact.body_a)?, place(contact.collider_b, contact.body_b)?])
    }

    fn report(&self, contact: &physics::Contact, normal: [f32; 3], point: Vec3, separation: f32) -> Contact {
        let mut sides = [(contact.body_a, contact.collider_a), (contact.body_b, contact.collider_b)];
        let direction = if sides.is_sorted() { 1.0 } else { -1.0 };
        sides.sort_unstable();
        let [(a, collider_a), (b, collider_b)] =
            sides.map(|(slot, collider)| (self.body_id(slot), self.collider_id(collider)));
        let depth = if separation < 0.0 { -separation } else { 0.0 };
        Contact {
            a,
            b,
            collider_a,
            collider_b,
            triangle: None,
            normal: Vec3::from(normal) * direction,
            point,
            depth,
            impulse: contact.impulse,
        }
    }

    /// Totals, the same on every backend. Between recorded frames, the sleepers, energy and speed are those
    /// last [read back](crate::FrameRequest::read_stats).
    pub fn stats(&self) -> Stats {
        let recent = self.rendering.last_tally.filter(|_| !self.engine.view_is_whole());
        self.stats_from(recent.unwrap_or_else(|| state::tally(&self.engine.view)))
    }

    pub(super) fn stats_from(&self, tally: Tally) -> Stats {
        Stats {
            bodies: self.registry.bodies.live() as usize,

            contacts: self.engine.counts().1,
            ..Stats::default().with_motion(tally)
        }
    }

    /// Counters and timings since the world was made.
    pub fn profile(&self) -> Profile {
        let (counts, _) = self.engine.counts();
        Profile {
            steps: self.engine.journal.clock.steps,
            device_bytes: self.engine.device_bytes(),
            pairs: counts.pairs as usize,
            point_manifolds: counts.points as usize,
            patch_manifolds: counts.patches as usize,
            ..self.engine.profile
        }
    }

    /// A hash of everything that affects later steps, edits included. Within one release it is the
    /// same on every backend and machine. It reads the whole state, so it costs more than a step.
    pub fn state_hash(&mut self) -> Result<u64> {
        let mut state = self.fetch("state_hash", Extent::Everything)?;
        Ok(self.view_of(&mut state).hash())
    }

    /// Where this world's state first differs from another's, if it does: for finding out why two
    /// hashes disagree. Compare after every step, since a difference soon spreads.
    pub fn first_difference(&mut self, other: &mut World) -> Result<Option<Difference>> {
        let mut ours = self.fetch("first_difference", Extent::Everything)?;
        let mut theirs = other.fetch("first_difference", Extent::Everything)?;
        Ok(self.view_of(&mut ours).first_difference(&other.view_of(&mut theirs)))
    }

    /// Runs any steps still owed first.
    pub(crate) fn fetch(&mut self, call: &'static str, extent: Extent) -> Result<Fetched> {
        self.rendering.allow_in_flight(call, 0)?;
        let population = self.population();
        self.engine.fetch(self.workshop.as_mut(), population, extent)
    }

    pub(crate) fn view_of<'a>(&'a self, fetched: &'a mut Fetched) -> View<'a> {
        let mut caches = std::mem::take(&mut fetched.caches);
        caches.sort();
        let (scene, particles) = self.engine.rest_of(fetched);
        let (clock, gravity) =
            (self.engine.journal.clock, self.config.gravity.to_array().map(|part| part.to_bits().into()));
        let bookkeeping = vec![
            ("steps", clock.steps),
            ("last substep", clock.last_substep.to_bits().into()),
            ("substeps", self.config.substeps.into()),
            ("sleeping", self.config.sleeping.into()),
            ("continuous", self.config.continuous.into()),
            ("time since the last look for islands", clock.since_rest_check.to_bits().into()),
            ("last gravity", clock.last_gravity.iter().fold(0, |hash, part| state::mix(hash, part.to_bits().into()))),
            ("gravity.x", gravity[0]),
            ("gravity.y", gravity[1]),
            ("gravity.z", gravity[2]),
            ("body ids", self.registry.bodies.hash()),
            ("particle system ids", self.catalogue.slots.hash()),
            ("joint ids", self.joints.slots.hash()),
            ("geometry", self.geometries.hash()),
            ("collider ids", self.registry.colliders.hash()),
        ];
        View { scene, particles, caches, bookkeeping }
    }
}
