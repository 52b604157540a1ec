//! How kinds other than rigid bodies, such as particles, take part in a step on the CPU.

use crate::common::StageTimes;
use crate::physics::{ColliderFilter, Quadword, Scene, Step, SweptAabb, WorldCollider};
use crate::simd::SimdWidth;
use crate::state::Phase;

/// The broad phase's BVHs at any SIMD width.
pub trait ColliderSearch: Sync {
    /// Brings the BVHs up to date. Must run before a step's first search.
    fn prepare(&mut self, filters: &[ColliderFilter], threaded: bool);
    /// Each collider in world space, at the start of the step.
    fn world_colliders(&self) -> &[WorldCollider];
    /// Calls `offer` with each collider whose fat AABB the swept AABB overlaps.
    fn search_along(&self, swept: &SweptAabb, offer: &mut dyn FnMut(u32));
}

/// What a kind sees of the rigid bodies after their work in a phase.
pub struct StepContext<'a> {
    pub step: &'a Step,
    pub scene: &'a Scene,
    pub geometry: &'a [Quadword],
    pub colliders: &'a mut dyn ColliderSearch,
    pub simd_width: SimdWidth,
}

pub trait StepHooks: Send {
    /// Whether `run` has work after this phase. If so, the backend first runs the solver's queued stages.
    fn follows(&self, phase: Phase) -> bool;
    fn run(&mut self, phase: Phase, context: &mut StepContext, times: &mut StageTimes);
}
