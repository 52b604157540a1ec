//! The solver: colours contacts, then runs the substeps as one series of stages.

mod blocks;
mod colouring;
mod crowd;
mod forms;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use blocks::{Blocks, Pass, Shared};
use colouring::Colouring;
pub use colouring::is_dynamic;
use crowd::Crowd;

use super::crew::Crew;
use super::integrate::{BODIES_PER_BLOCK, Bodies, BodyBlock};
use super::pages::Pages;
use crate::physics::{
    self, COLOURS, CROWDED, JointState, Notice, PatchContact, Placed, PointContact, STATUS_FRESH, SolverBody, Step,
    Velocity, Wrench,
};
use crate::profile::StageTimes;
use crate::simd::{Disjoint, Lanes, splat};
use crate::state::{Caches, Scene, Tick};
use crate::{Stage, lock};

/// With more bodies than this, the solver waits on memory more than it computes.
const FAR_SLOTS: usize = 4096;

#[derive(Clone, Copy)]
enum BodyWork {
    Begin,
    Velocities,
    Positions,
    Finish,
}

#[derive(Clone, Copy)]
enum ContactWork {
    Prepare,
    Sweep(Pass),
    Remember,
}

#[derive(Clone, Copy)]
enum Work {
    Bodies(BodyWork),
    /// Its tasks index `Solver::tasks`.
    Contacts(ContactWork),
    MergeCrowds(Pass),
}

#[derive(Clone, Copy)]
enum Task {
    Points(usize),
    Patches(usize),
    Joints(usize),
}

pub struct Solver<L: Lanes> {
    colouring: Colouring,
    points: Blocks<L, PointContact>,
    patches: Blocks<L, PatchContact>,
    joints: Blocks<L, JointState>,
    /// Every block, by colour.
    tasks: Vec<Task>,
    colour_tasks: [Range<usize>; blocks::BINS],
    crowd: Crowd,
    crowd_changes: Vec<Velocity>,
    body_blocks: Vec<Mutex<BodyBlock<L>>>,
    bodies: Aligned<SolverBody>,
    travels: Aligned<Velocity>,
    stages: Vec<(Work, Range<usize>)>,
    crew: Crew,
    workers: usize,
    touching: usize,
}

impl<L: Lanes> Solver<L> {
    pub fn new(caches: &Caches) -> Self {
        Self {
            colouring: Colouring::new(caches),
            points: Blocks::new(),
            patches: Blocks::new(),
            joints: Blocks::new(),
            tasks: Vec::new(),
            colour_tasks: Default::default(),
            crowd: Crowd::default(),
            crowd_changes: Vec::new(),
            body_blocks: Vec::new(),
            bodies: Aligned(Vec::new()),
            travels: Aligned(Vec::new()),
            stages: Vec::new(),
            crew: Crew::default(),
            workers: 0,
            touching: caches.touching(),
        }
    }

    pub fn touching(&self) -> usize {
        self.touching
    }

    pub fn colour(&mut self, pages: &mut Pages, scene: &mut Scene, step: &Step) {
        let workers = if pages.threaded { rayon::current_num_threads() } else { 1 };
        let changed = self.colouring.update(pages, scene, step.number);
        if std::mem::replace(&mut self.workers, workers) == workers && !changed {
            return;
        }

        self.points.arrange(pages.pages.iter().map(|page| &page.points.colours[..]), workers, 0);
        self.patches.arrange(
            pages.pages.iter().map(|page| &page.patches.colours[..]),
            workers,
            self.points.crowded().len(),
        );
        let crowded_contacts = self.points.crowded().len() + self.patches.crowded().len();
        self.joints.arrange(std::iter::once(&self.colouring.joint_colours[..]), workers, crowded_contacts);
        self.tasks.clear();
        for (colour, tasks) in self.colour_tasks.iter_mut().enumerate() {
            let first = self.tasks.len();
            self.tasks.extend(self.points.colours[colour].clone().map(Task::Points));
            self.tasks.extend(self.patches.colours[colour].clone().map(Task::Patches));
            self.tasks.extend(self.joints.colours[colour].clone().map(Task::Joints));
            *tasks = first..self.tasks.len();
        }

        let pages = &pages.pages;
        let points =
            self.points.crowded().iter().map(|at| pages[at.page as usize].points.contacts[at.index as usize].contact);
        let patches =
            self.patches.crowded().iter().map(|at| pages[at.page as usize].patches.contacts[at.index as usize].contact);
        let joints = self.joints.crowded().iter().map(|at| self.colouring.joints[at.index as usize]);
        self.crowd.arrange(points.chain(patches).chain(joints), &scene.poses, &mut self.crowd_changes);
    }

