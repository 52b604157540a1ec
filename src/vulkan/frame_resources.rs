//! The Vulkan objects that one frame needs to itself, reused once it has completed.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::check::During;
use super::device::Device;
use super::faults::{self, Call};
use super::memory::SharedBuffer;
use crate::Result;

const SETS_PER_POOL: u32 = 64;

pub struct FrameResources {
    pub device: Arc<Device>,
    /// The buffers that the frame's commands use.
    pub held: Vec<SharedBuffer>,
    descriptor_pools: Vec<vk::DescriptorPool>,
    sets: u32,
    pub timestamps: vk::QueryPool,
    timestamp_capacity: u32,
    command_pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
}

impl FrameResources {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            held: Vec::new(),
            descriptor_pools: Vec::new(),
            sets: 0,
            timestamps: vk::QueryPool::null(),
            timestamp_capacity: 0,
            command_pool: vk::CommandPool::null(),
            commands: vk::CommandBuffer::null(),
            fence: vk::Fence::null(),
        }
    }

    /// A set with these buffers at bindings 0 and up.
    pub fn descriptor_set(
        &mut self,
        layout: vk::DescriptorSetLayout,
        buffers: &[(vk::DescriptorType, &SharedBuffer)],
    ) -> Result<vk::DescriptorSet> {
        faults::before(Call::AllocateSet)?;
        let vulkan = &self.device.vulkan;
        let pool = (self.sets / SETS_PER_POOL) as usize;
        let whole = |(_, buffer): &(_, &SharedBuffer)| {
            [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: buffer.size }]
        };
        let ranges: Vec<_> = buffers.iter().map(whole).collect();
        // SAFETY: each pool has room for its sets at their largest, and the buffers are held below.
        let set = unsafe {
            if pool == self.descriptor_pools.len() {
                let size = |ty, each: u32| vk::DescriptorPoolSize { ty, descriptor_count: SETS_PER_POOL * each };
                let sizes = [
                    size(vk::DescriptorType::STORAGE_BUFFER, self.device.buffers_per_set),
                    size(vk::DescriptorType::UNIFORM_BUFFER, 1),
                ];
                let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
                self.descriptor_pools
                    .push(vulkan.create_descriptor_pool(&info, None).during("vkCreateDescriptorPool")?);
            }
            let layouts = [layout];
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.descriptor_pools[pool])
                .set_layouts(&layouts);
            let set = vulkan.allocate_descriptor_sets(&info).during("vkAllocateDescriptorSets")?[0];
            let write = |binding: usize| {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding as u32);
                write.descriptor_type(buffers[binding].0).buffer_info(&ranges[binding])
            };
            let writes: Vec<_> = (0..buffers.len()).map(write).collect();
            vulkan.update_descriptor_sets(&writes, &[]);
            set
        };
        self.sets += 1;
        self.held.extend(buffers.iter().map(|(_, buffer)| (*buffer).clone()));
        Ok(set)
    }

    pub fn reserve_timestamps(&mut self, count: u32) -> Result<()> {
        if count > self.timestamp_capacity {
            faults::before(Call::CreateQueries)?;
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(count.next_power_of_two());
            // SAFETY: nothing has been recorded with these resources since their last frame ended.
            unsafe {
                let larger = self.device.vulkan.create_query_pool(&info, None).during("vkCreateQueryPool")?;
                self.device.vulkan.destroy_query_pool(std::mem::replace(&mut self.timestamps, larger), None);
            }
            self.timestamp_capacity = info.query_count;
        }
        Ok(())
    }

    /// The time from each of the first `count` timestamps to the next, if they can be read.
    pub fn spans(&self, count: usize) -> Vec<Duration> {
        let Some(mask) = self.device.timestamp_mask().filter(|_| count > 0) else { return Vec::new() };
        let mut ticks = vec![0u64; count];
        // SAFETY: the pool has this many queries. Without the flag to wait, the call cannot block.
        let read = unsafe {
            self.device.vulkan.get_query_pool_results(self.timestamps, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        };
        let period = f64::from(self.device.limits().timestamp_period);
        let span = |ends: &[u64]| Duration::from_nanos(((ends[1].wrapping_sub(ends[0]) & mask) as f64 * period) as u64);
        read.map_or(Vec::new(), |()| ticks.windows(2).map(span).collect())
    }

    pub fn begin_own_commands(&mut self) -> Result<(vk::CommandBuffer, vk::Fence)> {
        faults::before(Call::BeginCommands)?;
        let vulkan = &self.device.vulkan;
        // SAFETY: these objects belong to one frame, whose last commands have completed.
        unsafe {
            if self.command_pool == vk::CommandPool::null() {
                let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.device.queue_family);
                self.command_pool = vulkan.create_command_pool(&info, None).during("vkCreateCommandPool")?;
                self.fence = vulkan.create_fence(&Default::default(), None).during("vkCreateFence")?;
                let info =
                    vk::CommandBufferAllocateInfo::default().command_pool(self.command_pool).command_buffer_count(1);
                self.commands = vulkan.allocate_command_buffers(&info).during("vkAllocateCommandBuffers")?[0];
            }
            vulkan.reset_fences(&[self.fence]).during("vkResetFences")?;
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            vulkan.begin_command_buffer(self.commands, &info).during("vkBeginCommandBuffer")?;
        }
        Ok((self.commands, self.fence))
    }

    pub fn reset(&mut self) -> Result<()> {
        let vulkan = &self.device.vulkan;
        // SAFETY: the commands that used these have completed, or will never be submitted.
        unsafe {
            if self.command_pool != vk::CommandPool::null() {
                vulkan.reset_command_pool(self.command_pool, Default::default()).during("vkResetCommandPool")?;
            }
            for pool in &self.descriptor_pools {
                vulkan.reset_descriptor_pool(*pool, Default::default()).during("vkResetDescriptorPool")?;
            }
        }
        self.sets = 0;
        self.held.clear();
        Ok(())
    }
}

impl Drop for FrameResources {
    fn drop(&mut self) {
        let vulkan = &self.device.vulkan;
        // SAFETY: as in `reset`; null handles are ignored.
        unsafe {
            vulkan.destroy_command_pool(self.command_pool, None);
            vulkan.destroy_fence(self.fence, None);
            vulkan.destroy_query_pool(self.timestamps, None);
            self.descriptor_pools.iter().for_each(|pool| vulkan.destroy_descriptor_pool(*pool, None));
        }
    }
}
