//! AVX2 and AVX-512 lanes.
//!
//! Every intrinsic here is sound for one reason: these types are named only by
//! `SimdWidth::dispatch`, after it has found their instructions on the processor.

use std::arch::x86_64::*;

use super::{Lanes, Rows, intrinsics, operations};

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bw")
}

/// Transposes 8 by 8 words in each 256 bits of eight vectors. `$join` puts together the low 128
/// bits of two vectors, and then their high 128 bits.
macro_rules! transpose {
    ($rows:expr, $low:ident, $high:ident, $shuffle:ident, $join:ident) => {{
        let [r0, r1, r2, r3, r4, r5, r6, r7] = $rows;
        let (t0, t1, t2, t3) = ($low(r0, r1), $high(r0, r1), $low(r2, r3), $high(r2, r3));
        let (t4, t5, t6, t7) = ($low(r4, r5), $high(r4, r5), $low(r6, r7), $high(r6, r7));
        let (c0, c4) = $join($shuffle::<0x44>(t0, t2), $shuffle::<0x44>(t4, t6));
        let (c1, c5) = $join($shuffle::<0xEE>(t0, t2), $shuffle::<0xEE>(t4, t6));
        let (c2, c6) = $join($shuffle::<0x44>(t1, t3), $shuffle::<0x44>(t5, t7));
        let (c3, c7) = $join($shuffle::<0xEE>(t1, t3), $shuffle::<0xEE>(t5, t7));
        [c0, c1, c2, c3, c4, c5, c6, c7]
    }};
}

/// Transposes 4 by 4 words in each 128 bits of four vectors.
macro_rules! transpose_quarters {
    ($rows:expr, $low:ident, $high:ident, $shuffle:ident) => {{
        let [r0, r1, r2, r3] = $rows;
        let (t0, t1, t2, t3) = ($low(r0, r1), $high(r0, r1), $low(r2, r3), $high(r2, r3));
        [$shuffle::<0x44>(t0, t2), $shuffle::<0xEE>(t0, t2), $shuffle::<0x44>(t1, t3), $shuffle::<0xEE>(t1, t3)]
    }};
}

/// The four words of one lane and of the fourth after it.
///
/// # Safety
/// Both must be readable.
#[inline(always)]
unsafe fn two_quadwords(rows: &Rows, offset: usize, lane: usize) -> __m256 {
    // SAFETY: the caller vouches for them.
    unsafe { _mm256_loadu2_m128(rows[lane + 4].add(offset).cast(), rows[lane].add(offset).cast()) }
}

/// An array of `$value` for each of eight rows. A closure would not inherit the instruction set.
macro_rules! eight {
    ($row:ident => $value:expr) => {
        eight!($row => $value, 0 1 2 3 4 5 6 7)
    };
    ($row:ident => $value:expr, $($index:literal)*) => {
        [$({
            let $row = $index;
            $value
        }),*]
    };
}

#[derive(Clone, Copy)]
pub struct Avx2;

/// For rows whose halves were already put in place as they were loaded, which costs no shuffle.
#[inline(always)]
fn unjoined(a: __m256, b: __m256) -> (__m256, __m256) {
    (a, b)
}

intrinsics! {
    join_256(a: __m256, b: __m256) -> (__m256, __m256) =
        (_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b));
    transpose_256(rows: [__m256; 8]) -> [__m256; 8] =
        transpose!(rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps, join_256);
    transpose_halves(rows: [__m256; 8]) -> [__m256; 8] =
        transpose!(rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps, unjoined);
}

