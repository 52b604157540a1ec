//! What a device must offer.

use std::ffi::CStr;

use ash::vk;

use super::kernels;
use crate::physics::GROUP_SIZE;
use crate::{Error, Result};

/// What to ask for when creating an instance and a device for
/// [`GpuPhysics::shared`](crate::GpuPhysics::shared).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// The least API version of both the instance and the device.
    pub api_version: u32,
    /// What the queue family must support.
    pub queue_flags: vk::QueueFlags,
    /// Device extensions to enable. There are none.
    pub device_extensions: Vec<&'static CStr>,
    /// Core features to enable. There are none.
    pub features: vk::PhysicalDeviceFeatures,
    /// The least number of storage buffers that a compute shader must be able to bind.
    pub storage_buffers: u32,
}

impl Requirements {
    pub(super) fn new() -> Self {
        Self {
            api_version: vk::API_VERSION_1_2,
            queue_flags: vk::QueueFlags::COMPUTE,
            device_extensions: Vec::new(),
            features: vk::PhysicalDeviceFeatures::default(),
            storage_buffers: kernels::most_buffers(),
        }
    }

    /// Whether a physical device and queue family will do. The error names what they lack.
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
