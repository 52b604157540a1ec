//! A world's state while it lives on the host: running its journal on the CPU.

use std::time::Instant;

use super::capture::{Captured, CapturedState};
use super::event_tracker::EventTracker;
use super::journal::{Entry, FrameNumber, Journal, SnapshotNumber};
use super::mirror::Mirror;
use crate::common::StageTimes;
use crate::cpu::{self, CpuPhysics, StepContext, StepHooks, StepInput};
use crate::gpu::draw::KeptForces;
use crate::kind::Scratch;
use crate::kinds::Kinds;
use crate::physics::{KindTables, Scene};
use crate::simd::SimdWidth;
use crate::state::{Phase, State, TooManyPairs};

pub struct HostResidency {
    pub cpu: Box<dyn CpuPhysics>,
    pub kind_tables: KindTables,
    kind_scratch: [Scratch; Kinds::COUNT],
    /// The rigid bodies while edits wait in the journal. Otherwise the mirror holds them.
    behind: Option<Box<Scene>>,
    /// See `StrainSources`.
    pub may_strain: bool,
}

/// How far the journal may be run.
#[derive(Clone, Copy)]
pub struct RunLimits {
    pub max_steps: u32,
    /// The forces of frames after this one cannot be read yet. With `None`, all that ever will be can.
    pub completed: Option<FrameNumber>,
}

#[derive(Default)]
pub struct RunResult {
    pub steps: u32,
    pub refused: Option<TooManyPairs>,
    pub captured: Vec<(SnapshotNumber, Captured)>,
}

/// The other kinds with their tables, for one step.
struct KindHooks<'a> {
    kinds: &'a Kinds,
    tables: &'a mut KindTables,
    scratch: &'a mut [Scratch; Kinds::COUNT],
}

impl StepHooks for KindHooks<'_> {
    fn follows(&self, phase: Phase) -> bool {
        self.kinds.iter().any(|kind| kind.follows(phase))
    }

    fn run(&mut self, phase: Phase, context: &mut StepContext, times: &mut StageTimes) {
        let mut since = Instant::now();
        for (kind, scratch) in self.kinds.iter().zip(&mut *self.scratch).filter(|(kind, _)| kind.follows(phase)) {
            kind.step_on_cpu(phase, self.tables, scratch, context);
            times.lap(kind.stage(), &mut since);
        }
    }
}

impl HostResidency {
    /// The mirror gets the scene when the journal is next run.
    pub fn new(State { mut scene, contacts, kinds }: State, simd_width: SimdWidth) -> Self {
        scene.mark_all_dirty();
        Self {
            cpu: cpu::start(simd_width, contacts),
            kind_tables: kinds,
            kind_scratch: Default::default(),
            behind: Some(Box::new(scene)),
            may_strain: false,
        }
    }

    /// The rigid bodies as of the journal's first entry.
    pub fn scene<'a>(&'a self, mirror: &'a Mirror) -> &'a Scene {
        self.behind.as_deref().unwrap_or(&mirror.scene)
    }

    /// Whether the mirror is the state itself.
    pub fn is_in_place(&self) -> bool {
        self.behind.is_none()
    }

    /// Call it before the mirror takes an edit that must wait in the journal.
    pub fn fall_behind(&mut self, mirror: &Mirror) {
        self.behind.get_or_insert_with(|| Box::new(mirror.scene.clone()));
    }

    /// The state, for a move to a device.
    pub fn take_state(&mut self, mirror: &Mirror) -> State {
        let scene = self.behind.take().map_or_else(|| mirror.scene.clone(), |scene| *scene);
        State { scene, contacts: self.cpu.contacts(), kinds: std::mem::take(&mut self.kind_tables) }
    }

    /// Runs the journal, and brings the mirror up to date.
    pub fn run(
        &mut self,
        journal: &mut Journal,
        mirror: &mut Mirror,
        kinds: &Kinds,
        limits: RunLimits,
        times: &mut StageTimes,
        tracker: &mut EventTracker,
    ) -> RunResult {
        let is_in_place = self.is_in_place();
        let (own_scene, bvh) = mirror.for_steps();
        let scene = self.behind.as_deref_mut().unwrap_or(own_scene);
        let mut result = RunResult::default();
        while let Some(entry) = journal.front() {
            match entry {
                Entry::Edits(batch) => batch.apply_to(scene),
                Entry::KindEdits(batch) => {
                    kinds.iter().for_each(|kind| kind.apply_on_cpu(*batch, &mut self.kind_tables))
                }
                Entry::Geometry(..) => {}
                Entry::Snapshot(number) => {
                    let state = CapturedState::Frozen(self.cpu.freeze(scene));
                    let kind_tables = self.kind_tables.clone();
                    result.captured.push((
                        *number,
                        Captured { clock: journal.clock(), state, kind_tables, touching: tracker.touches() },
                    ));
                }
                Entry::Step(step) => {
                    let forces = journal.forces_of(step);
                    let awaits =
                        |frame| limits.completed.is_some_and(|completed| frame > completed || forces.is_none());
                    if result.steps == limits.max_steps || step.forces.is_some_and(awaits) {
                        break;
                    }
                    let mut clock = journal.clock();
                    bvh.note_bodies(&scene.dirty_bodies);
                    let input = StepInput {
                        scene,
                        tick: clock.advance(&step.request),
                        may_strain: self.may_strain,
                        geometry: journal.geometry(),
                        geometry_version: journal.geometry_version(),
                        wrenches: forces.map_or(&[], KeptForces::wrenches),
                        kinds: &mut KindHooks { kinds, tables: &mut self.kind_tables, scratch: &mut self.kind_scratch },
                        times,
                    };
                    match self.cpu.step(input) {
                        Ok(events) => tracker.enter(events, clock.steps),
                        Err(error) => {
                            result.refused = Some(error);
                            // A blocking call gives up its other steps, and a frame's later steps try again.
                            if limits.completed.is_some() {
                                journal.refuse()
                            } else {
                                journal.drop_steps()
                            }
                            continue;
                        }
                    }
                    bvh.note_bodies(&scene.dirty_bodies);
                    if clock.stretches > 0 {
                        journal.confirm_stretches(clock.stretches);
                        continue;
                    }
                    result.steps += 1;
                }
            }
            journal.confirm(journal.first() + 1);
        }

        if let Some(scene) = self.behind.take_if(|_| journal.batches().next().is_none()) {
            mirror.scene = *scene;
        } else if let Some(scene) = &self.behind {
            mirror.read_scene(scene, journal);
        }
        if is_in_place {
            mirror.note_stepped(journal)
        } else {
            mirror.note_all_read(journal)
        }
        result
    }
}
