//! Answers from mechanics, with two frames in flight and with blocking steps.

use testkit::embedding::{Console, Player};
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

/// Both ways must end alike.
fn both_ways(console: &Console, config: WorldConfig, play: impl Fn(&mut Player)) {
    let [recorded, blocking] = [2, 0].map(|in_flight| {
        let mut player = console.player(config.clone(), in_flight);
        play(&mut player);
        player.world.state_hash().unwrap()
    });
    assert_eq!(recorded, blocking);
}

fn run(player: &mut Player, steps: u32) {
    (0..steps / 2).for_each(|_| player.advance(2));
    player.finish();
}

fn ground() -> Body {
    fixed(Vec3::NEG_Y * 0.5, Collider::cuboid(Vec3::new(50.0, 0.5, 50.0)))
}

fn steered_cube_keeps_falling(player: &mut Player) {
    let id = player.world.add_body(cube(Vec3::ZERO)).unwrap();
    let mut heights = Vec::new();
    for _ in 0..60 {
        let level = Axes::TRANSLATION_X | Axes::TRANSLATION_Z;
        player.world.body_mut(id).unwrap().set_linear_velocity_along(level, Vec3::X * 4.0).unwrap();
        player.advance(1);
        heights.push(player.world.body(id).unwrap().position().y);
    }
    player.finish();
    assert!(heights[2..].is_sorted_by(|before, after| after < before), "{heights:?}");
    assert_close(player.world.body(id).unwrap().position(), Vec3::new(4.0, -4.92, 0.0), 0.05);
}

fn constant_force_holds_a_weight(player: &mut Player) {
    let id = player.world.add_body(cube(Vec3::ZERO).mass(2.0)).unwrap();
    player.world.body_mut(id).unwrap().set_constant_force(Vec3::Y * 2.0 * G).unwrap();
    (0..60).for_each(|frame| player.advance(frame % 3));
    player.finish();
    assert_close(player.world.body(id).unwrap().position(), Vec3::ZERO, 1e-3);
}

fn crate_sounds_once_at_its_meshes_wall(player: &mut Player) {
    let corners = [(-9.0, 0.0), (5.0, 0.0), (5.0, 4.0)].map(|(x, y)| [-4.0, 4.0].map(|z| Vec3::new(x, y, z)));
    let room = Collider::mesh(corners.as_flattened(), &[[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]]);
    player.world.add_body(fixed(Vec3::ZERO, room)).unwrap();
    let shape = Collider::cuboid(Vec3::splat(0.5)).friction(0.0).impact_events(100.0);
    player.world.add_body(moving(Vec3::Y * 0.5, Vec3::X * 20.0, shape).mass(20.0)).unwrap();
    run(player, 40);
    let events = player.world.drain_events();
    let [Event::Impact { impulse, speed, .. }] = events[..] else { panic!("{events:?}") };
    assert_near(impulse, 400.0, 60.0);
    assert_near(speed, 20.0, 1.0);
}

fn raft_settles_at_its_draught(player: &mut Player) {
    player
        .world
        .add_body(fixed(Vec3::NEG_Y * 3.0, Collider::cuboid(Vec3::new(9.0, 3.0, 9.0)).water(1000.0, 2.0)))
        .unwrap();
    let raft = still(Vec3::Y, Collider::cuboid(Vec3::new(1.0, 0.25, 1.0)).density(300.0));
    let raft = player.world.add_body(raft).unwrap();
    run(player, 600);
    let raft = player.world.body(raft).unwrap();
    assert_near(raft.position().y, 0.1, 0.01);
    assert_below(raft.linear_velocity().length(), 0.01);
}

fn balls_roll_and_spin_to_a_stop(player: &mut Player) {
    player.world.add_body(ground()).unwrap();
    let ball = |z: f32| still(Vec3::new(0.0, 0.1, z), Collider::sphere(0.1).rolling_resistance(0.005));
    let balls = [
        ball(0.0).linear_velocity(Vec3::X * 2.0).angular_velocity(Vec3::Z * -20.0),
        ball(1.0).angular_velocity(Vec3::Y * 5.0),
    ];
    let balls = player.world.add_bodies(&balls).unwrap();
    run(player, 400);
    assert_near(player.world.body(balls[0]).unwrap().position().x, 5.71, 0.3);
    assert!(balls.iter().all(|id| player.world.body(*id).unwrap().is_sleeping()));
}

fn slow_pool_ball_hands_on_its_speed(player: &mut Player) {
    let ball = || elastic(Collider::sphere(0.0286));
    let balls = [moving(Vec3::NEG_X * 0.2, Vec3::X * 0.6, ball()), still(Vec3::ZERO, ball())];
    let struck = player.world.add_bodies(&balls).unwrap()[1];
    run(player, 30);
    assert_near(player.world.body(struck).unwrap().linear_velocity().x, 0.6, 0.03);
}

#[test]
fn game_logic_gives_the_answers_of_mechanics() {
    let console = Console::for_long_runs();
    let cases = [
        steered_cube_keeps_falling,
        constant_force_holds_a_weight,
        crate_sounds_once_at_its_meshes_wall,
        raft_settles_at_its_draught,
        balls_roll_and_spin_to_a_stop,
    ];
    cases.into_iter().for_each(|case| both_ways(&console, WorldConfig::default(), case));
    both_ways(
        &console,
        WorldConfig::default().gravity(Vec3::ZERO).bounce_threshold(0.05),
        slow_pool_ball_hands_on_its_speed,
    );
}
