//! The plain data that both backends step and hand over, and the order in which they step it.

mod clock;
pub mod compare;
mod contacts;
mod counts;
mod edits;
mod frozen;
mod scene;
mod schedule;
pub mod sections;
mod statistics;

pub use clock::{Clock, MAX_STRETCHES, StepRequest, Tick};
pub use compare::Difference;
pub use counts::WorldCounts;
pub use edits::{BodyChange, EditBatch, RecordWrites, WriteStarts};
pub use frozen::{Frozen, PagePairs, Runs, SORTS, slots_of_run};
pub use schedule::Phase;
pub use statistics::{Stats, statistics};

use crate::Error;
use crate::physics::{ContactCache, HostTables, KindTables, Scene, Table};

/// Everything that passes from one backend to the other.
#[derive(Clone, Default)]
pub struct State {
    pub scene: Scene,
    pub contacts: ContactCache,
    pub kinds: KindTables,
}

impl State {
    pub fn tables() -> impl Iterator<Item = Table> {
        [Scene::TABLES, ContactCache::TABLES, KindTables::TABLES].into_iter().flatten().copied()
    }

    /// Each table, with all its words.
    pub fn columns(&self) -> impl Iterator<Item = (Table, &[u32])> {
        self.scene.columns().chain(self.contacts.columns()).chain(self.kinds.columns())
    }
}

/// A step found more pairs than its limit, and changed nothing.
#[derive(Clone, Copy, Debug)]
pub struct TooManyPairs {
    pub limit: u32,
}

impl From<TooManyPairs> for Error {
    fn from(TooManyPairs { limit }: TooManyPairs) -> Self {
        Self::TooManyPairs { limit }
    }
}
