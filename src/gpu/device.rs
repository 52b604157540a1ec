//! A device that worlds are stepped on.

use std::fmt;
use std::sync::Arc;

use ash::vk;

use super::config::GpuConfig;
use super::{draw, kernels, self_test};
use crate::physics::PhysicsBody;
use crate::vulkan::{self, Choice, Device, Requirements, ResourcePool, SetLayout, SharedDevice};
use crate::{Error, Result};

/// About what a body in a pile takes, with its pairs and contacts.
const BYTES_PER_BODY: u64 = 2048;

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
    draw_layout: Arc<SetLayout>,
    config: GpuConfig,
    bit_exact: bool,
}

impl GpuPhysics {
    /// Creates a device of its own: the best there is, software drivers included.
    pub fn headless(config: GpuConfig) -> Result<Self> {
        Self::test(vulkan::open_headless(&Self::requirements(), config.device_options(), Choice::Any)?, config)
    }

    pub(crate) fn hardware() -> Result<Option<Self>> {
        let config = GpuConfig::default();
        match vulkan::open_headless(&Self::requirements(), config.device_options(), Choice::Hardware) {
            Err(Error::Unsupported(_)) => Ok(None),
            device => Self::test(device?, config).map(Some),
        }
    }

    /// What a renderer's instance, device and queue must offer. Needs no Vulkan to be loaded.
    pub fn requirements() -> Requirements {
        Requirements::new(kernels::most_storage_buffers())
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
    #[allow(unsafe_code)]
    pub unsafe fn shared(device: SharedDevice, config: GpuConfig) -> Result<Self> {
        // SAFETY: the caller's promise.
        Self::test(unsafe { Device::new(device, &Self::requirements(), config.device_options(), None) }?, config)
    }

    fn test(device: Device, config: GpuConfig) -> Result<Self> {
        let device = Arc::new(device);
        let bit_exact = self_test::is_bit_exact(&device)?;
        if !bit_exact {
            log::warn!("{} rounds differently from the CPU, so results will not be bit-exact", device.name);
        }
        let draw_layout = Arc::new(SetLayout::of_storage_buffers(&device, draw::SHARED_SET.len())?);
        Ok(Self { device, draw_layout, config, bit_exact })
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
        let wanted = self.config.max_bodies.map_or(self.device.memory_size / BYTES_PER_BODY, u64::from);
        wanted.min(self.body_limit().into()) as u32
    }

    /// The most bodies to step. A buffer can draw a third more, which leaves room for the fallback.
    pub(crate) fn body_limit(&self) -> u32 {
        self.device.limits.max_storage_buffer_range / (size_of::<PhysicsBody>() as u32 * 4 / 3)
    }

    pub(crate) fn contacts_per_collider(&self) -> u32 {
        self.config.contacts_per_collider
    }

    pub(crate) fn resource_pool(&self) -> ResourcePool {
        ResourcePool::new(&self.device)
    }

    pub(crate) fn draw_layout(&self) -> &SetLayout {
        &self.draw_layout
    }

    /// The layout of [`Frame::descriptor_set`](crate::Frame::descriptor_set), for the renderer's
    /// pipeline layouts. It lives as long as this value or a clone does.
    pub fn descriptor_set_layout(&self) -> vk::DescriptorSetLayout {
        self.draw_layout.handle
    }
}

impl fmt::Debug for GpuPhysics {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("GpuPhysics").field("device", &self.device.name).finish_non_exhaustive()
    }
}
