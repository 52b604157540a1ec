//! The records of format 1, word for word as its release wrote them. They never change.

use bytemuck::{Pod, Zeroable};

/// `flags` is 1 for sleeping plus 2 for continuous collision.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub gravity: [f32; 3],
    pub substeps: u32,
    pub flags: u32,
    pub max_pairs: u32,
    pub steps: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pose {
    pub position: [f32; 3],
    pub status: u32,
    pub rotation: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Velocity {
    pub linear: [f32; 3],
    pub unused_0: u32,
    pub angular: [f32; 3],
    pub unused_1: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Properties {
    pub local_center: [f32; 3],
    pub mass: f32,
    pub inertia: [f32; 3],
    pub gravity_scale: f32,
    pub inertia_frame: [f32; 4],
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub locks: u32,
    pub first_joint: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Load {
    pub force: [f32; 3],
    pub unused_0: u32,
    pub torque: [f32; 3],
    pub unused_1: u32,
    pub position: [f32; 3],
    pub unused_2: u32,
    pub rotation: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Identity {
    pub user_data: [u32; 2],
    pub generation: u32,
    pub unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Collider {
    pub offset: [f32; 3],
    pub body: u32,
    pub rotation: [f32; 4],
    pub half_extents: [f32; 3],
    pub radius: f32,
    pub shape: u32,
    pub friction: f32,
    pub restitution: f32,
    pub generation: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ColliderFilter {
    pub memberships: u32,
    pub partners: u32,
    pub flags: u32,
    pub core_radius: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JointFrames {
    pub anchor_a: [f32; 3],
    pub body_a: u32,
    pub rotation_a: [f32; 4],
    pub anchor_b: [f32; 3],
    pub body_b: u32,
    pub rotation_b: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JointSettings {
    pub kind: u32,
    pub flags: u32,
    pub limits: [f32; 2],
    pub motor: [f32; 2],
    pub spring: [f32; 2],
    pub rest: f32,
    pub cone: f32,
    pub breaking: [f32; 2],
    pub next: [u32; 2],
    pub generation: u32,
    pub unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JointExtras {
    pub given: u32,
    pub broken: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleSystem {
    pub low: [f32; 3],
    pub bounds_restitution: f32,
    pub high: [f32; 3],
    pub damping: f32,
    pub capacity: u32,
    pub unused_pages: [u32; 2],
    pub generation: u32,
    pub parts: [u32; 4],
    pub flags: u32,
    pub restitution: f32,
    pub friction: f32,
    pub air_density: f32,
    pub gravity_scale: f32,
    pub unused: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SystemState {
    pub alive: u32,
    pub unused_totals: [f32; 2],
    pub phase: f32,
    pub dt: f32,
    pub waits: u32,
    pub dropped: u32,
    pub unused: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Field {
    pub center: [f32; 3],
    pub kind: u32,
    pub vector: [f32; 3],
    pub strength: f32,
    pub size: f32,
    pub unused: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Emitter {
    pub position: [f32; 3],
    pub per_second: f32,
    pub axis: [f32; 3],
    pub spread: f32,
    pub half_extents: [f32; 3],
    pub ball_radius: f32,
    pub ranges: [f32; 6],
    pub mass: f32,
    pub seed: u32,
    pub body: [u32; 2],
    pub burst_total: u32,
    pub unused: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EmitterState {
    pub remainder: f32,
    pub counts: [u32; 6],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    pub position: [f32; 3],
    pub radius: f32,
    pub velocity: [f32; 3],
    pub mass: f32,
    pub rotation: [f32; 4],
    pub spin: [f32; 3],
    pub life: f32,
    pub slot: u32,
    pub lifetime: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TouchingPair {
    pub keys: [u32; 8],
    pub is_sensed: u32,
    pub parts: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PreviousPose {
    pub position: [f32; 3],
    pub status: u32,
    pub rotation: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SleepTimer {
    pub position: [f32; 3],
    pub time: f32,
    pub rotation: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JointState {
    pub force: [f32; 3],
    pub colour: u32,
    pub torque: [f32; 3],
    pub broken: u32,
    pub impulses: [f32; 12],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    pub low: [f32; 3],
    pub body: u32,
    pub high: [f32; 3],
    pub kind: u32,
}

/// `state` is all ones, or for a sensor one less while it is clear and two less while it overlaps.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    pub state: u32,
    pub axis: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PointContact {
    pub contact: [u32; 8],
    pub manifold: [u32; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ManifoldContact {
    pub contact: [u32; 8],
    pub manifold: [u32; 40],
}
