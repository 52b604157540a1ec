//! Measuring the memory that kernels reach; see `src/vulkan/meter.rs`.

use crate::Stage;
use crate::physics::Table;
use crate::vulkan::faults::{Instrument, SEAMS};
pub use crate::vulkan::meter::SECTOR_BYTES;
use crate::vulkan::meter::{READINGS, Reading};

/// What one dispatch has read and written of one table, in bytes.
pub struct Traffic {
    /// None outside a step, and on a device without timestamps.
    pub stage: Option<Stage>,
    pub kernel: &'static str,
    pub table: &'static str,
    pub read: u64,
    pub written: u64,
}

/// Meters this thread's kernels during `work`, which must open the devices that it uses and drop them.
pub fn metered<T>(instrument: Instrument, work: impl FnOnce() -> T) -> T {
    SEAMS.with_borrow_mut(|seams| seams.instrument = Some(instrument));
    let result = work();
    SEAMS.with_borrow_mut(|seams| seams.instrument = None);
    READINGS.take();
    result
}

/// The traffic of the dispatches since the last call, all of which must have run.
pub fn take_traffic() -> Vec<Traffic> {
    READINGS.take().iter().flat_map(traffic_of).collect()
}

fn traffic_of(reading: &Reading) -> impl Iterator<Item = Traffic> {
    reading.code.bindings.iter().enumerate().filter_map(|(index, binding)| {
        let table = Table::ALL.get(binding.source)?.info().name;
        let [read, written] = reading.bytes(index);
        let stage = reading.label.map(|label| Stage::ALL[label]);
        Some(Traffic { stage, kernel: reading.code.name, table, read, written })
    })
}
