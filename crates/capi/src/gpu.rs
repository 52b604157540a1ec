//! Devices: listing them, opening one without a renderer, and their pipelines.

use std::ffi::c_char;
use std::ptr;

use vulkan_physics::ash::vk::DescriptorSetLayout as VkDescriptorSetLayout;
use vulkan_physics::{Error, GpuConfig, GpuInfo, GpuPhysics};

use crate::args::{array, borrow, create, destroy, fixed_text, give, list};
use crate::def::{Builder, Def, initialise, read};
use crate::error::{Result, VphResult, run};

/// A Vulkan device, ready to step worlds. Several worlds can use one, and each keeps it alive.
pub struct VphGpu(pub GpuPhysics);

pub unsafe fn gpu_of<'a>(gpu: *const VphGpu) -> Result<&'a GpuPhysics> {
    Ok(&borrow(gpu, "gpu")?.0)
}

/// Settings for a `VphGpu`. None of them changes a result.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphGpuDef {
    /// `sizeof(VphGpuDef)`, which `vph_default_gpu_def` sets.
    pub size: usize,
    /// The most bodies to step on the device; a larger world moves to the CPU. Default: zero, for as many as its
    /// memory holds.
    pub max_bodies: u32,
    /// How many contacts to make room for in advance, for each moving collider. Default: 4.
    pub contacts_per_collider: u32,
    /// Whether to time each stage on the device, for `vph_world_get_profile`. Default: no.
    pub timestamps: bool,
    /// Whether a headless device has Vulkan's validation layer, whose messages go to the log. Default: no.
    pub validation: bool,
    /// What `vph_gpu_get_pipeline_cache_data` gave in an earlier run. Damaged or foreign bytes are ignored.
    pub pipeline_cache_data: *const u8,
    /// The number of those bytes.
    pub pipeline_cache_size: usize,
}

impl Def for VphGpuDef {
    const NAME: &str = "VphGpuDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            max_bodies: 0,
            contacts_per_collider: 4,
            timestamps: false,
            validation: false,
            pipeline_cache_data: ptr::null(),
            pipeline_cache_size: 0,
        }
    }
}

/// Sets a `VphGpuDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_gpu_def(def: *mut VphGpuDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphGpuDef {
    pub unsafe fn describe(&self) -> Result<GpuConfig> {
        let cache = array(self.pipeline_cache_data, self.pipeline_cache_size, "pipeline_cache_data")?;
        Ok(GpuConfig::default()
            .with((self.max_bodies != 0).then_some(self.max_bodies), GpuConfig::max_bodies)
            .contacts_per_collider(self.contacts_per_collider)
            .timestamps(self.timestamps)
            .validation(self.validation)
            .pipeline_cache_data(cache))
    }
}

/// One of the devices that Vulkan offers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphGpuOffer {
    /// The name that the driver gives it.
    pub name: [c_char; 256],
    /// Its `deviceUUID`, by which a renderer can find it in its own instance.
    pub uuid: [u8; 16],
    /// Its `VkPhysicalDeviceType`.
    pub device_type: i32,
    /// The size of its largest heap of device memory.
    pub memory_bytes: u64,
    /// What it lacks, or an empty string if the engine can use it.
    pub refusal: [c_char; 256],
}

/// Lists every device that Vulkan offers, usable or not: discrete GPUs first, and software drivers last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_list_gpus(offers: *mut VphGpuOffer, capacity: usize, count: *mut usize) -> VphResult {
    let offer = |info: GpuInfo| VphGpuOffer {
        name: fixed_text(&info.name),
        uuid: info.uuid,
        device_type: info.device_type.as_raw(),
        memory_bytes: info.memory_bytes,
        refusal: fixed_text(&info.refusal.map(|error| error.to_string()).unwrap_or_default()),
    };
    list(offers, capacity, count, || Ok(GpuPhysics::list()?.into_iter().map(offer)))
}

/// Opens a device of the engine's own. `chosen` is one from `vph_list_gpus`, or may be null for the best that
/// starts, software drivers included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_headless_gpu(
    chosen: *const VphGpuOffer,
    def: *const VphGpuDef,
    gpu: *mut *mut VphGpu,
) -> VphResult {
    create(gpu, || {
        let config = read(def)?.describe()?;
        let Some(chosen) = chosen.as_ref() else { return Ok(VphGpu(GpuPhysics::headless(config)?)) };
        let is_chosen = |info: &GpuInfo| info.uuid == chosen.uuid && fixed_text(&info.name) == chosen.name;
        let info = GpuPhysics::list()?.into_iter().find(is_chosen);
        let info = info.ok_or_else(|| Error::NoGpu("Vulkan does not offer the chosen device".into()))?;
        Ok(VphGpu(GpuPhysics::headless_on(&info, config)?))
    })
}

/// Gives up this handle. Worlds that were given the device keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_gpu(gpu: *mut VphGpu) -> VphResult {
    destroy(gpu)
}

/// What a `VphGpu` is like.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphGpuInfo {
    /// The name that the driver gives the device.
    pub name: [c_char; 256],
    /// The layout of a frame's descriptor set, for the renderer's pipeline layouts. It lasts as long as any handle
    /// or world has the device.
    pub descriptor_set_layout: VkDescriptorSetLayout,
    /// The most bodies that a world steps here before it moves to the CPU.
    pub max_bodies: u32,
    /// Whether it is a CPU driver such as lavapipe, whose timings say nothing about GPUs.
    pub is_software: bool,
    /// Whether it reproduced a sample of the engine's arithmetic exactly. If not, worlds on it drift from the
    /// CPU's.
    pub is_bit_exact: bool,
}

/// Describes a device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_gpu_get_info(gpu: *const VphGpu, info: *mut VphGpuInfo) -> VphResult {
    give(info, || {
        let gpu = gpu_of(gpu)?;
        Ok(VphGpuInfo {
            name: fixed_text(gpu.device_name()),
            descriptor_set_layout: gpu.descriptor_set_layout(),
            max_bodies: gpu.max_bodies(),
            is_software: gpu.is_software(),
            is_bit_exact: gpu.is_bit_exact(),
        })
    })
}

/// Compiles every pipeline that any world could need. Without it each is compiled when first needed, which can hold
/// up a frame for seconds. It does not use the queue, so it can run on a thread of its own while worlds step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_gpu_compile_pipelines(gpu: *const VphGpu) -> VphResult {
    run(|| Ok(gpu_of(gpu)?.compile_pipelines()?))
}

/// Lists the bytes of the pipelines compiled so far, for `VphGpuDef` in a later run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_gpu_get_pipeline_cache_data(
    gpu: *const VphGpu,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(bytes, capacity, count, || Ok(gpu_of(gpu)?.pipeline_cache_data()?))
}
