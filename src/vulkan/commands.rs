//! Listed commands, and the one place that writes them into a command buffer and places barriers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stages};

use super::frame_resources::FrameResources;
use super::kernel::{PUSH_WORDS, Variant};
use super::memory::SharedBuffer;
use super::pipelines::Pipeline;
use super::stopwatch;

/// A command buffer that is known to be recording, outside a render pass.
pub struct CommandTarget(vk::CommandBuffer);

impl CommandTarget {
    /// # Safety
    /// `commands` must be a primary command buffer that is recording, outside a render pass. It is submitted at most
    /// once, to the device's queue and in the order of recording. The `Recorded` must outlive its execution.
    pub unsafe fn new(commands: vk::CommandBuffer) -> Self {
        Self(commands)
    }
}

/// Running totals of what has been asked of a device.
#[derive(Default)]
pub struct Usage {
    pub dispatches: u64,
    pub submissions: u64,
    /// Those compiled for the devices that the world had before its present one.
    pub earlier_pipelines: u64,
    pub uploaded_bytes: u64,
    pub downloaded_bytes: u64,
    /// Device time, by the label given to `Recorder::mark`.
    pub times: BTreeMap<usize, Duration>,
}

pub enum Groups {
    Direct([u32; 2]),
    Indirect { buffer: vk::Buffer, offset: u64 },
}

pub enum Command {
    Dispatch {
        pipeline: Pipeline,
        set: vk::DescriptorSet,
        push: [u32; PUSH_WORDS],
        groups: Groups,
        writes_dispatches: bool,
    },
    Copy {
        from: vk::Buffer,
        to: vk::Buffer,
        bytes: Range<u64>,
        to_offset: u64,
    },
    Update {
        buffer: vk::Buffer,
        bytes: Vec<u8>,
    },
    Fill {
        buffer: vk::Buffer,
        word: u32,
        ranges: Vec<Range<u64>>,
    },
    Timestamp(u32),
}

/// The work that begins at a timestamp.
#[derive(Clone, Copy)]
pub struct Mark {
    /// See `Recorder::mark`.
    pub label: Option<usize>,
    /// Its one dispatch, if each is timed.
    pub dispatch: Option<Variant>,
}

/// Listed commands, and everything that must live until they have run.
pub struct Recorded {
    pub(super) resources: FrameResources,
    pub(super) commands: Vec<Command>,
    /// The index of the first command that may write what the renderer draws from, if any does.
    pub(super) first_publishing: Option<usize>,
    /// One for each timestamp.
    pub(super) marks: Vec<Mark>,
    pub(super) uploaded_bytes: u64,
    pub(super) downloaded_bytes: u64,
    /// The buffer to which the last command writes a number, and that number.
    pub(super) receipt: Option<(SharedBuffer, u64)>,
}

/// The pipeline stages and accesses on one side of a barrier.
type Scope = (Stages, Access);

const MEMORY: Access = Access::from_raw(Access::MEMORY_READ.as_raw() | Access::MEMORY_WRITE.as_raw());

/// The barrier between two commands. Some GPUs flush their colour and depth caches for one that names transfers or
/// all memory, so those between dispatches name neither.
fn barrier_between(earlier: &Command, later: &Command) -> [Scope; 2] {
    let shaders = (Stages::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE);
    let indirect = (shaders.0 | Stages::DRAW_INDIRECT, shaders.1 | Access::INDIRECT_COMMAND_READ);
    match (earlier, later) {
        (Command::Dispatch { writes_dispatches: wrote, .. }, Command::Dispatch { writes_dispatches: writes, .. }) => {
            [if *writes { indirect } else { shaders }, if *wrote { indirect } else { shaders }]
        }
        _ => [own_scope(); 2],
    }
}

/// All that the engine's commands do.
fn own_scope() -> Scope {
    (Stages::COMPUTE_SHADER | Stages::TRANSFER | Stages::DRAW_INDIRECT, MEMORY)
}

impl Recorded {
    pub(super) fn new(resources: FrameResources) -> Self {
        Self {
            resources,
            commands: Vec::new(),
            first_publishing: None,
            marks: Vec::new(),
            uploaded_bytes: 0,
            downloaded_bytes: 0,
            receipt: None,
        }
    }

    /// Whether the commands have run to their end. After a loss, a fence may report success although they have not.
    pub fn has_run(&self) -> bool {
        self.receipt.as_ref().is_some_and(|(buffer, serial)| buffer.read::<u64>(1)[0] == *serial)
    }

