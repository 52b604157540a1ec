//! Keeps a world's state on one backend or the other, and the host's view of it up to date.
//!
//! Every edit and step goes through the journal unless it can take effect at once. The view is the
//! state as last read, with the journal's edits applied on top.

mod blocking;
mod loss;
mod reading;

use std::collections::{BTreeMap, HashMap};
use std::sync::{PoisonError, RwLock};

pub use reading::Fetched;

use super::choice::{Choice, Load, Verdict};
use super::events::Ledger;
use super::queries::Survey;
use crate::cpu::{self, CpuPhysics};
use crate::gpu::{Download, Fetch, KeptForces, Pending, Recorder, Simulation, Source, Work};
use crate::physics::{self, Counts, Edit, Motion, PhysicsRayHit, SystemState, Tally};
use crate::state::{Caches, Census, Entry, FrameNumber, Journal, ParticleEdits, Particles, Scene, State, TooManyPairs};
use crate::{Error, FallbackReason, Profile, Result, SimdWidth};

enum Home {
    /// `behind` is the state while edits wait in the journal. Otherwise the view is the state.
    Host {
        cpu: Box<dyn CpuPhysics>,
        behind: Option<Box<Scene>>,
    },
    Device(Box<Simulation>),
}

/// The size of the world, as the backends need to know it.
#[derive(Clone, Copy)]
pub struct Population {
    pub load: Load,
    pub census: Census,
}

/// What a recording owes to the engine, once it has completed or been discarded.
pub struct Flight {
    pending: Pending,
    visit: u64,
    forces_for_host: Vec<(FrameNumber, KeptForces)>,
}

/// What a completed recording brought back, beyond what went into the view.
#[derive(Default)]
pub struct Landing {
    pub refused: Option<TooManyPairs>,
    pub tally: Option<Tally>,
    /// The steps that the device had taken by then, and how many contacts touched in the last.
    pub progress: (u64, usize),
    pub ray_hits: Vec<PhysicsRayHit>,
    download: Option<(Download, Counts)>,
}

pub struct Engine {
    pub view: Scene,
    pub journal: Journal,
    pub ledger: Ledger,
    /// The tree over the view, which the first query after a change brings up to date.
    pub survey: RwLock<Survey>,
    /// Those made since the last step was asked for, which have yet to enter the journal.
    pub particle_edits: Option<Box<ParticleEdits>>,
    /// Empty while the state is on the device.
    particles: Particles,
    /// The particles' tables as the user described them, with no columns.
    described: Particles,
    /// As last read, with the edits that have run since.
    system_states: Vec<SystemState>,
    pub choice: Choice,
    pub profile: Profile,
    /// The renderer's forces, for the steps in the journal.
    pub forces: BTreeMap<FrameNumber, KeptForces>,
    /// Where the last step ran.
    pub last_verdict: Option<Verdict>,
    /// The step that the view's bodies are from, but for those in `read_apart`.
    read_at: u64,
    read_apart: HashMap<u32, u64>,
    unpushed: loss::Unpushed,
    home: Home,
    /// As of the last recording that completed while the state was on the device.
    device_progress: (u64, usize),
    /// Counts the moves to the device, to tell one stay's frames from another's.
    visits: u64,
    simd_width: SimdWidth,
}

impl From<TooManyPairs> for Error {
    fn from(TooManyPairs { limit }: TooManyPairs) -> Self {
        Self::TooManyPairs { limit }
    }
}

impl Engine {
    pub fn new(choice: Choice, simd_width: SimdWidth) -> Self {
        let home = Home::Host { cpu: cpu::start(simd_width, Caches::default()), behind: None };
        let (view, journal, profile, forces, last_verdict, read_at, read_apart, visits) = Default::default();
        Self {
            view,
            journal,
            ledger: Ledger::default(),
            unpushed: Default::default(),
            survey: RwLock::default(),
            particle_edits: None,
            particles: Particles::default(),
            described: Particles::default(),
            system_states: Vec::new(),
            choice,
            profile,
            forces,
            last_verdict,
            read_at,
            read_apart,
            home,
            device_progress: (0, 0),
            visits,
            simd_width,
        }
    }

