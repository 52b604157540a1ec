//! Closing the gaps that removed systems leave. Where a system's pages lie changes no result.

use super::allocator::Allocator;
use super::batch::Batch;
use super::host::Particles;
use super::pages::within;
use crate::kind::Kind;
use crate::physics::{Emitter, GRIPS_PER_GRAIN, HostTables, KindTables, Lengths, NONE, Per, table};

impl Particles {
    /// The lengths of the tables with no gap between pages, and nothing after the last record in use.
    pub(super) fn needed_lengths(&self, lengths: &mut Lengths) {
        self.allocator.count_pages(lengths);
        lengths[Per::ParticlePage] = 2 * self.allocator.pairs_in_use;
        lengths[Per::Grip] = GRIPS_PER_GRAIN * self.allocator.grains_in_use;
        self.count_interactions(lengths);
        lengths[Per::Substance] = lengths[Per::Substance].min(self.slots.total());
        lengths[Per::ParticleSystem] = self.slots.total();
        lengths[Per::Field] = self.allocator.fields.end();
        lengths[Per::Emitter] = self.allocator.emitters.end();
    }

    pub(super) fn shrink_tables(&mut self, tables: &mut KindTables, lengths: &mut Lengths) {
        if !self.waiting.values().chain(&self.open).any(Batch::names_pages) {
            self.pack_pages(tables);
            self.needed_lengths(lengths);
            self.described.shrink(lengths);
        }
        self.count_records(lengths);
        let carried = tables.emitters.iter().filter(|emitter| emitter.body != NONE);
        carried.for_each(|emitter| lengths.raise(Per::Body, emitter.body + 1));
    }

    /// Lays the systems' pages out anew, in the order of their slots.
    fn pack_pages(&mut self, tables: &mut KindTables) {
        let mut allocator = Allocator::around(self.allocator.fields.clone(), self.allocator.emitters.clone());
        let mut columns = Vec::with_capacity(2 * self.allocator.pairs_in_use as usize);
        let mut pages = Vec::new();
        let mut segments = Vec::new();
        let mut grips = Vec::new();
        for (slot, _) in self.slots.occupants() {
            let system = &mut tables.particle_systems[slot as usize];
            let own = system.first_page..system.first_page + 2 * system.page_pairs();
            columns.extend_from_slice(within(&tables.particle_columns, &own));
            pages.extend_from_slice(within(&tables.particle_pages, &own));
            segments.extend_from_slice(within(&tables.particle_segments, &system.segments()));
            grips.extend_from_slice(within(&tables.grips, &system.grip_range()));
            allocator.take_pages(system);
            self.described.particle_systems[slot as usize] = *system;
        }
        tables.particle_columns = columns;
        tables.particle_pages = pages;
        tables.particle_segments = segments;
        tables.grips = grips;
        self.allocator = allocator;
    }

    /// Emitters whose bodies had these slots stay stopped, by naming a generation that no body has.
    pub(super) fn orphan_emitters_from(&mut self, first: u32) {
        for place in 0..self.allocator.emitters.end() {
            let emitter = self.described.emitters[place as usize];
            if (first..NONE).contains(&emitter.body) {
                self.describe(table::EMITTERS, place, Emitter { body: 0, body_generation: 0, ..emitter });
            }
        }
    }
}
