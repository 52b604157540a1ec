//! The one type through which threads write to the same array.

use std::cell::Cell;
use std::ops::Deref;

/// A slice that the solver's threads share, each writing elements that no other is using.
///
/// The compiler cannot check that, so this type must stay inside the crate, and each use says what
/// keeps its threads apart: a colour, a range of slots, or a list that names each element once.
/// Elements are only copied in and out, and never borrowed.
pub struct Disjoint<'a, T>(&'a [Cell<T>]);

// SAFETY: within a stage of the solver an element has either one user or only readers, and a
// barrier with release and acquire ordering lies between stages.
unsafe impl<T: Send + Copy> Sync for Disjoint<'_, T> {}

impl<'a, T> Disjoint<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self(Cell::from_mut(items).as_slice_of_cells())
    }
}

impl<T> Deref for Disjoint<'_, T> {
    type Target = [Cell<T>];

    #[inline(always)]
    fn deref(&self) -> &[Cell<T>] {
        self.0
    }
}
