//! Transposing arrays of records into one wide record (AoS to SoA), and back.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};

use super::{Lanes, MAX_WIDTH, Rows};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WordKind {
    Float,
    Uint,
}

/// A struct of the shared physics: nothing but 32-bit words.
pub trait Record: Pod + Send + Sync {
    /// The same struct with `L::WIDTH` values in place of each word.
    type Wide<L: Lanes>: Pod + Send + Sync;
    /// Each word's path and kind.
    const WORDS: &'static [(&'static str, WordKind)];
}

pub type Wide<T, L> = <T as Record>::Wide<L>;

macro_rules! record {
    ($name:ident, $words:expr) => {
        // SAFETY: the translator emits `repr(C)` structs made of `L::F` and `L::U` alone. Those are
        // plain data of one size and alignment, so there is no padding.
        #[allow(unsafe_code)]
        unsafe impl<L: Lanes> bytemuck::Zeroable for $name<L> {}
        #[allow(unsafe_code)]
        unsafe impl<L: Lanes> bytemuck::Pod for $name<L> {}

        impl $crate::simd::Record for $name {
            type Wide<L: Lanes> = $name<L>;
            const WORDS: &'static [(&'static str, WordKind)] = &$words;
        }
    };
}
pub(crate) use record;

/// Where a `T` lies: a `T` itself, or a cell that holds one.
///
/// # Safety
/// The implementing type must have the layout of `T`.
pub unsafe trait Holds<T> {}
// SAFETY: trivially, and `Cell` is `repr(transparent)`.
unsafe impl<T: Record> Holds<T> for T {}
// SAFETY: as above.
unsafe impl<T: Record> Holds<T> for Cell<T> {}

/// One record for each lane, by reference.
pub struct LaneRefs<'a, L, T, H> {
    rows: Rows,
    borrowed: PhantomData<(L, T, &'a H)>,
}

impl<'a, L: Lanes, T: Record, H: Holds<T>> LaneRefs<'a, L, T, H> {
    #[inline(always)]
    pub fn new(mut row: impl FnMut(usize) -> &'a H) -> Self {
        let mut rows = [std::ptr::null_mut(); MAX_WIDTH];
        for (lane, pointer) in rows[..L::WIDTH].iter_mut().enumerate() {
            *pointer = std::ptr::from_ref(row(lane)).cast::<u32>().cast_mut();
        }
        Self { rows, borrowed: PhantomData }
    }

    #[inline(always)]
    pub fn at(items: &'a [H], indices: &L::U) -> Self {
        let length = L::splat_word(u32::try_from(items.len()).unwrap_or(u32::MAX));
        assert!(!L::any(L::not(L::less_words(*indices, length))), "an index is out of range");
        let indices = lane_words::<L>(indices);
        // SAFETY: every index was just checked.
        Self::new(|lane| unsafe { items.get_unchecked(indices[lane] as usize) })
    }

    /// The first `L::WIDTH` items. Lanes past the end repeat the last.
    #[inline(always)]
    pub fn run(items: &'a [H]) -> Self {
        if items.len() >= L::WIDTH {
            Self::new(|lane| &items[lane])
        } else {
            Self::new(|lane| &items[lane.min(items.len() - 1)])
        }
    }

    /// Loads the records into lanes. Words that the caller does not use are optimised away.
    #[inline(always)]
    pub fn load(&self) -> Wide<T, L> {
        self.load_part::<T>(0)
    }

    #[inline(always)]
    pub fn load_first_quadword(&self) -> [L::U; 4] {
        const { assert!(size_of::<T>() >= 16) };
        // SAFETY: it lies within each borrowed record.
        unsafe { L::load_quadwords(&self.rows, 0) }
    }

    /// Loads the `P` that starts `offset` bytes into each record.
    #[inline(always)]
    pub fn load_part<P: Record>(&self, offset: usize) -> Wide<P, L> {
        let mut wide = MaybeUninit::<Wide<P, L>>::uninit();
        for_each_block::<L, T, P>(
            offset,
            #[inline(always)]
            |word| {
                // SAFETY: the block lies within `P`, and `P` within each borrowed record.
                unsafe {
                    let block = L::load_rows(&self.rows, offset / 4 + word);
                    wide.as_mut_ptr().cast::<L::U>().add(word).cast::<[L::U; 8]>().write(block);
                }
            },
        );
        // SAFETY: the blocks cover every word.
        unsafe { wide.assume_init() }
    }
}

