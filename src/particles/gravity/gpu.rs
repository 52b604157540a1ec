//! Mutual gravity on the device. See `shaders/shared/device/gravity.glsl`.

use std::mem::offset_of;

use crate::Result;
use crate::gpu::kernels::{self, groups, items};
use crate::gpu::sort::{self, Planned};
use crate::gpu::{Storage, tree};
use crate::particles::gpu::for_each_page;
use crate::physics::{
    self, DISPATCHES_PER_SORT, FEW_STARS, Lengths, PYRAMID_FAN, Per, STAR_KEY_WORDS, SortDispatch, StarTotals, Table,
};
use crate::simd::Scalar;
use crate::state::Phase;
use crate::vulkan::Recorder;

/// Sets the lengths of the scratch tables, for up to this many numbers. That of the systems must be set already.
pub fn count_records(numbers: u32, lengths: &mut Lengths) {
    lengths[Per::Star] = numbers;
    lengths[Per::StarNode] = 2 * numbers;
    lengths[Per::StarCell] = tree::pyramid_cells(numbers);
    lengths[Per::StarSystem] = lengths[Per::ParticleSystem];
    lengths[Per::StarDispatch] = DISPATCHES_PER_SORT;
    lengths.raise(Per::SortItem, numbers);
}

pub fn record(phase: Phase, recorder: &mut Recorder, storage: &Storage, pulls_bodies: bool) -> Result<()> {
    match phase {
        Phase::Materials => pull(recorder, storage, pulls_bodies),
        Phase::Couple { .. } if pulls_bodies => {
            recorder.dispatch(kernels::KickBodyStars, items(storage.lengths[Per::Body]))
        }
        _ => Ok(()),
    }
}

fn pull(recorder: &mut Recorder, storage: &Storage, pulls_bodies: bool) -> Result<()> {
    let most = storage.lengths[Per::Star];
    let planned = Planned {
        counts: storage.get(Table::StarTotals),
        count_word: (offset_of!(StarTotals, numbers) / 4) as u32,
        dispatches: storage.get(Table::StarDispatches),
        first_dispatch: 0,
    };
    let stars = planned.size(SortDispatch::Items.word());

    recorder.dispatch(kernels::PlanStars { systems: storage.lengths[Per::ParticleSystem] }, groups(1))?;
    for_each_page(recorder, storage, |first_page, pages| kernels::GatherParticleStars { first_page, pages }.into())?;
    if pulls_bodies {
        recorder.dispatch(kernels::GatherBodyStars, items(storage.lengths[Per::Body]))?;
    }
    let to_spare = sort::input_table(most, Table::SortItems) == Table::SortSpare;
    for word in 0..STAR_KEY_WORDS {
        recorder.dispatch(kernels::MakeStarKeys { word, to_spare }, stars)?;
        sort::sort(recorder, storage, &planned, most, Table::SortItems)?;
    }
    recorder.dispatch(kernels::OrderStars, stars)?;
    if most > FEW_STARS {
        for level in 1..=most.ilog(PYRAMID_FAN) {
            recorder
                .dispatch(kernels::BuildStarPyramid { level }, items(physics::whole_cells::<Scalar>(most, level)))?;
        }
        recorder.dispatch(kernels::BuildStarNodes, stars)?;
    }
    recorder.dispatch(kernels::PullStars, stars)?;
    for_each_page(recorder, storage, |first_page, pages| kernels::KickParticleStars { first_page, pages }.into())
}
