//! A vector whose copies share what they have in common.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// Cloning it copies nothing. The first write after that copies a pointer for each chunk, and one chunk.
#[derive(Clone)]
pub struct SharedVec<T, const CHUNK: usize = 1024> {
    chunks: Arc<Vec<Arc<[T; CHUNK]>>>,
    length: usize,
}

impl<T, const CHUNK: usize> Default for SharedVec<T, CHUNK> {
    fn default() -> Self {
        Self { chunks: Arc::default(), length: 0 }
    }
}

impl<T: Clone, const CHUNK: usize> SharedVec<T, CHUNK> {
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.length).then(|| &self.chunks[index / CHUNK][index % CHUNK])
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        (index < self.length)
            .then(|| &mut Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[index / CHUNK])[index % CHUNK])
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter()).take(self.length)
    }

    pub fn push(&mut self, value: T) {
        let index = self.length;
        self.length += 1;
        if index.is_multiple_of(CHUNK) {
            Arc::make_mut(&mut self.chunks).push(Arc::new(std::array::from_fn(|_| value.clone())));
        } else {
            self[index] = value;
        }
    }

    pub fn last(&self) -> Option<&T> {
        self.get(self.length.checked_sub(1)?)
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = self.last().cloned()?;
        self.truncate(self.length - 1);
        Some(last)
    }

    /// Sets an element. Any that are missing before it get the same value.
    pub fn put(&mut self, index: usize, value: T) {
        self.grow(index, value.clone());
        match self.get_mut(index) {
            Some(element) => *element = value,
            None => self.push(value),
        }
    }

    /// Adds copies of a value until there are this many elements.
    pub fn grow(&mut self, length: usize, value: T) {
        (self.length..length).for_each(|_| self.push(value.clone()));
    }

    /// Drops the elements past this length, and frees their chunks.
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
        if self.chunks.len() > self.length.div_ceil(CHUNK) {
            Arc::make_mut(&mut self.chunks).truncate(self.length.div_ceil(CHUNK));
        }
    }

    /// The indices at which two vectors may differ, in order.
    pub fn unshared(&self, other: &Self) -> impl Iterator<Item = usize> {
        let end = self.length.max(other.length);
        let is_shared = move |chunk: usize| {
            let both = self.chunks.get(chunk).zip(other.chunks.get(chunk));
            both.is_some_and(|(own, other)| Arc::ptr_eq(own, other))
        };
        (0..end.div_ceil(CHUNK)).flat_map(move |chunk| {
            let first = if is_shared(chunk) { self.length.min(other.length) } else { 0 };
            first.max(chunk * CHUNK)..end.min((chunk + 1) * CHUNK)
        })
    }
}

impl<T: Clone, const CHUNK: usize> Index<usize> for SharedVec<T, CHUNK> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("the index is within the vector")
    }
}

impl<T: Clone, const CHUNK: usize> IndexMut<usize> for SharedVec<T, CHUNK> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.get_mut(index).expect("the index is within the vector")
    }
}

impl<T: Clone, const CHUNK: usize> FromIterator<T> for SharedVec<T, CHUNK> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut all = Self::default();
        values.into_iter().for_each(|value| all.push(value));
        all
    }
}

/// For values that few slots have. It reaches no farther than the last that ever had one.
impl<T: Clone + Default + PartialEq, const CHUNK: usize> SharedVec<T, CHUNK> {
    pub fn get_or_default(&self, index: usize) -> T {
        self.get(index).cloned().unwrap_or_default()
    }

    pub fn set_sparse(&mut self, index: usize, value: T) {
        if value != self.get_or_default(index) {
            self.grow(index + 1, T::default());
            self[index] = value;
        }
    }
}
