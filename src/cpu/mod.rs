//! The CPU backend. It runs in the rayon pool of whoever calls it.

mod broad_phase;
mod crew;
mod integrate;
mod narrow_phase;
mod pages;
mod particles;
mod resolve;

use std::time::Instant;

use broad_phase::BroadPhase;
use pages::Pages;
pub use particles::apply as apply_particle_edits;
use resolve::Solver;

use crate::Stage;
use crate::physics::{Counts, Step, Wrench};
use crate::profile::StageTimes;
use crate::simd::{Lanes, SimdWidth, WithLanes};
use crate::state::{Caches, Particles, Row, Scene, TooManyPairs};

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
        step: &Step,
        given: Given,
        times: &mut StageTimes,
    ) -> Result<(), TooManyPairs>;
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
            Box::new(Backend::<L> { broad_phase: BroadPhase::new(self.0.bounds), pages, solver })
        }
    }

    width.dispatch(Start(caches))
}

struct Backend<L: Lanes> {
    broad_phase: BroadPhase<L>,
    pages: Pages,
    solver: Solver<L>,
}

impl<L: Lanes> Backend<L> {
    fn run_stages(
        &mut self,
        scene: &mut Scene,
        particles: &mut Particles,
        step: &Step,
        given: Given,
        times: &mut StageTimes,
    ) -> Result<(), TooManyPairs> {
        let mut since = Instant::now();
        self.broad_phase.find_pairs(scene, given.geometry, step, &mut self.pages)?;
        times.lap(Stage::BroadPhase, &mut since);
        narrow_phase::update_contacts::<L>(&mut self.pages, &self.broad_phase.colliders(scene, given.geometry));
        times.lap(Stage::NarrowPhase, &mut since);
        self.solver.colour(&mut self.pages, scene, step);
        times.lap(Stage::Resolve, &mut since);
        self.solver.run_substeps(&mut self.pages, scene, self.broad_phase.placements(), step, given.wrenches, times);
        if !particles.systems.is_empty() {
            since = Instant::now();
            particles::step(
                particles,
                scene,
                given.geometry,
                &mut self.broad_phase,
                step,
                particles::wants_threads(particles),
            );
            times.lap(Stage::Particles, &mut since);
        }
        Ok(())
    }
}

/// With fewer bodies and pairs than this, waking another thread costs more than it saves.
const WORK_FOR_THREADS: usize = 2000;

impl<L: Lanes> CpuPhysics for Backend<L> {
    fn step(
        &mut self,
        scene: &mut Scene,
        particles: &mut Particles,
        step: &Step,
        given: Given,
        times: &mut StageTimes,
    ) -> Result<(), TooManyPairs> {
        let work = scene.poses.len() + scene.joint_states.len() + self.pages.counts().pairs as usize;
        self.pages.threaded = work >= WORK_FOR_THREADS && rayon::current_num_threads() > 1;
        if self.pages.threaded {
            // Enters the pool once, rather than once for each stage.
            rayon::scope(|_| self.run_stages(scene, particles, step, given, times))
        } else {
            self.run_stages(scene, particles, step, given, times)
        }
    }

    fn caches(&self) -> Caches {
        self.pages.to_caches(self.broad_phase.bounds().to_vec())
    }

    fn counts(&self) -> Counts {
        self.pages.counts()
    }

    fn touching(&self) -> usize {
        self.solver.touching()
    }
}

/// The least number of items for a rayon task: all of them, unless the step uses threads.
fn least_per_task(threaded: bool) -> usize {
    if threaded { 1 } else { usize::MAX }
}
