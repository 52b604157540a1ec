//! The broad phase: updates fat AABBs, and finds the pairs that are new in this step.

mod collider_trees;
mod colliders;
mod fat_aabbs;
mod triangles;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use collider_trees::{ColliderTrees, FatAabbs};
pub use colliders::Colliders;
use rayon::prelude::*;

use super::dependents::Dependents;
use super::hooks::ColliderSearch;
use super::lined::{Lined, lined};
use super::pages::{COLLIDERS_PER_PAGE, Pages, marked_new};
use super::threads::least_per_task;
use crate::physics::{
    self, Aabb, AabbChange, Activity, ColliderFilter, ColliderFlags, DirtySet, Pair, Quadword, RunBits, Scene, Step,
    SweptAabb, Trajectory, WorldCollider,
};
use crate::simd::Lanes;
use crate::state::{Runs, TooManyPairs, slots_of_run};

/// The work on one page of colliders in this step.
#[derive(Default)]
struct Task {
    page: usize,
    /// The colliders whose fat AABBs changed, including removed colliders.
    changed: Vec<u32>,
    found: Vec<Pair>,
    /// The union of the activities of the colliders that were updated.
    activity: Activity,
    /// How many of them are awake.
    awake: usize,
    /// Which of them are immovable.
    immovables: RunBits,
    /// Whether any that may have pairs has become awake.
    has_roused: bool,
}

impl Task {
    fn restart(&mut self, page: usize) {
        self.changed.clear();
        self.found.clear();
        self.awake = 0;
        (self.page, self.activity, self.immovables, self.has_roused) = (page, Activity::empty(), 0, false);
    }
}

/// What any collider has ever been or had. A step skips the work for the rest.
#[derive(Default)]
struct Seen {
    flags: ColliderFlags,
    restitution: bool,
    mesh: bool,
    first_immovable: Option<usize>,
    two_immovables: bool,
    /// A body with several colliders. Until there is one, `last_colliders` has each body's latest.
    compound: bool,
    last_colliders: Vec<u32>,
}

pub struct BroadPhase<L: Lanes> {
    /// The fat AABBs as of the last broad phase that succeeded.
    fat_aabbs: Lined<Aabb>,
    next_fat_aabbs: Lined<Aabb>,
    world_colliders: Lined<WorldCollider>,
    aabb_changes: Vec<AabbChange>,
    trajectories: Lined<Trajectory>,
    activities: Vec<Activity>,
    /// Found only once some pair has clearance.
    drifts: Vec<u32>,
    /// Each collider's body.
    owners: Vec<u32>,
    dependents: Dependents,
    tasks: Vec<Task>,
    /// The pages that may have awake colliders, in order.
    awake_pages: Vec<usize>,
    seen: Seen,
    trees: ColliderTrees<L>,
}

impl<L: Lanes> BroadPhase<L> {
    pub fn new(fat_aabbs: &[Aabb]) -> Self {
        Self {
            trees: ColliderTrees::new(fat_aabbs),
            fat_aabbs: lined(fat_aabbs),
            next_fat_aabbs: lined(&[]),
            world_colliders: lined(&[]),
            aabb_changes: Vec::new(),
            trajectories: lined(&[]),
            activities: Vec::new(),
            drifts: Vec::new(),
            owners: Vec::new(),
            dependents: Dependents::default(),
            tasks: Vec::new(),
            awake_pages: Vec::new(),
            seen: Seen::default(),
        }
    }

    /// The pages in which this step changes a fat AABB.
    pub fn changed_pages(&self) -> impl Iterator<Item = usize> {
        self.tasks.iter().filter(|task| !task.changed.is_empty()).map(|task| task.page)
    }

    /// Takes these runs of fat AABBs from `target`, in a scene of so many collider slots. Each collider whose own
    /// differs becomes `dirty`, and the trees take note of all that are.
    pub fn rewind(&mut self, target: &Runs<[Aabb]>, runs: &DirtySet, dirty: &mut DirtySet, slots: usize) {
        self.cover(slots);
        for run in runs.iter() {
            let mut saved = target.get(run).unwrap_or_default().iter().copied();
            for slot in slots_of_run(run, slots) {
                let aabb = saved.next().unwrap_or_else(bytemuck::Zeroable::zeroed);
                if bytemuck::bytes_of(&std::mem::replace(&mut self.fat_aabbs[slot], aabb)) != bytemuck::bytes_of(&aabb)
                {
                    dirty.insert(slot);
                }
            }
        }
        // A step that was refused has left these in the trees as they would have become.
        dirty.extend(self.tasks.iter().flat_map(|task| &task.changed).map(|slot| *slot as usize));
        self.trees.note_rewound(&self.fat_aabbs, dirty);
    }

    /// As of the last broad phase.
    pub fn awake_colliders(&self) -> usize {
        self.tasks.iter().map(|task| task.awake).sum()
    }

    pub fn awake_pages(&self) -> &[usize] {
        &self.awake_pages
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
            drifts: &self.drifts,
            any_changed: self.any_changed(),
            has_compounds: self.seen.compound,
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
        self.seen.flags.intersects(flags)
    }

    pub fn has_seen_restitution(&self) -> bool {
        self.seen.restitution
    }

    /// Whether a body can have two contacts at once with immovable surfaces, or with one other body.
    pub fn may_have_seams(&self) -> bool {
        self.seen.mesh || self.seen.two_immovables || self.seen.compound
    }

