//! Arrays of records that are gathered, and so should each take as few cache lines as they can.

use aligned_vec::{AVec, ConstAlign};

const LINE: usize = 64;

/// A vector that starts on a cache line.
pub type Lined<T> = AVec<T, ConstAlign<LINE>>;

pub fn lined<T: Clone>(items: &[T]) -> Lined<T> {
    Lined::from_slice(LINE, items)
}
