//! Stepping inside a renderer's frames.

// The calls here are unsafe for what they ask of the caller. Vulkan is called only in `vulkan`.
#![allow(unsafe_code)]

use ash::vk;

use super::frame::{Frame, FrameRequest, Readback, RenderConfig};
use super::frames_in_flight::{FrameInputs, InFlight};
use super::{STEPS_AT_ONCE, World};
use crate::common::limits;
use crate::debug::Plan;
use crate::engine::FrameNumber;
use crate::gpu::draw::Source;
use crate::physics::Per;
use crate::query::Queries;
use crate::state::{self, TooManyPairs};
use crate::vulkan::CommandTarget;
use crate::{Error, Result, Stats};

impl World {
    /// Tells the world about the renderer that records its frames. It applies from the next frame on.
    pub fn set_render_config(&mut self, config: RenderConfig) -> Result<()> {
        self.rendering.config = config.checked()?;
        self.rendering.note_changed_colliders();
        Ok(())
    }

    /// Records the edits so far, the steps asked for, and the writing of the draw buffers, into the
    /// renderer's command buffer. It submits nothing and waits for nothing; on the CPU fallback,
    /// the steps run during the call. See `docs/embedding.md`.
    ///
    /// The barriers on both sides are included, so the renderer needs none. The bound compute
    /// pipeline, its descriptor sets and the push constants are disturbed.
    ///
    /// After an error nothing has been recorded. If the request itself was at fault, nothing has
    /// changed; if Vulkan was, its steps are owed, as after a discarded frame.
    ///
    /// # Safety
    /// - `commands` is a primary command buffer of this world's device and queue family, is
    ///   recording, and is outside any render pass.
    /// - It is submitted at most once, to the queue given to [`GpuPhysics::shared`](crate::GpuPhysics::shared),
    ///   and a world's frames are submitted in the order in which they were recorded.
    /// - The world is not dropped while a submitted frame is still executing.
    pub unsafe fn record_frame(&mut self, commands: vk::CommandBuffer, request: FrameRequest) -> Result<Frame> {
        // SAFETY: the caller's promise.
        self.record_into(&unsafe { CommandTarget::new(commands) }, None, request)
    }

    /// Records a frame as [`record_frame`](Self::record_frame) does, in two parts, so that on a queue of their own
    /// its steps can run while the frame before is drawn. `stepping` gets the edits and the steps, and `publishing`
    /// all that writes the draw buffers. See "A queue of its own" in `docs/embedding.md`.
    ///
    /// # Safety
    /// - As for `record_frame`, for both command buffers. `stepping` is submitted first, and both or neither are.
    /// - Semaphores make `publishing` wait for other queues' uses of earlier frames, and their uses of this frame
    ///   wait for it. With [`RenderConfig::forces`], `stepping` must wait for the shaders that write those.
    /// - Any such queue is of the lent family, or of the one given to
    ///   [`SharedDevice::draw_queue_family`](crate::SharedDevice::draw_queue_family).
    pub unsafe fn record_split_frame(
        &mut self,
        stepping: vk::CommandBuffer,
        publishing: vk::CommandBuffer,
        request: FrameRequest,
    ) -> Result<Frame> {
        // SAFETY: the caller's promise.
        let [stepping, publishing] = [stepping, publishing].map(|commands| unsafe { CommandTarget::new(commands) });
        self.record_into(&stepping, Some(&publishing), request)
    }

