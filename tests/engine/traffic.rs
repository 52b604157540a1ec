//! Keeps the GPU benchmark's count of bytes true to the layouts, and within its budget.

use benchmarks::gpu::traffic;
use scenes::{DT, Scene};
use vulkan_physics::{Stage, World, testing};

#[test]
fn counted_sizes_are_those_of_the_buffers() {
    for (records, counted) in testing::record_sizes().into_iter().zip([traffic::TINY, traffic::SMALL, traffic::LARGE]) {
        assert!(!records.is_empty());
        for (name, size) in records {
            assert_eq!(size, counted, "{name}");
        }
    }
}

#[test]
fn step_of_a_settled_sphere_pile_moves_under_16_kilobytes_a_body() {
    let mut world = World::cpu(scenes::config()).unwrap();
    let bodies = Scene::SpherePile.layout(10_000).add_to(&mut world).unwrap().len();
    world.step_many(DT, 300).unwrap();
    let bytes_a_body = |stage: &Stage| traffic::bytes(*stage, bodies, &world.profile()) / bodies as u64;
    let by_stage: Vec<u64> = Stage::ALL.iter().map(bytes_a_body).collect();
    assert!(by_stage.iter().sum::<u64>() <= 16_000, "{by_stage:?}");
}
