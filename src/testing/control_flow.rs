//! Runs the translator's test functions on either backend.

use crate::gpu::{kernels, self_test};
use crate::simd::{Lanes, WithLanes, lane_words, vectorized, words_from};
use crate::{GpuPhysics, Result, SimdWidth, physics};

/// What the two functions of `control_flow.glsl` return for each seed.
pub struct ControlFlow {
    pub masked: Vec<u32>,
    pub branching: Vec<u32>,
}

impl ControlFlow {
    pub fn on_gpu(gpu: &GpuPhysics, seeds: u32) -> Result<Self> {
        let kernel = kernels::TestControlFlow { seeds }.into();
        let answers = self_test::answers(&mut gpu.resource_pool(), kernel, seeds, 2)?;
        let (masked, branching) = answers.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
        Ok(Self { masked, branching })
    }

    pub fn on_cpu(width: SimdWidth, seeds: u32) -> Self {
        Self { masked: width.dispatch(Masked { seeds }), branching: (0..seeds).map(physics::flow_branching).collect() }
    }
}

struct Masked {
    seeds: u32,
}

impl WithLanes for Masked {
    type Output = Vec<u32>;

    fn run<L: Lanes>(self) -> Vec<u32> {
        let mut results = Vec::new();
        for first in (0..self.seeds).step_by(L::WIDTH) {
            let wide = vectorized!(L, { physics::flow_masked::<L>(words_from::<L>(|lane| first + lane as u32)) });
            results.extend(lane_words::<L>(&wide));
        }
        results
    }
}