/// Hides where a mask came from. LLVM would otherwise pack one that crosses a branch into 16 bits a lane, and unpack it
/// at each use.
#[target_feature(enable = "avx")]
#[inline]
fn opaque(mut mask: __m256) -> __m256 {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {0} */", inout(ymm_reg) mask, options(pure, nomem, nostack, preserves_flags)) };
    mask
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type F = __m256;
    type U = __m256i;
    type M = __m256;

    fn with_instructions<R>(body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: see the top of this file.
        unsafe { enabled(body) }
    }

    intrinsics! {
        splat(value: f32) -> __m256 = _mm256_set1_ps(value);
        add(a: __m256, b: __m256) -> __m256 = _mm256_add_ps(a, b);
        sub(a: __m256, b: __m256) -> __m256 = _mm256_sub_ps(a, b);
        mul(a: __m256, b: __m256) -> __m256 = _mm256_mul_ps(a, b);
        neg(a: __m256) -> __m256 = _mm256_xor_ps(a, _mm256_set1_ps(-0.0));
        abs(a: __m256) -> __m256 = _mm256_andnot_ps(_mm256_set1_ps(-0.0), a);
        less(a: __m256, b: __m256) -> __m256 = _mm256_cmp_ps::<_CMP_LT_OQ>(a, b);
        at_most(a: __m256, b: __m256) -> __m256 = _mm256_cmp_ps::<_CMP_LE_OQ>(a, b);
        equal(a: __m256, b: __m256) -> __m256 = _mm256_cmp_ps::<_CMP_EQ_OQ>(a, b);
        // Not a blend: LLVM joins one to its store as a masked store, which takes AMD's processors some 20 cycles.
        select(mask: __m256, yes: __m256, no: __m256) -> __m256 =
            _mm256_or_ps(_mm256_and_ps(mask, yes), _mm256_andnot_ps(mask, no));
        exact_min(a: __m256, b: __m256) -> __m256 = _mm256_min_ps(a, b);
        exact_max(a: __m256, b: __m256) -> __m256 = _mm256_max_ps(a, b);
        or_zero(mask: __m256, yes: __m256) -> __m256 = _mm256_and_ps(mask, yes);
        truncate(a: __m256) -> __m256i = _mm256_cvttps_epi32(a);
        to_float(a: __m256i) -> __m256 = _mm256_cvtepi32_ps(a);
        splat_word(value: u32) -> __m256i = _mm256_set1_epi32(value as i32);
        add_words(a: __m256i, b: __m256i) -> __m256i = _mm256_add_epi32(a, b);
        sub_words(a: __m256i, b: __m256i) -> __m256i = _mm256_sub_epi32(a, b);
        mul_words(a: __m256i, b: __m256i) -> __m256i = _mm256_mullo_epi32(a, b);
        and_words(a: __m256i, b: __m256i) -> __m256i = _mm256_and_si256(a, b);
        or_words(a: __m256i, b: __m256i) -> __m256i = _mm256_or_si256(a, b);
        xor_words(a: __m256i, b: __m256i) -> __m256i = _mm256_xor_si256(a, b);
        shift_left(a: __m256i, bits: __m256i) -> __m256i = _mm256_sllv_epi32(a, bits);
        shift_right(a: __m256i, bits: __m256i) -> __m256i = _mm256_srlv_epi32(a, bits);
        equal_words(a: __m256i, b: __m256i) -> __m256 = _mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b));
        less_words(a: __m256i, b: __m256i) -> __m256 = Self::not(Self::equal_words(_mm256_max_epu32(a, b), a));
        splat_mask(value: bool) -> __m256 = _mm256_castsi256_ps(_mm256_set1_epi32(-i32::from(value)));
        and(a: __m256, b: __m256) -> __m256 = _mm256_and_ps(a, b);
        or(a: __m256, b: __m256) -> __m256 = _mm256_or_ps(a, b);
        not(a: __m256) -> __m256 = _mm256_xor_ps(a, Self::splat_mask(true));
        held(mask: __m256) -> __m256 = opaque(mask);
        bits(mask: __m256) -> u32 = _mm256_movemask_ps(mask) as u32;
    }

    #[inline(always)]
    unsafe fn load_rows(rows: &Rows, offset: usize) -> [__m256i; 8] {
        // SAFETY: the caller vouches for eight words in each lane's row.
        bytemuck::must_cast(transpose_halves(unsafe { eight!(i => two_quadwords(rows, offset + 4 * (i / 4), i % 4)) }))
    }

    #[inline(always)]
    unsafe fn load_quadwords(rows: &Rows, offset: usize) -> [__m256i; 4] {
        // SAFETY: the caller vouches for four words in each lane's row.
        bytemuck::must_cast(unsafe {
            let rows = eight!(i => two_quadwords(rows, offset, i), 0 1 2 3);
            transpose_quarters!(rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps)
        })
    }

    #[inline(always)]
    unsafe fn store_quadwords(rows: &Rows, columns: [__m256i; 4]) {
        let columns: [__m256; 4] = bytemuck::must_cast(columns);
        // SAFETY: as above.
        unsafe {
            let values = transpose_quarters!(columns, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps);
            eight!(i => _mm_storeu_ps(rows[i + 4].cast(), _mm256_extractf128_ps::<1>(values[i])), 3 2 1 0);
            eight!(i => _mm_storeu_ps(rows[i].cast(), _mm256_castps256_ps128(values[i])), 3 2 1 0);
        }
    }

    #[inline(always)]
    unsafe fn store_rows(rows: &Rows, offset: usize, columns: [__m256i; 8]) {
        let values = transpose_256(bytemuck::must_cast(columns));
        // SAFETY: as above.
        let _ = unsafe { eight!(i => _mm256_storeu_ps(rows[i].add(offset).cast(), values[i])) };
    }
}

