//! Sorting particles by bucket. See `shaders/shared/matter/grid.glsl`.

use std::ops::Range;

use crate::physics::{self, MatterPoint, Medium, Substance};
use crate::simd::{Lanes, MAX_WIDTH, Scalar, lane_words, load_run, splat, vectorized};

/// Two for each of the nine rows of cells around one.
pub const MAX_RUNS: usize = 18;

#[derive(Default)]
pub struct Grid {
    bits: u32,
    /// Where each bucket's particles start, and after the last, where they end. A crowded bucket has none: its particles
    /// come after all the others.
    starts: Vec<u32>,
    /// Each particle's bucket, and its place in that and then in the whole order.
    buckets: Vec<u32>,
    places: Vec<u32>,
    /// In the sorted order, with room to read past the end: each coordinate, and the spacing, negative for a grain.
    pub columns: [Vec<f32>; 4],
}

impl Grid {
    /// Returns each point's place in the sorted order.
    pub fn sort<L: Lanes>(&mut self, points: &[MatterPoint], medium: &Medium, substances: &[Substance]) -> &[u32] {
        let Self { bits, starts, buckets, places, columns } = self;
        *bits = physics::bucket_bits_for::<Scalar>(points.len() as u32);
        starts.clear();
        starts.resize((1 << *bits) + 1, 0);
        buckets.clear();
        vectorized!(L, {
            for points in points.chunks(L::WIDTH) {
                let cell = physics::cell_of::<L>(load_run::<L, MatterPoint>(points).position, &splat::<L, _>(medium));
                buckets.extend_from_slice(lane_words::<L>(&physics::bucket_of::<L>(cell, L::splat_word(*bits))));
            }
        });
        buckets.truncate(points.len());
        places.clear();
        places.extend(buckets.iter().map(|bucket| post_increment(&mut starts[*bucket as usize])));
        let mut end = 0;
        for start in starts.iter_mut() {
            let count = std::mem::replace(start, end);
            end += if count > medium.crowd { 0 } else { count };
        }
        columns.iter_mut().for_each(|column| column.resize(points.len() + MAX_WIDTH, 0.0));
        for ((place, bucket), point) in places.iter_mut().zip(&*buckets).zip(points) {
            let [start, next] = [starts[*bucket as usize], starts[*bucket as usize + 1]];
            *place = if start == next { post_increment(&mut end) } else { start + *place };
            let spacing = substances[physics::system_slot_of(point) as usize].spacing;
            let [x, y, z] = point.position;
            let values = [x, y, z, if physics::is_grain(point) { -spacing } else { spacing }];
            columns.iter_mut().zip(values).for_each(|(column, value)| column[*place as usize] = value);
        }
        places
    }

    /// Those of a lane's width of the sorted particles.
    #[inline(always)]
    pub fn positions<L: Lanes>(&self, first: usize) -> [L::F; 3] {
        let [xs, ys, zs, _] = &self.columns;
        [lanes_from::<L>(xs, first), lanes_from::<L>(ys, first), lanes_from::<L>(zs, first)]
    }

    /// The first of the sorted particles whose bucket is crowded.
    pub fn first_crowded(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    /// The runs of sorted particles in the buckets around a cell. A row that wraps past the last bucket has two.
    #[inline(always)]
    pub fn runs_around(&self, [x, y, z]: [u32; 3], mut each: impl FnMut(Range<u32>)) {
        let buckets = 1 << self.bits;
        for row in 0..9 {
            let cell =
                [x.wrapping_sub(1), y.wrapping_add(row % 3).wrapping_sub(1), z.wrapping_add(row / 3).wrapping_sub(1)];
            let first = physics::bucket_of::<Scalar>(cell, self.bits) as usize;
            each(self.starts[first]..self.starts[buckets.min(first + 3)]);
            if first + 3 > buckets {
                each(0..self.starts[first + 3 - buckets]);
            }
        }
    }
}

#[inline(always)]
pub fn lanes_from<L: Lanes>(column: &[f32], first: usize) -> L::F {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&column[first..][..L::WIDTH]))
}

fn post_increment(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}
