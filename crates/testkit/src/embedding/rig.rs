//! A renderer with three frames in flight, and a plain CPU world that is given the same edits. Every
//! frame's draws are checked against that world as it was at the frame's step.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{
    Backend, BodyKind, BodyRef, FrameRequest, GpuConfig, ParticleSystemId, Readback, World, WorldConfig,
};

use super::probe::{MARK, Probe, Sighting};
use crate::device;
use scenes::{DT, config};
use viewer::renderer::{Context, Frames, Setup};

pub const IN_FLIGHT: usize = 3;

/// What a draw should read of a collider's body.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Look {
    collider: u64,
    body: u64,
    kind: u32,
    user_data: u64,
    position: Vec3,
    rotation: Quat,
    velocity: [Vec3; 2],
}

impl Look {
    fn of_body(body: BodyRef) -> impl Iterator<Item = Self> {
        let kind =
            [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic].iter().position(|kind| *kind == body.kind());
        body.colliders().map(move |collider| Self {
            collider: collider.to_bits(),
            body: body.id().to_bits(),
            kind: kind.unwrap() as u32 + 1,
            user_data: body.user_data(),
            position: body.position(),
            rotation: body.rotation(),
            velocity: [body.linear_velocity(), body.angular_velocity()],
        })
    }

    fn seen(seen: &Sighting) -> Self {
        let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        Self {
            collider: join(seen.collider[0], seen.collider[1]),
            body: join(seen.body, seen.generation),
            kind: seen.kind,
            user_data: join(seen.user_data_low, seen.user_data_high),
            position: seen.position.into(),
            rotation: Quat::from_array(seen.rotation),
            velocity: [seen.linear_velocity.into(), seen.angular_velocity.into()],
        }
    }
}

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
    pub plain: World,
    /// For each step, the plain world right after it and after each round of edits that followed.
    history: BTreeMap<u64, Vec<Vec<Look>>>,
    /// For each step, every body's pose as that step began.
    starts: BTreeMap<u64, HashMap<u64, (Vec3, Quat)>>,
    /// At the same moments as `history`, the count and the sum of the particles.
    particle_history: BTreeMap<u64, Vec<[u32; 2]>>,
    /// One id for each slot that has been used.
    systems: Vec<ParticleSystemId>,
    /// The strength that the force shader is to write, and the last that it did.
    pub force: Option<f32>,
    written_force: Option<f32>,
    pub readbacks: Vec<Readback>,
    pub last_sightings: Vec<Sighting>,
    pub generations: HashSet<u64>,
    pub context: Rc<Context>,
}

impl Rig {
    pub fn new(gpu_config: GpuConfig) -> Self {
        Self::with(config(), gpu_config)
    }

    pub fn with(config: WorldConfig, gpu_config: GpuConfig) -> Self {
        device::fail_on_validation_messages();
        let context = Context::new(Setup { display: None, validation: true }).unwrap();
        // SAFETY: see the order of the fields.
        let gpu = unsafe { context.physics(gpu_config) }.unwrap();
        let (frames, probe) =
            (Frames::new(&context, IN_FLIGHT).unwrap(), Probe::new(&context, &gpu, IN_FLIGHT).unwrap());
        let (mut world, plain) = (World::with_gpu(config.clone(), gpu).unwrap(), World::cpu(config).unwrap());
        world.set_render_config(Probe::config()).unwrap();
        let (history, force, written_force, readbacks, last_sightings, generations) = Default::default();
        Self {
            frames,
            probe,
            world,
            plain,
            history,
            starts: BTreeMap::new(),
            particle_history: BTreeMap::new(),
            systems: Vec::new(),
            force,
            written_force,
            readbacks,
            last_sightings,
            generations,
            context,
        }
    }

    pub fn edit<T>(&mut self, edit: impl Fn(&mut World) -> T) -> T {
        edit(&mut self.plain);
        edit(&mut self.world)
    }

