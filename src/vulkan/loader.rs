//! Finding the Vulkan loader.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Loads Vulkan as [`GpuPhysics::headless`](crate::GpuPhysics::headless) does, for a renderer's own use. Where
/// `ash::Entry::load` finds nothing on macOS, it also looks in `$VULKAN_SDK`, `/usr/local` and Homebrew, for a loader
/// and then for MoltenVK itself.
///
/// # Safety
/// As for `ash::Entry::load`: nothing made from the result may outlive it and its clones.
pub unsafe fn load_vulkan() -> Result<ash::Entry> {
    // SAFETY: the caller's promise.
    unsafe {
        ash::Entry::load().or_else(|error| {
            let sdk = std::env::var_os("VULKAN_SDK").map(PathBuf::from);
            let others = if cfg!(target_os = "macos") { macos_libraries(sdk.as_deref()) } else { Vec::new() };
            load_first(&others).ok_or_else(|| Error::NoGpu(format!("the Vulkan loader could not be loaded: {error}")))
        })
    }
}

/// Where macOS may have Vulkan, beyond the folders that it searches by itself.
pub fn macos_libraries(sdk: Option<&Path>) -> Vec<PathBuf> {
    let prefixes = sdk.into_iter().chain(["/usr/local", "/opt/homebrew"].map(Path::new));
    let folders: Vec<PathBuf> = prefixes.map(|prefix| prefix.join("lib")).chain([PathBuf::new()]).collect();
    let names = ["libvulkan.1.dylib", "libvulkan.dylib", "libMoltenVK.dylib"];
    names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).collect()
}

/// The first of these libraries that loads.
///
/// # Safety
/// As for `load_vulkan`, and each library that exists must be an implementation of Vulkan.
pub unsafe fn load_first(libraries: &[PathBuf]) -> Option<ash::Entry> {
    // SAFETY: the caller's promise.
    libraries.iter().find_map(|library| unsafe { ash::Entry::load_from(library) }.ok())
}
