//! What the tests in `tests/` need beyond the public API. It is not stable.

#![allow(missing_docs)]

use glam::{Quat, Vec3};

pub use crate::gpu::faults::Call;
use crate::gpu::kernels::Slot;
use crate::gpu::{Extent, faults, self_test};
use crate::simd::{Lanes, WithLanes, lane_words, vectorized, words_from};
use crate::{Error, GpuPhysics, Result, SimdWidth, World, physics};

/// Has `hook` decide whether each of this thread's Vulkan calls fails. `None` lets them all through.
pub fn set_fault_hook(hook: Option<faults::Plan>) {
    faults::PLAN.set(hook);
}

/// The error of a call that finds the device lost, for a fault hook to return.
pub const DEVICE_LOST: Error = Error::DeviceLost { steps_lost: 0 };

/// The name and size of each record that the GPU benchmark counts as tiny, as small and as large.
pub fn record_sizes() -> [Vec<(String, u64)>; 3] {
    use Slot::*;
    let tiny = vec![Pairs, PointPushes, PointGrips];
    let bodies = [Poses, Velocities, SolverMotions, Drives, Progresses, BodyColours, ColliderBounds, Leaves];
    let contacts = [PointContacts, PointManifolds, PointAxes, PointArms, PatchImpulses, PatchCouplings, PatchExtras];
    let small = [&bodies[..], &contacts].concat();
    let large =
        vec![BodyProperties, Colliders, Placements, PatchOrigins, PatchPoints, PatchFrames, PatchSpokes, PatchStates];
    [tiny, small, large].map(|slots| slots.iter().map(|slot| (format!("{slot:?}"), slot.element_size())).collect())
}

/// What the two functions of `control_flow.glsl` return for each seed.
pub struct ControlFlow {
    pub masked: Vec<u32>,
    pub branching: Vec<u32>,
}

impl ControlFlow {
    pub fn on_gpu(gpu: &GpuPhysics, seeds: u32) -> Result<Self> {
        let (masked, branching) = self_test::control_flow(gpu, seeds)?.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
        Ok(Self { masked, branching })
    }

    pub fn on_cpu(width: SimdWidth, seeds: u32) -> Self {
        Self { masked: width.dispatch(Masked { seeds }), branching: (0..seeds).map(physics::flow_branching).collect() }
    }
}

struct Masked {
    seeds: u32,
}

impl WithLanes for Masked {
    type Output = Vec<u32>;

    fn run<L: Lanes>(self) -> Vec<u32> {
        let mut results = Vec::new();
        for first in (0..self.seeds).step_by(L::WIDTH) {
            let wide = vectorized!(L, { physics::flow_masked::<L>(words_from::<L>(|lane| first + lane as u32)) });
            results.extend(lane_words::<L>(&wide));
        }
        results
    }
}

/// The distance within which contacts are made, in metres.
pub const CONTACT_MARGIN: f32 = physics::CONTACT_MARGIN;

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
    placed: physics::Placed,
    bounds: physics::Bounds,
}

impl Proxy {
    /// The triangles of this mesh, counted from one, that meet the other's fat AABB. Each is tested on its own.
    pub fn triangles_near(&self, other: &Self, world: &World) -> Vec<u32> {
        let geometry = &world.engine.journal.geometry;
        let triangles = 1..=physics::triangle_count(geometry, self.placed.shape);
        triangles.filter(|triangle| physics::keeps_triangle(geometry, &self.placed, &other.bounds, *triangle)).collect()
    }
}

/// Takes one step, and reads back its broad phase.
pub fn step_broad_phase(world: &mut World, dt: f32) -> Result<BroadPhase> {
    let scene = &world.engine.view;
    let place = |collider: &physics::Collider| {
        let body = collider.body as usize;
        physics::place(collider, &scene.poses[body], &scene.properties[body])
    };
    let placed: Vec<physics::Placed> = scene.colliders.iter().map(place).collect();
    let jointed = (0..scene.joint_states.len())
        .filter(|slot| scene.joint_states[*slot].broken == 0)
        .filter(|slot| scene.joint_settings[*slot].traits & physics::JOINT_COLLIDES == 0)
        .map(|slot| [scene.joint_frames[slot].body_a, scene.joint_frames[slot].body_b])
        .collect();

    world.step(dt)?;
    let mut fetched = world.fetch("step_broad_phase", Extent::Everything)?;
    let state = world.view_of(&mut fetched);
    let proxy = |slot: usize| {
        let collider = &state.scene.colliders[slot];
        let bounds = state.caches.bounds[slot];
        Proxy {
            offset: collider.offset.into(),
            rotation: Quat::from_array(collider.rotation),
            half_extents: collider.half_extents.into(),
            radius: collider.radius,
            fat_aabb: [bounds.low.into(), bounds.high.into()],
            placed: placed[slot],
            bounds,
        }
    };
    let pair = |pair: &physics::Pair| {
        let triangle = if physics::is_whole_mesh(&placed[pair.b as usize], 0) { pair.axis } else { 0 };
        [pair.a.min(pair.b), pair.a.max(pair.b), triangle]
    };
    Ok(BroadPhase {
        proxies: (0..placed.len()).map(proxy).collect(),
        jointed,
        pairs: state.pair_keys().iter().map(pair).collect(),
    })
}