    fn record_into(
        &mut self,
        target: &CommandTarget,
        publishing: Option<&CommandTarget>,
        request: FrameRequest,
    ) -> Result<Frame> {
        let dt = self.checked_dt(request.dt, request.steps)?;
        limits::count("the number of steps in a frame", request.steps.into(), 0..=STEPS_AT_ONCE)?;
        request.bodies.iter().chain(&request.contacts).try_for_each(|id| self.registry.check(*id))?;
        limits::count("the number of rays in a frame", request.rays.len() as u64, 0..=limits::RAYS)?;
        let rays = self.checked_rays(&request.rays)?;
        let queries = Queries::checked(&request.queries, &self.registry)?;
        let debug_lines = request.debug_lines.map(|(lines, blend)| Plan::checked(&lines, blend)).transpose()?;
        self.require_device()?;
        self.rendering.allow_in_flight("record_frame", self.rendering.config.frames_in_flight as usize - 1)?;
        self.shrink_before_frame();
        self.choose_residency();
        let no_gpu = || Error::NoGpu("frames need a world made by World::with_gpu".into());
        self.gpu.as_ref().ok_or_else(no_gpu)?;
        self.engine.send_kind_edits();
        if let Some(dt) = dt {
            let forces = self.rendering.config.draw.forces.then_some(FrameNumber(self.rendering.recorded.0 + 1));
            self.ask_for_steps(dt, forces, request.steps);
        }
        if request.snapshot {
            self.ask_for_snapshot();
        }
        let mut demand = self.demand();
        let first_quadword = demand.counts.lengths[Per::Quadword];
        let (records, hulls) = queries.records(first_quadword);
        demand.counts.lengths[Per::Quadword] += hulls.len() as u32;
        let Self { engine, rendering, resources: Some(resources), gpu: Some(gpu), registry, geometries, .. } = self
        else {
            return Err(no_gpu());
        };
        let inputs = FrameInputs {
            request: &request,
            rays: &rays,
            queries: &queries,
            query_records: (&records, &hulls, first_quadword),
            debug_lines,
            demand,
            registry,
            controllers: &self.controllers,
            geometries,
            draw_layout: gpu.draw_layout(),
        };
        let mut has_retried = false;
        let (claim, mut recorded, (buffers, descriptor_set, reads)) = loop {
            let mut recorder = resources.recorder();
            let mut claim = rendering.claim();
            match rendering
                .list(&mut recorder, &mut claim, engine, &inputs)
                .and_then(|shared| Ok((recorder.finish()?, shared)))
            {
                Ok((recorded, shared)) => break (claim, recorded, shared),
                Err(error) => {
                    rendering.release(claim, engine);
                    if let Error::DeviceLost { .. } = error {
                        return Err(Error::DeviceLost { steps_lost: rendering.abandon_device(engine) });
                    }
                    if !engine.recover_from(&error, demand.size, &mut has_retried) {
                        return Err(error);
                    }
                    resources.release_memory();
                }
            }
        };
        recorded.play(target, publishing, engine.usage_mut());

        let steps_owed = engine.steps_owed() as u32;
        let frame = Frame { world: rendering.world, number: claim.number, buffers, descriptor_set, steps_owed };
        let steps_asked = engine.journal().steps_asked() + engine.journal().steps_refused();
        let readback = self.readback_so_far(request.stats);
        let (rays, queries) = if request.hits { (rays, queries) } else { Default::default() };
        self.rendering.in_flight.push_back(InFlight {
            claim,
            recorded,
            readback,
            steps_asked,
            reads,
            rays,
            queries,
            is_undone: false,
        });
        Ok(frame)
    }

    /// Tells the world that the renderer has lost the device, and returns how many steps went with it. The
    /// frames in flight count as completed. The world goes on as after [`Error::DeviceLost`].
    ///
    /// # Safety
    /// The device has been lost, or is executing none of this world's frames.
    pub unsafe fn device_lost(&mut self) -> u64 {
        if self.gpu.is_some() { self.rendering.abandon_device(&mut self.engine) } else { 0 }
    }

    fn readback_so_far(&self, with_stats: bool) -> Readback {
        let statistics = || match self.engine.source() {
            Source::Host(scene, _) => state::statistics(scene),
            Source::Device(_) => self.rendering.last_statistics.unwrap_or_else(bytemuck::Zeroable::zeroed),
        };
        Readback {
            step: self.engine.journal().clock().steps,
            steps_owed: self.engine.steps_owed() as u32,
            stats: with_stats.then(|| self.stats_from(statistics())),
            contacts_left_out: 0,
            debug_lines_left_out: 0,
        }
    }

