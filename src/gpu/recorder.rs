//! The one place that writes commands and places barriers.
//!
//! Commands are first listed, which can fail, and then played into a command buffer, which cannot.
//! So an error never leaves half a frame in a renderer's command buffer.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use gpu_allocator::MemoryLocation;

use super::device::Device;
use super::kernels::{Kernel, Pipeline, SLOTS, Slot, Variant};
use super::memory::SharedBuffer;
use super::workspace::{Workshop, Workspace};
use crate::physics::{GROUP_SIZE, GROUPS_PER_ROW, Push};
use crate::{Profile, Result, Stage};

/// A command buffer that someone has vouched for.
pub struct CommandTarget(vk::CommandBuffer);

impl CommandTarget {
    /// # Safety
    /// As for `World::record_frame`.
    pub unsafe fn new(commands: vk::CommandBuffer) -> Self {
        Self(commands)
    }
}

#[derive(Clone, Copy)]
pub enum Size {
    Items(u32),
    /// An entry of the dispatch buffer, which the `plan` kernel fills.
    Launch(u32),
}

enum Command {
    Dispatch { pipeline: Pipeline, set: vk::DescriptorSet, push: Push, size: Size, plans: bool },
    Copy { from: vk::Buffer, to: vk::Buffer, bytes: Range<u64> },
    Zero { buffer: vk::Buffer, ranges: Vec<Range<u64>> },
    Timestamp(u32),
}

pub struct Recorder<'a> {
    workshop: &'a mut Workshop,
    recorded: Recorded,
    bound: [Option<SharedBuffer>; SLOTS],
    pipelines: HashMap<Variant, Pipeline>,
    /// The sets made so far, by kernel and the buffers in them.
    sets: HashMap<Kernel, Vec<(Vec<vk::Buffer>, vk::DescriptorSet)>>,
    /// The step and sizes for the dispatches that follow.
    pub(super) push: Push,
}

/// Listed commands, and everything that must live until they have run.
pub struct Recorded {
    pub(super) workspace: Workspace,
    pub(super) marks: Vec<Option<Stage>>,
    commands: Vec<Command>,
    launches: vk::Buffer,
    uploaded_bytes: u64,
    downloaded_bytes: u64,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(workshop: &'a mut Workshop, workspace: Workspace) -> Self {
        let (marks, commands, launches, uploaded_bytes, downloaded_bytes) = Default::default();
        let recorded = Recorded { workspace, marks, commands, launches, uploaded_bytes, downloaded_bytes };
        Self {
            workshop,
            recorded,
            bound: [const { None }; SLOTS],
            pipelines: HashMap::new(),
            sets: HashMap::new(),
            push: Push::zeroed(),
        }
    }

    pub(super) fn device(&self) -> &Arc<Device> {
        &self.workshop.device
    }

    pub(super) fn bind(&mut self, slot: Slot, buffer: &SharedBuffer) {
        self.bound[slot as usize] = Some(buffer.clone());
        if slot == Slot::Launches {
            self.recorded.launches = buffer.handle;
        }
    }

    pub(super) fn dispatch<const N: usize>(
        &mut self,
        variant: impl Into<Variant>,
        size: Size,
        arguments: [u32; N],
    ) -> Result<()> {
        let variant = variant.into();
        let pipeline = match self.pipelines.get(&variant) {
            Some(pipeline) => *pipeline,
            None => self.workshop.device.pipelines.get(&self.workshop.device, variant)?,
        };
        self.pipelines.insert(variant, pipeline);

        let buffers = variant
            .kernel
            .code()
            .slots
            .iter()
            .map(|slot| self.bound[*slot as usize].as_ref().expect("a kernel's buffers are bound"));
        let handles = buffers.clone().map(|buffer| buffer.handle);
        let sets = self.sets.entry(variant.kernel).or_default();
        let set = match sets.iter().rev().take(4).find(|(known, _)| known.iter().copied().eq(handles.clone())) {
            Some((_, set)) => *set,
            None => {
                let set = self.recorded.workspace.descriptor_set(pipeline.set_layout, &buffers.collect::<Vec<_>>())?;
                sets.push((handles.collect(), set));
                set
            }
        };

        let mut push = self.push;
        push.arguments[..N].copy_from_slice(&arguments);
        self.recorded.commands.push(Command::Dispatch {
            pipeline,
            set,
            push,
            size,
            plans: variant.kernel == Kernel::Plan,
        });
        Ok(())
    }

