//! The benchmarks of `docs/performance.md`; `scripts/bench` builds and runs them.

pub mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
