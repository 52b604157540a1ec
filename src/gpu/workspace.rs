//! The Vulkan objects that one frame needs to itself, reused once it has completed.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::device::Device;
use super::faults::{self, Call};

use super::kernels;
use super::memory::{Pool, SharedBuffer};
use super::recorder::{Recorded, Recorder};
use super::{CommandTarget, During, GpuPhysics};
use crate::{Profile, Result, Stage};

const SETS_PER_POOL: u32 = 64;

/// One world's supply of workspaces and transfer buffers.
pub struct Workshop {
    pub(super) device: Arc<Device>,
    pub(super) pool: Pool,
    spare: Vec<Workspace>,
}

impl Workshop {
    pub fn new(gpu: &GpuPhysics) -> Self {
        Self::on(&gpu.device)
    }

    pub(super) fn on(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), pool: Pool::default(), spare: Vec::new() }
    }

    pub fn recorder(&mut self) -> Recorder<'_> {
        self.pool.age();
        let workspace = self.spare.pop().unwrap_or_else(|| Workspace::new(&self.device));
        Recorder::new(self, workspace)
    }

    /// Gives back the memory of idle transfer buffers.
    pub fn release_memory(&mut self) {
        self.pool.release();
    }

    /// Runs the commands on the device's queue, and waits for them.
    pub fn run(&mut self, mut recorded: Recorded, profile: &mut Profile) -> Result<()> {
        let (commands, fence) = recorded.workspace.begin_own_commands()?;
        // SAFETY: the command buffer is ours and has just begun, and `recorded` outlives the wait.
        unsafe {
            recorded.play(&CommandTarget::new(commands), profile);
            self.device.vulkan.end_command_buffer(commands).during("vkEndCommandBuffer")?;
            profile.submissions += 1;
            self.device.run(commands, fence)?;
        }
        self.complete(recorded, profile);
        Ok(())
    }

    /// Takes back the workspace of commands that have run.
    pub fn complete(&mut self, recorded: Recorded, profile: &mut Profile) {
        recorded.workspace.charge_times(&recorded.marks, profile);
        self.discard(recorded);
    }

    /// Takes back the workspace of commands that will never run.
    pub fn discard(&mut self, recorded: Recorded) {
        let mut workspace = recorded.workspace;
        if workspace.reset().is_ok() {
            self.spare.push(workspace);
        }
    }
}

pub struct Workspace {
    pub device: Arc<Device>,
    /// The buffers that its commands use.
    pub held: Vec<SharedBuffer>,
    descriptor_pools: Vec<vk::DescriptorPool>,
    sets: u32,
    pub timestamps: vk::QueryPool,
    timestamp_capacity: u32,
    command_pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
}

impl Workspace {
    fn new(device: &Arc<Device>) -> Self {
        let (held, descriptor_pools, sets, timestamps, timestamp_capacity, command_pool, commands, fence) =
            Default::default();
        Self {
            device: device.clone(),
            held,
            descriptor_pools,
            sets,
            timestamps,
            timestamp_capacity,
            command_pool,
            commands,
            fence,
        }
    }

    /// A set with these buffers at bindings 0 and up.
    pub fn descriptor_set(
        &mut self,
        layout: vk::DescriptorSetLayout,
        buffers: &[&SharedBuffer],
    ) -> Result<vk::DescriptorSet> {
        faults::before(Call::AllocateSet)?;
        let (vulkan, kind) = (&self.device.vulkan, vk::DescriptorType::STORAGE_BUFFER);
        let pool = (self.sets / SETS_PER_POOL) as usize;
        let whole = |buffer: &&SharedBuffer| {
            [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: buffer.size }]
        };
        let ranges: Vec<_> = buffers.iter().map(whole).collect();
        // SAFETY: each pool has room for its sets at their largest, and the buffers are held below.
        let set = unsafe {
            if pool == self.descriptor_pools.len() {
                let sizes =
                    [vk::DescriptorPoolSize { ty: kind, descriptor_count: SETS_PER_POOL * kernels::most_buffers() }];
                let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
                self.descriptor_pools
                    .push(vulkan.create_descriptor_pool(&info, None).during("vkCreateDescriptorPool")?);
            }
            let layouts = [layout];
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.descriptor_pools[pool])
                .set_layouts(&layouts);
            let set = vulkan.allocate_descriptor_sets(&info).during("vkAllocateDescriptorSets")?[0];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(kind);
            let writes: Vec<_> =
                (0..).zip(&ranges).map(|(binding, range)| write.dst_binding(binding).buffer_info(range)).collect();
            vulkan.update_descriptor_sets(&writes, &[]);
            set
        };
        self.sets += 1;
        self.held.extend(buffers.iter().map(|buffer| (*buffer).clone()));
        Ok(set)
    }

    pub fn reserve_timestamps(&mut self, count: u32) -> Result<()> {
        if count > self.timestamp_capacity {
            faults::before(Call::CreateQueries)?;
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(count.next_power_of_two());
            // SAFETY: nothing has been recorded with this workspace since its last frame ended.
            unsafe {
                let larger = self.device.vulkan.create_query_pool(&info, None).during("vkCreateQueryPool")?;
                self.device.vulkan.destroy_query_pool(std::mem::replace(&mut self.timestamps, larger), None);
            }
            self.timestamp_capacity = info.query_count;
        }
        Ok(())
    }

    /// `marks` has, for each timestamp, the stage that begins there.
    fn charge_times(&self, marks: &[Option<Stage>], profile: &mut Profile) {
        let Some(mask) = self.device.timestamp_mask.filter(|_| !marks.is_empty()) else { return };
        let mut ticks = vec![0u64; marks.len()];
        // SAFETY: the pool has this many queries. Without the flag to wait, the call cannot block.
        let read = unsafe {
            self.device.vulkan.get_query_pool_results(self.timestamps, 0, &mut ticks, vk::QueryResultFlags::TYPE_64)
        };
        for (stage, span) in marks.iter().zip(ticks.windows(2)).filter(|_| read.is_ok()) {
            let nanoseconds =
                (span[1].wrapping_sub(span[0]) & mask) as f64 * f64::from(self.device.limits.timestamp_period);
            if let Some(stage) = stage {
                profile.times.add(*stage, Duration::from_nanos(nanoseconds as u64));
            }
        }
    }

    fn begin_own_commands(&mut self) -> Result<(vk::CommandBuffer, vk::Fence)> {
        faults::before(Call::BeginCommands)?;
        let vulkan = &self.device.vulkan;
        // SAFETY: these objects belong to this workspace, whose last commands have completed.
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

    fn reset(&mut self) -> Result<()> {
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

impl Drop for Workspace {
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
