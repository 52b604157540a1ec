//! Renews bounds, and finds the pairs that are new in this step.

mod tree;
mod triangles;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;
use tree::{Class, Tree};

use super::least_per_task;
use super::pages::{COLLIDERS_PER_PAGE, Pages, new_pair};
use crate::physics::{self, BOUNDS_KEPT, BOUNDS_MOVED, Bounds, Collider, KIND_NONE, Pair, Placed, Step, Sweep};
use crate::simd::{
    Lanes, Scalar, cells, each_lane, first_lanes, gather, lane_words, load_run, splat, store_run, vectorized,
};
use crate::state::{Row, Scene, TooManyPairs};

/// What this step's broad phase knows of every collider.
pub struct Colliders<'a> {
    pub described: &'a [Collider],
    pub geometry: &'a [Row],
    pub placed: &'a [Placed],
    pub bounds: &'a [Bounds],
    pub changes: &'a [u8],
    pub any_changed: bool,
}

/// One page's share of the work.
#[derive(Default)]
struct Task {
    /// The colliders whose bounds changed, those that are gone included.
    changed: Vec<u32>,
    found: Vec<Pair>,
}

pub struct BroadPhase<L: Lanes> {
    /// As of the last step that ran.
    bounds: Vec<Bounds>,
    next_bounds: Vec<Bounds>,
    placements: Vec<Placed>,
    changes: Vec<u8>,
    tasks: Vec<Task>,
    trees: [Tree<L>; 2],
}

impl<L: Lanes> BroadPhase<L> {
    pub fn new(bounds: Vec<Bounds>) -> Self {
        let trees = [Class::Moving, Class::Fixed].map(|class| Tree::new(class, &bounds));
        Self { bounds, next_bounds: Vec::new(), placements: Vec::new(), changes: Vec::new(), tasks: Vec::new(), trees }
    }

    pub fn bounds(&self) -> &[Bounds] {
        &self.bounds
    }

    pub fn placements(&self) -> &[Placed] {
        &self.placements
    }

