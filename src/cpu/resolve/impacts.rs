//! A substep's bouncy impacts, over copies of the few constraints and bodies that take part. The stages are those of
//! `shaders/shared/solver/impact.glsl`.

use std::collections::HashMap;

use bytemuck::Zeroable;
use glam::Vec3;
use rayon::prelude::*;

use super::shared::Two;
use crate::cpu::velocity_sum::VelocitySum;
use crate::physics::{
    self, ALL_IMPACT_ITERATIONS, FIRST_HOLD_ITERATION, ImpactBody, ImpactContact, ImpactCounts, ImpactGoal,
    ImpactImpulses, ImpactIteration, ImpactRole, ImpactVelocities, JointConstraint, SolverBody, Step, Velocity,
};
use crate::simd::Scalar;

/// With fewer constraints than this, an iteration is over before another thread has woken.
const CONSTRAINTS_PER_TASK: usize = 128;

/// A constraint of a body that is in a bouncy hit.
#[allow(clippy::large_enum_variant)]
pub enum Struck {
    /// With the normal impulse that the impacts have given it.
    Contact(ImpactContact, f32),
    Joint(Box<JointConstraint>),
}

impl Struck {
    pub fn contact(contact: ImpactContact) -> Self {
        Self::Contact(contact, 0.0)
    }
}

/// A body as the impacts find it.
pub struct BodyBefore {
    /// With its unconstrained velocity.
    pub body: SolverBody,
    pub linear_kick: [f32; 3],
}

pub struct Body {
    pub slot: u32,
    pub before: BodyBefore,
    pub velocities: ImpactVelocities,
    counts: ImpactCounts,
    sum: VelocitySum,
}

impl Body {
    fn is_dynamic(&self) -> bool {
        self.before.body.inverse_masses.inverse_mass > 0.0
    }

    fn at(&self, velocity: Velocity) -> SolverBody {
        SolverBody { velocity, ..self.before.body }
    }
}

pub struct Constraint {
    /// The solver's task that holds it, and its place in that task's block.
    pub task: usize,
    pub place: usize,
    pub struck: Struck,
    /// Indices into `Impacts::bodies`.
    bodies: Two<usize>,
    goal: ImpactGoal,
    impulses: ImpactImpulses,
    leads: ImpactImpulses,
    /// What the latest iteration does to each body.
    effects: Two<Option<Velocity>>,
}

#[derive(Default)]
pub struct Impacts {
    pub constraints: Vec<Constraint>,
    bodies: Vec<Body>,
    /// By slot, a body's index in `bodies`.
    indices: HashMap<u32, usize>,
}

impl Impacts {
    pub fn clear(&mut self) {
        self.constraints.clear();
        self.bodies.clear();
        self.indices.clear();
    }

