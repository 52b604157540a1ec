//! Renews bounds, and finds the pairs that are new in this step.

mod bounds;
mod tree;
mod triangles;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use tree::{Class, Tree};

use super::least_per_task;
use super::pages::{Pages, new_pair};
use crate::physics::{self, BOUNDS_KEPT, BOUNDS_MOVED, Bounds, Collider, Course, Pair, Placed, STIRRING, Step, Sweep};
use crate::simd::{Lanes, Scalar};
use crate::state::{Row, Scene, TooManyPairs};

/// What this step's broad phase knows of every collider.
pub struct Colliders<'a> {
    pub described: &'a [Collider],
    pub geometry: &'a [Row],
    pub placed: &'a [Placed],
    pub bounds: &'a [Bounds],
    pub changes: &'a [u8],
    pub courses: &'a [Course],
    pub activities: &'a [u8],
    pub any_changed: bool,
    pub any_swift: bool,
}

impl Colliders<'_> {
    /// Whether a pair of the last step is one of this step.
    pub fn keep(&self, pair: &Pair) -> bool {
        let (a, b) = (pair.a as usize, pair.b as usize);
        match u32::from(self.changes[a] | self.changes[b]) {
            BOUNDS_MOVED => {
                physics::is_pair::<Scalar>(&self.bounds[a], &self.bounds[b])
                    && physics::keeps_triangle(self.geometry, &self.placed[b], &self.bounds[a], pair.axis)
            }
            change => change == BOUNDS_KEPT,
        }
    }

    pub fn either_is(&self, activity: u32, a: u32, b: u32) -> bool {
        u32::from(self.activities[a as usize] | self.activities[b as usize]) & activity != 0
    }
}

/// One page's share of the work.
#[derive(Default)]
struct Task {
    /// The colliders whose bounds changed, those that are gone included.
    changed: Vec<u32>,
    found: Vec<Pair>,
    /// What any of its colliders does in this step.
    activity: u32,
    /// What any of them has ever had.
    flags: u32,
}

pub struct BroadPhase<L: Lanes> {
    /// As of the last step that ran.
    bounds: Vec<Bounds>,
    next_bounds: Vec<Bounds>,
    placements: Vec<Placed>,
    changes: Vec<u8>,
    courses: Vec<Course>,
    activities: Vec<u8>,
    /// Each collider's body.
    owners: Vec<u32>,
    tasks: Vec<Task>,
    trees: [Tree<L>; 2],
}

impl<L: Lanes> BroadPhase<L> {
    pub fn new(bounds: Vec<Bounds>) -> Self {
        let trees = [Class::Moving, Class::Fixed].map(|class| Tree::new(class, &bounds));
        let (next_bounds, placements, changes, courses, activities, owners, tasks) = Default::default();
        Self { bounds, next_bounds, placements, changes, courses, activities, owners, tasks, trees }
    }

    pub fn bounds(&self) -> &[Bounds] {
        &self.bounds
    }

    pub fn placements(&self) -> &[Placed] {
        &self.placements
    }

    pub fn colliders<'a>(&'a self, scene: &'a Scene, geometry: &'a [Row]) -> Colliders<'a> {
        let (placed, bounds, changes) = (&self.placements, &self.bounds, &self.changes);
        Colliders {
            described: &scene.colliders,
            geometry,
            placed,
            bounds,
            changes,
            courses: &self.courses,
            activities: &self.activities,
            any_changed: self.any_changed(),
            any_swift: self.any_is(physics::SWIFT),
        }
    }

    pub fn courses(&self) -> &[Course] {
        &self.courses
    }

    pub fn activities(&self) -> &[u8] {
        &self.activities
    }

    fn any_is(&self, activity: u32) -> bool {
        self.tasks.iter().any(|task| task.activity & activity != 0)
    }

    /// Whether any collider has ever had one of these flags.
    pub fn has_seen(&self, flags: u32) -> bool {
        self.tasks.iter().any(|task| task.flags & flags != 0)
    }

    /// Has the colliders of bodies that have just woken count as stirring.
    pub fn stir(&mut self, woken: &[bool]) {
        for (activity, body) in self.activities.iter_mut().zip(&self.owners) {
            *activity |= if woken[*body as usize] { STIRRING as u8 } else { 0 };
        }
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
        scene: &mut Scene,
        geometry: &[Row],
        step: &Step,
        pages: &mut Pages,
    ) -> Result<(), TooManyPairs> {
        pages.cover(scene.colliders.len());
        self.update_bounds(scene, step, pages.threaded);
        if self.any_is(STIRRING) {
            pages.recall(&self.activities);
        }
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
        if exceeds(
            step.max_pairs as usize,
            found,
            pages,
            &Colliders { bounds: &self.next_bounds, ..self.colliders(scene, geometry) },
        ) {
            return Err(TooManyPairs { limit: step.max_pairs });
        }

        std::mem::swap(&mut self.bounds, &mut self.next_bounds);
        for pair in self.tasks.iter().flat_map(|task| &task.found) {
            pages.of(pair.a).arrivals.push(*pair);
        }
        Ok(())
    }

    /// Returns how many new pairs there are, or some number above `limit`.
    fn search(&mut self, scene: &Scene, limit: usize, threaded: bool) -> usize {
        const REPORT_EVERY: usize = 4096;
        let total = AtomicUsize::new(0);
        let Self { tasks, trees, bounds, next_bounds, placements, changes, .. } = self;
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

fn exceeds(limit: usize, found: usize, pages: &Pages, colliders: &Colliders) -> bool {
    found + pages.counts().pairs as usize > limit
        && found + pages.pairs().filter(|pair| colliders.keep(pair)).count() > limit
}
