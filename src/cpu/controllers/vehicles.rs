//! Vehicles. See `wheel.glsl` and `tyre.glsl`.

use std::collections::HashMap;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::SolverBodies;
use super::search::{Surroundings, tables};
use crate::cpu::velocity_sum::BodySums;
use crate::physics::{self, BUMP_STOP_ITERATIONS, Ground, NONE, Scene, SolverBody, Step, Velocity, WheelConstraint};
use crate::simd::Scalar;

pub struct Wheel {
    pub slot: u32,
    chassis: u32,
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

impl Wheel {
    pub fn new(scene: &Scene, slot: u32) -> Self {
        let controller = &scene.controllers[slot as usize];
        let partner = controller.wheel.partner.checked_sub(1);
        Self {
            slot,
            chassis: controller.body,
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

    fn push_ground(&self, sums: &mut BodySums) {
        if self.shares != 0 {
            sums.add(self.constraint.ground_body, &self.ground_change);
        }
    }
}

fn is_same_vehicle(one: &Wheel, other: &Wheel) -> bool {
    one.chassis == other.chassis
}

/// Casts the wheels, builds their constraints, and warm starts them.
pub fn start(wheels: &mut [Wheel], around: &Surroundings, bodies: &[SolverBody], sums: &mut BodySums) {
    let step = around.step;
    let probes =
        tables!(around, WheelProbeTables { body_properties, controller_inputs, controllers, poses, velocities });
    let shapes = tables!(
        around,
        TryWheelGroundTables { collider_filters, collider_materials, geometry, trajectories, world_colliders }
    );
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
        let mut hit = physics::no_probe_hit::<Scalar>();
        around.search(&probe, |collider| physics::try_wheel_ground(&shapes, &probe, collider, &mut hit));
        let found = physics::wheel_cast(&casts, step, wheel.slot, &probe, &hit);
        wheel.ground = found.ground;
        wheel.constraint = physics::prepare_wheel(&settings, step, wheel.slot, &found);
        if wheel.constraint.ground_body != NONE {
            let [ground, chassis] = [wheel.constraint.ground_body, wheel.chassis].map(|body| &bodies[body as usize]);
            let changes = physics::warm_start_wheel(&wheel.constraint, &ground.inverse_masses, &chassis.inverse_masses);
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

pub fn solve(
    wheels: &mut [Wheel],
    step: &Step,
    is_first: bool,
    solver: &SolverBodies,
    sums: &mut BodySums,
    threaded: bool,
) {
    let solve = |vehicle: &mut [Wheel]| solve_vehicle(vehicle, step, is_first, solver);
    if threaded {
        wheels.par_chunk_by_mut(is_same_vehicle).for_each(solve);
    } else {
        wheels.chunk_by_mut(is_same_vehicle).for_each(solve);
    }
    for vehicle in wheels.chunk_by(is_same_vehicle) {
        sums.add(vehicle[0].chassis, &vehicle[0].chassis_change);
        vehicle.iter().for_each(|wheel| wheel.push_ground(sums));
    }
}

fn solve_vehicle(wheels: &mut [Wheel], step: &Step, is_first: bool, SolverBodies { bodies, travels }: &SolverBodies) {
    let before = &bodies[wheels[0].chassis as usize];
    for wheel in &mut *wheels {
        if !is_first {
            wheel.advance(step, travels);
        }
        let mut ground = bodies.get(wheel.constraint.ground_body as usize).copied().unwrap_or_else(Zeroable::zeroed);
        ground.inverse_masses = physics::split_masses(&ground.inverse_masses, wheel.shares);
        physics::begin_wheel(&mut wheel.constraint, &ground, &before.inverse_masses, is_first);
    }
    let mut chassis = *before;
    let mut has_bottomed_out = false;
    for _ in 0..BUMP_STOP_ITERATIONS {
        for index in 0..wheels.len() {
            let opposite =
                wheels[index].partner.map_or(0.0, |other| physics::compression_of(&wheels[other].constraint));
            physics::solve_wheel(step, &mut wheels[index].constraint, opposite, &mut chassis);
            has_bottomed_out |= physics::is_bottomed_out(&wheels[index].constraint);
        }
        if !has_bottomed_out {
            break;
        }
    }
    for Wheel { constraint, shares, ground_change, .. } in wheels.iter_mut().filter(|wheel| wheel.shares != 0) {
        let ground = &bodies[constraint.ground_body as usize].velocity;
        *ground_change = physics::share_of_change(ground, &constraint.ground.velocity, *shares);
    }
    wheels[0].chassis_change = physics::share_of_change(&before.velocity, &chassis.velocity, 1);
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
