//! Devices, buffers, pipelines and the recording of commands, independent of what the kernels compute.

#![allow(unsafe_code)]

mod adapter;
mod check;
mod commands;
mod device;
pub mod faults;
mod float_modes;
mod frame_resources;
mod headless;
mod instance;
mod kernel;
pub mod loader;
mod memory;
pub mod meter;
mod pipeline_cache;
mod pipelines;
mod recorder;
mod requirements;
mod resource_pool;
mod set_layout;
mod shared_device;
pub mod stopwatch;

pub use adapter::Adapter;
pub use commands::{CommandTarget, Recorded, Usage};
pub use device::{Device, DeviceOptions};
pub use headless::{open_headless, survey};
pub use kernel::{Binding, Constant, KernelCall, KernelCode, Variant};
pub use memory::{SharedBuffer, Sharing};
pub use recorder::{Checkpoint, Recorder, Size};
pub use requirements::{GROUP_SIZE, Requirements};
pub use resource_pool::ResourcePool;
pub use set_layout::SetLayout;
pub use shared_device::SharedDevice;
