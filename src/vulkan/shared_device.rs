//! A device that the renderer lends.

use std::fmt;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

/// The renderer's Vulkan objects, lent to [`GpuPhysics::shared`](crate::GpuPhysics::shared).
#[derive(Clone)]
#[must_use]
pub struct SharedDevice {
    pub(super) instance: ash::Instance,
    pub(super) api_version: u32,
    pub(super) physical_device: vk::PhysicalDevice,
    pub(super) device: ash::Device,
    pub(super) queue_family: u32,
    pub(super) queue: vk::Queue,
    pub(super) draw_queue_family: u32,
    pub(super) allocator: Option<Arc<Mutex<Allocator>>>,
    pub(super) pipeline_cache: vk::PipelineCache,
    pub(super) debug_names: bool,
}

impl SharedDevice {
    /// Describes a renderer's device by its handles, which stay the renderer's to destroy.
    ///
    /// `api_version` is the Vulkan version that the instance was created with. Frames must be recorded into
    /// command buffers for `queue`, which is of the family `queue_family`.
    pub fn new(
        instance: &ash::Instance,
        api_version: u32,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
        queue: vk::Queue,
    ) -> Self {
        Self {
            instance: instance.clone(),
            api_version,
            physical_device,
            device: device.clone(),
            queue_family,
            queue,
            draw_queue_family: queue_family,
            allocator: None,
            pipeline_cache: vk::PipelineCache::null(),
            debug_names: false,
        }
    }

    /// Names the queue family that draws, if it is not the one that is lent. The draw buffers are then shared between
    /// both, concurrently, so they need no transfer of ownership. See
    /// [`World::record_split_frame`](crate::World::record_split_frame).
    pub fn draw_queue_family(self, family: u32) -> Self {
        Self { draw_queue_family: family, ..self }
    }

    /// Takes memory from the renderer's allocator instead of a private one. Do not hold its lock
    /// while calling into this crate or dropping anything that uses the device.
    pub fn allocator(self, allocator: Arc<Mutex<Allocator>>) -> Self {
        Self { allocator: Some(allocator), ..self }
    }

    /// Compiles pipelines through the renderer's pipeline cache, which must be internally synchronized.
    pub fn pipeline_cache(self, cache: vk::PipelineCache) -> Self {
        Self { pipeline_cache: cache, ..self }
    }

    /// Names buffers and pipelines for debuggers. The instance must have `VK_EXT_debug_utils` enabled.
    pub fn debug_names(self, enabled: bool) -> Self {
        Self { debug_names: enabled, ..self }
    }
}

impl fmt::Debug for SharedDevice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SharedDevice").field("device", &self.device.handle()).finish_non_exhaustive()
    }
}
