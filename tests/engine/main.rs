//! The engine through its public API, on both backends.

#[path = "../common/device.rs"]
mod device;
#[path = "../common/jumble.rs"]
mod jumble;
#[path = "../../examples/common/scenes.rs"]
mod scenes;

mod bodies;
mod collision;
mod determinism;
mod emitters;
mod errors;
mod fallback;
mod harness;
mod joints;
mod matrix;
mod mechanics;
mod particles;
mod shapes;
mod stacks;

use scenes::random;
