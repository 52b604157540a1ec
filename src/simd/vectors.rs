//! Moving vectors of four floats, or of four words, between an array and lanes.

use std::cell::Cell;

use bytemuck::Pod;

use super::{Lanes, MAX_WIDTH, Rows, lane_floats, lane_words};

/// An array of vectors whose components are `T`s.
#[derive(Clone, Copy)]
pub struct Vectors<'a, T>(pub &'a [Cell<[T; 4]>]);

impl<T: Pod> Vectors<'_, T> {
    #[inline(always)]
    fn rows_at<L: Lanes>(self, indices: &L::U) -> Rows {
        const { assert!(size_of::<T>() == 4) };
        let length = L::splat_word(u32::try_from(self.0.len()).unwrap_or(u32::MAX));
        assert!(!L::any(L::not(L::less_words(*indices, length))), "an index is out of range");
        let mut rows = [std::ptr::null_mut(); MAX_WIDTH];
        for (row, index) in rows.iter_mut().zip(lane_words::<L>(indices)) {
            // SAFETY: it is a reference. Were it not volatile, LLVM would extract it from its vector, which is slower.
            let index = unsafe { std::ptr::read_volatile(index) };
            *row = self.0.as_ptr().wrapping_add(index as usize).cast::<u32>().cast_mut();
        }
        rows
    }

    /// Lanes past the end repeat the last.
    #[inline(always)]
    fn rows_in<L: Lanes>(items: &[Cell<[T; 4]>]) -> Rows {
        const { assert!(size_of::<T>() == 4) };
        let mut rows = [std::ptr::null_mut(); MAX_WIDTH];
        for (lane, row) in rows[..L::WIDTH].iter_mut().enumerate() {
            *row = items[lane.min(items.len() - 1)].as_ptr().cast();
        }
        rows
    }

    /// `W` is `L::F` or `L::U`, as `T` is.
    #[inline(always)]
    pub fn gather<L: Lanes, W: Pod>(self, indices: &L::U) -> [W; 4] {
        // SAFETY: each row is one of the vectors.
        bytemuck::must_cast(unsafe { L::load_quadwords(&self.rows_at::<L>(indices), 0) })
    }

    /// Where lanes have the same index, the lowest counts.
    #[inline(always)]
    pub fn scatter<L: Lanes, W: Pod>(self, indices: &L::U, vector: [W; 4]) {
        // SAFETY: each row is one of the cells.
        unsafe { L::store_quadwords(&self.rows_at::<L>(indices), bytemuck::must_cast(vector)) }
    }

    /// Up to `L::WIDTH` vectors in a row. Lanes past those repeat the last.
    #[inline(always)]
    pub fn load<L: Lanes, W: Pod>(self, first: usize, count: usize) -> [W; 4] {
        // SAFETY: each row is one of the vectors.
        bytemuck::must_cast(unsafe {
            if count == L::WIDTH {
                L::load_quadwords(&Self::rows_in::<L>(&self.0[first..][..L::WIDTH]), 0)
            } else {
                L::load_quadwords(&Self::rows_in::<L>(&self.0[first..][..count]), 0)
            }
        })
    }

    #[inline(always)]
    pub fn store<L: Lanes, W: Pod>(self, first: usize, count: usize, vector: [W; 4]) {
        // SAFETY: each row is one of the cells.
        unsafe {
            if count == L::WIDTH {
                L::store_quadwords(&Self::rows_in::<L>(&self.0[first..][..L::WIDTH]), bytemuck::must_cast(vector));
            } else {
                L::store_quadwords(&Self::rows_in::<L>(&self.0[first..][..count]), bytemuck::must_cast(vector));
            }
        }
    }
}

#[inline(always)]
pub fn least_of_lanes<L: Lanes>(values: L::F) -> f32 {
    let mut least = [0.0; MAX_WIDTH];
    least[..L::WIDTH].copy_from_slice(lane_floats::<L>(&values));
    for half in [8, 4, 2, 1].into_iter().filter(|half| *half < L::WIDTH) {
        for lane in 0..half {
            least[lane] = if least[lane] < least[lane + half] { least[lane] } else { least[lane + half] };
        }
    }
    least[0]
}
