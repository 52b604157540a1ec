//! Takes the constraints and bodies of a substep's impacts out of the solver, and puts the results back.

use super::impacts::{Body, BodyBefore};
use super::tasks::Task;
use super::{BodyWork, ConstraintWork, Solver, Work};
use crate::common::lock;
use crate::cpu::integrate::BODIES_PER_BLOCK;
use crate::physics::{self, ConstraintType, SolverBody, Step, Velocity};
use crate::simd::Lanes;

/// Evaluates an expression for a task's block, whatever its type of constraint.
macro_rules! with_block {
    ($solver:expr, $task:expr, |$block:ident| $body:expr) => {{
        let Task { constraint, block, .. } = $task;
        match constraint {
            ConstraintType::Point => {
                let $block = &mut *lock(&$solver.points.blocks[block]);
                $body
            }
            ConstraintType::Manifold => {
                let $block = &mut *lock(&$solver.manifolds.blocks[block]);
                $body
            }
            ConstraintType::Joint => {
                let $block = &mut *lock(&$solver.joints.blocks[block]);
                $body
            }
        }
    }};
}

impl<L: Lanes> Solver<L> {
    /// Queues the search for bouncy hits, which must have run before `resolve_impacts`.
    pub fn queue_hits(&mut self) {
        self.queue_bodies(BodyWork::LendUnconstrained);
        self.queue(Work::Constraints(ConstraintWork::FindHits), 0..self.tasks.len());
    }

    /// Resolves the impacts, and leaves their bodies at their mean velocities.
    pub fn resolve_impacts(&mut self, step: &Step) {
        let mut hit_bodies = Vec::new();
        for task in &self.tasks {
            with_block!(self, *task, |block| hit_bodies.append(&mut block.hit_bodies));
        }
        if hit_bodies.is_empty() {
            return;
        }
        let (bodies, unconstrained) = (&self.bodies, &self.travels);
        self.is_hit.resize(bodies.len(), false);
        hit_bodies.iter().for_each(|slot| self.is_hit[*slot as usize] = true);

        let find = |slot: u32| {
            let slot = slot as usize;
            let linear_kick = lock(&self.body_blocks[slot / BODIES_PER_BLOCK]).linear_kick(slot);
            BodyBefore { body: SolverBody { velocity: unconstrained[slot], ..bodies[slot] }, linear_kick }
        };
        for (index, task) in self.tasks.iter().enumerate() {
            let mut add = |place, slots, struck| self.impacts.add([index, place], slots, struck, &find);
            with_block!(self, *task, |block| block.offer_struck(&self.is_hit, &mut add));
        }
        hit_bodies.iter().for_each(|slot| self.is_hit[*slot as usize] = false);
        self.impacts.resolve(step, self.workers > 1);

        for each in &self.impacts.constraints {
            with_block!(self, self.tasks[each.task], |block| block.note_impact(each.place, &each.struck));
        }
        self.strike_bodies(|body| physics::change_between(&body.before.body.velocity, &body.velocities.mean));
    }

    /// Whether `complete_impacts` must follow this substep's movement.
    pub fn has_impacts(&self) -> bool {
        !self.impacts.constraints.is_empty()
    }

    /// Gives the bodies that have moved at their mean velocities the rest of their change.
    pub fn complete_impacts(&mut self) {
        self.strike_bodies(|body| physics::change_between(&body.velocities.mean, &body.velocities.after));
        self.impacts.clear();
    }

    fn strike_bodies(&mut self, change_of: fn(&Body) -> Velocity) {
        let bodies = &mut self.bodies;
        for body in self.impacts.dynamic_bodies() {
            let slot = body.slot as usize;
            lock(&self.body_blocks[slot / BODIES_PER_BLOCK]).strike(slot, &mut bodies[slot], &change_of(body));
        }
    }
}
