//! Freezing the state for a snapshot, and going back to one.

use super::capture::Captured;
use super::event_tracker::{EventTracker, TouchingPair};
use super::journal::{Entry, SnapshotNumber};
use super::mirror::Mirror;
use super::shrinking::ShrinkPolicy;
use super::{Engine, Residency};
use crate::kinds::Kinds;
use crate::physics::{ContactCache, KindTables, Quadword, Scene};
use crate::state::{Clock, Frozen, State};

/// All that a world starts again from, besides its rigid bodies and their contacts.
pub struct Restart<'a> {
    pub kinds: Kinds,
    pub kind_tables: KindTables,
    pub clock: Clock,
    pub geometry: Vec<Quadword>,
    /// Whether that is the table as it was.
    pub keeps_geometry: bool,
    pub touching: &'a [TouchingPair],
}

impl Engine {
    /// The rigid bodies and their contacts, if they are on the host. The journal must have been run.
    pub fn freeze(&mut self) -> Option<Frozen> {
        let Residency::Host(host) = &mut self.residency else { return None };
        Some(host.cpu.freeze(&self.mirror.scene))
    }

    /// Whether `rewind` can take the place of `restart`.
    pub fn can_rewind(&self, target: &Frozen) -> bool {
        let Residency::Host(host) = &self.residency else { return false };
        host.is_in_place() && host.cpu.can_rewind(target, self.scene())
    }

    /// Changes what differs from `target`, and drops all that was waiting.
    pub fn rewind(&mut self, target: &Frozen, restart: Restart) {
        let kind_tables = self.start_over(restart);
        self.shrink_policy.note_rewind();
        let Residency::Host(host) = &mut self.residency else { return };
        host.kind_tables = kind_tables;
        let rewound = host.cpu.rewind(target, &mut self.mirror.scene);
        rewound.bodies.iter().for_each(|slot| self.strain_sources.note_body(&self.mirror.scene, slot));
        self.strain_sources.note_joints(&self.mirror.scene);
        self.mirror.note_rewound(&rewound.bodies, &rewound.colliders);
        self.run_edits_on_host();
    }

    /// Replaces the state, and drops all that was waiting. One that is on a device goes into the same buffers.
    pub fn restart(&mut self, scene: Scene, contacts: ContactCache, restart: Restart) {
        let keeps_geometry = restart.keeps_geometry;
        (0..scene.poses.len()).for_each(|slot| self.strain_sources.note_body(&scene, slot));
        self.strain_sources.note_joints(&scene);
        let state = State { scene, contacts, kinds: self.start_over(restart) };
        self.mirror = Mirror::default();
        match &mut self.residency {
            Residency::Device(device) if !device.is_leaving() => {
                self.mirror.read_scene(&state.scene, &self.journal);
                self.mirror.note_all_read(&self.journal);
                for kind in self.kinds.iter_mut() {
                    kind.forget_batches(self.journal.first_kind_batch());
                    kind.read_summary(&state.kinds);
                }
                device.restart(state, &self.journal, keeps_geometry);
                self.epoch.number += 1;
                self.shrink_policy.note_rewind();
            }
            _ => {
                self.shrink_policy = ShrinkPolicy::default();
                self.move_to_host(state);
            }
        }
    }

    /// Has the state captured once all that the journal now holds has run.
    pub fn ask_for_capture(&mut self) -> SnapshotNumber {
        self.send_kind_edits();
        self.captures_asked.0 += 1;
        self.journal.push(Entry::Snapshot(self.captures_asked));
        self.captures_asked
    }

    pub fn take_captured(&mut self) -> Vec<(SnapshotNumber, Captured)> {
        std::mem::take(&mut self.captured)
    }

    fn start_over(&mut self, Restart { kinds, kind_tables, clock, geometry, touching, .. }: Restart) -> KindTables {
        self.journal.restart(clock, geometry);
        self.kinds = kinds;
        self.captured.clear();
        self.events = EventTracker::new(touching, clock.steps);
        kind_tables
    }

    /// The geometry table, for a restart that needs this many quadwords, if it has them and none is still waiting.
    pub fn take_geometry(&mut self, length: usize) -> Option<Vec<Quadword>> {
        self.journal.take_geometry(length)
    }
}
