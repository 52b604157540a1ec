//! A renderer's settings, its request for a frame, and the frame's results.

use ash::vk;

use crate::common::limits;
use crate::engine::FrameNumber;
use crate::gpu::draw::{DrawConfig, MeshRange};
use crate::{BodyId, DebugLines, DrawBuffers, Query, Ray, Result, Shape, Stats};

/// How a renderer uses a world; see [`World::set_render_config`](crate::World::set_render_config).
#[derive(Clone, Debug)]
#[must_use]
pub struct RenderConfig {
    pub(super) frames_in_flight: u32,
    pub(super) catch_up_steps: u32,
    pub(super) draw: DrawConfig,
}

impl Default for RenderConfig {
    fn default() -> Self {
        Self { frames_in_flight: 3, catch_up_steps: 4, draw: DrawConfig::default() }
    }
}

impl RenderConfig {
    /// How many frames may be recorded and not yet completed, from 1 to 3. Recording one more is an
    /// error, which catches a forgotten frame. Default: 3.
    pub fn frames_in_flight(self, frames: u32) -> Self {
        Self { frames_in_flight: frames, ..self }
    }

    /// How many owed steps a frame may take on top of its own, from 1 to 1,024. Default: 4.
    pub fn catch_up_steps(self, steps: u32) -> Self {
        Self { catch_up_steps: steps, ..self }
    }

    /// The mesh that a shape's [draw command](DrawBuffers::draw_command) draws. With a `vertex_offset` of zero, the
    /// command also serves `vkCmdDrawIndirect`, and the other two arguments then count vertices. Default: nothing.
    pub fn mesh(mut self, shape: Shape, index_count: u32, first_index: u32, vertex_offset: i32) -> Self {
        self.draw.meshes[shape.index()] = MeshRange { index_count, first_index, vertex_offset };
        self
    }

    /// The mesh that the [draw command of a key](DrawBuffers::keyed_draw_command) draws, given as for
    /// [`mesh`](Self::mesh). Keep keys small: each up to the highest takes 32 bytes. Default: none.
    pub fn keyed_mesh(mut self, key: u16, index_count: u32, first_index: u32, vertex_offset: i32) -> Self {
        let meshes = &mut self.draw.keyed_meshes;
        meshes.resize(meshes.len().max(usize::from(key) + 1), MeshRange::default());
        meshes[usize::from(key)] = MeshRange { index_count, first_index, vertex_offset };
        self
    }

    /// Provides a buffer into which the renderer's shaders can write forces. What it holds when a
    /// frame with steps is recorded acts in all those steps, and is then cleared. Default: off.
    pub fn forces(mut self, enabled: bool) -> Self {
        self.draw.forces = enabled;
        self
    }

    /// The mesh that a [particle draw command](DrawBuffers::particle_draw_command) draws, given as for
    /// [`mesh`](Self::mesh). With one, each frame writes the particles out, which takes 48 bytes for each slot.
    /// Default: none.
    pub fn particle_mesh(mut self, index_count: u32, first_index: u32, vertex_offset: i32) -> Self {
        self.draw.particle_mesh = Some(MeshRange { index_count, first_index, vertex_offset });
        self
    }

    pub(super) fn checked(self) -> Result<Self> {
        limits::count("frames_in_flight", self.frames_in_flight.into(), 1..=3)?;
        limits::count("catch_up_steps", self.catch_up_steps.into(), 1..=super::STEPS_AT_ONCE)?;
        Ok(self)
    }
}

/// What one frame is to do; see [`World::record_frame`](crate::World::record_frame).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FrameRequest {
    pub(super) dt: f32,
    pub(super) steps: u32,
    pub(super) bodies: Vec<BodyId>,
    pub(super) stats: bool,
    pub(super) joints: bool,
    pub(super) rays: Vec<Ray>,
    pub(super) queries: Vec<Query>,
    pub(super) contacts: Vec<BodyId>,
    pub(super) awake: bool,
    pub(super) hits: bool,
    pub(super) snapshot: bool,
    /// With their blend.
    pub(super) debug_lines: Option<(DebugLines, f32)>,
}

impl FrameRequest {
    /// A request for up to 1,024 steps of `dt` seconds. With none, the frame still applies edits and can be drawn.
    pub fn new(dt: f32, steps: u32) -> Self {
        Self {
            dt,
            steps,
            bodies: Vec::new(),
            stats: false,
            joints: false,
            rays: Vec::new(),
            queries: Vec::new(),
            contacts: Vec::new(),
            awake: false,
            hits: false,
            snapshot: false,
            debug_lines: None,
        }
    }

    /// Reads these bodies back after the steps. [`World::body`](crate::World::body) has them once
    /// the frame has completed.
    pub fn read_bodies(mut self, bodies: impl IntoIterator<Item = BodyId>) -> Self {
        self.bodies.extend(bodies);
        self
    }

