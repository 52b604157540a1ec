//! Recording frames, giving them back, and what they bring.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};

use vulkan_physics::ash::vk::{CommandBuffer as VkCommandBuffer, DescriptorSet as VkDescriptorSet};
use vulkan_physics::{Frame, FrameRequest};

use crate::args::{borrow_mut, give, list};
use crate::debug_lines::VphDebugLinesDef;
use crate::def::{Builder, Def, initialise, read, read_each};
use crate::error::{Failure, Result, VphResult, run};
use crate::events::VphContact;
use crate::ids::{VphBodyId, ids_of};
use crate::lending::check_handle;
use crate::queries::{VphHit, VphOverlap, VphQueryDef, VphRay};
use crate::world::{VphWorld, engine, now};
use crate::world_reports::VphStats;

/// The bits of the next frame's id. All worlds share it, so that none takes another's frame for its own.
static NEXT_FRAME: AtomicU64 = AtomicU64::new(1);

/// Names a frame that is in flight.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphFrameId {
    /// Zero is no frame.
    pub bits: u64,
}

/// What one frame is to do; see `docs/embedding.md`. All is read after its steps.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphFrameDef {
    /// `sizeof(VphFrameDef)`, which `vph_default_frame_def` sets.
    pub size: usize,
    /// The length of each step, in seconds. Default: 1/60.
    pub dt: f32,
    /// How many steps to take, up to 1,024. With none, the frame still applies edits and can be drawn. Default: 1.
    pub steps: u32,
    /// The bodies to read back.
    pub read_bodies: *const VphBodyId,
    /// The number of those bodies.
    pub read_body_count: usize,
    /// The bodies whose contacts to read back, for `vph_world_get_frame_contacts`.
    pub read_contacts: *const VphBodyId,
    /// The number of those bodies.
    pub read_contact_count: usize,
    /// Rays to cast, whose hits the renderer's shaders can read.
    pub rays: *const VphRay,
    /// The number of rays, up to 1,048,576.
    pub ray_count: usize,
    /// Queries to answer, whose results the renderer's shaders can read.
    pub queries: *const VphQueryDef,
    /// The number of queries, up to 1,048,576.
    pub query_count: usize,
    /// The debug lines to write. Default: null, for none.
    pub debug_lines: *const VphDebugLinesDef,
    /// Where those lines show the bodies, from 0 at the previous step to 1 at the current one. Default: 1.
    pub blend: f32,
    /// Whether to read back what the rays and the queries find. Default: no.
    pub read_hits: bool,
    /// Whether to read back every body and joint that has changed. Default: no.
    pub read_awake: bool,
    /// Whether to read back every joint's force and torque. Default: no.
    pub read_joints: bool,
    /// Whether to read back the totals of the world, its particles and its soft bodies. Default: no.
    pub read_stats: bool,
    /// Whether to take a snapshot, for `vph_world_take_frame_snapshot`. Default: no.
    pub snapshot: bool,
}

impl Def for VphFrameDef {
    const NAME: &str = "VphFrameDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            dt: 1.0 / 60.0,
            steps: 1,
            read_bodies: ptr::null(),
            read_body_count: 0,
            read_contacts: ptr::null(),
            read_contact_count: 0,
            rays: ptr::null(),
            ray_count: 0,
            queries: ptr::null(),
            query_count: 0,
            debug_lines: ptr::null(),
            blend: 1.0,
            read_hits: false,
            read_awake: false,
            read_joints: false,
            read_stats: false,
            snapshot: false,
        }
    }
}

/// Sets a `VphFrameDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_frame_def(def: *mut VphFrameDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphFrameDef {
    unsafe fn describe(&self) -> Result<FrameRequest> {
        let lines = if self.debug_lines.is_null() { None } else { Some(read(self.debug_lines)?.describe()?) };
        Ok(FrameRequest::new(self.dt, self.steps)
            .read_bodies(ids_of(self.read_bodies, self.read_body_count, "read_bodies")?)
            .read_contacts(ids_of(self.read_contacts, self.read_contact_count, "read_contacts")?)
            .cast_rays(read_each(self.rays, self.ray_count, "rays", VphRay::describe)?)
            .queries(read_each(self.queries, self.query_count, "queries", VphQueryDef::describe)?)
            .with(lines, |request, lines| request.debug_lines(lines, self.blend))
            .read_hits(self.read_hits)
            .read_awake(self.read_awake)
            .read_joints(self.read_joints)
            .read_stats(self.read_stats)
            .snapshot(self.snapshot))
    }
}

/// A recorded frame. Complete it or discard it; its Vulkan objects last until then.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphFrame {
    /// Its id.
    pub id: VphFrameId,
    /// A set of its buffers, as `vulkan_physics.glsl` declares them.
    pub descriptor_set: VkDescriptorSet,
    /// A number that differs from an earlier frame's if any of the buffers does.
    pub buffer_generation: u64,
    /// Steps that have been asked for and that its draws will not show. Later frames take them.
    pub steps_owed: u32,
}

impl VphWorld {
    fn keep(&mut self, frame: Frame) -> VphFrame {
        let id = VphFrameId { bits: NEXT_FRAME.fetch_add(1, Ordering::Relaxed) };
        let kept = VphFrame {
            id,
            descriptor_set: frame.descriptor_set(),
            buffer_generation: frame.buffers().generation,
            steps_owed: frame.steps_owed(),
        };
        self.frames.push_back((id.bits, frame));
        kept
    }

    /// A frame's place among those in flight.
    pub fn place_of(&self, frame: VphFrameId) -> Result<usize> {
        let unknown = || Failure::new(VphResult::UnknownFrame, "the frame is not one that this world has in flight");
        self.frames.iter().position(|(bits, _)| *bits == frame.bits).ok_or_else(unknown)
    }
}

