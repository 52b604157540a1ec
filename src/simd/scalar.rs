//! One lane.

use super::{Lanes, Rows, operations};

#[derive(Clone, Copy)]
pub struct Scalar;

impl Lanes for Scalar {
    const WIDTH: usize = 1;
    type F = f32;
    type U = u32;
    type M = bool;

    operations! {
        splat(value: f32) -> f32 = value;
        add(a: f32, b: f32) -> f32 = a + b;
        sub(a: f32, b: f32) -> f32 = a - b;
        mul(a: f32, b: f32) -> f32 = a * b;
        neg(a: f32) -> f32 = -a;
        abs(a: f32) -> f32 = a.abs();
        less(a: f32, b: f32) -> bool = a < b;
        at_most(a: f32, b: f32) -> bool = a <= b;
        equal(a: f32, b: f32) -> bool = a == b;
        select(mask: bool, yes: f32, no: f32) -> f32 = if mask { yes } else { no };
        truncate(a: f32) -> u32 = a as u32;
        to_float(a: u32) -> f32 = a as f32;
        splat_word(value: u32) -> u32 = value;
        add_words(a: u32, b: u32) -> u32 = a.wrapping_add(b);
        sub_words(a: u32, b: u32) -> u32 = a.wrapping_sub(b);
        mul_words(a: u32, b: u32) -> u32 = a.wrapping_mul(b);
        and_words(a: u32, b: u32) -> u32 = a & b;
        or_words(a: u32, b: u32) -> u32 = a | b;
        xor_words(a: u32, b: u32) -> u32 = a ^ b;
        shift_left(a: u32, bits: u32) -> u32 = a.wrapping_shl(bits);
        shift_right(a: u32, bits: u32) -> u32 = a.wrapping_shr(bits);
        equal_words(a: u32, b: u32) -> bool = a == b;
        less_words(a: u32, b: u32) -> bool = a < b;
        select_word(mask: bool, yes: u32, no: u32) -> u32 = if mask { yes } else { no };
        splat_mask(value: bool) -> bool = value;
        and(a: bool, b: bool) -> bool = a & b;
        or(a: bool, b: bool) -> bool = a | b;
        not(a: bool) -> bool = !a;
        bits(mask: bool) -> u32 = mask.into();
    }

    #[inline(always)]
    unsafe fn load_rows(rows: &Rows, offset: usize) -> [u32; 8] {
        // SAFETY: the caller vouches for these eight words.
        unsafe { rows[0].add(offset).cast::<[u32; 8]>().read() }
    }

    #[inline(always)]
    unsafe fn store_rows(rows: &Rows, offset: usize, columns: [u32; 8]) {
        // SAFETY: as above.
        unsafe { rows[0].add(offset).cast::<[u32; 8]>().write(columns) }
    }
}
