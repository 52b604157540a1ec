//! Vehicles. See `wheel.glsl` and `tyre.glsl`.

use std::cell::Cell;
use std::collections::HashMap;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::SolverBodies;
use super::search::{Surroundings, tables};
use crate::cpu::least_per_task;
use crate::cpu::velocity_sum::BodySums;
use crate::physics::{self, BUMP_STOP_ITERATIONS, Ground, NONE, Scene, SolverBody, Step, Velocity, WheelConstraint};
use crate::simd::{LaneRefs, Lanes, extract, first_lanes, gather, lane_words, mask_of, splat, vectorized, words_from};

const BATCHES_PER_TASK: usize = 4;

pub struct Wheel {
    pub slot: u32,
    chassis: u32,
    /// How many wheels its vehicle has.
    siblings: usize,
    /// The place in its vehicle of the wheel at the other end of its anti-roll bar.
    partner: Option<usize>,
    ground: Ground,
    constraint: WheelConstraint,
    /// The number of wheels on its ground, if that is dynamic and awake, and else zero.
    shares: u32,
    /// What it has just done to its chassis. In a substep, a vehicle's first wheel answers for all.
    chassis_change: Velocity,
    ground_change: Velocity,
}

/// A wheel whose constraint lanes can write.
struct LentWheel<'a> {
    chassis: u32,
    partner: Option<usize>,
    shares: u32,
    constraint: &'a Cell<WheelConstraint>,
}

impl Wheel {
    pub fn new(scene: &Scene, slot: u32, siblings: usize) -> Self {
        let controller = &scene.controllers[slot as usize];
        let partner = controller.wheel.partner.checked_sub(1);
        Self {
            slot,
            chassis: controller.body,
            siblings,
            partner: partner.map(|partner| scene.controllers[partner as usize].wheel.index as usize),
            ground: Zeroable::zeroed(),
            constraint: Zeroable::zeroed(),
            shares: 0,
            chassis_change: Zeroable::zeroed(),
            ground_change: Zeroable::zeroed(),
        }
    }

    /// Takes it through the substep that has just moved its bodies.
    fn advance(&mut self, step: &Step, travels: &[Velocity]) {
        let ground = travels.get(self.constraint.ground_body as usize).copied().unwrap_or_else(Zeroable::zeroed);
        physics::advance_wheel(step, &mut self.constraint, &ground, &travels[self.chassis as usize]);
    }

    fn lend(&mut self) -> LentWheel<'_> {
        LentWheel {
            chassis: self.chassis,
            partner: self.partner,
            shares: self.shares,
            constraint: Cell::from_mut(&mut self.constraint),
        }
    }

    fn push_ground(&self, sums: &mut BodySums) {
        if self.shares != 0 {
            sums.add(self.constraint.ground_body, &self.ground_change);
        }
    }
}

/// Casts the wheels, builds their constraints, and warm starts them.
pub fn start(wheels: &mut [Wheel], around: &Surroundings, bodies: &[SolverBody], sums: &mut BodySums) {
    let step = around.step;
    let probes =
        tables!(around, WheelProbeTables { body_properties, controller_inputs, controllers, poses, velocities });
    let places = tables!(around, ColliderAheadTables { trajectories, world_colliders });
    let casts =
        tables!(around, WheelCastTables { body_properties, colliders, controllers, geometry, poses, velocities });
    let settings = tables!(
        around,
        PrepareWheelTables {
            body_properties,
            collider_filters,
            collider_materials,
            colliders,
            controller_inputs,
            controller_states,
            controllers,
            poses,
            trajectories,
            velocities,
            world_colliders
        }
    );
    around.for_each(wheels, |wheel| {
        let probe = physics::wheel_probe(&probes, step, wheel.slot);
        let hit = around.first_hit(&probe, |collider| Some(physics::collider_ahead(&places, collider, 1.0)));
        let found = physics::wheel_cast(&casts, step, wheel.slot, &probe, &hit);
        wheel.ground = found.ground;
        let constraint = &mut wheel.constraint;
        *constraint = physics::prepare_wheel(&settings, step, wheel.slot, &found);
        if constraint.ground_body != NONE {
            let [ground, chassis] = [constraint.ground_body, wheel.chassis].map(|body| &bodies[body as usize]);
            let changes = physics::warm_start_wheel(constraint, &ground.inverse_masses, &chassis.inverse_masses);
            (wheel.ground_change, wheel.chassis_change) = (changes.ground, changes.chassis);
            wheel.shares = (ground.inverse_masses.inverse_mass > 0.0).into();
        }
    });
    let mut shares = HashMap::new();
    for wheel in &*wheels {
        sums.add(wheel.chassis, &wheel.chassis_change);
        wheel.push_ground(sums);
        if wheel.shares != 0 {
            *shares.entry(wheel.constraint.ground_body).or_insert(0) += 1;
        }
    }
    for wheel in wheels.iter_mut().filter(|wheel| wheel.shares != 0) {
        wheel.shares = shares[&wheel.constraint.ground_body];
    }
}