    pub fn dynamic_bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| body.is_dynamic())
    }

    /// What a body must be given once it has moved through the substep.
    pub fn owed_to(&self, slot: u32) -> Velocity {
        let body = self.indices.get(&slot).map(|index| &self.bodies[*index].velocities);
        body.map_or(Zeroable::zeroed(), |body| physics::change_between(&body.mean, &body.after))
    }

    /// Adds a constraint, and those of its bodies that are new.
    pub fn add(
        &mut self,
        [task, place]: Two<usize>,
        slots: Two<u32>,
        struck: Struck,
        find: &dyn Fn(u32) -> BodyBefore,
    ) {
        let bodies = slots.map(|slot| {
            *self.indices.entry(slot).or_insert_with(|| {
                let before = find(slot);
                let velocities = ImpactVelocities { after: before.body.velocity, mean: before.body.velocity };
                self.bodies.push(Body {
                    slot,
                    before,
                    velocities,
                    counts: Zeroable::zeroed(),
                    sum: Default::default(),
                });
                self.bodies.len() - 1
            })
        });
        let (goal, impulses, leads) = Zeroable::zeroed();
        self.constraints.push(Constraint { task, place, struck, bodies, goal, impulses, leads, effects: [None; 2] });
    }

    pub fn resolve(&mut self, step: &Step, threaded: bool) {
        self.find_earliest(step);
        self.set_goals(step);
        (0..FIRST_HOLD_ITERATION).for_each(|number| self.iterate(number, threaded));
        for Body { before, velocities, counts, .. } in self.bodies.iter_mut().filter(|body| body.is_dynamic()) {
            velocities.mean = physics::mean_velocity(&before.body.velocity, &velocities.after, counts);
        }
        self.set_holding_goals(step);
        (FIRST_HOLD_ITERATION..ALL_IMPACT_ITERATIONS).for_each(|number| self.iterate(number, threaded));
    }

    fn find_earliest(&mut self, step: &Step) {
        for Constraint { struck, bodies, .. } in &self.constraints {
            let Struck::Contact(contact, _) = struck else { continue };
            let [a, b] = bodies.map(|index| &self.bodies[index].before.body);
            let earliness = physics::hit_earliness::<Scalar>(step, contact, a, b);
            let is_crushing = physics::is_crushing::<Scalar>(step, contact);
            count_on(&mut self.bodies, *bodies, |own, _| {
                own.earliest = own.earliest.max(earliness);
                own.is_crushed |= u32::from(is_crushing);
            });
        }
    }

    fn set_goals(&mut self, step: &Step) {
        for Constraint { struck, bodies, goal, .. } in &mut self.constraints {
            let [of_a, of_b] = bodies.map(|index| &self.bodies[index]);
            let [a, b] = [of_a, of_b].map(|body| ImpactBody { body: body.before.body, counts: body.counts });
            let kick = Vec3::from(of_b.before.linear_kick) - Vec3::from(of_a.before.linear_kick);
            *goal = match struck {
                Struck::Contact(contact, _) => physics::contact_goal(step, 0, contact, &a, &b, kick.into()),
                Struck::Joint(_) => physics::joint_goal(0, &a.counts, &b.counts),
            };
            if goal.role() != ImpactRole::None {
                count_on(&mut self.bodies, *bodies, |own, _| {
                    own.resolved = own.resolved.max(goal.earliness);
                    *(if goal.role() == ImpactRole::Hit { &mut own.hits } else { &mut own.supports }) += 1;
                });
            }
        }
    }

    fn set_holding_goals(&mut self, step: &Step) {
        for Constraint { struck, bodies, goal, impulses, leads, .. } in &mut self.constraints {
            *goal = physics::no_goal(0);
            if let Struck::Contact(contact, impulse) = struck {
                *impulse = physics::sum_of::<Scalar>(impulses.first);
                let [of_a, of_b] = bodies.map(|index| &self.bodies[index].counts);
                contact.frame.restitution = physics::restitution_left::<Scalar>(contact, of_a, of_b);
                let [a, b] = bodies.map(|index| self.bodies[index].at(self.bodies[index].velocities.mean));
                let [true_a, true_b] = bodies.map(|index| &self.bodies[index].velocities.after);
                *goal = physics::holding_goal(step, 0, contact, &a, &b, true_a, true_b);
            }
            (*impulses, *leads) = Zeroable::zeroed();
            if goal.role() == ImpactRole::Hold {
                count_on(&mut self.bodies, *bodies, |own, other| {
                    own.holds += u32::from(physics::is_held::<Scalar>(own, other))
                });
            }
        }
    }

    fn iterate(&mut self, number: u32, threaded: bool) {
        let Self { constraints, bodies, .. } = self;
        if threaded && constraints.len() > CONSTRAINTS_PER_TASK {
            constraints.par_iter_mut().with_min_len(CONSTRAINTS_PER_TASK).for_each(|each| each.iterate(number, bodies));
        } else {
            constraints.iter_mut().for_each(|each| each.iterate(number, bodies));
        }
        for constraint in constraints {
            for (index, effect) in constraint.bodies.into_iter().zip(&constraint.effects) {
                effect.iter().for_each(|effect| bodies[index].sum.add(effect));
            }
        }
        for Body { velocities, sum, .. } in bodies.iter_mut().filter(|body| body.is_dynamic()) {
            let velocity = if number < FIRST_HOLD_ITERATION { &mut velocities.after } else { &mut velocities.mean };
            *velocity = physics::changed_by(velocity, &sum.take());
        }
    }
}

impl Constraint {
    fn iterate(&mut self, number: u32, bodies: &[Body]) {
        let Self { struck, goal, impulses, leads, effects, .. } = self;
        let bodies = self.bodies.map(|index| &bodies[index]);
        let shares = physics::impact_shares::<Scalar>(goal.role, &bodies[0].counts, &bodies[1].counts);
        let mut momentum = 0.0;
        let iteration =
            physics::impact_iteration(number, goal.role, &bodies[0].counts, &bodies[1].counts, &mut momentum);
        *effects = [None; 2];
        if iteration == ImpactIteration::Nothing.word() {
            return;
        }
        let is_hold = goal.role() == ImpactRole::Hold;
        let before = bodies.map(|body| if is_hold { body.velocities.mean } else { body.velocities.after });
        let [mut a, mut b] = [0, 1].map(|side| SolverBody {
            velocity: before[side],
            inverse_masses: physics::impact_masses(goal.role, &bodies[side].before.body.inverse_masses, shares[side]),
        });
        match struck {
            Struck::Contact(contact, _) => {
                physics::iterate_contact_impact(iteration, momentum, contact, goal, impulses, leads, &mut a, &mut b)
            }
            Struck::Joint(joint) => {
                let [first_a, first_b] = bodies.map(|body| &body.before.body.velocity);
                physics::iterate_joint_impact(momentum, first_a, first_b, joint, leads, &mut a, &mut b)
            }
        }
        for (side, after) in [a.velocity, b.velocity].iter().enumerate().filter(|(side, _)| shares[*side] != 0) {
            effects[side] = Some(physics::share_of_change(&before[side], after, shares[side]));
        }
    }
}

/// Calls `count` with the counts of each of two bodies that is dynamic, and with the other's.
fn count_on(bodies: &mut [Body], [a, b]: Two<usize>, mut count: impl FnMut(&mut ImpactCounts, &ImpactCounts)) {
    for (own, other) in [(a, b), (b, a)] {
        let other = bodies[other].counts;
        if bodies[own].is_dynamic() {
            count(&mut bodies[own].counts, &other);
        }
    }
}
