//! Moving state between the host's form and the device's.

use bytemuck::{Pod, Zeroable};

use super::kernels::{Kernel, Slot};
use super::memory::SharedBuffer;
use super::particles::{self, PageDownload};
use super::recorder::{Recorder, Size};
use super::storage::Storage;
use crate::Result;
use crate::physics::{
    Contact, Counts, GROUP_SIZE, Motion, PATCH_TAG, Pair, PatchContact, PatchManifold, PointContact, Report, Sizes,
    Tally,
};
use crate::state::{Caches, ParticleCensus, Particles, Row, Scene, State};

pub fn upload(
    recorder: &mut Recorder,
    storage: &Storage,
    State { scene, caches, particles }: &State,
    geometry: &[Row],
) -> Result<()> {
    fn column<T, P>(records: &[T], part: impl Fn(&T) -> P) -> Vec<P> {
        records.iter().map(part).collect()
    }
    let link =
        |index, contact: &Contact, axis| Pair { a: contact.collider_a, b: contact.collider_b, contact: index, axis };
    let points = (0..).zip(&caches.points).map(|(index, point)| link(index, &point.contact, 0));
    let patches = (0..).zip(&caches.patches).map(|(index, patch)| {
        link(
            index | PATCH_TAG,
            &patch.contact,
            crate::physics::patch_triangle::<crate::simd::Scalar>(&patch.manifold.origin),
        )
    });
    let pairs: Vec<Pair> = points.chain(patches).chain(caches.apart.iter().copied()).collect();
    let report = Report { kept: caches.counts(), touching: caches.touching() as u32, ..Zeroable::zeroed() };

    particles::upload(recorder, storage, particles)?;
    recorder.upload(&[report], storage.get(Slot::Control))?;
    recorder.upload(&scene.poses, storage.get(Slot::Poses))?;
    recorder.upload(&scene.previous_poses, storage.get(Slot::PreviousPoses))?;
    recorder.upload(&scene.velocities, storage.get(Slot::Velocities))?;
    recorder.upload(&scene.properties, storage.get(Slot::BodyProperties))?;
    recorder.upload(&scene.loads, storage.get(Slot::Loads))?;
    recorder.upload(&scene.identities, storage.get(Slot::Identities))?;
    recorder.upload(&scene.colliders, storage.get(Slot::Colliders))?;
    recorder.upload(&scene.traits, storage.get(Slot::ColliderTraits))?;
    recorder.upload(&scene.rests, storage.get(Slot::Rests))?;
    recorder.upload(&scene.islands, storage.get(Slot::Islands))?;
    recorder.upload(geometry, storage.get(Slot::Geometry))?;
    recorder.upload(&scene.joint_frames, storage.get(Slot::JointFrames))?;
    recorder.upload(&scene.joint_settings, storage.get(Slot::JointSettings))?;
    recorder.upload(&scene.joint_states, storage.get(Slot::JointStates))?;
    recorder.upload(&caches.bounds, storage.get(Slot::ColliderBounds))?;
    recorder.upload(&pairs, storage.get(Slot::Pairs))?;
    recorder.upload(&column(&caches.points, |point| point.contact), storage.get(Slot::PointContacts))?;
    recorder.upload(&column(&caches.points, |point| point.manifold), storage.get(Slot::PointManifolds))?;
    recorder.upload(&column(&caches.patches, |patch| patch.contact), storage.get(Slot::PatchContacts))?;
    recorder.upload(&column(&caches.patches, |patch| patch.manifold.origin), storage.get(Slot::PatchOrigins))?;
    recorder.upload(&column(&caches.patches, |patch| patch.manifold.points), storage.get(Slot::PatchPoints))?;
    recorder.upload(&column(&caches.patches, |patch| patch.manifold.impulses), storage.get(Slot::PatchImpulses))
}

/// How much of the state to bring down. Each includes the bodies' motions.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Motions,
    Contacts,
    /// These pages of particles, and the totals of all.
    Pages {
        first: u32,
        end: u32,
    },
    Everything,
}

/// Copies of the device's arrays, readable once their frame has completed.
pub struct Download {
    arrays: Vec<(Slot, SharedBuffer, u32)>,
    pages: PageDownload,
}

impl Download {
    /// `counts` must be no less than what the device will hold by then.
    pub fn record(
        recorder: &mut Recorder,
        storage: &Storage,
        extent: Extent,
        sizes: &Sizes,
        tables: &ParticleCensus,
        counts: Counts,
    ) -> Result<Self> {
        use Slot::*;
        let everything = extent == Extent::Everything;
        let contacts = everything || extent == Extent::Contacts;
        let pages = if let Extent::Pages { first, end } = extent {
            first..end
        } else {
            0..if everything { sizes.particle_pages } else { 0 }
        };
        let groups: &[(bool, &[Slot], u32)] = &[
            (true, &[Poses, Velocities], sizes.body_slots),
            (contacts, &[PointContacts, PointManifolds], counts.points),
            (contacts, &[PatchContacts, PatchOrigins, PatchPoints, PatchImpulses], counts.patches),
            (everything, &[PreviousPoses, BodyProperties, Loads, Identities, Rests, Islands], sizes.body_slots),
            (everything, &[Colliders, ColliderTraits, ColliderBounds], sizes.collider_slots),
            (everything, &[JointFrames, JointSettings, JointStates], sizes.joint_slots),
            (everything, &[Pairs], counts.pairs),
            (true, &[ParticlePages], pages.end),
            (everything, &[ParticleSegments], sizes.particle_segments),
            (everything, &[ParticleSystems, SystemStates], sizes.system_slots),
            (everything, &[Fields], tables.fields),
            (everything, &[Emitters, EmitterStates], tables.emitters),
        ];
        let mut arrays = Vec::new();
        for &(_, slots, count) in groups.iter().filter(|(wanted, _, count)| *wanted && *count > 0) {
            for &slot in slots {
                arrays.push((
                    slot,
                    recorder.download(storage.get(slot), u64::from(count) * slot.element_size())?,
                    count,
                ));
            }
        }
        Ok(Self { arrays, pages: PageDownload::record(recorder, storage, pages)? })
    }

