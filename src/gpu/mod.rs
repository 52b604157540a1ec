//! The Vulkan backend.

#![allow(unsafe_code)]

mod broad_phase;
mod config;
mod continuous;
mod device;
mod draw;
mod draw_particles;
mod edits;
mod events;
pub mod faults;
mod headless;
mod integrate;
pub mod kernels;
mod memory;
mod narrow_phase;
mod particles;
mod queries;
mod recorder;
mod requirements;
mod resolve;
pub mod self_test;
mod simulation;
mod sleep;
mod step;
mod storage;
mod transfers;
mod workspace;

use std::fmt;
use std::sync::Arc;

use ash::vk;

pub use config::{GpuConfig, SharedDevice};
pub use draw::{BufferRange, Canvas, DrawBuffers, KeptForces, MeshRange, Source, Wishes};
pub use queries::RayBatch;
pub use recorder::{CommandTarget, Recorded, Recorder};
pub use requirements::Requirements;
pub use simulation::{Fetch, Pending, Simulation, Work};
pub use transfers::{Download, Extent};
pub use workspace::Workshop;

use crate::{Error, Result};
use device::Device;

/// A Vulkan device, ready to step worlds. Clones share the device and its compiled pipelines, so
/// several worlds can use one.
///
/// ```
/// use vulkan_physics::{Backend, GpuConfig, GpuPhysics, World, WorldConfig};
///
/// let gpu = GpuPhysics::headless(GpuConfig::default())?;
/// let world = World::with_gpu(WorldConfig::default(), gpu)?;
/// assert_eq!(world.backend(), Backend::Gpu);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone)]
pub struct GpuPhysics {
    device: Arc<Device>,
    bit_exact: bool,
}

impl GpuPhysics {
    /// Creates a device of its own: the best there is, software drivers included.
    pub fn headless(config: GpuConfig) -> Result<Self> {
        Self::test(headless::open(config, headless::Choice::Any)?)
    }

    pub(crate) fn hardware() -> Result<Option<Self>> {
        match headless::open(GpuConfig::default(), headless::Choice::Hardware) {
            Err(Error::Unsupported(_)) => Ok(None),
            device => Self::test(device?).map(Some),
        }
    }

    /// What a renderer's instance, device and queue must offer. Needs no Vulkan to be loaded.
    pub fn requirements() -> Requirements {
        Requirements::new()
    }

    /// Uses a renderer's device; see `docs/embedding.md`. Fails, naming what is missing, if the
    /// device does not meet the [requirements](Self::requirements).
    ///
    /// # Safety
    /// - The handles in `device` are valid and belong together, and the instance was created with
    ///   the API version stated there.
    /// - They stay valid until this value, its clones and every world given one have been dropped.
    /// - No other thread uses the queue during this call, which runs one small test on it, or during
    ///   a world's blocking calls: `step`, `step_many`, `contacts`, `read_particles`, `cast_rays`,
    ///   `snapshot`, `set_gpu`, `state_hash` and `first_difference`. Nothing else touches the queue.
    pub unsafe fn shared(device: SharedDevice, config: GpuConfig) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::test(unsafe { Device::new(device, config, None) }?)
    }

    fn test(device: Device) -> Result<Self> {
        let device = Arc::new(device);
        let bit_exact = self_test::is_bit_exact(&device)?;
        if !bit_exact {
            log::warn!("{} rounds differently from the CPU, so results will not be bit-exact", device.name);
        }
        Ok(Self { device, bit_exact })
    }

    /// The name that the driver gives the device.
    pub fn device_name(&self) -> &str {
        &self.device.name
    }

    /// Whether the device is a CPU driver such as lavapipe, whose timings say nothing about GPUs.
    pub fn is_software(&self) -> bool {
        self.device.software
    }

    /// Whether the device reproduced a sample of the engine's arithmetic exactly. If it did not,
    /// worlds still run on it, but drift from what the CPU and other devices compute.
    pub fn is_bit_exact(&self) -> bool {
        self.bit_exact
    }

    /// The most bodies that a world steps here before it moves to the CPU.
    pub fn max_bodies(&self) -> u32 {
        self.device.config.max_bodies.map_or(self.device.default_max_bodies(), |wanted| wanted.min(self.body_limit()))
    }

    pub(crate) fn body_limit(&self) -> u32 {
        self.device.body_limit()
    }

    /// The layout of [`Frame::descriptor_set`](crate::Frame::descriptor_set), for the renderer's
    /// pipeline layouts. It lives as long as this value or a clone does.
    pub fn descriptor_set_layout(&self) -> vk::DescriptorSetLayout {
        self.device.draw_layout
    }
}

impl fmt::Debug for GpuPhysics {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("GpuPhysics").field("device", &self.device.name).finish_non_exhaustive()
    }
}

/// Names the Vulkan call in its error.
trait During<T> {
    fn during(self, call: &'static str) -> Result<T>;
}

impl<T> During<T> for std::result::Result<T, vk::Result> {
    fn during(self, call: &'static str) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost { steps_lost: 0 },
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory(call.into())
            }
            _ => Error::Vulkan { call, result },
        })
    }
}
