//! The states that a reference world went through, against which each frame's draws are checked.

use std::collections::{BTreeMap, HashMap};

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyKind, BodyRef, World};

use super::probe::{DrawnInstance, MARK, ParticleChecksum};

/// What a draw should read of one collider and its body.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ColliderState {
    collider: u64,
    body: u64,
    kind: u32,
    user_data: u64,
    position: Vec3,
    rotation: Quat,
    velocity: [Vec3; 2],
}

impl ColliderState {
    fn of_body(body: BodyRef) -> impl Iterator<Item = Self> {
        let kinds = [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic];
        let kind = 1 + kinds.iter().position(|kind| *kind == body.kind()).unwrap() as u32;
        body.colliders().map(move |collider| Self {
            collider: collider.to_bits(),
            body: body.id().to_bits(),
            kind,
            user_data: body.user_data(),
            position: body.position(),
            rotation: body.rotation(),
            velocity: [body.linear_velocity(), body.angular_velocity()],
        })
    }

    fn of_instance(drawn: &DrawnInstance) -> Self {
        let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        Self {
            collider: join(drawn.collider[0], drawn.collider[1]),
            body: join(drawn.body, drawn.generation),
            kind: drawn.kind,
            user_data: join(drawn.user_data_low, drawn.user_data_high),
            position: drawn.position.into(),
            rotation: Quat::from_array(drawn.rotation),
            velocity: [drawn.linear_velocity.into(), drawn.angular_velocity.into()],
        }
    }
}

/// Each map is by the number of the step.
#[derive(Default)]
pub struct History {
    /// The colliders right after the step, and after each round of edits that followed it.
    colliders: BTreeMap<u64, Vec<Vec<ColliderState>>>,
    /// The particles at the same moments.
    particles: BTreeMap<u64, Vec<ParticleChecksum>>,
    /// Each body's pose as the step began, by the bits of its id.
    start_poses: BTreeMap<u64, HashMap<u64, (Vec3, Quat)>>,
}

impl History {
    /// Notes the world's present state as one that a frame may draw.
    pub fn record(&mut self, world: &mut World) {
        let step = world.profile().steps;
        let mut colliders: Vec<ColliderState> = world.bodies().flat_map(ColliderState::of_body).collect();
        colliders.sort_by_key(|state| state.collider as u32);
        self.colliders.entry(step).or_default().push(colliders);
        self.particles.entry(step).or_default().push(ParticleChecksum::of(world));
    }

    /// Notes the poses from which the world's next step starts.
    pub fn record_start(&mut self, world: &World) {
        let poses = world.bodies().map(|body| (body.id().to_bits(), (body.position(), body.rotation())));
        self.start_poses.insert(world.profile().steps + 1, poses.collect());
    }

    pub fn forget_from(&mut self, first_step: u64) {
        self.colliders.retain(|step, _| *step < first_step);
    }

    /// Requires that a frame drew one of the states of its step.
    pub fn assert_drew(&self, step: u64, instances: &[DrawnInstance], particles: ParticleChecksum) {
        assert!(self.particles[&step].contains(&particles), "step {step}: {particles:?}");
        let states = &self.colliders[&step];
        let drawn: Vec<ColliderState> = instances.iter().map(ColliderState::of_instance).collect();
        assert!(
            states.contains(&drawn),
            "a frame drew no state of step {step}; from the last, it first differs in {:?}",
            states.last().and_then(|last| last.iter().zip(&drawn).find(|(a, b)| a != b))
        );
        for instance in instances {
            self.assert_interpolates(step, instance);
        }
    }

    /// The previous pose is the one that the step began with, or for a body edited since, its present one.
    fn assert_interpolates(&self, step: u64, drawn: &DrawnInstance) {
        let now = ColliderState::of_instance(drawn);
        let position = Vec3::from(drawn.previous_position);
        let rotation = Quat::from_array(drawn.previous_rotation);
        let start = self.start_poses.get(&step).and_then(|poses| poses.get(&now.body));
        let was_edited = step == 0 || !self.colliders[&step][0].contains(&now);
        let is_present_pose = (now.position, now.rotation) == (position, rotation);
        assert!(start == Some(&(position, rotation)) || (was_edited && is_present_pose), "{drawn:?}");

        let on_shape = Vec3::from(MARK) * Vec3::from(drawn.dimensions);
        let on_body = Vec3::from(drawn.offset) + Quat::from_array(drawn.local_rotation) * on_shape;
        let halfway = position.midpoint(now.position) + rotation.lerp(now.rotation, 0.5) * on_body;
        assert!(halfway.distance(drawn.halfway.into()) < 1e-3 && drawn.draws == 1 << drawn.shape, "{drawn:?}");
    }
}
