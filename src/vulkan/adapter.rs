//! What a driver says of one of its physical devices.

use ash::vk;

use super::float_modes::FloatControls;
use crate::common::Tuning;

#[derive(Clone)]
#[allow(missing_docs)]
pub struct Adapter {
    pub handle: vk::PhysicalDevice,
    pub name: String,
    pub uuid: [u8; vk::UUID_SIZE],
    pub driver: vk::DriverId,
    pub properties: vk::PhysicalDeviceProperties,
    pub floats: FloatControls,
    /// The size of the largest heap on the device.
    pub heap_bytes: u64,
    /// What this process may still take of that heap, if the driver tells.
    pub budget_bytes: Option<u64>,
    pub tuning: Tuning,
}

impl Adapter {
    /// # Safety
    /// `handle` must be one of `instance`'s, and that of Vulkan 1.2 or later.
    pub(super) unsafe fn read(instance: &ash::Instance, handle: vk::PhysicalDevice) -> Self {
        let mut ids = vk::PhysicalDeviceIDProperties::default();
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        // SAFETY: the caller's promise. A device is asked only for what its version and its extensions offer.
        let (properties, memory) = unsafe {
            let properties = instance.get_physical_device_properties(handle);
            if properties.api_version >= vk::API_VERSION_1_2 {
                let all = vk::PhysicalDeviceProperties2::default().push_next(&mut ids).push_next(&mut driver);
                instance.get_physical_device_properties2(handle, &mut all.push_next(&mut floats));
                let extensions = instance.enumerate_device_extension_properties(handle).unwrap_or_default();
                if extensions.iter().any(|each| each.extension_name_as_c_str() == Ok(ash::ext::memory_budget::NAME)) {
                    let mut all = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
                    instance.get_physical_device_memory_properties2(handle, &mut all);
                }
            }
            (properties, instance.get_physical_device_memory_properties(handle))
        };
        let heaps = memory.memory_heaps_as_slice().iter().enumerate();
        let heaps = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let (heap_bytes, heap) = heaps.map(|(index, heap)| (heap.size, index)).max().unwrap_or_default();

        let limits = &properties.limits;
        let is_software = properties.device_type == vk::PhysicalDeviceType::CPU;
        let mut tuning = if is_software { Tuning::SOFTWARE } else { Tuning::HARDWARE };
        let largest_group = limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]);
        tuning.fused_group_size = tuning.fused_group_size.min(largest_group);
        Self {
            handle,
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            uuid: ids.device_uuid,
            driver: driver.driver_id,
            properties,
            floats: FloatControls::from(&floats),
            heap_bytes,
            budget_bytes: (budget.heap_budget[heap] > 0)
                .then(|| budget.heap_budget[heap].saturating_sub(budget.heap_usage[heap])),
            tuning,
        }
    }

    pub(crate) fn is_software(&self) -> bool {
        self.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// How many storage buffers one kernel may bind.
    pub(crate) fn storage_buffers(&self) -> u32 {
        let limits = &self.properties.limits;
        limits.max_per_stage_descriptor_storage_buffers.min(limits.max_descriptor_set_storage_buffers)
    }

    /// The device memory to count on. Without a budget, half is left to the renderer and to other programs.
    pub(crate) fn usable_bytes(&self) -> u64 {
        self.budget_bytes.unwrap_or(self.heap_bytes / 2)
    }
}
