//! Places colliders and renews their bounds, passing over runs of them in which nothing is lively.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::{BroadPhase, Task};
use crate::cpu::least_per_task;
use crate::cpu::pages::COLLIDERS_PER_PAGE;
use crate::physics::{self, BOUNDS_KEPT, Bounds, Collider, ColliderTraits, KIND_NONE, SHAPE_NONE, STIRRING, Step};
use crate::simd::{
    Lanes, cells, each_lane, first_lanes, gather, insert, lane_words, load_run, splat, store_run, vectorized,
};
use crate::state::Scene;

impl<L: Lanes> BroadPhase<L> {
    pub(super) fn update_bounds(&mut self, scene: &mut Scene, step: &Step, threaded: bool) {
        let slots = scene.colliders.len();
        self.bounds.resize(slots, Zeroable::zeroed());
        self.next_bounds.resize(slots, Zeroable::zeroed());
        self.placements.resize(slots, Zeroable::zeroed());
        self.courses.resize(slots, Zeroable::zeroed());
        self.changes.resize(slots, 0);
        self.activities.resize(slots, 0);
        self.owners.resize(slots, 0);
        self.tasks.resize_with(slots.div_ceil(COLLIDERS_PER_PAGE), Task::default);
        let mut lively = std::mem::take(&mut scene.lively_colliders);
        let outputs = (
            self.tasks.par_iter_mut(),
            self.next_bounds.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.placements.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.courses.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.changes.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.activities.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.owners.par_chunks_mut(COLLIDERS_PER_PAGE),
            lively.par_chunks_mut(COLLIDERS_PER_PAGE),
        );
        let old_bounds = &self.bounds;
        let pages = outputs.into_par_iter().enumerate().with_min_len(least_per_task(threaded));
        pages.for_each(|(page, (task, next_bounds, placements, courses, changes, activities, owners, lively))| {
            task.changed.clear();
            task.found.clear();
            task.activity = 0;
            let is_lively = |own: &[bool], owners: &[u32]| {
                own.iter().zip(owners).fold(false, |any, (own, body)| any | own | scene.lively_bodies[*body as usize])
            };
            if !is_lively(lively, owners) {
                return;
            }
            vectorized!(L, {
                let step = splat::<L, _>(step);
                for offset in (0..owners.len()).step_by(L::WIDTH) {
                    let (first, run) =
                        (page * COLLIDERS_PER_PAGE + offset, offset..owners.len().min(offset + L::WIDTH));
                    if !is_lively(&lively[run.clone()], &owners[run.clone()]) {
                        continue;
                    }
                    let collider = load_run::<L, Collider>(&scene.colliders[first..]);
                    let mut traits = ColliderTraits::<L>::zeroed();
                    for (lane, each) in scene.traits[first..first + run.len()].iter().enumerate() {
                        insert::<L, _>(&mut traits, lane, each);
                        task.flags |= each.flags;
                    }
                    let pose = gather::<L, _>(&scene.poses, &collider.body);
                    let properties = gather::<L, _>(&scene.properties, &collider.body);
                    let placed = physics::place(&collider, &pose, &properties);
                    let targeted = L::any(physics::has_bits::<L>(pose.status, L::splat_word(physics::STATUS_TARGETED)));
                    let load = if targeted { gather::<L, _>(&scene.loads, &collider.body) } else { Zeroable::zeroed() };
                    let velocity = gather::<L, _>(&scene.velocities, &collider.body);
                    let velocity = physics::entry_velocity(&step, &pose, &velocity, &properties, &load);
                    let course = physics::course_of(&step, &placed, traits.core, &velocity);
                    let activity = physics::activity_of(&step, &pose, &course);
                    let mut bounds = load_run::<L, Bounds>(&old_bounds[first..]);
                    let kinds = bounds.kind;
                    let change = physics::update_bounds(&mut bounds, &placed, &pose, &course, traits.flags, activity);

                    store_run::<L, _>(cells(&mut placements[offset..]), &placed);
                    store_run::<L, _>(cells(&mut courses[offset..]), &course);
                    store_run::<L, _>(cells(&mut next_bounds[offset..]), &bounds);
                    let long_gone = L::equal_words(L::or_words(kinds, bounds.kind), L::splat_word(KIND_NONE));
                    let changed = !L::bits(L::or(long_gone, L::equal_words(change, L::splat_word(BOUNDS_KEPT))));
                    let present = !L::bits(L::equal_words(collider.shape, L::splat_word(SHAPE_NONE)));
                    for (lane, at) in run.clone().enumerate() {
                        // One that has just gone must still have its pairs looked at. Both sets of bounds
                        // agree only after a pass that changes nothing.
                        lively[at] = changed >> lane & 1 != 0;
                        let own = lane_words::<L>(&activity)[lane] * (present >> lane & 1);
                        activities[at] = (own | (STIRRING * u32::from(lively[at]))) as u8;
                        task.activity |= u32::from(activities[at]);
                        changes[at] = lane_words::<L>(&change)[lane] as u8;
                        owners[at] = lane_words::<L>(&collider.body)[lane];
                    }
                    task.changed
                        .extend(each_lane(changed & first_lanes::<L>(run.len())).map(|lane| (first + lane) as u32));
                }
            });
        });
        scene.lively_colliders = lively;
    }
}