    fn schedule(&mut self, substeps: u32) {
        self.stages.clear();
        self.add_bodies(BodyWork::Begin);
        self.stages.push((Work::Contacts(ContactWork::Prepare), 0..self.tasks.len()));
        self.add_sweep(Pass::WarmStart);
        for substep in 0..substeps {
            if substep > 0 {
                self.add_bodies(BodyWork::Velocities);
            }
            self.add_sweep(Pass::Push);
            self.add_bodies(BodyWork::Positions);
            self.add_sweep(Pass::Relax);
        }
        self.add_sweep(Pass::Bounce);
        self.stages.push((Work::Contacts(ContactWork::Remember), 0..self.tasks.len()));
        self.add_bodies(BodyWork::Finish);
        self.stages.retain(|(_, tasks)| !tasks.is_empty());
    }

    fn add_bodies(&mut self, work: BodyWork) {
        self.stages.push((Work::Bodies(work), 0..self.body_blocks.len()));
    }

    fn add_sweep(&mut self, pass: Pass) {
        let sweep =
            |colour: u32| (Work::Contacts(ContactWork::Sweep(pass)), self.colour_tasks[colour as usize].clone());
        self.stages.push(sweep(CROWDED));
        self.stages.push((Work::MergeCrowds(pass), 0..self.crowd.tasks()));
        self.stages.extend((0..COLOURS).map(sweep));
    }

    pub fn run_substeps(
        &mut self,
        pages: &mut Pages,
        scene: &mut Scene,
        placements: &[Placed],
        tick: &Tick,
        wrenches: &[Wrench],
        times: &mut StageTimes,
    ) {
        let slots = scene.poses.len();
        let new_blocks = self.body_blocks.len()..slots.div_ceil(BODIES_PER_BLOCK);
        self.body_blocks.extend(new_blocks.map(|index| Mutex::new(BodyBlock::new(index))));
        self.schedule(tick.substeps);

        let bodies = Bodies {
            poses: Disjoint::new(&mut scene.poses),
            previous_poses: Disjoint::new(&mut scene.previous_poses),
            velocities: Disjoint::new(&mut scene.velocities),
            lively: Disjoint::new(&mut scene.lively_bodies),
            properties: &scene.properties,
            loads: &scene.loads,
            wrenches,
            solver: Disjoint::new(self.bodies.resized(slots)),
            travels: Disjoint::new(self.travels.resized(slots)),
        };
        let crowd_changes = Disjoint::new(&mut self.crowd_changes);
        let shared = Shared {
            step: splat::<L, _>(&tick.step),
            bodies,
            placements,
            joint_frames: &scene.joint_frames,
            joint_settings: &scene.joint_settings,
            crowd: &self.crowd,
            crowd_changes,
            far: slots > FAR_SLOTS,
        };
        let (points, patches): (Vec<_>, Vec<_>) = pages
            .pages
            .iter_mut()
            .map(|page| (Disjoint::new(&mut page.points.contacts), Disjoint::new(&mut page.patches.contacts)))
            .unzip();

        let joints = [Disjoint::new(&mut scene.joint_states)];

        let results = Results::default();
        let run_task = |work: &Work, task: usize| match *work {
            Work::Contacts(ContactWork::Sweep(Pass::Bounce)) | Work::MergeCrowds(Pass::Bounce)
                if !results.bounces.load(Relaxed) => {}
            Work::Bodies(work) => run_bodies(work, &mut lock(&self.body_blocks[task]), &shared),
            Work::Contacts(work) => match self.tasks[task] {
                Task::Points(block) => run_contacts(work, &self.points, block, &points, &shared, &results),
                Task::Joints(block) => run_contacts(work, &self.joints, block, &joints, &shared, &results),
                Task::Patches(block) => run_contacts(work, &self.patches, block, &patches, &shared, &results),
            },
            Work::MergeCrowds(_) => shared.crowd.merge(task, &shared.crowd_changes, &shared.bodies.solver),
        };
        let mut since = Instant::now();
        let mut passed = |work: &Work| {
            times.lap(if matches!(work, Work::Bodies(_)) { Stage::Integrate } else { Stage::Resolve }, &mut since)
        };
        self.crew.run(self.workers, &self.stages, &run_task, &mut passed);
        self.touching = results.touching.into_inner();
    }

