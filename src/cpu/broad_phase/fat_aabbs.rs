//! Updates world colliders and fat AABBs, skipping runs of colliders in which nothing is dirty.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::{BroadPhase, Task};
use crate::cpu::least_per_task;
use crate::cpu::pages::COLLIDERS_PER_PAGE;
use crate::physics::{
    self, Aabb, AabbChange, Activity, BodyType, Collider, ColliderFilter, Scene, ShapeType, Status, Step,
};
use crate::simd::{
    Lanes, cells, each_lane, first_lanes, gather, insert, lane_words, load_run, splat, store_run, vectorized,
};

impl<L: Lanes> BroadPhase<L> {
    pub(super) fn update_fat_aabbs(&mut self, scene: &mut Scene, step: &Step, threaded: bool) {
        let slots = scene.colliders.len();
        self.fat_aabbs.resize(slots, Zeroable::zeroed());
        self.next_fat_aabbs.resize(slots, Zeroable::zeroed());
        self.world_colliders.resize(slots, Zeroable::zeroed());
        self.trajectories.resize(slots, Zeroable::zeroed());
        self.aabb_changes.resize(slots, AabbChange::empty());
        self.activities.resize(slots, Activity::empty());
        self.owners.resize(slots, 0);
        self.tasks.resize_with(slots.div_ceil(COLLIDERS_PER_PAGE), Task::default);
        let mut dirty = std::mem::take(&mut scene.dirty_colliders);
        let outputs = (
            self.tasks.par_iter_mut(),
            self.next_fat_aabbs.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.world_colliders.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.trajectories.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.aabb_changes.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.activities.par_chunks_mut(COLLIDERS_PER_PAGE),
            self.owners.par_chunks_mut(COLLIDERS_PER_PAGE),
            dirty.par_chunks_mut(COLLIDERS_PER_PAGE),
        );
        let old_aabbs = &self.fat_aabbs;
        let pages = outputs.into_par_iter().enumerate().with_min_len(least_per_task(threaded));
        pages.for_each(
            |(page, (task, next_fat_aabbs, world_colliders, trajectories, aabb_changes, activities, owners, dirty))| {
                task.changed.clear();
                task.found.clear();
                task.activity = Activity::empty();
                let is_dirty = |own: &[bool], owners: &[u32]| {
                    own.iter()
                        .zip(owners)
                        .fold(false, |any, (own, body)| any | own | scene.dirty_bodies[*body as usize])
                };
                if !is_dirty(dirty, owners) {
                    return;
                }
                vectorized!(L, {
                    let step = splat::<L, _>(step);
                    for offset in (0..owners.len()).step_by(L::WIDTH) {
                        let first = page * COLLIDERS_PER_PAGE + offset;
                        let run = offset..owners.len().min(offset + L::WIDTH);
                        if !is_dirty(&dirty[run.clone()], &owners[run.clone()]) {
                            continue;
                        }
                        let collider = load_run::<L, Collider>(&scene.colliders[first..]);
                        task.has_restitution |= L::any(L::less(L::splat(0.0), collider.restitution));
                        let mut filter = ColliderFilter::<L>::zeroed();
                        for (lane, each) in scene.collider_filters[first..first + run.len()].iter().enumerate() {
                            insert::<L, _>(&mut filter, lane, each);
                            task.flags |= each.flags();
                        }
                        let pose = gather::<L, _>(&scene.poses, &collider.body);
                        let properties = gather::<L, _>(&scene.body_properties, &collider.body);
                        let world = physics::world_collider_of(&collider, &pose, &properties);
                        let targeted =
                            L::any(physics::has_bits::<L>(pose.status, L::splat_word(Status::TARGETED.word())));
                        let load =
                            if targeted { gather::<L, _>(&scene.loads, &collider.body) } else { Zeroable::zeroed() };
                        let velocity = gather::<L, _>(&scene.velocities, &collider.body);
                        let velocity = physics::entry_velocity(&step, &pose, &velocity, &properties, &load);
                        let trajectory = physics::trajectory_of(&step, &world, filter.core_radius, &velocity);
                        let activity = physics::activity_of(&step, &pose, &trajectory);
                        let mut aabb = load_run::<L, Aabb>(&old_aabbs[first..]);
                        let old_kind = aabb.kind;
                        let change =
                            physics::update_fat_aabb(&mut aabb, &world, &pose, &trajectory, filter.flags, activity);

                        store_run::<L, _>(cells(&mut world_colliders[offset..]), &world);
                        store_run::<L, _>(cells(&mut trajectories[offset..]), &trajectory);
                        store_run::<L, _>(cells(&mut next_fat_aabbs[offset..]), &aabb);
                        let stays_vacant =
                            L::equal_words(L::or_words(old_kind, aabb.kind), L::splat_word(BodyType::None.word()));
                        let changed = !L::bits(L::or(
                            stays_vacant,
                            L::equal_words(change, L::splat_word(AabbChange::empty().word())),
                        ));
                        let present = !L::bits(L::equal_words(collider.shape, L::splat_word(ShapeType::None.word())));
                        let dynamic =
                            L::bits(physics::has_bits::<L>(activity, L::splat_word(Activity::DYNAMIC.word())));
                        for lane in each_lane(present & !dynamic & first_lanes::<L>(run.len())) {
                            let is_mesh = scene.colliders[first + lane].shape_type() == ShapeType::Mesh;
                            task.immovables |= if is_mesh { u128::MAX } else { 1 << (offset + lane) };
                        }
                        for (lane, at) in run.clone().enumerate() {
                            // A collider that was just removed still has pairs to end. The two arrays of fat AABBs
                            // agree only after a pass that changes nothing, so a changed collider stays dirty.
                            dirty[at] = changed >> lane & 1 != 0;
                            let own = lane_words::<L>(&activity)[lane] * (present >> lane & 1);
                            activities[at] = Activity::from_word(own) | Activity::AWAKE.when(dirty[at]);
                            task.activity |= activities[at];
                            aabb_changes[at] = AabbChange::from_word(lane_words::<L>(&change)[lane]);
                            owners[at] = lane_words::<L>(&collider.body)[lane];
                        }
                        task.changed
                            .extend(each_lane(changed & first_lanes::<L>(run.len())).map(|lane| (first + lane) as u32));
                    }
                });
            },
        );
        scene.dirty_colliders = dirty;
    }
}