    /// Casts up to 1,048,576 rays after the steps, at the bodies as the frame draws them, and leaves their
    /// hits in [`DrawBuffers::ray_hits`] for the renderer's shaders.
    pub fn cast_rays(mut self, rays: impl IntoIterator<Item = Ray>) -> Self {
        self.rays.extend(rays);
        self
    }

    /// Answers up to 1,048,576 shape casts, overlaps and nearest points after the steps, and leaves their results in
    /// [`DrawBuffers::query_results`] for the renderer's shaders.
    pub fn queries(mut self, queries: impl IntoIterator<Item = Query>) -> Self {
        self.queries.extend(queries);
        self
    }

    /// Reads back what the frame's rays and queries find, into [`World::frame_hits`](crate::World::frame_hits) and
    /// [`World::frame_queries`](crate::World::frame_queries).
    pub fn read_hits(self, wanted: bool) -> Self {
        Self { hits: wanted, ..self }
    }

    /// Reads back every body and joint that has changed since they were last read this way, or by a blocking step. All
    /// of [`World::body`](crate::World::body) and the queries are then as of this frame. It takes 68 bytes for each
    /// such body and 84 for each joint, and none for what is at rest.
    pub fn read_awake(self, wanted: bool) -> Self {
        Self { awake: wanted, ..self }
    }

    /// Reads back the contacts of these bodies after the steps, into
    /// [`World::frame_contacts`](crate::World::frame_contacts).
    pub fn read_contacts(mut self, bodies: impl IntoIterator<Item = BodyId>) -> Self {
        self.contacts.extend(bodies);
        self
    }

    /// Asks for a snapshot of the world after the frame's steps, which
    /// [`World::drain_snapshots`](crate::World::drain_snapshots) has once the frame is completed. If those steps are
    /// owed, it comes with the frame that takes them.
    pub fn snapshot(self, wanted: bool) -> Self {
        Self { snapshot: wanted, ..self }
    }

    /// Writes debug lines into [`DrawBuffers::debug_vertices`] after the steps; see `docs/debugging.md`. `blend` is
    /// that with which the frame draws its bodies, from 0 at the previous step to 1 at the current one.
    pub fn debug_lines(self, lines: DebugLines, blend: f32) -> Self {
        Self { debug_lines: Some((lines, blend)), ..self }
    }

    /// Reads back every joint's force and torque, for [`World::joint`](crate::World::joint).
    pub fn read_joints(self, wanted: bool) -> Self {
        Self { joints: wanted, ..self }
    }

    /// Reads the world's totals back after the steps, into [`Readback::stats`] and
    /// [`World::particle_stats`](crate::World::particle_stats).
    pub fn read_stats(self, wanted: bool) -> Self {
        Self { stats: wanted, ..self }
    }
}

/// A recorded frame. Give it back through [`World::complete_frame`](crate::World::complete_frame)
/// or [`World::discard_frame`](crate::World::discard_frame); its Vulkan objects live until then.
#[derive(Debug)]
#[must_use = "a frame must be completed or discarded"]
pub struct Frame {
    pub(super) world: u64,
    pub(super) number: FrameNumber,
    pub(super) buffers: DrawBuffers,
    pub(super) descriptor_set: vk::DescriptorSet,
    pub(super) steps_owed: u32,
}

impl Frame {
    /// A set of this frame's buffers, as [`GLSL_INCLUDE`](crate::GLSL_INCLUDE) declares them, with
    /// the layout [`GpuPhysics::descriptor_set_layout`](crate::GpuPhysics::descriptor_set_layout).
    pub fn descriptor_set(&self) -> vk::DescriptorSet {
        self.descriptor_set
    }

    /// The frame's draw buffers and draw commands.
    pub fn buffers(&self) -> &DrawBuffers {
        &self.buffers
    }

    /// Steps that have been asked for and that this frame's draws will not show. Later frames take
    /// them. There are some after a discarded frame, an overflow, a move to the CPU, or a request for more
    /// than one submission may hold.
    ///
    /// An overflow is known only once its frame has completed, so it shows here from the next frame recorded.
    /// [`Readback::steps_owed`] has it for the frames that it held up.
    pub fn steps_owed(&self) -> u32 {
        self.steps_owed
    }
}

/// What a completed frame brought back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readback {
    /// How many steps the world had taken in what the frame drew and read.
    pub step: u64,
    /// The steps asked for up to this frame that it did not show. Unlike [`Frame::steps_owed`], this counts those
    /// that an overflow cancelled on the device.
    pub steps_owed: u32,
    /// The world's statistics, if they were [asked for](FrameRequest::read_stats). The count of all bodies is that
    /// at the time of recording.
    pub stats: Option<Stats>,
    /// How many of the [contacts that were asked for](FrameRequest::read_contacts) had no room. A frame has room
    /// for 65,536, or for twice as many as the last completed one found.
    pub contacts_left_out: u32,
    /// How many [debug lines](FrameRequest::debug_lines) there were beyond [`DebugLines::max_lines`].
    pub debug_lines_left_out: u32,
}
