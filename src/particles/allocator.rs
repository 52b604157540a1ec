//! Which ranges of the tables belong to which particle system.

use crate::common::Ranges;
use crate::physics::{GRIPS_PER_GRAIN, Lengths, ParticleSystem, Per};

#[derive(Clone, Default)]
pub struct Allocator {
    page_pairs: Ranges,
    segments: Ranges,
    grains: Ranges,
    pub fields: Ranges,
    pub emitters: Ranges,
    /// The pages of the systems that exist.
    pub pages_in_use: u32,
    /// The pairs of pages that they take up.
    pub pairs_in_use: u32,
    pub grains_in_use: u32,
    /// The furthest that any system has reached among the pages, the segments and the grains.
    page_end: u32,
    segment_end: u32,
    grain_end: u32,
}

impl Allocator {
    /// An allocator with these fields and emitters taken, and no pages.
    pub fn around(fields: Ranges, emitters: Ranges) -> Self {
        Self { fields, emitters, ..Self::default() }
    }

    /// Sets the numbers of pages, segments and grips.
    pub fn count_pages(&self, lengths: &mut Lengths) {
        lengths[Per::ParticlePage] = self.page_end;
        lengths[Per::ParticleSegment] = self.segment_end;
        lengths[Per::Grip] = self.grain_end * GRIPS_PER_GRAIN;
    }

    /// Where the system's grains would end.
    pub fn grain_end_with(&self, system: &ParticleSystem) -> u32 {
        self.grains.find(system.grain_count()) + system.grain_count()
    }

    /// Where the system's pages would end.
    pub fn page_end_with(&self, system: &ParticleSystem) -> u32 {
        2 * (self.page_pairs.find(system.page_pairs()) + system.page_pairs())
    }

    pub fn take_pages(&mut self, system: &mut ParticleSystem) {
        system.first_page = 2 * self.page_pairs.take(system.page_pairs());
        system.first_segment = self.segments.take(system.segments().len() as u32);
        system.first_grain = self.grains.take(system.grain_count());
        self.grains_in_use += system.grain_count();
        self.grain_end = self.grain_end.max(self.grains.end());
        self.pages_in_use += system.pages().len() as u32;
        self.pairs_in_use += system.page_pairs();
        self.page_end = self.page_end.max(2 * self.page_pairs.end());
        self.segment_end = self.segment_end.max(self.segments.end());
    }

    pub fn take(&mut self, system: &mut ParticleSystem) {
        self.take_pages(system);
        system.first_field = self.fields.take(system.fields);
        system.first_emitter = self.emitters.take(system.emitters);
    }

    pub fn release(&mut self, system: &ParticleSystem) {
        self.page_pairs.release(system.first_page / 2..system.first_page / 2 + system.page_pairs());
        self.segments.release(system.segments());
        self.fields.release(system.field_range());
        self.emitters.release(system.emitter_range());
        self.grains.release(system.first_grain..system.first_grain + system.grain_count());
        self.grains_in_use -= system.grain_count();
        self.pages_in_use -= system.pages().len() as u32;
        self.pairs_in_use -= system.page_pairs();
    }
}
