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

/// The results of `control_flow.glsl` for each seed: the masked form, then the branching one.
#[cfg(feature = "testing")]
pub fn control_flow(gpu: &super::GpuPhysics, seeds: u32) -> Result<Vec<u32>> {
    run(&gpu.device, Kernel::TestControlFlow, seeds, 2)
}