    /// Completes a frame that has run, and with it any earlier frames. It waits for nothing. Bodies that the frame
    /// read back are now in [`body`](Self::body). A frame from before a [`restore`](Self::restore) brings nothing back.
    ///
    /// [`Error::TooManyPairs`] means that one of the frame's steps failed; the frame is completed all the same.
    /// [`Error::DeviceLost`] means that it did not run to its end, whatever its fence said. It is completed, and later
    /// frames must still be given back, or given up with [`device_lost`](Self::device_lost).
    ///
    /// # Safety
    /// The frame's command buffer, and all else that uses its buffers or its descriptor set, has
    /// finished executing, as a fence or a timeline semaphore has shown.
    pub unsafe fn complete_frame(&mut self, frame: Frame) -> Result<Readback> {
        let is_in_flight = self.rendering.in_flight.iter().any(|each| each.claim.number == frame.number);
        if frame.world != self.rendering.world || !(is_in_flight || frame.number <= self.rendering.completed) {
            return Err(Error::UnknownFrame);
        }
        let mut readback = self.readback_so_far(false);
        let mut refused = None;
        while let Some(completed) = self.rendering.in_flight.pop_front_if(|each| each.claim.number <= frame.number) {
            if !completed.recorded.has_run() || !completed.claim.pending.iter().all(|each| self.engine.is_sound(each)) {
                return Err(Error::DeviceLost {
                    steps_lost: self.rendering.abandon_device_at(frame.number, &mut self.engine),
                });
            }
            let (latest, error) = self.complete_one(completed);
            readback = latest;
            refused = refused.or(error);
        }
        refused.map_or(Ok(readback), |error| Err(error.into()))
    }

    fn complete_one(&mut self, frame: InFlight) -> (Readback, Option<TooManyPairs>) {
        let InFlight { claim, recorded, mut readback, steps_asked, reads, rays, queries, is_undone } = frame;
        self.rendering.completed = claim.number;
        if let Some(resources) = &mut self.resources {
            resources.complete(recorded, self.engine.usage_mut());
        }
        if is_undone {
            return (readback, None);
        }
        let result = claim.pending.map(|pending| self.engine.complete(pending));
        readback.debug_lines_left_out = reads.debug_lines.count();
        readback.contacts_left_out = self.take_reads(reads, &rays, &queries);
        let Some(result) = result else { return (readback, claim.refused) };
        self.rendering.last_statistics = result.statistics.or(self.rendering.last_statistics);
        let step = result.progress.steps;
        let contacts = result.progress.touching;
        let stats = readback
            .stats
            .zip(result.statistics)
            .map(|(counts, statistics)| Stats { contacts, ..counts.with_motion(statistics) });
        let steps_owed = steps_asked.saturating_sub(step + self.engine.journal().steps_refused()) as u32;
        (Readback { step, steps_owed, stats, ..readback }, result.refused)
    }

    /// Discards a frame that will never be submitted, and with it any later frames. Their steps and edits are not
    /// lost: the next frames take them.
    ///
    /// # Safety
    /// Neither this frame's command buffer nor that of any frame recorded after it has been or will
    /// be submitted, or else the device has been lost.
    pub unsafe fn discard_frame(&mut self, frame: Frame) -> Result<()> {
        if frame.world != self.rendering.world || frame.number <= self.rendering.completed {
            return Err(Error::UnknownFrame);
        }
        // The frame was discarded with an earlier one, so those in flight were recorded since and must stay.
        if self.rendering.in_flight.iter().all(|each| each.claim.number != frame.number) {
            return Ok(());
        }
        let mut refused = None;
        while let Some(InFlight { claim, recorded, .. }) =
            self.rendering.in_flight.pop_back_if(|each| each.claim.number >= frame.number)
        {
            refused = claim.refused.or(refused);
            self.rendering.release(claim, &mut self.engine);
            if let Some(resources) = &mut self.resources {
                resources.discard(recorded);
            }
        }
        refused.map_or(Ok(()), |error| Err(error.into()))
    }
}
