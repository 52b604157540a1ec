//! A pile's time, dispatches and traffic.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use scenes::{DT, Layout, Scene, SceneSet, ShapeDef};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Backend, GpuInfo, GpuPhysics, Profile, Stage, World};

use super::traffic::StepTraffic;

const STEPS_PER_BATCH: u32 = 20;
pub const PATIENCE: Duration = Duration::from_secs(25);
/// A larger pile is taken to move as many bytes for each body as the last one that was metered.
pub const MOST_METERED: u32 = 100_000;
const STAGES: [Stage; 4] = [Stage::BroadPhase, Stage::NarrowPhase, Stage::Resolve, Stage::Integrate];

#[derive(Clone, Copy)]
pub enum Pile {
    Of(Scene),
    /// Cubes are the best case, since their inertia is the same about every axis. Bricks have three different sides.
    Bricks,
}

impl Pile {
    pub const ALL: [Self; 3] = [Self::Of(Scene::SpherePile), Self::Of(Scene::BoxPile), Self::Bricks];

    pub fn name(self) -> String {
        match self {
            Self::Of(scene) => scene.name(),
            Self::Bricks => "brick_pile".into(),
        }
    }

    fn layout(self, bodies: u32) -> Layout {
        if let Self::Of(scene) = self {
            return scene.layout(bodies);
        }
        let mut bricks = Scene::BoxPile.layout(bodies);
        bricks.dynamic.iter_mut().for_each(|brick| brick.shape = ShapeDef::Cuboid(Vec3::new(0.7, 0.3, 0.4)));
        bricks
    }
}

/// How much is told of the bytes that a step moves.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Detail {
    None,
    Stages,
    /// Also what each kernel reads and writes of each table
    Tables,
}

/// A figure for each of `STAGES`.
type ByStage = [f64; STAGES.len()];

pub struct PileBench<'a> {
    pub gpu: &'a GpuPhysics,
    /// What `gpu` was opened on, unless that is the best.
    pub device: Option<&'a GpuInfo>,
    pub steps: u32,
    pub detail: Detail,
    pub times_kernels: bool,
    pub copy_rate: f64,
}

/// The profiles at the start of a run, before its last batch and at its end, and its seconds.
pub struct Run {
    pub first: Profile,
    pub before_batch: Profile,
    pub last: Profile,
    pub wall: f64,
}

impl PileBench<'_> {
    /// Times a world's steps after its first.
    pub fn run(&self, world: &mut World) -> Result<Run> {
        // Uploads the world, and on a software driver compiles the kernels.
        world.step(DT)?;

        let start = Instant::now();
        let first = world.profile();
        let mut before_batch = first;
        for _ in (0..self.steps.max(1)).step_by(STEPS_PER_BATCH as usize).take_while(|_| start.elapsed() < PATIENCE) {
            before_batch = world.profile();
            world.step_many(DT, STEPS_PER_BATCH)?;
            ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
        }
        let wall = start.elapsed().as_secs_f64();
        Ok(Run { first, before_batch, last: world.profile(), wall })
    }

    /// `bytes` are each stage's for each body. They are renewed if the pile can be metered.
    pub fn measure(&self, pile: Pile, bodies: u32, bytes: &mut Option<ByStage>) -> Result<()> {
        let mut world = World::with_gpu(scenes::config(), self.gpu.clone())?;
        let count = pile.layout(bodies).add_to(&mut world)?.len();
        let Run { first, before_batch, last, wall } = self.run(&mut world)?;
        let steps = (last.steps - first.steps) as f64;
        println!(
            "\n{} {count}: {steps} steps; {:.1} dispatches a step; {:.1} MiB on the device; {} repeated; \
             at the end {} pairs, {} contacts, hash {:016x}",
            pile.name(),
            (last.dispatches - first.dispatches) as f64 / steps,
            last.device_bytes as f64 / f64::from(1 << 20),
            last.overflows,
            last.pairs,
            last.point_manifolds + last.patch_manifolds,
            world.state_hash()?,
        );
        let mean = 1000.0 * stage_seconds(&first, &last).iter().sum::<f64>();
        println!(
            "    {mean:.3} ms a step; {:.3} with recording and readback. In the last batch:",
            1000.0 * wall / steps
        );

        let mut tables = String::new();
        if self.detail != Detail::None && bodies <= MOST_METERED {
            let traffic = StepTraffic::measure(self.device, &world.snapshot()?)?;
            *bytes = Some(STAGES.map(|stage| traffic.bytes_in(stage) / count as f64));
            tables = traffic.by_kernel(count);
        }
        self.print_stages(&stage_seconds(&before_batch, &last), *bytes, count);
        if self.detail == Detail::Tables {
            print!("{tables}");
        }
        self.print_kernels(&mut world)
    }

    pub fn print_kernels(&self, world: &mut World) -> Result<()> {
        if self.times_kernels { super::kernels::print_times(world) } else { Ok(()) }
    }

    fn print_stages(&self, seconds: &ByStage, bytes: Option<ByStage>, bodies: usize) {
        let row = |name: &dyn std::fmt::Display, seconds: f64, bytes: Option<f64>| {
            print!("    {name:13}{:9.3} ms", 1000.0 * seconds);
            if let Some(bytes) = bytes {
                let rate = bytes * bodies as f64 / seconds;
                let share = 100.0 * rate / self.copy_rate;
                print!(" {bytes:7.0} bytes a body {:8.1} GB/s {share:4.0}% of the copy rate", rate / 1e9);
            }
            println!();
        };
        for (index, stage) in STAGES.iter().enumerate() {
            row(stage, seconds[index], bytes.map(|bytes| bytes[index]));
        }
        row(&"step", seconds.iter().sum(), bytes.map(|bytes| bytes.iter().sum()));
    }
}

/// Each stage's time in a step, between two profiles.
fn stage_seconds(from: &Profile, to: &Profile) -> ByStage {
    STAGES.map(|stage| (to.time(stage) - from.time(stage)).as_secs_f64() / (to.steps - from.steps) as f64)
}
