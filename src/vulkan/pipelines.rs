//! Kernels, and their pipelines, each created when it is first needed.

use std::collections::HashMap;
use std::sync::Mutex;

use ash::vk;

use super::check::During;
use super::faults::{self, Call};
use super::requirements::GROUP_SIZE;
use crate::Result;
use crate::common::lock;

/// The push constants that Vulkan guarantees, in two parts: those common to a run of calls, and a call's own.
pub const PUSH_WORDS: usize = 32;
pub const ARGUMENT_WORDS: usize = 12;
/// The number of specialization constants of a kernel. The first is its workgroup size.
const CONSTANTS: usize = 8;

pub struct Binding {
    /// The number by which the recorder is given the buffer.
    pub source: usize,
    pub descriptor_type: vk::DescriptorType,
}

pub struct KernelCode {
    /// The kernel's name, which must be unique.
    pub name: &'static str,
    pub bindings: &'static [Binding],
    pub spirv: &'static [u8],
}

/// A kernel with its specialization constants and its arguments.
#[derive(Clone, Copy)]
pub struct KernelCall {
    pub code: &'static KernelCode,
    constants: [u32; CONSTANTS],
    pub arguments: [u32; ARGUMENT_WORDS],
    /// Whether the call writes indirect dispatches, which takes a wider barrier.
    pub writes_dispatches: bool,
}

/// What tells one pipeline from another.
pub type PipelineKey = (&'static str, [u32; CONSTANTS]);

impl KernelCall {
    /// `constants` are the specialization constants, each an id and a value.
    pub fn new(code: &'static KernelCode, arguments: &[u32], constants: &[(usize, u32)]) -> Self {
        let mut call = Self { code, constants: [0; _], arguments: [0; _], writes_dispatches: false };
        call.arguments[..arguments.len()].copy_from_slice(arguments);
        constants.iter().for_each(|(id, value)| call.constants[*id] = *value);
        call.with_group_size(GROUP_SIZE)
    }

    pub fn with_group_size(mut self, invocations: u32) -> Self {
        self.constants[0] = invocations;
        self
    }

    pub fn writing_dispatches(self) -> Self {
        Self { writes_dispatches: true, ..self }
    }

    pub fn pipeline_key(&self) -> PipelineKey {
        (self.code.name, self.constants)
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

    /// A SPIR-V module with these capabilities and execution modes added.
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
        let main = words[at + 2];
        let after = at + (words[at] as usize >> 16);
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
    created: Mutex<HashMap<PipelineKey, Pipeline>>,
}

impl Pipelines {
    pub fn new(cache: vk::PipelineCache, float_modes: FloatModes) -> Self {
        Self { cache, float_modes, created: Mutex::default() }
    }

    /// The pipeline for a call. `on_create` is called if it had to be created.
    pub fn get(
        &self,
        vulkan: &ash::Device,
        call: &KernelCall,
        on_create: impl FnOnce(vk::Pipeline),
    ) -> Result<Pipeline> {
        faults::before(Call::CreatePipeline)?;
        let mut created = lock(&self.created);
        if let Some(pipeline) = created.get(&call.pipeline_key()) {
            return Ok(*pipeline);
        }
        let mut pipeline = Pipeline::default();
        // SAFETY: nothing has used the parts of a pipeline that failed.
        self.create(vulkan, call, &mut pipeline).inspect_err(|_| unsafe { pipeline.destroy(vulkan) })?;
        on_create(pipeline.handle);
        created.insert(call.pipeline_key(), pipeline);
        Ok(pipeline)
    }

    fn create(&self, vulkan: &ash::Device, call: &KernelCall, pipeline: &mut Pipeline) -> Result<()> {
        let types = call.code.bindings.iter().map(|binding| binding.descriptor_type);
        pipeline.set_layout = create_set_layout(vulkan, types, vk::ShaderStageFlags::COMPUTE)?;
        let push =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(4 * PUSH_WORDS as u32)];
        let sets = [pipeline.set_layout];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        let spirv = self.float_modes.declared_in(call.code.spirv);
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..CONSTANTS as u32).map(entry).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&call.constants));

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

/// A layout with one buffer of each of these types.
pub fn create_set_layout(
    vulkan: &ash::Device,
    types: impl Iterator<Item = vk::DescriptorType>,
    stages: vk::ShaderStageFlags,
) -> Result<vk::DescriptorSetLayout> {
    let buffer = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
    let bindings: Vec<_> =
        (0..).zip(types).map(|(binding, each)| buffer.binding(binding).descriptor_type(each)).collect();
    // SAFETY: the description is complete, and outlives the call.
    unsafe {
        vulkan.create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)
    }
    .during("vkCreateDescriptorSetLayout")
}
