//! The engine through its public API, on both backends.

#[path = "../common/device.rs"]
mod device;
#[path = "../common/jumble.rs"]
mod jumble;
#[path = "../common/monkey.rs"]
mod monkey;
#[path = "../../examples/common/scenes.rs"]
mod scenes;

mod bodies;
mod collision;
mod continuous;
mod determinism;
mod emitters;
mod errors;
mod events;
mod fallback;
mod harness;
mod joints;
mod matrix;
mod mechanics;
mod particles;
mod queries;
mod shapes;
mod sleeping;
mod snapshots;
mod solids;
mod stacks;

use scenes::random;
