//! The simulation's buffers, and how they grow.

use gpu_allocator::MemoryLocation;

use super::device::Device;
use super::kernels::Slot;
use super::memory::{Buffer, SharedBuffer};
use super::recorder::Recorder;
use crate::Result;
use crate::physics::{Counts, DIGITS, LAUNCHES, PYRAMID_FAN, PYRAMID_LEVELS, TILE_SIZE};
use crate::state::{Census, Page, ParticleCensus};

/// Particles lie in buffers of this many pages, 80 MiB, since every device can bind that much.
pub const PAGES_PER_CHUNK: u32 = 8192;

/// How many of each thing the buffers have room for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Capacities {
    pub bodies: u32,
    pub colliders: u32,
    pub moving: u32,
    pub fixed: u32,
    pub pairs: u32,
    pub points: u32,
    pub patches: u32,
    pub joints: u32,
    pub geometry: u32,
    pub particles: ParticleCensus,
}

impl Capacities {
    /// These, grown to hold the census and `needed`, with room to spare as far as a buffer allows.
    pub fn grown(self, device: &Device, census: &Census, needed: Counts) -> Self {
        let most = |largest: Slot| (u64::from(device.limits.max_storage_buffer_range) / largest.element_size()) as u32;
        let slots = |now: u32, needed: u32, reserved: u32| {
            let wish = if needed > now { now.saturating_add(now / 2).max(needed + needed / 16) } else { now };
            wish.max(reserved).min(most(Slot::BodyProperties)).max(needed)
        };
        let bodies = slots(self.bodies, census.body_slots, census.reserved_bodies);
        let colliders = slots(self.colliders, census.collider_slots, census.reserved_bodies);
        let moving = slots(self.moving, census.moving_colliders, census.reserved_bodies);

        // Growing before the room runs out makes a repeated step rare.
        let contacts = |now: u32, needed: u32, expected: u32, largest: Slot| {
            let crowded = needed > now - now / 8;
            let wish = if crowded { needed.saturating_add(needed / 2) } else { now };
            let wish = if expected > now { wish.max(expected).max(now.saturating_add(now / 2)) } else { wish };
            wish.min(most(largest)).max(needed).max(now)
        };
        let expected = |colliders: u32| match colliders {
            0 => 0,
            _ => colliders.saturating_mul(device.config.contacts_per_collider).max(census.reserved_contacts).max(1),
        };
        let table =
            |now: u32, needed: u32| if needed > now { needed.max(now + (now / 2).min(PAGES_PER_CHUNK)) } else { now };
        Self {
            particles: ParticleCensus {
                pages: table(self.particles.pages, census.particles.pages),
                segments: table(self.particles.segments, census.particles.segments),
                systems: table(self.particles.systems, census.particles.systems),
                fields: table(self.particles.fields, census.particles.fields),
                emitters: table(self.particles.emitters, census.particles.emitters),
                elaborate: census.particles.elaborate,
            },
            bodies,
            colliders,
            moving,
            joints: slots(self.joints, census.joint_slots, 0),
            geometry: if census.geometry_rows > self.geometry {
                census.geometry_rows.max(most(Slot::Geometry).min(self.geometry + self.geometry / 2))
            } else {
                self.geometry
            },
            fixed: slots(self.fixed, census.fixed_colliders, 0),
            pairs: contacts(self.pairs, needed.pairs, expected(census.moving_colliders).saturating_mul(2), Slot::Pairs),
            points: contacts(
                self.points,
                needed.points,
                expected(census.spheres.min(census.moving_colliders)),
                Slot::PointContacts,
            ),
            patches: contacts(
                self.patches,
                needed.patches,
                expected(if census.has_other_shapes { census.moving_colliders } else { census.moving_cuboids }),
                Slot::PatchStates,
            ),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    /// State, which a larger buffer inherits, followed by zeros.
    Lasting,
    /// Zero to begin with; what a step leaves there does not outlast it.
    Zeroed,
    Scratch,
}

/// A buffer is named by its slot, and for those that each tree has, by the tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Name {
    Main(Slot),
    FixedTree(Slot),
    /// Of particles.
    Chunk(u32),
}

fn plan(capacities: &Capacities) -> Vec<(Name, u32, Contents)> {
    use Contents::*;
    use Slot::*;
    let Capacities { bodies, colliders, moving, fixed, pairs, points, patches, joints, geometry, particles } =
        *capacities;
    let sorted = moving.max(fixed);
    let cells = |leaves: u32| leaves / (PYRAMID_FAN - 1) + PYRAMID_LEVELS;
    let groups: &[(&[Slot], u32, Contents)] = &[
        (&[ParticlePages], particles.pages, Lasting),
        (&[ParticleSegments], particles.segments, Lasting),
        (&[ParticleSystems, SystemStates], particles.systems, Lasting),
        (&[Fields], particles.fields, Lasting),
        (&[Emitters, EmitterStates], particles.emitters, Lasting),
        (&[Control], 1, Lasting),
        (&[Launches], LAUNCHES, Lasting),
        (&[Poses, PreviousPoses, Velocities, BodyProperties, Loads, Identities, Rests, Islands], bodies, Lasting),
        (&[Colliders, ColliderTraits, ColliderBounds], colliders, Lasting),
        (&[Geometry], geometry, Lasting),
        (&[JointFrames, JointSettings, JointStates], joints, Lasting),
        (&[JointColours, JointPlaces, JointRows], joints, Scratch),
        (&[Pairs], pairs, Lasting),
        (&[PointContacts, PointManifolds], points, Lasting),
        (&[PatchContacts, PatchOrigins, PatchPoints, PatchImpulses], patches, Lasting),
        (&[VelocitySums, Alarms], bodies, Zeroed),
        (
            &[
                BodyColours,
                CrowdedBodies,
                SolverMotions,
                Mobilities,
                CoastingVelocities,
                Travels,
                Drives,
                Progresses,
                StoppingTimes,
                Parents,
            ],
            bodies,
            Scratch,
        ),
        (&[Placements, NextBounds, Changes, Activities, Courses, Members, PairCursors], colliders, Scratch),
        (&[SortingFrame], 1, Scratch),
        (&[SortSource, SortTarget], sorted, Scratch),
        (&[DigitCounts], DIGITS * (sorted.div_ceil(TILE_SIZE) + 1), Scratch),
        (&[Leaves, Branches, LongQueries], moving, Scratch),
        (&[Pyramid], cells(moving), Scratch),
        (&[NewPairs, NextPairs, BoxPairs, Heirs, Arrivals], pairs, Scratch),
        (&[Uncoloured, ContactRows], points.saturating_add(patches).saturating_add(joints), Scratch),
        (&[NextPointContacts, NextPointManifolds, PointAxes, PointArms, PointPushes, PointGrips], points, Scratch),
        (
            &[
                NextPatchContacts,
                NextPatchOrigins,
                NextPatchPoints,
                NextPatchImpulses,
                PatchFrames,
                PatchSpokes,
                PatchCouplings,
                PatchExtras,
                PatchStates,
            ],
            patches,
            Scratch,
        ),
    ];
    let main = groups
        .iter()
        .flat_map(|(slots, count, contents)| slots.iter().map(|slot| (Name::Main(*slot), *count, *contents)));
    let fixed_tree = [(Leaves, fixed), (Branches, fixed), (Pyramid, cells(fixed)), (LongQueries, moving)];
    let floats =
        |chunk: u32| PAGES_PER_CHUNK.min(particles.pages - chunk * PAGES_PER_CHUNK) * (size_of::<Page>() / 4) as u32;
    let chunks =
        (0..particles.pages.div_ceil(PAGES_PER_CHUNK)).map(|chunk| (Name::Chunk(chunk), floats(chunk), Lasting));
    main.chain(fixed_tree.map(|(slot, count)| (Name::FixedTree(slot), count, Scratch))).chain(chunks).collect()
}

#[derive(Clone, Default)]
pub struct Storage {
    pub capacities: Capacities,
    buffers: std::sync::Arc<[(Name, SharedBuffer)]>,
}

impl Storage {
    pub fn is_allocated(&self) -> bool {
        !self.buffers.is_empty()
    }

