//! What a device must offer.

use std::ffi::CStr;

use ash::vk;

use crate::{Error, Result};

/// The invocations in a workgroup, unless a call says otherwise: the most that Vulkan guarantees.
pub const GROUP_SIZE: u32 = 128;

/// What a Vulkan instance, device and queue must offer in order to be passed to
/// [`GpuPhysics::shared`](crate::GpuPhysics::shared).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// The minimum Vulkan API version of both the instance and the device.
    pub api_version: u32,
    /// The capabilities that the queue family must have.
    pub queue_flags: vk::QueueFlags,
    /// The device extensions to enable. The list is empty.
    pub device_extensions: Vec<&'static CStr>,
    /// The core device features to enable. None is set.
    pub features: vk::PhysicalDeviceFeatures,
    /// The minimum number of storage buffers that a compute shader must be able to bind.
    pub storage_buffers: u32,
}

impl Requirements {
    pub(crate) fn new(storage_buffers: u32) -> Self {
        Self {
            api_version: vk::API_VERSION_1_2,
            queue_flags: vk::QueueFlags::COMPUTE,
            device_extensions: Vec::new(),
            features: vk::PhysicalDeviceFeatures::default(),
            storage_buffers,
        }
    }

    /// Checks that a physical device and queue family meet these requirements. The error names what they lack.
    ///
    /// # Safety
    /// `physical_device` must be one of `instance`'s.
    pub unsafe fn check(
        &self,
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        queue_family: u32,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        let (properties, families) = unsafe {
            (
                instance.get_physical_device_properties(physical_device),
                instance.get_physical_device_queue_family_properties(physical_device),
            )
        };
        self.check_version("its API version", properties.api_version)?;
        if !families.get(queue_family as usize).is_some_and(|family| family.queue_flags.contains(self.queue_flags)) {
            return Err(Error::Unsupported(format!("{:?} on queue family {queue_family}", self.queue_flags)));
        }
        let limits = properties.limits;
        for (name, has, needs) in [
            (
                "maxPerStageDescriptorStorageBuffers",
                limits.max_per_stage_descriptor_storage_buffers,
                self.storage_buffers,
            ),
            ("maxDescriptorSetStorageBuffers", limits.max_descriptor_set_storage_buffers, self.storage_buffers),
            ("maxComputeWorkGroupInvocations", limits.max_compute_work_group_invocations, GROUP_SIZE),
        ] {
            if has < needs {
                return Err(Error::Unsupported(format!("a {name} of {needs}; it has {has}")));
            }
        }
        Ok(())
    }

    pub(super) fn check_version(&self, whose: &str, version: u32) -> Result<()> {
        let show = |version| format!("{}.{}", vk::api_version_major(version), vk::api_version_minor(version));
        if version < self.api_version {
            return Err(Error::Unsupported(format!("Vulkan {}; {whose} is {}", show(self.api_version), show(version))));
        }
        Ok(())
    }
}
