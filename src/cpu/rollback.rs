//! Snapshots and restores that cost only what has changed.
//!
//! The backend remembers the last `Frozen` that it made or went back to, and which runs of slots steps have touched
//! since. The next snapshot shares every other run with it. A restore compares the touched runs, and those that its
//! target does not share with the last, and mends the backend's own structures for just the slots that differ.

use super::broad_phase::BroadPhase;
use super::hooks::ColliderSearch;
use super::pages::Pages;
use super::resolve::Colouring;
use super::sleep::Islands;
use crate::physics::{DirtySet, HostTables, RUN, Scene};
use crate::simd::Lanes;
use crate::state::{Frozen, SORTS, slots_of_run};

/// Steps or stretches without a snapshot or a restore, after which the last one is let go: it holds a copy of the
/// whole world.
const REMEMBERED_STEPS: u32 = 256;

/// The numbers of the runs that may have changed.
#[derive(Default)]
struct Touched {
    /// In the order of `SORTS`.
    records: [DirtySet; SORTS.len()],
    fat_aabbs: DirtySet,
    pages: DirtySet,
}

fn dirty_slots(scene: &Scene) -> [&DirtySet; SORTS.len()] {
    [&scene.dirty_bodies, &scene.dirty_colliders, &scene.dirty_joints, &scene.dirty_controllers, &scene.dirty_joints]
}

pub struct Baseline {
    frozen: Frozen,
    touched: Touched,
    steps: u32,
}

/// What a snapshot reads and a restore mends.
pub struct Parts<'a, L: Lanes> {
    pub broad_phase: &'a mut BroadPhase<L>,
    pub pages: &'a mut Pages,
    pub colouring: &'a mut Colouring,
    pub islands: &'a mut Islands,
}

/// The slots that a restore has changed.
pub struct Rewound {
    pub bodies: DirtySet,
    pub colliders: DirtySet,
}

impl Baseline {
    /// An empty one, from which all of this world differs.
    pub fn before(scene: &Scene, pages: &Pages) -> Self {
        let records = SORTS.map(|per| DirtySet::all((scene.lengths()[per] as usize).div_ceil(RUN)));
        let fat_aabbs = DirtySet::all(scene.colliders.len().div_ceil(RUN));
        let touched = Touched { records, fat_aabbs, pages: pages.numbers().collect() };
        Self { frozen: Frozen::default(), touched, steps: 0 }
    }

    /// Counts a step, and says whether the baseline is still worth its memory.
    pub fn outlives_step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= REMEMBERED_STEPS
    }

    /// Notes all that is dirty or busy. Call it before a step, and once the step has woken what it will.
    pub fn note_work(&mut self, scene: &Scene, pages: &Pages) {
        for (touched, dirty) in self.touched.records.iter_mut().zip(dirty_slots(scene)) {
            touched.extend(dirty.runs());
        }
        self.touched.pages.extend(pages.busy_numbers());
    }

    /// Notes the runs in which a step changes fat AABBs, and those in which it looks at joints.
    pub fn note_runs(&mut self, fat_aabbs: impl Iterator<Item = usize>, joints: &[usize]) {
        self.touched.fat_aabbs.extend(fat_aabbs);
        let [_bodies, _colliders, of_joints, _controllers, of_fittings] = &mut self.touched.records;
        of_joints.extend(joints.iter().copied());
        of_fittings.extend(joints.iter().copied());
    }

    fn take_touched(&mut self, scene: &Scene, pages: &Pages) -> Touched {
        self.note_work(scene, pages);
        self.steps = 0;
        std::mem::take(&mut self.touched)
    }

    pub fn freeze<L: Lanes>(&mut self, scene: &Scene, Parts { broad_phase, pages, .. }: Parts<L>) -> Frozen {
        let touched = self.take_touched(scene, pages);
        let frozen = &mut self.frozen;
        frozen.lengths = scene.lengths();
        for (records, runs) in frozen.records.iter_mut().zip(&touched.records) {
            runs.iter().for_each(|run| records.save(run, scene));
        }
        let aabbs = broad_phase.fat_aabbs();
        frozen.fat_aabb_count = aabbs.len();
        for run in touched.fat_aabbs.iter() {
            let own = &aabbs[slots_of_run(run, aabbs.len())];
            frozen.fat_aabbs.set(run, (!own.is_empty()).then(|| own.into()));
        }
        touched.pages.iter().for_each(|number| frozen.pages.set(number, pages.sorted(number).map(Into::into)));
        frozen.clone()
    }

    /// Makes the scene and the backend what `target` holds. No table of that may be longer than the scene's.
    pub fn rewind<L: Lanes>(&mut self, target: &Frozen, scene: &mut Scene, parts: Parts<L>) -> Rewound {
        let Parts { broad_phase, pages, colouring, islands } = parts;
        let mut touched = self.take_touched(scene, pages);
        let last = std::mem::replace(&mut self.frozen, target.clone());
        let [bodies, colliders, joints, controllers, fittings] = std::array::from_fn(|sort| {
            let (records, runs) = (&target.records[sort], &mut touched.records[sort]);
            records.runs.add_unshared(&last.records[sort].runs, runs);
            let mut differing = DirtySet::default();
            runs.iter().for_each(|run| differing.insert_run(run, records.differences(run, scene)));
            differing
        });
        target.fat_aabbs.add_unshared(&last.fat_aabbs, &mut touched.fat_aabbs);
        target.pages.add_unshared(&last.pages, &mut touched.pages);

        let sleepers = islands.dissolve(scene, &bodies);
        for (records, slots) in target.records.iter().zip([&bodies, &colliders, &joints, &controllers, &fittings]) {
            slots.runs().for_each(|run| records.restore(run, scene));
        }
        islands.enlist_all(scene, &sleepers);
        scene.dirty_bodies.insert_all(&bodies);
        scene.dirty_colliders.insert_all(&colliders);
        scene.dirty_joints.insert_all(&joints);
        scene.dirty_controllers.insert_all(&controllers);
        broad_phase.rewind(&target.fat_aabbs, &touched.fat_aabbs, &mut scene.dirty_colliders, scene.colliders.len());

        // Every colour is freed before any is taken, since one may pass from a constraint to another.
        colouring.withdraw_joints(scene);
        let aabbs = broad_phase.fat_aabbs();
        touched.pages.iter().flat_map(|number| pages.contacts_of(number)).for_each(|each| colouring.free(each));
        for number in touched.pages.iter() {
            pages.rewind(number, target.pages.get(number));
            pages.contacts_of(number).for_each(|contact| colouring.take_as_paired(contact, aabbs));
        }
        Rewound { bodies, colliders }
    }
}
