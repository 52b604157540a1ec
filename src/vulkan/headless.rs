//! Creating a device of our own.

use ash::vk;

use super::adapter::Adapter;
use super::check::During;
use super::device::{Device, DeviceOptions};
use super::faults;
use super::instance::{create_instance, offered_extensions};
use super::requirements::Requirements;
use super::shared_device::SharedDevice;
use crate::{Error, Result};

/// Every device that Vulkan offers, the best first, each with a queue family that will do or else what it lacks.
pub fn survey(requirements: &Requirements) -> Result<Vec<(Adapter, Result<u32>)>> {
    survey_instance(&create_instance(requirements, false)?.instance, requirements)
}

fn survey_instance(instance: &ash::Instance, requirements: &Requirements) -> Result<Vec<(Adapter, Result<u32>)>> {
    use vk::PhysicalDeviceType as Kind;
    const BEST_FIRST: [Kind; 5] = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER, Kind::CPU];
    // SAFETY: every physical device comes from this instance.
    let mut adapters: Vec<Adapter> = unsafe {
        let handles = instance.enumerate_physical_devices().unwrap_or_default();
        handles.into_iter().map(|handle| Adapter::read(instance, handle)).collect()
    };
    faults::disguise(&mut adapters);
    adapters.sort_by_key(|adapter| BEST_FIRST.iter().position(|kind| *kind == adapter.properties.device_type));
    if adapters.is_empty() {
        return Err(Error::NoGpu("no Vulkan driver offers a device".into()));
    }
    // SAFETY: as above.
    let family_of = |device| unsafe {
        let families = instance.get_physical_device_queue_family_properties(device);
        let family = families.iter().position(|family| family.queue_flags.contains(requirements.queue_flags));
        let family = family.unwrap_or(0) as u32;
        requirements.check(instance, device, family).map(|()| family)
    };
    let families: Vec<_> = adapters.iter().map(|adapter| family_of(adapter.handle)).collect();
    Ok(adapters.into_iter().zip(families).collect())
}

/// Opens the first device that `is_wanted` picks. `None` if there is no such device.
pub fn open_headless(
    requirements: &Requirements,
    options: &DeviceOptions,
    is_wanted: impl Fn(&Adapter) -> bool,
) -> Result<Option<Device>> {
    let mut owner = create_instance(requirements, options.validation)?;
    let offered = survey_instance(&owner.instance, requirements)?;
    let Some((adapter, family)) = offered.into_iter().find(|(adapter, _)| is_wanted(adapter)) else { return Ok(None) };
    let (handle, family) = (adapter.handle, family?);
    // SAFETY: the handles come from the instance just made, which `owner` keeps alive for as long as
    // the device, and nobody else has the queue.
    unsafe {
        let offered = owner
            .instance
            .enumerate_device_extension_properties(handle)
            .during("vkEnumerateDeviceExtensionProperties")?;
        let extensions = offered_extensions(&offered, &[ash::khr::portability_subset::NAME]);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let device = owner.device.insert(owner.instance.create_device(handle, &info, None).during("vkCreateDevice")?);
        let queue = device.get_device_queue(family, 0);
        let shared = SharedDevice::new(&owner.instance, requirements.api_version, handle, device, family, queue);
        Device::new(shared.debug_names(options.validation), adapter, options, Some(owner)).map(Some)
    }
}
