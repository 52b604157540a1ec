//! The engine inside a renderer that has its own device.

#[allow(dead_code)]
#[path = "../common/device.rs"]
mod device;
#[path = "../common/jumble.rs"]
mod jumble;
#[path = "../../examples/common/renderer/mod.rs"]
mod renderer;
#[path = "../../examples/common/scenes.rs"]
mod scenes;

mod contract;
mod drawing;
mod gameplay;
mod probe;
mod rig;

use scenes::random;
