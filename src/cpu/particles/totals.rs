//! Sums pages into segments and segments into systems, in the order of `total_particles.comp`.

use bytemuck::Zeroable;

use crate::physics::{self, ParticleGroup, ParticleTotal};
use crate::simd::Scalar;
use crate::state::{PAGES_PER_SEGMENT, Particles};

const RUN: usize = PAGES_PER_SEGMENT as usize;

pub fn sum_system(particles: &mut Particles, slot: usize) {
    let system = &particles.systems[slot];
    let (pages, segments, stride) = (system.pages(), system.segments(), system.stride() as usize);
    let pages = &mut particles.pages[pages.start as usize..pages.end as usize];
    let segments = &mut particles.segments[segments.start as usize..segments.end as usize];
    for (segment, pages) in segments.iter_mut().zip(pages.chunks_mut(RUN * stride)) {
        segment.total = sum(pages, stride);
    }
    particles.states[slot].total = sum(segments, 1);
}

/// Also tells each group how many live in those before it.
fn sum(groups: &mut [ParticleGroup], stride: usize) -> ParticleTotal {
    let mut alive = 0;
    for group in groups.iter_mut().step_by(stride) {
        group.alive_before = alive;
        alive += group.total.alive;
    }
    let runs = groups.chunks(RUN * stride).map(|run| by_halves(run, stride));
    runs.fold(ParticleTotal::zeroed(), |sum, run| physics::total_of_both::<Scalar>(&sum, &run))
}

/// Adding the upper half to the lower, again and again, ends with the even places plus the odd ones.
fn by_halves(groups: &[ParticleGroup], stride: usize) -> ParticleTotal {
    match groups.get(stride..) {
        Some(odd) if !odd.is_empty() => {
            physics::total_of_both::<Scalar>(&by_halves(groups, 2 * stride), &by_halves(odd, 2 * stride))
        }
        _ => groups[0].total,
    }
}
