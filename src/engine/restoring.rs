//! Freezing the state for a snapshot, and going back to one.

use super::event_tracker::{EventTracker, TouchingPair};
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
        self.mirror.note_rewound(&rewound.bodies, &rewound.colliders);
        self.run_edits_on_host();
    }

    /// Replaces the state, and drops all that was waiting.
    pub fn restart(&mut self, scene: Scene, contacts: ContactCache, restart: Restart) {
        let kinds = self.start_over(restart);
        self.mirror = Mirror::default();
        self.shrink_policy = ShrinkPolicy::default();
        self.move_to_host(State { scene, contacts, kinds });
    }

    fn start_over(&mut self, Restart { kinds, kind_tables, clock, geometry, touching }: Restart) -> KindTables {
        self.journal.restart(clock, geometry);
        self.kinds = kinds;
        self.events = EventTracker::new(touching, clock.steps);
        kind_tables
    }

    /// The geometry table, for a restart that needs this many quadwords, if it has them and none is still waiting.
    pub fn take_geometry(&mut self, length: usize) -> Option<Vec<Quadword>> {
        self.journal.take_geometry(length)
    }
}
