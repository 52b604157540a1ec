//! A step of the rigid bodies, phase by phase.

use std::time::Instant;

use super::broad_phase::BroadPhase;
use super::controllers::{Controllers, SolverBodies, Surroundings};
use super::coupling::{Coupling, Solved};
use super::hooks::{ColliderSearch, StepContext, StepHooks};
use super::pages::Pages;
use super::resolve::Solver;
use super::rollback::{Baseline, Parts, Rewound};
use super::sleep::Islands;
use super::{continuous, events, narrow_phase, water};
use crate::common::StageTimes;
use crate::physics::{
    ColliderFlags, Contact, ContactCache, ContactCounts, HostTables, Quadword, RawEvent, Scene, Status, Step,
    StepFlags, Wrench,
};
use crate::simd::{Lanes, SimdWidth, WithLanes};
use crate::state::{Frozen, Phase, SORTS, Tick, TooManyPairs};

/// With fewer colliders and pairs than this, waking another thread costs more than it saves.
const WORK_FOR_THREADS: usize = 700;

/// The state that one step borrows.
pub struct StepInput<'a> {
    pub scene: &'a mut Scene,
    pub tick: Tick,
    /// Whether any island can be strained.
    pub may_strain: bool,
    pub geometry: &'a [Quadword],
    /// It differs whenever the geometry does.
    pub geometry_version: u64,
    /// Extra loads for the first body slots.
    pub wrenches: &'a [Wrench],
    pub kinds: &'a mut dyn StepHooks,
    pub times: &'a mut StageTimes,
}

/// The CPU backend at any SIMD width. It owns the pairs and contacts.
pub trait CpuPhysics: Send + Sync {
    fn step(&mut self, input: StepInput) -> Result<Vec<RawEvent>, TooManyPairs>;
    fn contacts(&self) -> ContactCache;
    /// Just these contacts, and no other pairs.
    fn contacts_where(&self, wanted: &dyn Fn(&Contact) -> bool) -> ContactCache;
    fn counts(&self) -> ContactCounts;
    /// The number of contacts whose surfaces met in the last step.
    fn touching(&self) -> usize;
    fn freeze(&mut self, scene: &Scene) -> Frozen;
    fn can_rewind(&self, target: &Frozen, scene: &Scene) -> bool;
    /// Makes the scene and the contacts those of `target`, which `can_rewind` must have allowed.
    fn rewind(&mut self, target: &Frozen, scene: &mut Scene) -> Rewound;
}

pub fn start(simd_width: SimdWidth, contacts: ContactCache) -> Box<dyn CpuPhysics> {
    struct Start(SimdWidth, ContactCache);

    impl WithLanes for Start {
        type Output = Box<dyn CpuPhysics>;

        fn run<L: Lanes>(self) -> Self::Output {
            let Self(simd_width, contacts) = self;
            Box::new(Backend::<L> {
                pages: Pages::from_cache(&contacts),
                solver: Solver::new(&contacts),
                broad_phase: BroadPhase::new(&contacts.fat_aabbs),
                islands: Islands::default(),
                controllers: Controllers::new(),
                coupling: Coupling::default(),
                baseline: None,
                simd_width,
                is_new: true,
            })
        }
    }

    simd_width.dispatch(Start(simd_width, contacts))
}

struct Backend<L: Lanes> {
    broad_phase: BroadPhase<L>,
    pages: Pages,
    solver: Solver<L>,
    islands: Islands,
    controllers: Controllers<L>,
    coupling: Coupling,
    /// The last snapshot or restore, if it was a recent one.
    baseline: Option<Baseline>,
    simd_width: SimdWidth,
    /// Whether the backend has yet to complete its first step.
    is_new: bool,
}

/// What one phase of a step leaves for a later one.
#[derive(Default)]
struct PhaseResults {
    events: Vec<RawEvent>,
    any_asleep: bool,
    any_landing: bool,
    bodies_to_wake: Vec<u32>,
    overloaded_joints: Vec<usize>,
}

