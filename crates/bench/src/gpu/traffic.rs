//! The device memory that a step reads and writes, as the kernels themselves report it.
//!
//! Each dispatch is charged 32 bytes for each sector that it reads, and 32 for each that it writes, however often.
//! Nothing is taken to stay in a cache from one dispatch to the next.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use scenes::DT;
use vulkan_physics::testing::traffic::{self, Traffic};
use vulkan_physics::testing::{Adapter, with_seams};
use vulkan_physics::{Backend, GpuConfig, GpuInfo, GpuPhysics, Snapshot, Stage, World};

use super::instrument::instrument;

/// Enough for each thing that only some steps do to happen once.
const STEPS: u32 = 8;
/// The first steps on a device upload the world, find their buffers' sizes, and learn what is at rest.
const UNMETERED_STEPS: u32 = 8;

/// The traffic of some steps.
pub struct StepTraffic(Vec<Traffic>);

impl StepTraffic {
    /// Goes on from a snapshot, on the given device or else the best. However small the world is, it has the
    /// dispatches of a million bodies: it would otherwise gain from what shares one.
    pub fn measure(device: Option<&GpuInfo>, snapshot: &Snapshot) -> Result<Self> {
        let spread_out = |adapters: &mut Vec<Adapter>| {
            for Adapter { tuning, .. } in adapters {
                tuning.fused_bodies = 0;
                tuning.medium_constraints = 0;
            }
        };
        with_seams(|seams| seams.disguise = Some(Box::new(spread_out)));
        let measured = traffic::metered(instrument, || Self::of_steps(device, snapshot));
        with_seams(|seams| seams.disguise = None);
        measured
    }

    fn of_steps(device: Option<&GpuInfo>, snapshot: &Snapshot) -> Result<Self> {
        let config = GpuConfig::default().timestamps(true).max_bodies(u32::MAX);
        let gpu = match device {
            Some(device) => GpuPhysics::headless_on(device, config)?,
            None => GpuPhysics::headless(config)?,
        };
        let mut world = World::with_gpu(scenes::config(), gpu)?;
        world.restore(snapshot)?;
        let mut all = Vec::new();
        for step in 0..UNMETERED_STEPS + STEPS {
            world.step(DT)?;
            ensure!(world.backend() == Backend::Gpu, "fell back to the CPU: {:?}", world.fallback_reason());
            let of_step = traffic::take_traffic().into_iter();
            all.extend(of_step.filter(|each| each.stage.is_some() && step >= UNMETERED_STEPS));
        }
        Ok(Self(all))
    }

    fn bytes_where(&self, counts: impl Fn(&Traffic) -> bool) -> f64 {
        let bytes = self.0.iter().filter(|each| counts(each)).map(|each| each.read + each.written);
        bytes.sum::<u64>() as f64 / f64::from(STEPS)
    }

    /// For each step.
    pub fn bytes(&self) -> f64 {
        self.bytes_where(|_| true)
    }

    pub fn bytes_in(&self, stage: Stage) -> f64 {
        self.bytes_where(|each| each.stage == Some(stage))
    }

    /// Each kernel's bytes for each of `count` things in a step, and what it reads and writes of each table.
    pub fn by_kernel(&self, count: usize) -> String {
        let mut kernels = BTreeMap::<_, BTreeMap<_, [u64; 2]>>::new();
        for each in &self.0 {
            let [read, written] = kernels.entry(each.kernel).or_default().entry(each.table).or_default();
            *read += each.read;
            *written += each.written;
        }
        let share = |bytes: u64| (bytes as f64 / f64::from(STEPS) / count as f64).round();
        let mut text = String::new();
        for (kernel, tables) in kernels {
            text += &format!("    {kernel:24}{:6}", share(tables.values().flatten().sum()));
            for (table, [read, written]) in tables.into_iter().filter(|(_, both)| share(both[0] + both[1]) > 0.0) {
                text += &format!("  {table} {}+{}", share(read), share(written));
            }
            text += "\n";
        }
        text
    }
}