    /// The slots of the joints that this step solves.
    pub fn solved_joints(&self) -> impl Iterator<Item = usize> {
        self.colouring
            .joint_colours
            .iter()
            .enumerate()
            .filter(|(_, colour)| u32::from(**colour) <= CROWDED)
            .map(|(slot, _)| slot)
    }

    /// Whether a dynamic body has a contact or a joint.
    pub fn supports(&self, body: usize) -> bool {
        self.colouring.has_colours(body) || self.crowd.shares.get(body).is_some_and(|shares| *shares > 0)
    }

    /// Finds the joints that this step has overloaded, and leaves them whole: they held throughout it.
    pub fn overloaded_joints(&self, scene: &mut Scene) -> Vec<usize> {
        self.solved_joints().filter(|slot| std::mem::take(&mut scene.joint_states[*slot].broken) != 0).collect()
    }

    /// Tells of the joints that have just broken, whose bodies may collide again.
    pub fn break_joints(overloaded: Vec<usize>, scene: &mut Scene, step: &Step, notices: &mut Vec<Notice>) {
        for slot in overloaded {
            scene.joint_states[slot].broken = 1;
            let frames = &scene.joint_frames[slot];
            let body = if is_dynamic(&scene.poses, frames.body_b) { frames.body_b } else { frames.body_a };
            scene.poses[body as usize].status |= STATUS_FRESH;
            notices.push(physics::notice_of(
                step,
                physics::NOTICE_BROKE,
                slot as u32,
                scene.joint_settings[slot].generation,
            ));
        }
    }
}

#[derive(Default)]
struct Results {
    bounces: AtomicBool,
    touching: AtomicUsize,
}

fn run_bodies<L: Lanes>(work: BodyWork, block: &mut BodyBlock<L>, shared: &Shared<L>) {
    match work {
        BodyWork::Begin => block.begin(&shared.bodies, &shared.step),
        BodyWork::Velocities => block.integrate_velocities(&shared.bodies, &shared.step),
        BodyWork::Positions => block.integrate_positions(&shared.bodies, &shared.step),
        BodyWork::Finish => block.finish(&shared.bodies),
    }
}

fn run_contacts<L: Lanes, F: forms::Form>(
    work: ContactWork,
    blocks: &Blocks<L, F>,
    block: usize,
    contacts: &[Disjoint<F>],
    shared: &Shared<L>,
    results: &Results,
) {
    let mut block = lock(&blocks.blocks[block]);
    match work {
        ContactWork::Prepare => {
            if block.prepare(shared, &blocks.addresses, contacts) {
                results.bounces.store(true, Relaxed);
            }
        }
        ContactWork::Sweep(pass) => block.sweep(shared, pass),
        ContactWork::Remember => {
            _ = results.touching.fetch_add(block.remember(shared, &blocks.addresses, contacts), Relaxed)
        }
    }
}

/// Scratch records that start on a cache line, so that none straddles two. They are all zeros after a move,
/// as are those of the bodies that a step skips.
struct Aligned<T>(Vec<T>);

impl<T: bytemuck::Pod> Aligned<T> {
    fn resized(&mut self, length: usize) -> &mut [T] {
        let before = self.0.as_ptr();
        self.0.resize(length + 64usize.div_ceil(size_of::<T>()), T::zeroed());
        if self.0.as_ptr() != before {
            self.0.fill(T::zeroed());
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.0);
        let start = bytes.as_ptr().addr().wrapping_neg() % 64;
        bytemuck::cast_slice_mut(&mut bytes[start..][..length * size_of::<T>()])
    }
}
