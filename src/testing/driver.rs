//! Making a driver misbehave, and looking at what it is given.

use ash::vk;

pub use crate::common::Tuning;
use crate::gpu::kernels;
pub use crate::vulkan::Adapter;
use crate::vulkan::faults::SEAMS;
pub use crate::vulkan::faults::{Call, Seams, SilentLoss};
pub use crate::vulkan::loader::{load_first, macos_libraries};
use crate::vulkan::{Device, DeviceOptions};
use crate::{Error, GpuConfig, GpuPhysics, Result, SharedDevice};

/// The error of a call that finds the device lost, for a fault hook to return.
pub const DEVICE_LOST: Error = Error::DeviceLost { steps_lost: 0 };

/// The error of a call that the driver refuses for no stated reason.
pub const REFUSED: Error = Error::Vulkan { call: "a test", result: vk::Result::ERROR_UNKNOWN };

/// Changes what becomes of this thread's Vulkan calls.
pub fn with_seams<T>(change: impl FnOnce(&mut Seams) -> T) -> T {
    SEAMS.with_borrow_mut(change)
}

/// Has `hook` decide whether each of this thread's Vulkan calls fails. `None` lets them all through.
pub fn set_fault_hook(hook: Option<Box<dyn FnMut(Call) -> Result<()>>>) {
    with_seams(|seams| seams.fault_hook = hook);
}

/// The same device with other settings, and in this thread's disguise. It has the pipelines that `gpu` has, which spares
/// a software driver seconds.
pub fn twin(gpu: &GpuPhysics, config: GpuConfig) -> GpuPhysics {
    gpu.twin(config)
}

/// Each kernel's name, and its SPIR-V as this device would be given it.
pub fn kernel_modules(adapter: &Adapter) -> Vec<(&'static str, Vec<u32>)> {
    kernels::KERNELS.iter().map(|kernel| (kernel.name, adapter.floats.declared_in(kernel.spirv))).collect()
}

/// Compiles each variant whose name `is_wanted` with these flags, and gives `inspect` its name and its pipeline.
/// Nothing is submitted, so the device need not be able to run anything.
///
/// # Safety
/// As for [`GpuPhysics::shared`].
#[allow(unsafe_code)]
pub unsafe fn inspect_pipelines(
    device: SharedDevice,
    pipeline_flags: vk::PipelineCreateFlags,
    is_wanted: impl Fn(&str) -> bool,
    mut inspect: impl FnMut(&str, vk::Pipeline),
) -> Result<()> {
    let options = DeviceOptions { pipeline_flags, ..DeviceOptions::default() };
    // SAFETY: the caller's promise.
    let device = unsafe { Device::lent(device, &GpuPhysics::requirements(), &options) }?;
    let mut variants = kernels::variants(&device);
    variants.retain(|variant| is_wanted(&variant.to_string()));
    device.compile(&variants)?;
    variants.sort_by_key(|variant| variant.key());
    for variant in variants {
        inspect(&variant.to_string(), device.pipeline(&variant, &mut 0)?.handle);
    }
    Ok(())
}
