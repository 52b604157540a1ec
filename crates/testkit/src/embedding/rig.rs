//! A renderer with three frames in flight, and a reference world on the CPU that is given the same edits. Every
//! frame's draws are checked against that world as it was at the frame's step.

use std::collections::HashSet;
use std::rc::Rc;

use scenes::{DT, config};
use viewer::renderer::queues::{submit, wait_for};
use viewer::renderer::{Context, Frames, Objects};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{
    Backend, FallbackReason, FrameRequest, GpuConfig, ParticleSystemId, Readback, World, WorldConfig,
};

use super::history::History;
use super::probe::{DrawnInstance, Probe};
use super::station::Station;
use crate::device;

pub const IN_FLIGHT: usize = 3;

/// What becomes of a frame once it has been recorded.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Submitted,
    Discarded,
}

/// The fields are in the order in which they must be dropped.
pub struct Rig {
    pub frames: Frames,
    probe: Probe,
    pub world: World,
    pub reference: World,
    history: History,
    /// One id for each particle system slot that has been used.
    systems: Vec<ParticleSystemId>,
    /// The length of every step.
    pub dt: f32,
    /// The strength that the force shader is to write.
    pub force: Option<f32>,
    /// The strength that the last submitted frame wrote.
    written_force: Option<f32>,
    /// Whether the test has given the world a cause to leave the GPU. Moves take some frames.
    may_be_on_cpu: bool,
    /// A fault that the test has arranged.
    allowed_fallback: Option<FallbackReason>,
    pub readbacks: Vec<Readback>,
    /// What the last completed frame drew.
    pub last_drawn: Vec<DrawnInstance>,
    /// Each generation of draw buffers that a frame has had.
    pub generations: HashSet<u64>,
    pub context: Rc<Context>,
    _station: Station,
}

impl Rig {
    pub fn new(gpu_config: GpuConfig) -> Self {
        Self::with(config(), gpu_config)
    }

    pub fn with(config: WorldConfig, gpu_config: GpuConfig) -> Self {
        Self::at(Station::borrowed(true), config, gpu_config)
    }

    /// On a device that has no pipelines yet, and whose end shows any object that has leaked.
    pub fn on_new_device(gpu_config: GpuConfig) -> Self {
        Self::at(Station::fresh(), config(), gpu_config)
    }

    fn at(station: Station, config: WorldConfig, gpu_config: GpuConfig) -> Self {
        // Where bodies sleep, the steps track what is active, as those of large worlds do.
        let sleeps = World::cpu(config.clone()).unwrap().sleeping();
        // SAFETY: see the order of the fields.
        let gpu = device::tuned(
            move |tuning| tuning.least_idle *= u32::from(!sleeps),
            || unsafe { station.physics(gpu_config) },
        );
        let context = station.context().clone();
        let probe = Probe::new(&context, &gpu, IN_FLIGHT).unwrap();
        let mut world = World::with_gpu(config.clone(), gpu).unwrap();
        world.set_render_config(Probe::config()).unwrap();
        Self {
            frames: Frames::new(&context, IN_FLIGHT).unwrap(),
            probe,
            world,
            reference: World::cpu(config).unwrap(),
            history: History::default(),
            systems: Vec::new(),
            dt: DT,
            force: None,
            written_force: None,
            may_be_on_cpu: false,
            allowed_fallback: None,
            readbacks: Vec::new(),
            last_drawn: Vec::new(),
            generations: HashSet::new(),
            context,
            _station: station,
        }
    }

    /// Runs `test` for each case with new worlds.
    pub fn for_each<T>(gpu_config: GpuConfig, cases: impl IntoIterator<Item = T>, mut test: impl FnMut(&mut Self, T)) {
        cases.into_iter().for_each(|case| test(&mut Self::new(gpu_config.clone()), case));
    }

    /// Makes the same edit to both worlds.
    pub fn edit<T>(&mut self, edit: impl Fn(&mut World) -> T) -> T {
        edit(&mut self.reference);
        edit(&mut self.world)
    }

    /// Records a frame of `steps` steps, and returns the steps that it left owing.
    #[track_caller]
    pub fn frame(&mut self, steps: u32, request: impl FnOnce(FrameRequest) -> FrameRequest, fate: Fate) -> u32 {
        self.record_reference();
        for _ in 0..steps {
            self.step_reference();
        }
        let place = self.frames.current();
        self.complete(place);
        let commands = self.frames.begin(&mut self.world).unwrap();
        // SAFETY: frames are submitted in order, and a discarded one is the latest.
        unsafe {
            let frame = self.world.record_frame(commands, request(FrameRequest::new(self.dt, steps))).unwrap();
            self.assert_backend();
            let owed = frame.steps_owed();
            self.generations.insert(frame.buffers().generation);
            self.probe.record(commands, &frame, place, self.force, &self.systems);
            match fate {
                Fate::Submitted => {
                    self.frames.submit(frame, None, None).unwrap();
                    self.written_force = self.force;
                }
                Fate::Discarded => self.world.discard_frame(frame).unwrap(),
            }
            owed
        }
    }

