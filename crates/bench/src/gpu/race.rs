//! Any scene on the GPU, in turns with the same on the CPU or with other tunings.

use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use scenes::{AnyScene, DT, SceneSet};
use viewer::renderer::Context;
use vulkan_physics::testing::{Adapter, Tuning, twin, with_seams};
use vulkan_physics::{Backend, GpuConfig, GpuPhysics, Stage, World};

use super::piles::{PATIENCE, PileBench};

const STEPS_PER_TURN: u32 = 4;
/// The one setting that is compiled into the pipelines, so that a rival with it cannot share them.
const GROUP_SIZE: &str = "fused_group_size";

/// What the GPU is raced against.
#[derive(Clone)]
pub enum Rival {
    Cpu,
    /// The same GPU, with another `Tuning`.
    Tuned(Vec<Setting>),
}

/// A new value for one field of a `Tuning`.
#[derive(Clone)]
pub struct Setting {
    text: String,
    field: fn(&mut Tuning) -> &mut u32,
    value: u32,
}

impl FromStr for Setting {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').context("it is neither `cpu` nor NAME=NUMBER")?;
        let (field, range): (fn(&mut Tuning) -> &mut u32, _) = match name {
            GROUP_SIZE => (|tuning| &mut tuning.fused_group_size, 32..=1024),
            "fused_bodies" => (|tuning| &mut tuning.fused_bodies, 0..=u32::MAX),
            "fused_work" => (|tuning| &mut tuning.fused_work, 0..=u32::MAX),
            "medium_constraints" => (|tuning| &mut tuning.medium_constraints, 0..=u32::MAX / 2),
            "least_idle" => (|tuning| &mut tuning.least_idle, 0..=u32::MAX),
            "impact_passes" => (|tuning| &mut tuning.impact_passes, 1..=u32::MAX),
            "path_nodes" => (|tuning| &mut tuning.path_nodes, 1..=u32::MAX),
            _ => bail!("{name} cannot be tuned"),
        };
        let value = value.parse()?;
        ensure!(range.contains(&value), "{name} must be in {range:?}");
        Ok(Self { text: text.into(), field, value })
    }
}

impl FromStr for Rival {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(if text == "cpu" { Self::Cpu } else { Self::Tuned(text.split(',').map(str::parse).collect::<Result<_>>()?) })
    }
}

/// A name, and a device unless it is the CPU.
pub struct Side(String, Option<GpuPhysics>);

impl Rival {
    /// # Safety
    /// As for `Context::physics`.
    pub unsafe fn open(&self, context: &Context, gpu: &GpuPhysics, config: GpuConfig) -> Result<Side> {
        let Self::Tuned(settings) = self.clone() else { return Ok(Side("cpu".into(), None)) };
        let name = settings.iter().map(|setting| setting.text.as_str()).collect::<Vec<_>>().join(",");
        let group_size = settings.iter().rfind(|setting| setting.text.starts_with(GROUP_SIZE)).map(|size| size.value);
        // SAFETY: the handles are the context's own.
        let limits = unsafe { context.instance.get_physical_device_properties(context.physical_device) }.limits;
        let largest = limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]);
        ensure!(group_size <= Some(largest), "this device's workgroups have at most {largest} invocations");
        let disguise = move |adapters: &mut Vec<Adapter>| {
            settings.iter().for_each(|setting| *(setting.field)(&mut adapters[0].tuning) = setting.value);
        };
        with_seams(|seams| seams.disguise = Some(Box::new(disguise)));
        // SAFETY: the caller's promise.
        let tuned = if group_size.is_some() { unsafe { context.physics(config) } } else { Ok(twin(gpu, config)) };
        with_seams(|seams| seams.disguise = None);
        let tuned = tuned?;
        if !tuned.is_software() {
            tuned.compile_pipelines()?;
        }
        Ok(Side(name, Some(tuned)))
    }
}

/// The seconds of one turn.
fn take_turn(scene: AnyScene, world: &mut World, backend: Backend) -> Result<f64> {
    scene.direct(world, STEPS_PER_TURN)?;
    let start = Instant::now();
    world.step_many(DT, STEPS_PER_TURN)?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(world.backend() == backend, "fell back to the CPU: {:?}", world.fallback_reason());
    world.drain_events();
    Ok(seconds)
}

/// Fails if the device is bit-exact and a rival ends with other bits.
pub fn measure(bench: &PileBench, rivals: &[Side], scene: AnyScene, count: u32) -> Result<()> {
    let own = Side("gpu".into(), Some(bench.gpu.clone()));
    let mut runs = Vec::new();
    for Side(name, gpu) in std::iter::once(&own).chain(rivals) {
        let (mut world, backend) = match gpu {
            Some(gpu) => (World::with_gpu(scene.world_config(), gpu.clone())?, Backend::Gpu),
            None => (World::cpu(scene.world_config())?, Backend::Cpu),
        };
        scene.build(count, &mut world)?;
        // The first turn uploads the world.
        take_turn(scene, &mut world, backend)?;
        runs.push((name, world.profile(), world, backend, 0.0));
    }
    let start = Instant::now();
    for _ in (0..bench.steps.max(1)).step_by(STEPS_PER_TURN as usize).take_while(|_| start.elapsed() < PATIENCE) {
        for (_, _, world, backend, seconds) in &mut runs {
            *seconds += take_turn(scene, world, *backend)?;
        }
    }

    let (_, first, world, _, own_seconds) = &mut runs[0];
    let (hash, own_seconds, steps) = (world.state_hash()?, *own_seconds, (world.profile().steps - first.steps) as f64);
    println!("\n{} {count}: {steps} steps; hash {hash:016x}", scene.name());
    for (name, first, world, _, seconds) in &mut runs {
        let last = world.profile();
        let in_stages: Duration = Stage::ALL.iter().map(|stage| last.time(*stage) - first.time(*stage)).sum();
        println!(
            "    {:9.3} ms a step, {:9.3} in its stages; {:6.2} times the GPU's; {:5.0} dispatches: {name}",
            1000.0 * *seconds / steps,
            1000.0 * in_stages.as_secs_f64() / steps,
            *seconds / own_seconds,
            (last.dispatches - first.dispatches) as f64 / steps,
        );
        ensure!(world.state_hash()? == hash || !bench.gpu.is_bit_exact(), "{name} ends with other bits");
    }
    bench.print_kernels(&mut runs[0].2)
}
