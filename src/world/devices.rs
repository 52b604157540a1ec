//! A world's GPU: whether it is used, and what becomes of the world without it.

use super::choice::{Choice, Verdict};
use super::{Backend, FallbackReason, World};
use crate::gpu::{Fetch, Workshop};
use crate::{Error, GpuPhysics, Result};

impl World {
    fn verdict(&self) -> Verdict {
        self.engine.last_verdict.unwrap_or_else(|| self.engine.choice.verdict(self.population().load))
    }

    /// Where the last step ran or was recorded; before any step, where the first would run.
    pub fn backend(&self) -> Backend {
        if self.verdict() == Verdict::Gpu { Backend::Gpu } else { Backend::Cpu }
    }

    /// Why [`backend`](Self::backend) is the CPU, in a world that was meant for a GPU.
    pub fn fallback_reason(&self) -> Option<FallbackReason> {
        if let Verdict::Cpu(reason) = self.verdict() { reason } else { None }
    }

    /// The world's GPU, whether or not it is in use.
    pub fn gpu(&self) -> Option<&GpuPhysics> {
        self.gpu.as_ref()
    }

    /// See [`set_gpu_enabled`](Self::set_gpu_enabled).
    pub fn gpu_enabled(&self) -> bool {
        self.engine.choice.enabled
    }

    /// Lets the world use its GPU, if it has one, or moves it to the CPU. This takes effect at the
    /// next step, and changes no result.
    pub fn set_gpu_enabled(&mut self, enabled: bool) -> Result<()> {
        if std::mem::replace(&mut self.engine.choice.enabled, enabled) != enabled {
            self.engine.choice.reconsider();
        }
        Ok(())
    }

    /// See [`set_max_gpu_bodies`](Self::set_max_gpu_bodies).
    pub fn max_gpu_bodies(&self) -> u32 {
        self.engine.choice.max_bodies
    }

    /// Changes the capacity that [`GpuConfig::max_bodies`](crate::GpuConfig::max_bodies) set, as far
    /// as the device's largest buffer allows.
    pub fn set_max_gpu_bodies(&mut self, bodies: u32) -> Result<()> {
        let bodies = bodies.min(self.gpu.as_ref().map_or(u32::MAX, GpuPhysics::body_limit));
        if std::mem::replace(&mut self.engine.choice.max_bodies, bodies) != bodies {
            self.engine.choice.reconsider();
        }
        Ok(())
    }

    /// Gives the world a GPU, in place of any that it has or has lost. It moves there at the next step,
    /// with the new capacity. No frame may be in flight.
    ///
    /// If the old device turns out to be lost, the error says so, and a second call succeeds.
    pub fn set_gpu(&mut self, gpu: GpuPhysics) -> Result<()> {
        self.rendering.allow_in_flight("set_gpu", 0)?;
        let (population, enabled) = (self.population(), std::mem::replace(&mut self.engine.choice.enabled, false));
        let came_home = self.engine.drain(self.workshop.as_mut(), population, Fetch::default());
        self.engine.choice.enabled = enabled;
        came_home?;
        self.engine.choice = Choice::new(Verdict::Gpu, gpu.max_bodies());
        (self.engine.choice.enabled, self.engine.last_verdict) = (enabled, None);
        self.rendering.forget_canvas();
        (self.workshop, self.gpu) = (Some(Workshop::new(&gpu)), Some(gpu));
        Ok(())
    }

    pub(super) fn require_device(&self) -> Result<()> {
        let is_lost = self.engine.choice.at_best == Verdict::Cpu(Some(FallbackReason::DeviceLost));
        if is_lost { Err(Error::DeviceLost { steps_lost: 0 }) } else { Ok(()) }
    }
}
