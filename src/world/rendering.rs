//! Stepping inside a renderer's frames.

// The calls here are unsafe for what they ask of the caller. Vulkan is called only in `gpu`.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk;

use super::engine::{Engine, Flight, Population};
use super::geometries::Geometries;
use super::queries::Sight;
use super::registry::Registry;
use super::{BodyId, Frame, FrameRequest, Readback, RenderConfig, STEPS_PER_SUBMISSION, Stats, World, limits};
use crate::gpu::{Canvas, CommandTarget, Fetch, Recorded, Recorder, Source};
use crate::physics::{self, Tally};
use crate::state::{self, FrameNumber, StepRequest, TooManyPairs};
use crate::{DrawBuffers, Error, Result};

/// All that a frame changed, and so all that discarding it must change back.
struct Claim {
    number: FrameNumber,
    flight: Option<Flight>,
    canvas_before: Option<Canvas>,
    reused_slots: Vec<(u32, u64)>,
    /// From steps that ran on the CPU while the frame was recorded.
    refused: Option<TooManyPairs>,
}

struct InFlight {
    claim: Claim,
    recorded: Recorded,
    /// Final if the frame ran on the CPU. Otherwise only its counts of bodies are.
    readback: Readback,
}

/// What a frame is listed from, beside the engine.
struct Order<'a> {
    request: &'a FrameRequest,
    rays: &'a [physics::Ray],
    population: Population,
    registry: &'a Registry,
    geometries: &'a Geometries,
}

pub struct Rendering {
    world: u64,
    config: RenderConfig,
    canvas: Option<Canvas>,
    in_flight: VecDeque<InFlight>,
    recorded: FrameNumber,
    completed: FrameNumber,
    /// Slots given to new bodies, whose forces were written for the old ones, each with the point in the
    /// journal from which draws show the new one.
    reused_slots: Vec<(u32, u64)>,
    pub last_tally: Option<Tally>,
}

