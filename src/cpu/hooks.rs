//! How kinds other than rigid bodies, such as particles, take part in a step on the CPU.

use super::coupling::Coupling;
use crate::common::StageTimes;
use crate::physics::{Aabb, ColliderFilter, KindTables, Quadword, Scene, Step, SweptAabb, WorldCollider};
use crate::simd::{SimdWidth, WithLanes};
use crate::state::Phase;

/// The broad phase's BVHs at any SIMD width.
pub trait ColliderSearch: Sync {
    /// Brings the BVHs up to date. Must run before a step's first search.
    fn prepare(&mut self, filters: &[ColliderFilter], threaded: bool);
    /// Each collider in world space, at the start of the step.
    fn world_colliders(&self) -> &[WorldCollider];
    /// Each collider's fat AABB in this step.
    fn fat_aabbs(&self) -> &[Aabb];
    /// Calls `offer` with each collider whose fat AABB the swept AABB overlaps.
    fn search_along(&self, swept: &SweptAabb, offer: &mut dyn FnMut(u32));
}

/// What a kind sees of the rigid bodies after their work in a phase.
pub struct StepContext<'a> {
    pub step: &'a Step,
    pub scene: &'a Scene,
    pub geometry: &'a [Quadword],
    pub colliders: &'a mut dyn ColliderSearch,
    pub coupling: &'a mut Coupling,
    /// If any body sleeps, the list of those that `Phase::Wake` is to wake, for a kind to add to before that.
    pub bodies_to_wake: Option<&'a mut Vec<u32>>,
    pub simd_width: SimdWidth,
}

/// A kind's work at one SIMD width.
pub trait Steps: Send + Sync {
    fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext);
}

/// That work at any width. `start` makes it for the first step.
#[derive(Default)]
pub struct AnyWidth<Start> {
    start: Start,
    steps: Option<Box<dyn Steps>>,
}

impl<Start: WithLanes<Output = Box<dyn Steps>> + Copy> AnyWidth<Start> {
    pub fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext) {
        self.steps.get_or_insert_with(|| context.simd_width.dispatch(self.start)).step(phase, tables, context);
    }
}

pub trait StepHooks: Send {
    /// Whether `run` has work after this phase. If so, the backend first runs the solver's queued stages.
    fn follows(&self, phase: Phase) -> bool;
    fn run(&mut self, phase: Phase, context: &mut StepContext, times: &mut StageTimes);
}
