//! The CPU backend. It runs in the rayon pool of whoever calls it.

mod attic;
mod broad_phase;
mod continuous;
mod crew;
mod events;
mod integrate;
mod narrow_phase;
mod pages;
mod particles;
mod resolve;
mod sleep;

use std::time::Instant;

use broad_phase::BroadPhase;
use pages::Pages;
pub use particles::{apply as apply_particle_edits, revive as revive_particles};
use resolve::Solver;
use sleep::Sleep;

use crate::Stage;
use crate::physics::{self, Counts, Notice, Wrench};
use crate::profile::StageTimes;
use crate::simd::{Lanes, SimdWidth, WithLanes};
use crate::state::{Caches, Particles, Row, Scene, Tick, TooManyPairs};

/// What a step reads beside the state.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub geometry: &'a [Row],
    /// Extra loads for the first body slots.
    pub wrenches: &'a [Wrench],
}

/// The backend, whatever its SIMD width. It owns the caches, and is lent the scene for each step.
pub trait CpuPhysics: Send + Sync {
    fn step(
        &mut self,
        scene: &mut Scene,
        particles: &mut Particles,
        tick: &Tick,
        given: Given,
        times: &mut StageTimes,
    ) -> Result<Vec<Notice>, TooManyPairs>;
    fn caches(&self) -> Caches;
    fn counts(&self) -> Counts;
    /// The number of contacts whose surfaces met in the last step.
    fn touching(&self) -> usize;
}

pub fn start(width: SimdWidth, caches: Caches) -> Box<dyn CpuPhysics> {
    struct Start(Caches);

    impl WithLanes for Start {
        type Output = Box<dyn CpuPhysics>;

        fn run<L: Lanes>(self) -> Self::Output {
            let (pages, solver) = (Pages::from_caches(&self.0), Solver::new(&self.0));
            Box::new(Backend::<L> {
                broad_phase: BroadPhase::new(self.0.bounds),
                pages,
                solver,
                sleep: Sleep::default(),
                is_new: true,
            })
        }
    }

    width.dispatch(Start(caches))
}

struct Backend<L: Lanes> {
    broad_phase: BroadPhase<L>,
    pages: Pages,
    solver: Solver<L>,
    sleep: Sleep,
    /// Whether it has yet to see the scene.
    is_new: bool,
}

impl<L: Lanes> Backend<L> {
    fn run_stages(
        &mut self,
        scene: &mut Scene,
        particles: &mut Particles,
        tick: &Tick,
        given: Given,
        times: &mut StageTimes,
    ) -> Result<Vec<Notice>, TooManyPairs> {
        let (Self { broad_phase, pages, solver, sleep, .. }, Given { geometry, wrenches }) = (self, given);
        let (step, mut notices, mut since) = (&tick.step, Vec::new(), Instant::now());
        broad_phase.find_pairs(scene, geometry, step, pages)?;
        times.lap(Stage::BroadPhase, &mut since);

        let any_asleep = sleep::any_asleep(scene);
        let reports = broad_phase.has_seen(physics::COLLIDER_SENSOR | physics::COLLIDER_REPORTS);
        narrow_phase::update_contacts::<L>(pages, &broad_phase.colliders(scene, geometry), step, any_asleep);
        if let Some(woken) = sleep.wake(scene, pages, step, wrenches, any_asleep) {
            broad_phase.stir(woken);
            pages.recall(broad_phase.activities());
        }
        events::report_ends(pages, step, &mut notices);
        events::report_runaways(scene, step, &mut notices);
        times.lap(Stage::NarrowPhase, &mut since);

        solver.colour(pages, scene, step);
        times.lap(Stage::Resolve, &mut since);
        solver.run_substeps(pages, scene, broad_phase.placements(), tick, wrenches, times);
        since = Instant::now();
        let overloaded = solver.overloaded_joints(scene);
        if step.has(physics::STEP_CONTINUOUS) {
            continuous::stop_tunnellers(scene, geometry, broad_phase, pages.threaded);
        }
        Solver::<L>::break_joints(overloaded, scene, step, &mut notices);
        if let Some(span) = tick.rest_span {
            sleep.settle(scene, pages, span, |body| solver.supports(body), solver.solved_joints());
        }
        if reports {
            events::report_touches(pages, scene, &broad_phase.colliders(scene, geometry), step, &mut notices);
        }
        times.lap(Stage::Integrate, &mut since);

        if !particles.systems.is_empty() {
            particles::step(particles, scene, geometry, broad_phase, step, particles::wants_threads(particles));
            times.lap(Stage::Particles, &mut since);
        }
        Ok(notices)
    }
}

/// With fewer bodies and pairs than this, waking another thread costs more than it saves.
const WORK_FOR_THREADS: usize = 2000;

impl<L: Lanes> CpuPhysics for Backend<L> {
    fn step(
        &mut self,
        scene: &mut Scene,
        particles: &mut Particles,
        tick: &Tick,
        given: Given,
        times: &mut StageTimes,
    ) -> Result<Vec<Notice>, TooManyPairs> {
        if std::mem::take(&mut self.is_new) {
            scene.enliven();
        }
        let lively = scene
            .lively_bodies
            .chunks(128)
            .map(|run| usize::from(run.iter().map(|lively| u8::from(*lively)).sum::<u8>()));
        let work = lively.sum::<usize>() + self.pages.busy_pairs();
        self.pages.threaded = work >= WORK_FOR_THREADS && rayon::current_num_threads() > 1;
        if self.pages.threaded {
            // Enters the pool once, rather than once for each stage.
            rayon::scope(|_| self.run_stages(scene, particles, tick, given, times))
        } else {
            self.run_stages(scene, particles, tick, given, times)
        }
    }

    fn caches(&self) -> Caches {
        self.pages.to_caches(self.broad_phase.bounds().to_vec())
    }

    fn counts(&self) -> Counts {
        self.pages.counts()
    }

    fn touching(&self) -> usize {
        self.solver.touching() + self.pages.touching_asleep()
    }
}

/// The least number of items for a rayon task: all of them, unless the step uses threads.
fn least_per_task(threaded: bool) -> usize {
    if threaded { 1 } else { usize::MAX }
}
