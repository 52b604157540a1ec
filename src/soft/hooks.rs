//! Where soft bodies join the engine.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::body::Progress;
use super::host::SoftBodies;
use super::model::SPANS;
use super::{cpu, draw, gpu, saving};
use crate::common::mix;
use crate::cpu::StepContext;
use crate::gpu::Storage;
use crate::gpu::draw::{DrawConfig, DrawTargets, Source};
use crate::kind::{BatchNumber, Kind, KindSize, Scratch};
use crate::physics::{self, HostTables, KindTables, Lengths, Per, Scene, SoftFootprint, Table};
use crate::simd::{Record, Scalar};
use crate::state::compare::Listing;
use crate::state::sections::{Sections, Tag};
use crate::state::{Phase, StepRequest};
use crate::vulkan::Recorder;
use crate::{Error, Result, Stage};

/// As many elements take about a body's memory, and a body's time.
const ELEMENTS_PER_BODY: KindSize = KindSize { memory: 12, work: 6 };

impl SoftBodies {
    /// Lays the bodies out anew, with no gaps between their spans.
    fn pack(&mut self, tables: &mut KindTables) {
        let old = std::mem::take(self);
        *self = Self { slots: old.slots.clone(), known_states: old.known_states.clone(), ..Self::default() };
        let mut progress = Vec::new();
        for (slot, body) in old.live() {
            progress.push(Progress::of(tables.soft_states[slot as usize], tables, body.layout.nodes.range()));
            self.place(slot, body.clone());
        }
        let last_footprint = tables.soft_footprints.iter().rposition(|footprint| footprint.generation != 0);
        self.lengths.raise(Per::SoftBody, last_footprint.map_or(0, |slot| slot as u32 + 1));
        self.live().zip(&progress).for_each(|((slot, body), progress)| body.write_to(tables, slot, progress));
    }
}

impl Kind for SoftBodies {
    fn stage(&self) -> Stage {
        Stage::SoftBodies
    }

    fn count_records(&self, lengths: &mut Lengths) {
        SPANS.into_iter().chain([Per::SoftBody]).for_each(|per| lengths[per] = self.lengths[per]);
        gpu::count_scratch(self.needs, lengths);
    }

    fn count_needed(&self, lengths: &mut Lengths) {
        lengths[Per::SoftBody] = self.slots.total();
        for (per, ranges) in SPANS.into_iter().zip(&self.ranges) {
            lengths[per] = ranges.taken();
        }
    }

    fn shrink(&mut self, tables: &mut KindTables, lengths: &mut Lengths) {
        if self.waiting.is_empty() && self.open.is_none() {
            self.pack(tables);
        }
        self.count_records(lengths);
        let holds = tables.live_soft_bodies().flat_map(|(_, layout)| &tables.soft_holds[layout.nodes.range()]);
        holds
            .filter(|hold| physics::is_attached::<Scalar>(hold))
            .for_each(|hold| lengths.raise(Per::Body, hold.body + 1));
    }

    /// An attachment is released when its body is removed.
    fn forget_bodies_from(&mut self, _first: u32) {}

    fn size(&self) -> KindSize {
        let elements = SPANS.iter().zip(&self.ranges).find(|(per, _)| **per == Per::SoftElement);
        let elements = elements.map_or(0, |(_, ranges)| ranges.taken());
        let cost = if self.needs.has_pairs { 2 } else { 1 };
        KindSize { memory: elements / ELEMENTS_PER_BODY.memory, work: cost * elements / ELEMENTS_PER_BODY.work }
    }

    fn close_batch(&mut self, number: BatchNumber) -> bool {
        self.open.take().map(|batch| self.waiting.insert(number, batch)).is_some()
    }

    fn apply_on_cpu(&self, batch: BatchNumber, tables: &mut KindTables) {
        self.waiting.get(&batch).into_iter().for_each(|batch| batch.apply_on_cpu(tables));
    }

    fn apply_on_gpu(&self, batch: BatchNumber, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        self.waiting.get(&batch).map_or(Ok(()), |batch| batch.apply_on_gpu(recorder, storage))
    }

    fn forget_batches(&mut self, first_waiting: BatchNumber) {
        for (_, batch) in self.waiting.extract_if(..first_waiting, |_, _| true) {
            let states = &mut self.known_states;
            states.resize(states.len().max(batch.lengths[Per::SoftBody] as usize), Zeroable::zeroed());
            for slot in batch.changed_slots() {
                states[slot as usize] = batch.foresee(slot, states[slot as usize]);
            }
        }
        self.forget_past_needs();
    }

    /// What a step cannot hold is only softer.
    fn check_step(&self, _request: &StepRequest) -> Result<()> {
        Ok(())
    }

