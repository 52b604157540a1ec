//! Soft bodies in recorded frames, and in the draw buffers.

use scenes::DT;
use testkit::embedding::Console;
use testkit::harness::assert_same;
use testkit::soft::{line, sampler};
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

#[test]
fn frames_with_edits_between_them_draw_what_blocking_steps_read() {
    let console = Console::new(GpuConfig::default());
    let config = WorldConfig::default().substeps(1).fine_steps(2);
    for on_gpu in [true, false] {
        let [mut recorded, mut blocking] = [3, 0].map(|in_flight| console.player(config.clone(), in_flight));
        recorded.world.set_gpu_enabled(on_gpu).unwrap();
        for player in [&mut recorded, &mut blocking] {
            sampler(&mut player.world, Vec3::ZERO);
            let ids = Vec::from_iter(player.world.soft_bodies().map(|body| body.id()));
            for frame in 0..5 {
                player
                    .world
                    .soft_body_mut(ids[0])
                    .unwrap()
                    .move_pins([(0, Vec3::new(-0.4, 0.5, 0.01 * frame as f32 - 0.4))])
                    .unwrap();
                if frame == 2 {
                    player.world.remove_soft_body(ids[1]).unwrap();
                    player.world.add_soft_body(SoftBody::rope(&line(Vec3::ONE, Vec3::Y, 90))).unwrap();
                    player.world.remove_soft_body(ids[3]).unwrap();
                }
                player.advance(1);
            }
        }
        let ids = Vec::from_iter(blocking.world.soft_bodies().map(|body| body.id()));
        let before = Vec::from_iter(ids.iter().map(|id| blocking.world.read_soft_body(*id).unwrap()));
        blocking.advance(1);
        let buffers = recorded.frame(FrameRequest::new(DT, 1).snapshot(true).read_awake(true));
        let [bodies, vertices, indices] =
            [buffers.soft_bodies, buffers.soft_vertices, buffers.soft_indices].map(|range| recorded.words(range));
        assert_eq!(bodies[3 * 12..][..5], [0; 5], "the slot that was emptied");
        for (id, before) in ids.into_iter().zip(before) {
            let state = blocking.world.read_soft_body(id).unwrap();
            let [count, instances, first_index, 0, 0] = recorded.words(buffers.soft_body_draw_command(id).unwrap())[..]
            else {
                panic!()
            };
            let drawn = &indices[first_index as usize..][..count as usize];
            assert!(instances == 1 && (drawn == state.triangles.as_flattened() || drawn.starts_with(&[0, 1, 1, 2])));
            let first_vertex = bodies[12 * id.slot() as usize + 5] as usize;
            for (vertex, words) in vertices.chunks(16).skip(first_vertex).take(state.positions.len()).enumerate() {
                let [position, previous, normal] =
                    [0, 4, 8].map(|at| Vec3::from([0, 1, 2].map(|axis| f32::from_bits(words[at + axis]))));
                assert_eq!(
                    [position, previous, normal],
                    [state.positions[vertex], before.positions[vertex], state.normals[vertex]]
                );
            }
        }
        assert_same(&mut recorded.world, &mut blocking.world);
        let captured = recorded.world.drain_snapshots().pop().unwrap();
        blocking.world.restore(&Snapshot::from_bytes(&captured.to_bytes()).unwrap()).unwrap();
        assert_same(&mut recorded.world, &mut blocking.world);
    }
}
