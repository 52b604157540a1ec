//! Applies a batch of edits on the device: slots in parallel, and each slot's edits in order.

use super::kernels::{Kernel, Slot};
use super::memory::SharedBuffer;
use super::recorder::{Recorder, Size};
use crate::Result;
use crate::physics::Edit;
use crate::state::Row;

/// Keeps a dispatch's edits within any device's largest buffer.
const EDITS_PER_DISPATCH: usize = 1 << 18;
/// Bounds one invocation's loop, for the sake of watchdogs and of drivers that cut loops short.
const EDITS_PER_INVOCATION: usize = 1024;

pub fn record(recorder: &mut Recorder, edits: &[Edit]) -> Result<()> {
    let target = |edit: &Edit| (edit.table(), edit.slot);
    for chunk in edits.chunks(EDITS_PER_DISPATCH) {
        let mut order: Vec<&Edit> = chunk.iter().collect();
        order.sort_by_key(|edit| target(edit));
        let mut runs: Vec<&[&Edit]> = order.chunk_by(|a, b| target(a) == target(b)).collect();
        while !runs.is_empty() {
            let (mut sorted, mut starts) = (Vec::<Edit>::new(), vec![0]);
            runs.retain_mut(|run| {
                let (now, later) = run.split_at(run.len().min(EDITS_PER_INVOCATION));
                sorted.extend(now.iter().copied());
                starts.push(sorted.len() as u32);
                *run = later;
                !later.is_empty()
            });
            let staged = [recorder.stage(&sorted)?, recorder.stage(&starts)?];
            recorder.bind(Slot::Edits, &staged[0]);
            recorder.bind(Slot::Indices, &staged[1]);
            let count = starts.len() as u32 - 1;
            recorder.dispatch(Kernel::ApplyEdits, Size::Items(count), [count])?;
        }
    }
    Ok(())
}

pub fn write_geometry(recorder: &mut Recorder, geometry: &SharedBuffer, place: u32, rows: &[Row]) -> Result<()> {
    let (staged, words) = (recorder.stage(rows)?, 4 * rows.len() as u32);
    recorder.bind(Slot::Indices, &staged);
    recorder.bind(Slot::Words, geometry);
    recorder.dispatch(Kernel::WriteGeometry, Size::Items(words), [4 * place, words])
}