    pub fn named(&self, name: Name) -> &SharedBuffer {
        &self.buffers.iter().find(|(each, _)| *each == name).expect("storage has every planned buffer").1
    }

    pub fn get(&self, slot: Slot) -> &SharedBuffer {
        self.named(Name::Main(slot))
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.iter().map(|(_, buffer)| buffer.size).sum()
    }

    /// Storage with the new capacities and this one's state. Buffers that keep their size are shared.
    pub fn resized(&self, recorder: &mut Recorder, capacities: Capacities) -> Result<Self> {
        let mut buffers = Vec::new();
        for (index, (name, count, contents)) in plan(&capacities).into_iter().enumerate() {
            let slot = if let Name::Main(slot) | Name::FixedTree(slot) = name { slot } else { Slot::ParticleColumns };
            let size = u64::from(count.max(1)) * slot.element_size();
            let old = self.buffers.get(index).map(|(_, buffer)| buffer);
            if let Some(old) = old.filter(|old| old.size == size) {
                buffers.push((name, old.clone()));
                continue;
            }
            let buffer = Buffer::new(recorder.device(), &format!("{name:?}"), size, MemoryLocation::GpuOnly)?;
            let inherited = old.filter(|_| contents == Contents::Lasting);
            if let Some(old) = inherited {
                recorder.copy(old, &buffer, old.size);
            }
            if contents != Contents::Scratch {
                recorder.zero_from(&buffer, inherited.map_or(0, |old| old.size));
            }
            buffers.push((name, buffer));
        }
        Ok(Self { capacities, buffers: buffers.into() })
    }

    pub fn bind(&self, recorder: &mut Recorder) {
        for (name, buffer) in self.buffers.iter() {
            if let Name::Main(slot) = name {
                recorder.bind(*slot, buffer);
            }
        }
        recorder.bind(Slot::Queries, self.get(Slot::Leaves));
        recorder.bind(Slot::MovingBranches, self.get(Slot::Branches));
        recorder.bind(Slot::FixedLeaves, self.named(Name::FixedTree(Slot::Leaves)));
        recorder.bind(Slot::FixedBranches, self.named(Name::FixedTree(Slot::Branches)));
    }
}
