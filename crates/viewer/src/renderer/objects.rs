//! An owner of Vulkan objects that go together.

use std::io::Cursor;
use std::ptr::NonNull;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use bytemuck::Pod;
use vulkan_physics::ash::prelude::VkResult;
use vulkan_physics::ash::util::read_spv;
use vulkan_physics::ash::{Device, vk};
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics::gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::Context;

type Cleanup = Box<dyn FnOnce(&Context)>;

/// Owns Vulkan objects. When dropped, it waits for the device and destroys them, the latest first.
pub struct Objects {
    pub context: Rc<Context>,
    cleanups: Vec<Cleanup>,
}

/// A mapped buffer, valid for as long as its owner.
#[derive(Clone, Copy)]
pub struct HostBuffer {
    pub handle: vk::Buffer,
    start: NonNull<u8>,
    size: usize,
}

impl HostBuffer {
    /// # Safety
    /// Its owner is alive, and nothing else uses the buffer while the slice does.
    pub unsafe fn contents<T: Pod>(&mut self) -> &mut [T] {
        // SAFETY: the caller's promise.
        bytemuck::cast_slice_mut(unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.size) })
    }
}

impl Objects {
    pub fn new(context: &Rc<Context>) -> Self {
        Self { context: context.clone(), cleanups: Vec::new() }
    }

    pub fn on_drop(&mut self, cleanup: impl FnOnce(&Context) + 'static) {
        self.cleanups.push(Box::new(cleanup));
    }

