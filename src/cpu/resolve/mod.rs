//! The solver: colours the constraint graph, then runs the substeps as one series of stages.

mod arrangement;
mod blocks;
mod colouring;
mod constraints;
mod fittings;
mod impacts;
mod joints;
mod overflow;
mod refined;
mod shared;
mod strain;
mod struck;
mod surfaces;
mod tasks;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrangement::{ALL_COLOURS, Blocks};
use bytemuck::Zeroable;
pub use colouring::Colouring;
use constraints::Constraint;
use impacts::Impacts;
use overflow::Overflow;
use refined::{FineWork, RefinedBodies};
use shared::Shared;
use strain::{LEVELS, Strain};
use tasks::Task;

use super::controllers::SolverBodies;
use super::integrate::{BODIES_PER_BLOCK, Bodies, BodyBlock};
use super::lined::{Lined, lined};
use super::pages::{Page, Pages};
use super::scheduler::StageScheduler;
use super::water::WaterKicks;
use crate::Stage;
use crate::common::lock;
use crate::physics::{
    self, COLOURS, ConstraintType, ContactCache, JointState, ManifoldContact, OVERFLOW_COLOUR, PointContact, Scene,
    SolverBody, SolverPass, Step, Velocity, WorldCollider, Wrench,
};
use crate::simd::{Disjoint, Lanes, Scalar, splat};

/// With more bodies than this, the solver waits on memory more than it computes, and so prefetches.
const PREFETCH_SLOTS: usize = 4096;

/// Point contacts. With less work than this for each worker, a stage is over before its barrier has paid.
const WORK_PER_WORKER: usize = 500;
/// The rough cost of a body and its joints, relative to a point contact.
const BODY_COST: usize = 2;

#[derive(Clone, Copy)]
enum BodyWork {
    Begin,
    Velocities,
    LendUnconstrained,
    Positions,
    Finish,
}

#[derive(Clone, Copy)]
enum ConstraintWork {
    Prepare,
    FindHits,
    Solve(SolverPass),
    /// Multiplies the impulses of a substep.
    Scale(f32),
    Store,
}

#[derive(Clone, Copy)]
enum Work {
    Bodies(BodyWork),
    /// A stage over constraints, whose tasks are blocks.
    Constraints(ConstraintWork),
    MergeOverflow {
        level: usize,
    },
    Refined(FineWork),
}

pub struct Solver<L: Lanes> {
    pub colouring: Colouring,
    pub water: WaterKicks,
    /// Whether any collider may have a surface velocity or rolling resistance.
    has_surfaces: bool,
    points: Blocks<L, PointContact>,
    manifolds: Blocks<L, ManifoldContact>,
    joints: Blocks<L, JointState>,
    /// Every block by level, colour and place, so that a worker keeps to the same bodies in each stage.
    tasks: Vec<Task>,
    /// The same by place alone, for the stages that can take a region through all its colours while it is in the cache.
    tasks_by_place: Vec<Task>,
    colour_tasks: [[Range<usize>; ALL_COLOURS]; LEVELS],
    strain: Strain,
    /// The bodies of the refined islands, and which of those tasks each level has.
    refined: Vec<Mutex<RefinedBodies<L>>>,
    refined_tasks: [Range<usize>; LEVELS],
    overflow: Overflow,
    overflow_changes: Vec<Velocity>,
    body_blocks: Vec<Mutex<BodyBlock<L>>>,
    /// The blocks that have dirty bodies, which the stages over bodies index.
    dirty_blocks: Vec<usize>,
    /// By slot, whether a body is in a bouncy hit. All false between substeps.
    is_hit: Vec<bool>,
    /// The records of a body that the step skips hold zeros, in these two.
    bodies: Lined<SolverBody>,
    travels: Lined<Velocity>,
    least_moments: Vec<f32>,
    stages: Vec<(Work, Range<usize>)>,
    scheduler: StageScheduler,
    workers: usize,
    impacts: Impacts,
    /// How many contacts touched when impulses were last stored.
    touching: AtomicUsize,
    /// And how many joints were overloaded.
    overloaded: AtomicUsize,
}

