//! Runs the translator's test functions on either backend.

use crate::gpu::{kernels, self_test};
use crate::simd::{Lanes, WithLanes, lane_words, vectorized, words_from};
use crate::{GpuPhysics, Result, SimdWidth, physics};

/// What the functions of `control_flow.glsl` return for each seed.
pub struct ControlFlow {
    pub masked: Vec<u32>,
    pub branching: Vec<u32>,
    pub diverging: Vec<u32>,
}

impl ControlFlow {
    pub fn on_gpu(gpu: &GpuPhysics, seeds: u32) -> Result<Self> {
        let kernel = kernels::TestControlFlow { seeds }.into();
        let answers = self_test::answers(&mut gpu.resource_pool(), kernel, seeds, 3)?;
        let [masked, branching, diverging] = [0, 1, 2].map(|at| answers.chunks(3).map(|each| each[at]).collect());
        Ok(Self { masked, branching, diverging })
    }

    pub fn on_cpu(width: SimdWidth, seeds: u32) -> Self {
        width.dispatch(Seeds(seeds))
    }
}

struct Seeds(u32);

impl WithLanes for Seeds {
    type Output = ControlFlow;

    fn run<L: Lanes>(self) -> ControlFlow {
        let (mut masked, mut diverging) = (Vec::new(), Vec::new());
        for first in (0..self.0).step_by(L::WIDTH) {
            vectorized!(L, {
                let seeds = words_from::<L>(|lane| first + lane as u32);
                masked.extend(lane_words::<L>(&physics::flow_masked::<L>(seeds)));
                diverging.extend(lane_words::<L>(&physics::flow_diverging_in_lanes::<L>(L::splat_mask(true), seeds)));
            });
        }
        ControlFlow { masked, branching: (0..self.0).map(physics::flow_branching).collect(), diverging }
    }
}
