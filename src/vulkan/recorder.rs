//! Lists commands, which can fail. Playing them into a command buffer then cannot, so an error never leaves
//! half a frame in a renderer's command buffer.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::commands::{Command, Groups, Mark, Recorded};
use super::device::Device;
use super::faults::{self, SilentLoss};
use super::frame_resources::FrameResources;
use super::kernel::{ARGUMENT_WORDS, Binding, KernelCall, KernelCode, PUSH_WORDS, Variant, VariantKey};
use super::memory::{Buffer, BufferPool, SharedBuffer, Sharing};
use super::meter::{self, Reading};
use super::pipelines::Pipeline;
use super::set_layout::SetLayout;
use super::stopwatch;
use crate::Result;
use crate::common::mix;

/// Garbage both as a float and as an index.
const POISON: u32 = 0x7FC5_A5A5;

/// How many workgroups a dispatch has.
#[derive(Clone, Copy)]
pub enum Size<'a> {
    Groups(u32),
    /// An indirect dispatch, whose `VkDispatchIndirectCommand` an earlier kernel writes at `offset`.
    Indirect {
        buffer: &'a SharedBuffer,
        offset: u64,
    },
}

/// A kernel's descriptor sets so far, each with the buffers in it.
type KnownSets = Vec<(Vec<vk::Buffer>, vk::DescriptorSet)>;

/// A point in a list of commands, to which it can be cut back.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    commands: usize,
    first_publishing: Option<usize>,
    marks: usize,
    dispatches: usize,
    uploaded_bytes: u64,
    downloaded_bytes: u64,
}

pub struct Recorder<'a> {
    pool: &'a mut BufferPool,
    pipelines_compiled: &'a mut u64,
    dispatches: usize,
    recorded: Recorded,
    /// The bound buffers, indexed by `Binding::source`.
    bound: Vec<Option<SharedBuffer>>,
    pipelines: HashMap<VariantKey, Pipeline>,
    sets: HashMap<&'static str, KnownSets>,
    push: [u32; PUSH_WORDS],
}

fn bound<'a>(buffers: &'a [Option<SharedBuffer>], binding: &Binding) -> &'a SharedBuffer {
    buffers[binding.source].as_ref().expect("a kernel's buffers are bound")
}

impl<'a> Recorder<'a> {
    pub(super) fn new(pool: &'a mut BufferPool, resources: FrameResources, pipelines_compiled: &'a mut u64) -> Self {
        let recorded = Recorded::new(resources);
        Self {
            pool,
            pipelines_compiled,
            dispatches: 0,
            recorded,
            bound: Vec::new(),
            pipelines: HashMap::new(),
            sets: HashMap::new(),
            push: [0; _],
        }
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
        let pipeline = self.pipeline(&call.variant)?;
        if faults::instrument().is_some() {
            return self.dispatch_metered(call, pipeline, size);
        }
        let set = self.kernel_set(call.variant.code, pipeline)?;
        self.list_dispatch(call, pipeline, set, size);
        Ok(())
    }

    fn dispatch_metered(&mut self, call: KernelCall, pipeline: Pipeline, size: Size) -> Result<()> {
        let code = call.variant.code;
        let starts = meter::lay_out_marks(code.bindings.iter().map(|binding| bound(&self.bound, binding)));
        let bytes = u64::from(starts[code.bindings.len()]) * size_of::<u32>() as u64;
        let marks = self.temporary(bytes)?;
        self.zero_from(&marks, 0);
        self.upload(&starts, &marks)?;
        let own = code.bindings.iter().map(|binding| (binding.descriptor_type, bound(&self.bound, binding)));
        let buffers: Vec<_> = own.chain([(vk::DescriptorType::STORAGE_BUFFER, &marks)]).collect();
        let set = self.recorded.resources.descriptor_set(pipeline.set_layout, &buffers)?;
        self.list_dispatch(call, pipeline, set, size);
        let reading = Reading { code, label: self.label(), starts, marks: self.download(&marks, bytes)? };
        meter::READINGS.with_borrow_mut(|readings| readings.push(reading));
        Ok(())
    }

