//! The state at a place in the journal, for a snapshot that nothing waits for.

use super::event_tracker::TouchingPair;
use crate::physics::{ContactCache, KindTables, Scene};
use crate::state::{Clock, Frozen};

#[allow(clippy::large_enum_variant)]
pub enum CapturedState {
    Frozen(Frozen),
    /// From a device, with its contacts in no order.
    Whole(Scene, ContactCache),
}

pub struct Captured {
    pub clock: Clock,
    pub state: CapturedState,
    pub kind_tables: KindTables,
    pub touching: Vec<TouchingPair>,
}
