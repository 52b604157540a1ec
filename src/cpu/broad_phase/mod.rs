//! The broad phase: updates fat AABBs, and finds the pairs that are new in this step.

mod collider_trees;
mod colliders;
mod fat_aabbs;
mod triangles;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use collider_trees::{ColliderTrees, FatAabbs};
pub use colliders::Colliders;
use rayon::prelude::*;

use super::hooks::ColliderSearch;
use super::pages::{Pages, marked_new};
use super::threads::least_per_task;
use crate::physics::{
    self, Aabb, AabbChange, Activity, ColliderFlags, Pair, Quadword, Scene, Step, SweptAabb, Trajectory, WorldCollider,
};
use crate::simd::Lanes;
use crate::state::TooManyPairs;

/// One page's share of the work.
#[derive(Default)]
struct Task {
    /// The colliders whose fat AABBs changed, including removed colliders.
    changed: Vec<u32>,
    found: Vec<Pair>,
    /// The union of the page's colliders' activities in this step.
    activity: Activity,
    /// The flags that any of the page's colliders has ever had.
    flags: ColliderFlags,
    /// Whether any of them has ever had restitution.
    has_restitution: bool,
    /// A bit for each that has ever been immovable, and all bits if one has been a mesh.
    immovables: u128,
}

pub struct BroadPhase<L: Lanes> {
    /// The fat AABBs as of the last broad phase that succeeded.
    fat_aabbs: Vec<Aabb>,
    next_fat_aabbs: Vec<Aabb>,
    world_colliders: Vec<WorldCollider>,
    aabb_changes: Vec<AabbChange>,
    trajectories: Vec<Trajectory>,
    activities: Vec<Activity>,
    /// Each collider's body.
    owners: Vec<u32>,
    tasks: Vec<Task>,
    trees: ColliderTrees<L>,
}

impl<L: Lanes> BroadPhase<L> {
    pub fn new(fat_aabbs: Vec<Aabb>) -> Self {
        Self {
            trees: ColliderTrees::new(&fat_aabbs),
            fat_aabbs,
            next_fat_aabbs: Vec::new(),
            world_colliders: Vec::new(),
            aabb_changes: Vec::new(),
            trajectories: Vec::new(),
            activities: Vec::new(),
            owners: Vec::new(),
            tasks: Vec::new(),
        }
    }

    pub fn fat_aabbs(&self) -> &[Aabb] {
        &self.fat_aabbs
    }

    pub fn activities(&self) -> &[Activity] {
        &self.activities
    }

