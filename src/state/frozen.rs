//! The rigid bodies and their contacts at one moment, in runs of slots that successive snapshots share.

use std::ops::Range;
use std::sync::Arc;

use crate::common::SharedVec;
use crate::physics::{
    Aabb, ContactCache, DirtySet, HostTables, Lengths, ManifoldContact, Pair, Per, PointContact, RUN, RunBits, Scene,
    Table,
};

/// Something for each run of slots that has anything.
pub struct Runs<T: ?Sized>(SharedVec<Option<Arc<T>>, 32>);

impl<T: ?Sized> Default for Runs<T> {
    fn default() -> Self {
        Self(SharedVec::default())
    }
}

impl<T: ?Sized> Clone for Runs<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> Runs<T> {
    fn shared(&self, run: usize) -> Option<&Arc<T>> {
        self.0.get(run)?.as_ref()
    }

    pub fn get(&self, run: usize) -> Option<&T> {
        self.shared(run).map(Arc::as_ref)
    }

    pub fn set(&mut self, run: usize, contents: Option<Arc<T>>) {
        if contents.is_some() || self.shared(run).is_some() {
            self.0.grow(run + 1, None);
            self.0[run] = contents;
        }
    }

    /// Adds to `runs` those that the two do not share.
    pub fn add_unshared(&self, other: &Self, runs: &mut DirtySet) {
        let address = |of: &Self, run| of.shared(run).map(|contents| Arc::as_ptr(contents).addr());
        let unshared = self.0.unshared(&other.0).filter(|run| address(self, *run) != address(other, *run));
        unshared.for_each(|run| runs.insert(run));
    }

    fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.0.iter().enumerate().filter_map(|(run, contents)| Some((run, contents.as_deref()?)))
    }
}

/// The slots of a run, in a table of this length.
pub fn slots_of_run(run: usize, length: usize) -> Range<usize> {
    length.min(run * RUN)..length.min((run + 1) * RUN)
}

/// The pairs whose first collider is in one run. Each list is in the order of `Pair::key`.
#[derive(Default)]
pub struct PagePairs {
    pub apart: Vec<Pair>,
    pub points: Vec<PointContact>,
    pub manifolds: Vec<ManifoldContact>,
}

impl PagePairs {
    pub fn has_bits_of(&self, other: &Self) -> bool {
        fn words(pairs: &PagePairs) -> [&[u32]; 3] {
            use bytemuck::cast_slice;
            [cast_slice(&pairs.apart), cast_slice(&pairs.points), cast_slice(&pairs.manifolds)]
        }
        words(self) == words(other)
    }
}

/// The scene's records for one sort of slot. A run has its words of each table in turn, and slots past its end are
/// blank.
#[derive(Clone)]
pub struct Records {
    per: Per,
    pub runs: Runs<[u32]>,
}

impl Records {
    fn tables(&self) -> impl Iterator<Item = Table> {
        Scene::TABLES.iter().copied().filter(|table| table.info().per == self.per)
    }

    /// Each table, with the words that a run has of it.
    fn columns(&self, run: usize) -> impl Iterator<Item = (Table, &[u32])> {
        let mut words = self.runs.get(run).unwrap_or_default();
        let slots = words.len() / self.tables().map(Table::record_words).sum::<usize>();
        self.tables().filter_map(move |table| Some((table, words.split_off(..slots * table.record_words())?)))
    }

    pub fn save(&mut self, run: usize, scene: &Scene) {
        let parts: Vec<&[u32]> = self.tables().map(|table| live_words(scene, table, run)).collect();
        self.runs.set(run, Some(parts.concat()).filter(|words| !words.is_empty()).map(Into::into));
    }

    /// The slots of a run whose records in the scene are not these.
    pub fn differences(&self, run: usize, scene: &Scene) -> RunBits {
        let mut differing = 0;
        for (table, saved) in self.columns(run) {
            let (live, size) = (live_words(scene, table, run), table.record_words());
            if live != saved {
                let mut saved = saved.chunks(size);
                for (place, record) in live.chunks(size).enumerate() {
                    let is_same =
                        saved.next().map_or_else(|| record.iter().all(|word| *word == 0), |own| own == record);
                    differing |= RunBits::from(!is_same) << place;
                }
            }
        }
        differing
    }

    /// Overwrites a run of the scene, as far as the scene reaches.
    pub fn restore(&self, run: usize, scene: &mut Scene) {
        for (table, saved) in self.columns(run) {
            let Some(words) = scene.column_mut(table).map(|column| column.words_mut()) else { continue };
            let range = words_of_run(table, run, words.len());
            let (kept, blank) = words[range.clone()].split_at_mut(saved.len().min(range.len()));
            kept.copy_from_slice(&saved[..kept.len()]);
            blank.fill(0);
        }
    }
}

/// Where a run lies in a table that has this many words.
fn words_of_run(table: Table, run: usize, words: usize) -> Range<usize> {
    let slots = slots_of_run(run, words / table.record_words());
    slots.start * table.record_words()..slots.end * table.record_words()
}

fn live_words(scene: &Scene, table: Table, run: usize) -> &[u32] {
    let words = scene.column(table).map_or(&[][..], |column| column.words());
    &words[words_of_run(table, run, words.len())]
}

/// A scene and its contact cache. Cloning it copies nothing.
#[derive(Clone)]
pub struct Frozen {
    pub lengths: Lengths,
    /// In the order of `SORTS`.
    pub records: [Records; SORTS.len()],
    pub fat_aabbs: Runs<[Aabb]>,
    /// Colliders that no step has seen have no fat AABB.
    pub fat_aabb_count: usize,
    pub pages: Runs<PagePairs>,
}

/// The sorts of slot that a scene has.
pub const SORTS: [Per; 5] = [Per::Body, Per::Collider, Per::Joint, Per::Controller, Per::Fitting];

impl Default for Frozen {
    fn default() -> Self {
        Self {
            lengths: Lengths::default(),
            records: SORTS.map(|per| Records { per, runs: Runs::default() }),
            fat_aabbs: Runs::default(),
            fat_aabb_count: 0,
            pages: Runs::default(),
        }
    }
}

impl Frozen {
    /// The whole tables, with the contacts sorted.
    pub fn thaw(&self) -> (Scene, ContactCache) {
        let mut scene = Scene::default();
        for records in &self.records {
            scene.resize(records.per, self.lengths[records.per] as usize);
            records.runs.iter().for_each(|(run, _)| records.restore(run, &mut scene));
        }
        let mut fat_aabbs = vec![bytemuck::Zeroable::zeroed(); self.fat_aabb_count];
        for (run, aabbs) in self.fat_aabbs.iter() {
            fat_aabbs[run * RUN..][..aabbs.len()].copy_from_slice(aabbs);
        }
        let pages = || self.pages.iter().map(|(_, page)| page);
        let apart = pages().flat_map(|page| &page.apart).copied().collect();
        let points = pages().flat_map(|page| &page.points).copied().collect();
        let manifolds: Vec<_> = pages().flat_map(|page| &page.manifolds).copied().collect();
        (scene, ContactCache::new(fat_aabbs, apart, points, &manifolds))
    }
}
