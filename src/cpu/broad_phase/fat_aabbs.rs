//! Updates world colliders and fat AABBs, on just the pages in which something is dirty.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::{BroadPhase, Seen, Task};
use crate::cpu::dependents::pick;
use crate::cpu::least_per_task;
use crate::cpu::pages::{COLLIDERS_PER_PAGE, Pages};
use crate::physics::{
    self, Aabb, AabbChange, Activity, BodyType, Collider, ColliderFilter, NONE, Quadword, RunBits, Scene, ShapeType,
    Status, Step, Trajectory, WorldCollider,
};
use crate::simd::{
    LaneRefs, Lanes, cells, each_lane, first_lanes, gather, lane_words, load_run, splat, store_run, vectorized,
};

/// What every page reads.
struct Inputs<'a> {
    scene: &'a Scene,
    geometry: &'a [Quadword],
    step: &'a Step,
    old_aabbs: &'a [Aabb],
    wants_drifts: bool,
}

/// One page's share of the tables that are written.
struct Outputs<'a> {
    task: &'a mut Task,
    next_fat_aabbs: &'a mut [Aabb],
    world_colliders: &'a mut [WorldCollider],
    trajectories: &'a mut [Trajectory],
    aabb_changes: &'a mut [AabbChange],
    activities: &'a mut [Activity],
    drifts: &'a mut [u32],
    owners: &'a [u32],
}

impl<L: Lanes> BroadPhase<L> {
    pub(super) fn update_fat_aabbs(&mut self, scene: &mut Scene, geometry: &[Quadword], step: &Step, pages: &Pages) {
        self.cover(scene.colliders.len());
        self.list_tasks(scene);
        let numbers: Vec<usize> = self.tasks.iter().map(|task| task.page).collect();
        fn shares<'a, T>(table: &'a mut [T], numbers: &[usize]) -> impl Iterator<Item = &'a mut [T]> {
            pick(table.chunks_mut(COLLIDERS_PER_PAGE), numbers)
        }
        let mut next_fat_aabbs = shares(&mut self.next_fat_aabbs, &numbers);
        let mut world_colliders = shares(&mut self.world_colliders, &numbers);
        let mut trajectories = shares(&mut self.trajectories, &numbers);
        let mut aabb_changes = shares(&mut self.aabb_changes, &numbers);
        let mut activities = shares(&mut self.activities, &numbers);
        let mut drifts = shares(&mut self.drifts, &numbers);
        let mut owners = shares(&mut self.owners, &numbers);
        let outputs = self.tasks.iter_mut().map_while(|task| {
            Some(Outputs {
                task,
                next_fat_aabbs: next_fat_aabbs.next()?,
                world_colliders: world_colliders.next()?,
                trajectories: trajectories.next()?,
                aabb_changes: aabb_changes.next()?,
                activities: activities.next()?,
                drifts: drifts.next()?,
                owners: owners.next()?,
            })
        });
        let inputs =
            Inputs { scene, geometry, step, old_aabbs: &self.fat_aabbs, wants_drifts: pages.have_clearances() };
        let outputs = outputs.collect::<Vec<_>>().into_par_iter().with_min_len(least_per_task(pages.threaded));
        outputs.for_each(|outputs| update_page::<L>(&inputs, outputs));
        scene.dirty_colliders.clear();
    }

    pub(super) fn cover(&mut self, slots: usize) {
        self.fat_aabbs.resize(slots, Zeroable::zeroed());
        self.next_fat_aabbs.resize(slots, Zeroable::zeroed());
        self.world_colliders.resize(slots, Zeroable::zeroed());
        self.trajectories.resize(slots, Zeroable::zeroed());
        self.aabb_changes.resize(slots, AabbChange::empty());
        self.activities.resize(slots, Activity::empty());
        self.drifts.resize(slots, 0);
        self.owners.resize(slots, 0);
    }

    /// Takes note of the edited colliders, and makes a task of each page that has work.
    fn list_tasks(&mut self, scene: &mut Scene) {
        for slot in scene.dirty_colliders.iter() {
            let collider = &scene.colliders[slot];
            self.owners[slot] = collider.body;
            if collider.shape_type() != ShapeType::None {
                self.dependents.note(slot, collider.body);
                self.seen.flags |= scene.collider_filters[slot].flags();
                self.seen.restitution |= collider.restitution > 0.0;
                self.seen.mesh |= collider.shape_type() == ShapeType::Mesh;
                self.seen.note_owner(&scene.colliders, slot);
            }
        }
        // A collider that was just removed still has pairs to end. The two arrays of fat AABBs agree only after a pass
        // that changes nothing, so a changed collider gets another.
        let changed = self.tasks.iter().flat_map(|task| &task.changed);
        changed.for_each(|slot| scene.dirty_colliders.insert(*slot as usize));
        let mut numbers: Vec<usize> = scene.dirty_colliders.runs().collect();
        self.dependents.add_runs(&scene.dirty_bodies, &mut numbers);
        self.tasks.resize_with(numbers.len(), Task::default);
        for (task, page) in self.tasks.iter_mut().zip(numbers) {
            task.restart(page);
        }
    }
}