    pub fn has_seen_mesh(&self) -> bool {
        self.seen.mesh
    }

    /// Marks as awake the colliders of bodies that have just woken, and activates their pairs.
    pub fn note_woken(&mut self, woken: &DirtySet, pages: &mut Pages) {
        let mut roused = Vec::new();
        self.dependents.add_runs(woken, &mut roused);
        for first in roused.iter().map(|page| page * COLLIDERS_PER_PAGE) {
            for (activity, body) in
                self.activities[first..].iter_mut().zip(&self.owners[first..]).take(COLLIDERS_PER_PAGE)
            {
                *activity |= Activity::AWAKE.when(woken.contains(*body as usize));
            }
        }
        pages.activate(&roused, &self.activities);
        self.dependents.add_runs(woken, &mut self.awake_pages);
    }

    /// Adds the new pairs to the pages' `incoming` lists. The narrow phase drops the pairs that have ended.
    pub fn find_pairs(
        &mut self,
        scene: &mut Scene,
        geometry: &[Quadword],
        step: &Step,
        pages: &mut Pages,
    ) -> Result<(), TooManyPairs> {
        self.update_fat_aabbs(scene, geometry, step, pages);
        self.tasks.iter().for_each(|task| self.seen.note_immovables(task));
        let pages_where =
            |holds: fn(&Task) -> bool| self.tasks.iter().filter(move |task| holds(task)).map(|task| task.page);
        self.awake_pages = pages_where(|task| task.activity.contains(Activity::AWAKE)).collect();
        pages.activate(&pages_where(|task| task.has_roused).collect::<Vec<_>>(), &self.activities);
        let limit = step.max_pairs as usize;
        let mut found = 0;
        let mut with_triangles = Vec::new();
        if self.any_changed() {
            found = self.search(scene, limit, pages.threaded);
            if self.has_seen_mesh() {
                with_triangles = self.search_meshes(scene, geometry, pages, limit);
                found += with_triangles.iter().map(Vec::len).sum::<usize>();
            }
        }
        let colliders = Colliders { fat_aabbs: &self.next_fat_aabbs, ..self.colliders(scene, geometry) };
        let may_exceed = found + pages.counts().pairs as usize > limit;
        if may_exceed && found + pages.pairs().filter(|pair| colliders.keep(pair)).count() > limit {
            return Err(TooManyPairs { limit: step.max_pairs });
        }

        std::mem::swap(&mut self.fat_aabbs, &mut self.next_fat_aabbs);
        for pair in self.tasks.iter().flat_map(|task| &task.found).chain(with_triangles.iter().flatten()) {
            pages.of(pair.a).incoming.push(marked_new(*pair));
        }
        Ok(())
    }

    /// Returns how many new pairs there are, or some number above `limit`.
    fn search(&mut self, scene: &Scene, limit: usize, threaded: bool) -> usize {
        const REPORT_EVERY: usize = 4096;
        let Self { tasks, trees, fat_aabbs, next_fat_aabbs, world_colliders, aabb_changes, .. } = self;
        let aabbs = FatAabbs {
            before: fat_aabbs,
            now: next_fat_aabbs,
            changes: aabb_changes,
            filters: &scene.collider_filters,
        };
        trees.update(aabbs, tasks.iter().flat_map(|task| &task.changed), threaded);

        let Scene { body_properties, collider_filters, joint_frames, joint_settings, joint_states, .. } = scene;
        let filters = physics::MayCollideTables {
            body_properties,
            collider_filters,
            joint_frames,
            joint_settings,
            joint_states,
            colliders: &scene.colliders,
        };
        let ordering = physics::NewPairTables { next_fat_aabbs, world_colliders };
        let total = AtomicUsize::new(0);
        tasks.par_iter_mut().with_min_len(least_per_task(threaded)).with_max_len(1).for_each(|task| {
            let mut reported = 0;
            trees.find_new_pairs(aabbs, &task.changed, |slot, other| {
                // When both colliders have moved, both find the pair.
                let is_own = aabb_changes[other as usize].is_empty() || slot < other;
                if is_own && physics::may_collide(&filters, slot, other, scene.has_joints()) {
                    task.found.push(physics::new_pair(&ordering, slot, other));
                }
                if task.found.len() >= reported + REPORT_EVERY {
                    total.fetch_add(task.found.len() - reported, Relaxed);
                    reported = task.found.len();
                }
                total.load(Relaxed) <= limit
            });
            total.fetch_add(task.found.len() - reported, Relaxed);
        });
        total.into_inner()
    }
}

impl<L: Lanes> ColliderSearch for BroadPhase<L> {
    fn prepare(&mut self, filters: &[ColliderFilter], threaded: bool) {
        // After a handover, the trees are empty until a fat AABB changes.
        if !self.any_changed() {
            let aabbs =
                FatAabbs { before: &self.fat_aabbs, now: &self.fat_aabbs, changes: &self.aabb_changes, filters };
            self.trees.update(aabbs, [].iter(), threaded);
        }
    }

    fn world_colliders(&self) -> &[WorldCollider] {
        &self.world_colliders
    }

    fn fat_aabbs(&self) -> &[Aabb] {
        &self.fat_aabbs
    }

    fn search_along(&self, swept: &SweptAabb, offer: &mut dyn FnMut(u32)) {
        self.trees.search_along(swept, offer);
    }
}
