//! The compiled kernels, and their pipelines, each created when it is first needed.

use std::collections::HashMap;
use std::sync::Mutex;

use ash::vk;

use super::During;
use super::device::Device;
use super::faults::{self, Call};

use crate::physics::{GROUP_SIZE, Push};
use crate::{Result, lock};

pub struct KernelCode {
    name: &'static str,
    /// The buffer at each binding.
    pub slots: &'static [Slot],
    spirv: &'static [u8],
}

#[allow(dead_code)] // One kernel is for tests alone.
mod generated {
    use super::KernelCode;
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
use generated::{ELEMENT_SIZES, KERNELS};
pub use generated::{Kernel, SLOTS, Slot};

impl Kernel {
    pub fn code(self) -> &'static KernelCode {
        &KERNELS[self as usize]
    }
}

impl Slot {
    pub fn element_size(self) -> u64 {
        ELEMENT_SIZES[self as usize]
    }
}

pub fn most_buffers() -> u32 {
    KERNELS.iter().map(|kernel| kernel.slots.len() as u32).max().unwrap_or(0)
}

/// A kernel with its specialization constants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub kernel: Kernel,
    pub group_size: u32,
    /// Whether to keep the code that only some worlds need.
    pub elaborate: bool,
    pub pass: u32,
    pub joints: bool,
}

impl From<Kernel> for Variant {
    fn from(kernel: Kernel) -> Self {
        Self { kernel, group_size: GROUP_SIZE, elaborate: true, pass: 0, joints: false }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pipeline {
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
}

/// The SPIR-V capabilities and execution modes that pin down floats further, where a device has them.
pub struct FloatModes(Vec<[u32; 2]>);

impl FloatModes {
    pub fn offered(floats: &vk::PhysicalDeviceFloatControlsProperties) -> Self {
        const SIGNED_ZERO_INF_NAN_PRESERVE: [u32; 2] = [4466, 4461];
        const ROUNDING_MODE_RTE: [u32; 2] = [4467, 4462];
        let independent = floats.rounding_mode_independence != vk::ShaderFloatControlsIndependence::NONE;
        let preserve =
            (floats.shader_signed_zero_inf_nan_preserve_float32 != 0).then_some(SIGNED_ZERO_INF_NAN_PRESERVE);
        let round = (floats.shader_rounding_mode_rte_float32 != 0 && independent).then_some(ROUNDING_MODE_RTE);
        Self(preserve.into_iter().chain(round).collect())
    }

    fn declared_in(&self, spirv: &[u8]) -> Vec<u32> {
        const HEADER_WORDS: usize = 5;
        const ENTRY_POINT: u32 = 15;
        const EXECUTION_MODE: u32 = 16;
        const CAPABILITY: u32 = 17;
        let mut words: Vec<u32> = spirv.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect();
        let mut at = HEADER_WORDS;
        while words[at] & 0xFFFF != ENTRY_POINT {
            at += words[at] as usize >> 16;
        }
        let (main, after) = (words[at + 2], at + (words[at] as usize >> 16));
        words.splice(after..after, self.0.iter().flat_map(|[_, mode]| [4 << 16 | EXECUTION_MODE, main, *mode, 32]));
        words.splice(
            HEADER_WORDS..HEADER_WORDS,
            self.0.iter().flat_map(|[capability, _]| [2 << 16 | CAPABILITY, *capability]),
        );
        words
    }
}

pub struct Pipelines {
    cache: vk::PipelineCache,
    float_modes: FloatModes,
    created: Mutex<HashMap<Variant, Pipeline>>,
}

impl Pipelines {
    pub fn new(cache: vk::PipelineCache, float_modes: FloatModes) -> Self {
        Self { cache, float_modes, created: Mutex::default() }
    }

    pub fn get(&self, device: &Device, variant: Variant) -> Result<Pipeline> {
        faults::before(Call::CreatePipeline)?;
        let mut created = lock(&self.created);
        if let Some(pipeline) = created.get(&variant) {
            return Ok(*pipeline);
        }
        let mut pipeline = Pipeline::default();
        // SAFETY: nothing has used the parts of a pipeline that failed.
        self.create(device, variant, &mut pipeline).inspect_err(|_| unsafe { pipeline.destroy(&device.vulkan) })?;
        created.insert(variant, pipeline);
        Ok(pipeline)
    }

    fn create(&self, device: &Device, variant: Variant, pipeline: &mut Pipeline) -> Result<()> {
        let (vulkan, code) = (&device.vulkan, variant.kernel.code());
        pipeline.set_layout = storage_layout(vulkan, code.slots.len() as u32, vk::ShaderStageFlags::COMPUTE)?;
        let push = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(size_of::<Push>() as u32)];
        let sets = [pipeline.set_layout];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        let spirv = self.float_modes.declared_in(code.spirv);
        let constants = [variant.group_size, variant.elaborate.into(), variant.pass, variant.joints.into()];
        let entries = [0, 1, 2, 3].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 });
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&constants));

        // SAFETY: the SPIR-V is the build's, and was made for this layout.
        unsafe {
            pipeline.layout = vulkan.create_pipeline_layout(&layout, None).during("vkCreatePipelineLayout")?;
            let module = vulkan
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&spirv), None)
                .during("vkCreateShaderModule")?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage.specialization_info(&specialization))
                .layout(pipeline.layout);
            let handles = vulkan.create_compute_pipelines(self.cache, &[info], None);
            vulkan.destroy_shader_module(module, None);
            pipeline.handle = handles.map_err(|(_, result)| result).during("vkCreateComputePipelines")?[0];
        }
        device.set_name(pipeline.handle, code.name);
        Ok(())
    }

    /// # Safety
    /// No pipeline may be in use.
    pub unsafe fn destroy(&mut self, vulkan: &ash::Device) {
        // SAFETY: the caller's promise.
        lock(&self.created).drain().for_each(|(_, pipeline)| unsafe { pipeline.destroy(vulkan) });
    }
}

impl Pipeline {
    unsafe fn destroy(self, vulkan: &ash::Device) {
        // SAFETY: the callers know it to be unused, and null handles are ignored.
        unsafe {
            vulkan.destroy_pipeline(self.handle, None);
            vulkan.destroy_pipeline_layout(self.layout, None);
            vulkan.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

/// A layout of `count` storage buffers.
pub fn storage_layout(
    vulkan: &ash::Device,
    count: u32,
    stages: vk::ShaderStageFlags,
) -> Result<vk::DescriptorSetLayout> {
    let buffer = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
        .descriptor_count(1);
    let bindings: Vec<_> = (0..count).map(|binding| buffer.binding(binding).stage_flags(stages)).collect();
    // SAFETY: the description is complete, and outlives the call.
    unsafe {
        vulkan.create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)
    }
    .during("vkCreateDescriptorSetLayout")
}