#[derive(Clone, Copy)]
pub struct Avx512;

intrinsics! {
    join_512(a: __m512, b: __m512) -> (__m512, __m512) = (
        _mm512_permutex2var_ps(a, _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 8, 9, 10, 11, 24, 25, 26, 27), b),
        _mm512_permutex2var_ps(a, _mm512_setr_epi32(4, 5, 6, 7, 20, 21, 22, 23, 12, 13, 14, 15, 28, 29, 30, 31), b),
    );
    transpose_512(rows: [__m512; 8]) -> [__m512; 8] =
        transpose!(rows, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps, join_512);
}

impl Lanes for Avx512 {
    const WIDTH: usize = 16;
    type F = __m512;
    type U = __m512i;
    type M = __mmask16;

    fn with_instructions<R>(body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,popcnt,avx512f,avx512dq,avx512vl,avx512bw")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: see the top of this file.
        unsafe { enabled(body) }
    }

    intrinsics! {
        splat(value: f32) -> __m512 = _mm512_set1_ps(value);
        add(a: __m512, b: __m512) -> __m512 = _mm512_add_ps(a, b);
        sub(a: __m512, b: __m512) -> __m512 = _mm512_sub_ps(a, b);
        mul(a: __m512, b: __m512) -> __m512 = _mm512_mul_ps(a, b);
        neg(a: __m512) -> __m512 = _mm512_xor_ps(a, _mm512_set1_ps(-0.0));
        abs(a: __m512) -> __m512 = _mm512_abs_ps(a);
        less(a: __m512, b: __m512) -> __mmask16 = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b);
        at_most(a: __m512, b: __m512) -> __mmask16 = _mm512_cmp_ps_mask::<_CMP_LE_OQ>(a, b);
        equal(a: __m512, b: __m512) -> __mmask16 = _mm512_cmp_ps_mask::<_CMP_EQ_OQ>(a, b);
        select(mask: __mmask16, yes: __m512, no: __m512) -> __m512 = _mm512_mask_blend_ps(mask, no, yes);
        exact_min(a: __m512, b: __m512) -> __m512 = _mm512_min_ps(a, b);
        exact_max(a: __m512, b: __m512) -> __m512 = _mm512_max_ps(a, b);
        truncate(a: __m512) -> __m512i = _mm512_cvttps_epi32(a);
        to_float(a: __m512i) -> __m512 = _mm512_cvtepi32_ps(a);
        splat_word(value: u32) -> __m512i = _mm512_set1_epi32(value as i32);
        add_words(a: __m512i, b: __m512i) -> __m512i = _mm512_add_epi32(a, b);
        sub_words(a: __m512i, b: __m512i) -> __m512i = _mm512_sub_epi32(a, b);
        mul_words(a: __m512i, b: __m512i) -> __m512i = _mm512_mullo_epi32(a, b);
        and_words(a: __m512i, b: __m512i) -> __m512i = _mm512_and_si512(a, b);
        or_words(a: __m512i, b: __m512i) -> __m512i = _mm512_or_si512(a, b);
        xor_words(a: __m512i, b: __m512i) -> __m512i = _mm512_xor_si512(a, b);
        shift_left(a: __m512i, bits: __m512i) -> __m512i = _mm512_sllv_epi32(a, bits);
        shift_right(a: __m512i, bits: __m512i) -> __m512i = _mm512_srlv_epi32(a, bits);
        equal_words(a: __m512i, b: __m512i) -> __mmask16 = _mm512_cmpeq_epi32_mask(a, b);
        less_words(a: __m512i, b: __m512i) -> __mmask16 = _mm512_cmplt_epu32_mask(a, b);
        compress(mask: __mmask16, words: __m512i) -> __m512i = _mm512_mask_compress_epi32(words, mask, words);
    }

    operations! {
        splat_mask(value: bool) -> __mmask16 = u16::from(value).wrapping_neg();
        and(a: __mmask16, b: __mmask16) -> __mmask16 = a & b;
        or(a: __mmask16, b: __mmask16) -> __mmask16 = a | b;
        not(a: __mmask16) -> __mmask16 = !a;
        bits(mask: __mmask16) -> u32 = mask.into();
    }

    #[inline(always)]
    unsafe fn load_rows(rows: &Rows, offset: usize) -> [__m512i; 8] {
        // SAFETY: the caller vouches for eight words in each lane's row.
        bytemuck::must_cast(transpose_512(unsafe {
            eight!(i => _mm512_insertf32x8::<1>(
                _mm512_castps256_ps512(_mm256_loadu_ps(rows[i].add(offset).cast())),
                _mm256_loadu_ps(rows[i + 8].add(offset).cast()),
            ))
        }))
    }

    #[inline(always)]
    unsafe fn load_quadwords(rows: &Rows, offset: usize) -> [__m512i; 4] {
        // SAFETY: the caller vouches for four words in each lane's row.
        bytemuck::must_cast(unsafe {
            let rows = eight!(i => _mm512_insertf32x8::<1>(
                _mm512_castps256_ps512(two_quadwords(rows, offset, i)),
                two_quadwords(rows, offset, i + 8),
            ), 0 1 2 3);
            transpose_quarters!(rows, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps)
        })
    }

    #[inline(always)]
    unsafe fn store_quadwords(rows: &Rows, columns: [__m512i; 4]) {
        let columns: [__m512; 4] = bytemuck::must_cast(columns);
        // SAFETY: as above.
        unsafe {
            let values = transpose_quarters!(columns, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps);
            eight!(i => _mm_storeu_ps(rows[i + 12].cast(), _mm512_extractf32x4_ps::<3>(values[i])), 3 2 1 0);
            eight!(i => _mm_storeu_ps(rows[i + 8].cast(), _mm512_extractf32x4_ps::<2>(values[i])), 3 2 1 0);
            eight!(i => _mm_storeu_ps(rows[i + 4].cast(), _mm512_extractf32x4_ps::<1>(values[i])), 3 2 1 0);
            eight!(i => _mm_storeu_ps(rows[i].cast(), _mm512_castps512_ps128(values[i])), 3 2 1 0);
        }
    }

    #[inline(always)]
    unsafe fn store_rows(rows: &Rows, offset: usize, columns: [__m512i; 8]) {
        let values = transpose_512(bytemuck::must_cast(columns));
        // SAFETY: as above.
        let _ = unsafe {
            eight!(i => {
                _mm256_storeu_ps(rows[i].add(offset).cast(), _mm512_castps512_ps256(values[i]));
                _mm256_storeu_ps(rows[i + 8].add(offset).cast(), _mm512_extractf32x8_ps::<1>(values[i]));
            })
        };
    }
}
