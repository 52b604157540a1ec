//! Bad input gets an error that names it, and changes nothing.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Collider, Error, World};

use testkit::harness::*;

#[test]
fn bad_descriptions_are_refused() {
    let nan = Vec3::new(0.0, f32::NAN, 0.0);
    let zero = Quat::from_array([0.0; 4]);
    let good = ball(Vec3::ZERO);
    let sphere = Collider::sphere(1.0);
    let with = |collider| good.clone().collider(collider);
    let bodies = [
        (good.clone().position(nan), "position is NaN"),
        (good.clone().position(Vec3::X * 1e7), "position is 10000000"),
        (good.clone().rotation(zero), "the length of the rotation is 0"),
        (good.clone().linear_velocity(Vec3::INFINITY), "linear velocity is inf"),
        (good.clone().angular_velocity(nan), "angular velocity is NaN"),
        (good.clone().mass(0.0), "mass is 0"),
        (good.clone().linear_damping(-1.0), "linear damping is -1"),
        (good.clone().angular_damping(f32::NAN), "angular damping is NaN"),
        (good.clone().gravity_scale(f32::INFINITY), "gravity scale is inf"),
        (Body::dynamic().collider(sphere.clone().density(0.0)), "mass is 0"),
        (Body::fixed().linear_velocity(Vec3::X), "linear velocity cannot be set on a fixed body"),
        (with(Collider::sphere(-1.0)), "sphere radius is -1; it must be between 0.0001 and 10000"),
        (with(Collider::cuboid(Vec3::X)), "cuboid half extent is 0"),
        (with(sphere.clone().offset(nan)), "collider offset is NaN"),
        (with(sphere.clone().rotation(zero)), "the length of the collider rotation is 0"),
        (with(sphere.clone().density(-1.0)), "density is -1"),
        (with(sphere.clone().friction(-1.0)), "friction is -1"),
        (with(sphere.clone().restitution(1.5)), "restitution is 1.5"),
    ];
    on_both(config(), |sim| {
        sim.add(good.clone());
        sim.run(1);
        let hash = sim.hash();
        for (body, message) in &bodies {
            assert_names(sim.add_body(body.clone()), message);
        }
        assert_eq!(sim.hash(), hash);
    });
}

#[test]
fn bad_changes_and_steps_are_refused() {
    on_both(config(), |sim| {
        let id = sim.add(ball(Vec3::ZERO));
        sim.run(1);
        let hash = sim.hash();
        let mut body = sim.body_mut(id).unwrap();
        assert_names(body.set_position(Vec3::NAN), "position is NaN");
        assert_names(body.set_rotation(Quat::NAN), "the length of the rotation is NaN");
        assert_names(body.set_linear_velocity(Vec3::X * 1e5), "linear velocity is 100000");
        assert_names(body.set_angular_velocity(Vec3::NAN), "angular velocity is NaN");
        assert_names(body.apply_force(Vec3::INFINITY), "force is inf");
        assert_names(body.apply_torque(Vec3::NAN), "torque is NaN");
        assert_names(body.apply_impulse(Vec3::NAN), "impulse is NaN");
        assert_names(body.apply_force_at(Vec3::X, Vec3::NAN), "point is NaN");
        assert_names(body.apply_impulse_at(Vec3::X, Vec3::NAN), "point is NaN");
        assert_names(body.move_to(Vec3::X, Quat::IDENTITY), "a target pose cannot be set on a dynamic body");
        assert_names(sim.step(-1.0), "dt is -1");
        assert_names(sim.step(f32::NAN), "dt is NaN");
        assert_names(sim.step_many(f32::INFINITY, 0), "dt is inf");
        assert_names(sim.set_gravity(Vec3::NAN), "gravity is NaN");
        assert_names(sim.reserve(u32::MAX, 0), "the number of bodies to reserve is 4294967295");
        assert_eq!(sim.hash(), hash);
    });
}

#[test]
fn bad_settings_are_refused() {
    assert_names(World::cpu(config().substeps(0)), "substeps is 0");
    assert_names(World::new(config().gravity(Vec3::NAN)), "gravity is NaN");
}

fn crowd_at_one_point_gets_an_error_and_the_world_goes_on(count: usize) {
    on_both(weightless(), |sim| {
        let ids: Vec<_> = (0..count).map(|_| sim.add(ball(Vec3::ZERO))).collect();
        let hash = sim.hash();
        assert!(matches!(sim.step_many(DT, 10), Err(Error::TooManyPairs { .. })));
        assert_eq!(sim.hash(), hash);
        for id in ids[40..].iter() {
            sim.remove_body(*id).unwrap();
        }
        sim.run(10);
        assert!(sim.bodies().all(|body| body.position().length() < 10.0));
    });
}

#[test]
fn two_thousand_spheres_at_one_point_get_an_error() {
    crowd_at_one_point_gets_an_error_and_the_world_goes_on(2000);
}

#[test]
fn hundred_thousand_spheres_at_one_point_get_an_error() {
    crowd_at_one_point_gets_an_error_and_the_world_goes_on(100_000);
}

#[test]
fn batch_stops_at_the_step_that_has_too_many_pairs() {
    on_both(config().max_pairs(2), |sim| {
        sim.add_ground();
        let ids = [1.0, 2.0, 3.0].map(|height| sim.add(ball(Vec3::new(3.0 * height, height, 0.0))));
        assert!(matches!(sim.step_many(DT, 100), Err(Error::TooManyPairs { limit: 2, .. })));
        assert_near(sim.get(ids[1]).position().y, 0.5, 0.05);
        assert!(sim.get(ids[2]).position().y > 0.5);
    });
}

#[test]
fn extreme_values_within_the_limits_leave_the_state_finite() {
    on_both(config().gravity(Vec3::NEG_Y * 1e6), |sim| {
        sim.add_ground();
        for (size, mass) in [(1e-4, 1e-9), (1e-4, 1e12), (1e4, 1e-9), (1e4, 1e12), (1.0, 1.0)] {
            for collider in [Collider::sphere(size), Collider::cuboid(Vec3::new(size, 1e-4, 1.0))] {
                let id = sim.add(Body::dynamic().mass(mass).collider(collider.friction(1e3).restitution(1.0)));
                sim.body_mut(id).unwrap().apply_impulse_at(Vec3::splat(1e18), Vec3::X * 1e6).unwrap();
                sim.body_mut(id).unwrap().apply_force_at(Vec3::splat(-1e18), Vec3::Z * 1e6).unwrap();
            }
        }
        for dt in [1e-6, DT, 1.0, 1e-6, 1.0, DT] {
            sim.advance(dt, 2);
            for body in sim.bodies() {
                assert!(body.position().is_finite() && body.rotation().is_normalized(), "{body:?}");
                assert!(body.linear_velocity().is_finite() && body.angular_velocity().is_finite(), "{body:?}");
            }
            assert!(sim.stats().kinetic_energy.is_finite());
        }
    });
}