    /// Takes this many split frames of one step each, with `edit` before each. A frame is drawn only after the next
    /// one's steps have run. No other frame may be in flight.
    pub fn overlapping_frames(&mut self, count: u64, mut edit: impl FnMut(u64, &mut Self)) {
        let context = self.context.clone();
        let Context { device, queue, queue_family, .. } = &*context;
        let mut objects = Objects::new(&context);
        let drawn = objects.timeline().unwrap();
        let mut undrawn = None;
        for number in 1..=count + 1 {
            let [stepping, publishing, drawing] = [(); 3].map(|()| objects.command_buffer(*queue_family).unwrap());
            // SAFETY: all goes to one queue, each frame's parts in their order, and is waited for before it is
            // completed.
            unsafe {
                for commands in [stepping, publishing, drawing] {
                    device.begin_command_buffer(commands, &Default::default()).unwrap();
                }
                let frame = (number <= count).then(|| {
                    edit(number, self);
                    self.record_reference();
                    self.step_reference();
                    let frame =
                        self.world.record_split_frame(stepping, publishing, FrameRequest::new(self.dt, 1)).unwrap();
                    self.assert_backend();
                    self.generations.insert(frame.buffers().generation);
                    self.probe.record(drawing, &frame, 0, None, &self.systems);
                    (frame, drawing)
                });
                submit(device, *queue, stepping, None, None).unwrap();
                if let Some((earlier, drawing)) = std::mem::replace(&mut undrawn, frame) {
                    submit(device, *queue, drawing, None, Some((drawn, number))).unwrap();
                    wait_for(device, (drawn, number)).unwrap();
                    let readback = self.world.complete_frame(earlier).unwrap();
                    self.check_draws(0, readback);
                }
                submit(device, *queue, publishing, None, None).unwrap();
            }
        }
    }

    pub fn allow_fallback(&mut self, reason: FallbackReason) {
        self.allowed_fallback = Some(reason);
    }

    /// Requires the GPU, unless the test has turned it off or gone over its capacity.
    #[track_caller]
    pub fn assert_backend(&mut self) {
        let is_over_capacity = self.world.bodies().count() > self.world.max_gpu_bodies() as usize;
        self.may_be_on_cpu |= is_over_capacity || !self.world.gpu_enabled();
        let reason = self.world.fallback_reason();
        let was_asked_for = matches!(reason, Some(FallbackReason::Disabled | FallbackReason::TooManyBodies));
        assert!(
            self.world.backend() == Backend::Gpu
                || reason == self.allowed_fallback
                || (self.may_be_on_cpu && was_asked_for),
            "{reason:?}"
        );
    }

    /// Records frames of one step each, after which the world must be on `backend` and owe nothing.
    #[track_caller]
    pub fn run(&mut self, frames: u32, backend: Backend) {
        let mut owed = 0;
        for _ in 0..frames {
            owed = self.frame(1, |request| request, Fate::Submitted);
        }
        assert_eq!((self.world.backend(), owed), (backend, 0));
        self.may_be_on_cpu = backend == Backend::Cpu;
    }

    fn step_reference(&mut self) {
        if let Some(strength) = self.written_force {
            for id in self.reference.bodies().map(|body| body.id()).collect::<Vec<_>>() {
                let mut body = self.reference.body_mut(id).unwrap();
                body.apply_force(Vec3::new(strength, 0.0, id.slot() as f32)).unwrap();
                body.apply_torque(Vec3::Y * strength).unwrap();
            }
        }
        self.history.record_start(&self.reference);
        self.reference.step(self.dt).unwrap();
        self.record_reference();
    }

    fn record_reference(&mut self) {
        self.history.record(&mut self.reference);
        for id in self.reference.particle_systems() {
            if id.slot() as usize == self.systems.len() {
                self.systems.push(id);
            }
        }
    }

    /// Waits for the frame at this place in the ring, if there is one, and checks what it drew.
    fn complete(&mut self, place: usize) {
        let Some(readback) = self.frames.complete(place, &mut self.world).unwrap() else { return };
        self.check_draws(place, readback);
    }

    fn check_draws(&mut self, place: usize, readback: Readback) {
        // SAFETY: the frame has just been waited for.
        let (instances, particles) = unsafe { self.probe.take(place) };
        self.history.assert_drew(readback.step, &instances, particles);
        self.last_drawn = instances;
        self.readbacks.push(readback);
    }

    /// Forgets the states that a restored snapshot has undone.
    pub fn forget_history(&mut self) {
        self.history.forget_from(self.reference.profile().steps);
    }

    /// Completes every frame in flight, the oldest first.
    pub fn finish_frames(&mut self) {
        for later in 0..IN_FLIGHT {
            self.complete((self.frames.current() + later) % IN_FLIGHT);
        }
    }

    /// Requires the reference world's state and events, once the frames in flight have run.
    #[track_caller]
    pub fn assert_same_as_reference(&mut self) {
        self.finish_frames();
        self.assert_backend();
        assert_eq!(self.world.first_difference(&mut self.reference).unwrap(), None);
        assert_eq!(self.world.state_hash(), self.reference.state_hash());
        assert!(self.world.drain_events() == self.reference.drain_events());
    }

    /// Compares the worlds, and then requires that they leave nothing on the device.
    #[track_caller]
    pub fn end(mut self) {
        self.assert_same_as_reference();
    }
}
