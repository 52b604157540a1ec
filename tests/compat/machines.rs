//! A stored snapshot with every section of controllers and of joints' fittings. It must never be written again.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// The world that `data/machines.version_2` was saved from, before any step.
fn saved_world() -> Result<World> {
    let mut world = World::cpu(WorldConfig::default())?;
    let turn = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);
    let ground = world.add_body(Body::fixed().collider(Collider::cuboid(Vec3::new(50.0, 0.5, 50.0))))?;
    let place = |at: usize| Vec3::new(4.0 * at as f32, 1.0, 0.0);
    let parts = [0, 1, 2, 3].map(|at| Body::dynamic().position(place(at)).collider(Collider::sphere(0.25)));
    let parts = world.add_bodies(&parts)?;

    let driven = world.add_joint(Joint::ball(ground, parts[0], place(0)).drive(turn, 5.0, 0.5, 90.0))?;
    let strut = Joint::six_axis(ground, parts[1], place(1))
        .free(Axes::ROTATION_X)
        .soft_range(Axes::TRANSLATION_X | Axes::TRANSLATION_Z, 0.1, 0.2, Spring::acceleration(90.0, 5.0))
        .axis_drive(Axes::ROTATION_Y, 0.5, 0.25, Spring::force(40.0, 2.0), 30.0);
    world.add_joint(strut)?;
    world.add_joint(Joint::gear(parts[0], parts[1], Vec3::X, Vec3::X, -2.0))?;
    world.add_joint(Joint::rack(parts[1], parts[2], Vec3::X, Vec3::X, 0.5))?;
    world.add_joint(Joint::pulley(
        parts[1],
        parts[2],
        [place(1), place(2)],
        [Vec3::new(4.0, 5.0, 0.0), Vec3::new(8.0, 3.0, 0.0)],
        2.0,
    ))?;
    world.at_step(2)?.set_drive_targets(&[driven], &[turn.inverse()])?;

    let wheel = |x: f32| Wheel::new(Vec3::X * x, 0.25).suspension(0.5, 2.0, 0.25).steers(x > 0.0).driven(true);
    let wheels = Vehicle::new(parts[3]).wheel(wheel(1.0).friction(0.5).mass(3.0)).wheel(wheel(-1.0).width(0.25));
    let cart = world.add_vehicle(wheels.anti_roll(0, 1, 0.5).top_speed(9.0).groups(3, 5))?;
    world.vehicle_mut(cart)?.set_controls(20.0, 2.0, 0.25)?;
    world.at_step(3)?.vehicle_mut(cart)?.set_handbrake(50.0)?;

    let walker = Character::capsule(0.25, 0.25).position(place(4)).step_height(0.125).mass(60.0).strength(300.0);
    let walker = world.add_character(walker)?;
    world.character_mut(walker)?.set_walk_velocity(Vec3::Z)?;
    world.at_step(4)?.character_mut(walker)?.jump(2.0)?;
    Ok(world)
}

#[test]
fn stored_characters_vehicles_drives_and_couplings_come_back() -> Result<()> {
    let mut opened = World::cpu(WorldConfig::default())?;
    opened.restore(&Snapshot::from_bytes(include_bytes!("data/machines.version_2"))?)?;
    let mut built = saved_world()?;
    for _ in 0..6 {
        assert_eq!(opened.first_difference(&mut built)?, None);
        opened.step(0.01)?;
        built.step(0.01)?;
    }
    assert!(opened.characters().all(|walker| walker.velocity().y > 1.5) && opened.vehicles().count() == 1);
    Ok(())
}
