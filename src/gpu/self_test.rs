//! Checks a driver's arithmetic against the CPU's.

use std::sync::Arc;

use super::kernels::{self, items};
use crate::Result;
use crate::physics::{self, Table};
use crate::simd::Scalar;
use crate::vulkan::{Device, KernelCall, ResourcePool, Usage};

/// Runs a kernel that writes `words_each` answers for each of `seeds` seeds.
pub fn answers(resources: &mut ResourcePool, kernel: KernelCall, seeds: u32, words_each: u32) -> Result<Vec<u32>> {
    let mut recorder = resources.recorder();
    let answers = recorder.readback_buffer(Table::Answers.bytes(seeds * words_each))?;
    recorder.bind(Table::Answers, &answers);
    recorder.dispatch(kernel, items(seeds))?;
    let recorded = recorder.finish()?;
    resources.run(recorded, &mut Usage::default())?;
    Ok(answers.read((seeds * words_each) as usize).to_vec())
}

pub fn is_bit_exact(device: &Arc<Device>) -> Result<bool> {
    const SEEDS: u32 = 1024;
    let found = answers(&mut ResourcePool::new(device), kernels::SelfTest { seeds: SEEDS }.into(), SEEDS, 1)?;
    Ok(found.into_iter().eq((0..SEEDS).map(physics::known_answer::<Scalar>)))
}