    pub(super) fn copy(&mut self, from: &SharedBuffer, to: &SharedBuffer, bytes: u64) {
        self.copy_range(from, to, 0..bytes);
    }

    /// To the start of `to`.
    fn copy_range(&mut self, from: &SharedBuffer, to: &SharedBuffer, bytes: Range<u64>) {
        if !bytes.is_empty() {
            self.recorded.workspace.held.extend([from.clone(), to.clone()]);
            self.recorded.commands.push(Command::Copy { from: from.handle, to: to.handle, bytes });
        }
    }

    pub(super) fn zero(&mut self, buffer: &SharedBuffer, ranges: impl IntoIterator<Item = Range<u64>>) {
        let ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        if !ranges.is_empty() {
            self.recorded.workspace.held.push(buffer.clone());
            self.recorded.commands.push(Command::Zero { buffer: buffer.handle, ranges });
        }
    }

    pub(super) fn zero_from(&mut self, buffer: &SharedBuffer, offset: u64) {
        self.zero(buffer, std::iter::once(offset..buffer.size));
    }

    /// A buffer that holds `items`, for the device to read.
    pub(super) fn stage<T: Pod>(&mut self, items: &[T]) -> Result<SharedBuffer> {
        self.recorded.uploaded_bytes += size_of_val(items) as u64;
        self.workshop.pool.filled(&self.workshop.device, bytemuck::cast_slice(items))
    }

    pub(super) fn upload<T: Pod>(&mut self, items: &[T], to: &SharedBuffer) -> Result<()> {
        if !items.is_empty() {
            let staged = self.stage(items)?;
            self.copy(&staged, to, size_of_val(items) as u64);
        }
        Ok(())
    }

    /// A buffer for the device to write and the host to read.
    pub(super) fn inbox(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.recorded.downloaded_bytes += bytes;
        self.mailbox(bytes)
    }

    /// The same, for one that the device fills only as far as it needs to.
    pub(super) fn mailbox(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.workshop.pool.take(&self.workshop.device, bytes, MemoryLocation::GpuToCpu).cloned()
    }

    pub(super) fn download(&mut self, from: &SharedBuffer, bytes: u64) -> Result<SharedBuffer> {
        self.download_range(from, 0..bytes)
    }

    pub(super) fn download_range(&mut self, from: &SharedBuffer, bytes: Range<u64>) -> Result<SharedBuffer> {
        let inbox = self.inbox(bytes.end - bytes.start)?;
        self.copy_range(from, &inbox, bytes);
        Ok(inbox)
    }

    /// A buffer that stays on the device.
    pub(super) fn temporary(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.workshop.pool.take(&self.workshop.device, bytes, MemoryLocation::GpuOnly).cloned()
    }

    pub(super) fn descriptor_set(
        &mut self,
        layout: vk::DescriptorSetLayout,
        buffers: &[&SharedBuffer],
    ) -> Result<vk::DescriptorSet> {
        self.recorded.workspace.descriptor_set(layout, buffers)
    }

    /// Keeps a buffer alive until the commands have completed.
    pub(super) fn hold(&mut self, buffer: &SharedBuffer) {
        self.recorded.workspace.held.push(buffer.clone());
    }

    /// Charges the time from here on to `stage`.
    pub(super) fn mark(&mut self, stage: Option<Stage>) {
        if self.workshop.device.timestamp_mask.is_some() && self.recorded.marks.last() != Some(&stage) {
            self.recorded.commands.push(Command::Timestamp(self.recorded.marks.len() as u32));
            self.recorded.marks.push(stage);
        }
    }

    pub fn finish(mut self) -> Result<Recorded> {
        self.recorded.workspace.reserve_timestamps(self.recorded.marks.len() as u32)?;
        Ok(self.recorded)
    }
}

/// The pipeline stages and accesses on one side of a barrier.
type Scope = (vk::PipelineStageFlags, vk::AccessFlags);

