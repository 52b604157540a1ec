//! Keeps the GPU benchmark's count of bytes true to the layouts, and within its budget.

use benchmarks::gpu::traffic;
use scenes::{DT, Scene};
use vulkan_physics::{Stage, World, testing};

#[test]
fn counted_sizes_are_those_of_the_buffers() {
    let tiny = ["pairs", "point_normal_impulses", "point_frictions", "manifold_radii"];
    let small = [
        "poses",
        "velocities",
        "solver_motions",
        "substep_forces",
        "body_deltas",
        "body_colours",
        "fat_aabbs",
        "moving_leaves",
        "point_contacts",
        "point_manifolds",
        "point_axes",
        "point_arms",
        "manifold_couplings",
    ];
    let large = [
        "body_properties",
        "colliders",
        "world_colliders",
        "manifold_headers",
        "manifold_origins",
        "manifold_points",
        "manifold_frames",
        "manifold_anchors",
        "manifold_solver_states",
    ];
    for (tables, counted) in [(&tiny[..], traffic::TINY), (&small, traffic::SMALL), (&large, traffic::LARGE)] {
        for table in tables {
            assert_eq!(testing::record_size(table), Some(counted), "{table}");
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
