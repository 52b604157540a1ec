//! Where particles join the engine.

use bytemuck::Zeroable;

use super::batch::Batch;
use super::host::Particles;
use super::{cpu, draw, gpu, gravity, listings, matter, saving};
use crate::cpu::StepContext;
use crate::gpu::Storage;
use crate::gpu::draw::{DrawConfig, DrawTargets, Source};
use crate::kind::{BatchNumber, Kind, KindSize, Scratch};
use crate::physics::{HostTables, KindTables, Lengths, PAGE_SLOTS, Per, Scene, Table};
use crate::state::compare::Listing;
use crate::state::sections::{Sections, Tag};
use crate::state::{Phase, StepRequest};
use crate::vulkan::Recorder;
use crate::{Error, Result, Stage};

/// A page takes about as much memory as this many bodies in a pile.
const BODIES_PER_PAGE: u32 = 5;
/// As many particles of matter, or stars, take about a body's memory, and a body's time.
const MATTER_PER_BODY: KindSize = KindSize { memory: 4, work: 2 };
const STARS_PER_BODY: KindSize = KindSize { memory: 16, work: 4 };

/// What the interactions keep on the CPU.
#[derive(Default)]
struct Workspaces {
    matter: matter::Workspace,
    gravity: gravity::Workspace,
}

impl Particles {
    fn lengths(&self) -> Lengths {
        let mut lengths = Lengths::default();
        self.count_records(&mut lengths);
        lengths
    }
}

impl Kind for Particles {
    fn stage(&self) -> Stage {
        Stage::Particles
    }

    fn count_records(&self, lengths: &mut Lengths) {
        lengths[Per::ParticleSystem] = self.described.particle_systems.len() as u32;
        lengths[Per::Field] = self.described.fields.len() as u32;
        lengths[Per::Emitter] = self.described.emitters.len() as u32;
        self.allocator.count_pages(lengths);
        self.count_interactions(lengths);
    }

    fn count_needed(&self, lengths: &mut Lengths) {
        self.needed_lengths(lengths);
    }

    fn shrink(&mut self, tables: &mut KindTables, lengths: &mut Lengths) {
        self.shrink_tables(tables, lengths);
    }

    fn forget_bodies_from(&mut self, first: u32) {
        self.orphan_emitters_from(first);
    }

    fn size(&self) -> KindSize {
        let (pages, needs) = (self.allocator.pages_in_use, self.interactions.needs);
        KindSize {
            memory: BODIES_PER_PAGE * pages
                + needs.matter / MATTER_PER_BODY.memory
                + needs.stars / STARS_PER_BODY.memory,
            work: pages + needs.matter / MATTER_PER_BODY.work + needs.stars / STARS_PER_BODY.work,
        }
    }

    fn close_batch(&mut self, number: BatchNumber) -> bool {
        let Some(batch) = self.open.take() else { return false };
        self.waiting.insert(number, batch);
        true
    }

    fn apply_on_cpu(&self, batch: BatchNumber, tables: &mut KindTables) {
        if let Some(batch) = self.waiting.get(&batch) {
            cpu::apply(tables, batch);
        }
    }

    fn apply_on_gpu(&self, batch: BatchNumber, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        self.waiting.get(&batch).map_or(Ok(()), |batch| gpu::apply(recorder, storage, batch))
    }

    fn forget_batches(&mut self, first_waiting: BatchNumber) {
        let mut has_changed_systems = false;
        for (_, batch) in self.waiting.extract_if(..first_waiting, |_, _| true) {
            has_changed_systems |= batch.names_pages();
            for slot in batch.changed_slots() {
                let states = &mut self.known_states;
                states.resize(states.len().max(slot as usize + 1), Zeroable::zeroed());
                states[slot as usize] = batch.foresee(slot, states[slot as usize]);
            }
        }
        if has_changed_systems && !self.waiting.values().chain(&self.open).any(Batch::names_pages) {
            self.interactions.forget_past_needs(&self.described.particle_systems);
        }
    }

    fn check_step(&self, request: &StepRequest) -> Result<()> {
        self.interactions
            .matter(&self.described.particle_systems)
            .try_for_each(|system| matter::check_step(system, &self.described.media[0], request))
    }

