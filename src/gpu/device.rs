//! A Vulkan device and what all worlds on it share.

use std::ffi::CString;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::faults::{self, Call};
use super::headless::Owner;

use super::kernels::{FloatModes, Pipelines, storage_layout};
use super::{During, GpuConfig, Requirements, SharedDevice, draw};
use crate::{Error, Result};

/// About what a body in a pile takes, with its pairs and contacts.
const BYTES_PER_BODY: u64 = 2048;

pub struct Device {
    pub vulkan: ash::Device,
    pub name: String,
    pub software: bool,
    pub config: GpuConfig,
    pub limits: vk::PhysicalDeviceLimits,
    pub queue_family: u32,
    pub queue: Mutex<vk::Queue>,
    /// The valid bits of a timestamp, if stages are to be timed and can be.
    pub timestamp_mask: Option<u64>,
    pub allocator: Arc<Mutex<Allocator>>,
    pub pipelines: Pipelines,
    pub draw_layout: vk::DescriptorSetLayout,
    memory_size: u64,
    debug_utils: Option<ash::ext::debug_utils::Device>,
    /// Last, so that it is dropped after the allocator.
    _owner: Option<Owner>,
}

impl Device {
    /// # Safety
    /// As for `GpuPhysics::shared`.
    pub unsafe fn new(shared: SharedDevice, config: GpuConfig, owner: Option<Owner>) -> Result<Self> {
        let SharedDevice { instance, physical_device, device: vulkan, queue_family, .. } = shared;
        let requirements = Requirements::new();
        requirements.check_version("the instance's API version", shared.api_version)?;
        let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
        // SAFETY: the handles are valid, and the version that the second call needs is checked first.
        let (properties, memory, families) = unsafe {
            requirements.check(&instance, physical_device, queue_family)?;
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut floats);
            instance.get_physical_device_properties2(physical_device, &mut properties);
            (
                properties.properties,
                instance.get_physical_device_memory_properties(physical_device),
                instance.get_physical_device_queue_family_properties(physical_device),
            )
        };
        let heaps =
            memory.memory_heaps_as_slice().iter().filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let timestamp_bits = families[queue_family as usize].timestamp_valid_bits;
        let allocator = match shared.allocator {
            Some(lent) => lent,
            None => own_allocator(&instance, physical_device, &vulkan)?,
        };

        Ok(Self {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            software: properties.device_type == vk::PhysicalDeviceType::CPU,
            limits: properties.limits,
            queue_family,
            queue: Mutex::new(shared.queue),
            timestamp_mask: (config.timestamps && timestamp_bits > 0)
                .then(|| u64::MAX >> (64 - timestamp_bits.min(64))),
            allocator,
            pipelines: Pipelines::new(shared.pipeline_cache, FloatModes::offered(&floats)),
            draw_layout: storage_layout(&vulkan, draw::BINDINGS, vk::ShaderStageFlags::ALL)?,
            memory_size: heaps.map(|heap| heap.size).max().unwrap_or(0),
            debug_utils: shared.debug_names.then(|| ash::ext::debug_utils::Device::new(&instance, &vulkan)),
            config,
            vulkan,
            _owner: owner,
        })
    }

    /// The most bodies to step. A buffer can draw a third more, which leaves room for the fallback.
    pub fn body_limit(&self) -> u32 {
        self.limits.max_storage_buffer_range / (size_of::<crate::physics::PhysicsBody>() as u32 * 4 / 3)
    }

    pub fn default_max_bodies(&self) -> u32 {
        (self.memory_size / BYTES_PER_BODY).min(self.body_limit().into()) as u32
    }

    pub fn set_name(&self, object: impl vk::Handle, name: &str) {
        let Some(debug_utils) = &self.debug_utils else { return };
        let name = CString::new(format!("vulkan-physics {name}")).unwrap_or_default();
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // SAFETY: the object was just made on this device. A name that fails to stick does no harm.
        let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }

    /// Submits one command buffer, and waits for it.
    ///
    /// # Safety
    /// The buffer must be ready to submit, and the fence unsignalled.
    pub unsafe fn run(&self, commands: vk::CommandBuffer, fence: vk::Fence) -> Result<()> {
        faults::before(Call::Submit)?;
        let submission = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
        // SAFETY: the lock keeps our threads off the queue, and the user's promise keeps theirs.
        unsafe {
            self.vulkan.queue_submit(*crate::lock(&self.queue), &[submission], fence).during("vkQueueSubmit")?;
            // Whatever stopped the wait, the work's fate is unknown.
            self.vulkan.wait_for_fences(&[fence], true, u64::MAX).map_err(|_| Error::DeviceLost { steps_lost: 0 })?;
        }
        faults::before(Call::Wait)
    }
}

fn own_allocator(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: &ash::Device,
) -> Result<Arc<Mutex<Allocator>>> {
    const MIB: u64 = 1 << 20;
    let allocator = Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: AllocationSizes::new(16 * MIB, 16 * MIB).with_max_device_memblock_size(256 * MIB),
    });
    allocator
        .map(|allocator| Arc::new(Mutex::new(allocator)))
        .map_err(|error| Error::OutOfMemory(format!("the allocator: {error}")))
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: whatever recorded these holds the device, so none is left.
        unsafe {
            self.pipelines.destroy(&self.vulkan);
            self.vulkan.destroy_descriptor_set_layout(self.draw_layout, None);
        }
    }
}
