//! How particles lie in pages, and where a system's records lie in the tables.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::physics::{
    self, GRIPS_PER_GRAIN, KindTables, PAGES_PER_SEGMENT, Page, Particle, ParticleExtras, ParticleFlags, ParticleGroup,
    ParticleSystem,
};
use crate::simd::{Lanes, Scalar};

pub const PAGE_LENGTH: usize = physics::PAGE_SLOTS as usize;

pub type ParticlePage = Page<{ (physics::PAGE_FLOATS as usize).div_ceil(16) }>;
type Columns = [[f32; PAGE_LENGTH]; physics::PAGE_COLUMNS as usize];

impl ParticlePage {
    #[inline(always)]
    pub fn columns(&self) -> &Columns {
        bytemuck::must_cast_ref(self)
    }

    #[inline(always)]
    pub fn columns_mut(&mut self) -> &mut Columns {
        bytemuck::must_cast_mut(self)
    }

    /// The values of `N` columns for one group of lanes.
    #[inline(always)]
    pub fn get<L: Lanes, const N: usize>(&self, column: u32, group: usize) -> [L::F; N] {
        let mut values = [L::F::zeroed(); N];
        for (offset, value) in values.iter_mut().enumerate() {
            *value = bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                &self.columns()[column as usize + offset][group * L::WIDTH..][..L::WIDTH],
            ));
        }
        values
    }

    #[inline(always)]
    pub fn set<L: Lanes, const N: usize>(&mut self, column: u32, group: usize, values: [L::F; N]) {
        for (offset, value) in values.iter().enumerate() {
            self.columns_mut()[column as usize + offset][group * L::WIDTH..][..L::WIDTH]
                .copy_from_slice(crate::simd::lane_floats::<L>(value));
        }
    }

    /// The particles of one group of lanes. `turning` is a flake's second page.
    #[inline(always)]
    pub fn particles<L: Lanes>(&self, turning: Option<&Self>, group: usize) -> Particle<L> {
        let [radius, mass, life] = self.get::<L, 3>(physics::COLUMN_RADIUS, group);
        let zero = L::splat(0.0);
        let (rotation, spin) = match turning {
            Some(page) => {
                (page.get::<L, 4>(physics::COLUMN_ROTATION, group), page.get::<L, 3>(physics::COLUMN_SPIN, group))
            }
            None => ([zero, zero, zero, L::splat(1.0)], [zero; 3]),
        };
        let position = self.get::<L, 3>(physics::COLUMN_POSITION, group);
        let velocity = self.get::<L, 3>(physics::COLUMN_VELOCITY, group);
        Particle { position, radius, velocity, mass, rotation, spin, life }
    }
}

impl ParticleSystem {
    /// Whether it has any of these flags.
    pub fn has(&self, flags: ParticleFlags) -> bool {
        self.flags().intersects(flags)
    }

    /// The slots that it needs in the table of grips.
    pub fn grain_count(&self) -> u32 {
        if self.has(ParticleFlags::GRAINS) { self.capacity } else { 0 }
    }

    pub fn grip_range(&self) -> Range<u32> {
        self.first_grain * GRIPS_PER_GRAIN..(self.first_grain + self.grain_count()) * GRIPS_PER_GRAIN
    }

    /// The index in the pool of the page that has one of its slots.
    pub fn page_of(&self, slot: u32) -> usize {
        (self.first_page + slot / physics::PAGE_SLOTS * self.stride()) as usize
    }

    pub fn stride(&self) -> u32 {
        physics::page_stride::<Scalar>(self)
    }

    /// The system's pages, not counting the second pages of extras.
    pub fn page_count(&self) -> u32 {
        self.capacity.div_ceil(physics::PAGE_SLOTS)
    }

    pub fn pages(&self) -> Range<u32> {
        self.first_page..self.first_page + self.page_count() * self.stride()
    }

    /// Pages are handed out in pairs, so that no task or chunk ends between a particle's two.
    pub fn page_pairs(&self) -> u32 {
        (self.page_count() * self.stride()).div_ceil(2)
    }

    pub fn segments(&self) -> Range<u32> {
        self.first_segment..self.first_segment + self.page_count().div_ceil(PAGES_PER_SEGMENT)
    }

    pub fn field_range(&self) -> Range<u32> {
        self.first_field..self.first_field + self.fields
    }

    pub fn emitter_range(&self) -> Range<u32> {
        self.first_emitter..self.first_emitter + self.emitters
    }
}

pub fn within<'a, T>(table: &'a [T], range: &Range<u32>) -> &'a [T] {
    &table[range.start as usize..range.end as usize]
}

/// A particle that is alive.
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C)]
pub struct Living {
    pub particle: Particle,
    /// The particle's slot within its system.
    pub slot: u32,
    /// The lifetime that the particle was born with, in seconds.
    pub lifetime: f32,
    pub extras: ParticleExtras,
}

/// The living particles in a system's own pages.
pub fn living<'a>(
    system: &ParticleSystem,
    pages: &'a [ParticlePage],
    groups: &'a [ParticleGroup],
) -> impl Iterator<Item = Living> + use<'a> {
    let stride = system.stride() as usize;
    let is_flake = system.has(ParticleFlags::FLAKES);
    let inhabited = (0..)
        .step_by(PAGE_LENGTH)
        .zip(pages.chunks(stride))
        .zip(groups.iter().step_by(stride))
        .filter(|(_, group)| group.total.alive > 0);
    inhabited.flat_map(move |((first, pages), _): ((u32, &[ParticlePage]), _)| {
        let [life, lifetime] =
            [physics::COLUMN_LIFE, physics::COLUMN_LIFETIME].map(|column| &pages[0].columns()[column as usize]);
        let slots = (0..PAGE_LENGTH).filter(|slot| life[*slot] > 0.0);
        slots.map(move |slot| Living {
            particle: pages[0].particles::<Scalar>(pages.get(1).filter(|_| is_flake), slot),
            extras: pages.get(1).map_or(Zeroable::zeroed(), |page| {
                bytemuck::must_cast(page.get::<Scalar, 3>(physics::COLUMN_HEAT, slot))
            }),
            slot: first + slot as u32,
            lifetime: lifetime[slot],
        })
    })
}

impl KindTables {
    /// The particle systems that exist, with their slots.
    pub fn live_systems(&self) -> impl Iterator<Item = (usize, &ParticleSystem)> {
        self.particle_systems.iter().enumerate().filter(|(_, system)| system.generation != 0)
    }

    pub fn living(&self, system: &ParticleSystem) -> impl Iterator<Item = Living> + use<'_> {
        living(system, within(&self.particle_columns, &system.pages()), within(&self.particle_pages, &system.pages()))
    }
}
