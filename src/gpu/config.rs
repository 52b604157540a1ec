//! What the user says about a device.

use std::fmt;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::vulkan::Allocator;

/// Settings for a [`GpuPhysics`](crate::GpuPhysics). None of them changes a result.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct GpuConfig {
    pub(super) max_bodies: Option<u32>,
    pub(super) contacts_per_collider: u32,
    pub(super) timestamps: bool,
    pub(super) validation: bool,
}

impl Default for GpuConfig {
    fn default() -> Self {
        Self { max_bodies: None, contacts_per_collider: 4, timestamps: false, validation: false }
    }
}

impl GpuConfig {
    /// The most bodies, of every kind, to step on the device; a larger world moves to the CPU.
    /// Default: what the device's limits and memory allow.
    pub fn max_bodies(self, bodies: u32) -> Self {
        Self { max_bodies: Some(bodies), ..self }
    }

    /// How many contacts to make room for in advance, for each moving collider. Buffers grow when
    /// they must, so fewer saves memory in sparse worlds and costs a repeated step now and then in
    /// dense ones. Default: 4, enough for a pile.
    pub fn contacts_per_collider(self, contacts: u32) -> Self {
        Self { contacts_per_collider: contacts, ..self }
    }

    /// Times each stage on the device, for [`Profile::time`](crate::Profile::time), if the queue
    /// can. Default: off.
    pub fn timestamps(self, enabled: bool) -> Self {
        Self { timestamps: enabled, ..self }
    }

    /// Turns on Vulkan's validation layer, with synchronization validation, for a headless device.
    /// Its messages go to the `log` crate under the target `vulkan`, and a missing layer is an
    /// error. Default: off.
    pub fn validation(self, enabled: bool) -> Self {
        Self { validation: enabled, ..self }
    }
}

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
    pub(super) allocator: Option<Arc<Mutex<Allocator>>>,
    pub(super) pipeline_cache: vk::PipelineCache,
    pub(super) debug_names: bool,
}

impl SharedDevice {
    /// `api_version` is the one that the instance was created with. Frames must be recorded into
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
            allocator: None,
            pipeline_cache: vk::PipelineCache::null(),
            debug_names: false,
        }
    }

    /// Takes memory from the renderer's allocator instead of a private one. Do not hold its lock
    /// while calling or dropping a world.
    pub fn allocator(self, allocator: Arc<Mutex<Allocator>>) -> Self {
        Self { allocator: Some(allocator), ..self }
    }

    /// Compiles pipelines through the renderer's cache, which must be internally synchronized.
    pub fn pipeline_cache(self, cache: vk::PipelineCache) -> Self {
        Self { pipeline_cache: cache, ..self }
    }

    /// Names buffers and pipelines for debuggers. The instance must have `VK_EXT_debug_utils` on.
    pub fn debug_names(self, enabled: bool) -> Self {
        Self { debug_names: enabled, ..self }
    }
}

impl fmt::Debug for SharedDevice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SharedDevice").field("device", &self.device.handle()).finish_non_exhaustive()
    }
}
