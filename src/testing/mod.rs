//! What the tests in `tests/` need beyond the public API. It is not stable.

#![allow(missing_docs)]

mod broad_phase;
mod control_flow;
pub mod spatial;

pub use broad_phase::{BroadPhase, Proxy, SPECULATIVE_DISTANCE, step_broad_phase};
pub use control_flow::ControlFlow;

use crate::Error;
use crate::physics::Table;
use crate::vulkan::faults;
pub use crate::vulkan::faults::Call;

/// Has `hook` decide whether each of this thread's Vulkan calls fails. `None` lets them all through.
pub fn set_fault_hook(hook: Option<faults::Plan>) {
    faults::PLAN.set(hook);
}

/// The error of a call that finds the device lost, for a fault hook to return.
pub const DEVICE_LOST: Error = Error::DeviceLost { steps_lost: 0 };

/// The size in bytes of a record of the table that the GLSL declares under this name.
pub fn record_size(name: &str) -> Option<u64> {
    Table::ALL.into_iter().find(|table| table.info().name == name).map(|table| table.bytes(1))
}