    fn follows(&self, phase: Phase) -> bool {
        match phase {
            Phase::Materials | Phase::Wake | Phase::End => self.lengths[Per::SoftBody] > 0,
            Phase::Couple { .. } | Phase::Deform { .. } => self.needs.layers > 0,
            _ => false,
        }
    }

    fn step_on_cpu(&self, phase: Phase, tables: &mut KindTables, scratch: &mut Scratch, context: &mut StepContext) {
        scratch.get::<cpu::Workspace>().step(phase, tables, context);
    }

    fn step_on_gpu(&self, phase: Phase, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
        gpu::record(phase, self.needs, recorder, storage)
    }

    fn summary_tables(&self) -> &'static [Table] {
        &[Table::SoftStates]
    }

    fn read_summary(&mut self, tables: &KindTables) {
        self.known_states.clone_from(&tables.soft_states);
    }

    fn id_hash(&self) -> (&'static str, u64) {
        let hash =
            self.live().fold(self.slots.hash(), |hash, (_, body)| mix(mix(hash, body.model.hash), body.user_data));
        ("soft body ids and shapes", hash)
    }

    fn listings<'a>(&self, tables: &'a KindTables) -> Vec<Listing<'a>> {
        fn listing<'a, T: Record>(stage: Option<Stage>, name: &'static str, records: &'a [T]) -> Listing<'a> {
            Listing::of(stage, name, (0..).zip(records.iter().copied()))
        }

        let stage = Some(Stage::SoftBodies);
        let mut all = Vec::new();
        for (slot, layout) in tables.live_soft_bodies() {
            let own = [
                listing(None, "material", &tables.soft_materials[slot..=slot]),
                listing(stage, "hold", &tables.soft_holds[layout.nodes.range()]),
                listing(stage, "node", &tables.soft_motions[layout.nodes.range()]),
                listing(stage, "node", &tables.soft_memories[layout.nodes.range()]),
                listing(stage, "state", &tables.soft_states[slot..=slot]),
            ];
            all.extend(own.map(|listing| listing.owned_by(&format!("soft_body[{slot}]"))));
        }
        let footprints = (0..).zip(tables.soft_footprints.iter().copied());
        let footprints = footprints.filter(|(_, footprint): &(u32, SoftFootprint)| footprint.generation != 0);
        all.push(Listing::of(stage, "footprint", footprints).owned_by("soft_bodies"));
        all
    }

    fn draw_outputs(&self, _config: &DrawConfig) -> Vec<(Table, u32)> {
        let outputs = [
            (Table::DrawnSoftBodies, Per::SoftBody),
            (Table::DrawnSoftVertices, Per::SoftVertex),
            (Table::DrawnSoftIndices, Per::SoftIndex),
        ];
        outputs.into_iter().map(|(table, per)| (table, self.lengths[per])).filter(|(_, count)| *count > 0).collect()
    }

    fn publish(&self, recorder: &mut Recorder, source: Source, targets: &DrawTargets, _: &DrawConfig) -> Result<()> {
        draw::publish(recorder, source, targets)
    }

    fn tags(&self) -> Vec<Tag> {
        saving::tags()
    }

    fn save(&self, tables: &KindTables, sections: &mut Sections) {
        saving::save(self, tables, sections);
    }

    fn open(&mut self, sections: &Sections, scene: &Scene) -> Result<()> {
        *self = saving::open(sections, scene)?;
        Ok(())
    }

    fn revive(&mut self, sections: &Sections, tables: &mut KindTables) -> Result<()> {
        for per in SPANS {
            let reserved = tables.try_reserve(per, self.lengths[per] as usize);
            reserved.map_err(|error| Error::OutOfMemory(format!("the snapshot's soft bodies: {error}")))?;
        }
        self.bodies.iter_mut().flatten().for_each(|body| Arc::make_mut(body).renew_layout());
        tables.grow_soft_tables(&self.lengths);
        let progress = saving::progress(sections, self.live().map(|(_, body)| body.layout.nodes.count))?;
        self.live().zip(&progress).for_each(|((slot, body), progress)| body.write_to(tables, slot, progress));
        for (slot, footprint) in saving::footprints(sections)? {
            tables.soft_footprints[slot as usize] = footprint;
        }
        self.read_summary(tables);
        Ok(())
    }

    /// Each body starts again from its shape at rest.
    fn reset_tables(&self, tables: &mut KindTables) {
        tables.grow_soft_tables(&self.lengths);
        self.live().for_each(|(slot, body)| body.write_to(tables, slot, &body.last_resort(&self.state_of(slot))));
    }
}
