//! Answers from mechanics, with two frames in flight and with blocking steps.

use scenes::{GameScene, SceneSet};
use testkit::embedding::{Console, Player};
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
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

fn character_climbs_stairs(player: &mut Player) {
    player.world.add_body(ground()).unwrap();
    for stair in (0..10).map(|stair| stair as f32) {
        player
            .world
            .add_body(fixed(Vec3::new(12.0 + 0.3 * stair, 0.1 + 0.2 * stair, 0.0), block(20.0, 0.2, 4.0)))
            .unwrap();
    }
    let id = player.world.add_character(Character::capsule(0.6, 0.3).position(Vec3::Y * 0.9)).unwrap();
    player.world.character_mut(id).unwrap().set_walk_velocity(Vec3::X * 3.0).unwrap();
    run(player, 180);
    let character = player.world.character(id).unwrap();
    assert!(character.is_grounded() && character.position().x >= 7.5, "{character:?}");
    assert_near(character.position().y, 2.9, 0.01);
}

fn car_brakes(player: &mut Player) {
    player.world.add_body(ground()).unwrap();
    let chassis = moving(Vec3::new(-20.0, 0.65, 0.0), Vec3::X * 20.0, block(4.0, 0.5, 1.8)).mass(1200.0);
    let chassis = player.world.add_body(chassis).unwrap();
    let wheels = scenes::actors::car::ANCHORS.map(|anchor| Wheel::new(anchor, 0.35));
    let id = player.world.add_vehicle(wheels.into_iter().fold(Vehicle::new(chassis), Vehicle::wheel)).unwrap();
    player.world.vehicle_mut(id).unwrap().set_controls(0.0, 500.0, 0.0).unwrap();
    run(player, 330);
    assert_near(player.world.body(chassis).unwrap().position().x + 20.0, 42.0, 4.2);
    let load: f32 = player.world.vehicle(id).unwrap().wheels().map(|wheel| wheel.load()).sum();
    assert_near(load, 1200.0 * G, 120.0);
}

fn driven_links_take_their_pose(player: &mut Player) {
    let mut last = player.world.add_body(Body::fixed()).unwrap();
    let mut joints = Vec::new();
    for (start, mass) in [(0.0, 2.5), (0.3, 1.5), (0.6, 0.6)] {
        let link = still(Vec3::X * (start + 0.15), rod(0.3, 0.08)).rotation(lying()).mass(mass);
        let link = player.world.add_body(link).unwrap();
        let joint = Joint::ball(last, link, Vec3::X * start).drive(Quat::IDENTITY, 30.0, 1.0, 500.0);
        joints.push(player.world.add_joint(joint).unwrap());
        last = link;
    }
    player.world.joint_mut(joints[0]).unwrap().set_drive_target(Quat::from_rotation_y(90f32.to_radians())).unwrap();
    run(player, 180);
    assert_close(player.world.body(last).unwrap().position(), Vec3::NEG_Z * 0.75, 0.05);
    assert_below(player.world.body(last).unwrap().linear_velocity().length(), 0.01);
}

#[test]
fn characters_cars_and_drives_give_the_answers_of_mechanics() {
    let console = Console::for_long_runs();
    for case in [character_climbs_stairs, car_brakes, driven_links_take_their_pose] {
        both_ways(&console, WorldConfig::default(), case);
    }
}

#[test]
fn frames_draw_and_read_back_the_wheels_and_characters_of_a_blocking_world() {
    let console = Console::new(GpuConfig::default());
    let [mut recorded, mut blocking] = [2, 0].map(|in_flight| console.player(GameScene::config(), in_flight));
    [&mut recorded.world, &mut blocking.world]
        .into_iter()
        .for_each(|world| GameScene::Workshop.build(14, world).unwrap());
    let bodies = Vec::from_iter(blocking.world.bodies().map(|body| body.id()));
    for is_on_gpu in [true, false] {
        recorded.world.set_gpu_enabled(is_on_gpu).unwrap();
        [&mut recorded, &mut blocking].into_iter().for_each(|player| run(player, 16));
        let buffers = recorded.frame(FrameRequest::new(DT, 0).read_bodies(bodies.clone()));
        recorded.finish();
        let [ours, theirs] = [&recorded.world, &blocking.world].map(|world| {
            let characters = world.characters().map(|each| (each.position(), each.height(), each.ground_hit()));
            let wheels = world.vehicles().flat_map(|vehicle| vehicle.wheels());
            (
                Vec::from_iter(characters),
                Vec::from_iter(wheels.map(|each| (each.position(), each.load(), each.ground_hit()))),
            )
        });
        assert_eq!(ours, theirs);
        assert_eq!(recorded.words(buffers.wheel_draw_command().unwrap())[1], 8);
        // A `PhysicsInstance` starts with its offset, and has its slot, generation and geometry from word 12.
        for instance in recorded.words(buffers.wheels).chunks(16).take(8) {
            let vehicle = blocking
                .world
                .vehicle(VehicleId::from_bits(u64::from(instance[13]) << 32 | u64::from(instance[12])))
                .unwrap();
            let (chassis, wheel) =
                (blocking.world.body(vehicle.chassis()).unwrap(), vehicle.wheel(instance[14] as usize).unwrap());
            let offset = Vec3::from_slice(bytemuck::cast_slice(instance));
            assert_close(chassis.position() + chassis.rotation() * offset, wheel.position(), 1e-5);
        }
    }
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
