//! A device that worlds are stepped on.

use std::fmt;
use std::sync::Arc;

use ash::vk;

use super::config::GpuConfig;
use super::info::GpuInfo;
use super::{draw, kernels, self_test};
use crate::physics::PhysicsBody;
use crate::vulkan::{self, Device, Requirements, ResourcePool, SetLayout, SharedDevice};
use crate::{Error, Result};

/// What a box in a pile takes, with its pairs and contacts, once the pile has slept.
const BYTES_PER_BODY: u64 = 5632;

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
    /// Creates a device of its own: the best that starts, software drivers included. If none does, the error is
    /// that of the best.
    pub fn headless(config: GpuConfig) -> Result<Self> {
        let mut refusal = None;
        for info in Self::list()? {
            match Self::headless_on(&info, config.clone()) {
                Ok(gpu) => return Ok(gpu),
                Err(error) => {
                    log::warn!("{} cannot be used: {error}", info.name);
                    refusal.get_or_insert(error);
                }
            }
        }
        Err(refusal.unwrap_or_else(|| Error::NoGpu("no Vulkan driver offers a device".into())))
    }

    /// Every device that Vulkan offers, usable or not: discrete GPUs first, and software drivers last. Fails with
    /// [`Error::NoGpu`] if there is none.
    ///
    /// ```
    /// use vulkan_physics::{GpuConfig, GpuPhysics};
    ///
    /// let gpus = GpuPhysics::list()?;
    /// let chosen = gpus.iter().rfind(|info| info.refusal.is_none()).expect("a usable device");
    /// let gpu = GpuPhysics::headless_on(chosen, GpuConfig::default())?;
    /// assert_eq!(gpu.device_name(), chosen.name);
    /// # Ok::<(), vulkan_physics::Error>(())
    /// ```
    pub fn list() -> Result<Vec<GpuInfo>> {
        let offered = vulkan::survey(&Self::requirements())?;
        Ok(offered.into_iter().map(|(adapter, family)| GpuInfo::new(adapter, family.err())).collect())
    }

    /// Creates a device of its own on one of those that [`list`](Self::list) has found.
    pub fn headless_on(info: &GpuInfo, config: GpuConfig) -> Result<Self> {
        let device =
            vulkan::open_headless(&Self::requirements(), &config.device_options(), |each| info.describes(each))?;
        Self::test(device.ok_or_else(|| Error::NoGpu(format!("Vulkan no longer offers {}", info.name)))?, config)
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
    ///   a world's blocking calls: `step`, `step_many`, `contacts`, `cast_rays`, `read_particles`,
    ///   `fill_particles`, `drain_particles`, `read_soft_body`, `cast_soft_ray`, `debug_lines`, `snapshot`,
    ///   `set_gpu`, `state_hash` and `first_difference`. Nothing else touches the queue.
    #[allow(unsafe_code)]
    pub unsafe fn shared(device: SharedDevice, config: GpuConfig) -> Result<Self> {
        // SAFETY: the caller's promise.
        let device = unsafe { Device::lent(device, &Self::requirements(), &config.device_options()) }?;
        // With these few, frames can be drawn whatever else the driver refuses later.
        device.compile(&kernels::variants_for_fallback())?;
        Self::test(device, config)
    }

    fn test(device: Device, config: GpuConfig) -> Result<Self> {
        let device = Arc::new(device);
        let bit_exact = self_test::is_bit_exact(&device)?;
        if !bit_exact {
            log::warn!("{} rounds differently from the CPU, so results will not be bit-exact", device.adapter.name);
        }
        let draw_layout = Arc::new(SetLayout::of_storage_buffers(&device, draw::SHARED_SET.len())?);
        Ok(Self { device, draw_layout, config, bit_exact })
    }

    #[cfg(feature = "testing")]
    pub(crate) fn twin(&self, config: GpuConfig) -> Self {
        Self { device: Arc::new(self.device.twin(&config.device_options())), config, ..self.clone() }
    }

    /// Compiles every pipeline that any world could need, on a thread for each core. Afterwards no step or frame
    /// compiles one. Without it each is compiled when first needed, which can hold up a frame for seconds.
    ///
    /// Call it behind a loading screen, or on a thread of its own while worlds step: it does not use the queue.
    pub fn compile_pipelines(&self) -> Result<()> {
        self.device.compile(&kernels::variants(&self.device))
    }

    /// The pipelines compiled so far, as bytes to store for [`GpuConfig::pipeline_cache_data`] in a later run.
    pub fn pipeline_cache_data(&self) -> Result<Vec<u8>> {
        self.device.save_pipeline_cache()
    }

    /// The name that the driver gives the device.
    pub fn device_name(&self) -> &str {
        &self.device.adapter.name
    }

    /// Whether the device is a CPU driver such as lavapipe, whose timings say nothing about GPUs.
    pub fn is_software(&self) -> bool {
        self.device.adapter.is_software()
    }

    /// Whether the device reproduced a sample of the engine's arithmetic exactly. If it did not,
    /// worlds still run on it, but drift from what the CPU and other devices compute.
    pub fn is_bit_exact(&self) -> bool {
        self.bit_exact
    }

    /// The most bodies that a world steps here before it moves to the CPU.
    pub fn max_bodies(&self) -> u32 {
        let wanted = self.config.max_bodies.map_or(self.device.adapter.usable_bytes() / BYTES_PER_BODY, u64::from);
        wanted.min(self.body_limit().into()) as u32
    }

    /// The most bodies to step. A buffer can draw a third more, which leaves room for the fallback.
    pub(crate) fn body_limit(&self) -> u32 {
        self.device.limits().max_storage_buffer_range / (size_of::<PhysicsBody>() as u32 * 4 / 3)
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
        formatter.debug_struct("GpuPhysics").field("device", &self.device.adapter.name).finish_non_exhaustive()
    }
}
