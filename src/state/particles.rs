//! Particles as both backends keep them, and changes to them.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::physics::{
    self, Emitter, EmitterState, Field, Particle, ParticleGroup, ParticleSystem, ParticleTotal, SystemState,
};
use crate::simd::{Lanes, Scalar};

pub const SLOTS: usize = physics::PAGE_SLOTS as usize;
pub const PAGES_PER_SEGMENT: u32 = physics::GROUP_SIZE;

/// An array for each component of `SLOTS` particles. With none alive, it may hold anything finite.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Page(pub [[f32; SLOTS]; physics::PAGE_COLUMNS as usize]);

impl Page {
    /// The values of `N` columns for one group of lanes.
    #[inline(always)]
    pub fn get<L: Lanes, const N: usize>(&self, column: u32, group: usize) -> [L::F; N] {
        let mut values = [L::F::zeroed(); N];
        for (offset, value) in values.iter_mut().enumerate() {
            *value = bytemuck::pod_read_unaligned(bytemuck::cast_slice(
                &self.0[column as usize + offset][group * L::WIDTH..][..L::WIDTH],
            ));
        }
        values
    }

    #[inline(always)]
    pub fn set<L: Lanes, const N: usize>(&mut self, column: u32, group: usize, values: [L::F; N]) {
        for (offset, value) in values.iter().enumerate() {
            self.0[column as usize + offset][group * L::WIDTH..][..L::WIDTH]
                .copy_from_slice(crate::simd::lane_floats::<L>(value));
        }
    }

    /// `turning` is a flake's second page.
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
        let (position, velocity) =
            (self.get::<L, 3>(physics::COLUMN_POSITION, group), self.get::<L, 3>(physics::COLUMN_VELOCITY, group));
        Particle { position, radius, velocity, mass, rotation, spin, life }
    }
}

impl ParticleSystem {
    pub fn has(&self, traits: u32) -> bool {
        self.traits & traits != 0
    }

    pub fn stride(&self) -> u32 {
        physics::page_stride::<Scalar>(self)
    }

    /// Not counting flakes' second pages.
    pub fn page_count(&self) -> u32 {
        self.capacity.div_ceil(physics::PAGE_SLOTS)
    }

    pub fn pages(&self) -> Range<u32> {
        self.first_page..self.first_page + self.page_count() * self.stride()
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

/// A living particle, with its slot and the life that it was born with.
pub type Living = (u32, Particle, f32);

/// The living particles in a system's own pages.
pub fn living<'a>(
    system: &ParticleSystem,
    pages: &'a [Page],
    groups: &'a [ParticleGroup],
) -> impl Iterator<Item = Living> + use<'a> {
    let stride = system.stride() as usize;
    let inhabited = (0..)
        .step_by(SLOTS)
        .zip(pages.chunks(stride))
        .zip(groups.iter().step_by(stride))
        .filter(|(_, group)| group.total.alive > 0);
    inhabited.flat_map(|((first, pages), _): ((u32, &[Page]), _)| {
        let [life, lifetime] =
            [physics::COLUMN_LIFE, physics::COLUMN_LIFETIME].map(|column| &pages[0].0[column as usize]);
        let slots = (0..SLOTS).filter(|slot| life[*slot] > 0.0);
        slots.map(move |slot| (first + slot as u32, pages[0].particles::<Scalar>(pages.get(1), slot), lifetime[slot]))
    })
}

#[derive(Clone, Default)]
pub struct Particles {
    pub columns: Vec<Page>,
    pub pages: Vec<ParticleGroup>,
    pub segments: Vec<ParticleGroup>,
    pub systems: Vec<ParticleSystem>,
    pub states: Vec<SystemState>,
    pub fields: Vec<Field>,
    pub emitters: Vec<Emitter>,
    pub emitter_states: Vec<EmitterState>,
}

impl Particles {
    /// With their slots.
    pub fn live_systems(&self) -> impl Iterator<Item = (usize, &ParticleSystem)> {
        self.systems.iter().enumerate().filter(|(_, system)| system.generation != 0)
    }

    pub fn living(&self, system: &ParticleSystem) -> impl Iterator<Item = Living> + use<'_> {
        living(system, within(&self.columns, &system.pages()), within(&self.pages, &system.pages()))
    }

    /// All but the spawns.
    pub fn overwrite(&mut self, edits: &ParticleEdits) {
        fn overwrite<T: Pod>(table: &mut Vec<T>, records: &BTreeMap<u32, T>) {
            let end = records.last_key_value().map_or(0, |(index, _)| *index as usize + 1);
            table.resize(table.len().max(end), T::zeroed());
            records.iter().for_each(|(index, record)| table[*index as usize] = *record);
        }
        overwrite(&mut self.pages, &edits.pages);
        overwrite(&mut self.segments, &edits.segments);
        overwrite(&mut self.systems, &edits.systems);
        overwrite(&mut self.states, &edits.states);
        overwrite(&mut self.fields, &edits.fields);
        overwrite(&mut self.emitters, &edits.emitters);
        overwrite(&mut self.emitter_states, &edits.emitter_states);
    }

    /// With columns for all its pages.
    pub fn furnished(mut self) -> Self {
        self.columns.resize(self.pages.len(), Page::zeroed());
        self
    }
}

/// The changes between two steps: records to overwrite, by index, and then particles to spawn.
#[derive(Default)]
pub struct ParticleEdits {
    pub pages: BTreeMap<u32, ParticleGroup>,
    pub segments: BTreeMap<u32, ParticleGroup>,
    pub systems: BTreeMap<u32, ParticleSystem>,
    pub states: BTreeMap<u32, SystemState>,
    pub fields: BTreeMap<u32, Field>,
    pub emitters: BTreeMap<u32, Emitter>,
    pub emitter_states: BTreeMap<u32, EmitterState>,
    /// By system slot, with their total.
    pub spawns: BTreeMap<u32, (Vec<Particle>, ParticleTotal)>,
}

impl ParticleEdits {
    /// All that `foresee` needs.
    pub fn summary(&self) -> Self {
        let spawns = self.spawns.iter().map(|(slot, (_, total))| (*slot, (Vec::new(), *total))).collect();
        Self { states: self.states.clone(), spawns, ..Self::default() }
    }

    pub fn foresee_all(&self, known: &mut Vec<SystemState>) {
        for &slot in self.states.keys().chain(self.spawns.keys().filter(|slot| !self.states.contains_key(slot))) {
            known.resize(known.len().max(slot as usize + 1), Zeroable::zeroed());
            known[slot as usize] = self.foresee(slot, known[slot as usize]);
        }
    }

    /// What these make of a system's last known state.
    pub fn foresee(&self, slot: u32, known: SystemState) -> SystemState {
        let state = self.states.get(&slot).copied().unwrap_or(known);
        let spawned = self.spawns.get(&slot).map_or(Zeroable::zeroed(), |(_, total)| *total);
        SystemState { total: physics::total_of_both::<Scalar>(&state.total, &spawned), ..state }
    }
}

/// The lengths of the tables, none of which ever shrinks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ParticleCensus {
    pub pages: u32,
    pub segments: u32,
    pub systems: u32,
    pub fields: u32,
    pub emitters: u32,
    /// Whether any system has ever had emitters, flakes or collisions.
    pub elaborate: bool,
}