    pub fn colliders<'a>(&'a self, scene: &'a Scene, geometry: &'a [Row]) -> Colliders<'a> {
        let (placed, bounds, changes) = (&self.placements, &self.bounds, &self.changes);
        Colliders { described: &scene.colliders, geometry, placed, bounds, changes, any_changed: self.any_changed() }
    }

    /// Readies the trees for `sweep`, if no change of bounds has done so since the last handover.
    pub fn refresh_trees(&mut self, threaded: bool) {
        if !self.any_changed() {
            self.trees
                .iter_mut()
                .for_each(|tree| tree.update([].iter(), &self.bounds, &self.bounds, &self.changes, threaded));
        }
    }

    /// Offers each collider whose bounds lie in a sweep's way.
    pub fn sweep(&self, sweep: &Sweep, mut offer: impl FnMut(u32)) {
        self.trees.iter().for_each(|tree| tree.sweep(sweep, &mut offer));
    }

    fn any_changed(&self) -> bool {
        self.tasks.iter().any(|task| !task.changed.is_empty())
    }

    /// Leaves the new pairs among the pages' arrivals. The narrow phase drops those that have ended.
    pub fn find_pairs(
        &mut self,
        scene: &Scene,
        geometry: &[Row],
        step: &Step,
        pages: &mut Pages,
    ) -> Result<(), TooManyPairs> {
        pages.cover(scene.colliders.len());
        self.update_bounds(scene, step, pages.threaded);
        let mut found = 0;
        if self.any_changed() {
            for tree in &mut self.trees {
                let changed = self.tasks.iter().flat_map(|task| &task.changed);
                tree.update(changed, &self.bounds, &self.next_bounds, &self.changes, pages.threaded);
            }
            found = self.search(scene, step.max_pairs as usize, pages.threaded);
            if !geometry.is_empty() {
                found += self.search_meshes(scene, geometry, pages, step.max_pairs as usize);
            }
        }
        if self.exceeds(step.max_pairs as usize, found, pages, geometry) {
            return Err(TooManyPairs { limit: step.max_pairs });
        }

        std::mem::swap(&mut self.bounds, &mut self.next_bounds);
        for pair in self.tasks.iter().flat_map(|task| &task.found) {
            pages.of(pair.a).arrivals.push(*pair);
        }
        Ok(())
    }

    fn exceeds(&self, limit: usize, found: usize, pages: &Pages, geometry: &[Row]) -> bool {
        let survives = |[a, b, triangle]: &[u32; 3]| {
            let (a, b) = (*a as usize, *b as usize);
            u32::from(self.changes[a] | self.changes[b]) <= BOUNDS_MOVED
                && physics::is_pair::<Scalar>(&self.next_bounds[a], &self.next_bounds[b])
                && physics::keeps_triangle(geometry, &self.placements[b], &self.next_bounds[a], *triangle)
        };
        found + pages.counts().pairs as usize > limit && found + pages.keys().filter(survives).count() > limit
    }

    fn update_bounds(&mut self, scene: &Scene, step: &Step, threaded: bool) {
        let slots = scene.colliders.len();
        self.bounds.resize(slots, Zeroable::zeroed());
        self.next_bounds.resize(slots, Zeroable::zeroed());
        self.placements.resize(slots, Zeroable::zeroed());
        self.changes.resize(slots, 0);
        self.tasks.resize_with(slots.div_ceil(COLLIDERS_PER_PAGE), Task::default);

        let outputs = (
            self.tasks.par_iter_mut(),
            self.next_bounds.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.placements.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.changes.par_chunks_mut(COLLIDERS_PER_PAGE),
        );
        let old_bounds = &self.bounds;
        let pages = outputs.into_par_iter().enumerate().with_min_len(least_per_task(threaded));
        pages.for_each(|(page, (task, next_bounds, placements, changes))| {
            task.changed.clear();
            task.found.clear();
            vectorized!(L, {
                let step = splat::<L, _>(step);
                for (offset, changes) in (0..).step_by(L::WIDTH).zip(changes.chunks_mut(L::WIDTH)) {
                    let first = page * COLLIDERS_PER_PAGE + offset;
                    let collider = load_run::<L, Collider>(&scene.colliders[first..]);
                    let pose = gather::<L, _>(&scene.poses, &collider.body);
                    let properties = gather::<L, _>(&scene.properties, &collider.body);
                    let placed = physics::place(&collider, &pose, &properties);
                    let targeted = L::any(physics::has_bits::<L>(pose.status, L::splat_word(physics::STATUS_TARGETED)));
                    let load = if targeted { gather::<L, _>(&scene.loads, &collider.body) } else { Zeroable::zeroed() };
                    let velocity = gather::<L, _>(&scene.velocities, &collider.body);
                    let velocity = physics::entry_velocity(&step, &pose, &velocity, &properties, &load);
                    let mut bounds = load_run::<L, Bounds>(&old_bounds[first..]);
                    let kinds = bounds.kind;
                    let change = physics::update_bounds(&step, &mut bounds, &collider, &placed, &pose, &velocity);
                    store_run::<L, _>(cells(&mut placements[offset..]), &placed);
                    store_run::<L, _>(cells(&mut next_bounds[offset..]), &bounds);
                    changes.iter_mut().zip(lane_words::<L>(&change)).for_each(|(kept, change)| *kept = *change as u8);

                    let long_gone = L::equal_words(L::or_words(kinds, bounds.kind), L::splat_word(KIND_NONE));
                    let idle = L::or(long_gone, L::equal_words(change, L::splat_word(BOUNDS_KEPT)));
                    let changed = !L::bits(idle) & first_lanes::<L>(changes.len());
                    task.changed.extend(each_lane(changed).map(|lane| (first + lane) as u32));
                }
            });
        });
    }

    /// Returns how many new pairs there are, or some number above `limit`.
    fn search(&mut self, scene: &Scene, limit: usize, threaded: bool) -> usize {
        const REPORT_EVERY: usize = 4096;
        let total = AtomicUsize::new(0);
        let Self { tasks, trees, bounds, next_bounds, placements, changes } = self;
        tasks.par_iter_mut().with_min_len(least_per_task(threaded)).for_each(|task| {
            let mut reported = 0;
            for &slot in task.changed.iter().take_while(|_| total.load(Relaxed) <= limit) {
                let index = slot as usize;
                let before = tree::remembered(&bounds[index], changes[index]);
                let offer = |other: u32| {
                    // When both have moved, both find the pair.
                    if (u32::from(changes[other as usize]) == BOUNDS_KEPT || slot < other)
                        && scene.may_collide(slot, other)
                    {
                        let first = physics::comes_first::<Scalar>(
                            &placements[index],
                            slot,
                            &placements[other as usize],
                            other,
                        );
                        task.found.push(if first { new_pair(slot, other) } else { new_pair(other, slot) });
                    }
                };
                tree::find_new_pairs(trees, &before, &next_bounds[index], offer);
                if task.found.len() >= reported + REPORT_EVERY {
                    total.fetch_add(task.found.len() - std::mem::replace(&mut reported, task.found.len()), Relaxed);
                }
            }
            total.fetch_add(task.found.len() - reported, Relaxed);
        });
        total.into_inner()
    }
}
