//! Searching the grid for one particle at a time, with a candidate in each lane.

use std::ops::Range;

use super::grid::{Grid, MAX_RUNS, lanes_from};
use super::group::{FAR_POINT, Points};
use super::members::WINDOW;
use crate::cpu::{Lined, lined};
use crate::physics::{self, MatterPoint, Medium};
use crate::simd::{Lanes, MAX_WIDTH, lane_of, lane_words, splat, vectorized, words_from};

/// The lists of a window's particles, one after another.
pub struct List {
    entries: Vec<u32>,
    /// Where each starts, and after the last, where they end.
    starts: [usize; WINDOW + 1],
}

impl Default for List {
    fn default() -> Self {
        Self { entries: Vec::new(), starts: [0; _] }
    }
}

impl List {
    #[inline(always)]
    pub fn length(&self, particle: usize) -> usize {
        self.starts[particle + 1] - self.starts[particle]
    }

    /// Makes rows of the lists of some of the particles, which are padded with `none`. It returns their lengths.
    #[inline(always)]
    pub fn transpose<L: Lanes>(&mut self, particles: &[u8], none: u32, rows: &mut Points<L>) -> L::U {
        let particle = |lane: usize| particles.get(lane).map(|particle| usize::from(*particle));
        let starts = words_from::<L>(|lane| particle(lane).map_or(0, |particle| self.starts[particle] as u32));
        let lengths = words_from::<L>(|lane| particle(lane).map_or(0, |particle| self.length(particle) as u32));
        rows.fill(&mut self.entries, starts, lengths, none);
        lengths
    }

    /// Room for a particle's list, after those before it.
    #[inline(always)]
    fn room(&mut self, particle: usize, candidates: usize) -> &mut [u32] {
        let end = self.starts[particle] + candidates + MAX_WIDTH;
        if self.entries.len() < end {
            self.entries.resize(2 * end, 0);
        }
        &mut self.entries[self.starts[particle]..]
    }
}

/// The particles around a cell, side by side, for all that lie in it to search. They are padded with far ones.
struct Candidates {
    cell: Option<[u32; 3]>,
    count: usize,
    /// The bits of the grid's columns, and each particle's place in the sorted order.
    columns: [Lined<u32>; 5],
}

impl Default for Candidates {
    fn default() -> Self {
        Self { cell: None, count: 0, columns: [(); _].map(|()| lined(&[])) }
    }
}

#[inline(always)]
fn put<L: Lanes>(words: &mut [u32], first: usize, lanes: L::U) {
    words[first..][..L::WIDTH].copy_from_slice(lane_words::<L>(&lanes));
}

impl Candidates {
    #[inline(always)]
    fn column<L: Lanes>(&self, column: usize, chunks: usize) -> &[L::U] {
        &bytemuck::cast_slice(&self.columns[column][..chunks * L::WIDTH])[..chunks]
    }

    #[inline(always)]
    fn collect<L: Lanes, const IS_MIXED: bool>(&mut self, grid: &Grid, cell: [u32; 3]) {
        let (mut runs, mut run_count, mut room) = ([const { 0..0 }; MAX_RUNS], 0, 2 * MAX_WIDTH);
        grid.runs_around(
            cell,
            #[inline(always)]
            |run| {
                room += run.len();
                runs[run_count] = run.start as usize..run.end as usize;
                run_count += 1;
            },
        );
        if self.columns[0].len() < room {
            self.columns.iter_mut().for_each(|column| column.resize(2 * room, 0));
        }
        // Slices of one length have their bounds checked once for all.
        let (length, mut count) = (grid.columns[0].len(), 0);
        let sources = [0, 1, 2, 3].map(|column| &grid.columns[column][..length]);
        let [xs, ys, zs, spacings, places] = &mut self.columns;
        let mut columns =
            [&mut xs[..room], &mut ys[..room], &mut zs[..room], &mut spacings[..room], &mut places[..room]];
        for run in &runs[..run_count] {
            let mut first = run.start;
            while first < run.end {
                let place = count + first - run.start;
                for (column, source) in columns.iter_mut().zip(sources).take(if IS_MIXED { 4 } else { 3 }) {
                    put::<L>(column, place, L::to_bits(lanes_from::<L>(source, first)));
                }
                put::<L>(
                    columns[4],
                    place,
                    L::add_words(L::splat_word(first as u32), words_from::<L>(|lane| lane as u32)),
                );
                first += L::WIDTH;
            }
            count += run.len();
        }
        self.count = count;
        for (column, far) in columns.iter_mut().zip([FAR_POINT.position[0], 0.0, 0.0, 0.0]) {
            put::<L>(column, count, L::splat_word(far.to_bits()));
        }
    }
}

