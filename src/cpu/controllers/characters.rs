//! Characters. See `walking.glsl` and `footing.glsl`.

use bytemuck::Zeroable;

use super::search::{Surroundings, tables};
use crate::cpu::velocity_sum::BodySums;
use crate::physics::{self, CharacterMotion, ControllerState, NONE, ProbeType, Scene, SolverBody, Velocity};
use crate::simd::Scalar;

pub struct Character {
    pub slot: u32,
    motion: CharacterMotion,
    footing: ControllerState,
}

impl Character {
    pub fn new(slot: u32) -> Self {
        Self { slot, motion: Zeroable::zeroed(), footing: Zeroable::zeroed() }
    }

    pub fn stride(&self) -> Velocity {
        physics::stride_change(&self.motion)
    }
}

pub fn steer(characters: &mut [Character], around: &Surroundings, bodies: &[SolverBody], sums: &mut BodySums) {
    let Surroundings { step, scene, .. } = *around;
    let body_of = |slot: u32| scene.controllers[slot as usize].body;
    let aims = tables!(
        around,
        AimCharacterTables {
            body_properties,
            collider_filters,
            collider_materials,
            colliders,
            controller_inputs,
            controller_states,
            controllers,
            loads,
            poses,
            velocities
        }
    );
    let capsules = tables!(around, BeginSteeringTables { collider_filters, colliders, controllers, poses });
    let targets = tables!(around, WallTargetTables { trajectories, world_colliders });
    let walls = tables!(around, TakeWallTables { body_properties, colliders, poses, trajectories });
    around.for_each(characters, |Character { slot, motion, .. }| {
        let coasting = bodies[body_of(*slot) as usize].velocity.linear;
        let aim = physics::aim_character(&aims, step, *slot, coasting, scene.colliders.len() as u32);
        let mut steering = physics::begin_steering(&capsules, step, *slot, &aim);
        while steering.probe.kind() != ProbeType::None {
            let mut hit = physics::no_wall_hit::<Scalar>();
            around.search(&steering.probe, |collider| {
                let target = physics::wall_target(&targets, step, &steering, collider);
                physics::take_wall(
                    &walls,
                    step,
                    &steering,
                    &target,
                    &around.feel(&steering.probe, &target, collider),
                    &mut hit,
                );
            });
            physics::steer_by(step, &mut steering, &hit);
        }
        *motion = steering.motion;
    });
    for Character { slot, motion, .. } in characters {
        sums.add(body_of(*slot), &physics::first_stride(step, motion));
        if motion.ground_body != NONE {
            let ground = &bodies[motion.ground_body as usize].inverse_masses;
            sums.add(motion.ground_body, &physics::tread_change(step, motion, ground));
        }
    }
}

pub fn find_footings(characters: &mut [Character], around: &Surroundings) {
    let Surroundings { step, scene, .. } = *around;
    let starts = tables!(
        around,
        BeginFootingTables { collider_filters, colliders, controllers, poses, previous_poses, velocities }
    );
    let sorts = tables!(around, IsAskedAboutTables { colliders, poses, velocities });
    let places = tables!(around, ColliderNowTables { body_properties, colliders, poses });
    let answers = tables!(around, AnswerFootingTables { body_properties, colliders, geometry, poses, velocities });
    around.for_each(characters, |Character { slot, motion, footing }| {
        if !scene.is_driven(*slot) {
            return;
        }
        let mut search = physics::begin_footing(&starts, step, *slot, motion);
        while search.probe.kind() != ProbeType::None {
            let hit = around.first_hit(&search.probe, |collider| {
                physics::is_asked_about(&sorts, &search.probe, collider)
                    .then(|| physics::collider_now(&places, collider))
            });
            physics::answer_footing(&answers, step, &mut search, &hit);
        }
        *footing = physics::found_footing(&search);
    });
}

pub fn store(characters: &[Character], scene: &mut Scene) {
    for Character { slot, motion, footing } in characters {
        if !scene.is_driven(*slot) {
            continue;
        }
        let controller = &scene.controllers[*slot as usize];
        let (body, collider) = (controller.body as usize, controller.character.collider as usize);
        let Scene { poses, velocities, colliders, .. } = scene;
        physics::place_character(motion, footing, &mut poses[body], &mut velocities[body], &mut colliders[collider]);
        if footing.character.half_height != motion.half_height {
            scene.dirty_colliders.insert(collider);
        }
        scene.controller_states[*slot as usize] = *footing;
        scene.dirty_controllers.insert(*slot as usize);
    }
}
