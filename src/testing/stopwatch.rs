//! Timing each dispatch; see `src/vulkan/stopwatch.rs`.

use std::time::Duration;

use crate::vulkan::stopwatch::LAPS;

/// One dispatch of a step, with the barrier before it.
pub struct Lap {
    /// The kernel, with its constants.
    pub kernel: String,
    pub time: Duration,
}

/// Times the dispatches of the steps that `work` takes on this thread, on devices that have timestamps.
pub fn time_dispatches<T>(work: impl FnOnce() -> T) -> (T, Vec<Lap>) {
    LAPS.set(Some(Vec::new()));
    let result = work();
    let laps = LAPS.take().into_iter().flatten();
    (result, laps.map(|(variant, time)| Lap { kernel: variant.to_string(), time }).collect())
}
