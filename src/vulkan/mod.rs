//! Devices, buffers, pipelines and the recording of commands, independent of what the kernels compute.

#![allow(unsafe_code)]

mod check;
mod commands;
mod device;
pub mod faults;
mod frame_resources;
mod headless;
mod instance;
mod memory;
mod pipelines;
mod recorder;
mod requirements;
mod resource_pool;
mod set_layout;
mod shared_device;

pub use commands::{CommandTarget, Recorded, Usage};
pub use device::{Device, DeviceOptions};
pub use headless::{Choice, open_headless};
pub use memory::{Buffer, SharedBuffer};
pub use pipelines::{Binding, KernelCall, KernelCode};
pub use recorder::{Recorder, Size};
pub use requirements::{GROUP_SIZE, Requirements};
pub use resource_pool::ResourcePool;
pub use set_layout::SetLayout;
pub use shared_device::SharedDevice;