    pub fn edit(&mut self, edit: Edit, touches_fixed: bool) {
        // On the host, geometry that waits for nothing takes effect at once, as this edit then can.
        while !self.is_on_device() && matches!(self.journal.front(), Some(Entry::Geometry(..))) {
            self.journal.confirm(self.journal.first() + 1);
        }
        match &mut self.home {
            Home::Host { .. } if self.journal.is_empty() => {}
            Home::Host { behind, .. } => {
                behind.get_or_insert_with(|| Box::new(self.view.clone()));
                self.journal.push_edit(edit, touches_fixed);
            }
            Home::Device(_) => {
                self.unpushed.note(&edit, &self.view, self.journal.clock.steps);
                self.journal.push_edit(edit, touches_fixed);
            }
        }
        self.view.apply(&edit);
        self.survey().note(&edit);
        if edit.action == physics::EDIT_SPAWN {
            let asked = self.journal.clock.steps + self.journal.steps_from(0).count() as u64;
            if asked != self.read_at {
                self.read_apart.insert(edit.slot, asked);
            }
        }
    }

    fn survey(&mut self) -> &mut Survey {
        self.survey.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn step_of(&self, slot: u32) -> u64 {
        self.read_apart.get(&slot).copied().unwrap_or(self.read_at)
    }

    /// Whether every body in the view is from the last step known to have run.
    pub fn view_is_whole(&self) -> bool {
        self.read_at == self.journal.clock.steps
    }

    pub fn is_on_device(&self) -> bool {
        matches!(self.home, Home::Device(_))
    }

    pub fn source(&self) -> Source<'_> {
        match &self.home {
            Home::Device(simulation) => Source::Device(simulation),
            Home::Host { behind, .. } => Source::Host(behind.as_deref().unwrap_or(&self.view), &self.particles),
        }
    }

    /// The counts of the last step known to have run, and how many of its contacts touch.
    pub fn counts(&self) -> (Counts, usize) {
        match &self.home {
            Home::Device(simulation) => (simulation.report().kept, simulation.report().touching as usize),
            Home::Host { cpu, .. } => (cpu.counts(), cpu.touching()),
        }
    }

    pub fn device_bytes(&self) -> u64 {
        if let Home::Device(simulation) = &self.home { simulation.device_bytes() } else { 0 }
    }

    /// The first journal entry that has neither run nor been recorded.
    pub fn cursor(&self) -> u64 {
        if let Home::Device(simulation) = &self.home { simulation.cursor() } else { self.journal.first() }
    }

    pub fn steps_owed(&self) -> usize {
        self.journal.steps_from(self.cursor()).count()
    }

    /// Moves to the device if the next step belongs there.
    pub fn choose_home(&mut self, load: Load) {
        self.choice.settle(load);
        if let Home::Host { cpu, behind } = &mut self.home
            && self.choice.verdict(load) == Verdict::Gpu
        {
            let scene = behind.take().map_or_else(|| self.view.clone(), |scene| *scene);
            let state = State { scene, caches: cpu.caches(), particles: std::mem::take(&mut self.particles) };
            self.home = Home::Device(Box::new(Simulation::new(state, &self.journal)));
            self.visits += 1;
        }
    }

    /// Whether the next steps will run on the device. A state that never got there comes back now.
    pub fn stays_on_device(&mut self, load: Load) -> bool {
        let Home::Device(simulation) = &mut self.home else { return false };
        let stays = self.choice.verdict(load) == Verdict::Gpu && !simulation.is_leaving();
        if !stays && let Some(state) = simulation.take_back() {
            self.come_home(state);
        }
        stays
    }

    fn come_home(&mut self, State { scene, caches, particles }: State) {
        self.particles = particles;
        self.home = Home::Host { cpu: cpu::start(self.simd_width, caches), behind: Some(Box::new(scene)) };
        self.run_on_host(Load::default(), 0, None);
    }