    pub fn colliders<'a>(&'a self, scene: &'a Scene, geometry: &'a [Quadword]) -> Colliders<'a> {
        Colliders {
            described: &scene.colliders,
            geometry,
            world: &self.world_colliders,
            fat_aabbs: &self.fat_aabbs,
            aabb_changes: &self.aabb_changes,
            trajectories: &self.trajectories,
            activities: &self.activities,
            any_changed: self.any_changed(),
            any_fast: self.any_is(Activity::FAST),
        }
    }

    fn any_is(&self, activity: Activity) -> bool {
        self.tasks.iter().any(|task| task.activity.contains(activity))
    }

    fn any_changed(&self) -> bool {
        self.tasks.iter().any(|task| !task.changed.is_empty())
    }

    /// Whether any collider has ever had one of these flags.
    pub fn has_seen(&self, flags: ColliderFlags) -> bool {
        self.tasks.iter().any(|task| task.flags.intersects(flags))
    }

    pub fn has_seen_restitution(&self) -> bool {
        self.tasks.iter().any(|task| task.has_restitution)
    }

    /// Whether a collider can touch two immovable surfaces at once.
    pub fn may_have_seams(&self) -> bool {
        self.tasks.iter().map(|task| task.immovables.count_ones()).sum::<u32>() > 1
    }

    /// Marks as awake the colliders of bodies that have just woken.
    pub fn note_woken(&mut self, woken: &[bool]) {
        for (activity, body) in self.activities.iter_mut().zip(&self.owners) {
            *activity |= Activity::AWAKE.when(woken[*body as usize]);
        }
    }

    /// Adds the new pairs to the pages' `incoming` lists. The narrow phase drops the pairs that have ended.
    pub fn find_pairs(
        &mut self,
        scene: &mut Scene,
        geometry: &[Quadword],
        step: &Step,
        pages: &mut Pages,
    ) -> Result<(), TooManyPairs> {
        pages.cover(scene.colliders.len());
        self.update_fat_aabbs(scene, step, pages.threaded);
        if self.any_is(Activity::AWAKE) {
            pages.activate(&self.activities);
        }
        let limit = step.max_pairs as usize;
        let mut found = 0;
        if self.any_changed() {
            found = self.search(scene, limit, pages.threaded);
            if !geometry.is_empty() {
                found += self.search_meshes(scene, geometry, pages, limit);
            }
        }
        let colliders = Colliders { fat_aabbs: &self.next_fat_aabbs, ..self.colliders(scene, geometry) };
        let may_exceed = found + pages.counts().pairs as usize > limit;
        if may_exceed && found + pages.pairs().filter(|pair| colliders.keep(pair)).count() > limit {
            return Err(TooManyPairs { limit: step.max_pairs });
        }

        std::mem::swap(&mut self.fat_aabbs, &mut self.next_fat_aabbs);
        for pair in self.tasks.iter().flat_map(|task| &task.found) {
            pages.of(pair.a).incoming.push(marked_new(*pair));
        }
        Ok(())
    }

    /// Returns how many new pairs there are, or some number above `limit`.
    fn search(&mut self, scene: &Scene, limit: usize, threaded: bool) -> usize {
        const REPORT_EVERY: usize = 4096;
        let Self { tasks, trees, fat_aabbs, next_fat_aabbs, world_colliders, aabb_changes, .. } = self;
        let aabbs = FatAabbs { before: fat_aabbs, now: next_fat_aabbs, changes: aabb_changes };
        trees.update(aabbs, tasks.iter().flat_map(|task| &task.changed), threaded);

        let Scene { body_properties, collider_filters, joint_frames, joint_settings, joint_states, .. } = scene;
        let filters = physics::MayCollideTables {
            body_properties,
            collider_filters,
            joint_frames,
            joint_settings,
            joint_states,
            next_fat_aabbs,
        };
        let ordering = physics::NewPairTables { next_fat_aabbs, world_colliders };
        let total = AtomicUsize::new(0);
        tasks.par_iter_mut().with_min_len(least_per_task(threaded)).for_each(|task| {
            let mut reported = 0;
            for &slot in task.changed.iter().take_while(|_| total.load(Relaxed) <= limit) {
                trees.find_new_pairs(aabbs, slot, |other| {
                    // When both colliders have moved, both find the pair.
                    let is_own = aabb_changes[other as usize].is_empty() || slot < other;
                    if is_own && physics::may_collide(&filters, slot, other, scene.has_joints()) {
                        task.found.push(physics::new_pair(&ordering, slot, other));
                    }
                });
                if task.found.len() >= reported + REPORT_EVERY {
                    total.fetch_add(task.found.len() - reported, Relaxed);
                    reported = task.found.len();
                }
            }
            total.fetch_add(task.found.len() - reported, Relaxed);
        });
        total.into_inner()
    }
}

impl<L: Lanes> ColliderSearch for BroadPhase<L> {
    fn prepare(&mut self, threaded: bool) {
        // After a handover, the trees are empty until a fat AABB changes.
        if !self.any_changed() {
            let aabbs = FatAabbs { before: &self.fat_aabbs, now: &self.fat_aabbs, changes: &self.aabb_changes };
            self.trees.update(aabbs, [].iter(), threaded);
        }
    }

    fn world_colliders(&self) -> &[WorldCollider] {
        &self.world_colliders
    }

    fn search_along(&self, swept: &SweptAabb, offer: &mut dyn FnMut(u32)) {
        self.trees.search_along(swept, offer);
    }
}
