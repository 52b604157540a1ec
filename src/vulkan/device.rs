//! A Vulkan device and what all its users share.

use std::ffi::CString;
use std::sync::{Arc, Mutex};

use ash::vk;
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::check::During;
use super::faults::{self, Call};
use super::instance::Owner;
use super::pipelines::{FloatModes, KernelCall, Pipeline, Pipelines};
use super::requirements::Requirements;
use super::shared_device::SharedDevice;
use crate::common::lock;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct DeviceOptions {
    pub timestamps: bool,
    pub validation: bool,
}

pub struct Device {
    pub vulkan: ash::Device,
    pub name: String,
    pub software: bool,
    pub limits: vk::PhysicalDeviceLimits,
    pub queue_family: u32,
    pub queue: Mutex<vk::Queue>,
    /// The valid bits of a timestamp, if timing is both wanted and supported.
    pub timestamp_mask: Option<u64>,
    pub allocator: Arc<Mutex<Allocator>>,
    /// The most storage buffers in any descriptor set.
    pub buffers_per_set: u32,
    pipelines: Pipelines,
    /// The size of the largest heap on the device.
    pub memory_size: u64,
    debug_utils: Option<ash::ext::debug_utils::Device>,
    /// The instance and device, if this crate created them. Last, so that they are dropped after the allocator.
    _owner: Option<Owner>,
}

impl Device {
    /// # Safety
    /// The handles in `shared` must be valid, belong together and outlive the result. No other thread may use the
    /// queue during `run`.
    pub unsafe fn new(
        shared: SharedDevice,
        requirements: &Requirements,
        options: DeviceOptions,
        owner: Option<Owner>,
    ) -> Result<Self> {
        let SharedDevice { instance, physical_device, device: vulkan, queue_family, .. } = shared;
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
            timestamp_mask: (options.timestamps && timestamp_bits > 0)
                .then(|| u64::MAX >> (64 - timestamp_bits.min(64))),
            allocator,
            pipelines: Pipelines::new(shared.pipeline_cache, FloatModes::offered(&floats)),
            buffers_per_set: requirements.storage_buffers,
            memory_size: heaps.map(|heap| heap.size).max().unwrap_or(0),
            debug_utils: shared.debug_names.then(|| ash::ext::debug_utils::Device::new(&instance, &vulkan)),
            vulkan,
            _owner: owner,
        })
    }

    /// The pipeline for a call, which is compiled when it is first needed.
    pub fn pipeline(&self, call: &KernelCall) -> Result<Pipeline> {
        self.pipelines.get(&self.vulkan, call, |handle| self.set_name(handle, call.code.name))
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
            self.vulkan.queue_submit(*lock(&self.queue), &[submission], fence).during("vkQueueSubmit")?;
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
        // SAFETY: whatever records a pipeline holds the device, so none is in use.
        unsafe { self.pipelines.destroy(&self.vulkan) };
    }
}