    /// Adds the timestamps' spans to `usage`. The commands must have completed.
    pub(super) fn charge_times(&self, usage: &mut Usage) {
        for (mark, span) in self.marks.iter().zip(self.resources.spans(self.marks.len())) {
            if let Some(label) = mark.label {
                *usage.times.entry(label).or_default() += span;
            }
            if let Some(variant) = mark.dispatch {
                stopwatch::note_lap(variant, span);
            }
        }
    }

    /// Writes the commands into `target`. With `publishing`, those from the first that publishes go there instead.
    pub fn play(&mut self, target: &CommandTarget, publishing: Option<&CommandTarget>, usage: &mut Usage) {
        if !self.marks.is_empty() {
            let vulkan = &self.resources.device.vulkan;
            // SAFETY: the target is recording, outside a render pass, and the pool was sized for the marks.
            unsafe { vulkan.cmd_reset_query_pool(target.0, self.resources.timestamps, 0, self.marks.len() as u32) };
        }
        let commands = std::mem::take(&mut self.commands);
        match publishing.zip(self.first_publishing) {
            Some((publishing, first)) => {
                self.play_into(target, &commands[..first]);
                self.play_into(publishing, &commands[first..]);
            }
            None => self.play_into(target, &commands),
        }
        usage.dispatches += commands.iter().filter(|each| matches!(each, Command::Dispatch { .. })).count() as u64;
        usage.uploaded_bytes += self.uploaded_bytes;
        usage.downloaded_bytes += self.downloaded_bytes;
    }

    /// Puts a barrier between each command and the next. The first waits for all that the queue has done, the
    /// renderer's reads included, and all that follows waits for the last.
    fn play_into(&self, &CommandTarget(target): &CommandTarget, commands: &[Command]) {
        let vulkan = &self.resources.device.vulkan;
        let barrier = |[before, after]: [Scope; 2]| {
            let memory = vk::MemoryBarrier::default().src_access_mask(before.1).dst_access_mask(after.1);
            // SAFETY: the target is recording, outside a render pass.
            unsafe { vulkan.cmd_pipeline_barrier(target, before.0, after.0, Default::default(), &[memory], &[], &[]) };
        };
        let mut previous = None;
        let mut bound = (vk::Pipeline::null(), vk::DescriptorSet::null());
        for command in commands {
            if !matches!(command, Command::Timestamp(_)) {
                barrier(match previous.replace(command) {
                    None => [(Stages::ALL_COMMANDS, MEMORY), own_scope()],
                    Some(previous) => barrier_between(previous, command),
                });
            }
            // SAFETY: as above, and `resources` holds all that the command names.
            unsafe { self.write(target, command, &mut bound) };
        }
        barrier([own_scope(), (Stages::ALL_COMMANDS | Stages::HOST, MEMORY | Access::HOST_READ)]);
    }

    unsafe fn write(
        &self,
        target: vk::CommandBuffer,
        command: &Command,
        bound: &mut (vk::Pipeline, vk::DescriptorSet),
    ) {
        let vulkan = &self.resources.device.vulkan;
        let compute = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: see `play_into`.
        unsafe {
            match command {
                Command::Dispatch { pipeline, set, push, groups, .. } => {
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
                    match *groups {
                        Groups::Direct([columns, rows]) => vulkan.cmd_dispatch(target, columns, rows, 1),
                        Groups::Indirect { buffer, offset } => vulkan.cmd_dispatch_indirect(target, buffer, offset),
                    }
                }
                Command::Copy { from, to, bytes, to_offset } => vulkan.cmd_copy_buffer(
                    target,
                    *from,
                    *to,
                    &[vk::BufferCopy::default()
                        .src_offset(bytes.start)
                        .dst_offset(*to_offset)
                        .size(bytes.end - bytes.start)],
                ),
                Command::Update { buffer, bytes } => vulkan.cmd_update_buffer(target, *buffer, 0, bytes),
                Command::Fill { buffer, word, ranges } => {
                    ranges.iter().for_each(|range| {
                        vulkan.cmd_fill_buffer(target, *buffer, range.start, range.end - range.start, *word)
                    });
                }
                Command::Timestamp(query) => {
                    vulkan.cmd_write_timestamp(
                        target,
                        vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                        self.resources.timestamps,
                        *query,
                    );
                }
            }
        }
    }
}
