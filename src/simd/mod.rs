//! The SIMD adapter: lanes of each width, the choice among them, and moving records in and out.

#![allow(unsafe_code)]

#[cfg(any(feature = "testing", not(target_arch = "x86_64")))]
pub mod arrays;
mod disjoint;
mod lists;
mod prefetch;
mod quadwords;
mod records;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::Pod;

#[cfg(not(target_arch = "x86_64"))]
pub use arrays::Four;
pub use disjoint::Disjoint;
pub use lists::LaneLists;
pub use prefetch::{prefetch, prefetch_at, prefetch_run};
pub use quadwords::{gather_quadwords, gather_quadwords_after};
pub use records::*;
pub use scalar::Scalar;
#[cfg(target_arch = "x86_64")]
pub use sse2::Four;
pub use vectors::{Vectors, least_of_lanes};

pub const MAX_WIDTH: usize = 16;

/// Where each lane's words lie.
pub type Rows = [*mut u32; MAX_WIDTH];

/// The number of SIMD lanes that the CPU backend uses: how many bodies or contacts it works on at once.
/// Results are bit-identical at every width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SimdWidth {
    /// One lane: scalar code, on any processor.
    One,
    /// Four lanes, on any processor: SSE2, NEON, or whatever else the compiler finds for the target.
    Four,
    /// Eight lanes, on x86-64 with AVX2.
    Eight,
    /// Sixteen lanes, on x86-64 with AVX-512.
    Sixteen,
}

impl SimdWidth {
    /// The SIMD widths that this processor supports, narrowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let wide = [x86::has_avx2().then_some(Self::Eight), x86::has_avx512().then_some(Self::Sixteen)];
        #[cfg(not(target_arch = "x86_64"))]
        let wide = [None; 2];
        [Self::One, Self::Four].into_iter().chain(wide.into_iter().flatten()).collect()
    }

    /// Runs `job` with the widest lanes that the processor has and `self` allows. This is the only
    /// way to name the x86 lanes, which is what makes their instructions safe to use.
    pub(crate) fn dispatch<J: WithLanes>(self, job: J) -> J::Output {
        // Unoptimised, wide lanes are no faster, and their stack frames approach a megabyte.
        let widest = if cfg!(optimized) { self } else { self.min(Self::Four) };
        match Self::available().into_iter().rfind(|width| *width <= widest) {
            #[cfg(target_arch = "x86_64")]
            Some(Self::Sixteen) => job.run::<x86::Avx512>(),
            #[cfg(target_arch = "x86_64")]
            Some(Self::Eight) => job.run::<x86::Avx2>(),
            Some(Self::Four) => job.run::<Four>(),
            _ => job.run::<Scalar>(),
        }
    }
}

/// Marks the branch that calls it as seldom taken, and has it load anew what it needs.
#[cold]
#[inline(always)]
pub fn cold() {
    std::hint::black_box(());
}

pub trait WithLanes {
    type Output;
    fn run<L: Lanes>(self) -> Self::Output;
}