    /// Returns the steps that the frame left owing.
    pub fn frame(&mut self, steps: u32, request: impl FnOnce(FrameRequest) -> FrameRequest, fate: Fate) -> u32 {
        self.note_plain();
        (0..steps).for_each(|_| self.step_plain());
        let place = self.frames.current();
        self.retire(place);
        let commands = self.frames.begin(&mut self.world).unwrap();
        // SAFETY: frames are submitted in order, and a discarded one is the latest.
        unsafe {
            let frame = self.world.record_frame(commands, request(FrameRequest::new(DT, steps))).unwrap();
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

    /// Frames of one step each, after which the world must be on `backend` and owe nothing.
    #[track_caller]
    pub fn run(&mut self, frames: u32, backend: Backend) {
        let owed = (0..frames).map(|_| self.frame(1, |request| request, Fate::Submitted)).fold(0, |_, owed| owed);
        assert_eq!((self.world.backend(), owed), (backend, 0));
    }

    fn step_plain(&mut self) {
        for id in self.plain.bodies().map(|body| body.id()).collect::<Vec<_>>() {
            if let Some(strength) = self.written_force {
                self.plain.body_mut(id).unwrap().apply_force(Vec3::new(strength, 0.0, id.slot() as f32)).unwrap();
                self.plain.body_mut(id).unwrap().apply_torque(Vec3::Y * strength).unwrap();
            }
        }
        let poses = self.plain.bodies().map(|body| (body.id().to_bits(), (body.position(), body.rotation())));
        self.starts.insert(self.plain.profile().steps + 1, poses.collect());
        self.plain.step(DT).unwrap();
        self.note_plain();
    }

    fn note_plain(&mut self) {
        let mut looks: Vec<Look> = self.plain.bodies().flat_map(Look::of_body).collect();
        looks.sort_by_key(|look| look.collider as u32);
        self.history.entry(self.plain.profile().steps).or_default().push(looks);

        let mut sums = [0u32; 2];
        for id in self.plain.particle_systems().collect::<Vec<_>>() {
            self.systems.extend((id.slot() as usize == self.systems.len()).then_some(id));
            for particle in self.plain.read_particles(id).unwrap() {
                let [position, velocity] =
                    [particle.position, particle.velocity].map(|vector| vector.abs().to_array().map(f32::to_bits));
                let word =
                    (0..3).fold(particle.radius.to_bits(), |word, axis| word ^ (position[axis] + velocity[axis]));
                sums = [sums[0] + 1, sums[1].wrapping_add(word.wrapping_mul(2 * particle.slot + 1))];
            }
        }
        self.particle_history.entry(self.plain.profile().steps).or_default().push(sums);
    }

    fn retire(&mut self, place: usize) {
        let Some(readback) = self.frames.retire(place, &mut self.world).unwrap() else { return };
        let particles;
        // SAFETY: the frame has just been waited for.
        (particles, self.last_sightings) = unsafe { (self.probe.take_particles(place), self.probe.take(place)) };
        assert!(self.particle_history[&readback.step].contains(&particles), "step {}: {particles:?}", readback.step);
        let seen: Vec<Look> = self.last_sightings.iter().map(Look::seen).collect();
        assert!(
            self.history[&readback.step].contains(&seen),
            "frame {} drew no state of step {}; from the last, it first differs in {:?}",
            self.readbacks.len(),
            readback.step,
            self.history[&readback.step].last().and_then(|looks| looks.iter().zip(&seen).find(|(a, b)| a != b))
        );
        self.last_sightings.iter().for_each(|seen| self.check_previous_pose(seen, readback.step));
        self.readbacks.push(readback);
    }

    fn check_previous_pose(&self, seen: &Sighting, step: u64) {
        let (now, before) =
            (Look::seen(seen), (Vec3::from(seen.previous_position), Quat::from_array(seen.previous_rotation)));
        let stepped = self.history[&step][0].contains(&now);
        let was_there = self.starts.get(&step).and_then(|poses| poses.get(&now.body)) == Some(&before);
        assert!(was_there || (!stepped || step == 0) && (now.position, now.rotation) == before, "{seen:?}");

        let on_body = Vec3::from(seen.offset)
            + Quat::from_array(seen.local_rotation) * (Vec3::from(MARK) * Vec3::from(seen.dimensions));
        let halfway = before.0.midpoint(now.position) + before.1.lerp(now.rotation, 0.5) * on_body;
        assert!(halfway.distance(seen.halfway.into()) < 1e-3 && seen.draws == 1 << seen.shape, "{seen:?}");
    }

    pub fn forget_history(&mut self) {
        self.history.retain(|step, _| *step < self.plain.profile().steps);
    }

    pub fn finish_frames(&mut self) {
        (0..IN_FLIGHT).for_each(|later| self.retire((self.frames.current() + later) % IN_FLIGHT));
    }

    /// Requires the plain world's state, and that nothing is left behind.
    pub fn end(mut self) {
        self.finish_frames();
        assert_eq!(self.world.first_difference(&mut self.plain).unwrap(), None);
        assert_eq!(self.world.state_hash(), self.plain.state_hash());
        assert!(self.world.drain_events() == self.plain.drain_events());
        let context = self.context.clone();
        drop(self);
        assert_eq!(context.allocator.lock().unwrap().generate_report().allocations.len(), 0);
        // The validation layer reports any object that outlives the device.
        drop(Rc::into_inner(context).unwrap());
    }
}