pub fn solve<L: Lanes>(
    wheels: &mut [Wheel],
    step: &Step,
    is_first: bool,
    solver: &SolverBodies,
    sums: &mut BodySums,
    threaded: bool,
) {
    let step = splat::<L, _>(step);
    for alike in wheels.chunk_by_mut(|one, other| one.siblings == other.siblings) {
        let count = alike[0].siblings;
        let batches =
            alike.par_chunks_mut(count * L::WIDTH).with_min_len(least_per_task(threaded).max(BATCHES_PER_TASK));
        batches.for_each_init(Vec::new, |wide, batch| solve_vehicles::<L>(batch, wide, &step, is_first, solver));
        for vehicle in alike.chunks(count) {
            sums.add(vehicle[0].chassis, &vehicle[0].chassis_change);
            vehicle.iter().for_each(|wheel| wheel.push_ground(sums));
        }
    }
}

/// Takes vehicles with equally many wheels through a substep, one in each lane. `wide` is room for their constraints.
fn solve_vehicles<L: Lanes>(
    wheels: &mut [Wheel],
    wide: &mut Vec<WheelConstraint<L>>,
    step: &Step<L>,
    is_first: bool,
    SolverBodies { bodies, travels }: &SolverBodies,
) {
    let count = wheels[0].siblings;
    let vehicles = wheels.len() / count;
    let lent: Vec<LentWheel> = wheels.iter_mut().map(Wheel::lend).collect();
    let wheel = |lane: usize, index: usize| &lent[lane.min(vehicles - 1) * count + index];
    let constraints = |index| LaneRefs::<L, WheelConstraint, _>::new(|lane| wheel(lane, index).constraint);
    let (no_body, no_travel) = (SolverBody::zeroed(), Velocity::zeroed());
    let mut changes: Velocity<L> = Zeroable::zeroed();
    vectorized!(L, {
        let slots = words_from::<L>(|lane| wheel(lane, 0).chassis);
        let before = gather::<L, SolverBody>(bodies, &slots);
        wide.clear();
        for index in 0..count {
            let mut constraint = constraints(index).load();
            let grounds = constraint.ground_body;
            let ground_of = |lane: usize| lane_words::<L>(&grounds)[lane] as usize;
            if !is_first {
                let ground = LaneRefs::<L, Velocity, _>::new(|lane| travels.get(ground_of(lane)).unwrap_or(&no_travel));
                physics::advance_wheel(step, &mut constraint, &ground.load(), &gather::<L, _>(travels, &slots));
            }
            let mut ground =
                LaneRefs::<L, SolverBody, _>::new(|lane| bodies.get(ground_of(lane)).unwrap_or(&no_body)).load();
            ground.inverse_masses =
                physics::split_masses(&ground.inverse_masses, words_from::<L>(|lane| wheel(lane, index).shares));
            physics::begin_wheel(
                &mut constraint,
                &ground,
                &before.inverse_masses,
                mask_of::<L>(if is_first { u32::MAX } else { 0 }),
            );
            wide.push(constraint);
        }

        let (mut chassis, mut unfinished) = (before, first_lanes::<L>(vehicles));
        for iteration in 1..=BUMP_STOP_ITERATIONS {
            let mut bottomed_out = 0;
            for index in 0..count {
                let mut opposite = L::splat(0.0);
                for lane in 0..vehicles {
                    if let Some(other) = wheel(lane, index).partner {
                        opposite = L::select(mask_of::<L>(1 << lane), physics::compression_of(&wide[other]), opposite);
                    }
                }
                physics::solve_wheel(step, &mut wide[index], opposite, &mut chassis);
                bottomed_out |= L::bits(physics::is_bottomed_out(&wide[index]));
            }
            let finished = match iteration {
                1 => unfinished & !bottomed_out,
                BUMP_STOP_ITERATIONS => unfinished,
                _ => continue,
            };
            for (index, constraint) in wide.iter().enumerate() {
                constraints(index).store(finished, constraint);
            }
            let change = physics::share_of_change(&before.velocity, &chassis.velocity, L::splat_word(1));
            for axis in 0..3 {
                changes.linear[axis] = L::select(mask_of::<L>(finished), change.linear[axis], changes.linear[axis]);
                changes.angular[axis] = L::select(mask_of::<L>(finished), change.angular[axis], changes.angular[axis]);
            }
            unfinished &= !finished;
            if unfinished == 0 {
                break;
            }
        }
    });
    for (lane, vehicle) in wheels.chunks_mut(count).enumerate() {
        vehicle[0].chassis_change = extract::<L, Velocity>(&changes, lane);
        for Wheel { constraint, shares, ground_change, .. } in vehicle.iter_mut().filter(|wheel| wheel.shares != 0) {
            let WheelConstraint { ground_body, ground, .. } = constraint;
            *ground_change =
                physics::share_of_change(&bodies[*ground_body as usize].velocity, &ground.velocity, *shares);
        }
    }
}

pub fn store(wheels: &mut [Wheel], scene: &mut Scene, step: &Step, travels: &[Velocity]) {
    for wheel in wheels {
        if !scene.is_driven(wheel.slot) {
            continue;
        }
        wheel.advance(step, travels);
        let state = &mut scene.controller_states[wheel.slot as usize];
        *state = physics::stored_wheel(step, &wheel.constraint, &wheel.ground, state);
        let status = &mut scene.poses[wheel.chassis as usize].status;
        *status = physics::rolled_status(*status, &wheel.constraint);
        scene.dirty_controllers.insert(wheel.slot as usize);
    }
}