impl<L: Lanes> Backend<L> {
    fn run_phases(&mut self, mut input: StepInput) -> Result<Vec<RawEvent>, TooManyPairs> {
        let mut results = PhaseResults::default();
        let mut since = Instant::now();
        for phase in input.tick.phases(|phase| input.kinds.follows(phase)) {
            self.run_phase(phase, &mut input, &mut results, &mut since)?;
            input.times.lap(phase.stage(), &mut since);
            if input.kinds.follows(phase) {
                self.run_solver(&mut input, &mut since);
                let mut context = StepContext {
                    step: &input.tick.step,
                    scene: input.scene,
                    geometry: input.geometry,
                    colliders: &mut self.broad_phase,
                    coupling: &mut self.coupling,
                    bodies_to_wake: results.any_asleep.then_some(&mut results.bodies_to_wake),
                    simd_width: self.simd_width,
                };
                input.kinds.run(phase, &mut context, input.times);
                since = Instant::now();
            }
        }
        Ok(results.events)
    }

    /// Runs a phase. The solver's phases are only queued, to run together later with one fork and one join.
    fn run_phase(
        &mut self,
        phase: Phase,
        input: &mut StepInput,
        results: &mut PhaseResults,
        since: &mut Instant,
    ) -> Result<(), TooManyPairs> {
        let Self { broad_phase, pages, solver, islands, controllers, baseline, .. } = self;
        let StepInput { scene, tick: Tick { step, .. }, geometry, wrenches, may_strain, .. } = input;
        match phase {
            Phase::Begin => {
                results.any_asleep = islands.any_asleep();
                events::report_set_aside(scene, step, &mut results.events);
            }
            Phase::BroadPhase => broad_phase.find_pairs(scene, geometry, step, pages)?,
            Phase::NarrowPhase => {
                narrow_phase::update_contacts::<L>(
                    pages,
                    &broad_phase.colliders(scene, geometry),
                    step,
                    results.any_asleep,
                );
                let colliders = broad_phase.colliders(scene, geometry);
                results.bodies_to_wake = water::woken(pages, scene, &colliders, results.any_asleep);
                events::report_ends(pages, step, &mut results.events);
            }
            Phase::Materials => {
                if broad_phase.has_seen(ColliderFlags::COMBINES | ColliderFlags::ONE_WAY) {
                    let sunk = narrow_phase::apply_materials(pages, scene, &broad_phase.colliders(scene, geometry));
                    sunk.into_iter().for_each(|body| scene.poses[body as usize].mark(Status::SINKS));
                }
            }
            Phase::Wake => {
                controllers.wake(scene, results.any_asleep, &mut results.bodies_to_wake);
                let joints = solver.dirty_joints(scene);
                if let Some(woken) = islands.wake(scene, pages, step, wrenches, joints, &results.bodies_to_wake) {
                    broad_phase.note_woken(woken, pages);
                }
            }
            Phase::Buoyancy => {
                if broad_phase.has_seen(ColliderFlags::WATER) {
                    let effects = water::effects(pages, scene, &broad_phase.colliders(scene, geometry), step);
                    solver.water.buoy(effects, scene, step);
                }
            }
            Phase::BurySeams => {
                results.any_landing = broad_phase.may_have_seams()
                    && narrow_phase::mark_surfaces(pages, &broad_phase.colliders(scene, geometry), step);
                if broad_phase.has_seen_mesh() {
                    let colliders = broad_phase.colliders(scene, geometry);
                    narrow_phase::elect_supports::<L>(pages, &colliders, &scene.collider_filters);
                }
            }
            Phase::Colour => {
                solver.colour(pages, scene, step, *may_strain);
                if let Some(baseline) = baseline {
                    baseline.note_work(scene, pages);
                    baseline.note_runs(broad_phase.changed_pages(), solver.colouring.joint_runs());
                }
                solver.weigh_links(scene);
            }
            Phase::IntegrateVelocities { substep } => solver.queue_velocities(substep),
            Phase::Steer => {
                if controllers.list_driven(scene) {
                    self.steer(input, since);
                }
            }
            Phase::Couple { substep } => {
                self.run_solver(input, since);
                self.coupling.begin(input.scene, &input.tick.step, substep, |slot| {
                    let unconstrained = self.solver.unconstrained_velocity(slot);
                    let SolverBodies { bodies, travels } = self.solver.bodies();
                    Solved { body: bodies[slot], unconstrained, travel: travels[slot] }
                });
            }
            Phase::Deform { .. } | Phase::Flow { .. } => {}
            Phase::MoveProxies { is_last } => {
                self.coupling.move_proxies(step);
                if is_last {
                    self.coupling.end(scene, |body, change| solver.kick(body, change));
                }
            }
            Phase::SolveWheels { substep } => {
                if controllers.has_wheels() {
                    self.run_solver(input, since);
                    self.controllers.solve_wheels(&input.tick.step, substep, self.solver.bodies(), self.pages.threaded);
                }
            }
            Phase::StoreControllers => {
                if controllers.has_any() {
                    controllers.find_footings(&surroundings(broad_phase, scene, geometry, step, pages.threaded));
                    controllers.store(scene, step, solver.bodies().travels);
                }
            }
            Phase::Prepare => solver.queue_prepare(broad_phase.has_seen(ColliderFlags::SURFACE)),
            Phase::Solve(pass) => solver.queue_pass(pass),
            Phase::Impacts => {
                if results.any_landing || broad_phase.has_seen_restitution() {
                    solver.queue_hits();
                    self.run_solver(input, since);
                    self.solver.resolve_impacts(&input.tick.step);
                }
            }
            Phase::IntegratePositions => {
                solver.queue_positions();
                if solver.has_impacts() {
                    self.run_solver(input, since);
                    self.solver.complete_impacts();
                }
            }
            // The constraints are sorted by it as soon as they have their colours.
            Phase::FindStrain => {}
            Phase::Refine => solver.queue_fine_substeps(),
            Phase::StoreImpulses => solver.queue_store(),
            Phase::FinishBodies => self.finish_bodies(input, results, since),
            Phase::BreakJoints => events::break_joints(&results.overloaded_joints, scene, step, &mut results.events),
            Phase::Sleep { span } => {
                let grounds = |scene: &Scene| controllers.links(scene);
                islands.put_to_sleep(scene, pages, span, |body| solver.supports(body), solver.solved_joints(), grounds)
            }
            Phase::ReportTouches => {
                if broad_phase.has_seen(ColliderFlags::SENSOR | ColliderFlags::REPORTS) {
                    events::report_touches(
                        pages,
                        scene,
                        &broad_phase.colliders(scene, geometry),
                        step,
                        &mut results.events,
                    );
                }
                if broad_phase.has_seen(ColliderFlags::REPORTS_IMPACTS) {
                    let colliders = broad_phase.colliders(scene, geometry);
                    events::report_blows(pages, scene, &colliders, step, &mut results.events);
                }
            }
            Phase::End => {
                pages.rest(broad_phase.colliders(scene, geometry).activities);
                scene.dirty_bodies.prune();
            }
        }
        Ok(())
    }

