//! Buoyancy and drag. See `shaders/shared/body/water.glsl`.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::broad_phase::Colliders;
use super::pages::{Page, Pages};
use super::threads::least_per_task;
use super::velocity_sum::VelocitySum;
use crate::physics::{self, NONE, Pair, Scene, Status, Step, Velocity, WaterEffect};

/// The bodies whose islands water wakes in this step. It takes the sensors' pairs that have ended.
pub fn woken(pages: &mut Pages, scene: &Scene, found: &Colliders, any_asleep: bool) -> Vec<u32> {
    let Scene { collider_filters, poses, .. } = scene;
    let Colliders { aabb_changes, activities, fat_aabbs: next_fat_aabbs, .. } = *found;
    let tables = physics::WokenByWaterTables { aabb_changes, activities, collider_filters, next_fat_aabbs, poses };
    let woken_by = |pair: &Pair, has_ended| {
        [[pair.a, pair.b], [pair.b, pair.a]]
            .map(|[own, sensor]| physics::woken_by_water(&tables, own, sensor, has_ended))
    };
    let mut bodies = Vec::new();
    for page in &mut pages.busy {
        if any_asleep {
            let ended = page.ended_sensors.iter().flat_map(|pair| woken_by(pair, true));
            let kept = page.sensors.iter().flat_map(|pair| woken_by(pair, false));
            bodies.extend(ended.chain(kept).filter(|body| *body != NONE));
        }
        page.ended_sensors.clear();
    }
    bodies
}

/// What each pair with water does, and to which body.
pub fn effects(pages: &Pages, scene: &Scene, found: &Colliders, step: &Step) -> Vec<(u32, WaterEffect)> {
    let Scene { body_properties, collider_filters, collider_materials, colliders, poses, velocities, .. } = scene;
    let Colliders { geometry, trajectories, world: world_colliders, .. } = *found;
    let tables = physics::WaterEffectTables {
        body_properties,
        collider_materials,
        geometry,
        poses,
        trajectories,
        velocities,
        world_colliders,
    };
    let of_pair = |pair: &Pair| {
        let slot = physics::floater_of(&physics::FloaterOfTables { collider_filters, colliders, poses }, pair);
        let effect = (slot != NONE).then(|| physics::water_effect(&tables, step, pair, slot))?;
        (effect.responsiveness[0] != 0).then(|| (colliders[slot as usize].body, effect))
    };
    let of_page = |page: &Page| -> Vec<_> { page.sensors.iter().filter_map(of_pair).collect() };
    pages.busy.par_iter().with_min_len(least_per_task(pages.threaded)).flat_map_iter(of_page).collect()
}

/// What water adds to bodies' velocities in each substep.
#[derive(Default)]
pub struct WaterKicks {
    /// By slot, and empty in a world without water. Zero but for the `wet` bodies.
    by_slot: Vec<Velocity>,
    wet: Vec<u32>,
}

impl WaterKicks {
    pub fn by_slot(&self) -> &[Velocity] {
        &self.by_slot
    }

    /// Takes this step's kicks from its effects, and marks their bodies.
    pub fn buoy(&mut self, mut effects: Vec<(u32, WaterEffect)>, scene: &mut Scene, step: &Step) {
        self.wet.drain(..).for_each(|slot| self.by_slot[slot as usize] = Zeroable::zeroed());
        self.by_slot.resize(scene.poses.len(), Zeroable::zeroed());
        effects.sort_by_key(|(body, _)| *body);
        for of_body in effects.chunk_by(|one, other| one.0 == other.0) {
            let mut changes = VelocitySum::default();
            let mut sum = WaterEffect::zeroed();
            for (_, effect) in of_body {
                changes.add(&effect.change);
                sum.responsiveness = [0, 1].map(|at| effect.responsiveness[at].wrapping_add(sum.responsiveness[at]));
            }
            sum.change = changes.take();
            let slot = of_body[0].0 as usize;
            self.by_slot[slot] = physics::water_kick(step, &scene.body_properties[slot], &sum);
            self.wet.push(slot as u32);
            scene.poses[slot].mark(Status::BUOYED);
        }
    }
}
