//! Reads back what a step's broad phase found.

use glam::{Quat, Vec3};

use crate::physics::{self, JointFlags};
use crate::state::compare::pair_keys;
use crate::{Result, World};

/// The distance within which contacts are made, in metres.
pub const SPECULATIVE_DISTANCE: f32 = physics::SPECULATIVE_DISTANCE;

/// What one step's broad phase was given, and what it found.
pub struct BroadPhase {
    /// One for each collider slot.
    pub proxies: Vec<Proxy>,
    /// The body slots of each intact joint whose bodies must not collide.
    pub jointed: Vec<[u32; 2]>,
    /// The lower collider slot, the higher one, and the mesh's triangle counted from one, or zero.
    pub pairs: Vec<[u32; 3]>,
}

/// A collider's shape in its body's frame, and the fat AABB that the step gave it.
pub struct Proxy {
    pub offset: Vec3,
    pub rotation: Quat,
    pub half_extents: Vec3,
    pub radius: f32,
    pub fat_aabb: [Vec3; 2],
    placed: physics::WorldCollider,
    aabb: physics::Aabb,
}

impl Proxy {
    /// The triangles of this mesh, counted from one, that meet the other's fat AABB. Each is tested on its own.
    pub fn triangles_near(&self, other: &Self, world: &World) -> Vec<u32> {
        let geometry = world.engine.journal().geometry();
        let triangles = 1..=physics::triangle_count(geometry, self.placed.shape);
        triangles
            .filter(|triangle| physics::keeps_triangle(geometry, &self.placed, &self.aabb, &other.aabb, *triangle))
            .collect()
    }
}

/// Takes one step, and reads back its broad phase.
pub fn step_broad_phase(world: &mut World, dt: f32) -> Result<BroadPhase> {
    let scene = world.engine.scene();
    let place = |collider: &physics::Collider| {
        let body = collider.body as usize;
        physics::world_collider_of(collider, &scene.poses[body], &scene.body_properties[body])
    };
    let placed: Vec<physics::WorldCollider> = scene.colliders.iter().map(place).collect();
    let jointed = (0..scene.joint_states.len())
        .filter(|slot| scene.joint_states[*slot].broken == 0)
        .filter(|slot| !scene.joint_settings[*slot].flags().contains(JointFlags::COLLIDES))
        .map(|slot| [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b])
        .collect();

    world.step(dt)?;
    let fetched = world.fetch_sorted("step_broad_phase")?;
    let (scene, _) = world.engine.tables_of(&fetched);
    let proxy = |slot: usize| {
        let collider = &scene.colliders[slot];
        let aabb = fetched.contacts.fat_aabbs[slot];
        Proxy {
            offset: collider.offset.into(),
            rotation: Quat::from_array(collider.rotation),
            half_extents: collider.half_extents.into(),
            radius: collider.radius,
            fat_aabb: [aabb.low.into(), aabb.high.into()],
            placed: placed[slot],
            aabb,
        }
    };
    let pair = |pair: &physics::Pair| {
        let triangle = if physics::is_whole_mesh(&placed[pair.b as usize], 0) { pair.axis } else { 0 };
        [pair.a.min(pair.b), pair.a.max(pair.b), triangle]
    };
    Ok(BroadPhase {
        proxies: (0..placed.len()).map(proxy).collect(),
        jointed,
        pairs: pair_keys(scene, &fetched.contacts).iter().map(pair).collect(),
    })
}
