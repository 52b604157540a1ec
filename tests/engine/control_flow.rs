//! Branches and loops mean the same in a shader and in its translation to Rust.

use std::collections::HashSet;

use testkit::device;
use vulkan_physics::SimdWidth;
use vulkan_physics::testing::ControlFlow;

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
    }
}
