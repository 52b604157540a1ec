//! Finds colliders' new pairs with the triangles of meshes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::BroadPhase;
use crate::cpu::pages::Pages;
use crate::cpu::threads::least_per_task;
use crate::physics::{self, Axes, MeshNode, Pair, Quadword, Scene, SweptAabb, TriangleSearch};
use crate::simd::{
    Four, Lanes, Scalar, each_lane, first_lanes, gather_quadwords, mask_of, prefetch, splat, words_from,
};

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
                Descent::new(geometry, &physics::begin_triangle_search(&beginning, pair)).find_all(&mut found);
                total.fetch_add(found.len() - before, Relaxed);
            }
            found
        };
        seekers.par_chunks(SEARCHES).with_min_len(least).map(search).collect()
    }
}

/// Finds what `physics::find_new_triangle` does, with a node's four children in lanes. It passes over the nodes that
/// the earlier fat AABB enclosed, so its work goes by the rim of a collider and not by its area.
struct Descent<'a> {
    geometry: &'a [Quadword],
    now: SweptAabb<Four>,
    before: Option<SweptAabb<Four>>,
    /// That of the mesh that has the triangles.
    shape: u32,
    scale: Option<[f32; 3]>,
    triangles: u32,
    pair: Pair,
}

impl<'a> Descent<'a> {
    fn new(geometry: &'a [Quadword], search: &TriangleSearch) -> Self {
        Self {
            geometry,
            now: splat::<Four, _>(&search.now),
            before: (search.was_pair != 0).then(|| splat::<Four, _>(&search.before)),
            shape: physics::mesh_source(geometry, search.shape),
            scale: physics::is_scaled::<Scalar>(search.shape).then(|| physics::mesh_scale(geometry, search.shape)),
            triangles: physics::triangle_count(geometry, search.shape),
            pair: search.found,
        }
    }

    fn find_all(&self, found: &mut Vec<Pair>) {
        let top = physics::top_level(self.geometry, self.shape);
        (0..self.triangles).step_by(4 << (2 * top)).for_each(|first| self.visit(top, first, found));
    }

    /// Tests the four nodes of a level from the one that starts with the triangle `first`.
    fn visit(&self, level: u32, first: u32, found: &mut Vec<Pair>) {
        let present = first_lanes::<Four>((self.triangles - first).div_ceil(1 << (2 * level)) as usize);
        let nodes = self.nodes(level, first, present);
        let MeshNode { low, high } =
            self.scale.map_or(nodes, |scale| physics::scaled_node(&nodes, scale.map(Four::splat)));
        let known = self.before.as_ref().map_or(0, |before| match level {
            0 => Four::bits(physics::swept_aabb_overlaps(before, low, high)),
            _ => Four::bits(physics::swept_aabb_encloses(before, low, high)),
        });
        let hits = present & !known & Four::bits(physics::swept_aabb_overlaps(&self.now, low, high));
        let starts = || each_lane(hits).map(|lane| first + ((lane as u32) << (2 * level)));
        if level == 0 {
            return found.extend(starts().map(|start| Pair { axis: start + 1, ..self.pair }));
        }
        for start in starts() {
            let children = physics::node_start(self.geometry, self.shape, level - 1, start);
            // Four triangles, which may straddle one more cache line.
            prefetch(self.geometry.as_ptr().wrapping_add(children as usize).cast::<[Quadword; 13]>());
        }
        starts().for_each(|start| self.visit(level - 1, start, found));
    }

    #[inline(always)]
    fn nodes(&self, level: u32, first: u32, present: u32) -> MeshNode<Four> {
        let vectors = |start: u32, stride: u32| {
            let indices = words_from::<Four>(|lane| start + stride * lane as u32);
            let [x, y, z, _] = gather_quadwords::<Four>(self.geometry, mask_of::<Four>(present), indices);
            [x, y, z].map(Four::from_bits)
        };
        let start = physics::node_start(self.geometry, self.shape, level, first);
        if level == 0 {
            return physics::leaf_node(&Axes {
                x: vectors(start, 3),
                y: vectors(start + 1, 3),
                z: vectors(start + 2, 3),
            });
        }
        MeshNode { low: vectors(start, 2), high: vectors(start + 1, 2) }
    }
}