impl Seen {
    fn note_owner(&mut self, colliders: &[Collider], slot: usize) {
        if self.compound {
            return;
        }
        let body = colliders[slot].body;
        self.last_colliders.resize(self.last_colliders.len().max(body as usize + 1), NONE);
        let last = std::mem::replace(&mut self.last_colliders[body as usize], slot as u32) as usize;
        let is_sibling = |other: &Collider| other.body == body && other.shape_type() != ShapeType::None;
        self.compound = last != slot && colliders.get(last).is_some_and(is_sibling);
    }

    pub(super) fn note_immovables(&mut self, task: &Task) {
        for bit in physics::each_bit(task.immovables).take(2) {
            let slot = task.page * COLLIDERS_PER_PAGE + bit;
            self.two_immovables |= *self.first_immovable.get_or_insert(slot) != slot;
        }
    }
}

fn update_page<L: Lanes>(inputs: &Inputs, outputs: Outputs) {
    let Inputs { scene, geometry, step, old_aabbs, wants_drifts } = *inputs;
    let Outputs { task, next_fat_aabbs, world_colliders, trajectories, aabb_changes, activities, drifts, owners } =
        outputs;
    let edited = scene.dirty_colliders.run(task.page);
    vectorized!(L, {
        let step = splat::<L, _>(step);
        for offset in (0..owners.len()).step_by(L::WIDTH) {
            let first = task.page * COLLIDERS_PER_PAGE + offset;
            let run = offset..owners.len().min(offset + L::WIDTH);
            let lanes = first_lanes::<L>(run.len());
            let has_dirty_body = || owners[run.clone()].iter().any(|body| scene.dirty_bodies.contains(*body as usize));
            if (edited >> offset) as u32 & lanes == 0 && !has_dirty_body() {
                continue;
            }
            let collider = load_run::<L, Collider>(&scene.colliders[first..]);
            let filters = LaneRefs::<L, ColliderFilter, _>::run(&scene.collider_filters[first..]);
            let filter: ColliderFilter<L> = bytemuck::must_cast(filters.load_first_quadword());
            let pose = gather::<L, _>(&scene.poses, &collider.body);
            let properties = gather::<L, _>(&scene.body_properties, &collider.body);
            let world = physics::world_collider_of(&collider, &pose, &properties);
            let targeted = L::any(physics::has_bits::<L>(pose.status, L::splat_word(Status::TARGETED.word())));
            let load = if targeted { gather::<L, _>(&scene.loads, &collider.body) } else { Zeroable::zeroed() };
            let velocity = gather::<L, _>(&scene.velocities, &collider.body);
            let velocity = physics::entry_velocity(&step, &pose, &velocity, &properties, &load);
            let trajectory = physics::trajectory_of(&step, &world, filter.core_radius, &velocity);
            let activity = physics::activity_of(&step, &pose, &trajectory);
            if wants_drifts {
                let previous = gather::<L, _>(&scene.previous_poses, &collider.body);
                let found = physics::drift_of(&collider, &world, &previous, activity);
                drifts[run.clone()].copy_from_slice(&lane_words::<L>(&found)[..run.len()]);
            }
            let mut aabb = load_run::<L, Aabb>(&old_aabbs[first..]);
            let was_vacant = L::bits(L::equal_words(aabb.kind, L::splat_word(BodyType::None.word())));
            let bounds = physics::core_bounds_in_lanes::<L>(geometry, L::splat_mask(true), &world, &pose);
            let change =
                physics::update_fat_aabb(&mut aabb, &world, &bounds, &pose, &trajectory, filter.flags, activity);

            store_run::<L, _>(cells(&mut world_colliders[offset..]), &world);
            store_run::<L, _>(cells(&mut trajectories[offset..]), &trajectory);
            store_run::<L, _>(cells(&mut next_fat_aabbs[offset..]), &aabb);
            let is_vacant = L::bits(L::equal_words(aabb.kind, L::splat_word(BodyType::None.word())));
            let kept = L::bits(L::equal_words(change, L::splat_word(AabbChange::empty().word())));
            let changed = lanes & !kept & !(was_vacant & is_vacant);
            let present = lanes & !L::bits(L::equal_words(collider.shape, L::splat_word(ShapeType::None.word())));
            let dynamic = L::bits(physics::has_bits::<L>(activity, L::splat_word(Activity::DYNAMIC.word())));
            task.immovables |= RunBits::from(present & !dynamic) << offset;
            let (mut was_awake, mut is_awake, mut all) = (0, 0, Activity::empty());
            for (lane, (old, own)) in activities[run.clone()].iter_mut().zip(lane_words::<L>(&activity)).enumerate() {
                let own = Activity::from_word(own * (present >> lane & 1));
                let now = own | Activity::AWAKE.when(changed >> lane & 1 != 0);
                was_awake |= u32::from(std::mem::replace(old, now).contains(Activity::AWAKE)) << lane;
                is_awake |= u32::from(now.contains(Activity::AWAKE)) << lane;
                all |= now;
            }
            task.has_roused |= is_awake & !was_awake & !was_vacant != 0;
            task.activity |= all;
            task.awake += is_awake.count_ones() as usize;
            for (old, new) in aabb_changes[run].iter_mut().zip(lane_words::<L>(&change)) {
                *old = AabbChange::from_word(*new);
            }
            task.changed.extend(each_lane(changed).map(|lane| (first + lane) as u32));
        }
    });
}
