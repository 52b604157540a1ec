//! The sections of format 2 that each record of format 1 goes into.

use super::records::*;
use crate::state::sections::{Layout, layout};

pub const POSE: Layout<Pose> = layout!(Pose { b"BPOS": [position, rotation], b"BSTA": [status] });
pub const VELOCITY: Layout<Velocity> = layout!(Velocity { b"BVEL": [linear, angular] } unsaved: [unused_0, unused_1]);
pub const PROPERTIES: Layout<Properties> = layout!(Properties {
    b"BMAS": [mass, local_center, inertia, inertia_frame],
    b"BSET": [gravity_scale, linear_damping, angular_damping, locks],
    b"BJNT": [first_joint],
});
pub const LOAD: Layout<Load> = layout!(Load {
    b"BFRC": [force, torque],
    b"BTGT": [position, rotation],
} unsaved: [unused_0, unused_1, unused_2]);
pub const IDENTITY: Layout<Identity> = layout!(Identity { b"BIDS": [generation, user_data] } unsaved: [unused]);
pub const COLLIDER: Layout<Collider> = layout!(Collider {
    b"CIDS": [generation, body],
    b"CSHP": [shape, offset, rotation, half_extents, radius],
    b"CMAT": [friction, restitution],
});
pub const COLLIDER_FILTER: Layout<ColliderFilter> = layout!(ColliderFilter {
    b"CFLT": [memberships, partners, flags],
    b"CCOR": [core_radius],
});
pub const JOINT_FRAMES: Layout<JointFrames> = layout!(JointFrames {
    b"JFRM": [body_a, anchor_a, rotation_a, body_b, anchor_b, rotation_b],
});
pub const JOINT_SETTINGS: Layout<JointSettings> = layout!(JointSettings {
    b"JIDS": [generation, next],
    b"JSET": [kind, flags, limits, motor, spring, rest, cone, breaking],
} unsaved: [unused]);
pub const JOINT_EXTRAS: Layout<JointExtras> = layout!(JointExtras { b"JGIV": [given], b"JBRK": [broken] });
pub const PARTICLE_SYSTEM: Layout<ParticleSystem> = layout!(ParticleSystem {
    b"PSYS": [generation, capacity, flags, damping, gravity_scale, restitution, friction, air_density],
    b"PBND": [low, high, bounds_restitution],
    b"PPRT": [parts],
} unsaved: [unused_pages, unused]);
pub const SYSTEM_STATE: Layout<SystemState> =
    layout!(SystemState { b"PSTA": [alive, phase, dt, waits, dropped] } unsaved: [unused_totals, unused]);
pub const FIELD: Layout<Field> = layout!(Field { b"PFLD": [kind, center, vector, strength, size] } unsaved: [unused]);
pub const EMITTER: Layout<Emitter> = layout!(Emitter {
    b"PEMT": [per_second, burst_total, seed, body],
    b"PEMS": [position, half_extents, ball_radius, axis, spread, ranges, mass],
} unsaved: [unused]);
pub const EMITTER_STATE: Layout<EmitterState> = layout!(EmitterState { b"PEMP": [remainder, counts] });
pub const PARTICLE: Layout<Particle> = layout!(Particle {
    b"PART": [slot, lifetime, life, radius, mass, position, velocity],
    b"PROT": [rotation, spin],
});
pub const TOUCHING_PAIR: Layout<TouchingPair> = layout!(TouchingPair { b"TUCH": [keys, is_sensed, parts] });
pub const PREVIOUS_POSE: Layout<PreviousPose> = layout!(PreviousPose { b"prev": [position, rotation, status] });
pub const SLEEP_TIMER: Layout<SleepTimer> = layout!(SleepTimer { b"slpt": [position, rotation, time] });
pub const JOINT_STATE: Layout<JointState> = layout!(JointState {
    b"JBRK": [broken],
    b"jimp": [colour, force, torque, impulses],
});
pub const AABB: Layout<Aabb> = layout!(Aabb { b"aabb": [body, kind, low, high] });
pub const PAIR: Layout<Pair> = layout!(Pair { b"pair": [a, b, state, axis] });
pub const POINT_CONTACT: Layout<PointContact> = layout!(PointContact { b"pont": [contact, manifold] });
pub const MANIFOLD_CONTACT: Layout<ManifoldContact> = layout!(ManifoldContact { b"mani": [contact, manifold] });
