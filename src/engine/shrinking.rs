//! Giving back the memory of a world that has become much smaller. No result depends on it.
//!
//! Tables shrink on the host, where the state shows which records are still in use. A state on a device comes to the
//! host for that, and goes back into new buffers before its next step.

use super::host::HostResidency;
use super::{Engine, Residency};
use crate::geometry;
use crate::physics::{HostTables, Lengths, Per, ShapeType, Table};
use crate::state::State;

/// A world shrinks once it needs no more than one part in this many of its peak.
const SHRINK_RATIO: u64 = 3;
/// Bytes. Less is not worth the copying.
const LEAST_GAIN: u64 = 1 << 20;
/// Steps. A world that grows back and empties again within this time waits four times as long as it last did.
const WAVE_STEPS: u64 = 1024;

/// Roughly the bytes that a record takes, with its share of the backends' scratch tables.
fn bytes_of(per: Per) -> u64 {
    match per {
        Per::Body | Per::Joint => 512,
        Per::Collider => 384,
        Per::Controller => 1024,
        Per::Quadword => 32,
        Per::ParticleSystem | Per::Field | Per::Emitter => 128,
        Per::ParticlePage => Table::ParticleColumns.bytes(1),
        Per::Matter => 640,
        Per::Grip => 2 * Table::Grips.bytes(1),
        Per::Star => 192,
        Per::SoftBody | Per::SoftNode => 768,
        Per::SoftElement | Per::SoftVertex => 96,
        _ => 0,
    }
}

/// The same for a pair, and for the trees and the room for contacts that a living collider brings.
const PAIR_BYTES: u64 = 256;
const LIVE_COLLIDER_BYTES: u64 = 3072;

/// What a world needs now.
#[derive(Clone, Copy)]
pub struct Needs {
    /// The lengths that its ids and allocators ask of the tables.
    pub lengths: Lengths,
    pub live_colliders: u32,
}

/// Decides when to shrink.
#[derive(Default)]
pub struct ShrinkPolicy {
    /// The most bytes held since the last shrink.
    peak: u64,
    /// If the world is small, the first step that it took so.
    small_from: Option<u64>,
    last: Option<LastShrink>,
}

#[derive(Clone, Copy)]
struct LastShrink {
    step: u64,
    peak: u64,
    /// The steps for which the world had had to stay small.
    wait: u64,
}

impl ShrinkPolicy {
    /// `step` is the number of steps before the first that has this size.
    fn observe(&mut self, held: u64, needed: u64, step: u64) {
        self.peak = self.peak.max(held);
        let is_small = needed * SHRINK_RATIO <= self.peak && needed + LEAST_GAIN <= self.peak;
        self.small_from = is_small.then(|| self.small_from.unwrap_or(step));
    }

    /// At least one, since it takes a step to end the pairs of what was removed.
    fn wait(&self, small_from: u64) -> u64 {
        let is_wave = |last: &LastShrink| small_from < last.step + WAVE_STEPS && 2 * self.peak > last.peak;
        self.last.filter(is_wave).map_or(1, |last| 4 * last.wait)
    }

    fn is_due(&self, steps: u64) -> bool {
        self.small_from.is_some_and(|from| steps >= from + self.wait(from))
    }

    /// The count of steps has jumped, and the memory of the peak is still held.
    pub fn note_rewind(&mut self) {
        self.small_from = None;
    }

    pub fn note_attempt(&mut self, step: u64) {
        let wait = self.wait(self.small_from.unwrap_or(step));
        *self = Self { last: Some(LastShrink { step, peak: self.peak, wait }), ..Self::default() };
    }
}

impl Engine {
    /// The lengths of the tables that edits write. They are at least what the world needs, and fall only in `shrink`.
    pub fn lengths(&self) -> Lengths {
        let mut lengths = self.mirror.scene.lengths();
        lengths[Per::Quadword] = self.journal.geometry_end();
        self.kinds.iter().for_each(|kind| kind.count_records(&mut lengths));
        lengths
    }

    /// Returns whether `shrink` is due. `step` is the number of steps before the first that has these needs.
    pub fn observe_needs(&mut self, needs: &Needs, step: u64) -> bool {
        let contacts = PAIR_BYTES * u64::from(self.contact_counts().pairs);
        let rest = contacts + LIVE_COLLIDER_BYTES * u64::from(needs.live_colliders);
        let bytes = |lengths: Lengths| Per::ALL.map(|per| bytes_of(per) * u64::from(lengths[per])).iter().sum::<u64>();
        self.shrink_policy.observe(bytes(self.lengths()) + rest, bytes(needs.lengths) + rest, step);
        self.shrink_policy.is_due(self.journal.clock().steps)
    }

    /// Has the next recording download a state that is on a device.
    pub fn recall_from_device(&mut self) {
        if let Residency::Device(device) = &mut self.residency {
            device.set_recalled(true);
        }
    }

    /// Shrinks a state that is on the host, and returns the most colliders that any waiting step can have.
    pub fn shrink(&mut self, needs: &Needs) -> Option<u32> {
        if !self.is_on_device() {
            // A kind cannot move records that its edits still name.
            self.send_kind_edits();
            self.run_edits_on_host();
        }
        let Residency::Host(host) = &mut self.residency else { return None };
        let State { mut scene, mut contacts, mut kinds } = host.take_state(&self.mirror);
        let mut lengths = scene.lengths_in_use(&contacts, needs.lengths);
        self.kinds.iter_mut().for_each(|kind| kind.shrink(&mut kinds, &mut lengths));
        kinds.shrink(&lengths);
        scene.shrink(&lengths);
        contacts.fat_aabbs.truncate(scene.colliders.len());
        contacts.fat_aabbs.shrink_to_fit();

        // The world has already released the geometry of a collider whose removal is still waiting.
        let ends = scene.colliders.iter().map(|collider| geometry::end_in_table(self.journal.geometry(), collider));
        self.journal.shrink_geometry(ends.fold(lengths[Per::Quadword], u32::max));
        let present = scene.colliders.iter().filter(|collider| collider.shape_type() != ShapeType::None).count();
        let writes = self.journal.batches().flat_map(|batch| batch.writes.iter());
        let colliders = present + writes.filter(|(table, ..)| *table == Table::Colliders).count();

        **host = HostResidency::new(State { scene, contacts, kinds }, self.simd_width);
        self.mirror.release_memory();
        self.events.release_memory();
        self.run_edits_on_host();
        self.shrink_policy.note_attempt(self.journal.clock().steps);
        Some(colliders as u32)
    }
}
