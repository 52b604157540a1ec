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

/// What the GPU is raced against.
#[derive(Clone)]
pub enum Rival {
    Cpu,
    /// The same GPU, with these fields of its `Tuning` changed.
    Tuned(Vec<(String, u32)>),
}

fn field<'a>(tuning: &'a mut Tuning, name: &str) -> Result<&'a mut u32> {
    Ok(match name {
        "fused_group_size" => &mut tuning.fused_group_size,
        "fused_bodies" => &mut tuning.fused_bodies,
        "fused_work" => &mut tuning.fused_work,
        "medium_constraints" => &mut tuning.medium_constraints,
        "least_idle" => &mut tuning.least_idle,
        "impact_passes" => &mut tuning.impact_passes,
        "path_nodes" => &mut tuning.path_nodes,
        _ => bail!("{name} cannot be tuned"),
    })
}

impl FromStr for Rival {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let setting = |setting: &str| {
            let (name, value) = setting.split_once('=').context("it is neither `cpu` nor NAME=NUMBER")?;
            field(&mut { Tuning::HARDWARE }, name)?;
            Ok((name.into(), value.parse()?))
        };
        if text == "cpu" { Ok(Self::Cpu) } else { text.split(',').map(setting).collect::<Result<_>>().map(Self::Tuned) }
    }
}

/// A name, and a device unless it is the CPU.
pub struct Side(String, Option<GpuPhysics>);

impl Rival {
    /// # Safety
    /// As for `Context::physics`.
    pub unsafe fn open(&self, context: &Context, gpu: &GpuPhysics, config: GpuConfig) -> Result<Side> {
        let Self::Tuned(settings) = self.clone() else { return Ok(Side("cpu".into(), None)) };
        let name = settings.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(",");
        let needs_own_pipelines = settings.iter().any(|(name, _)| name == "fused_group_size");
        let disguise = move |adapters: &mut Vec<Adapter>| {
            for (name, value) in &settings {
                *field(&mut adapters[0].tuning, name).expect("parsing has checked the name") = *value;
            }
        };
        with_seams(|seams| seams.disguise = Some(Box::new(disguise)));
        // SAFETY: the caller's promise.
        let tuned = if needs_own_pipelines { unsafe { context.physics(config) } } else { Ok(twin(gpu, config)) };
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

/// Fails if a rival ends with other bits.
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