    /// Empty if the extent leaves the array out.
    pub fn array<T: Pod>(&self, slot: Slot) -> &[T] {
        self.arrays
            .iter()
            .find(|(each, ..)| *each == slot)
            .map_or(&[], |(_, buffer, count)| buffer.read(*count as usize))
    }

    /// Copies the motions into the first slots of `scene`.
    pub fn copy_motions(&self, scene: &mut Scene) {
        let (poses, velocities) = (self.array(Slot::Poses), self.array(Slot::Velocities));
        scene.poses[..poses.len()].copy_from_slice(poses);
        scene.velocities[..velocities.len()].copy_from_slice(velocities);
    }

    pub fn caches(&self, counts: Counts) -> Caches {
        let point = |i: usize| PointContact {
            contact: self.array(Slot::PointContacts)[i],
            manifold: self.array(Slot::PointManifolds)[i],
        };
        let (origins, points, impulses) =
            (self.array(Slot::PatchOrigins), self.array(Slot::PatchPoints), self.array(Slot::PatchImpulses));
        let patch = |i: usize| PatchContact {
            contact: self.array(Slot::PatchContacts)[i],
            manifold: PatchManifold { origin: origins[i], points: points[i], impulses: impulses[i] },
        };
        let pairs = self.array::<Pair>(Slot::Pairs).iter().take(counts.pairs as usize);
        Caches {
            bounds: self.array(Slot::ColliderBounds).to_vec(),
            apart: pairs.filter(|pair| !crate::physics::has_contact(*pair)).copied().collect(),
            points: (0..counts.points as usize).map(point).collect(),
            patches: (0..counts.patches as usize).map(patch).collect(),
        }
    }

    /// The columns are those of the extent's pages alone.
    pub fn particles(&self) -> Particles {
        Particles {
            columns: self.pages.pages(),
            pages: self.array(Slot::ParticlePages).to_vec(),
            segments: self.array(Slot::ParticleSegments).to_vec(),
            systems: self.array(Slot::ParticleSystems).to_vec(),
            states: self.array(Slot::SystemStates).to_vec(),
            fields: self.array(Slot::Fields).to_vec(),
            emitters: self.array(Slot::Emitters).to_vec(),
            emitter_states: self.array(Slot::EmitterStates).to_vec(),
        }
    }

    pub fn scene(&self) -> Scene {
        Scene {
            poses: self.array(Slot::Poses).to_vec(),
            previous_poses: self.array(Slot::PreviousPoses).to_vec(),
            velocities: self.array(Slot::Velocities).to_vec(),
            properties: self.array(Slot::BodyProperties).to_vec(),
            loads: self.array(Slot::Loads).to_vec(),
            identities: self.array(Slot::Identities).to_vec(),
            colliders: self.array(Slot::Colliders).to_vec(),
            traits: self.array(Slot::ColliderTraits).to_vec(),
            rests: self.array(Slot::Rests).to_vec(),
            islands: self.array(Slot::Islands).to_vec(),
            lively_bodies: vec![true; self.array::<u32>(Slot::Islands).len()],
            lively_colliders: Vec::new(),
            joint_frames: self.array(Slot::JointFrames).to_vec(),
            joint_settings: self.array(Slot::JointSettings).to_vec(),
            joint_states: self.array(Slot::JointStates).to_vec(),
        }
    }
}

/// Copies out the motions of some bodies, which the returned buffer will hold in their order.
pub fn gather_motions(recorder: &mut Recorder, slots: &[u32]) -> Result<SharedBuffer> {
    let (indices, motions) = (recorder.stage(slots)?, recorder.inbox((slots.len() * size_of::<Motion>()) as u64)?);
    recorder.bind(Slot::Indices, &indices);
    recorder.bind(Slot::Motions, &motions);
    recorder.dispatch(Kernel::GatherMotions, Size::Items(slots.len() as u32), [slots.len() as u32])?;
    Ok(motions)
}

/// Reduces all bodies to one `Tally`, which the returned buffer will hold.
pub fn tally(recorder: &mut Recorder, storage: &Storage, body_slots: u32) -> Result<SharedBuffer> {
    let (mut source, mut count) = (None, body_slots.max(1));
    loop {
        let groups = count.div_ceil(GROUP_SIZE);
        let bytes = u64::from(groups) * size_of::<Tally>() as u64;
        let target = if groups == 1 { recorder.inbox(bytes)? } else { recorder.temporary(bytes)? };
        recorder.bind(Slot::TallySource, source.as_ref().unwrap_or(storage.get(Slot::Loads)));
        recorder.bind(Slot::TallyTarget, &target);
        recorder.dispatch(Kernel::Tally, Size::Items(count), [count, source.is_none().into()])?;
        if groups == 1 {
            return Ok(target);
        }
        (source, count) = (Some(target), groups);
    }
}
