//! A renderer's own device.

use vulkan_physics::ash;
use vulkan_physics::ash::vk::{
    self, Device as VkDevice, Instance as VkInstance, PhysicalDevice as VkPhysicalDevice,
    PipelineCache as VkPipelineCache, Queue as VkQueue,
};
use vulkan_physics::{GpuPhysics, SharedDevice};

use crate::args::{create, give};
use crate::def::{Builder, Def, initialise, read};
use crate::error::{Failure, Result, VphResult, run};
use crate::gpu::{VphGpu, VphGpuDef};

/// The header's `PFN_vkGetInstanceProcAddr`.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct VkLoader(Option<vk::PFN_vkGetInstanceProcAddr>);

/// What a renderer's instance, device and queue must offer. No extension or optional feature is needed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphRequirements {
    /// The least Vulkan version of both the instance and the device.
    pub api_version: u32,
    /// The `VkQueueFlags` that the queue family must have.
    pub queue_flags: u32,
    /// The least number of storage buffers that a compute shader must be able to bind.
    pub storage_buffers: u32,
}

/// Says what a lent device must offer. It does not load Vulkan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_get_requirements(requirements: *mut VphRequirements) -> VphResult {
    give(requirements, || {
        let needs = GpuPhysics::requirements();
        Ok(VphRequirements {
            api_version: needs.api_version,
            queue_flags: needs.queue_flags.as_raw(),
            storage_buffers: needs.storage_buffers,
        })
    })
}

/// A renderer's Vulkan objects. They stay the renderer's to destroy, after every `VphGpu` and world that has them.
/// The engine allocates its own device memory.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphLentDevice {
    /// `sizeof(VphLentDevice)`, which `vph_default_lent_device` sets.
    pub size: usize,
    /// The renderer's `vkGetInstanceProcAddr`, through which the engine finds every other function.
    pub get_instance_proc_addr: VkLoader,
    /// The instance.
    pub instance: VkInstance,
    /// The Vulkan version that the instance was created with.
    pub api_version: u32,
    /// The physical device.
    pub physical_device: VkPhysicalDevice,
    /// The device.
    pub device: VkDevice,
    /// The family of `queue`, and of the command buffers that frames are recorded into.
    pub queue_family: u32,
    /// The queue that frames are submitted to. The header's preamble says when the engine uses it.
    pub queue: VkQueue,
    /// The family that draws, if it is not the one that is lent. Default: `VPH_NONE`.
    pub draw_queue_family: u32,
    /// A cache to compile pipelines through, which must be internally synchronized. Default: none.
    pub pipeline_cache: VkPipelineCache,
    /// Whether to name buffers and pipelines for debuggers, which needs `VK_EXT_debug_utils`. Default: no.
    pub debug_names: bool,
}

impl Def for VphLentDevice {
    const NAME: &str = "VphLentDevice";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            get_instance_proc_addr: Default::default(),
            instance: Default::default(),
            api_version: 0,
            physical_device: Default::default(),
            device: Default::default(),
            queue_family: 0,
            queue: Default::default(),
            draw_queue_family: u32::MAX,
            pipeline_cache: Default::default(),
            debug_names: false,
        }
    }
}

/// Sets a `VphLentDevice` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_lent_device(def: *mut VphLentDevice, size: usize) -> VphResult {
    initialise(def, size)
}

pub fn check_handle(handle: impl vk::Handle, name: &str) -> Result {
    if handle.is_null() { Err(Failure::null(name)) } else { Ok(()) }
}

impl VphLentDevice {
    unsafe fn load_instance(&self) -> Result<ash::Instance> {
        let get_instance_proc_addr =
            self.get_instance_proc_addr.0.ok_or_else(|| Failure::null("get_instance_proc_addr"))?;
        check_handle(self.instance, "instance")?;
        check_handle(self.physical_device, "physical_device")?;
        Ok(ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, self.instance))
    }

    unsafe fn describe(&self) -> Result<SharedDevice> {
        check_handle(self.device, "device")?;
        check_handle(self.queue, "queue")?;
        let instance = self.load_instance()?;
        let device = ash::Device::load(instance.fp_v1_0(), self.device);
        let draw_family = (self.draw_queue_family != u32::MAX).then_some(self.draw_queue_family);
        Ok(SharedDevice::new(&instance, self.api_version, self.physical_device, &device, self.queue_family, self.queue)
            .with(draw_family, SharedDevice::draw_queue_family)
            .pipeline_cache(self.pipeline_cache)
            .debug_names(self.debug_names))
    }
}

/// Fails, naming what they lack, unless the physical device and the queue family will do. The device and the queue
/// need not exist yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_check_requirements(lent: *const VphLentDevice) -> VphResult {
    run(|| {
        let lent = read(lent)?;
        Ok(GpuPhysics::requirements().check(&lent.load_instance()?, lent.physical_device, lent.queue_family)?)
    })
}

/// Uses a renderer's device; see `docs/embedding.md`. It runs one small test on the queue, and waits for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_lent_gpu(
    lent: *const VphLentDevice,
    def: *const VphGpuDef,
    gpu: *mut *mut VphGpu,
) -> VphResult {
    create(gpu, || {
        let config = read(def)?.describe()?;
        Ok(VphGpu(GpuPhysics::shared(read(lent)?.describe()?, config)?))
    })
}