#[derive(Default)]
pub struct Search {
    pub neighbours: List,
    pub contacts: List,
    candidates: Candidates,
}

#[inline(always)]
fn append<L: Lanes>(list: &mut [u32], length: &mut usize, wanted: L::M, indices: L::U) {
    put::<L>(list, *length, L::compress(wanted, indices));
    *length += L::bits(wanted).count_ones() as usize;
}

impl Search {
    /// Fills the lists of a window of the sorted points. Unless `IS_MIXED`, all points are of one system.
    pub fn run<L: Lanes, const IS_MIXED: bool>(
        &mut self,
        grid: &Grid,
        medium: &Medium,
        points: &[MatterPoint],
        window: Range<usize>,
    ) {
        let Self { neighbours, contacts, candidates } = self;
        vectorized!(L, {
            let (first_crowded, mut cells) = (grid.first_crowded(), [L::splat_word(0); 3]);
            for (particle, index) in window.enumerate() {
                let (point, lane) = (&points[index], particle % L::WIDTH);
                if lane == 0 {
                    cells = physics::cell_of::<L>(grid.positions::<L>(index), &splat::<L, _>(medium));
                }
                let cell = (index < first_crowded).then(|| lane_of::<L, _, [u32; 3]>(&cells, lane));
                if std::mem::replace(&mut candidates.cell, cell) != cell {
                    candidates.count = 0;
                    if let Some(cell) = cell {
                        candidates.collect::<L, IS_MIXED>(grid, cell);
                    }
                }
                let end = candidates.count.next_multiple_of(L::WIDTH);
                let (of_liquid, of_grains) = (neighbours.room(particle, end), contacts.room(particle, end));
                let (mut liquid_count, mut grain_count) = (0, 0);
                let is_grain = physics::is_grain(point);
                let [x, y, z] = [L::splat(point.position[0]), L::splat(point.position[1]), L::splat(point.position[2])];
                let spacing = L::splat(grid.columns[3][index].abs());
                let sole_reach = physics::squared_reach::<L>(spacing, spacing, L::splat_mask(is_grain));
                let chunks = end / L::WIDTH;
                let (xs, ys, zs) = (
                    candidates.column::<L>(0, chunks),
                    candidates.column::<L>(1, chunks),
                    candidates.column::<L>(2, chunks),
                );
                let (spacings, places) = (candidates.column::<L>(3, chunks), candidates.column::<L>(4, chunks));
                // Of one system, all go in one list.
                let (first_list, second_list) =
                    if is_grain && !IS_MIXED { (of_grains, of_liquid) } else { (of_liquid, of_grains) };
                for chunk in 0..chunks {
                    let is_other = L::not(L::equal_words(places[chunk], L::splat_word(index as u32)));
                    let squared = physics::squared_length::<L>([
                        L::sub(x, L::from_bits(xs[chunk])),
                        L::sub(y, L::from_bits(ys[chunk])),
                        L::sub(z, L::from_bits(zs[chunk])),
                    ]);
                    if IS_MIXED {
                        let others = L::from_bits(spacings[chunk]);
                        let are_grains = L::and(L::splat_mask(is_grain), L::less(others, L::splat(0.0)));
                        let reach = physics::squared_reach::<L>(spacing, L::abs(others), are_grains);
                        let is_near = L::and(is_other, L::less(squared, reach));
                        append::<L>(first_list, &mut liquid_count, L::and(is_near, L::not(are_grains)), places[chunk]);
                        append::<L>(second_list, &mut grain_count, L::and(is_near, are_grains), places[chunk]);
                    } else {
                        append::<L>(
                            first_list,
                            &mut liquid_count,
                            L::and(is_other, L::less(squared, sole_reach)),
                            places[chunk],
                        );
                    }
                }
                if is_grain && !IS_MIXED {
                    std::mem::swap(&mut liquid_count, &mut grain_count);
                }
                neighbours.starts[particle + 1] = neighbours.starts[particle] + liquid_count;
                contacts.starts[particle + 1] = contacts.starts[particle] + grain_count;
            }
        });
    }
}
