//! Encoding the user's changes as edits, and applying them on the host.

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::Scene;
use crate::physics::{self, Collider, ColliderTraits, Edit, EditedBody, JointFrames, JointSettings, Properties};
use crate::simd::Scalar;

/// A change to one slot. Kinds are the `KIND_` constants.
#[derive(Clone, Copy)]
pub enum Change {
    Describe(Properties),
    Spawn { kind: u32, position: Vec3, rotation: Quat, linear: Vec3, angular: Vec3, user_data: u64, generation: u32 },
    Remove,
    Kind(u32),
    Position(Vec3),
    Rotation(Quat),
    LinearVelocity(Vec3),
    AngularVelocity(Vec3),
    Force { force: Vec3, torque: Vec3 },
    ForceAt { force: Vec3, point: Vec3 },
    Impulse { linear: Vec3, angular: Vec3 },
    ImpulseAt { impulse: Vec3, point: Vec3 },
    Target { position: Vec3, rotation: Quat },
    Refresh,
    Wake,
    Collider(Collider, ColliderTraits),
    JointFrames(JointFrames),
    JointSettings(JointSettings),
    NewJointState,
}

fn tagged(vector: Vec3, last: u32) -> [u32; 4] {
    let [x, y, z] = physics::snapped3::<Scalar>(vector.to_array(), physics::TINY).map(f32::to_bits);
    [x, y, z, last]
}

fn vector(vector: Vec3) -> [u32; 4] {
    tagged(vector, 0)
}

fn quaternion(rotation: Quat) -> [u32; 4] {
    physics::snapped4::<Scalar>(rotation.to_array(), physics::TINY).map(f32::to_bits)
}

impl Change {
    /// The layout is the one that `shaders/physics/edit.glsl` reads.
    pub fn encode(self, slot: u32) -> Edit {
        let edit = |action, kind, payload| Edit { slot, action, kind, unused: 0, words: [0; 4], payload };
        let two = |action, first, second| edit(action, 0, [first, second, [0; 4], [0; 4]]);
        match self {
            Self::Describe(properties) => edit(physics::EDIT_DESCRIBE, 0, bytemuck::must_cast(properties)),
            Self::Spawn { kind, position, rotation, linear, angular, user_data, generation } => {
                let (low, high) = (user_data as u32, (user_data >> 32) as u32);
                let payload =
                    [tagged(position, generation), quaternion(rotation), tagged(linear, low), tagged(angular, high)];
                edit(physics::EDIT_SPAWN, kind, payload)
            }
            Self::Remove => edit(physics::EDIT_REMOVE, 0, [[0; 4]; 4]),
            Self::Kind(kind) => edit(physics::EDIT_KIND, kind, [[0; 4]; 4]),
            Self::Position(position) => two(physics::EDIT_POSITION, vector(position), [0; 4]),
            Self::Rotation(rotation) => two(physics::EDIT_ROTATION, quaternion(rotation), [0; 4]),
            Self::LinearVelocity(velocity) => two(physics::EDIT_LINEAR_VELOCITY, vector(velocity), [0; 4]),
            Self::AngularVelocity(velocity) => two(physics::EDIT_ANGULAR_VELOCITY, vector(velocity), [0; 4]),
            Self::Force { force, torque } => two(physics::EDIT_FORCE, vector(force), vector(torque)),
            Self::ForceAt { force, point } => two(physics::EDIT_FORCE_AT, vector(force), vector(point)),
            Self::Impulse { linear, angular } => two(physics::EDIT_IMPULSE, vector(linear), vector(angular)),
            Self::ImpulseAt { impulse, point } => two(physics::EDIT_IMPULSE_AT, vector(impulse), vector(point)),
            Self::Target { position, rotation } => two(physics::EDIT_TARGET, vector(position), quaternion(rotation)),
            Self::Refresh => edit(physics::EDIT_REFRESH, 0, [[0; 4]; 4]),
            Self::Wake => edit(physics::EDIT_WAKE, 0, [[0; 4]; 4]),
            Self::Collider(collider, traits) => Edit {
                words: bytemuck::must_cast(traits),
                ..edit(physics::EDIT_COLLIDER, 0, bytemuck::must_cast(collider))
            },
            Self::JointFrames(frames) => edit(physics::EDIT_JOINT_FRAMES, 0, bytemuck::must_cast(frames)),
            Self::JointSettings(settings) => edit(physics::EDIT_JOINT_SETTINGS, 0, bytemuck::must_cast(settings)),
            Self::NewJointState => edit(physics::EDIT_JOINT_STATE, 0, [[0; 4]; 4]),
        }
    }
}

impl Edit {
    /// The table that it changes: that of its action, or zero for the bodies.
    pub fn table(&self) -> u32 {
        if self.action >= physics::EDIT_COLLIDER { self.action } else { 0 }
    }
}

impl Scene {
    /// Grows the scene if the slot is a new one.
    pub fn apply(&mut self, edit: &Edit) {
        let slot = edit.slot as usize;
        fn put<T: Zeroable + Clone>(table: &mut Vec<T>, slot: usize, record: T) {
            table.resize(table.len().max(slot + 1), T::zeroed());
            table[slot] = record;
        }
        match edit.action {
            physics::EDIT_COLLIDER => {
                put(&mut self.colliders, slot, physics::edited_collider(edit));
                put(&mut self.traits, slot, physics::edited_traits(edit));
                put(&mut self.lively_colliders, slot, true);
            }
            physics::EDIT_JOINT_FRAMES => put(&mut self.joint_frames, slot, physics::edited_frames(edit)),
            physics::EDIT_JOINT_SETTINGS => put(&mut self.joint_settings, slot, physics::edited_settings(edit)),
            physics::EDIT_JOINT_STATE => put(&mut self.joint_states, slot, physics::new_joint_state()),
            _ => self.apply_to_body(slot, edit),
        }
    }

    fn apply_to_body(&mut self, slot: usize, edit: &Edit) {
        if slot >= self.poses.len() {
            self.resize_bodies(slot + 1);
        }
        let mut body = EditedBody {
            pose: self.poses[slot],
            velocity: self.velocities[slot],
            properties: self.properties[slot],
            load: self.loads[slot],
            identity: self.identities[slot],
        };
        physics::apply_edit::<Scalar>(&mut body, edit);
        self.lively_bodies[slot] = true;
        self.poses[slot] = body.pose;
        self.velocities[slot] = body.velocity;
        self.properties[slot] = body.properties;
        self.loads[slot] = body.load;
        self.identities[slot] = body.identity;
    }
}
