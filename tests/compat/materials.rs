//! A stored snapshot that has every optional section. It must never be written again.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// The world that `data/materials.version_2` was saved from, before any step.
fn saved_world() -> Result<World> {
    let mut world = World::cpu(WorldConfig::default().gravity(Vec3::ZERO).bounce_threshold(0.3))?;
    let turn = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);
    let colliders = [
        Collider::sphere(0.5).rolling_resistance(0.02).surface_velocity(Vec3::X).impact_events(3.0).draw_key(7),
        Collider::sphere(0.5).one_way(Vec3::Z).friction_combine(Combine::Min).restitution_combine(Combine::Multiply),
        Collider::cone(0.5, 0.3).scale(Vec3::new(1.0, -2.0, 0.5)).offset(Vec3::Y),
    ];
    let place = |at: usize| Vec3::X * 10.0 * at as f32;
    for (at, collider) in colliders.into_iter().enumerate() {
        let body = Body::dynamic().position(place(at)).mass(2.0).enabled(at != 1).collider(collider);
        let body = body.center_of_mass(Vec3::Z * 0.1).inertia(Vec3::new(2.0, 3.0, 4.0), turn);
        world.add_body(body.constant_force(Vec3::Y).constant_torque(Vec3::Z))?;
    }
    world.add_body(Body::fixed().position(place(3)).collider(Collider::sphere(1.0).water(900.0, 2.0)))?;
    let wall = Collider::mesh(&[Vec3::X, Vec3::Y, Vec3::Z], &[[0, 1, 2]]).two_sided(true).scale(Vec3::splat(2.0));
    let lift = world.add_body(Body::kinematic().position(place(4)).collider(wall))?;
    world.body_mut(lift)?.move_over(place(5), turn, 1.0)?;
    world.at_step(3)?.body_mut(lift)?.set_user_data(9)?;
    world.at_step(4)?.apply_radial_impulse(Vec3::NEG_X, 5.0, 10.0)?;
    Ok(world)
}

#[test]
fn stored_materials_masses_moves_and_waiting_edits_come_back() -> Result<()> {
    let mut opened = World::cpu(WorldConfig::default())?;
    opened.restore(&Snapshot::from_bytes(include_bytes!("data/materials.version_2"))?)?;
    let mut built = saved_world()?;
    for _ in 0..6 {
        assert_eq!(opened.first_difference(&mut built)?, None);
        opened.step(0.01)?;
        built.step(0.01)?;
    }
    assert_eq!(opened.bodies().map(|body| body.user_data()).last(), Some(9));
    Ok(())
}