    /// Runs the journal as far as `max_steps` and the renderer's forces allow. The forces of frames
    /// after `arrived` cannot be read yet; with `None`, all that ever will be can.
    pub fn run_on_host(&mut self, load: Load, max_steps: u32, arrived: Option<FrameNumber>) -> Option<TooManyPairs> {
        let Home::Host { cpu, behind } = &mut self.home else { return None };
        let scene = behind.as_deref_mut().unwrap_or(&mut self.view);
        let (mut steps, mut refused) = (0, None);
        while let Some(entry) = self.journal.front() {
            match entry {
                Entry::Edits(batch) => batch.edits.iter().for_each(|edit| scene.apply(edit)),
                Entry::Geometry(..) => {}
                Entry::Particles(edits) => cpu::apply_particle_edits(&mut self.particles, edits),
                Entry::Step(request) => {
                    let forces = request.forces.and_then(|frame| self.forces.get(&frame));
                    let waits = |frame| arrived.is_some_and(|arrived| frame > arrived || forces.is_none());
                    if steps == max_steps || request.forces.is_some_and(waits) {
                        break;
                    }
                    let mut clock = self.journal.clock;
                    let given = cpu::Given {
                        geometry: &self.journal.geometry,
                        wrenches: forces.map_or(&[], KeptForces::wrenches),
                    };
                    match cpu.step(scene, &mut self.particles, &clock.advance(request), given, &mut self.profile.times)
                    {
                        Ok(notices) => self.ledger.enter(notices, clock.steps),
                        Err(error) => {
                            refused = Some(error);
                            if arrived.is_some() {
                                self.journal.refuse()
                            } else {
                                self.journal.drop_steps()
                            }
                            continue;
                        }
                    }
                    steps += 1;
                }
            }
            self.journal.confirm(self.journal.first() + 1);
        }

        if let Some(scene) = behind.take_if(|_| self.journal.batches().next().is_none()) {
            self.view = *scene;
        } else if let Some(scene) = behind {
            self.view.clone_from(scene);
            self.reapply_edits(|_| true);
        }
        if steps > 0 {
            // A world that is catching up may be wanted on the device again, and keeps its reason.
            let earlier = self.last_verdict.filter(|verdict| *verdict != Verdict::Gpu);
            let verdict = Some(self.choice.verdict(load)).filter(|verdict| *verdict != Verdict::Gpu);
            self.last_verdict = verdict.or(earlier).or(Some(Verdict::Cpu(Some(FallbackReason::Disabled))));
        }
        self.system_states.clone_from(&self.particles.states);
        self.note_all_read();
        refused
    }

    fn reapply_edits(&mut self, wanted: impl Fn(&Edit) -> bool) {
        self.journal
            .batches()
            .flat_map(|batch| &batch.edits)
            .filter(|edit| wanted(edit))
            .for_each(|edit| self.view.apply(edit));
    }

    fn note_all_read(&mut self) {
        if self.read_at != self.journal.clock.steps {
            self.survey().note_all();
        }
        self.unpushed.forget_all();
        self.read_at = self.journal.clock.steps;
        self.read_apart.retain(|_, step| *step > self.read_at);
        self.forget_spent_forces();
    }

    fn forget_spent_forces(&mut self) {
        let oldest = self.journal.steps_from(0).filter_map(|request| request.forces).min();
        self.forces.retain(|frame, _| oldest.is_some_and(|oldest| *frame >= oldest));
    }

