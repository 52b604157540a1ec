//! Finds colliders' new pairs with the triangles of meshes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::BroadPhase;
use crate::cpu::pages::Pages;
use crate::cpu::threads::least_per_task;
use crate::physics::{self, Pair, Quadword, Scene};
use crate::simd::Lanes;

/// Searches to a task.
const SEARCHES: usize = 32;

impl<L: Lanes> BroadPhase<L> {
    /// The new triangle pairs, or more than `limit` of them.
    pub(super) fn search_meshes(
        &self,
        scene: &Scene,
        geometry: &[Quadword],
        pages: &Pages,
        limit: usize,
    ) -> Vec<Vec<Pair>> {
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
        let least = least_per_task(pages.threaded);
        let old = pages.busy.par_iter().with_min_len(least).flat_map_iter(|page| {
            let pairs = page.manifolds.apart.iter().chain(&page.incoming);
            pairs.filter(|pair| physics::seeks_triangles(&seeking, pair, false))
        });
        let mut seekers: Vec<&Pair> = old.collect();
        let new = tasks.iter().flat_map(|task| &task.found);
        seekers.extend(new.filter(|pair| physics::seeks_triangles(&seeking, pair, true)));

        let total = AtomicUsize::new(0);
        let search = |seekers: &[&Pair]| {
            let mut found = Vec::new();
            for pair in seekers.iter().take_while(|_| total.load(Relaxed) <= limit) {
                let before = found.len();
                let mut search = physics::begin_triangle_search(&beginning, pair);
                let end = physics::triangle_count(geometry, search.shape);
                while physics::find_new_triangle(geometry, &mut search, end, &mut { u32::MAX }) {
                    found.push(search.found);
                }
                total.fetch_add(found.len() - before, Relaxed);
            }
            found
        };
        seekers.par_chunks(SEARCHES).with_min_len(least).map(search).collect()
    }
}
