//! A world's settings and its device.

use std::ffi::c_char;

use vulkan_physics::{Backend, Error, FallbackReason};

use crate::args::{Float3, UNSET, create, fixed_text, give, if_set};
use crate::choice::mirror;
use crate::error::{VphResult, run};
use crate::gpu::{VphGpu, gpu_of};
use crate::world::{VphWorld, engine, now, timed};

/// Where a world is stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphBackend {
    /// In Vulkan compute shaders.
    Gpu,
    /// On the library's threads.
    Cpu,
}

mirror!(VphBackend = Backend: Gpu, Cpu);

/// Why a world that was meant for a GPU is on the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphFallbackReason {
    /// It is on its GPU, or was never meant for one.
    None,
    /// No Vulkan loader or driver could be started.
    NoVulkan,
    /// Vulkan offers only software drivers, or devices that lack something.
    NoHardwareGpu,
    /// The GPU was switched off with `vph_world_set_gpu_enabled`.
    Disabled,
    /// The world outgrew the GPU's capacity. It returns once at half of that or less.
    TooManyBodies,
    /// Device memory ran out. The world returns once it is half as large as it was then.
    OutOfMemory,
    /// The device was lost.
    DeviceLost,
    /// The driver could not compile one of the engine's kernels.
    KernelRefused,
    /// In the trial of `VPH_PLACEMENT_BEST`, the GPU's results differed from the CPU's.
    FailedTrial,
    /// The driver is expected to be slower than the CPU: MoltenVK.
    SlowDriver,
}

mirror!(VphFallbackReason = Option<FallbackReason>:
    NoVulkan, NoHardwareGpu, Disabled, TooManyBodies, OutOfMemory, DeviceLost, KernelRefused, FailedTrial, SlowDriver
);

/// A world's settings, and where it runs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphWorldInfo {
    /// How many steps have been taken or recorded, which is the number of the next.
    pub next_step: u64,
    /// Where the last step ran or was recorded; before any step, where the first would run.
    pub backend: VphBackend,
    /// Why that is the CPU.
    pub fallback_reason: VphFallbackReason,
    /// Whether the world may use its GPU.
    pub gpu_enabled: bool,
    /// Whether bodies at rest may fall asleep.
    pub sleeping: bool,
    /// Whether continuous collision detection is on.
    pub continuous: bool,
    /// The most bodies that the world steps on its GPU.
    pub max_gpu_bodies: u32,
    /// The acceleration of gravity, in m/s².
    pub gravity: [f32; 3],
    /// The number of solver substeps in each step.
    pub substeps: u32,
    /// The number of fine steps in each substep.
    pub fine_steps: u32,
    /// The limit on pairs for the next step.
    pub max_pairs: u32,
    /// The speed below which impacts do not bounce, in m/s, or `VPH_UNSET`.
    pub bounce_threshold: f32,
}

/// Reads a world's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_info(world: *const VphWorld, info: *mut VphWorldInfo) -> VphResult {
    give(info, || {
        let world = engine(world)?;
        Ok(VphWorldInfo {
            next_step: world.next_step(),
            backend: world.backend().into(),
            fallback_reason: world.fallback_reason().into(),
            gpu_enabled: world.gpu_enabled(),
            sleeping: world.sleeping(),
            continuous: world.continuous(),
            max_gpu_bodies: world.max_gpu_bodies(),
            gravity: world.gravity().into(),
            substeps: world.substeps(),
            fine_steps: world.fine_steps(),
            max_pairs: world.max_pairs(),
            bounce_threshold: world.bounce_threshold().unwrap_or(UNSET),
        })
    })
}

/// Words for a log or a bug report.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphText {
    /// UTF-8 with a terminating zero.
    pub text: [c_char; 1024],
}

impl VphText {
    pub fn of(text: Option<String>) -> Self {
        Self { text: fixed_text(&text.unwrap_or_default()) }
    }
}

/// Says why a world that was meant for a GPU is on the CPU, such as what each device lacked. The text is empty if
/// it is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_fallback_details(world: *const VphWorld, details: *mut VphText) -> VphResult {
    give(details, || Ok(VphText::of(engine(world)?.fallback_details())))
}

/// Sets the gravity, in m/s², of the steps asked for from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_gravity(world: *mut VphWorld, gravity: Float3) -> VphResult {
    run(|| timed!(world.set_gravity(gravity.read("gravity")?)))
}

/// Sets the number of substeps in each of the steps asked for from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_substeps(world: *mut VphWorld, substeps: u32) -> VphResult {
    run(|| Ok(now(world)?.set_substeps(substeps)?))
}

/// Sets the number of fine steps in each substep of the steps asked for from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_fine_steps(world: *mut VphWorld, fine_steps: u32) -> VphResult {
    run(|| Ok(now(world)?.set_fine_steps(fine_steps)?))
}

/// Turns continuous collision detection on or off, for the steps asked for from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_continuous(world: *mut VphWorld, enabled: bool) -> VphResult {
    run(|| Ok(now(world)?.set_continuous(enabled)?))
}

/// Sets the limit on pairs for the steps asked for from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_max_pairs(world: *mut VphWorld, pairs: u32) -> VphResult {
    run(|| Ok(now(world)?.set_max_pairs(pairs)?))
}

/// Sets the speed below which impacts do not bounce, in m/s, or with `VPH_UNSET` goes back to the default rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_bounce_threshold(world: *mut VphWorld, speed: f32) -> VphResult {
    run(|| Ok(now(world)?.set_bounce_threshold(if_set(speed))?))
}

/// Makes room for this many bodies and contacts in all, so that buffers need not grow on the way there. That room
/// stays when the world shrinks. It changes no result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_reserve(world: *mut VphWorld, bodies: u32, contacts: u32) -> VphResult {
    run(|| Ok(now(world)?.reserve(bodies, contacts)?))
}

/// Lets the world use its GPU, if it has one, or moves it to the CPU. This takes effect at the next step, and
/// changes no result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_gpu_enabled(world: *mut VphWorld, enabled: bool) -> VphResult {
    run(|| Ok(now(world)?.set_gpu_enabled(enabled)?))
}

/// Sets the most bodies that the world steps on its GPU, as far as the device's largest buffer allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_max_gpu_bodies(world: *mut VphWorld, bodies: u32) -> VphResult {
    run(|| Ok(now(world)?.set_max_gpu_bodies(bodies)?))
}

/// Gives the world a GPU, in place of any that it has or has lost. No frame may be in flight. If the old device
/// turns out to be lost, the error says so, and a second call succeeds. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_set_gpu(world: *mut VphWorld, gpu: *const VphGpu) -> VphResult {
    run(|| Ok(now(world)?.set_gpu(gpu_of(gpu)?.clone())?))
}

/// Makes a new handle to the world's GPU, whether or not that is in use. Destroy it like any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_gpu(world: *const VphWorld, gpu: *mut *mut VphGpu) -> VphResult {
    create(gpu, || Ok(VphGpu(engine(world)?.gpu().cloned().ok_or_else(|| Error::NoGpu("the world has none".into()))?)))
}
