//! Debug lines: what to draw, and tracing it on the host and on a device. The figures are in `shaders/shared/debug/`.

mod device;
mod host;
mod lines;
mod plan;

pub use device::LinesLeftOut;
pub use host::trace;
pub use lines::{DebugLayers, DebugLines, DebugVertex};
pub use plan::Plan;
