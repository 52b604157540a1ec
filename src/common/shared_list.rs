//! A sorted list whose copies share all that neither has changed.

use std::collections::VecDeque;
use std::sync::Arc;

/// A chunk is split when it has more entries than this.
const CHUNK: usize = 512;

/// Entries in the order of their keys, and within a key in the order of insertion. A clone copies a pointer for each
/// chunk, and a change copies at most one chunk.
#[derive(Clone)]
pub struct SharedList<K, V> {
    /// None is empty.
    chunks: VecDeque<Arc<Vec<(K, V)>>>,
    len: usize,
}

impl<K, V> Default for SharedList<K, V> {
    fn default() -> Self {
        Self { chunks: VecDeque::new(), len: 0 }
    }
}

impl<K: Ord + Copy, V: Copy> SharedList<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &(K, V)> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    pub fn insert(&mut self, key: K, value: V) {
        let index = self.chunks.partition_point(|chunk| chunk[0].0 <= key).saturating_sub(1);
        if self.chunks.is_empty() {
            self.chunks.push_back(Arc::default());
        }
        let chunk = Arc::make_mut(&mut self.chunks[index]);
        chunk.insert(chunk.partition_point(|(each, _)| *each <= key), (key, value));
        if chunk.len() > CHUNK {
            let later = chunk.split_off(CHUNK / 2);
            chunk.shrink_to_fit();
            self.chunks.insert(index + 1, later.into());
        }
        self.len += 1;
    }

    /// The chunk and the place in it of the first entry whose key is not below `key`.
    fn locate(&self, key: K) -> Option<(usize, usize)> {
        let index = self.chunks.partition_point(|chunk| chunk[chunk.len() - 1].0 < key);
        Some((index, self.chunks.get(index)?.partition_point(|(each, _)| *each < key)))
    }

    /// The least key that is not below `key`.
    pub fn key_from(&self, key: K) -> Option<K> {
        self.locate(key).map(|(index, place)| self.chunks[index][place].0)
    }

    /// The values of a key.
    pub fn get(&self, key: K) -> impl Iterator<Item = &V> {
        let (index, start) = self.locate(key).unwrap_or((self.chunks.len(), 0));
        let later = self.chunks.range(index..).flat_map(|chunk| chunk.iter()).skip(start);
        later.take_while(move |(each, _)| *each == key).map(|(_, value)| value)
    }

    /// Removes the entries of a key, and returns their values.
    pub fn remove(&mut self, key: K) -> Vec<V> {
        let mut values = Vec::new();
        while let Some((index, start)) = self.locate(key).filter(|(index, start)| self.chunks[*index][*start].0 == key)
        {
            let chunk = Arc::make_mut(&mut self.chunks[index]);
            let end = chunk.partition_point(|(each, _)| *each <= key);
            values.extend(chunk.drain(start..end).map(|(_, value)| value));
            if chunk.is_empty() {
                self.chunks.remove(index);
            }
        }
        self.len -= values.len();
        values
    }
}
