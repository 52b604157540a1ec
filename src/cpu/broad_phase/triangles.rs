//! Finds colliders' new pairs with the triangles of meshes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::BroadPhase;
use crate::cpu::least_per_task;
use crate::cpu::pages::{Pages, new_pair};
use crate::physics::{self, BOUNDS_MOVED, Pair};
use crate::simd::{Lanes, Scalar};
use crate::state::{Row, Scene};

impl<L: Lanes> BroadPhase<L> {
    /// Returns how many there are, or some number above `limit`.
    pub(super) fn search_meshes(&mut self, scene: &Scene, geometry: &[Row], pages: &Pages, limit: usize) -> usize {
        let total = AtomicUsize::new(0);
        let Self { tasks, bounds, next_bounds, placements, changes, .. } = self;
        tasks.par_iter_mut().zip(&pages.pages).with_min_len(least_per_task(pages.threaded)).for_each(|(task, page)| {
            let is_whole = |pair: &&Pair| physics::is_whole_mesh::<Scalar>(&placements[pair.b as usize], pair.axis);
            let has_moved = |pair: &&Pair| {
                let (a, b) = (pair.a as usize, pair.b as usize);
                u32::from(changes[a] | changes[b]) == BOUNDS_MOVED
                    && physics::is_pair::<Scalar>(&next_bounds[a], &next_bounds[b])
            };
            let old = page
                .patches
                .apart
                .iter()
                .chain(&page.arrivals)
                .chain(&page.sensors)
                .filter(|pair| pair.axis == 0)
                .filter(has_moved)
                .filter(is_whole);
            let new: Vec<Pair> = task.found.iter().filter(is_whole).copied().collect();
            for (pair, known) in old.map(|pair| (pair, true)).chain(new.iter().map(|pair| (pair, false))) {
                let (a, mesh, first) = (pair.a as usize, &scene.colliders[pair.b as usize], task.found.len());
                let then = physics::place(mesh, &scene.previous_poses[mesh.body as usize], &Zeroable::zeroed());
                let (now, before) = (
                    physics::region_in(&placements[pair.b as usize], &next_bounds[a]),
                    physics::region_in(&then, &bounds[a]),
                );
                let (mut index, count, mut budget) = (0, physics::triangle_count(geometry, mesh.shape), u32::MAX);
                while physics::find_triangle(geometry, &now, mesh.shape, &mut index, count, &mut budget) {
                    if !(known && physics::meets_triangle(geometry, &before, mesh.shape, index)) {
                        task.found.push(Pair { axis: index + 1, ..new_pair(pair.a, pair.b) });
                    }
                    index += 1;
                }
                if total.fetch_add(task.found.len() - first, Relaxed) > limit {
                    return;
                }
            }
        });
        total.into_inner()
    }
}
