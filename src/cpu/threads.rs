//! Whether a step's work is shared among threads.

/// The least number of items for a rayon task: all of them, unless the step uses threads.
pub fn least_per_task(threaded: bool) -> usize {
    if threaded { 1 } else { usize::MAX }
}
