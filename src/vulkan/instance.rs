//! An instance of our own, with its validation layer.

use std::ffi::{CStr, c_void};

use ash::vk;

use super::check::During;
use super::loader::load_vulkan;
use super::requirements::Requirements;
use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Owns an instance and its device, and destroys them. It must outlive everything that was made from them.
pub struct Owner {
    pub device: Option<ash::Device>,
    messenger: Option<(ash::ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    pub instance: ash::Instance,
    _loader: ash::Entry,
}

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: each object was made here, and its children are gone.
        unsafe {
            if let Some(device) = &self.device {
                device.destroy_device(None);
            }
            if let Some((functions, messenger)) = &self.messenger {
                functions.destroy_debug_utils_messenger(*messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}

pub fn offered_extensions(
    offered: &[vk::ExtensionProperties],
    wanted: &[&'static CStr],
) -> Vec<*const std::ffi::c_char> {
    let is_offered = |name: &&&CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    wanted.iter().filter(is_offered).map(|name| name.as_ptr()).collect()
}

pub fn create_instance(requirements: &Requirements, validation: bool) -> Result<Owner> {
    // SAFETY: loading the system's Vulkan loader is what the user asked for, and every structure
    // outlives the call that reads it.
    unsafe {
        let loader = load_vulkan()?;
        let offered =
            loader.enumerate_instance_extension_properties(None).during("vkEnumerateInstanceExtensionProperties")?;
        let mut extensions = offered_extensions(&offered, &[ash::khr::portability_enumeration::NAME]);
        let flags =
            if extensions.is_empty() { Default::default() } else { vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR };
        let application =
            vk::ApplicationInfo::default().engine_name(c"vulkan-physics").api_version(requirements.api_version);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application).flags(flags);

        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validation {
            extensions.extend([ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }
        let instance =
            loader.create_instance(&info.enabled_extension_names(&extensions), None).map_err(
                |result| match result {
                    vk::Result::ERROR_LAYER_NOT_PRESENT => {
                        Error::Unsupported(format!("the layer {VALIDATION_LAYER:?}"))
                    }
                    _ => Error::NoGpu(format!("no Vulkan driver could be started: {result}")),
                },
            )?;

        let functions = validation.then(|| ash::ext::debug_utils::Instance::new(&loader, &instance));
        let mut owner = Owner { device: None, messenger: None, instance, _loader: loader };
        if let Some(functions) = functions {
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(
                    vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
                )
                .message_type(
                    vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION | vk::DebugUtilsMessageTypeFlagsEXT::PERFORMANCE,
                )
                .pfn_user_callback(Some(log_message));
            let messenger =
                functions.create_debug_utils_messenger(&info, None).during("vkCreateDebugUtilsMessengerEXT")?;
            owner.messenger = Some((functions, messenger));
        }
        Ok(owner)
    }
}

unsafe extern "system" fn log_message(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _user: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the loader passes valid data for the length of the call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    let level = if severity.contains(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR) {
        log::Level::Error
    } else {
        log::Level::Warn
    };
    log::log!(target: "vulkan", level, "{message}");
    vk::FALSE
}