impl Recorded {
    /// Every command waits for the one before. The first waits for all that the queue has done, the
    /// renderer's reads included, and all that follows waits for the last.
    pub fn play(&mut self, target: &CommandTarget, profile: &mut Profile) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        let memory = Access::MEMORY_READ | Access::MEMORY_WRITE;
        let everything: Scope = (Stages::ALL_COMMANDS, memory);
        let shaders: Scope = (Stages::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE);
        let ours: Scope = (Stages::COMPUTE_SHADER | Stages::TRANSFER | Stages::DRAW_INDIRECT, memory);

        let (vulkan, target) = (&self.workspace.device.vulkan, target.0);
        let barrier = |before: Scope, after: Scope| {
            let memory = vk::MemoryBarrier::default().src_access_mask(before.1).dst_access_mask(after.1);
            // SAFETY: the target is recording, outside a render pass.
            unsafe { vulkan.cmd_pipeline_barrier(target, before.0, after.0, Default::default(), &[memory], &[], &[]) };
        };
        if !self.marks.is_empty() {
            // SAFETY: as above, and the pool was sized for the marks.
            unsafe { vulkan.cmd_reset_query_pool(target, self.workspace.timestamps, 0, self.marks.len() as u32) };
        }

        let mut previous = None;
        let mut bound = (vk::Pipeline::null(), vk::DescriptorSet::null());
        for command in &self.commands {
            let plain = matches!(command, Command::Dispatch { plans: false, .. });
            if !matches!(command, Command::Timestamp(_)) {
                match previous.replace(plain) {
                    None => barrier(everything, ours),
                    Some(true) if plain => barrier(shaders, shaders),
                    Some(_) => barrier(ours, ours),
                }
            }
            // SAFETY: as above, and the workspace holds all that the command names.
            unsafe { self.write(target, command, &mut bound) };
            profile.dispatches += u64::from(matches!(command, Command::Dispatch { .. }));
        }
        barrier(ours, (Stages::ALL_COMMANDS | Stages::HOST, memory | Access::HOST_READ));
        profile.uploaded_bytes += self.uploaded_bytes;
        profile.downloaded_bytes += self.downloaded_bytes;
        self.commands = Vec::new();
    }

    unsafe fn write(
        &self,
        target: vk::CommandBuffer,
        command: &Command,
        bound: &mut (vk::Pipeline, vk::DescriptorSet),
    ) {
        const LAUNCH_BYTES: u64 = 16;
        let (vulkan, compute) = (&self.workspace.device.vulkan, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: see `play`.
        unsafe {
            match command {
                Command::Dispatch { pipeline, set, push, size, .. } => {
                    if std::mem::replace(bound, (pipeline.handle, *set)) != *bound {
                        vulkan.cmd_bind_pipeline(target, compute, pipeline.handle);
                        vulkan.cmd_bind_descriptor_sets(target, compute, pipeline.layout, 0, &[*set], &[]);
                    }
                    vulkan.cmd_push_constants(
                        target,
                        pipeline.layout,
                        vk::ShaderStageFlags::COMPUTE,
                        0,
                        bytemuck::bytes_of(push),
                    );
                    match *size {
                        Size::Launch(entry) => {
                            vulkan.cmd_dispatch_indirect(target, self.launches, u64::from(entry) * LAUNCH_BYTES)
                        }
                        Size::Items(items) => {
                            let groups = items.div_ceil(GROUP_SIZE);
                            vulkan.cmd_dispatch(target, groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW), 1);
                        }
                    }
                }
                Command::Copy { from, to, bytes } => vulkan.cmd_copy_buffer(
                    target,
                    *from,
                    *to,
                    &[vk::BufferCopy::default().src_offset(bytes.start).size(bytes.end - bytes.start)],
                ),
                Command::Zero { buffer, ranges } => {
                    ranges.iter().for_each(|range| {
                        vulkan.cmd_fill_buffer(target, *buffer, range.start, range.end - range.start, 0)
                    });
                }
                Command::Timestamp(query) => {
                    vulkan.cmd_write_timestamp(
                        target,
                        vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                        self.workspace.timestamps,
                        *query,
                    );
                }
            }
        }
    }
}
