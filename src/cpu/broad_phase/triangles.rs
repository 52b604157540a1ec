//! Finds colliders' new pairs with the triangles of meshes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::BroadPhase;
use crate::cpu::mesh_tree::MeshTree;
use crate::cpu::pages::Pages;
use crate::cpu::threads::least_per_task;
use crate::physics::{self, MeshNode, Pair, Quadword, Scene, TriangleSearch};
use crate::simd::{Four, Lanes, splat};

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
                find_new_triangles(geometry, &physics::begin_triangle_search(&beginning, pair), &mut found);
                total.fetch_add(found.len() - before, Relaxed);
            }
            found
        };
        seekers.par_chunks(SEARCHES).with_min_len(least).map(search).collect()
    }
}

/// Finds what `physics::find_new_triangle` does. It passes over the nodes that the earlier fat AABB enclosed, so its
/// work goes by the rim of a collider and not by its area.
fn find_new_triangles(geometry: &[Quadword], search: &TriangleSearch, found: &mut Vec<Pair>) {
    let now = splat::<Four, _>(&search.now);
    let before = (search.was_pair != 0).then(|| splat::<Four, _>(&search.before));
    let mut is_new = |&MeshNode { low, high }: &MeshNode<Four>, level| {
        let known = before.as_ref().map_or(0, |before| match level {
            0 => Four::bits(physics::swept_aabb_overlaps(before, low, high)),
            _ => Four::bits(physics::swept_aabb_encloses(before, low, high)),
        });
        !known & Four::bits(physics::swept_aabb_overlaps(&now, low, high))
    };
    MeshTree::new(geometry, search.shape)
        .search(&mut is_new, &mut |index| found.push(Pair { axis: index + 1, ..search.found }));
}
