//! Four lanes for any processor, as arrays that the compiler vectorises.

use super::{Lanes, Rows, operations};

#[derive(Clone, Copy)]
pub struct Four;

type Floats = [f32; 4];
/// Also a mask, with all bits set in a true lane.
type Words = [u32; 4];

macro_rules! each {
    ($lane:ident => $value:expr) => {
        [each!($lane = 0, $value), each!($lane = 1, $value), each!($lane = 2, $value), each!($lane = 3, $value)]
    };
    ($lane:ident = $index:literal, $value:expr) => {{
        let $lane = $index;
        $value
    }};
}

#[inline(always)]
fn filled(truth: bool) -> u32 {
    u32::from(truth).wrapping_neg()
}

impl Lanes for Four {
    const WIDTH: usize = 4;
    type F = Floats;
    type U = Words;
    type M = Words;

    operations! {
        splat(value: f32) -> Floats = [value; 4];
        add(a: Floats, b: Floats) -> Floats = each!(i => a[i] + b[i]);
        sub(a: Floats, b: Floats) -> Floats = each!(i => a[i] - b[i]);
        mul(a: Floats, b: Floats) -> Floats = each!(i => a[i] * b[i]);
        neg(a: Floats) -> Floats = each!(i => -a[i]);
        abs(a: Floats) -> Floats = each!(i => a[i].abs());
        less(a: Floats, b: Floats) -> Words = each!(i => filled(a[i] < b[i]));
        at_most(a: Floats, b: Floats) -> Words = each!(i => filled(a[i] <= b[i]));
        equal(a: Floats, b: Floats) -> Words = each!(i => filled(a[i] == b[i]));
        select(mask: Words, yes: Floats, no: Floats) -> Floats = each!(i => if mask[i] != 0 { yes[i] } else { no[i] });
        truncate(a: Floats) -> Words = each!(i => a[i] as u32);
        to_float(a: Words) -> Floats = each!(i => a[i] as i32 as f32);
        splat_word(value: u32) -> Words = [value; 4];
        add_words(a: Words, b: Words) -> Words = each!(i => a[i].wrapping_add(b[i]));
        sub_words(a: Words, b: Words) -> Words = each!(i => a[i].wrapping_sub(b[i]));
        mul_words(a: Words, b: Words) -> Words = each!(i => a[i].wrapping_mul(b[i]));
        and_words(a: Words, b: Words) -> Words = each!(i => a[i] & b[i]);
        or_words(a: Words, b: Words) -> Words = each!(i => a[i] | b[i]);
        xor_words(a: Words, b: Words) -> Words = each!(i => a[i] ^ b[i]);
        shift_left(a: Words, bits: Words) -> Words = each!(i => a[i].wrapping_shl(bits[i]));
        shift_right(a: Words, bits: Words) -> Words = each!(i => a[i].wrapping_shr(bits[i]));
        equal_words(a: Words, b: Words) -> Words = each!(i => filled(a[i] == b[i]));
        less_words(a: Words, b: Words) -> Words = each!(i => filled(a[i] < b[i]));
        splat_mask(value: bool) -> Words = [filled(value); 4];
        and(a: Words, b: Words) -> Words = Self::and_words(a, b);
        or(a: Words, b: Words) -> Words = Self::or_words(a, b);
        not(a: Words) -> Words = each!(i => !a[i]);
        bits(mask: Words) -> u32 = (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
    }

    #[inline(always)]
    unsafe fn load_rows(rows: &Rows, offset: usize) -> [Words; 8] {
        // SAFETY: the caller vouches for eight words in each lane's row.
        std::array::from_fn(|word| each!(i => unsafe { rows[i].add(offset + word).read() }))
    }

    #[inline(always)]
    unsafe fn store_rows(rows: &Rows, offset: usize, columns: [Words; 8]) {
        for (lane, row) in rows[..4].iter().enumerate() {
            // SAFETY: as above.
            unsafe { row.add(offset).cast::<[u32; 8]>().write(columns.map(|column| column[lane])) }
        }
    }
}
