//! Checks a driver's arithmetic against the CPU's.

use std::sync::Arc;

use super::device::Device;
use super::kernels::{Kernel, Slot};
use super::recorder::Size;
use super::workspace::Workshop;
use crate::simd::Scalar;
use crate::{Profile, Result, physics};

/// Runs a kernel that writes `words_each` words for each of `seeds` seeds.
fn run(device: &Arc<Device>, kernel: Kernel, seeds: u32, words_each: u32) -> Result<Vec<u32>> {
    let mut workshop = Workshop::on(device);
    let mut recorder = workshop.recorder();
    let words = recorder.inbox(u64::from(4 * seeds * words_each))?;
    recorder.bind(Slot::Words, &words);
    recorder.dispatch(kernel, Size::Items(seeds), [seeds])?;
    let recorded = recorder.finish()?;
    workshop.run(recorded, &mut Profile::default())?;
    Ok(words.read((seeds * words_each) as usize).to_vec())
}

pub fn is_bit_exact(device: &Arc<Device>) -> Result<bool> {
    const SEEDS: u32 = 1024;
    Ok(run(device, Kernel::SelfTest, SEEDS, 1)?.into_iter().eq((0..SEEDS).map(physics::known_answer::<Scalar>)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SimdWidth;
    use crate::simd::{Lanes, WithLanes, lane_words, vectorized, words_from};

    const SEEDS: u32 = 4096;

    struct Masked;

    impl WithLanes for Masked {
        type Output = Vec<u32>;

        fn run<L: Lanes>(self) -> Vec<u32> {
            let mut results = Vec::new();
            for first in (0..SEEDS).step_by(L::WIDTH) {
                let wide = vectorized!(L, { physics::flow_masked::<L>(words_from::<L>(|lane| first + lane as u32)) });
                results.extend(lane_words::<L>(&wide));
            }
            results
        }
    }

    #[test]
    fn translated_control_flow_matches_the_shader() {
        let gpu = crate::testing::gpu();
        assert!(gpu.is_bit_exact());
        let words = run(&gpu.device, Kernel::TestControlFlow, SEEDS, 2).unwrap();
        let (masked, branching): (Vec<u32>, Vec<u32>) = words.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
        assert!(masked.iter().collect::<std::collections::HashSet<_>>().len() > 4000);
        assert_eq!(branching, (0..SEEDS).map(physics::flow_branching).collect::<Vec<_>>());
        for width in SimdWidth::available() {
            assert_eq!(width.dispatch(Masked), masked, "{width:?}");
        }
    }
}
