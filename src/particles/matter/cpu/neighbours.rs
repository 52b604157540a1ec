//! Giving a group its particles and their neighbours for a substep.

use std::cell::Cell;

use super::grid::Grid;
use super::group::Group;
use super::members::{Members, WINDOW, by_work};
use super::search::Search;
use crate::physics::{self, GRAIN_CONTACTS, KindTables, MatterPoint, MatterRecord, Step, Substance};
use crate::simd::{
    Lanes, Scalar, added, each_lane, gather, gather_quadwords_after, lane_words, mask_of, splat, vectorized, words_from,
};

pub struct Lister<'a> {
    pub tables: &'a KindTables,
    pub step: &'a Step,
    pub grid: &'a Grid,
    /// As they were sorted, and then a far point.
    pub points: &'a [MatterPoint],
    pub records: &'a [MatterRecord],
    pub count: usize,
    /// Whether they are of more than one system.
    pub is_mixed: bool,
}

impl Lister<'_> {
    /// Fills the groups of the window that starts at `first`, and writes its particles to `predicted` for the first fine
    /// step.
    pub fn list<L: Lanes>(
        &self,
        groups: &mut [Group<L>],
        first: usize,
        search: &mut Search,
        predicted: &[Cell<MatterPoint>],
    ) {
        let (medium, window) = (&self.tables.media[0], first..self.count.min(first + WINDOW));
        if self.is_mixed {
            search.run::<L, true>(self.grid, medium, self.points, window.clone())
        } else {
            search.run::<L, false>(self.grid, medium, self.points, window.clone())
        }
        let order =
            by_work(window.len(), |particle| search.neighbours.length(particle) + 2 * search.contacts.length(particle));
        for (group, particles) in groups.iter_mut().zip(order[..window.len()].chunks(L::WIDTH)) {
            self.list_group(group, first, particles, search, predicted);
        }
    }

    fn list_group<L: Lanes>(
        &self,
        group: &mut Group<L>,
        first: usize,
        particles: &[u8],
        search: &mut Search,
        predicted: &[Cell<MatterPoint>],
    ) {
        vectorized!(L, {
            let none = self.points.len() as u32 - 1;
            search.neighbours.transpose::<L>(particles, none, &mut group.neighbours);
            group.contact_counts = search.contacts.transpose::<L>(particles, none, &mut group.contacts);
            let members = Members::new(particles.len(), |lane| first as u32 + u32::from(particles[lane]));
            let mut point = members.load::<MatterPoint>(self.points);
            (group.members, group.start, group.record) =
                (members, point.position, members.load::<MatterRecord>(self.records));
            group.own = gather::<L, Substance>(&self.tables.substances, &physics::system_slot_of(&point));
            group.grains = L::bits(physics::is_grain(&point)) & members.lanes();
            for lane in each_lane(group.grains) {
                let system_slot = physics::system_slot_of(&self.points[members.place(lane)]);
                let system = &self.tables.particle_systems[system_slot as usize];
                group.first_grips[lane] = physics::first_grip_of(system, &self.records[members.place(lane)]);
            }
            let is_crowded = L::not(L::less_words(members.places, L::splat_word(self.grid.first_crowded() as u32)));
            let nearest = L::select(is_crowded, L::splat(0.0), self.nearest_contacts(group, &point));
            self.recall_grips(group);

            let step = splat::<L, _>(self.step);
            let pace = splat::<L, _>(&physics::fine_pace_of::<Scalar>(self.step, &self.tables.media[0]));
            physics::begin_matter(&mut point, &mut group.record, &group.own, &step, &pace, is_crowded);
            physics::size_grain(&mut point, &mut group.record, &step, group.contact_counts, nearest);
            members.store(predicted, &point);
        });
    }

    /// The least `nearness_of` each grain's contacts. It matters only to one that has an excess.
    #[inline(always)]
    fn nearest_contacts<L: Lanes>(&self, group: &Group<L>, point: &MatterPoint<L>) -> L::F {
        let mut nearest = L::splat(1.0);
        if !L::any(L::not(L::equal(group.record.excess, L::splat(0.0)))) {
            return nearest;
        }
        for row in 0..group.contacts.len() {
            let other = group.contacts.gather(self.points, row);
            let ([x, y, z], [u, v, w]) = (point.position, other.position);
            let squared = physics::squared_length::<L>([L::sub(x, u), L::sub(y, v), L::sub(z, w)]);
            let substance = gather::<L, Substance>(&self.tables.substances, &physics::system_slot_of(&other));
            let is_far = L::equal_words(group.contacts.indices(row), L::splat_word(self.points.len() as u32 - 1));
            nearest = L::select(
                is_far,
                nearest,
                L::exact_min(nearest, physics::nearness_of(squared, &group.own, &substance)),
            );
        }
        nearest
    }

    /// Gives each contact the stretch that its grain remembers.
    #[inline(always)]
    fn recall_grips<L: Lanes>(&self, group: &mut Group<L>) {
        let zero = L::splat(0.0);
        group.stretches.clear();
        group.stretches.resize(group.contacts.len(), [zero; 3]);
        group.identities.clear();
        for row in 0..group.contacts.len() {
            let partners = &group.contacts.indices(row);
            let identity_of = |lane: usize| {
                self.records.get(lane_words::<L>(partners)[lane] as usize).map_or(0, |record| record.identity)
            };
            group.identities.push(words_from::<L>(identity_of));
        }
        if group.stretches.is_empty() {
            return;
        }
        let remembers = L::and(mask_of::<L>(group.grains), L::not(physics::is_newborn::<L>(group.record.excess)));
        let first_grips = words_from::<L>(|lane| group.first_grips[lane]);
        for place in 0..GRAIN_CONTACTS {
            let [x, y, z, partner] =
                gather_quadwords_after::<L>(bytemuck::cast_slice(&self.tables.grips), remembers, first_grips, place);
            if !L::any(L::not(L::equal_words(L::or_words(x, L::or_words(y, z)), L::splat_word(0)))) {
                continue;
            }
            for (stretch, identities) in group.stretches.iter_mut().zip(&group.identities) {
                let is_same = L::equal_words(*identities, partner);
                let [x, y, z] = [L::from_bits(x), L::from_bits(y), L::from_bits(z)];
                *stretch =
                    added::<L>(*stretch, [L::or_zero(is_same, x), L::or_zero(is_same, y), L::or_zero(is_same, z)]);
            }
        }
    }
}
