//! Sums pages into segments and segments into systems, in the order of `total_particles.comp`.

use bytemuck::Zeroable;

use crate::physics::{self, KindTables, PAGES_PER_SEGMENT, ParticleGroup, ParticleTotal};
use crate::simd::Scalar;

const RUN: usize = PAGES_PER_SEGMENT as usize;

pub fn sum_system(tables: &mut KindTables, slot: usize) {
    let system = &tables.particle_systems[slot];
    let pages = system.pages();
    let segments = system.segments();
    let stride = system.stride() as usize;
    let pages = &mut tables.particle_pages[pages.start as usize..pages.end as usize];
    let segments = &mut tables.particle_segments[segments.start as usize..segments.end as usize];
    for (segment, pages) in segments.iter_mut().zip(pages.chunks_mut(RUN * stride)) {
        segment.total = sum(pages, stride);
    }
    tables.system_states[slot].total = sum(segments, 1);
}

/// Sums the groups, and sets each one's `alive_before`.
fn sum(groups: &mut [ParticleGroup], stride: usize) -> ParticleTotal {
    let mut alive = 0;
    for group in groups.iter_mut().step_by(stride) {
        group.alive_before = alive;
        alive += group.total.alive;
    }
    let runs = groups.chunks(RUN * stride).map(|run| by_halves(run, stride));
    runs.fold(ParticleTotal::zeroed(), |sum, run| physics::total_of_both::<Scalar>(&sum, &run))
}

/// A workgroup's reduction by halving, which ends with the sum of the even elements plus that of the odd ones.
fn by_halves(groups: &[ParticleGroup], stride: usize) -> ParticleTotal {
    match groups.get(stride..) {
        Some(odd) if !odd.is_empty() => {
            physics::total_of_both::<Scalar>(&by_halves(groups, 2 * stride), &by_halves(odd, 2 * stride))
        }
        _ => groups[0].total,
    }
}
