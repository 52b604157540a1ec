//! Asking for memory before it is needed.

use super::{Lanes, lane_words};

/// Starts to bring into the cache whatever lies at `place`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch never faults, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(place.cast::<i8>().wrapping_add(offset)) };
    }
    let _ = place;
}

/// The same for `L::WIDTH` items from `first` on, which need not exist.
#[inline(always)]
pub fn prefetch_run<L: Lanes, T>(items: &[T], first: usize) {
    let start = items.as_ptr().wrapping_add(first).cast::<u8>();
    (0..L::WIDTH * size_of::<T>()).step_by(64).for_each(|offset| prefetch(start.wrapping_add(offset)));
}

#[inline(always)]
pub fn prefetch_at<L: Lanes, T>(items: &[T], indices: &L::U) {
    for index in lane_words::<L>(indices) {
        prefetch(items.as_ptr().wrapping_add(*index as usize));
    }
}