    /// Creates an object with one of ash's pairs of functions.
    ///
    /// # Safety
    /// As for `create`.
    pub unsafe fn make<Info, T: Copy + 'static>(
        &mut self,
        create: unsafe fn(&Device, &Info, Option<&vk::AllocationCallbacks>) -> VkResult<T>,
        destroy: unsafe fn(&Device, T, Option<&vk::AllocationCallbacks>),
        info: Info,
    ) -> Result<T> {
        // SAFETY: the caller's promise; and the device is idle when cleanups run.
        unsafe {
            let object = create(&self.context.device, &info, None)?;
            self.on_drop(move |context| destroy(&context.device, object, None));
            Ok(object)
        }
    }

    /// Allocates memory, and has `bind` bind it to a buffer or an image.
    fn allocate<T>(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
        bind: impl FnOnce(&Device, &Allocation) -> VkResult<T>,
    ) -> Result<T> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description = AllocationCreateDesc { name: "renderer", requirements, location, linear, allocation_scheme };
        let allocation = self.context.allocator.lock().unwrap().allocate(&description)?;
        let bound = bind(&self.context.device, &allocation);
        self.on_drop(|context| _ = context.allocator.lock().unwrap().free(allocation));
        Ok(bound?)
    }

    pub fn buffer(&mut self, size: usize, location: MemoryLocation) -> Result<(vk::Buffer, Option<NonNull<u8>>)> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        // SAFETY: the buffer is bound once, to memory that suits it.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
            let buffer = self.make(Device::create_buffer, Device::destroy_buffer, info)?;
            self.allocate(
                self.context.device.get_buffer_memory_requirements(buffer),
                location,
                true,
                |device, memory| {
                    device.bind_buffer_memory(buffer, memory.memory(), memory.offset())?;
                    Ok((buffer, memory.mapped_ptr().map(NonNull::cast)))
                },
            )
        }
    }

    pub fn host_buffer<T: Pod>(&mut self, contents: &[T], location: MemoryLocation) -> Result<HostBuffer> {
        let (handle, start) = self.buffer(size_of_val(contents), location)?;
        let mut buffer =
            HostBuffer { handle, start: start.context("the buffer is not mapped")?, size: size_of_val(contents) };
        // SAFETY: it is new.
        unsafe { buffer.contents().copy_from_slice(contents) };
        Ok(buffer)
    }

    pub fn image(
        &mut self,
        size: vk::Extent2D,
        format: vk::Format,
        samples: vk::SampleCountFlags,
        usage: vk::ImageUsageFlags,
    ) -> Result<(vk::Image, vk::ImageView)> {
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).extent(size.into());
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let whole = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        // SAFETY: as for a buffer.
        unsafe {
            let image = self.make(
                Device::create_image,
                Device::destroy_image,
                info.mip_levels(1).array_layers(1).samples(samples).usage(usage),
            )?;
            let requirements = self.context.device.get_image_memory_requirements(image);
            self.allocate(requirements, MemoryLocation::GpuOnly, false, |device, memory| {
                device.bind_image_memory(image, memory.memory(), memory.offset())
            })?;
            let view =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
            Ok((
                image,
                self.make(Device::create_image_view, Device::destroy_image_view, view.subresource_range(whole))?,
            ))
        }
    }

    /// A pipeline stage that runs SPIR-V from the build.
    pub fn shader(
        &mut self,
        stage: vk::ShaderStageFlags,
        spirv: &[u8],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let words = read_spv(&mut Cursor::new(spirv))?;
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the compiler vouches for the code.
        let module = unsafe { self.make(Device::create_shader_module, Device::destroy_shader_module, info) }?;
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    /// A pipeline layout with 128 bytes of push constants, for all stages.
    pub fn pipeline_layout(&mut self, sets: &[vk::DescriptorSetLayout]) -> Result<vk::PipelineLayout> {
        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&push);
        // SAFETY: the description is complete.
        unsafe { self.make(Device::create_pipeline_layout, Device::destroy_pipeline_layout, info) }
    }

    pub fn keep_pipeline(
        &mut self,
        made: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        let pipeline = made.map_err(|(_, error)| error)?[0];
        // SAFETY: the device is idle when cleanups run.
        self.on_drop(move |context| unsafe { context.device.destroy_pipeline(pipeline, None) });
        Ok(pipeline)
    }

    /// A set with the one descriptor that `write` describes, and its layout.
    ///
    /// # Safety
    /// What `write` names must be valid.
    pub unsafe fn descriptor_set(
        &mut self,
        write: vk::WriteDescriptorSet,
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let binding =
            vk::DescriptorSetLayoutBinding::default().descriptor_type(write.descriptor_type).descriptor_count(1);
        let bindings = [binding.stage_flags(vk::ShaderStageFlags::ALL)];
        let sizes = [vk::DescriptorPoolSize { ty: write.descriptor_type, descriptor_count: 1 }];
        // SAFETY: the pool has room for this one set.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts =
                [self.make(Device::create_descriptor_set_layout, Device::destroy_descriptor_set_layout, info)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.make(Device::create_descriptor_pool, Device::destroy_descriptor_pool, info)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = self.context.device.allocate_descriptor_sets(&info)?[0];
            self.context.device.update_descriptor_sets(&[write.dst_set(set)], &[]);
            Ok((layouts[0], set))
        }
    }

    /// A command buffer for this queue family, which can be begun again and again.
    pub fn command_buffer(&mut self, family: u32) -> Result<vk::CommandBuffer> {
        let pool = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        // SAFETY: the descriptions are complete.
        unsafe {
            let pool =
                self.make(Device::create_command_pool, Device::destroy_command_pool, pool.queue_family_index(family))?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(self.context.device.allocate_command_buffers(&info)?[0])
        }
    }

    /// One for the queue that draws, and a fence that starts signalled.
    pub fn commands(&mut self) -> Result<(vk::CommandBuffer, vk::Fence)> {
        let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the description is complete.
        let fence = unsafe { self.make(Device::create_fence, Device::destroy_fence, signalled) }?;
        Ok((self.command_buffer(self.context.queue_family)?, fence))
    }

    /// A timeline semaphore that starts at zero.
    pub fn timeline(&mut self) -> Result<vk::Semaphore> {
        let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut timeline);
        // SAFETY: the description is complete.
        unsafe { self.make(Device::create_semaphore, Device::destroy_semaphore, info) }
    }

    /// Runs what `record` records, makes its writes visible to the host, and waits.
    ///
    /// # Safety
    /// The commands must be valid.
    pub unsafe fn run_once(&mut self, record: impl FnOnce(&Device, vk::CommandBuffer)) -> Result<()> {
        let (commands, _) = self.commands()?;
        let Context { device, queue, .. } = &*self.context;
        let visible = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        // SAFETY: the caller's promise.
        unsafe {
            device.begin_command_buffer(commands, &Default::default())?;
            record(device, commands);
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::ALL_COMMANDS,
                vk::PipelineStageFlags::HOST,
                Default::default(),
                &visible,
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;
            device.queue_submit(
                *queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            Ok(device.queue_wait_idle(*queue)?)
        }
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.context.wait_idle();
        for cleanup in self.cleanups.drain(..).rev() {
            cleanup(&self.context);
        }
    }
}