    fn steer(&mut self, input: &mut StepInput, since: &mut Instant) {
        self.run_solver(input, since);
        let Self { broad_phase, pages, solver, controllers, .. } = self;
        let StepInput { scene, geometry, geometry_version, tick, .. } = input;
        let around = surroundings(broad_phase, scene, geometry, &tick.step, pages.threaded);
        controllers.steer(&around, *geometry_version, solver.bodies());
        controllers.strides(scene).for_each(|(body, stride)| solver.spare_warm_start(body, &stride));
    }

    fn finish_bodies(&mut self, input: &mut StepInput, results: &mut PhaseResults, since: &mut Instant) {
        self.solver.queue_finish();
        self.run_solver(input, since);
        results.overloaded_joints = self.solver.overloaded_joints(input.scene);
        if input.tick.step.flags().contains(StepFlags::CONTINUOUS) {
            let StepInput { scene, geometry, tick, .. } = input;
            let is_supported = |body: u32| self.solver.supports(body as usize);
            let threaded = self.pages.threaded;
            continuous::stop_tunnellers(scene, geometry, &tick.step, &mut self.broad_phase, &is_supported, threaded);
        }
    }

    fn for_rollback(&mut self, scene: &Scene) -> (&mut Baseline, Parts<'_, L>) {
        let Self { baseline, broad_phase, pages, solver, islands, .. } = self;
        let baseline = baseline.get_or_insert_with(|| Baseline::before(scene, pages));
        (baseline, Parts { broad_phase, pages, colouring: &mut solver.colouring, islands })
    }

