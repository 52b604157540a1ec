//! Lists commands, which can fail. Playing them into a command buffer then cannot, so an error never leaves
//! half a frame in a renderer's command buffer.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::commands::{Command, Groups, Recorded};
use super::device::Device;
use super::frame_resources::FrameResources;
use super::memory::{BufferPool, SharedBuffer};
use super::pipelines::{ARGUMENT_WORDS, Binding, KernelCall, PUSH_WORDS, Pipeline, PipelineKey};
use super::set_layout::SetLayout;
use crate::Result;

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub enum Size<'a> {
    Groups {
        columns: u32,
        rows: u32,
    },
    /// An indirect dispatch, whose `VkDispatchIndirectCommand` an earlier kernel writes at `offset`.
    Indirect {
        buffer: &'a SharedBuffer,
        offset: u64,
    },
}

/// A kernel's descriptor sets so far, each with the buffers in it.
type KnownSets = Vec<(Vec<vk::Buffer>, vk::DescriptorSet)>;

pub struct Recorder<'a> {
    pool: &'a mut BufferPool,
    recorded: Recorded,
    /// The bound buffers, indexed by `Binding::source`.
    bound: Vec<Option<SharedBuffer>>,
    pipelines: HashMap<PipelineKey, Pipeline>,
    sets: HashMap<&'static str, KnownSets>,
    push: [u32; PUSH_WORDS],
}

impl<'a> Recorder<'a> {
    pub(super) fn new(pool: &'a mut BufferPool, resources: FrameResources) -> Self {
        let recorded = Recorded::new(resources);
        Self { pool, recorded, bound: Vec::new(), pipelines: HashMap::new(), sets: HashMap::new(), push: [0; _] }
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.recorded.resources.device
    }

    /// Binds a buffer to every binding with this source, for the dispatches that follow.
    pub fn bind(&mut self, source: impl Into<usize>, buffer: &SharedBuffer) {
        let source = source.into();
        self.bound.resize(self.bound.len().max(source + 1), None);
        self.bound[source] = Some(buffer.clone());
    }

    /// Sets the first part of the push constants, for the dispatches that follow.
    pub fn set_common_constants(&mut self, words: [u32; PUSH_WORDS - ARGUMENT_WORDS]) {
        self.push[..words.len()].copy_from_slice(&words);
    }

    pub fn dispatch(&mut self, call: impl Into<KernelCall>, size: Size) -> Result<()> {
        let call = call.into();
        let pipeline = self.pipeline(&call)?;
        let set = self.kernel_set(&call, pipeline)?;
        let groups = match size {
            Size::Groups { columns, rows } => Groups::Direct([columns, rows]),
            Size::Indirect { buffer, offset } => {
                self.hold(buffer);
                Groups::Indirect { buffer: buffer.handle, offset }
            }
        };
        let mut push = self.push;
        push[PUSH_WORDS - ARGUMENT_WORDS..].copy_from_slice(&call.arguments);
        let writes_dispatches = call.writes_dispatches;
        self.recorded.commands.push(Command::Dispatch { pipeline, set, push, groups, writes_dispatches });
        Ok(())
    }

    fn pipeline(&mut self, call: &KernelCall) -> Result<Pipeline> {
        if let Some(pipeline) = self.pipelines.get(&call.pipeline_key()) {
            return Ok(*pipeline);
        }
        let pipeline = self.device().pipeline(call)?;
        self.pipelines.insert(call.pipeline_key(), pipeline);
        Ok(pipeline)
    }

    /// A descriptor set of the bound buffers. A kernel mostly alternates among a few, so recent sets are reused.
    fn kernel_set(&mut self, call: &KernelCall, pipeline: Pipeline) -> Result<vk::DescriptorSet> {
        const RECENT_SETS: usize = 4;
        let bound = |binding: &Binding| self.bound[binding.source].as_ref().expect("a kernel's buffers are bound");
        let handles = call.code.bindings.iter().map(|binding| bound(binding).handle);
        let sets = self.sets.entry(call.code.name).or_default();
        let mut recent = sets.iter().rev().take(RECENT_SETS);
        if let Some((_, set)) = recent.find(|(known, _)| known.iter().copied().eq(handles.clone())) {
            return Ok(*set);
        }
        let buffers: Vec<_> =
            call.code.bindings.iter().map(|binding| (binding.descriptor_type, bound(binding))).collect();
        let set = self.recorded.resources.descriptor_set(pipeline.set_layout, &buffers)?;
        sets.push((handles.collect(), set));
        Ok(set)
    }

