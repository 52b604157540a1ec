//! The devices that there are to choose from.

use std::fmt;

use ash::vk;

use crate::Error;
use crate::vulkan::Adapter;

/// One of the devices that [`GpuPhysics::list`](crate::GpuPhysics::list) has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GpuInfo {
    /// The name that the driver gives the device.
    pub name: String,
    /// Whether it is discrete, integrated or a software driver, for which the type is `CPU`.
    pub device_type: vk::PhysicalDeviceType,
    /// Its `deviceUUID`, by which a renderer can find the same device in its own instance.
    pub uuid: [u8; 16],
    /// The size of its largest heap of device memory, in bytes.
    pub memory_bytes: u64,
    /// What it lacks, if it does not meet the [requirements](crate::GpuPhysics::requirements).
    pub refusal: Option<Error>,
    pub(crate) driver: vk::DriverId,
}

impl GpuInfo {
    pub(super) fn new(adapter: Adapter, refusal: Option<Error>) -> Self {
        let Adapter { name, uuid, driver, properties, heap_bytes, .. } = adapter;
        Self { name, device_type: properties.device_type, uuid, memory_bytes: heap_bytes, refusal, driver }
    }

    /// One card may have two drivers, and one driver two cards of the same name.
    pub(super) fn describes(&self, adapter: &Adapter) -> bool {
        self.uuid == adapter.uuid && self.driver == adapter.driver && self.name == adapter.name
    }
}

impl fmt::Display for GpuInfo {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => "discrete",
            vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated",
            vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual",
            vk::PhysicalDeviceType::CPU => "software",
            _ => "other",
        };
        write!(formatter, "{} ({kind}, {} MiB)", self.name, self.memory_bytes >> 20)?;
        self.refusal.iter().try_for_each(|refusal| write!(formatter, ": {refusal}"))
    }
}
