//! Searching the grid for one particle at a time, with a candidate in each lane.

use std::ops::Range;

use super::grid::Grid;
use super::group::FAR_POINT;
use crate::cpu::{Lined, lined};
use crate::physics::{self, MatterPoint, Medium};
use crate::simd::{Lanes, MAX_WIDTH, lane_words, vectorized, words_from};

/// The lists of a group's particles, one after another.
#[derive(Default)]
pub struct List {
    entries: Vec<u32>,
    /// Where each lane's start, and after the last, where they end.
    starts: [usize; MAX_WIDTH + 1],
}

impl List {
    pub fn of_lane(&self, lane: usize) -> &[u32] {
        &self.entries[self.starts[lane]..self.starts[lane + 1]]
    }

    /// Makes a row of each entry of the longest of the first `lanes` lists. The others are padded with `none`.
    #[inline(always)]
    pub fn transpose<L: Lanes>(&self, lanes: usize, none: u32, rows: &mut Vec<L::U>) {
        rows.clear();
        rows.resize((0..lanes).map(|lane| self.of_lane(lane).len()).max().unwrap_or(0), L::splat_word(none));
        let words: &mut [u32] = bytemuck::cast_slice_mut(rows);
        for lane in 0..lanes {
            words.chunks_exact_mut(L::WIDTH).zip(self.of_lane(lane)).for_each(|(row, entry)| row[lane] = *entry);
        }
    }

    /// Room for a lane's list, after those of the lanes before it.
    #[inline(always)]
    fn room(&mut self, lane: usize, candidates: usize) -> &mut [u32] {
        let end = self.starts[lane] + candidates + MAX_WIDTH;
        if self.entries.len() < end {
            self.entries.resize(2 * end, 0);
        }
        &mut self.entries[self.starts[lane]..]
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

#[inline(always)]
fn lanes_of<L: Lanes, T: bytemuck::Pod>(words: &[T]) -> L::U {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..L::WIDTH]))
}

impl Candidates {
    #[inline(always)]
    fn collect<L: Lanes, const IS_MIXED: bool>(&mut self, grid: &Grid, cell: [u32; 3]) {
        let Self { count, columns, .. } = self;
        *count = 0;
        grid.runs_around(
            cell,
            #[inline(always)]
            |run| {
                let room = *count + run.len() + 2 * MAX_WIDTH;
                if columns[0].len() < room {
                    columns.iter_mut().for_each(|column| column.resize(2 * room, 0));
                }
                for offset in (0..run.len()).step_by(L::WIDTH) {
                    let first = run.start as usize + offset;
                    for (column, source) in columns.iter_mut().zip(&grid.columns).take(if IS_MIXED { 4 } else { 3 }) {
                        put::<L>(column, *count + offset, lanes_of::<L, f32>(&source[first..]));
                    }
                    put::<L>(
                        &mut columns[4],
                        *count + offset,
                        L::add_words(L::splat_word(first as u32), words_from::<L>(|lane| lane as u32)),
                    );
                }
                *count += run.len();
            },
        );
        for (column, far) in columns.iter_mut().zip([FAR_POINT.position[0], 0.0, 0.0, 0.0]) {
            put::<L>(column, *count, L::splat_word(far.to_bits()));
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
    /// Fills the lists of the `own` sorted points. Unless `IS_MIXED`, all points are of one system.
    pub fn run<L: Lanes, const IS_MIXED: bool>(
        &mut self,
        grid: &Grid,
        medium: &Medium,
        points: &[MatterPoint],
        own: Range<usize>,
    ) {
        let Self { neighbours, contacts, candidates } = self;
        vectorized!(L, {
            for (lane, index) in own.enumerate() {
                let point = &points[index];
                let cell = (index < grid.first_crowded()).then(|| physics::cell_of(point.position, medium));
                if std::mem::replace(&mut candidates.cell, cell) != cell {
                    candidates.count = 0;
                    if let Some(cell) = cell {
                        candidates.collect::<L, IS_MIXED>(grid, cell);
                    }
                }
                let end = candidates.count.next_multiple_of(L::WIDTH);
                let (of_liquid, of_grains) = (neighbours.room(lane, end), contacts.room(lane, end));
                let (mut liquid_count, mut grain_count) = (0, 0);
                let is_grain = physics::is_grain(point);
                let [x, y, z] = [L::splat(point.position[0]), L::splat(point.position[1]), L::splat(point.position[2])];
                let spacing = L::splat(grid.columns[3][index].abs());
                let sole_reach = physics::squared_reach::<L>(spacing, spacing, L::splat_mask(is_grain));
                let [xs, ys, zs, spacings, places] =
                    candidates.columns.each_ref().map(|column| column[..end].chunks_exact(L::WIDTH));
                for ((((xs, ys), zs), spacings), places) in xs.zip(ys).zip(zs).zip(spacings).zip(places) {
                    let places = lanes_of::<L, u32>(places);
                    let is_other = L::not(L::equal_words(places, L::splat_word(index as u32)));
                    let squared = physics::squared_length::<L>([
                        L::sub(x, L::from_bits(lanes_of::<L, u32>(xs))),
                        L::sub(y, L::from_bits(lanes_of::<L, u32>(ys))),
                        L::sub(z, L::from_bits(lanes_of::<L, u32>(zs))),
                    ]);
                    if IS_MIXED {
                        let others = L::from_bits(lanes_of::<L, u32>(spacings));
                        let are_grains = L::and(L::splat_mask(is_grain), L::less(others, L::splat(0.0)));
                        let reach = physics::squared_reach::<L>(spacing, L::abs(others), are_grains);
                        let is_near = L::and(is_other, L::less(squared, reach));
                        append::<L>(of_liquid, &mut liquid_count, L::and(is_near, L::not(are_grains)), places);
                        append::<L>(of_grains, &mut grain_count, L::and(is_near, are_grains), places);
                    } else if is_grain {
                        append::<L>(
                            of_grains,
                            &mut grain_count,
                            L::and(is_other, L::less(squared, sole_reach)),
                            places,
                        );
                    } else {
                        append::<L>(
                            of_liquid,
                            &mut liquid_count,
                            L::and(is_other, L::less(squared, sole_reach)),
                            places,
                        );
                    }
                }
                neighbours.starts[lane + 1] = neighbours.starts[lane] + liquid_count;
                contacts.starts[lane + 1] = contacts.starts[lane] + grain_count;
            }
        });
    }
}