    fn list_dispatch(&mut self, call: KernelCall, pipeline: Pipeline, set: vk::DescriptorSet, size: Size) {
        let groups = match size {
            Size::Groups(count) => {
                let row = self.device().tuning().groups_per_row;
                Groups::Direct([count.min(row), count.div_ceil(row)])
            }
            Size::Indirect { buffer, offset } => {
                self.hold(buffer);
                Groups::Indirect { buffer: buffer.handle, offset }
            }
        };
        if stopwatch::is_running() && self.label().is_some() {
            self.list_timestamp(Mark { label: self.label(), dispatch: Some(call.variant) });
        }
        let mut push = self.push;
        push[PUSH_WORDS - ARGUMENT_WORDS..].copy_from_slice(&call.arguments);
        let writes_dispatches = call.variant.code.writes_dispatches;
        self.recorded.commands.push(Command::Dispatch { pipeline, set, push, groups, writes_dispatches });
        self.dispatches += 1;
    }

    /// The commands from here on may write buffers that the renderer is still drawing from. Only the first call counts.
    pub fn begin_publishing(&mut self) {
        self.recorded.first_publishing.get_or_insert(self.recorded.commands.len());
    }

    /// How many dispatches have been listed.
    pub fn dispatches(&self) -> usize {
        self.dispatches
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let Recorded { commands, marks, uploaded_bytes, downloaded_bytes, .. } = &self.recorded;
        Checkpoint {
            commands: commands.len(),
            first_publishing: self.recorded.first_publishing,
            marks: marks.len(),
            dispatches: self.dispatches,
            uploaded_bytes: *uploaded_bytes,
            downloaded_bytes: *downloaded_bytes,
        }
    }

