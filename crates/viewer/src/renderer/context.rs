//! An instance, a device, a queue and an allocator.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};
use vulkan_physics::ash::{self, ext, khr, vk};
use vulkan_physics::gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use vulkan_physics::{GpuConfig, GpuInfo, GpuPhysics, SharedDevice, load_vulkan};

use super::choice::{WindowHandles, choose_device};
use super::queues::{ComputeQueue, choose_compute_queue};

#[derive(Clone, Copy, Default)]
pub struct Setup<'a> {
    /// The device to use, if not the best.
    pub gpu: Option<&'a GpuInfo>,
    /// The window to present to, if any.
    pub window: Option<WindowHandles>,
    /// Sends the validation layer's messages to `log`, under the target `vulkan`.
    pub validation: bool,
}

pub struct Context {
    pub instance: ash::Instance,
    pub api_version: u32,
    pub physical_device: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue_family: u32,
    pub queue: vk::Queue,
    /// Where physics can overlap drawing. It is `queue` itself if the device has no other.
    pub compute: ComputeQueue,
    pub allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    pub loader: ash::Entry,
}

impl Context {
    pub fn new(setup: Setup) -> Result<Rc<Self>> {
        let needs = GpuPhysics::requirements();
        // SAFETY: each structure outlives the call that reads it, and each handle is made before use.
        unsafe {
            let loader = load_vulkan()?;
            let (instance, messenger) = create_instance(&loader, needs.api_version, setup)?;
            let (physical_device, queue_family) = choose_device(&loader, &instance, setup.gpu, setup.window)?;

            let offered = instance.enumerate_device_extension_properties(physical_device)?;
            let extensions = needs.device_extensions.iter().copied().chain(setup.window.map(|_| khr::swapchain::NAME));
            let extensions = extensions.chain(if_offered(&offered, khr::portability_subset::NAME));
            let extensions: Vec<_> = extensions.map(|name| name.as_ptr()).collect();
            let stores = instance.get_physical_device_features(physical_device).vertex_pipeline_stores_and_atomics;
            let features = needs.features.vertex_pipeline_stores_and_atomics(stores != 0);
            let families = instance.get_physical_device_queue_family_properties(physical_device);
            let (compute_family, compute_index) = choose_compute_queue(&families, queue_family);
            let priorities = &[1.0; 2][..=compute_index as usize];
            let queues_of =
                |family| vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(priorities);
            let mut queues = vec![queues_of(queue_family), queues_of(compute_family)];
            queues.dedup_by_key(|queues| queues.queue_family_index);
            let mut timelines = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
            let device = instance.create_device(
                physical_device,
                &info.enabled_extension_names(&extensions).push_next(&mut timelines),
                None,
            )?;

            let allocator = Allocator::new(&AllocatorCreateDesc {
                instance: instance.clone(),
                device: device.clone(),
                physical_device,
                debug_settings: Default::default(),
                buffer_device_address: false,
                allocation_sizes: Default::default(),
            })?;
            let queue = device.get_device_queue(queue_family, 0);
            let compute =
                ComputeQueue { family: compute_family, queue: device.get_device_queue(compute_family, compute_index) };
            let allocator = ManuallyDrop::new(Arc::new(Mutex::new(allocator)));
            let api_version = needs.api_version;
            Ok(Rc::new(Self {
                instance,
                api_version,
                physical_device,
                device,
                queue_family,
                queue,
                compute,
                allocator,
                messenger,
                loader,
            }))
        }
    }

    /// # Safety
    /// The result and its worlds must be dropped before this context, and stay on this thread.
    pub unsafe fn physics(&self, config: GpuConfig) -> vulkan_physics::Result<GpuPhysics> {
        let Self { instance, api_version, physical_device, device, queue_family, queue, .. } = self;
        let shared = SharedDevice::new(instance, *api_version, *physical_device, device, *queue_family, *queue);
        let shared = shared.allocator(Arc::clone(&self.allocator)).debug_names(self.messenger.is_some());
        // SAFETY: the handles belong together, and the rest is the caller's promise.
        unsafe { GpuPhysics::shared(shared, config) }
    }

    pub fn wait_idle(&self) {
        // SAFETY: only this thread has the queue. A lost device is idle too.
        let _ = unsafe { self.device.device_wait_idle() };
    }
}

fn if_offered(offered: &[vk::ExtensionProperties], name: &'static std::ffi::CStr) -> Option<&'static std::ffi::CStr> {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name)).then_some(name)
}

fn create_instance(
    loader: &ash::Entry,
    api_version: u32,
    setup: Setup,
) -> Result<(ash::Instance, Option<vk::DebugUtilsMessengerEXT>)> {
    let display = setup.window.map(|window| window.display);
    let mut extensions = display.map_or(Ok(&[][..]), ash_window::enumerate_required_extensions)?.to_vec();
    let application = vk::ApplicationInfo::default().api_version(api_version);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    if setup.validation {
        extensions.extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
        info = info.enabled_layer_names(&layers).push_next(&mut features);
    }
    let messages = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION | vk::DebugUtilsMessageTypeFlagsEXT::PERFORMANCE)
        .pfn_user_callback(Some(log_message));
    // SAFETY: as in `Context::new`.
    unsafe {
        if let Some(name) =
            if_offered(&loader.enumerate_instance_extension_properties(None)?, khr::portability_enumeration::NAME)
        {
            extensions.push(name.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let instance =
            loader.create_instance(&info.enabled_extension_names(&extensions), None).context("no Vulkan instance")?;
        let listen =
            || ext::debug_utils::Instance::new(loader, &instance).create_debug_utils_messenger(&messages, None);
        let messenger = setup.validation.then(listen).transpose()?;
        Ok((instance, messenger))
    }
}

unsafe extern "system" fn log_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the data is valid during the call.
    log::warn!(target: "vulkan", "{:?}", unsafe { (*data).message_as_c_str() }.unwrap_or_default());
    vk::FALSE
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: whatever was made from the device holds this context, so all of it is gone.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.loader, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}
