//! A device's pipelines, each compiled once, by whichever thread first needs it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ash::vk;

use super::adapter::Adapter;
use super::check::During;
use super::faults::{self, Call};
use super::float_modes::FloatControls;
use super::kernel::{PUSH_WORDS, Variant, VariantKey};
use super::pipeline_cache::PipelineCache;
use super::requirements::GROUP_SIZE;
use crate::common::{Tuning, lock};
use crate::{Error, Result};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pipeline {
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub handle: vk::Pipeline,
}

pub struct Pipelines {
    vulkan: ash::Device,
    cache: PipelineCache,
    flags: vk::PipelineCreateFlags,
    floats: FloatControls,
    /// The specialization constants that are the same for every kernel.
    pub tuned: [u32; 3],
    /// Each has a lock of its own, so that compiling one holds up only those who need it.
    slots: Mutex<HashMap<VariantKey, Arc<Mutex<Option<Pipeline>>>>>,
}

impl Pipelines {
    /// # Safety
    /// The device must outlive the result, and no pipeline may be in use when that is dropped.
    pub unsafe fn new(
        vulkan: &ash::Device,
        adapter: &Adapter,
        cache: PipelineCache,
        flags: vk::PipelineCreateFlags,
    ) -> Self {
        let tuned = tuned_constants(&adapter.tuning);
        Self { vulkan: vulkan.clone(), cache, flags, floats: adapter.floats, tuned, slots: Mutex::default() }
    }

    pub fn save_cache(&self) -> Result<Vec<u8>> {
        self.cache.save(&self.vulkan)
    }

    /// The pipeline of a variant. `on_compile` is called if it had to be compiled.
    pub fn get(&self, variant: &Variant, on_compile: impl FnOnce(vk::Pipeline)) -> Result<Pipeline> {
        let slot = lock(&self.slots).entry(variant.key()).or_default().clone();
        let mut slot = lock(&slot);
        if let Some(pipeline) = *slot {
            return Ok(pipeline);
        }
        let mut pipeline = Pipeline::default();
        if let Err(error) = self.compile(variant, &mut pipeline) {
            // SAFETY: nothing has used the parts of a pipeline that failed.
            unsafe { pipeline.destroy(&self.vulkan) };
            return Err(match error {
                Error::Vulkan { result, .. } => Error::KernelRefused { kernel: variant.code.name, result },
                error => error,
            });
        }
        on_compile(pipeline.handle);
        Ok(*slot.insert(pipeline))
    }

    /// Every specialization constant, by its id; see `shaders/kernels/kernel.glsl`.
    fn constants(&self, variant: &Variant) -> Vec<u32> {
        [&[GROUP_SIZE][..], &variant.constants, &self.tuned].concat()
    }

    fn compile(&self, variant: &Variant, pipeline: &mut Pipeline) -> Result<()> {
        let vulkan = &self.vulkan;
        faults::before(Call::CreatePipeline)?;
        let mut spirv = self.floats.declared_in(variant.code.spirv);
        faults::miscompile(variant.code.name, &mut spirv);
        let marks = faults::instrument().map(|instrument| {
            spirv = instrument(&spirv);
            vk::DescriptorType::STORAGE_BUFFER
        });
        let types = variant.code.bindings.iter().map(|binding| binding.descriptor_type).chain(marks);
        pipeline.set_layout = create_set_layout(vulkan, types, vk::ShaderStageFlags::COMPUTE)?;
        let push =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE).size(4 * PUSH_WORDS as u32)];
        let sets = [pipeline.set_layout];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        let constants = self.constants(variant);
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..constants.len() as u32).map(entry).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&constants));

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
                .flags(self.flags)
                .stage(stage.specialization_info(&specialization))
                .layout(pipeline.layout);
            let handles = vulkan.create_compute_pipelines(self.cache.handle, &[info], None);
            vulkan.destroy_shader_module(module, None);
            pipeline.handle = handles.map_err(|(_, result)| result).during("vkCreateComputePipelines")?[0];
        }
        Ok(())
    }
}

pub fn tuned_constants(tuning: &Tuning) -> [u32; 3] {
    [tuning.fused_group_size, tuning.groups_per_row, tuning.reverses_groups.into()]
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        let vulkan = &self.vulkan;
        // SAFETY: the promise to `new`.
        unsafe {
            lock(&self.slots).drain().filter_map(|(_, slot)| *lock(&slot)).for_each(|each| each.destroy(vulkan));
            self.cache.destroy(vulkan);
        }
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
