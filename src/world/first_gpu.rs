//! How `World::new` finds a GPU that it can trust.

use ash::vk;
use glam::{Quat, Vec3};

use super::World;
use crate::engine::{BackendDecision, Fallback, FallbackReason};
use crate::{Backend, Body, Collider, Error, GpuConfig, GpuInfo, GpuPhysics, Result, WorldConfig};

const TRIAL_STEPS: u32 = 4;
/// The trial's bodies along each axis: enough for several workgroups.
const TRIAL_SIDE: u32 = 6;

impl World {
    /// A world on the best hardware GPU that passes a trial: a few steps of a small scene, which must give the CPU's
    /// bits. Otherwise it is on the CPU, and [`fallback_reason`](Self::fallback_reason) says why.
    ///
    /// The trial compiles the most common pipelines, which takes seconds until the driver has them in its cache. To
    /// make many worlds, or to use a GPU that is passed over here, see [`with_gpu`](Self::with_gpu).
    pub fn new(config: WorldConfig) -> Result<Self> {
        let config = config.checked()?;
        match trusted_gpu() {
            Ok(gpu) => Ok(Self::assemble(config, BackendDecision::Gpu, Some(gpu))),
            Err(fallback) => {
                log::info!("stepping on the CPU: {}", fallback.details);
                let mut world = Self::assemble(config, BackendDecision::Cpu(None), None);
                world.engine.policy_mut().give_up_gpu(fallback);
                Ok(world)
            }
        }
    }
}

/// The reason is that of the best device, and the details are of all.
fn trusted_gpu() -> Result<GpuPhysics, Fallback> {
    let offered = GpuPhysics::list().map_err(|error| Fallback::new(FallbackReason::NoVulkan, error))?;
    let mut reason = None;
    let mut details = Vec::new();
    for info in &offered {
        match try_gpu(info) {
            Ok(gpu) => return Ok(gpu),
            Err(fallback) => {
                reason.get_or_insert(fallback.reason);
                details.push(format!("{}: {}", info.name, fallback.details));
            }
        }
    }
    Err(Fallback::new(reason.unwrap_or(FallbackReason::NoVulkan), details.join("; ")))
}

fn try_gpu(info: &GpuInfo) -> Result<GpuPhysics, Fallback> {
    if info.device_type == vk::PhysicalDeviceType::CPU {
        return Err(Fallback::new(FallbackReason::NoHardwareGpu, "it is a software driver"));
    }
    // MoltenVK makes an unoptimised call of each operation that must not be fused (SPIRV-Cross issue 1999).
    if info.driver == vk::DriverId::MOLTENVK {
        return Err(Fallback::new(FallbackReason::SlowDriver, "exact arithmetic is slow through MoltenVK"));
    }
    let failed = |error: Error| match error {
        Error::KernelRefused { .. } => Fallback::new(FallbackReason::KernelRefused, error),
        _ => Fallback::new(FallbackReason::NoHardwareGpu, error),
    };
    let gpu = GpuPhysics::headless_on(info, GpuConfig::default()).map_err(failed)?;
    if !gpu.is_bit_exact() {
        return Err(Fallback::new(FallbackReason::FailedTrial, "its arithmetic differs from the CPU's"));
    }
    trial(&gpu).map_err(|error| Fallback::new(FallbackReason::FailedTrial, error))?.map_or(Ok(gpu), Err)
}

/// Steps a scene on both backends, and returns what went wrong on the GPU. Unlike the test of its arithmetic, this
/// takes in atomics, barriers and indirect dispatches.
fn trial(gpu: &GpuPhysics) -> Result<Option<Fallback>> {
    let mut on_gpu = stepped_pile(World::with_gpu(WorldConfig::default(), gpu.clone())?)?;
    if on_gpu.backend() != Backend::Gpu {
        return Ok(on_gpu
            .fallback_reason()
            .zip(on_gpu.fallback_details())
            .map(|(reason, why)| Fallback::new(reason, why)));
    }
    let difference = on_gpu.first_difference(&mut stepped_pile(World::cpu(WorldConfig::default())?)?)?;
    let failed = |at| Fallback::new(FallbackReason::FailedTrial, format!("its steps differ from the CPU's, {at}"));
    Ok(difference.map(failed))
}

/// Steps a block of balls and tilted boxes that touch each other and the ground.
fn stepped_pile(mut world: World) -> Result<World> {
    world.add_body(Body::fixed().position(Vec3::NEG_Y).collider(Collider::cuboid(Vec3::new(20.0, 0.5, 20.0))))?;
    for index in 0..TRIAL_SIDE.pow(3) {
        let cell = [index, index / TRIAL_SIDE, index / TRIAL_SIDE.pow(2)].map(|along| (along % TRIAL_SIDE) as f32);
        let shape = if index % 5 < 2 { Collider::sphere(0.5) } else { Collider::cuboid(Vec3::new(0.5, 0.5, 0.45)) };
        let tilt = Quat::from_rotation_z(0.01 * (index % 7) as f32);
        world.add_body(Body::dynamic().position(Vec3::from(cell) * 0.99).rotation(tilt).collider(shape))?;
    }
    world.step_many(1.0 / 60.0, TRIAL_STEPS)?;
    Ok(world)
}
