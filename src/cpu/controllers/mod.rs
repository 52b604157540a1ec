//! Characters and vehicles. See `shaders/shared/controllers/`.

mod characters;
mod meshes;
mod near_triangles;
mod search;
mod vehicles;
mod wheel_casts;

use characters::Character;
pub use search::Surroundings;
use vehicles::Vehicles;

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

pub struct Controllers<L: Lanes> {
    /// On their own bodies, and on their grounds.
    dependents: Dependents,
    runs: Vec<usize>,
    /// Those that this step drives.
    characters: Vec<Character>,
    vehicles: Vehicles<L>,
    sums: BodySums,
}

impl<L: Lanes> Controllers<L> {
    pub fn new() -> Self {
        let (dependents, runs, characters, sums) = Default::default();
        Self { dependents, runs, characters, vehicles: Vehicles::new(), sums }
    }
    /// The slots of the controllers that may have a dirty body or ground.
    fn listed(&mut self, scene: &Scene) -> impl Iterator<Item = u32> + use<'_, L> {
        self.runs.clear();
        self.dependents.add_runs(&scene.dirty_bodies, &mut self.runs);
        let length = scene.controllers.len();
        self.runs.iter().flat_map(move |run| slots_of_run(*run, length)).map(|slot| slot as u32)
    }

    /// Adds the bodies whose islands controllers wake. It takes note of the controllers that have changed.
    pub fn wake(&mut self, scene: &mut Scene, any_asleep: bool, woken: &mut Vec<u32>) {
        self.characters.clear();
        self.vehicles.clear();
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
        if any_asleep {
            self.listed(scene).for_each(wake);
        }
        scene.dirty_controllers.clear();
    }

    /// Finds the controllers that this step drives, once it has woken what it will, and returns whether there are any.
    pub fn list_driven(&mut self, scene: &Scene) -> bool {
        if scene.controllers.is_empty() {
            return false;
        }
        let is_driven_first = |slot: &u32| scene.controllers[*slot as usize].first == *slot && scene.is_driven(*slot);
        let mut firsts: Vec<_> = self
            .listed(scene)
            .filter(is_driven_first)
            .map(|first| (scene.controller_list(first).count(), first))
            .collect();
        let is_character =
            |(_, first): &mut (usize, u32)| scene.controllers[*first as usize].kind() == ControllerType::Character;
        self.characters.extend(firsts.extract_if(.., is_character).map(|(_, first)| Character::new(first)));
        firsts.sort_by_key(|(count, _)| *count);
        for alike in firsts.chunk_by(|one, other| one.0 == other.0) {
            self.vehicles.add(scene, &Vec::from_iter(alike.iter().map(|(_, first)| *first)), alike[0].0);
        }
        self.has_any()
    }

    pub fn has_any(&self) -> bool {
        self.has_wheels() || !self.characters.is_empty()
    }

    pub fn has_wheels(&self) -> bool {
        !self.vehicles.is_empty()
    }

    /// Finds the characters' walls and the wheels' grounds, and gives the bodies what comes before the first substep.
    pub fn steer(&mut self, around: &Surroundings, geometry_version: u64, solver: SolverBodies) {
        characters::steer(&mut self.characters, around, solver.bodies, &mut self.sums);
        self.vehicles.start(around, geometry_version, solver.bodies, &mut self.sums);
        self.sums.merge(solver.bodies);
    }

    /// Each character's body, with the part of the change that `steer` made which no warm start may repeat.
    pub fn strides(&self, scene: &Scene) -> impl Iterator<Item = (u32, Velocity)> {
        self.characters.iter().map(|each| (scene.controllers[each.slot as usize].body, each.stride()))
    }

    pub fn solve_wheels(&mut self, step: &Step, substep: u32, solver: SolverBodies, threaded: bool) {
        self.vehicles.solve(step, substep == 0, solver, &mut self.sums, threaded);
    }

    /// Finds where the characters end the step.
    pub fn find_footings(&mut self, around: &Surroundings) {
        characters::find_footings(&mut self.characters, around);
    }

    pub fn store(&mut self, scene: &mut Scene, step: &Step, travels: &[Velocity]) {
        characters::store(&self.characters, scene);
        self.vehicles.store(scene, step, travels);
    }

    /// Each body that this step has driven, with its ground.
    pub fn links(&self, scene: &Scene) -> Vec<[u32; 2]> {
        let Scene { colliders, controller_states, controllers, poses, .. } = scene;
        let tables = physics::LinkedByControllerTables { colliders, controller_states, controllers, poses };
        let slots = self.characters.iter().map(|each| each.slot).chain(self.vehicles.slots());
        let links = slots.map(|slot| physics::linked_by_controller(&tables, slot, colliders.len() as u32));
        links.filter(|[own, _]| *own != NONE).collect()
    }
}