    /// Records the journal, or the download that ends the stay. `None` if the state is on the host.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        population: Population,
        max_steps: u32,
        fetch: Fetch,
    ) -> Result<Option<Flight>> {
        let stays = self.stays_on_device(population.load);
        let owed = self.steps_owed();
        let Home::Device(simulation) = &mut self.home else { return Ok(None) };
        let mut forces_for_host = Vec::new();
        if !stays && !simulation.is_leaving() {
            for (frame, forces) in self.forces.iter().filter(|(_, forces)| !forces.is_for_host()) {
                forces_for_host.push((*frame, forces.download(recorder)?));
            }
        }
        self.journal.close_batch();
        let work = Work { journal: &self.journal, census: population.census, max_steps, forces: &self.forces };
        let pending = simulation.record(recorder, stays.then_some(&work), fetch)?;
        if self.steps_owed() < owed {
            self.last_verdict = Some(Verdict::Gpu);
        }
        Ok(Some(Flight { pending, visit: self.visits, forces_for_host }))
    }

    pub fn discard(&mut self, flight: Flight) {
        if let Home::Device(simulation) = &mut self.home
            && flight.visit == self.visits
        {
            simulation.discard(flight.pending);
        }
    }

    pub fn complete(&mut self, flight: Flight) -> Landing {
        let simulation = match &mut self.home {
            Home::Device(simulation) if flight.visit == self.visits => simulation,
            // Recorded while the state was on its way to the host.
            _ => {
                return Landing { tally: flight.pending.tally(), progress: self.device_progress, ..Landing::default() };
            }
        };
        let spent: Vec<_> = self.journal.particle_edits().map(ParticleEdits::summary).collect();
        let outcome = simulation.complete(flight.pending, &mut self.journal);
        match outcome.system_states {
            Some(states) => self.system_states = states,
            None => spent[..spent.len() - self.journal.particle_edits().count()]
                .iter()
                .for_each(|edits| edits.foresee_all(&mut self.system_states)),
        }
        if !outcome.joint_states.is_empty() {
            self.view.joint_states[..outcome.joint_states.len()].copy_from_slice(&outcome.joint_states);
            self.reapply_edits(|edit| edit.action == physics::EDIT_JOINT_STATE);
        }
        for physics::Notice { a: joint, .. } in
            outcome.notices.iter().filter(|notice| notice.kind == physics::NOTICE_BROKE)
        {
            if self.view.joint_settings[joint.collider as usize].generation == joint.collider_generation {
                self.view.joint_states[joint.collider as usize].broken = 1;
            }
        }
        self.ledger.enter(outcome.notices, self.journal.clock.steps);
        self.profile.overflows += u64::from(outcome.overflowed);
        self.forces.extend(flight.forces_for_host);
        self.forget_spent_forces();
        self.device_progress = (self.journal.clock.steps, self.counts().1);
        let mut landing = Landing {
            refused: outcome.refused,
            tally: outcome.tally,
            progress: self.device_progress,
            ray_hits: outcome.ray_hits,
            download: None,
        };
        match outcome.download {
            Some(download) if outcome.final_download => {
                self.come_home(State {
                    scene: download.scene(),
                    caches: download.caches(outcome.counts),
                    particles: download.particles(),
                });
            }
            Some(download) => {
                download.copy_motions(&mut self.view);
                self.reapply_edits(|_| true);
                self.note_all_read();
                landing.download = Some((download, outcome.counts));
            }
            None => self.read_bodies(&outcome.bodies),
        }
        landing
    }

    fn read_bodies(&mut self, bodies: &[(u32, Motion)]) {
        let step = self.journal.clock.steps;
        for (slot, motion) in bodies {
            self.survey().note_body(*slot);
            self.unpushed.forget(*slot);
            self.view.poses[*slot as usize] = motion.pose;
            self.view.velocities[*slot as usize] = motion.velocity;
            self.read_apart.insert(*slot, step.max(self.step_of(*slot)));
        }
        if !bodies.is_empty() {
            let read: std::collections::HashSet<u32> = bodies.iter().map(|(slot, _)| *slot).collect();
            self.reapply_edits(|edit| edit.table() == 0 && read.contains(&edit.slot));
        }
    }

    /// Whether to try again after an error. Lack of memory sends the world to the CPU, with the next
    /// recording; failing that, it is worth one more try once idle buffers have been freed.
    pub fn recovers_from(&mut self, error: &Error, load: Load, has_retried: &mut bool) -> bool {
        if !matches!(error, Error::OutOfMemory(_)) {
            return false;
        }
        let falls_back = self.stays_on_device(load) && self.choice.ran_out_of_memory(load);
        if falls_back {
            log::warn!("moving to the CPU: {error}");
        }
        falls_back || !std::mem::replace(has_retried, true)
    }
}
