//! Combine rules and one-way colliders. See `shaders/shared/step/materials.glsl`.

use rayon::prelude::*;

use super::Colliders;
use crate::cpu::least_per_task;
use crate::cpu::pages::Pages;
use crate::physics::{self, Contact, Scene};

/// Returns the bodies that are to get `Status::SINKS`.
pub fn apply_materials(pages: &mut Pages, scene: &Scene, found: &Colliders) -> Vec<u32> {
    let Scene { collider_filters, collider_materials, colliders, poses, .. } = scene;
    let Colliders { activities, trajectories, world: world_colliders, .. } = *found;
    macro_rules! tables {
        ($name:ident) => {
            physics::$name { collider_filters, collider_materials, colliders, poses, trajectories, world_colliders }
        };
    }
    let is_special = |contact: &Contact| {
        physics::needs_materials(&physics::NeedsMaterialsTables { activities, collider_filters }, contact)
    };
    let each_page = pages.busy.par_iter_mut().with_min_len(least_per_task(pages.threaded));
    let sunk = each_page.flat_map_iter(|page| {
        let mut sunk = Vec::new();
        for point in page.points.contacts.iter_mut().filter(|point| is_special(&point.contact)) {
            if physics::apply_point_materials(&tables!(ApplyPointMaterialsTables), point) {
                sunk.extend(point.contact.bodies());
            }
        }
        for each in page.manifolds.contacts.iter_mut().filter(|each| is_special(&each.contact)) {
            if physics::apply_manifold_materials(&tables!(ApplyManifoldMaterialsTables), each) {
                sunk.extend(each.contact.bodies());
            }
        }
        sunk
    });
    sunk.filter(|body| physics::is_awake_dynamic(&poses[*body as usize])).collect()
}
