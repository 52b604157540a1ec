//! Choosing and creating a device of our own.

use ash::vk;

use super::check::During;
use super::device::{Device, DeviceOptions};
use super::instance::{create_instance, offered_extensions};
use super::requirements::Requirements;
use super::shared_device::SharedDevice;
use crate::{Error, Result};

/// Whether a software driver will do.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Any,
    Hardware,
}

pub fn open_headless(requirements: &Requirements, options: DeviceOptions, choice: Choice) -> Result<Device> {
    let mut owner = create_instance(requirements, options.validation)?;
    let (physical_device, family) = choose(&owner.instance, requirements, choice)?;
    // SAFETY: the handles come from the instance just made, which `owner` keeps alive for as long as
    // the device, and nobody else has the queue.
    unsafe {
        let offered = owner
            .instance
            .enumerate_device_extension_properties(physical_device)
            .during("vkEnumerateDeviceExtensionProperties")?;
        let extensions = offered_extensions(&offered, &[ash::khr::portability_subset::NAME]);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let device =
            owner.device.insert(owner.instance.create_device(physical_device, &info, None).during("vkCreateDevice")?);
        let queue = device.get_device_queue(family, 0);
        let shared =
            SharedDevice::new(&owner.instance, requirements.api_version, physical_device, device, family, queue);
        Device::new(shared.debug_names(options.validation), requirements, options, Some(owner))
    }
}

/// The best device that will do, and a queue family of it.
fn choose(instance: &ash::Instance, requirements: &Requirements, choice: Choice) -> Result<(vk::PhysicalDevice, u32)> {
    use vk::PhysicalDeviceType as Kind;
    const BEST_FIRST: [Kind; 5] = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
    // SAFETY: every physical device comes from this instance.
    unsafe {
        let mut devices = instance.enumerate_physical_devices().unwrap_or_default();
        if devices.is_empty() {
            return Err(Error::NoGpu("no Vulkan driver offers a device".into()));
        }
        let kind = |device| instance.get_physical_device_properties(device).device_type;
        devices.retain(|device| choice == Choice::Any || kind(*device) != Kind::CPU);
        devices.sort_by_key(|device| BEST_FIRST.iter().position(|each| *each == kind(*device)));

        let mut refusal = Error::Unsupported("a hardware driver".into());
        for device in devices {
            for family in 0..instance.get_physical_device_queue_family_properties(device).len() as u32 {
                match requirements.check(instance, device, family) {
                    Ok(()) => return Ok((device, family)),
                    Err(error) => refusal = error,
                }
            }
        }
        Err(refusal)
    }
}
