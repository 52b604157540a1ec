//! Which backend a world should be on.

use std::fmt;

/// Where a world is stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// In Vulkan compute shaders.
    Gpu,
    /// On the rayon pool.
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

/// Why a world that was meant for a GPU is on the CPU. The `log` crate gets the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FallbackReason {
    /// No Vulkan loader or driver could be started.
    NoVulkan,
    /// Vulkan offers only software drivers, or devices that lack something.
    NoHardwareGpu,
    /// See [`World::set_gpu_enabled`](crate::World::set_gpu_enabled).
    Disabled,
    /// The world outgrew the GPU's capacity. It returns once at half of that or less.
    TooManyBodies,
    /// Device memory ran out. The world returns once it is half as large as it was then.
    OutOfMemory,
    /// The device was lost.
    DeviceLost,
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
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Gpu,
    /// With no reason if the world was never meant for a GPU.
    Cpu(Option<FallbackReason>),
}

/// How much there is of a world.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub bodies: u32,
    pub particle_pages: u32,
}

impl Load {
    /// As `reason` measures it: in bodies, or in the memory that one takes.
    fn size(self, reason: FallbackReason) -> u32 {
        const BODIES_PER_PAGE: u32 = 5;
        self.bodies + if reason == FallbackReason::OutOfMemory { BODIES_PER_PAGE * self.particle_pages } else { 0 }
    }
}

pub struct Choice {
    /// The verdict if there were no bodies and the GPU were enabled.
    pub at_best: Verdict,
    pub enabled: bool,
    pub max_bodies: u32,
    /// Why the world left the GPU, and the size at which it may return.
    exile: Option<(FallbackReason, u32)>,
}

impl Choice {
    pub fn new(at_best: Verdict, max_bodies: u32) -> Self {
        Self { at_best, enabled: true, max_bodies, exile: None }
    }

    pub fn verdict(&self, load: Load) -> Verdict {
        let reason = match self.exile {
            _ if self.at_best != Verdict::Gpu => return self.at_best,
            _ if !self.enabled => FallbackReason::Disabled,
            _ if load.bodies > self.max_bodies => FallbackReason::TooManyBodies,
            Some((reason, most)) if load.size(reason) > most => reason,
            _ => return Verdict::Gpu,
        };
        Verdict::Cpu(Some(reason))
    }

    /// Call before stepping. The gap between leaving and returning keeps a world that hovers about
    /// the capacity from moving at every step.
    pub fn settle(&mut self, load: Load) {
        if load.bodies > self.max_bodies {
            self.exile = Some((FallbackReason::TooManyBodies, self.max_bodies / 2));
        }
        self.exile = self.exile.filter(|(reason, most)| load.size(*reason) > *most);
    }

    /// Returns whether that sends the world to the CPU.
    pub fn ran_out_of_memory(&mut self, load: Load) -> bool {
        let size = load.size(FallbackReason::OutOfMemory);
        self.exile = Some((FallbackReason::OutOfMemory, size / 2));
        size > 0
    }

    /// The user has changed a setting, so the GPU gets another chance.
    pub fn reconsider(&mut self) {
        self.exile = None;
    }
}
