//! Gathers from a table of quadwords. Idle lanes get zeros: the counts in a header are denormal as floats, and
//! arithmetic on those is slow.

use super::{Lanes, MAX_WIDTH, Rows, cold, lane_words};

/// The quadword at each active lane's index.
#[inline(always)]
pub fn gather_quadwords<L: Lanes>(table: &[[u32; 4]], active: L::M, indices: L::U) -> [L::U; 4] {
    let table = if table.is_empty() { &[[0; 4]] } else { table };
    let indices = L::to_bits(L::or_zero(active, L::from_bits(indices)));
    let length = L::splat_word(u32::try_from(table.len()).unwrap_or(u32::MAX));
    assert!(!L::any(L::not(L::less_words(indices, length))), "an index is out of range");
    // SAFETY: it is a reference. Were it not volatile, LLVM would extract it from its vector, which is slower.
    let rows = rows_at::<L>(table, &indices, |index| unsafe { std::ptr::read_volatile(index) });
    // SAFETY: every index was just checked.
    only_active::<L>(active, unsafe { L::load_quadwords(&rows, 0) })
}

/// The quadword that lies `offset` after each active lane's `first`. A loop over `offset` finds the rows only once.
#[inline(always)]
pub fn gather_quadwords_after<L: Lanes>(table: &[[u32; 4]], active: L::M, first: L::U, offset: u32) -> [L::U; 4] {
    let rows = rows_at::<L>(table, &first, |index| *index);
    let last = lane_words::<L>(&first).iter().fold(0, |last, each| last.max(*each));
    if u64::from(last) + u64::from(offset) >= table.len() as u64 {
        // An idle lane may point anywhere.
        cold();
        return gather_quadwords::<L>(table, active, L::add_words(first, L::splat_word(offset)));
    }
    // SAFETY: the last row was just checked.
    only_active::<L>(active, unsafe { L::load_quadwords(&rows, 4 * offset as usize) })
}

#[inline(always)]
fn rows_at<L: Lanes>(table: &[[u32; 4]], indices: &L::U, read: impl Fn(&u32) -> u32) -> Rows {
    let mut rows = [std::ptr::null_mut(); MAX_WIDTH];
    for (row, index) in rows.iter_mut().zip(lane_words::<L>(indices)) {
        *row = table.as_ptr().wrapping_add(read(index) as usize).cast::<u32>().cast_mut();
    }
    rows
}

#[inline(always)]
fn only_active<L: Lanes>(active: L::M, mut columns: [L::U; 4]) -> [L::U; 4] {
    for column in &mut columns {
        *column = L::to_bits(L::or_zero(active, L::from_bits(*column)));
    }
    columns
}