impl<L: Lanes> Solver<L> {
    pub fn new(cache: &ContactCache) -> Self {
        Self {
            colouring: Colouring::new(cache),
            water: WaterKicks::default(),
            has_surfaces: false,
            points: Blocks::new(),
            manifolds: Blocks::new(),
            joints: Blocks::new(),
            tasks: Vec::new(),
            tasks_by_place: Vec::new(),
            colour_tasks: Default::default(),
            strain: Strain::default(),
            refined: Vec::new(),
            refined_tasks: Default::default(),
            overflow: Overflow::default(),
            overflow_changes: Vec::new(),
            body_blocks: Vec::new(),
            dirty_blocks: Vec::new(),
            is_hit: Vec::new(),
            bodies: lined(&[]),
            travels: lined(&[]),
            least_moments: Vec::new(),
            stages: Vec::new(),
            scheduler: StageScheduler::default(),
            workers: 0,
            impacts: Impacts::default(),
            touching: cache.touching().into(),
            overloaded: 0.into(),
        }
    }

    pub fn touching(&self) -> usize {
        self.touching.load(Relaxed)
    }

    pub fn set_touching(&mut self, contacts: usize) {
        *self.touching.get_mut() = contacts;
    }

    pub fn colour(&mut self, pages: &mut Pages, scene: &mut Scene, step: &Step, may_strain: bool) {
        let new_blocks = self.body_blocks.len()..scene.poses.len().div_ceil(BODIES_PER_BLOCK);
        self.body_blocks.extend(new_blocks.map(|index| Mutex::new(BodyBlock::new(index))));
        self.dirty_blocks.clear();
        self.dirty_blocks.extend(scene.dirty_bodies.runs());
        let contacts = |page: &Page| {
            page.points.contacts.len() + ManifoldContact::COST * (page.manifolds.contacts.len() - page.manifolds.idle)
        };
        let work = pages.busy.iter().map(contacts).sum::<usize>() + BODY_COST * scene.dirty_bodies.count();
        let mut changed = self.colouring.update::<L>(pages, scene, step.number) | std::mem::take(&mut pages.have_moved);
        if may_strain {
            self.strain.find::<L>(pages, &self.colouring, scene, step);
            changed |= !self.strain.bodies.is_empty() || !self.refined.is_empty();
        }
        let workers = if pages.threaded { (work / WORK_PER_WORKER).clamp(1, rayon::current_num_threads()) } else { 1 };
        if std::mem::replace(&mut self.workers, workers) == workers && !changed {
            return;
        }

        self.arrange(pages, scene, step);
    }

    /// Finds the least moment of each awake body that has joints.
    pub fn weigh_links(&mut self, scene: &Scene) {
        if !scene.has_joints() {
            return;
        }
        let Scene { body_properties, joint_frames, joint_settings, joint_states, poses, .. } = scene;
        let tables = physics::LeastMomentTables { body_properties, joint_frames, joint_settings, joint_states, poses };
        self.least_moments.resize(scene.poses.len(), 0.0);
        for slot in scene.dirty_bodies.iter().filter(|slot| physics::is_awake_dynamic(&scene.poses[*slot])) {
            self.least_moments[slot] = physics::least_moment(&tables, slot as u32);
        }
    }

    pub fn queue_velocities(&mut self, substep: u32) {
        self.queue_bodies(if substep == 0 { BodyWork::Begin } else { BodyWork::Velocities });
    }

    pub fn queue_prepare(&mut self, has_surfaces: bool) {
        self.has_surfaces = has_surfaces;
        self.queue(Work::Constraints(ConstraintWork::Prepare), 0..self.tasks.len());
    }

    pub fn queue_pass(&mut self, pass: SolverPass) {
        let levels = if pass == SolverPass::WarmStart { LEVELS } else { 1 };
        (0..levels).for_each(|level| self.queue_level(level, pass));
    }

    fn queue_level(&mut self, level: usize, pass: SolverPass) {
        let solve = Work::Constraints(ConstraintWork::Solve(pass));
        self.queue(solve, self.colour_tasks[level][OVERFLOW_COLOUR as usize].clone());
        self.queue(Work::MergeOverflow { level }, 0..self.overflow.tasks(level));
        (0..COLOURS).for_each(|colour| self.queue(solve, self.colour_tasks[level][colour as usize].clone()));
    }

    pub fn queue_positions(&mut self) {
        self.queue(Work::Refined(FineWork::Copy), 0..self.refined.len());
        self.queue_bodies(BodyWork::Positions);
    }