/// Records the edits so far, the steps and the writing of the draw buffers, with the barriers on both sides. It
/// submits nothing and waits for nothing. It disturbs the bound compute pipeline, its descriptor sets and the push
/// constants. After an error nothing has been recorded.
///
/// `commands` must be a primary command buffer of the lent family, which is recording and outside any render pass.
/// Submit it at most once, to the lent queue, and a world's frames in the order in which they were recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_record_frame(
    world: *mut VphWorld,
    commands: VkCommandBuffer,
    def: *const VphFrameDef,
    frame: *mut VphFrame,
) -> VphResult {
    give(frame, || {
        check_handle(commands, "commands")?;
        let frame = now(world)?.record_frame(commands, read(def)?.describe()?)?;
        Ok(borrow_mut(world, "world")?.keep(frame))
    })
}

/// Records a frame in two parts, so that its steps can run while the frame before is drawn. Submit `stepping`
/// first, and both or neither. "A queue of its own" in `docs/embedding.md` has the semaphores that they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_record_split_frame(
    world: *mut VphWorld,
    stepping: VkCommandBuffer,
    publishing: VkCommandBuffer,
    def: *const VphFrameDef,
    frame: *mut VphFrame,
) -> VphResult {
    give(frame, || {
        check_handle(stepping, "stepping")?;
        check_handle(publishing, "publishing")?;
        let frame = now(world)?.record_split_frame(stepping, publishing, read(def)?.describe()?)?;
        Ok(borrow_mut(world, "world")?.keep(frame))
    })
}

/// What a completed frame brought back.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphReadback {
    /// How many steps the world had taken in what the frame drew and read.
    pub step: u64,
    /// The steps asked for up to this frame that it did not show.
    pub steps_owed: u32,
    /// How many of the contacts that were asked for had no room.
    pub contacts_left_out: u32,
    /// How many debug lines there were beyond `max_lines`.
    pub debug_lines_left_out: u32,
    /// Whether the frame read the totals.
    pub has_stats: bool,
    /// The world's totals, if it did.
    pub stats: VphStats,
}

/// Completes a frame, and with it any earlier ones, whose ids are then unknown. A fence or a semaphore must have
/// shown that all that uses its buffers has finished. After `VPH_ERROR_TOO_MANY_PAIRS` or `VPH_ERROR_DEVICE_LOST`
/// it is completed all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_complete_frame(
    world: *mut VphWorld,
    frame: VphFrameId,
    readback: *mut VphReadback,
) -> VphResult {
    give(readback, || {
        let world = borrow_mut(world, "world")?;
        let (_, frame) = world.frames.drain(..=world.place_of(frame)?).next_back().expect("the frame was found");
        let readback = world.engine.complete_frame(frame)?;
        Ok(VphReadback {
            step: readback.step,
            steps_owed: readback.steps_owed,
            contacts_left_out: readback.contacts_left_out,
            debug_lines_left_out: readback.debug_lines_left_out,
            has_stats: readback.stats.is_some(),
            stats: readback.stats.map(Into::into).unwrap_or_default(),
        })
    })
}

/// Discards a frame, and with it any later ones. None of them may have been submitted, or ever be. The next frames
/// take their steps and edits. After `VPH_ERROR_TOO_MANY_PAIRS` it is discarded all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_discard_frame(world: *mut VphWorld, frame: VphFrameId) -> VphResult {
    run(|| {
        let world = borrow_mut(world, "world")?;
        let (_, frame) = world.frames.drain(world.place_of(frame)?..).next().expect("the frame was found");
        Ok(world.engine.discard_frame(frame)?)
    })
}

/// Tells the world that the renderer has lost the device, and says how many steps went with it. The frames in
/// flight count as completed, and the world goes on on the CPU until it is given another GPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_device_lost(world: *mut VphWorld, steps_lost: *mut u64) -> VphResult {
    give(steps_lost, || {
        let world = borrow_mut(world, "world")?;
        world.frames.clear();
        Ok(world.engine.device_lost())
    })
}

/// Lists the contacts that the last completed frame asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_frame_contacts(
    world: *const VphWorld,
    contacts: *mut VphContact,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(contacts, capacity, count, || Ok(engine(world)?.frame_contacts().iter().map(|&contact| contact.into())))
}

/// Lists what each of the last completed frame's rays hit, if it had `read_hits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_frame_hits(
    world: *const VphWorld,
    hits: *mut VphHit,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(hits, capacity, count, || Ok(engine(world)?.frame_hits().iter().map(|&hit| hit.into())))
}

/// What one of a frame's queries found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphQueryResult {
    /// What a shape cast hit, or the nearest point.
    pub hit: VphHit,
    /// How many colliders an overlap query touches, listed or not.
    pub overlaps_found: u32,
}

/// Lists what each of the last completed frame's queries found, if it had `read_hits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_frame_queries(
    world: *const VphWorld,
    results: *mut VphQueryResult,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(results, capacity, count, || {
        let results = engine(world)?.frame_queries().iter();
        Ok(results.map(|result| VphQueryResult { hit: result.hit.into(), overlaps_found: result.overlaps_found }))
    })
}

/// Lists the colliders that one of those queries touches, up to its `max_overlaps`, in the order of their ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_frame_overlaps(
    world: *const VphWorld,
    query: usize,
    overlaps: *mut VphOverlap,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(overlaps, capacity, count, || {
        let results = engine(world)?.frame_queries();
        let missing =
            || Failure::new(VphResult::NoSuchPart, format!("there is no query {query} among {}", results.len()));
        let result = results.get(query).ok_or_else(missing)?;
        Ok(result.overlaps.iter().map(|&overlap| overlap.into()))
    })
}
