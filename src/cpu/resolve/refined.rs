//! The bodies of refined islands, through their fine substeps. See `shaders/shared/solver/refinement.glsl`.
//!
//! The usual stages move these bodies too, since they share lanes with others. So they are copied before that, and
//! what the fine substeps make of the copies takes its place.

use std::sync::Mutex;

use bytemuck::Zeroable;

use super::impacts::Impacts;
use crate::common::lock;
use crate::cpu::integrate::{BODIES_PER_BLOCK, Bodies, BodyBlock, Motion, VELOCITY};
use crate::physics::{self, Pace, SolverBody, Step, Velocity};
use crate::simd::{LaneRefs, Lanes, first_lanes, insert, splat, vectorized, words_from};

pub const BODIES_PER_TASK: usize = 64;

#[derive(Clone, Copy)]
pub enum FineWork {
    Copy,
    Velocities { is_first: bool },
    Positions { is_last: bool },
    Return,
}

struct Group<L: Lanes> {
    /// Lanes past the last body repeat it.
    slots: Vec<u32>,
    pace: Pace<L>,
    motion: Motion<L>,
    /// As the whole substep began.
    velocity: Velocity<L>,
    /// What its impacts have yet to add.
    owed: Velocity<L>,
}

/// Bodies of one level, which are one task.
pub struct RefinedBodies<L: Lanes> {
    groups: Vec<Group<L>>,
    substeps: f32,
}

/// The pace of each lane's island. Lanes past the last strain repeat it.
#[inline(never)]
pub fn pace_of<L: Lanes>(step: &Step<L>, strains: &[u32]) -> Pace<L> {
    vectorized!(L, { physics::refined_pace(step, words_from::<L>(|lane| strains[lane.min(strains.len() - 1)])) })
}

impl<L: Lanes> RefinedBodies<L> {
    /// `bodies` has each one's slot and strain.
    pub fn new(bodies: &[(u32, u32)], level: usize, step: &Step) -> Self {
        let step = splat::<L, _>(step);
        let group = |bodies: &[(u32, u32)]| {
            let (slots, strains): (Vec<u32>, Vec<u32>) = bodies.iter().copied().unzip();
            let (velocity, owed) = Zeroable::zeroed();
            Group { slots, pace: pace_of(&step, &strains), motion: Motion::none(), velocity, owed }
        };
        Self { groups: bodies.chunks(L::WIDTH).map(group).collect(), substeps: (1 << level) as f32 }
    }

    pub fn run(&mut self, work: FineWork, bodies: &Bodies, blocks: &[Mutex<BodyBlock<L>>], impacts: &Impacts) {
        vectorized!(L, {
            let substeps = L::splat(self.substeps);
            for Group { slots, pace, motion, velocity: begun, owed } in &mut self.groups {
                let places = words_from::<L>(|lane| slots[lane.min(slots.len() - 1)]);
                let present = first_lanes::<L>(slots.len());
                let solver_bodies = LaneRefs::<L, SolverBody, _>::at(&bodies.solver, &places);
                let mut velocity = solver_bodies.load_part::<Velocity>(VELOCITY);
                let block_of = |slot: u32| lock(&blocks[slot as usize / BODIES_PER_BLOCK]);
                match work {
                    FineWork::Copy => {
                        *begun = velocity;
                        for (lane, slot) in slots.iter().enumerate() {
                            block_of(*slot).copy_motion(*slot as usize, motion, lane);
                            insert::<L, _>(owed, lane, &impacts.owed_to(*slot));
                        }
                    }
                    FineWork::Velocities { is_first: true } => {
                        velocity = *begun;
                        physics::begin_fine_substeps(
                            &mut velocity,
                            &mut motion.unconstrained,
                            &motion.forces,
                            pace.share,
                        );
                    }
                    FineWork::Velocities { is_first: false } => {
                        let kick = physics::fine_kick(&motion.forces, pace.share);
                        physics::next_fine_substep(&mut velocity, &mut motion.unconstrained, &kick);
                    }
                    FineWork::Positions { is_last } => {
                        let Motion { unconstrained, delta, frame, .. } = motion;
                        physics::nutate_reactions(&pace.tick, &mut velocity, unconstrained, delta, frame);
                        let travel = physics::integrate_position(&pace.tick, &velocity, delta, frame);
                        LaneRefs::<L, Velocity, _>::at(&bodies.travels, &places)
                            .store(present, &physics::scaled_velocity(&travel, substeps));
                        if is_last {
                            velocity = physics::changed_by(&velocity, owed);
                            *unconstrained = physics::changed_by(unconstrained, owed);
                        }
                    }
                    FineWork::Return => {
                        motion.unconstrained =
                            physics::gathered_unconstrained(&velocity, &motion.unconstrained, substeps);
                        for (lane, slot) in slots.iter().enumerate() {
                            block_of(*slot).replace_motion(*slot as usize, motion, lane);
                        }
                    }
                }
                solver_bodies.store_part::<Velocity>(VELOCITY, present, &velocity);
            }
        });
    }
}
