//! Combine rules and one-way colliders. See `shaders/shared/step/materials.glsl`.

use rayon::prelude::*;

use super::Colliders;
use crate::cpu::least_per_task;
use crate::cpu::pages::Pages;
use crate::physics::{self, Contact, Scene};

pub fn apply_materials(pages: &mut Pages, scene: &Scene, found: &Colliders) {
    let Scene { collider_filters, collider_materials, colliders, .. } = scene;
    let Colliders { activities, trajectories, world: world_colliders, .. } = *found;
    macro_rules! tables {
        ($name:ident) => {
            physics::$name { collider_filters, collider_materials, colliders, trajectories, world_colliders }
        };
    }
    let is_special = |contact: &Contact| {
        physics::needs_materials(&physics::NeedsMaterialsTables { activities, collider_filters }, contact)
    };
    pages.busy.par_iter_mut().with_min_len(least_per_task(pages.threaded)).for_each(|page| {
        for point in page.points.contacts.iter_mut().filter(|point| is_special(&point.contact)) {
            physics::apply_point_materials(&tables!(ApplyPointMaterialsTables), point);
        }
        for each in page.manifolds.contacts.iter_mut().filter(|each| is_special(&each.contact)) {
            physics::apply_manifold_materials(&tables!(ApplyManifoldMaterialsTables), each);
        }
    });
}
