//! Choosing a device to draw with.

use anyhow::{Result, bail, ensure};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
use vulkan_physics::ash::{self, khr, vk};
use vulkan_physics::{GpuInfo, GpuPhysics};

/// A window to present to.
#[derive(Clone, Copy)]
pub struct WindowHandles {
    pub display: RawDisplayHandle,
    pub window: RawWindowHandle,
}

/// The `wanted` device or else the best, with a queue family that can draw, step, and present to the window.
///
/// # Safety
/// The instance is the loader's, and has the extensions that the window needs.
pub unsafe fn choose_device(
    loader: &ash::Entry,
    instance: &ash::Instance,
    wanted: Option<&GpuInfo>,
    window: Option<WindowHandles>,
) -> Result<(vk::PhysicalDevice, u32)> {
    let surfaces = khr::surface::Instance::new(loader, instance);
    // SAFETY: the caller's promise, and the surface lives only during this call.
    unsafe {
        let Some(WindowHandles { display, window }) = window else { return best(instance, wanted, |_, _| Ok(())) };
        let surface = ash_window::create_surface(loader, instance, display, window, None)?;
        let choice = best(instance, wanted, |device, family| {
            let can_present = surfaces.get_physical_device_surface_support(device, family, surface)?;
            ensure!(can_present, "it cannot present to this display");
            let usage = surfaces.get_physical_device_surface_capabilities(device, surface)?.supported_usage_flags;
            ensure!(usage.contains(vk::ImageUsageFlags::TRANSFER_DST), "it cannot copy a picture to a window");
            Ok(())
        });
        surfaces.destroy_surface(surface, None);
        choice
    }
}

/// Fails with what each device lacks.
fn best(
    instance: &ash::Instance,
    wanted: Option<&GpuInfo>,
    check_window: impl Fn(vk::PhysicalDevice, u32) -> Result<()>,
) -> Result<(vk::PhysicalDevice, u32)> {
    use vk::PhysicalDeviceType as Kind;
    let mut needs = GpuPhysics::requirements();
    needs.queue_flags |= vk::QueueFlags::GRAPHICS;
    let mut refusals = String::new();
    // SAFETY: the devices are this instance's.
    unsafe {
        let mut devices = instance.enumerate_physical_devices()?;
        let kind = |device| instance.get_physical_device_properties(device).device_type;
        devices.sort_by_key(|device| (kind(*device) != Kind::DISCRETE_GPU, kind(*device) == Kind::CPU));
        for device in devices {
            let mut ids = vk::PhysicalDeviceIDProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
            instance.get_physical_device_properties2(device, &mut properties);
            let name = properties.properties.device_name_as_c_str()?.to_string_lossy().into_owned();
            if wanted.is_some_and(|wanted| wanted.name != name || wanted.uuid != ids.device_uuid) {
                continue;
            }
            let mut first_refusal = None;
            for family in 0..instance.get_physical_device_queue_family_properties(device).len() as u32 {
                match needs
                    .check(instance, device, family)
                    .map_err(Into::into)
                    .and_then(|()| check_window(device, family))
                {
                    Ok(()) => return Ok((device, family)),
                    Err(refusal) => _ = first_refusal.get_or_insert(refusal),
                }
            }
            refusals.extend(first_refusal.map(|refusal| format!("\n{name}: {refusal}")));
        }
    }
    bail!("no suitable Vulkan device{refusals}")
}