impl<L: Lanes, T: Record> LaneRefs<'_, L, T, Cell<T>> {
    /// Stores the lanes whose bit is set in `lanes`.
    #[inline(always)]
    pub fn store(&self, lanes: u32, wide: &Wide<T, L>) {
        self.store_part::<T>(0, lanes, wide);
    }

    #[inline(always)]
    pub fn store_part<P: Record>(&self, offset: usize, lanes: u32, wide: &Wide<P, L>) {
        if lanes == 0 {
            return;
        }
        // The other lanes go to a dummy record, which is cheaper than a branch for each.
        let mut dummy = MaybeUninit::<T>::uninit();
        let mut rows = self.rows;
        if lanes != first_lanes::<L>(L::WIDTH) {
            for (lane, row) in rows[..L::WIDTH].iter_mut().enumerate() {
                *row = std::hint::select_unpredictable(lanes >> lane & 1 != 0, *row, dummy.as_mut_ptr().cast());
            }
        }
        for_each_block::<L, T, P>(
            offset,
            #[inline(always)]
            |word| {
                // SAFETY: the block lies within `P`, and `P` within each cell and the dummy.
                unsafe {
                    let block = std::ptr::from_ref(wide).cast::<L::U>().add(word).cast::<[L::U; 8]>().read();
                    L::store_rows(&rows, offset / 4 + word, block);
                }
            },
        );
    }
}

/// Calls `block` with the first word of each eight of `P`; the last block may overlap the one before.
#[inline(always)]
fn for_each_block<L: Lanes, T: Record, P: Record>(offset: usize, mut block: impl FnMut(usize)) {
    const { assert!(size_of::<P>() >= 32 && size_of::<P>() <= 9 * 32) };
    const { assert!(size_of::<Wide<P, L>>() == size_of::<P>() * L::WIDTH) };
    assert!(offset.is_multiple_of(4) && offset + size_of::<P>() <= size_of::<T>());
    let words = size_of::<P>() / 4;
    macro_rules! unrolled {
        ($($first:literal)*) => {$(
            if $first < words {
                block(usize::min($first, words - 8));
            }
        )*};
    }
    unrolled!(0 8 16 24 32 40 48 56 64);
}

#[inline(always)]
pub fn gather<L: Lanes, T: Record>(items: &[T], indices: &L::U) -> Wide<T, L> {
    LaneRefs::<L, T, T>::at(items, indices).load()
}

#[inline(always)]
pub fn load_run<L: Lanes, T: Record>(items: &[impl Holds<T>]) -> Wide<T, L> {
    LaneRefs::<L, T, _>::run(items).load()
}

/// Stores to the first `L::WIDTH` items, or as many as there are.
#[inline(always)]
pub fn store_run<L: Lanes, T: Record>(items: &[Cell<T>], wide: &Wide<T, L>) {
    LaneRefs::<L, T, _>::run(items).store(first_lanes::<L>(items.len()), wide);
}

#[inline(always)]
pub fn cells<T>(items: &mut [T]) -> &[Cell<T>] {
    Cell::from_mut(items).as_slice_of_cells()
}

#[inline(always)]
pub fn splat<L: Lanes, T: Record>(record: &T) -> Wide<T, L> {
    let mut wide = Wide::<T, L>::zeroed();
    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(record));
    for (lanes, word) in bytemuck::cast_slice_mut::<_, L::U>(std::slice::from_mut(&mut wide)).iter_mut().zip(words) {
        *lanes = L::splat_word(*word);
    }
    wide
}

