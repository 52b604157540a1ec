//! Reading back the contacts of chosen bodies.

use super::kernels::{self, items};
use super::storage::Storage;
use crate::Result;
use crate::physics::{ContactReport, Per, Table};
use crate::vulkan::{KernelCall, Recorder, SharedBuffer};

/// The state's tables of pairs and contacts, each with its counterpart in the sleeping set.
const SLEEPING_TWINS: [[Table; 2]; 6] = [
    [Table::Pairs, Table::SleepingPairs],
    [Table::PointContacts, Table::SleepingPointContacts],
    [Table::PointManifolds, Table::SleepingPointManifolds],
    [Table::ManifoldHeaders, Table::SleepingManifoldHeaders],
    [Table::ManifoldOrigins, Table::SleepingManifoldOrigins],
    [Table::ManifoldPoints, Table::SleepingManifoldPoints],
];

/// Runs a kernel for each of the state's pairs, and then with `true` for each of the sleeping set's, in their place.
pub fn dispatch_over_pairs<Call: Into<KernelCall>>(
    recorder: &mut Recorder,
    storage: &Storage,
    call: impl Fn(bool) -> Call,
) -> Result<()> {
    recorder.dispatch(call(false), items(storage.capacities[Per::Pair]))?;
    if storage.has_sleeping_set() {
        SLEEPING_TWINS.into_iter().for_each(|[state, sleeping]| recorder.bind(state, storage.get(sleeping)));
        recorder.dispatch(call(true), items(storage.capacities[Per::SleepingPair]))?;
        storage.bind(recorder);
    }
    Ok(())
}

/// It can be read once its commands have completed.
pub struct GatheredContacts {
    count: SharedBuffer,
    records: SharedBuffer,
    room: u32,
}

impl GatheredContacts {
    /// `bodies` is one slot or more, ascending. It has room for `most` contacts, or for all if those are fewer.
    pub fn record(recorder: &mut Recorder, storage: &Storage, bodies: &[u32], most: u32) -> Result<Self> {
        let room = most.min(storage.capacities[Per::PointContact].saturating_add(storage.capacities[Per::Manifold]));
        let records = recorder.sparse_readback_buffer(Table::GatheredContacts.bytes(room))?;
        let count = recorder.temporary(Table::GatheredCount.bytes(1))?;
        let slots = recorder.stage(bodies)?;
        recorder.zero_from(&count, 0);
        storage.bind(recorder);
        recorder.bind(Table::GatheredContacts, &records);
        recorder.bind(Table::GatheredCount, &count);
        recorder.bind(Table::GatheredSlots, &slots);
        let gather = |of_sleepers| kernels::GatherContacts { count: bodies.len() as u32, room, of_sleepers };
        dispatch_over_pairs(recorder, storage, gather)?;
        Ok(Self { count: recorder.download(&count, Table::GatheredCount.bytes(1))?, records, room })
    }

    /// How many there were, with or without room.
    pub fn found(&self) -> u32 {
        self.count.read(1)[0]
    }

    /// Those that there was room for, in no order.
    pub fn reports(&self) -> &[ContactReport] {
        self.records.read(self.found().min(self.room) as usize)
    }
}
