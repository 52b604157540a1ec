//! A frame's debug lines are those that the host traces, wherever the world is.

use scenes::{DT, GameScene, SceneSet};
use testkit::embedding::{Console, Player};
use testkit::harness::{assert_names, cube};
use testkit::{device, props};
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

/// The words of both ends, without the sign of any zero.
type Line = [[u32; 4]; 2];

fn line(ends: [(Vec3, u32); 2]) -> Line {
    ends.map(|(position, colour)| {
        let [x, y, z] = (position + 0.0).to_array().map(f32::to_bits);
        [x, y, z, colour]
    })
}

fn sorted(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_unstable();
    lines
}

fn traced(world: &mut World, lines: DebugLines) -> Vec<Line> {
    let end = |vertex: DebugVertex| (vertex.position, u32::from_le_bytes(vertex.colour));
    sorted(world.debug_lines(lines).unwrap().into_iter().map(|ends| line(ends.map(end))).collect())
}

/// What a frame's command draws, and how many lines it says were left out.
fn drawn(player: &mut Player, steps: u32, lines: DebugLines, blend: f32) -> (Vec<Line>, u32) {
    let buffers = player.frame(FrameRequest::new(DT, steps).debug_lines(lines, blend));
    let readback = player.frames.as_mut().unwrap().complete(0, &mut player.world).unwrap().unwrap();
    assert_eq!(readback.steps_owed, 0);
    let command = player.words(buffers.debug_line_draw_command().unwrap());
    assert_eq!(command[1..], [1, 0, 0]);
    let words = player.words(buffers.debug_vertices);
    let end = |[x, y, z, colour]: [u32; 4]| (Vec3::from([x, y, z].map(f32::from_bits)), colour);
    let all = words.as_chunks().0[..command[0] as usize].as_chunks().0.iter().map(|ends: &Line| line(ends.map(end)));
    (sorted(all.collect()), readback.debug_lines_left_out)
}

#[test]
fn frames_have_the_hosts_lines_on_both_backends_and_count_what_has_no_room() {
    // It tracks what is active, so that sleepers' contacts lie apart.
    let console = device::tuned(|tuning| tuning.least_idle = 0, || Console::new(GpuConfig::default()));
    let mut reference = World::cpu(GameScene::config()).unwrap();
    GameScene::Workshop.build(14, &mut reference).unwrap();
    let hull = Collider::cone(0.3, 0.4).scale(Vec3::new(1.0, -1.0, 2.0));
    reference.add_body(props::still(Vec3::new(-9.0, 0.4, 0.0), hull)).unwrap();
    let sleeper = reference.add_body(cube(Vec3::new(-9.0, 0.5, 5.0))).unwrap();
    reference.step_many(DT, 70).unwrap();
    assert!(reference.body(sleeper).unwrap().is_sleeping());
    let snapshot = reference.snapshot().unwrap();
    reference.step_many(DT, 3).unwrap();

    let all = DebugLines::new(DebugLayers::ALL).max_lines(20_000);
    let near = all.within(Vec3::Y, 2.0).marker_size(0.3);
    let expected = traced(&mut reference, all);
    assert!(expected.len() > 2000);
    let mut halfway = Vec::new();
    for on_gpu in [true, false] {
        let mut player = console.player(GameScene::config(), 1);
        player.world.set_gpu_enabled(on_gpu).unwrap();
        player.world.restore(&snapshot).unwrap();
        assert_eq!(player.frame(FrameRequest::new(DT, 2)).debug_line_draw_command(), None);
        assert!(drawn(&mut player, 1, all, 1.0) == (expected.clone(), 0));
        assert!(drawn(&mut player, 0, near, 1.0) == (traced(&mut reference, near), 0));
        halfway.push(drawn(&mut player, 0, all, 0.5));

        let (some, left_out) = drawn(&mut player, 0, all.max_lines(701), 1.0);
        assert_eq!((some.len(), left_out as usize), (701, expected.len() - 701));
        assert!(some.iter().all(|line| expected.binary_search(line).is_ok()));
        assert!(traced(&mut player.world, all) == expected);
        assert_eq!(player.world.first_difference(&mut reference).unwrap(), None);
    }
    assert!(halfway[0] == halfway[1] && halfway[0].0 != expected);
}

#[test]
fn lines_are_blended_as_bodies_are() {
    let console = Console::new(GpuConfig::default());
    let mut player = console.player(WorldConfig::default().gravity(Vec3::ZERO), 1);
    let outlines = DebugLines::new(DebugLayers::OUTLINES).max_lines(100);
    assert_eq!(drawn(&mut player, 1, outlines, 0.25), (Vec::new(), 0));
    player.world.add_body(cube(Vec3::ZERO).linear_velocity(Vec3::X * 60.0)).unwrap();
    let (lines, _) = drawn(&mut player, 2, outlines, 0.25);
    let front = lines.as_flattened().iter().map(|end| f32::from_bits(end[0])).fold(0.0, f32::max);
    assert!((front - 1.75).abs() < 1e-5, "{front}");

    let commands = player.frames.as_mut().unwrap().begin(&mut player.world).unwrap();
    // SAFETY: the command buffer has just begun, and nothing is recorded into it.
    let refused = unsafe { player.world.record_frame(commands, FrameRequest::new(DT, 1).debug_lines(outlines, 1.5)) };
    assert_names(refused, "the blend");
}