/// One lane of `wide`, which is a `T` with `L::WIDTH` words in place of each.
#[inline(always)]
pub fn lane_of<L: Lanes, W: Pod, T: Pod>(wide: &W, lane: usize) -> T {
    const { assert!(size_of::<W>() == size_of::<T>() * L::WIDTH) };
    let mut value = T::zeroed();
    let all: &[u32] = bytemuck::cast_slice(std::slice::from_ref(wide));
    for (index, word) in bytemuck::cast_slice_mut::<T, u32>(std::slice::from_mut(&mut value)).iter_mut().enumerate() {
        *word = all[index * L::WIDTH + lane % L::WIDTH];
    }
    value
}

#[inline(always)]
pub fn set_lane<L: Lanes, W: Pod, T: Pod>(wide: &mut W, lane: usize, value: &T) {
    const { assert!(size_of::<W>() == size_of::<T>() * L::WIDTH) };
    let all: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(wide));
    for (index, word) in bytemuck::cast_slice::<T, u32>(std::slice::from_ref(value)).iter().enumerate() {
        all[index * L::WIDTH + lane % L::WIDTH] = *word;
    }
}

#[inline(always)]
pub fn extract<L: Lanes, T: Record>(wide: &Wide<T, L>, lane: usize) -> T {
    lane_of::<L, _, _>(wide, lane)
}

#[inline(always)]
pub fn insert<L: Lanes, T: Record>(wide: &mut Wide<T, L>, lane: usize, record: &T) {
    set_lane::<L, _, _>(wide, lane, record);
}

/// Copies these lanes of a record into another.
#[inline(always)]
pub fn blend<L: Lanes, T: Record>(lanes: u32, from: &Wide<T, L>, into: &mut Wide<T, L>) {
    let mask = mask_of::<L>(lanes);
    let from: &[L::U] = bytemuck::cast_slice(std::slice::from_ref(from));
    for (into, from) in bytemuck::cast_slice_mut::<_, L::U>(std::slice::from_mut(into)).iter_mut().zip(from) {
        *into = L::select_word(mask, *from, *into);
    }
}

/// The mask of the lanes whose bits are set.
#[inline(always)]
pub fn mask_of<L: Lanes>(lanes: u32) -> L::M {
    let own_bits = words_from::<L>(|lane| 1 << lane);
    L::equal_words(L::and_words(L::splat_word(lanes), own_bits), own_bits)
}

#[inline(always)]
pub fn lane_words<L: Lanes>(words: &L::U) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(words))
}

#[inline(always)]
pub fn lane_floats<L: Lanes>(floats: &L::F) -> &[f32] {
    bytemuck::cast_slice(std::slice::from_ref(floats))
}

#[inline(always)]
pub fn lane_floats_mut<L: Lanes>(floats: &mut L::F) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(floats))
}

#[inline(always)]
pub fn words_from<L: Lanes>(mut word: impl FnMut(usize) -> u32) -> L::U {
    let mut words = L::U::zeroed();
    for (lane, each) in bytemuck::cast_slice_mut(std::slice::from_mut(&mut words)).iter_mut().enumerate() {
        *each = word(lane);
    }
    words
}

/// The bits of the lanes that `count` items fill.
#[inline(always)]
pub fn first_lanes<L: Lanes>(count: usize) -> u32 {
    (1 << count.min(L::WIDTH)) - 1
}

/// The lanes whose bits are set, lowest first.
#[inline(always)]
pub fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if lanes == 0 {
            return None;
        }
        let lane = lanes.trailing_zeros() as usize;
        lanes &= lanes - 1;
        Some(lane)
    })
}

/// The sum of two vectors in each lane.
#[inline(always)]
pub fn added<L: Lanes>(a: [L::F; 3], b: [L::F; 3]) -> [L::F; 3] {
    [L::add(a[0], b[0]), L::add(a[1], b[1]), L::add(a[2], b[2])]
}

/// Adds the words of the lanes that are set to a list, with no branch on those.
#[inline(always)]
pub fn append_lanes<L: Lanes>(list: &mut Vec<u32>, lanes: L::M, words: L::U) {
    let length = list.len() + L::bits(lanes).count_ones() as usize;
    list.extend_from_slice(lane_words::<L>(&L::compress(lanes, words)));
    list.truncate(length);
}
