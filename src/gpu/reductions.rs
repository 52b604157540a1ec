//! Small readings of the bodies that kernels make for the host.

use super::kernels::{self, items};
use super::storage::Storage;
use crate::Result;
use crate::physics::{GROUP_SIZE, Per, Table};
use crate::vulkan::{KernelCall, Recorder, SharedBuffer};

/// Copies out the motions of some bodies, which the returned buffer will hold in their order.
pub fn gather_motions(recorder: &mut Recorder, slots: &[u32]) -> Result<SharedBuffer> {
    gather(recorder, slots, Table::GatheredMotions, kernels::GatherMotions { count: slots.len() as u32 })
}

/// The same for controllers' states.
pub fn gather_controller_states(recorder: &mut Recorder, slots: &[u32]) -> Result<SharedBuffer> {
    let kernel = kernels::GatherControllerStates { count: slots.len() as u32 };
    gather(recorder, slots, Table::GatheredControllerStates, kernel)
}

fn gather(recorder: &mut Recorder, slots: &[u32], into: Table, kernel: impl Into<KernelCall>) -> Result<SharedBuffer> {
    let count = slots.len() as u32;
    let staged = recorder.stage(slots)?;
    let records = recorder.readback_buffer(into.bytes(count))?;
    recorder.bind(Table::GatheredSlots, &staged);
    recorder.bind(into, &records);
    recorder.dispatch(kernel, items(count))?;
    Ok(records)
}

/// Reduces all bodies to one `Statistics`, which the returned buffer will hold.
pub fn sum_statistics(recorder: &mut Recorder, storage: &Storage) -> Result<SharedBuffer> {
    let mut source = None;
    let mut count = storage.lengths[Per::Body].max(1);
    loop {
        let groups = count.div_ceil(GROUP_SIZE);
        let bytes = Table::StatisticsTarget.bytes(groups);
        let target = if groups == 1 { recorder.readback_buffer(bytes)? } else { recorder.temporary(bytes)? };
        recorder.bind(Table::StatisticsSource, source.as_ref().unwrap_or(storage.placeholder()));
        recorder.bind(Table::StatisticsTarget, &target);
        recorder.dispatch(kernels::SumStatistics { count, of_bodies: source.is_none() }, items(count))?;
        if groups == 1 {
            return Ok(target);
        }
        source = Some(target);
        count = groups;
    }
}
