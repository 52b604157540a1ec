//! The engine through its public API, on both backends.

#[path = "../common/device.rs"]
mod device;
#[path = "../../examples/common/scenes.rs"]
mod scenes;

mod bodies;
mod collision;
mod determinism;
mod errors;
mod fallback;
mod harness;
mod mechanics;
mod stacks;
