//! Going on without the device, from the host's view.

use std::collections::HashMap;

use super::{Engine, Home};
use crate::FallbackReason;
use crate::physics::{self, Edit, Velocity};
use crate::state::{Caches, Entry, Scene, State};
use crate::world::choice::Verdict;

/// The view adds up every impulse given to a body that is not read back, though the steps between have
/// spent them. So each such body's velocity without them is kept, with the step that the first preceded.
#[derive(Default)]
pub struct Unpushed(HashMap<u32, (Velocity, u64)>);

impl Unpushed {
    /// Call it before the view takes the edit.
    pub fn note(&mut self, edit: &Edit, view: &Scene, steps: u64) {
        match edit.action {
            physics::EDIT_IMPULSE | physics::EDIT_IMPULSE_AT => {
                _ = self.0.entry(edit.slot).or_insert((view.velocities[edit.slot as usize], steps))
            }
            physics::EDIT_LINEAR_VELOCITY | physics::EDIT_KIND | physics::EDIT_REMOVE => self.forget(edit.slot),
            _ => {}
        }
    }

    pub fn forget(&mut self, body: u32) {
        self.0.remove(&body);
    }

    pub fn forget_all(&mut self) {
        self.0.clear();
    }
}

impl Engine {
    /// Goes on on the host, and returns how many steps that loses. If the state was on the device, the
    /// view takes its place, with no contacts and no particles.
    pub fn abandon_device(&mut self) -> u64 {
        self.send_particle_edits();
        (self.choice.at_best, self.last_verdict) = (Verdict::Cpu(Some(FallbackReason::DeviceLost)), None);
        let lost = self.journal.clock.steps + self.journal.steps_from(0).count() as u64 - self.read_at;
        let waiting = self
            .journal
            .numbered()
            .map(|(_, entry)| entry)
            .take_while(|entry| !matches!(entry, Entry::Step(_)))
            .count();
        let loads = self.loads_among(waiting);
        self.journal.drop_steps();
        self.forces.clear();
        self.read_apart.clear();
        self.stays_on_device(Default::default());
        if let Home::Device(_) = self.home {
            self.journal.clear();
            self.ledger.doubt(self.journal.clock.steps);
            let mut scene = std::mem::take(&mut self.view);
            self.forget_spent_loads(&mut scene, &loads);
            scene.forget_steps();
            self.come_home(State { scene, caches: Caches::default(), particles: self.described.clone().furnished() });
        }
        self.run_on_host(Default::default(), 0, None);
        lost
    }

    /// The forces and targets among the journal's first entries.
    fn loads_among(&self, entries: usize) -> Vec<Edit> {
        let edits = self
            .journal
            .numbered()
            .take(entries)
            .filter_map(|(_, entry)| if let Entry::Edits(batch) = entry { Some(&batch.edits) } else { None });
        edits
            .flatten()
            .filter(|edit| matches!(edit.action, physics::EDIT_FORCE | physics::EDIT_FORCE_AT | physics::EDIT_TARGET))
            .copied()
            .collect()
    }

    /// Leaves only the loads that were meant for the next step.
    fn forget_spent_loads(&self, scene: &mut Scene, loads: &[Edit]) {
        if !self.view_is_whole() {
            let spent = self.unpushed.0.iter().filter(|(_, (_, step))| *step < self.journal.clock.steps);
            spent.for_each(|(body, (velocity, _))| scene.velocities[*body as usize] = *velocity);
        }
        let loaded: Vec<u32> = scene.poses.iter().map(|pose| pose.status).collect();
        scene.poses.iter_mut().for_each(|pose| pose.status &= !(physics::STATUS_LOADED | physics::STATUS_TARGETED));
        let mark = |edit: &Edit| {
            if edit.action == physics::EDIT_TARGET { physics::STATUS_TARGETED } else { physics::STATUS_LOADED }
        };
        loads.iter().filter(|edit| loaded[edit.slot as usize] & mark(edit) != 0).for_each(|edit| scene.apply(edit));
    }
}
