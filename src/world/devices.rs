//! A world's GPU: whether it is used, and what becomes of the world without it.

use super::World;
use crate::engine::{Backend, BackendDecision, BackendPolicy, FallbackReason, ReadRequest};
use crate::{Error, GpuPhysics, Result};

impl World {
    fn decision(&self) -> BackendDecision {
        self.engine.policy().last_decision.unwrap_or_else(|| self.engine.policy().decision(self.demand().size))
    }

    /// Where the last step ran or was recorded; before any step, where the first would run.
    pub fn backend(&self) -> Backend {
        if self.decision() == BackendDecision::Gpu { Backend::Gpu } else { Backend::Cpu }
    }

    /// Why [`backend`](Self::backend) is the CPU, in a world that was meant for a GPU.
    pub fn fallback_reason(&self) -> Option<FallbackReason> {
        if let BackendDecision::Cpu(reason) = self.decision() { reason } else { None }
    }

    /// The [`fallback_reason`](Self::fallback_reason) in words for a log or a bug report: what each device lacked,
    /// say, or which kernel was refused.
    pub fn fallback_details(&self) -> Option<String> {
        self.fallback_reason().map(|reason| self.engine.policy().details_of(reason))
    }

    /// The world's GPU, whether or not it is in use.
    pub fn gpu(&self) -> Option<&GpuPhysics> {
        self.gpu.as_ref()
    }

    /// Whether the world may use its GPU; see [`set_gpu_enabled`](Self::set_gpu_enabled).
    pub fn gpu_enabled(&self) -> bool {
        self.engine.policy().enabled
    }

    /// Lets the world use its GPU, if it has one, or moves it to the CPU. This takes effect at the
    /// next step, and changes no result.
    pub fn set_gpu_enabled(&mut self, enabled: bool) -> Result<()> {
        if std::mem::replace(&mut self.engine.policy_mut().enabled, enabled) != enabled {
            self.engine.policy_mut().reconsider();
        }
        Ok(())
    }

    /// The most bodies that the world steps on its GPU; see [`set_max_gpu_bodies`](Self::set_max_gpu_bodies).
    pub fn max_gpu_bodies(&self) -> u32 {
        self.engine.policy().max_bodies
    }

    /// Changes the capacity that [`GpuConfig::max_bodies`](crate::GpuConfig::max_bodies) set, as far
    /// as the device's largest buffer allows.
    pub fn set_max_gpu_bodies(&mut self, bodies: u32) -> Result<()> {
        let bodies = bodies.min(self.gpu.as_ref().map_or(u32::MAX, GpuPhysics::body_limit));
        if std::mem::replace(&mut self.engine.policy_mut().max_bodies, bodies) != bodies {
            self.engine.policy_mut().reconsider();
        }
        Ok(())
    }

    /// Gives the world a GPU, in place of any that it has or has lost. It moves there at the next step,
    /// with the new capacity. No frame may be in flight.
    ///
    /// If the old device turns out to be lost, the error says so, and a second call succeeds.
    pub fn set_gpu(&mut self, gpu: GpuPhysics) -> Result<()> {
        self.rendering.allow_in_flight("set_gpu", 0)?;
        // With the old device switched off, draining brings the state to the host.
        let demand = self.demand();
        let enabled = std::mem::replace(&mut self.engine.policy_mut().enabled, false);
        let drained = self.engine.drain(self.resources.as_mut(), &demand, ReadRequest::default());
        if drained.is_ok() {
            *self.engine.policy_mut() = BackendPolicy::new(BackendDecision::Gpu, gpu.max_bodies());
            self.rendering.forget_targets();
            if let Some(old) = self.resources.replace(gpu.resource_pool()) {
                self.engine.usage_mut().earlier_pipelines += old.pipelines_compiled;
            }
            self.gpu = Some(gpu);
        }
        self.engine.policy_mut().enabled = enabled;
        drained.map(drop)
    }

    pub(super) fn require_device(&self) -> Result<()> {
        let is_lost = self.engine.policy().at_best == BackendDecision::Cpu(Some(FallbackReason::DeviceLost));
        if is_lost { Err(Error::DeviceLost { steps_lost: 0 }) } else { Ok(()) }
    }
}