/// Compiles a block for the instruction set of `L`. Whatever it calls must be inlined into it.
macro_rules! vectorized {
    ($lanes:ty, $body:block) => {
        <$lanes as $crate::simd::Lanes>::with_instructions(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

/// The operations of the shared physics on several values at once, with the same bits in each lane
/// as one at a time.
pub trait Lanes: Copy + Send + Sync + 'static {
    const WIDTH: usize;
    /// `WIDTH` floats.
    type F: Pod + Send + Sync;
    /// `WIDTH` words, with the size and alignment of `F`.
    type U: Pod + Send + Sync;
    /// `WIDTH` booleans.
    type M: Copy;

    #[inline(never)]
    fn with_instructions<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    fn splat(value: f32) -> Self::F;
    fn add(a: Self::F, b: Self::F) -> Self::F;
    fn sub(a: Self::F, b: Self::F) -> Self::F;
    fn mul(a: Self::F, b: Self::F) -> Self::F;
    fn neg(a: Self::F) -> Self::F;
    fn abs(a: Self::F) -> Self::F;
    fn less(a: Self::F, b: Self::F) -> Self::M;
    fn at_most(a: Self::F, b: Self::F) -> Self::M;
    fn equal(a: Self::F, b: Self::F) -> Self::M;
    fn select(mask: Self::M, yes: Self::F, no: Self::F) -> Self::F;
    /// Converts floats from 0 to below 2^31 to words, rounding towards zero.
    fn truncate(a: Self::F) -> Self::U;
    /// Converts words up to 2^24 to floats.
    fn to_float(a: Self::U) -> Self::F;

    fn splat_word(value: u32) -> Self::U;
    fn add_words(a: Self::U, b: Self::U) -> Self::U;
    fn sub_words(a: Self::U, b: Self::U) -> Self::U;
    fn mul_words(a: Self::U, b: Self::U) -> Self::U;
    fn and_words(a: Self::U, b: Self::U) -> Self::U;
    fn or_words(a: Self::U, b: Self::U) -> Self::U;
    fn xor_words(a: Self::U, b: Self::U) -> Self::U;
    /// `bits` must be below 32, here and in `shift_right`.
    fn shift_left(a: Self::U, bits: Self::U) -> Self::U;
    fn shift_right(a: Self::U, bits: Self::U) -> Self::U;
    fn equal_words(a: Self::U, b: Self::U) -> Self::M;
    fn less_words(a: Self::U, b: Self::U) -> Self::M;

    fn splat_mask(value: bool) -> Self::M;
    fn and(a: Self::M, b: Self::M) -> Self::M;
    fn or(a: Self::M, b: Self::M) -> Self::M;
    fn not(a: Self::M) -> Self::M;
    /// Packs a mask into a word, with lane `i` in bit `i`.
    fn bits(mask: Self::M) -> u32;

    /// Reads eight words for each lane, and transposes them into eight vectors.
    ///
    /// # Safety
    /// `rows[lane] + offset` must be readable for eight words, for each of the `WIDTH` lanes.
    unsafe fn load_rows(rows: &Rows, offset: usize) -> [Self::U; 8];

    /// The reverse of `load_rows`.
    ///
    /// # Safety
    /// As for `load_rows`, but writable.
    unsafe fn store_rows(rows: &Rows, offset: usize, columns: [Self::U; 8]);

    /// Reads a quadword for each lane, and transposes them into four vectors.
    ///
    /// # Safety
    /// As for `load_rows`, but for four words.
    #[inline(always)]
    unsafe fn load_quadwords(rows: &Rows, offset: usize) -> [Self::U; 4] {
        let mut columns = [Self::splat_word(0); 4];
        for (lane, row) in rows[..Self::WIDTH].iter().enumerate() {
            // SAFETY: the caller vouches for these four words.
            set_lane::<Self, _, _>(&mut columns, lane, unsafe { &*row.add(offset).cast::<[u32; 4]>() });
        }
        columns
    }

    /// The reverse of `load_quadwords`. Where lanes have the same row, the lowest counts.
    ///
    /// # Safety
    /// As for `load_quadwords`, but writable.
    #[inline(always)]
    unsafe fn store_quadwords(rows: &Rows, columns: [Self::U; 4]) {
        for (lane, row) in rows[..Self::WIDTH].iter().enumerate().rev() {
            // SAFETY: the caller vouches for these four words.
            unsafe { row.cast::<[u32; 4]>().write(lane_of::<Self, _, _>(&columns, lane)) };
        }
    }

    /// A mask as it is, in a form that the compiler keeps whole across branches.
    #[inline(always)]
    fn held(mask: Self::M) -> Self::M {
        mask
    }

    #[inline(always)]
    fn to_bits(a: Self::F) -> Self::U {
        bytemuck::must_cast(a)
    }

    #[inline(always)]
    fn from_bits(a: Self::U) -> Self::F {
        bytemuck::must_cast(a)
    }

    /// `exact_min`, `exact_max` and `or_zero` stand for selects of the shared physics that a processor may
    /// have one instruction for.
    #[inline(always)]
    fn exact_min(a: Self::F, b: Self::F) -> Self::F {
        Self::select(Self::less(a, b), a, b)
    }

    #[inline(always)]
    fn exact_max(a: Self::F, b: Self::F) -> Self::F {
        Self::select(Self::less(b, a), a, b)
    }

    #[inline(always)]
    fn or_zero(mask: Self::M, yes: Self::F) -> Self::F {
        Self::select(mask, yes, Self::splat(0.0))
    }

    #[inline(always)]
    fn select_word(mask: Self::M, yes: Self::U, no: Self::U) -> Self::U {
        Self::to_bits(Self::select(mask, Self::from_bits(yes), Self::from_bits(no)))
    }

    #[inline(always)]
    fn select_mask(mask: Self::M, yes: Self::M, no: Self::M) -> Self::M {
        Self::or(Self::and(mask, yes), Self::and(Self::not(mask), no))
    }

    /// The words of the lanes that are set, in the first lanes. The others may hold anything.
    #[inline(always)]
    fn compress(mask: Self::M, words: Self::U) -> Self::U {
        let bits = Self::bits(mask);
        let mut kept = words;
        let places: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut kept));
        let mut place = 0;
        for (lane, word) in lane_words::<Self>(&words).iter().enumerate() {
            places[place % Self::WIDTH] = *word;
            place += (bits >> lane & 1) as usize;
        }
        kept
    }

    #[inline(always)]
    fn any(mask: Self::M) -> bool {
        Self::bits(mask) != 0
    }
}

/// Defines inlined functions from `name(arguments) -> Type = expression;` lines.
macro_rules! operations {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($argument: $kind),*) -> $result {
            $body
        }
    )*};
}
use operations;

/// The same, for expressions of intrinsics.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsics {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $body:expr;)*) => {
        // SAFETY: see the top of the file that uses this.
        operations! { $($name($($argument: $kind),*) -> $result = unsafe { $body };)* }
    };
}

#[cfg(target_arch = "x86_64")]
use intrinsics;
