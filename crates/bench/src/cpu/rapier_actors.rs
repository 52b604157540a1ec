//! Rapier's character and vehicle controllers, set up as like ours as they can be.

use std::f32::consts::TAU;

use rapier3d::control::{
    CharacterAutostep, CharacterLength, DynamicRayCastVehicleController, KinematicCharacterController, WheelTuning,
};
use rapier3d::math::Vector;
use rapier3d::prelude::{
    Capsule, ColliderBuilder, PhysicsWorld, QueryFilter, QueryPipelineMut, RigidBodyBuilder, RigidBodyHandle,
};
use rayon::prelude::*;
use scenes::actors::{self, car, walker};
use scenes::{DT, Layout};

struct Walker {
    body: RigidBodyHandle,
    /// Its speed upward, which Rapier leaves to the game.
    rise: f32,
}

pub struct Actors {
    controller: KinematicCharacterController,
    walkers: Vec<Walker>,
    cars: Vec<DynamicRayCastVehicleController>,
    step: u64,
}

fn queries_without(world: &mut PhysicsWorld, body: RigidBodyHandle) -> QueryPipelineMut<'_> {
    let filter = QueryFilter::default().exclude_rigid_body(body);
    world.broad_phase.as_query_pipeline_mut(
        world.narrow_phase.query_dispatcher(),
        &mut world.bodies,
        &mut world.colliders,
        filter,
    )
}

fn car_on(chassis: RigidBodyHandle) -> DynamicRayCastVehicleController {
    // Rapier's springs are for each kilogram of the whole chassis.
    let (frequency, share) = (TAU * car::HERTZ, 1.0 / car::ANCHORS.len() as f32);
    let damping = 2.0 * car::DAMPING_RATIO * frequency * share;
    let tuning = WheelTuning {
        suspension_stiffness: frequency * frequency * share,
        suspension_compression: damping,
        suspension_damping: damping,
        max_suspension_force: 100.0 * car::MASS,
        friction_slip: 0.7,
        ..WheelTuning::default()
    };
    let mut vehicle = DynamicRayCastVehicleController::new(chassis);
    for anchor in car::ANCHORS {
        vehicle.add_wheel(anchor.to_array().into(), -Vector::Y, Vector::Z, car::TRAVEL, car::RADIUS, &tuning);
    }
    vehicle
}

impl Actors {
    /// Adds the characters to the world, and to the end of its dynamic `bodies`.
    pub fn new(layout: &Layout, world: &mut PhysicsWorld, bodies: &mut Vec<RigidBodyHandle>) -> Self {
        let mut walkers = Vec::new();
        for position in &layout.walkers {
            let body = world
                .bodies
                .insert(RigidBodyBuilder::kinematic_position_based().translation(position.to_array().into()));
            let capsule = ColliderBuilder::capsule_y(walker::HALF_HEIGHT, walker::RADIUS);
            world.colliders.insert_with_parent(capsule, body, &mut world.bodies);
            walkers.push(Walker { body, rise: 0.0 });
            bodies.push(body);
        }
        let step_height = CharacterLength::Absolute(walker::STEP_HEIGHT);
        let controller = KinematicCharacterController {
            autostep: Some(CharacterAutostep {
                max_height: step_height,
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: true,
            }),
            snap_to_ground: Some(step_height),
            ..KinematicCharacterController::default()
        };
        Self { controller, walkers, cars: layout.cars.iter().map(|at| car_on(bodies[*at])).collect(), step: 0 }
    }

    /// Runs the controllers for a step. The characters' moves are shared among the threads. A vehicle's update needs
    /// the world to itself.
    pub fn update(&mut self, world: &mut PhysicsWorld) {
        let capsule = Capsule::new_y(walker::HALF_HEIGHT, walker::RADIUS);
        let (bodies, colliders, broad_phase) = (&world.bodies, &world.colliders, &world.broad_phase);
        let dispatcher = world.narrow_phase.query_dispatcher();
        let walk = |(index, Walker { body, rise }): (usize, &mut Walker)| {
            let filter = QueryFilter::default().exclude_rigid_body(*body);
            let queries = broad_phase.as_query_pipeline(dispatcher, bodies, colliders, filter);
            *rise -= 9.81 * DT;
            let wish = (actors::walk_velocity(index, self.step).with_y(*rise) * DT).to_array().into();
            let (pose, mut hits) = (bodies[*body].position(), Vec::new());
            let moved = self.controller.move_shape(DT, &queries, &capsule, pose, wish, |hit| hits.push(hit));
            *rise = if moved.grounded { 0.0 } else { *rise };
            hits.retain(|hit| colliders[hit.handle].parent().is_some_and(|other| bodies[other].is_dynamic()));
            (*body, pose.translation + moved.translation, hits)
        };
        let moves: Vec<_> = self.walkers.par_iter_mut().enumerate().map(walk).collect();
        for (body, position, hits) in moves {
            self.controller.solve_character_collision_impulses(
                DT,
                &mut queries_without(world, body),
                &capsule,
                walker::MASS,
                &hits,
            );
            world.bodies[body].set_next_kinematic_translation(position);
        }
        for (index, vehicle) in self.cars.iter_mut().enumerate() {
            let [drive, brake, steering] = actors::car_controls(index, self.step);
            for (wheel, anchor) in vehicle.wheels_mut().iter_mut().zip(car::ANCHORS) {
                (wheel.engine_force, wheel.brake) = (drive / car::RADIUS, brake / car::RADIUS * DT);
                wheel.steering = if anchor.x > 0.0 { steering } else { 0.0 };
            }
            vehicle.update_vehicle(DT, queries_without(world, vehicle.chassis));
        }
        self.step += 1;
    }
}
