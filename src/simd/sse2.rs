//! Four lanes on x86-64, where every processor has SSE2, which is what makes each intrinsic here sound.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{Lanes, Rows, intrinsics, operations};

#[derive(Clone, Copy)]
pub struct Four;

/// An operation that SSE2 lacks, one lane at a time.
#[inline(always)]
fn by_lane(a: __m128i, b: __m128i, operation: fn(u32, u32) -> u32) -> __m128i {
    let [a, b]: [[u32; 4]; 2] = must_cast([a, b]);
    must_cast([operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])])
}

intrinsics! {
    transposed(rows: [__m128; 4]) -> [__m128; 4] = {
        let [mut r0, mut r1, mut r2, mut r3] = rows;
        _MM_TRANSPOSE4_PS(&mut r0, &mut r1, &mut r2, &mut r3);
        [r0, r1, r2, r3]
    };
    signed(words: __m128i) -> __m128i = _mm_xor_si128(words, _mm_set1_epi32(i32::MIN));
}

impl Lanes for Four {
    const WIDTH: usize = 4;
    type F = __m128;
    type U = __m128i;
    type M = __m128;

    intrinsics! {
        splat(value: f32) -> __m128 = _mm_set1_ps(value);
        add(a: __m128, b: __m128) -> __m128 = _mm_add_ps(a, b);
        sub(a: __m128, b: __m128) -> __m128 = _mm_sub_ps(a, b);
        mul(a: __m128, b: __m128) -> __m128 = _mm_mul_ps(a, b);
        neg(a: __m128) -> __m128 = _mm_xor_ps(a, _mm_set1_ps(-0.0));
        abs(a: __m128) -> __m128 = _mm_andnot_ps(_mm_set1_ps(-0.0), a);
        less(a: __m128, b: __m128) -> __m128 = _mm_cmplt_ps(a, b);
        at_most(a: __m128, b: __m128) -> __m128 = _mm_cmple_ps(a, b);
        equal(a: __m128, b: __m128) -> __m128 = _mm_cmpeq_ps(a, b);
        select(mask: __m128, yes: __m128, no: __m128) -> __m128 = _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
        exact_min(a: __m128, b: __m128) -> __m128 = _mm_min_ps(a, b);
        exact_max(a: __m128, b: __m128) -> __m128 = _mm_max_ps(a, b);
        or_zero(mask: __m128, yes: __m128) -> __m128 = _mm_and_ps(mask, yes);
        truncate(a: __m128) -> __m128i = _mm_cvttps_epi32(a);
        to_float(a: __m128i) -> __m128 = _mm_cvtepi32_ps(a);
        splat_word(value: u32) -> __m128i = _mm_set1_epi32(value as i32);
        add_words(a: __m128i, b: __m128i) -> __m128i = _mm_add_epi32(a, b);
        sub_words(a: __m128i, b: __m128i) -> __m128i = _mm_sub_epi32(a, b);
        and_words(a: __m128i, b: __m128i) -> __m128i = _mm_and_si128(a, b);
        or_words(a: __m128i, b: __m128i) -> __m128i = _mm_or_si128(a, b);
        xor_words(a: __m128i, b: __m128i) -> __m128i = _mm_xor_si128(a, b);
        equal_words(a: __m128i, b: __m128i) -> __m128 = _mm_castsi128_ps(_mm_cmpeq_epi32(a, b));
        less_words(a: __m128i, b: __m128i) -> __m128 = _mm_castsi128_ps(_mm_cmplt_epi32(signed(a), signed(b)));
        splat_mask(value: bool) -> __m128 = _mm_castsi128_ps(_mm_set1_epi32(-i32::from(value)));
        and(a: __m128, b: __m128) -> __m128 = _mm_and_ps(a, b);
        or(a: __m128, b: __m128) -> __m128 = _mm_or_ps(a, b);
        not(a: __m128) -> __m128 = _mm_xor_ps(a, Self::splat_mask(true));
        bits(mask: __m128) -> u32 = _mm_movemask_ps(mask) as u32;
    }

    operations! {
        mul_words(a: __m128i, b: __m128i) -> __m128i = by_lane(a, b, u32::wrapping_mul);
        shift_left(a: __m128i, bits: __m128i) -> __m128i = by_lane(a, bits, u32::wrapping_shl);
        shift_right(a: __m128i, bits: __m128i) -> __m128i = by_lane(a, bits, u32::wrapping_shr);
    }

    #[inline(always)]
    unsafe fn load_rows(rows: &Rows, offset: usize) -> [__m128i; 8] {
        // SAFETY: the caller vouches for eight words in each lane's row.
        let row = |lane: usize| unsafe { rows[lane].add(offset).cast::<[__m128; 2]>().read_unaligned() };
        let ([a0, a1], [b0, b1], [c0, c1], [d0, d1]) = (row(0), row(1), row(2), row(3));
        must_cast([transposed([a0, b0, c0, d0]), transposed([a1, b1, c1, d1])])
    }

    #[inline(always)]
    unsafe fn store_rows(rows: &Rows, offset: usize, columns: [__m128i; 8]) {
        let [first, second]: [[__m128; 4]; 2] = must_cast(columns);
        let (first, second) = (transposed(first), transposed(second));
        for lane in 0..4 {
            // SAFETY: as above.
            unsafe { rows[lane].add(offset).cast::<[__m128; 2]>().write_unaligned([first[lane], second[lane]]) };
        }
    }

    #[inline(always)]
    unsafe fn load_quadwords(rows: &Rows, offset: usize) -> [__m128i; 4] {
        // SAFETY: the caller vouches for four words in each lane's row.
        let row = |lane: usize| unsafe { rows[lane].add(offset).cast::<__m128>().read_unaligned() };
        must_cast(transposed([row(0), row(1), row(2), row(3)]))
    }

    #[inline(always)]
    unsafe fn store_quadwords(rows: &Rows, columns: [__m128i; 4]) {
        for (row, value) in rows.iter().zip(transposed(must_cast(columns))).rev() {
            // SAFETY: as above.
            unsafe { row.cast::<__m128>().write_unaligned(value) };
        }
    }
}