    pub fn queue_fine_substeps(&mut self) {
        for (level, bodies) in self.refined_tasks.clone().into_iter().enumerate().filter(|(_, tasks)| !tasks.is_empty())
        {
            let constraints = self.colour_tasks[level][0].start..self.colour_tasks[level][ALL_COLOURS - 1].end;
            let substeps = 1 << level;
            self.queue(Work::Constraints(ConstraintWork::Scale(1.0 / substeps as f32)), constraints.clone());
            for fine in 0..substeps {
                self.queue(Work::Refined(FineWork::Velocities { is_first: fine == 0 }), bodies.clone());
                self.queue_level(level, SolverPass::Biased);
                self.queue(Work::Refined(FineWork::Positions { is_last: fine + 1 == substeps }), bodies.clone());
                self.queue_level(level, SolverPass::Relax);
            }
            self.queue(Work::Constraints(ConstraintWork::Scale(substeps as f32)), constraints);
        }
        self.queue(Work::Refined(FineWork::Return), 0..self.refined.len());
    }

    pub fn queue_store(&mut self) {
        *self.touching.get_mut() = 0;
        *self.overloaded.get_mut() = 0;
        self.queue(Work::Constraints(ConstraintWork::Store), 0..self.tasks.len());
    }

    pub fn queue_finish(&mut self) {
        self.queue_bodies(BodyWork::Finish);
    }

    fn queue_bodies(&mut self, work: BodyWork) {
        self.queue(Work::Bodies(work), 0..self.dirty_blocks.len());
    }

    fn queue(&mut self, work: Work, tasks: Range<usize>) {
        if !tasks.is_empty() {
            self.stages.push((work, tasks));
        }
    }

    /// Runs the stages that have been queued. `lap` is called with the `Stage` to charge for the time since it last was.
    pub fn run_queued(
        &mut self,
        pages: &mut Pages,
        scene: &mut Scene,
        world_colliders: &[WorldCollider],
        step: &Step,
        wrenches: &[Wrench],
        lap: &mut dyn FnMut(Stage),
    ) {
        if self.stages.is_empty() {
            return;
        }
        self.bodies.resize(scene.poses.len(), Zeroable::zeroed());
        self.travels.resize(scene.poses.len(), Zeroable::zeroed());
        let bodies = Bodies {
            poses: Disjoint::new(&mut scene.poses),
            previous_poses: Disjoint::new(&mut scene.previous_poses),
            long_step_poses: Disjoint::new(&mut scene.long_step_poses),
            velocities: Disjoint::new(&mut scene.velocities),
            dirty: Disjoint::new(scene.dirty_bodies.runs_mut()),
            properties: &scene.body_properties,
            loads: Disjoint::new(&mut scene.loads),
            constant_loads: &scene.constant_loads,
            water_kicks: self.water.by_slot(),
            wrenches,
            prefetches: self.dirty_blocks.len() * BODIES_PER_BLOCK > PREFETCH_SLOTS,
            least_moments: &self.least_moments,
            solver: Disjoint::new(&mut self.bodies),
            travels: Disjoint::new(&mut self.travels),
        };
        let overflow_changes = Disjoint::new(&mut self.overflow_changes);
        let shared = Shared {
            pace: splat::<L, _>(&physics::usual_pace::<Scalar>(step)),
            bodies,
            world_colliders,
            materials: if self.has_surfaces { &scene.collider_materials } else { &[] },
            joint_frames: &scene.joint_frames,
            joint_settings: &scene.joint_settings,
            joint_fittings: &scene.joint_fittings,
            joint_axes: &scene.joint_axes,
            fitting_states: Disjoint::new(&mut scene.fitting_states),
            overflow: &self.overflow,
            overflow_changes,
        };
        let (points, manifolds): (Vec<_>, Vec<_>) = pages
            .busy
            .iter_mut()
            .map(|page| (Disjoint::new(&mut page.points.contacts), Disjoint::new(&mut page.manifolds.contacts)))
            .unzip();

        let joints = [Disjoint::new(&mut scene.joint_states)];

        let touching = &self.touching;
        let run_block = |work, Task { constraint, block, .. }| match constraint {
            ConstraintType::Point => run_constraints(work, &self.points, block, &points, &shared, touching),
            ConstraintType::Manifold => run_constraints(work, &self.manifolds, block, &manifolds, &shared, touching),
            ConstraintType::Joint => run_constraints(work, &self.joints, block, &joints, &shared, &self.overloaded),
        };
        let run_task = |work: &Work, task: usize| match *work {
            Work::Bodies(work) => run_bodies(work, &mut lock(&self.body_blocks[self.dirty_blocks[task]]), &shared),
            Work::Constraints(work @ (ConstraintWork::Solve(_) | ConstraintWork::Scale(_))) => {
                run_block(work, self.tasks[task])
            }
            Work::Constraints(work) => run_block(work, self.tasks_by_place[task]),
            Work::MergeOverflow { level } => {
                shared.overflow.merge(level, task, &shared.overflow_changes, &shared.bodies.solver)
            }
            Work::Refined(work) => {
                lock(&self.refined[task]).run(work, &shared.bodies, &self.body_blocks, &self.impacts)
            }
        };
        let charged = |work: &Work| if matches!(work, Work::Bodies(_)) { Stage::Integrate } else { Stage::Resolve };
        let mut following = self.stages[1..].iter().map(|(work, _)| charged(work));
        let mut on_stage_end = |work: &Work| {
            if following.next() != Some(charged(work)) {
                lap(charged(work));
            }
        };
        self.scheduler.run(self.workers, &self.stages, &run_task, &mut on_stage_end);
        self.stages.clear();
    }

