//! Moving the state between the host and a device, and going on without one.

use super::device::DeviceResidency;
use super::host::{HostResidency, RunLimits};
use super::mirror::Mirror;
use super::policy::{BackendDecision, Fallback, FallbackReason, WorldSize};
use super::{Engine, Residency};
use crate::Error;
use crate::physics::{ContactCache, KindTables};
use crate::state::{State, TooManyPairs};

impl Engine {
    /// Moves to the device if the next step belongs there.
    pub fn choose_residency(&mut self, size: WorldSize) {
        self.policy.update_hysteresis(size);
        if let Residency::Host(host) = &mut self.residency
            && self.policy.decision(size) == BackendDecision::Gpu
        {
            let state = host.take_state(&self.mirror);
            self.residency = Residency::Device(Box::new(DeviceResidency::new(state, &self.journal)));
            self.epoch.number += 1;
        }
    }

    /// Returns whether the next steps will run on the device. If not, a state that never got there comes back now.
    pub fn confirm_device(&mut self, size: WorldSize) -> bool {
        let Residency::Device(device) = &mut self.residency else { return false };
        let stays = self.policy.decision(size) == BackendDecision::Gpu && !device.is_leaving() && !device.is_recalled();
        if !stays && let Some(state) = device.take_back() {
            self.move_to_host(state);
        }
        stays
    }

    pub(super) fn move_to_host(&mut self, state: State) {
        self.residency = Residency::Host(Box::new(HostResidency::new(state, self.simd_width)));
        self.run_edits_on_host();
    }

    /// Runs the journal up to its first step.
    pub(super) fn run_edits_on_host(&mut self) {
        self.run_on_host(WorldSize::default(), RunLimits { max_steps: 0, completed: None });
    }

    /// Runs the journal if the state is on the host, and returns the error of any step that was refused.
    pub fn run_on_host(&mut self, size: WorldSize, limits: RunLimits) -> Option<TooManyPairs> {
        let may_strain = self.may_strain();
        let Self { residency: Residency::Host(host), journal, mirror, kinds, events, meters, captured, .. } = self
        else {
            return None;
        };
        host.may_strain = may_strain;
        let result = host.run(journal, mirror, kinds, limits, &mut meters.cpu_times, events);
        captured.extend(result.captured);
        journal.forget_spent_forces();
        for kind in kinds.iter_mut() {
            kind.forget_batches(journal.first_kind_batch());
            kind.read_summary(&host.kind_tables);
        }
        if result.steps > 0 {
            self.policy.note_steps_on_cpu(size);
        }
        result.refused
    }

    /// Whether to try again after an error. A refused kernel or lack of memory sends the world to the CPU, with the
    /// next recording; failing that, it is worth one more try once idle buffers have been freed.
    pub fn recover_from(&mut self, error: &Error, size: WorldSize, has_retried: &mut bool) -> bool {
        if matches!(error, Error::KernelRefused { .. }) && self.policy.at_best == BackendDecision::Gpu {
            log::warn!("moving to the CPU: {error}");
            self.policy.give_up_gpu(Fallback::new(FallbackReason::KernelRefused, error));
            return true;
        }
        if !matches!(error, Error::OutOfMemory(_)) {
            return false;
        }
        if let Residency::Device(device) = &mut self.residency
            && device.is_recalled()
        {
            // There is no room for the download, so the state stays as large as it is.
            device.set_recalled(false);
            self.shrink_policy.note_attempt(self.journal.clock().steps);
            return true;
        }
        let falls_back = self.confirm_device(size) && self.policy.ran_out_of_memory(size, error);
        if falls_back {
            log::warn!("moving to the CPU: {error}");
        }
        falls_back || !std::mem::replace(has_retried, true)
    }

    /// Goes on on the host, and returns how many steps that loses. If the state was on the device, the mirror
    /// takes its place, with no contacts, and of the other kinds just their descriptions.
    pub fn abandon_device(&mut self) -> u64 {
        self.send_kind_edits();
        self.policy.at_best = BackendDecision::Cpu(Some(FallbackReason::DeviceLost));
        self.policy.last_decision = None;
        let steps_lost = self.journal.steps_asked() - self.mirror.read_at();
        let waiting_loads = Mirror::waiting_loads(&self.journal);
        self.journal.drop_steps();
        self.journal.forget_spent_forces();
        self.mirror.forget_steps_asked();
        self.confirm_device(WorldSize::default());
        if self.is_on_device() {
            // The mirror and the descriptions have every edit already.
            self.journal.confirm(self.journal.end());
            let steps = self.journal.clock().steps;
            self.events.doubt(steps);
            let scene = self.mirror.take_scene(steps, &waiting_loads);
            let mut kinds = KindTables::default();
            self.kinds.iter().for_each(|kind| kind.reset_tables(&mut kinds));
            self.move_to_host(State { scene, contacts: ContactCache::default(), kinds });
        }
        self.run_edits_on_host();
        steps_lost
    }
}
