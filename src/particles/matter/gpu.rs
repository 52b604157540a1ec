//! Liquids and grains on the device. See `shaders/shared/device/matter.glsl`.

use crate::Result;
use crate::gpu::Storage;
use crate::gpu::kernels::{self, items};
use crate::particles::gpu::{for_each_chunk, for_each_page};
use crate::physics::{self, GRIPS_PER_GRAIN, LISTED_NEIGHBOURS, Lengths, MAX_WALLS, ParticleFlags, Per, Table};
use crate::simd::Scalar;
use crate::state::Phase;
use crate::vulkan::Recorder;

/// Sets the lengths of the scratch tables, for systems that have this capacity and these flags among them.
pub fn count_records(capacity: u32, flags: ParticleFlags, lengths: &mut Lengths) {
    let rows_if = |kind: ParticleFlags, rows: u32| if flags.contains(kind) { rows * capacity } else { 0 };
    lengths[Per::Matter] = capacity;
    lengths[Per::Bucket] = 1 << physics::bucket_bits_for::<Scalar>(capacity);
    lengths[Per::Wall] = MAX_WALLS * capacity;
    lengths[Per::Neighbour] = rows_if(ParticleFlags::LIQUID, LISTED_NEIGHBOURS);
    lengths[Per::GrainContact] = rows_if(ParticleFlags::GRAINS, GRIPS_PER_GRAIN);
}

pub fn record(phase: Phase, recorder: &mut Recorder, storage: &Storage) -> Result<()> {
    let particles = items(storage.lengths[Per::Matter]);
    match phase {
        Phase::Materials => {
            recorder.zero_from(storage.get(Table::MatterTotals), 0);
            for_each_page(recorder, storage, |first_page, pages| kernels::GatherMatter { first_page, pages }.into())?;
            recorder.dispatch(kernels::WakeByMatter, particles)
        }
        Phase::Couple { .. } => {
            recorder.dispatch(kernels::CountBuckets, particles)?;
            recorder.dispatch(kernels::AllotBuckets, items(storage.lengths[Per::Bucket]))?;
            recorder.dispatch(kernels::SortMatter, particles)?;
            recorder.dispatch(kernels::ListNeighbours, particles)?;
            recorder.dispatch(kernels::ListWalls, particles)
        }
        Phase::Flow { is_last } => {
            recorder.dispatch(kernels::PressMatter, particles)?;
            recorder.dispatch(kernels::MoveMatter { is_last }, particles)?;
            if is_last { recorder.dispatch(kernels::SweepMatter, particles) } else { Ok(()) }
        }
        Phase::End => for_each_chunk(recorder, storage, |first_page, pages| {
            (kernels::StoreMatter { first_page, pages }.into(), particles)
        }),
        _ => Ok(()),
    }
}