    /// Forgets the commands since a checkpoint. What they bound stays bound.
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.recorded.commands.truncate(checkpoint.commands);
        self.recorded.first_publishing = checkpoint.first_publishing;
        self.recorded.marks.truncate(checkpoint.marks);
        self.recorded.uploaded_bytes = checkpoint.uploaded_bytes;
        self.recorded.downloaded_bytes = checkpoint.downloaded_bytes;
        self.dispatches = checkpoint.dispatches;
    }

    fn pipeline(&mut self, variant: &Variant) -> Result<Pipeline> {
        if let Some(pipeline) = self.pipelines.get(&variant.key()) {
            return Ok(*pipeline);
        }
        let pipeline = self.recorded.resources.device.pipeline(variant, self.pipelines_compiled)?;
        self.pipelines.insert(variant.key(), pipeline);
        Ok(pipeline)
    }

    /// A descriptor set of the bound buffers. A kernel mostly alternates among a few, so recent sets are reused.
    fn kernel_set(&mut self, code: &KernelCode, pipeline: Pipeline) -> Result<vk::DescriptorSet> {
        const RECENT_SETS: usize = 4;
        let bound = |binding: &Binding| bound(&self.bound, binding);
        let handles = code.bindings.iter().map(|binding| bound(binding).handle);
        let sets = self.sets.entry(code.name).or_default();
        let mut recent = sets.iter().rev().take(RECENT_SETS);
        if let Some((_, set)) = recent.find(|(known, _)| known.iter().copied().eq(handles.clone())) {
            return Ok(*set);
        }
        let buffers: Vec<_> = code.bindings.iter().map(|binding| (binding.descriptor_type, bound(binding))).collect();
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
        self.copy_range(from, to, 0..bytes, 0);
    }

    fn copy_range(&mut self, from: &SharedBuffer, to: &SharedBuffer, bytes: Range<u64>, to_offset: u64) {
        if !bytes.is_empty() {
            self.recorded.resources.held.extend([from.clone(), to.clone()]);
            self.recorded.commands.push(Command::Copy { from: from.handle, to: to.handle, bytes, to_offset });
        }
    }

    pub fn zero(&mut self, buffer: &SharedBuffer, ranges: impl IntoIterator<Item = Range<u64>>) {
        self.fill(buffer, 0, ranges);
    }

    fn fill(&mut self, buffer: &SharedBuffer, word: u32, ranges: impl IntoIterator<Item = Range<u64>>) {
        let ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        if !ranges.is_empty() {
            self.recorded.resources.held.push(buffer.clone());
            self.recorded.commands.push(Command::Fill { buffer: buffer.handle, word, ranges });
        }
    }

    pub fn zero_from(&mut self, buffer: &SharedBuffer, offset: u64) {
        self.zero(buffer, std::iter::once(offset..buffer.size));
    }

    fn poison(&mut self, buffer: &SharedBuffer) {
        self.fill(buffer, POISON, std::iter::once(0..buffer.size));
    }

    /// Passes on a buffer whose contents are undefined.
    fn uninitialised(&mut self, buffer: SharedBuffer) -> SharedBuffer {
        if self.device().tuning().poisons_buffers {
            self.poison(&buffer);
        }
        buffer
    }

    /// A device-local buffer that outlives this frame. Its contents are undefined.
    pub fn new_buffer(&mut self, name: &str, bytes: u64, sharing: Sharing) -> Result<SharedBuffer> {
        let buffer = Buffer::new(self.device(), name, bytes, MemoryLocation::GpuOnly, sharing)?;
        Ok(self.uninitialised(buffer))
    }

    fn pooled(&mut self, bytes: u64, location: MemoryLocation) -> Result<SharedBuffer> {
        let buffer = self.pool.take(&self.recorded.resources.device, bytes, location)?.clone();
        Ok(self.uninitialised(buffer))
    }

    /// A staging buffer that holds `items`, for the device to read.
    pub fn stage<T: Pod>(&mut self, items: &[T]) -> Result<SharedBuffer> {
        self.recorded.uploaded_bytes += size_of_val(items) as u64;
        self.pool.filled(&self.recorded.resources.device, bytemuck::cast_slice(items))
    }

    pub fn upload<T: Pod>(&mut self, items: &[T], to: &SharedBuffer) -> Result<()> {
        self.upload_at(items, to, 0)
    }

    /// `offset` is in bytes.
    pub fn upload_at<T: Pod>(&mut self, items: &[T], to: &SharedBuffer, offset: u64) -> Result<()> {
        if !items.is_empty() {
            let staged = self.stage(items)?;
            self.copy_range(&staged, to, 0..size_of_val(items) as u64, offset);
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
        self.pooled(bytes, MemoryLocation::GpuToCpu)
    }

    pub fn download(&mut self, from: &SharedBuffer, bytes: u64) -> Result<SharedBuffer> {
        self.download_range(from, 0..bytes)
    }

    pub fn download_range(&mut self, from: &SharedBuffer, bytes: Range<u64>) -> Result<SharedBuffer> {
        let readback_buffer = self.readback_buffer(bytes.end - bytes.start)?;
        self.copy_range(from, &readback_buffer, bytes, 0);
        Ok(readback_buffer)
    }

    /// A device-local buffer for this frame.
    pub fn temporary(&mut self, bytes: u64) -> Result<SharedBuffer> {
        self.pooled(bytes, MemoryLocation::GpuOnly)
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
        if self.device().timestamp_mask().is_some() && self.label() != label {
            self.list_timestamp(Mark { label, dispatch: None });
        }
    }

    /// What the time is being charged to.
    fn label(&self) -> Option<usize> {
        self.recorded.marks.last()?.label
    }

    fn list_timestamp(&mut self, mark: Mark) {
        self.recorded.commands.push(Command::Timestamp(self.recorded.marks.len() as u32));
        self.recorded.marks.push(mark);
    }

    /// Ends the list with the command that shows it to have run.
    pub fn finish(mut self) -> Result<Recorded> {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let loss = faults::silent_loss();
        if loss == Some(SilentLoss::Scribbles) {
            let held = self.recorded.resources.held.clone();
            held.iter().filter(|each| each.location == MemoryLocation::GpuToCpu).for_each(|each| self.poison(each));
        }
        // Mixed, so that nothing else that the buffer has held is likely to match.
        let serial = mix(0, SERIALS.fetch_add(1, Relaxed));
        let receipt = self.sparse_readback_buffer(size_of_val(&serial) as u64)?;
        self.update(&receipt, &serial);
        self.recorded.receipt = Some((receipt, serial));
        if loss == Some(SilentLoss::Skips) {
            self.recorded.commands.clear();
            self.recorded.first_publishing = None;
        }
        self.recorded.resources.reserve_timestamps(self.recorded.marks.len() as u32)?;
        Ok(self.recorded)
    }
}
