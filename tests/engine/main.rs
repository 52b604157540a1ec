//! The engine on both backends. These tests are one program, so that they share devices and pipelines.

mod bodies;
mod bounces;
mod broad_phase;
mod budgets;
mod continuous;
mod control_flow;
#[cfg(target_arch = "x86_64")]
mod denormals;
mod determinism;
mod emitters;
mod energy;
mod errors;
mod events;
mod extremes;
mod fallback;
mod faults;
mod forgeries;
mod joints;
mod long_runs;
mod mechanics;
mod particles;
mod passive;
mod queries;
mod rollback;
mod rolling;
mod shape_casts;
mod shapes;
mod shortcuts;
mod shrinking;
mod sleeping;
mod snapshots;
mod spatial;
mod stacks;
mod step_lengths;
mod surfaces;
mod traffic;
