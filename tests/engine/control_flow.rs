//! Branches and loops mean the same in a shader and in its translation to Rust.

use std::collections::HashSet;

use testkit::device;
use vulkan_physics::SimdWidth;
use vulkan_physics::testing::{ControlFlow, results_of_four_lanes};

#[test]
fn translated_control_flow_matches_the_shader() {
    const SEEDS: u32 = 4096;
    let gpu = device::gpu();
    assert!(gpu.is_bit_exact());
    let shader = ControlFlow::on_gpu(&gpu, SEEDS).unwrap();
    assert!(shader.masked.iter().collect::<HashSet<_>>().len() > 4000);
    for width in SimdWidth::available() {
        let translated = ControlFlow::on_cpu(width, SEEDS);
        assert_eq!(translated.masked, shader.masked, "{width:?}");
        assert_eq!(translated.branching, shader.branching);
        assert_eq!(translated.diverging, shader.diverging, "{width:?}");
    }
}

#[test]
fn lanes_for_other_processors_agree_with_this_ones() {
    let samples = [0.0, -0.0, 1.0, -1.0, 0.1, -3e7, 1e-12, 1e15].map(f32::to_bits);
    for first in 0..64 {
        let words = [first % 8, first / 8].map(|start| [0, 1, 2, 3].map(|lane| samples[(start + lane) % 8]));
        let [own, portable] = results_of_four_lanes(words);
        assert_eq!(own, portable);
    }
}