    fn follows(&self, phase: Phase) -> bool {
        let needs = &self.interactions.needs;
        match phase {
            Phase::Materials => needs.has_matter() || needs.has_gravity(),
            Phase::Couple { .. } => needs.pushes_bodies(),
            Phase::Flow { .. } => needs.has_matter(),
            Phase::End => self.slots.total() > 0,
            _ => false,
        }
    }

    fn step_on_cpu(&self, phase: Phase, tables: &mut KindTables, scratch: &mut Scratch, context: &mut StepContext) {
        let needs = &self.interactions.needs;
        if needs.has_gravity() {
            scratch.get::<Workspaces>().gravity.step(phase, tables, context);
        }
        if needs.has_matter() {
            scratch.get::<Workspaces>().matter.step(phase, tables, context);
        }
        if phase == Phase::End {
            cpu::step(tables, context);
        }
    }

    fn step_on_gpu(&self, phase: Phase, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        let needs = &self.interactions.needs;
        if needs.has_gravity() {
            gravity::record(phase, recorder, storage, needs.pulls_bodies())?;
        }
        if needs.has_matter() {
            matter::record(phase, recorder, storage)?;
        }
        if phase == Phase::End { gpu::step(recorder, storage, self.needs_full_variant) } else { Ok(()) }
    }

    fn summary_tables(&self) -> &'static [Table] {
        &[Table::SystemStates]
    }

    fn read_summary(&mut self, tables: &KindTables) {
        self.known_states.clone_from(&tables.system_states);
    }

    fn id_hash(&self) -> (&'static str, u64) {
        ("particle system ids", self.slots.hash())
    }

    fn listings<'a>(&self, tables: &'a KindTables) -> Vec<Listing<'a>> {
        listings::of_all_systems(tables)
    }

    fn draw_outputs(&self, config: &DrawConfig) -> Vec<(Table, u32)> {
        let lengths = self.lengths();
        let slots = lengths[Per::ParticlePage] * PAGE_SLOTS;
        let outputs = vec![(Table::DrawnParticles, slots), (Table::DrawnSystems, lengths[Per::ParticleSystem])];
        if config.particle_mesh.is_some() { outputs } else { Vec::new() }
    }

    fn publish(
        &self,
        recorder: &mut Recorder,
        source: Source,
        targets: &DrawTargets,
        config: &DrawConfig,
    ) -> Result<()> {
        draw::publish(recorder, source, targets, config.particle_mesh)
    }

    fn tags(&self) -> Vec<Tag> {
        saving::tags()
    }

    fn save(&self, tables: &KindTables, sections: &mut Sections) {
        saving::save(self, tables, sections);
    }

    fn open(&mut self, sections: &Sections, scene: &Scene) -> Result<()> {
        *self = saving::open(sections, scene.poses.len() as u32)?;
        Ok(())
    }

    fn revive(&mut self, sections: &Sections, tables: &mut KindTables) -> Result<()> {
        saving::lay_out(self)?;
        for per in [Per::ParticlePage, Per::Grip] {
            tables
                .try_reserve(per, self.lengths()[per] as usize)
                .map_err(|error| Error::OutOfMemory(format!("the snapshot's particles: {error}")))?;
        }
        let progress = saving::Progress::of(sections, &self.described)?;
        self.described.emitter_states.clone_from(&progress.emitter_states);
        self.reset_tables(tables);
        tables.system_states.clone_from(&progress.system_states);
        for (slot, living) in progress.living_by_system().enumerate() {
            cpu::revive(tables, slot, living);
        }
        matter::revive_grips(tables, &progress.grips);
        Ok(())
    }

    /// The systems go on, with no particle alive.
    fn reset_tables(&self, tables: &mut KindTables) {
        let lengths = self.lengths();
        for per in KindTables::TABLES.iter().map(|table| table.info().per).filter(|per| lengths[*per] > 0) {
            tables.resize(per, lengths[per] as usize);
        }
        for (table, words) in self.described.columns().filter(|(_, words)| !words.is_empty()) {
            tables.column_mut(table).into_iter().for_each(|column| column.words_mut().copy_from_slice(words));
        }
        let mut batch = Batch::default();
        for (slot, system) in self.described.live_systems() {
            batch.empty_system(slot as u32, system, slot as u32 + 1);
        }
        batch.writes.apply_to(tables);
    }
}
