//! Finds colliders' new pairs with the triangles of meshes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::BroadPhase;
use crate::cpu::pages::Pages;
use crate::cpu::threads::least_per_task;
use crate::physics::{self, Pair, Quadword, Scene};
use crate::simd::Lanes;

impl<L: Lanes> BroadPhase<L> {
    /// Returns the number of new triangle pairs, or some number above `limit`.
    pub(super) fn search_meshes(&mut self, scene: &Scene, geometry: &[Quadword], pages: &Pages, limit: usize) -> usize {
        let Self { tasks, fat_aabbs, next_fat_aabbs, world_colliders, aabb_changes, .. } = self;
        let Scene { colliders, previous_poses, .. } = scene;
        let seeking = physics::SeeksTrianglesTables { aabb_changes, next_fat_aabbs, world_colliders };
        let beginning = physics::BeginTriangleSearchTables {
            aabb_changes,
            colliders,
            fat_aabbs,
            next_fat_aabbs,
            previous_poses,
            world_colliders,
        };
        let total = AtomicUsize::new(0);
        tasks.par_iter_mut().zip(&pages.pages).with_min_len(least_per_task(pages.threaded)).for_each(|(task, page)| {
            let old = page.manifolds.apart.iter().chain(&page.incoming).chain(&page.sensors);
            let old = old.filter(|pair| physics::seeks_triangles(&seeking, pair, false));
            let new: Vec<Pair> =
                task.found.iter().filter(|pair| physics::seeks_triangles(&seeking, pair, true)).copied().collect();
            for pair in old.chain(&new) {
                let before = task.found.len();
                let mut search = physics::begin_triangle_search(&beginning, pair);
                let end = physics::triangle_count(geometry, search.shape);
                while physics::find_new_triangle(geometry, &mut search, end, &mut { u32::MAX }) {
                    task.found.push(search.found);
                }
                if total.fetch_add(task.found.len() - before, Relaxed) > limit {
                    return;
                }
            }
        });
        total.into_inner()
    }
}
