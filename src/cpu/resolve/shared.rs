//! What the solver's tasks share.

use super::overflow::Overflow;
use crate::cpu::integrate::Bodies;
use crate::physics::{
    self, ColliderMaterial, FittingState, JointFitting, JointFrames, JointSettings, Pace, SixAxes, SolverBody,
    Velocity, WorldCollider,
};
use crate::simd::{Disjoint, LaneRefs, Lanes, lane_words, words_from};

/// Something for each of a constraint's bodies.
pub type Two<T> = [T; 2];

/// The data that all blocks work on. A colour keeps its blocks' writes to bodies apart.
pub struct Shared<'a, L: Lanes> {
    /// That of all but the refined islands.
    pub pace: Pace<L>,
    pub bodies: Bodies<'a>,
    pub world_colliders: &'a [WorldCollider],
    /// Empty unless a collider may have a surface velocity or rolling resistance.
    pub materials: &'a [ColliderMaterial],
    pub joint_frames: &'a [JointFrames],
    pub joint_settings: &'a [JointSettings],
    /// These three are empty unless a joint has had any.
    pub joint_fittings: &'a [JointFitting],
    pub joint_axes: &'a [SixAxes],
    pub fitting_states: Disjoint<'a, FittingState>,
    pub overflow: &'a Overflow,
    pub overflow_changes: Disjoint<'a, Velocity>,
}

impl<L: Lanes> Shared<'_, L> {
    #[inline(always)]
    pub fn solver_bodies(&self, [a, b]: Two<&L::U>, overflow: bool) -> Two<SolverBody<L>> {
        let mut bodies = [
            LaneRefs::<L, SolverBody, _>::at(&self.bodies.solver, a).load(),
            LaneRefs::<L, SolverBody, _>::at(&self.bodies.solver, b).load(),
        ];
        if overflow {
            split(&mut bodies, &[self.shares(a), self.shares(b)]);
        }
        bodies
    }

    #[inline(always)]
    pub fn shares(&self, bodies: &L::U) -> L::U {
        words_from::<L>(|lane| self.overflow.shares[lane_words::<L>(bodies)[lane] as usize])
    }
}

/// Mass splitting: divides each body's mass among the overflow constraints that share it.
#[inline(always)]
fn split<L: Lanes>(bodies: &mut Two<SolverBody<L>>, shares: &Two<L::U>) {
    bodies[0].inverse_masses = physics::split_masses(&bodies[0].inverse_masses, shares[0]);
    bodies[1].inverse_masses = physics::split_masses(&bodies[1].inverse_masses, shares[1]);
}
