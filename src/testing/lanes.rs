//! Runs every operation of the two implementations of four lanes, of which a processor uses only one.

use crate::simd::{Four, Lanes, arrays, gather_quadwords, lane_words, words_from};

/// The results for this processor's lanes, and for those that serve any processor.
pub fn results_of_four_lanes(words: [[u32; 4]; 2]) -> [Vec<u32>; 2] {
    [results::<Four>(words), results::<arrays::Four>(words)]
}

/// The result of every operation on some words, which are also read as floats.
fn results<L: Lanes>(words: [[u32; 4]; 2]) -> Vec<u32> {
    let [a, b] = words.map(|words| words_from::<L>(|lane| words[lane]));
    let (x, y, shifts) = (L::from_bits(a), L::from_bits(b), L::and_words(b, L::splat_word(31)));
    let (less, below) = (L::less(x, y), L::less_words(a, b));
    let small = L::to_float(L::shift_right(a, L::splat_word(8)));
    let floats = [L::add(x, y), L::sub(x, y), L::mul(x, y), L::neg(x), L::abs(x), L::select(below, x, y), small];
    let chosen = [L::exact_min(x, y), L::exact_max(x, y), L::or_zero(below, x)];
    let integers = [L::add_words(a, b), L::sub_words(a, b), L::mul_words(a, b), L::or_words(a, b), L::xor_words(a, b)];
    let others = [L::shift_left(a, shifts), L::shift_right(a, shifts), L::truncate(small)];
    let masks = [L::at_most(x, y), L::equal(x, y), L::equal_words(a, b), L::and(less, below), L::or(less, below)];
    let all = floats.into_iter().chain(chosen).map(L::to_bits).chain(integers).chain(others);
    let gathered = gather_quadwords::<L>(&words, below, L::shift_right(a, L::splat_word(31)));
    let all = all.chain(gathered).flat_map(|each| lane_words::<L>(&each).to_vec());
    all.chain(masks.into_iter().chain([L::not(less)]).map(L::bits)).collect()
}
