//! Each kernel's share of a step's time.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use scenes::DT;
use vulkan_physics::World;
use vulkan_physics::testing::stopwatch::time_dispatches;

/// Enough for each thing that only some steps do to happen once.
const STEPS: u32 = 8;

/// Times every dispatch of a world's next steps, and prints the kernels, the slowest first.
pub fn print_times(world: &mut World) -> Result<()> {
    let (stepped, laps) = time_dispatches(|| world.step_many(DT, STEPS));
    stepped?;
    let mut totals = BTreeMap::<String, (Duration, u32)>::new();
    for lap in laps {
        let (time, dispatches) = totals.entry(lap.kernel).or_default();
        *time += lap.time;
        *dispatches += 1;
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|(_, (time, _))| std::cmp::Reverse(*time));
    for (kernel, (time, dispatches)) in totals {
        let [microseconds, dispatches] =
            [1e6 * time.as_secs_f64(), dispatches.into()].map(|all| all / f64::from(STEPS));
        println!("    {microseconds:9.1} µs in {dispatches:6.2} dispatches of {kernel}");
    }
    Ok(())
}
