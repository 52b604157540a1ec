//! Which backend a world should be on.

use std::fmt;

use crate::Error;
use crate::kind::KindSize;

/// Where a world is stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The GPU, in Vulkan compute shaders.
    Gpu,
    /// The CPU, on the rayon pool.
    Cpu,
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
        })
    }
}

/// Why a world that was meant for a GPU is on the CPU. [`World::fallback_details`](crate::World::fallback_details) says
/// more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FallbackReason {
    /// No Vulkan loader or driver could be started.
    NoVulkan,
    /// Vulkan offers only software drivers, or devices that lack something.
    NoHardwareGpu,
    /// The GPU was switched off with [`World::set_gpu_enabled`](crate::World::set_gpu_enabled).
    Disabled,
    /// The world outgrew the GPU's capacity. It returns once at half of that or less.
    TooManyBodies,
    /// Device memory ran out. The world returns once it is half as large as it was then.
    OutOfMemory,
    /// The device was lost.
    DeviceLost,
    /// The driver could not compile one of the engine's kernels.
    KernelRefused,
    /// In the trial of [`World::new`](crate::World::new), the GPU's results differed from the CPU's.
    FailedTrial,
    /// The driver is expected to be slower than the CPU: MoltenVK. [`World::with_gpu`](crate::World::with_gpu) uses it
    /// all the same.
    SlowDriver,
}

impl fmt::Display for FallbackReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::NoVulkan => "no Vulkan loader or driver could be started",
            Self::NoHardwareGpu => "Vulkan offers no suitable hardware GPU",
            Self::Disabled => "the GPU was switched off",
            Self::TooManyBodies => "there are more bodies than the GPU's capacity",
            Self::OutOfMemory => "the GPU ran out of memory",
            Self::DeviceLost => "the Vulkan device was lost",
            Self::KernelRefused => "the driver refused to compile a kernel",
            Self::FailedTrial => "the GPU's results differ from the CPU's",
            Self::SlowDriver => "the driver is expected to be slower than the CPU",
        })
    }
}

/// A reason, and what lay behind it.
pub struct Fallback {
    pub reason: FallbackReason,
    pub details: String,
}

impl Fallback {
    pub fn new(reason: FallbackReason, details: impl ToString) -> Self {
        Self { reason, details: details.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BackendDecision {
    Gpu,
    /// The CPU, with no reason if the world was never meant for a GPU.
    Cpu(Option<FallbackReason>),
}

/// The size of a world, as the choice of backend measures it.
#[derive(Clone, Copy, Default)]
pub struct WorldSize {
    pub bodies: u32,
    /// The size of all other kinds together.
    pub kinds: KindSize,
}

impl WorldSize {
    /// The size as `reason` measures it: in bodies, or in bodies' worth of memory.
    fn measured_for(self, reason: FallbackReason) -> u32 {
        self.bodies + if reason == FallbackReason::OutOfMemory { self.kinds.memory } else { 0 }
    }
}

pub struct BackendPolicy {
    /// The decision if there were no bodies and the GPU were enabled.
    pub at_best: BackendDecision,
    pub enabled: bool,
    pub max_bodies: u32,
    /// Where the last step ran.
    pub last_decision: Option<BackendDecision>,
    /// Why the world left the GPU, and the size at which it may return.
    hysteresis: Option<(FallbackReason, u32)>,
    /// The latest that had more to it than its reason.
    last_fallback: Option<Fallback>,
}

impl BackendPolicy {
    pub fn new(at_best: BackendDecision, max_bodies: u32) -> Self {
        Self { at_best, enabled: true, max_bodies, last_decision: None, hysteresis: None, last_fallback: None }
    }

    /// Keeps the world off its GPU for good.
    pub fn give_up_gpu(&mut self, fallback: Fallback) {
        self.at_best = BackendDecision::Cpu(Some(fallback.reason));
        self.last_decision = None;
        self.last_fallback = Some(fallback);
    }

    pub fn details_of(&self, reason: FallbackReason) -> String {
        let known = self.last_fallback.as_ref().filter(|fallback| fallback.reason == reason);
        known.map_or_else(|| reason.to_string(), |fallback| fallback.details.clone())
    }

    pub fn decision(&self, size: WorldSize) -> BackendDecision {
        let reason = match self.hysteresis {
            _ if self.at_best != BackendDecision::Gpu => return self.at_best,
            _ if !self.enabled => FallbackReason::Disabled,
            _ if size.bodies > self.max_bodies => FallbackReason::TooManyBodies,
            Some((reason, most)) if size.measured_for(reason) > most => reason,
            _ => return BackendDecision::Gpu,
        };
        BackendDecision::Cpu(Some(reason))
    }

    /// Call before stepping. The gap between leaving and returning keeps a world that hovers about
    /// the capacity from moving at every step.
    pub fn update_hysteresis(&mut self, size: WorldSize) {
        if size.bodies > self.max_bodies {
            self.hysteresis = Some((FallbackReason::TooManyBodies, self.max_bodies / 2));
        }
        self.hysteresis = self.hysteresis.filter(|(reason, most)| size.measured_for(*reason) > *most);
    }

    /// Notes that device memory ran out, and returns whether that sends the world to the CPU.
    pub fn ran_out_of_memory(&mut self, size: WorldSize, error: &Error) -> bool {
        self.last_fallback = Some(Fallback::new(FallbackReason::OutOfMemory, error));
        let size = size.measured_for(FallbackReason::OutOfMemory);
        self.hysteresis = Some((FallbackReason::OutOfMemory, size / 2));
        size > 0
    }

    /// Notes that steps have run on the CPU. A world that is catching up may be wanted on the device again,
    /// and keeps its reason.
    pub fn note_steps_on_cpu(&mut self, size: WorldSize) {
        let reasons = [Some(self.decision(size)), self.last_decision];
        let on_cpu = reasons.into_iter().flatten().find(|decision| *decision != BackendDecision::Gpu);
        self.last_decision = on_cpu.or(Some(BackendDecision::Cpu(Some(FallbackReason::Disabled))));
    }

    /// The user has changed a setting, so the GPU gets another chance.
    pub fn reconsider(&mut self) {
        self.hysteresis = None;
    }
}