    /// Writes a small record to the start of a buffer. Like push constants, it travels in the command buffer.
    pub fn update<T: Pod>(&mut self, buffer: &SharedBuffer, record: &T) {
        self.hold(buffer);
        self.recorded
            .commands
            .push(Command::Update { buffer: buffer.handle, bytes: bytemuck::bytes_of(record).into() });
    }

    pub fn copy(&mut self, from: &SharedBuffer, to: &SharedBuffer, bytes: u64) {
        self.copy_range(from, to, 0..bytes);
    }

    /// Copies a range of `from` to the start of `to`.
    fn copy_range(&mut self, from: &SharedBuffer, to: &SharedBuffer, bytes: Range<u64>) {
        if !bytes.is_empty() {
            self.recorded.resources.held.extend([from.clone(), to.clone()]);
            self.recorded.commands.push(Command::Copy { from: from.handle, to: to.handle, bytes });
        }
    }

    pub fn zero(&mut self, buffer: &SharedBuffer, ranges: impl IntoIterator<Item = Range<u64>>) {
        let ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        if !ranges.is_empty() {
            self.recorded.resources.held.push(buffer.clone());
            self.recorded.commands.push(Command::Zero { buffer: buffer.handle, ranges });
        }
    }

    pub fn zero_from(&mut self, buffer: &SharedBuffer, offset: u64) {
        self.zero(buffer, std::iter::once(offset..buffer.size));
    }

    /// A staging buffer that holds `items`, for the device to read.
    pub fn stage<T: Pod>(&mut self, items: &[T]) -> Result<SharedBuffer> {
        self.recorded.uploaded_bytes += size_of_val(items) as u64;
        self.pool.filled(&self.recorded.resources.device, bytemuck::cast_slice(items))
    }

    pub fn upload<T: Pod>(&mut self, items: &[T], to: &SharedBuffer) -> Result<()> {
        if !items.is_empty() {
            let staged = self.stage(items)?;
            self.copy(&staged, to, size_of_val(items) as u64);
        }
        Ok(())
    }

    /// A buffer for the device to write and the host to read.
    pub fn readback_buffer(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.recorded.downloaded_bytes += bytes;
        self.sparse_readback_buffer(bytes)
    }

    /// A readback buffer that the device fills only as far as it needs to, so that its size counts for no traffic.
    pub fn sparse_readback_buffer(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.pool.take(&self.recorded.resources.device, bytes, MemoryLocation::GpuToCpu).cloned()
    }

    pub fn download(&mut self, from: &SharedBuffer, bytes: u64) -> Result<SharedBuffer> {
        self.download_range(from, 0..bytes)
    }

    pub fn download_range(&mut self, from: &SharedBuffer, bytes: Range<u64>) -> Result<SharedBuffer> {
        let readback_buffer = self.readback_buffer(bytes.end - bytes.start)?;
        self.copy_range(from, &readback_buffer, bytes);
        Ok(readback_buffer)
    }

    /// A device-local buffer for this frame.
    pub fn temporary(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.pool.take(&self.recorded.resources.device, bytes, MemoryLocation::GpuOnly).cloned()
    }

    pub fn descriptor_set(&mut self, layout: &SetLayout, buffers: &[&SharedBuffer]) -> Result<vk::DescriptorSet> {
        let buffers: Vec<_> = buffers.iter().map(|buffer| (vk::DescriptorType::STORAGE_BUFFER, *buffer)).collect();
        self.recorded.resources.descriptor_set(layout.handle, &buffers)
    }

    /// Keeps a buffer alive until the commands have completed.
    pub fn hold(&mut self, buffer: &SharedBuffer) {
        self.recorded.resources.held.push(buffer.clone());
    }

    /// Charges the time from here on to `label`.
    pub fn mark(&mut self, label: Option<usize>) {
        if self.device().timestamp_mask.is_some() && self.recorded.marks.last() != Some(&label) {
            self.recorded.commands.push(Command::Timestamp(self.recorded.marks.len() as u32));
            self.recorded.marks.push(label);
        }
    }

    pub fn finish(mut self) -> Result<Recorded> {
        self.recorded.resources.reserve_timestamps(self.recorded.marks.len() as u32)?;
        Ok(self.recorded)
    }
}