impl Rendering {
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        let (config, canvas, in_flight, reused_slots, last_tally) = Default::default();
        let (world, none) = (WORLDS.fetch_add(1, Relaxed), FrameNumber(0));
        Self { world, config, canvas, in_flight, recorded: none, completed: none, reused_slots, last_tally }
    }

    pub fn allow_in_flight(&self, call: &'static str, allowed: usize) -> Result<()> {
        let in_flight = self.in_flight.len();
        if in_flight > allowed { Err(Error::FramesInFlight { call, in_flight, allowed }) } else { Ok(()) }
    }

    pub fn note_added(&mut self, id: BodyId, journal_end: u64) {
        if self.config.wishes.forces && self.canvas.is_some() && id.generation > 1 {
            self.reused_slots.push((id.slot, journal_end));
        }
        self.note_changed_colliders();
    }

    pub fn note_changed_colliders(&mut self) {
        self.canvas.iter_mut().for_each(Canvas::forget_instances);
    }

    /// The next frame gets new buffers. None may be in flight.
    pub fn forget_canvas(&mut self) {
        (self.canvas, self.last_tally) = (None, None);
        self.reused_slots.clear();
    }

    /// Returns how many steps were lost.
    fn abandon_device(&mut self, engine: &mut Engine) -> u64 {
        self.in_flight.clear();
        self.completed = self.recorded;
        self.forget_canvas();
        engine.abandon_device()
    }

    fn claim(&mut self) -> Claim {
        self.recorded.0 += 1;
        let reused_slots = std::mem::take(&mut self.reused_slots);
        Claim { number: self.recorded, flight: None, canvas_before: self.canvas.clone(), reused_slots, refused: None }
    }

    fn release(&mut self, claim: Claim, engine: &mut Engine) {
        claim.flight.into_iter().for_each(|flight| engine.discard(flight));
        engine.forces.remove(&claim.number);
        self.reused_slots.extend(claim.reused_slots);
        self.canvas = claim.canvas_before;
        self.note_changed_colliders();
    }

    /// Lists the frame's commands, noting in `claim` what it has changed even if it then fails.
    fn list(
        &mut self,
        recorder: &mut Recorder,
        claim: &mut Claim,
        engine: &mut Engine,
        &Order { request, rays, population, registry, geometries }: &Order,
    ) -> Result<(DrawBuffers, vk::DescriptorSet)> {
        let canvas = Canvas::covering(
            self.canvas.as_ref(),
            recorder,
            &population.census,
            &self.config.wishes,
            rays.len() as u32,
        )?;
        let canvas = self.canvas.insert(canvas);
        canvas.clear_forces(recorder, claim.reused_slots.iter().map(|(slot, _)| *slot));

        // New steps have no forces yet, nor have those of discarded frames.
        let for_host = !engine.stays_on_device(population.load);
        let mut wants_forces = false;
        for step in engine
            .journal
            .steps_mut()
            .filter(|step| step.forces.is_some_and(|frame| !engine.forces.contains_key(&frame)))
        {
            step.forces = self.config.wishes.forces.then_some(claim.number);
            wants_forces = self.config.wishes.forces;
        }
        if wants_forces {
            engine.forces.insert(claim.number, canvas.take_forces(recorder, for_host)?);
        }

        let max_steps = request.steps + self.config.catch_up_steps;
        let slots: Vec<u32> = request.bodies.iter().map(|id| id.slot).collect();
        let fetch = Fetch {
            extent: None,
            idle: self.in_flight.is_empty(),
            bodies: &slots,
            tally: request.stats,
            joints: request.joints,
            rays: canvas.ray_batch(rays),
        };
        claim.flight = engine.record(recorder, population, max_steps, fetch)?;
        claim.refused = engine.run_on_host(population.load, max_steps, Some(self.completed));

        if claim.flight.is_none() && !rays.is_empty() {
            canvas.publish_hits(recorder, &Sight::new(engine, registry, geometries).cast_all(rays))?;
        }
        canvas.publish(recorder, engine.source(), &self.config.wishes)?;
        self.reused_slots.extend(claim.reused_slots.iter().filter(|(_, shown_from)| engine.cursor() < *shown_from));
        // An edit that is not known to have run may yet run after this frame's publishing.
        if engine.journal.batches().any(|batch| batch.touches_colliders) {
            canvas.forget_instances();
        }
        canvas.share(recorder)
    }
}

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
        let dt = limits::dt(request.dt)?;
        limits::count("the number of steps in a frame", request.steps.into(), 0..=STEPS_PER_SUBMISSION)?;
        request.bodies.iter().try_for_each(|id| self.registry.check(*id))?;
        limits::count("the number of rays in a frame", request.rays.len() as u64, 0..=limits::RAYS)?;
        let rays = self.checked_rays(&request.rays)?;
        self.require_device()?;
        self.rendering.allow_in_flight("record_frame", self.rendering.config.frames_in_flight as usize - 1)?;
        let (population, colliders) = (self.choose_home(), self.registry.colliders.live());
        let Self { engine, rendering, workshop: Some(workshop), config, registry, geometries, .. } = self else {
            return Err(Error::NoGpu("frames need a world made by World::with_gpu".into()));
        };

        engine.send_particle_edits();
        if let Some(dt) = dt {
            let forces = rendering.config.wishes.forces.then_some(FrameNumber(rendering.recorded.0 + 1));
            engine.journal.push_steps(StepRequest { forces, ..config.step_request(dt, colliders) }, request.steps);
        }
        let (order, mut has_retried) =
            (Order { request: &request, rays: &rays, population, registry, geometries }, false);
        let (claim, mut recorded, (buffers, descriptor_set)) = loop {
            let (mut recorder, mut claim) = (workshop.recorder(), rendering.claim());
            match rendering
                .list(&mut recorder, &mut claim, engine, &order)
                .and_then(|shared| Ok((recorder.finish()?, shared)))
            {
                Ok((recorded, shared)) => break (claim, recorded, shared),
                Err(error) => {
                    rendering.release(claim, engine);
                    if let Error::DeviceLost { .. } = error {
                        return Err(Error::DeviceLost { steps_lost: rendering.abandon_device(engine) });
                    }
                    if !engine.recovers_from(&error, population.load, &mut has_retried) {
                        return Err(error);
                    }
                    workshop.release_memory();
                }
            }
        };
        // SAFETY: the caller's promise.
        recorded.play(&unsafe { CommandTarget::new(commands) }, &mut engine.profile);

        let steps_owed = engine.steps_owed() as u32;
        let frame = Frame { world: rendering.world, number: claim.number, buffers, descriptor_set, steps_owed };
        let readback = self.readback_so_far(request.stats);
        self.rendering.in_flight.push_back(InFlight { claim, recorded, readback });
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
        let tally = || match self.engine.source() {
            Source::Host(scene, _) => state::tally(scene),
            Source::Device(_) => self.rendering.last_tally.unwrap_or_else(bytemuck::Zeroable::zeroed),
        };
        Readback { step: self.engine.journal.clock.steps, stats: with_stats.then(|| self.stats_from(tally())) }
    }

    /// Takes back a frame that has run, and with it any earlier frames. It waits for nothing.
    /// Bodies that the frame read back are now in [`body`](Self::body).
    ///
    /// [`Error::TooManyPairs`] means that one of the frame's steps failed; the frame is settled all
    /// the same.
    ///
    /// # Safety
    /// The frame's command buffer, and all else that uses its buffers or its descriptor set, has
    /// finished executing, as a fence or a timeline semaphore has shown.
    pub unsafe fn complete_frame(&mut self, frame: Frame) -> Result<Readback> {
        let is_in_flight = self.rendering.in_flight.iter().any(|each| each.claim.number == frame.number);
        if frame.world != self.rendering.world || !(is_in_flight || frame.number <= self.rendering.completed) {
            return Err(Error::UnknownFrame);
        }
        let (mut readback, mut refused) = (self.readback_so_far(false), None);
        while let Some(settled) = self.rendering.in_flight.pop_front_if(|each| each.claim.number <= frame.number) {
            let (latest, error) = self.settle(settled);
            (readback, refused) = (latest, refused.or(error));
        }
        refused.map_or(Ok(readback), |error| Err(error.into()))
    }

    fn settle(&mut self, InFlight { claim, recorded, readback }: InFlight) -> (Readback, Option<TooManyPairs>) {
        self.rendering.completed = claim.number;
        if let Some(workshop) = &mut self.workshop {
            workshop.complete(recorded, &mut self.engine.profile);
        }
        let Some(flight) = claim.flight else { return (readback, claim.refused) };
        let landing = self.engine.complete(flight);
        self.rendering.last_tally = landing.tally.or(self.rendering.last_tally);
        let (step, contacts) = landing.progress;
        let stats =
            readback.stats.zip(landing.tally).map(|(counts, tally)| Stats { contacts, ..counts.with_motion(tally) });
        (Readback { step, stats }, landing.refused)
    }

    /// Takes back a frame that will never be submitted, and with it any later frames. Their steps
    /// and edits are not lost: the next frames take them.
    ///
    /// # Safety
    /// Neither this frame's command buffer nor that of any frame recorded after it has been or will
    /// be submitted, or else the device has been lost.
    pub unsafe fn discard_frame(&mut self, frame: Frame) -> Result<()> {
        if frame.world != self.rendering.world || frame.number <= self.rendering.completed {
            return Err(Error::UnknownFrame);
        }
        // If it went with an earlier frame, those in flight now were recorded after that.
        if self.rendering.in_flight.iter().all(|each| each.claim.number != frame.number) {
            return Ok(());
        }
        let mut refused = None;
        while let Some(InFlight { claim, recorded, .. }) =
            self.rendering.in_flight.pop_back_if(|each| each.claim.number >= frame.number)
        {
            refused = claim.refused.or(refused);
            self.rendering.release(claim, &mut self.engine);
            if let Some(workshop) = &mut self.workshop {
                workshop.discard(recorded);
            }
        }
        refused.map_or(Ok(()), |error| Err(error.into()))
    }
}