    /// The bodies, once the queued stages have run.
    pub fn bodies(&mut self) -> SolverBodies<'_> {
        SolverBodies { bodies: &mut self.bodies, travels: &self.travels }
    }

    /// Keeps the warm start from repeating a change that has been made to a body's velocity.
    pub fn spare_warm_start(&mut self, body: u32, change: &Velocity) {
        lock(&self.body_blocks[body as usize / BODIES_PER_BLOCK]).change_unconstrained(body as usize, change);
    }

    /// An awake body's velocity but for this substep's constraints.
    pub fn unconstrained_velocity(&mut self, slot: usize) -> Velocity {
        lock(&self.body_blocks[slot / BODIES_PER_BLOCK]).unconstrained_velocity(slot)
    }

    /// Changes a body's velocity in a way that no warm start repeats.
    pub fn kick(&mut self, body: u32, change: &Velocity) {
        let slot = body as usize;
        lock(&self.body_blocks[slot / BODIES_PER_BLOCK]).strike(slot, &mut self.bodies[slot], change);
    }

    /// The slots of the joints that this step solves.
    pub fn solved_joints(&self) -> impl Iterator<Item = usize> {
        self.joints.addresses.iter().map(|address| address.index as usize)
    }

    /// The slots of the joints that have been edited, or that may have a dirty body.
    pub fn dirty_joints(&mut self, scene: &Scene) -> impl Iterator<Item = usize> + use<'_, L> {
        self.colouring.list_joints(scene);
        self.colouring.listed_joints()
    }

    /// Whether a dynamic body has a contact or a joint.
    pub fn supports(&self, body: usize) -> bool {
        self.colouring.has_colours(body) || self.overflow.shares.get(body).is_some_and(|shares| *shares > 0)
    }

    /// Finds the joints that this step has overloaded, and leaves them whole: they held throughout it.
    pub fn overloaded_joints(&self, scene: &mut Scene) -> Vec<usize> {
        let overloaded = self.solved_joints().filter(|slot| std::mem::take(&mut scene.joint_states[*slot].broken) != 0);
        overloaded.take(self.overloaded.load(Relaxed)).collect()
    }
}

fn run_bodies<L: Lanes>(work: BodyWork, block: &mut BodyBlock<L>, shared: &Shared<L>) {
    match work {
        BodyWork::Begin => block.begin(&shared.bodies, &shared.pace.tick),
        BodyWork::Velocities => block.integrate_velocities(&shared.bodies, &shared.pace.tick),
        BodyWork::LendUnconstrained => block.lend_unconstrained(&shared.bodies),
        BodyWork::Positions => block.integrate_positions(&shared.bodies, &shared.pace.tick),
        BodyWork::Finish => block.finish(&shared.bodies, &shared.pace.tick),
    }
}

fn run_constraints<L: Lanes, F: Constraint>(
    work: ConstraintWork,
    blocks: &Blocks<L, F>,
    block: usize,
    contacts: &[Disjoint<F>],
    shared: &Shared<L>,
    tally: &AtomicUsize,
) {
    let mut block = lock(&blocks.blocks[block]);
    match work {
        ConstraintWork::Prepare => block.prepare(shared, &blocks.addresses, contacts),
        ConstraintWork::FindHits => block.find_hits(shared),
        ConstraintWork::Solve(pass) => block.solve(shared, pass),
        ConstraintWork::Scale(scale) => block.scale(scale),
        ConstraintWork::Store => {
            _ = tally.fetch_add(block.store_impulses(shared, &blocks.addresses, contacts), Relaxed)
        }
    }
}