    fn run_solver(&mut self, input: &mut StepInput, since: &mut Instant) {
        let StepInput { scene, tick, wrenches, times, .. } = input;
        let world_colliders = self.broad_phase.world_colliders();
        self.solver.run_queued(&mut self.pages, scene, world_colliders, &tick.step, wrenches, &mut |stage| {
            times.lap(stage, since)
        });
    }
}

fn surroundings<'a, L: Lanes>(
    broad_phase: &'a mut BroadPhase<L>,
    scene: &'a Scene,
    geometry: &'a [Quadword],
    step: &'a Step,
    threaded: bool,
) -> Surroundings<'a> {
    broad_phase.prepare(&scene.collider_filters, threaded);
    Surroundings { step, scene, found: broad_phase.colliders(scene, geometry), trees: broad_phase, threaded }
}

impl<L: Lanes> CpuPhysics for Backend<L> {
    fn step(&mut self, input: StepInput) -> Result<Vec<RawEvent>, TooManyPairs> {
        if self.is_new {
            input.scene.mark_all_dirty();
            self.islands = Islands::of(input.scene);
        }
        self.baseline.take_if(|baseline| !baseline.outlives_step());
        if let Some(baseline) = &mut self.baseline {
            baseline.note_work(input.scene, &self.pages);
        }
        let work = input.scene.dirty_bodies.count().max(self.broad_phase.awake_colliders()) + self.pages.busy_pairs();
        self.pages.threaded = work >= WORK_FOR_THREADS && rayon::current_num_threads() > 1;
        // The scope enters the pool once, rather than once for each phase.
        let events =
            if self.pages.threaded { rayon::scope(|_| self.run_phases(input)) } else { self.run_phases(input) };
        self.is_new &= events.is_err();
        events
    }

    fn contacts(&self) -> ContactCache {
        self.pages.to_cache(self.broad_phase.fat_aabbs().to_vec())
    }

    fn contacts_where(&self, wanted: &dyn Fn(&Contact) -> bool) -> ContactCache {
        self.pages.contacts_where(wanted)
    }

    fn counts(&self) -> ContactCounts {
        self.pages.counts()
    }

    fn touching(&self) -> usize {
        self.solver.touching() + self.pages.unsolved_touching()
    }

    fn freeze(&mut self, scene: &Scene) -> Frozen {
        let (baseline, parts) = self.for_rollback(scene);
        baseline.freeze(scene, parts)
    }

    fn can_rewind(&self, target: &Frozen, scene: &Scene) -> bool {
        !self.is_new && SORTS.iter().all(|per| target.lengths[*per] <= scene.lengths()[*per])
    }

    fn rewind(&mut self, target: &Frozen, scene: &mut Scene) -> Rewound {
        let (baseline, parts) = self.for_rollback(scene);
        let rewound = baseline.rewind(target, scene, parts);
        self.solver.set_touching(self.pages.awake_touching());
        rewound
    }
}
