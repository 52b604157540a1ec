//! Characters and vehicles. See `shaders/shared/controllers/`.

mod characters;
mod meshes;
mod search;
mod vehicles;

use characters::Character;
pub use search::Surroundings;
use vehicles::Wheel;

use super::dependents::Dependents;
use super::velocity_sum::BodySums;
use crate::physics::{self, ControllerType, NONE, Scene, SolverBody, Step, Velocity};
use crate::simd::Lanes;
use crate::state::slots_of_run;

/// The solver's bodies between two of its stages.
pub struct SolverBodies<'a> {
    pub bodies: &'a mut [SolverBody],
    /// Each body's movement in the last substep.
    pub travels: &'a [Velocity],
}

#[derive(Default)]
pub struct Controllers {
    /// On their own bodies, and on their grounds.
    dependents: Dependents,
    runs: Vec<usize>,
    /// Those that this step drives. A vehicle's wheels lie together, in their order, and so do vehicles with equally many.
    characters: Vec<Character>,
    wheels: Vec<Wheel>,
    sums: BodySums,
}

impl Controllers {
    /// The slots of the controllers that may have a dirty body or ground.
    fn listed(&mut self, scene: &Scene) -> impl Iterator<Item = u32> + use<'_> {
        self.runs.clear();
        self.dependents.add_runs(&scene.dirty_bodies, &mut self.runs);
        let length = scene.controllers.len();
        self.runs.iter().flat_map(move |run| slots_of_run(*run, length)).map(|slot| slot as u32)
    }

    /// Adds the bodies whose islands controllers wake. It takes note of the controllers that have changed.
    pub fn wake(&mut self, scene: &mut Scene, woken: &mut Vec<u32>) {
        self.characters.clear();
        self.wheels.clear();
        if scene.controllers.is_empty() {
            return;
        }
        let Scene { colliders, controller_states, controllers, poses, .. } = &*scene;
        let collider_slots = colliders.len() as u32;
        let tables = physics::WokenByControllerTables { colliders, controller_states, controllers, poses };
        let mut wake = |slot: u32| {
            let bodies = physics::woken_by_controller(&tables, slot, collider_slots);
            woken.extend(bodies.into_iter().filter(|body| *body != NONE && scene.islands[*body as usize] != 0));
        };
        for slot in scene.dirty_controllers.iter().filter(|slot| controllers[*slot].kind() != ControllerType::None) {
            self.dependents.note(slot, controllers[slot].body);
            match physics::ground_body(colliders, &controller_states[slot].ground, collider_slots) {
                NONE => wake(slot as u32),
                ground => self.dependents.note(slot, ground),
            }
        }
        self.listed(scene).for_each(wake);
        scene.dirty_controllers.clear();
    }

    /// Finds the controllers that this step drives, once it has woken what it will, and returns whether there are any.
    pub fn list_driven(&mut self, scene: &Scene) -> bool {
        if scene.controllers.is_empty() {
            return false;
        }
        let is_driven_first = |slot: &u32| {
            let controller = &scene.controllers[*slot as usize];
            controller.first == *slot && physics::is_driven(controller, &scene.poses[controller.body as usize])
        };
        let mut firsts: Vec<_> = self
            .listed(scene)
            .filter(is_driven_first)
            .map(|first| (scene.controller_list(first).count(), first))
            .collect();
        firsts.sort_by_key(|(count, _)| *count);
        for (count, first) in firsts {
            match scene.controllers[first as usize].kind() {
                ControllerType::Character => self.characters.push(Character::new(first)),
                _ => self.wheels.extend(scene.controller_list(first).map(|slot| Wheel::new(scene, slot, count))),
            }
        }
        self.has_any()
    }

    pub fn has_any(&self) -> bool {
        self.has_wheels() || !self.characters.is_empty()
    }

    pub fn has_wheels(&self) -> bool {
        !self.wheels.is_empty()
    }

    /// Finds the characters' walls and the wheels' grounds, and gives the bodies what comes before the first substep.
    pub fn steer(&mut self, around: &Surroundings, solver: SolverBodies) {
        characters::steer(&mut self.characters, around, solver.bodies, &mut self.sums);
        vehicles::start(&mut self.wheels, around, solver.bodies, &mut self.sums);
        self.sums.merge(solver.bodies);
    }

    /// Each character's body, with the part of the change that `steer` made which no warm start may repeat.
    pub fn strides(&self, scene: &Scene) -> impl Iterator<Item = (u32, Velocity)> {
        self.characters.iter().map(|each| (scene.controllers[each.slot as usize].body, each.stride()))
    }

    pub fn solve_wheels<L: Lanes>(&mut self, step: &Step, substep: u32, solver: SolverBodies, threaded: bool) {
        vehicles::solve::<L>(&mut self.wheels, step, substep == 0, &solver, &mut self.sums, threaded);
        self.sums.merge(solver.bodies);
    }

    /// Finds where the characters end the step.
    pub fn find_footings(&mut self, around: &Surroundings) {
        characters::find_footings(&mut self.characters, around);
    }

    pub fn store(&mut self, scene: &mut Scene, step: &Step, travels: &[Velocity]) {
        characters::store(&self.characters, scene);
        vehicles::store(&mut self.wheels, scene, step, travels);
    }

    /// Each body that this step has driven, with its ground.
    pub fn links(&self, scene: &Scene) -> Vec<[u32; 2]> {
        let Scene { colliders, controller_states, controllers, poses, .. } = scene;
        let tables = physics::LinkedByControllerTables { colliders, controller_states, controllers, poses };
        let slots = self.characters.iter().map(|each| each.slot).chain(self.wheels.iter().map(|each| each.slot));
        let links = slots.map(|slot| physics::linked_by_controller(&tables, slot, colliders.len() as u32));
        links.filter(|[own, _]| *own != NONE).collect()
    }
}
