//! Single bodies and pairs, against the answers of mechanics.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, Collider};

use testkit::harness::*;

const G: f32 = 9.81;

#[test]
fn spheres_at_one_point_part_without_gaining_momentum() {
    on_both(weightless(), |sim| {
        let [a, b] = [(); 2].map(|()| sim.add(ball(Vec3::ZERO).mass(1.0)));
        sim.run(120);
        assert!(sim.get(a).position().distance(sim.get(b).position()) >= 0.98);
        assert_close(sim.get(a).linear_velocity() + sim.get(b).linear_velocity(), Vec3::ZERO, 1e-3);
    });
}

/// How far above its resting height the body gets after each bounce.
fn rebounds(sim: &mut Sim, body: BodyId, count: usize) -> Vec<f32> {
    let mut heights = Vec::new();
    let mut was_rising = false;
    for _ in 0..100 * count {
        let height = sim.get(body).position().y - 0.5;
        sim.run(1);
        let rising = sim.get(body).position().y - 0.5 > height;
        if std::mem::replace(&mut was_rising, rising) && !rising {
            heights.push(height);
        }
        if heights.len() == count {
            return heights;
        }
    }
    panic!("only {heights:?}");
}

#[test]
fn elastic_sphere_bounces_back_to_its_height() {
    on_both(config(), |sim| {
        sim.add_ground();
        let body = sim.add(Body::dynamic().position(Vec3::Y * 2.5).collider(Collider::sphere(0.5).restitution(1.0)));
        let heights = rebounds(sim, body, 10);
        assert!(heights.iter().all(|height| (1.8..=2.05).contains(height)), "{heights:?}");
    });
}

#[test]
fn restitution_of_a_half_gives_a_quarter_of_the_height() {
    for collider in [Collider::sphere(0.5), Collider::cuboid(Vec3::splat(0.5))] {
        on_both(config(), |sim| {
            sim.add_ground();
            let body = sim.add(Body::dynamic().position(Vec3::Y * 2.5).collider(collider.clone().restitution(0.5)));
            assert_near(rebounds(sim, body, 1)[0], 0.5, 0.06);
            assert_close(sim.get(body).angular_velocity(), Vec3::ZERO, 0.05);
        });
    }
}

#[test]
fn equal_elastic_spheres_trade_velocities() {
    on_both(weightless(), |sim| {
        let elastic = |x| Body::dynamic().position(Vec3::X * x).collider(Collider::sphere(0.5).restitution(1.0));
        let striker = sim.add(elastic(-2.0).linear_velocity(Vec3::X * 3.0));
        let target = sim.add(elastic(0.0));
        sim.run(40);
        assert_close(sim.get(striker).linear_velocity(), Vec3::ZERO, 0.02);
        assert_close(sim.get(target).linear_velocity(), Vec3::X * 3.0, 0.02);
    });
}

#[test]
fn kinematic_slab_drags_a_cube_up_to_its_speed() {
    on_both(config(), |sim| {
        let slab = Collider::cuboid(Vec3::new(10.0, 0.5, 10.0));
        let slab = sim.add(Body::kinematic().position(Vec3::NEG_Y * 0.5).linear_velocity(Vec3::X).collider(slab));
        let body = sim.add(cube(Vec3::Y * 0.5));
        sim.run(120);
        assert_close(sim.get(body).linear_velocity(), Vec3::X, 0.01);
        assert_near(sim.get(slab).position().x - sim.get(body).position().x, 0.10, 0.02);
    });
}

#[test]
fn box_spun_about_its_middle_axis_flips_and_keeps_its_energy_and_momentum() {
    on_both(weightless(), |sim| {
        let size = Vec3::new(0.2, 1.0, 2.0);
        let spinning = Body::dynamic().mass(1.0).angular_velocity(Vec3::new(0.1, 20.0, 0.1));
        let body = sim.add(spinning.collider(Collider::cuboid(size / 2.0)));
        let inertia = (Vec3::splat(size.length_squared()) - size * size) / 12.0;
        let momentum = |sim: &Sim| {
            let rotation = sim.get(body).rotation();
            let spin = sim.get(body).angular_velocity();
            rotation * (inertia * (rotation.inverse() * spin))
        };
        let first_momentum = momentum(sim);
        let first_energy = sim.stats().kinetic_energy;
        let mut flipped = false;
        for _ in 0..600 {
            sim.run(1);
            flipped |= (sim.get(body).rotation() * Vec3::Y).y < -0.9;
            assert!(sim.stats().kinetic_energy < 1.02 * first_energy);
            assert_close(momentum(sim), first_momentum, 0.05 * first_momentum.length());
        }
        assert!(flipped);
    });
}

#[test]
fn sphere_rests_on_a_slab_a_millimetre_thick() {
    on_both(config(), |sim| {
        let slab = |thickness: f32| {
            let collider = Collider::cuboid(Vec3::new(5.0, thickness / 2.0, 5.0));
            Body::fixed().position(Vec3::NEG_Y * thickness / 2.0).collider(collider)
        };
        assert!(sim.add_body(slab(0.0)).is_err());
        sim.add(slab(0.001));
        let body = sim.add(ball(Vec3::Y * 2.5));
        sim.run(120);
        assert_near(sim.get(body).position().y, 0.5, 0.01);
    });
}

#[test]
fn sliding_cube_stops_after_the_same_distance_on_any_heading() {
    on_both(config(), |sim| {
        sim.add_ground();
        let start = |index: usize| Vec3::new(10.0 * index as f32, 0.5, 0.0);
        let bodies = [0, 1, 2].map(|index| {
            let heading = Quat::from_rotation_y((22.5 * index as f32).to_radians()) * Vec3::X;
            sim.add(cube(start(index)).linear_velocity(heading * 5.0))
        });
        sim.run(90);
        let distances = Vec3::from([0, 1, 2].map(|index| sim.get(bodies[index]).position().distance(start(index))));
        for distance in distances.to_array() {
            assert_near(distance, 2.55, 0.06);
        }
        assert!(distances.max_element() < 1.01 * distances.min_element(), "{distances}");
    });
}

fn cube_on_a_slope(sim: &mut Sim, degrees: f32) -> BodyId {
    let tilt = Quat::from_rotation_z(degrees.to_radians());
    let slope = Collider::cuboid(Vec3::new(50.0, 0.5, 5.0));
    sim.add(Body::fixed().position(tilt * Vec3::NEG_Y * 0.5).rotation(tilt).collider(slope));
    sim.add(cube(tilt * Vec3::Y * 0.5).rotation(tilt))
}

#[test]
fn cube_holds_on_a_slope_below_its_friction_angle() {
    on_both(config(), |sim| {
        let body = cube_on_a_slope(sim, 20.0);
        let start = sim.get(body).position();
        sim.run(600);
        assert_close(sim.get(body).position(), start, 0.002);
    });
}

#[test]
fn cube_accelerates_down_a_slope_above_its_friction_angle() {
    on_both(config(), |sim| {
        let body = cube_on_a_slope(sim, 35.0);
        sim.run(120);
        assert_near(sim.get(body).linear_velocity().length() / 2.0, 1.61, 0.03);
    });
}

#[test]
fn resting_cube_has_one_contact_that_carries_its_weight() {
    on_both(config(), |sim| {
        let ground = sim.add_ground();
        let body = sim.add(cube(Vec3::new(3.0, 0.5, -2.0)).mass(2.0));
        sim.run(60);
        let [contact] = sim.contacts().unwrap()[..] else { panic!("{:?}", sim.contacts()) };
        assert_eq!((contact.a, contact.b, sim.stats().contacts), (ground, body, 1));
        assert_near(contact.impulse, 2.0 * G * DT, 0.02 * 0.327);
        assert_close(contact.normal, Vec3::Y, 1e-4);
        assert_close(contact.point, Vec3::new(3.0, 0.0, -2.0), 0.01);
        assert_near(contact.depth, 0.5 - sim.get(body).position().y, 1e-5);
    });
}

#[test]
fn sliding_sphere_rolls_at_five_sevenths_of_its_speed() {
    on_both(config(), |sim| {
        sim.add_ground();
        let body = sim.add(ball(Vec3::Y * 0.5).linear_velocity(Vec3::X * 7.0));
        sim.run(60);
        assert_close(sim.get(body).linear_velocity(), Vec3::X * 5.0, 0.05);
        assert_close(sim.get(body).angular_velocity(), Vec3::NEG_Z * 10.0, 0.1);
    });
}

#[test]
fn damping_is_the_same_at_any_frame_rate() {
    for rate in [30, 60, 144] {
        on_both(weightless(), |sim| {
            let moving = ball(Vec3::ZERO).linear_velocity(Vec3::X * 10.0).angular_velocity(Vec3::Y * 10.0);
            let body = sim.add(moving.linear_damping(0.5).angular_damping(1.0));
            sim.advance(1.0 / rate as f32, 2 * rate);
            assert_near(sim.get(body).linear_velocity().x, 3.68, 0.03);
            assert_near(sim.get(body).angular_velocity().y, 1.353, 0.01);
        });
    }
}

#[test]
fn damped_motion_decays_to_exact_rest() {
    on_both(weightless(), |sim| {
        let moving = cube(Vec3::ZERO).linear_velocity(Vec3::ONE).angular_velocity(Vec3::ONE);
        let body = sim.add(moving.linear_damping(60.0).angular_damping(60.0));
        sim.run(120);
        assert_eq!((sim.get(body).linear_velocity(), sim.get(body).angular_velocity()), (Vec3::ZERO, Vec3::ZERO));
    });
}

#[test]
fn spinning_cube_is_stopped_by_twist_friction() {
    on_both(config(), |sim| {
        sim.add_ground();
        let body = sim.add(cube(Vec3::Y * 0.5).angular_velocity(Vec3::Y * 10.0));
        // Four corners, each half a diagonal from the axis, brake a moment of m / 6.
        sim.run(12);
        assert_near(sim.get(body).angular_velocity().y, 10.0 - 0.2 * 6.0 * 0.5 * G * 0.5f32.sqrt(), 0.2);
        sim.run(48);
        assert_close(sim.get(body).angular_velocity(), Vec3::ZERO, 1e-3);
    });
}

#[test]
fn pair_takes_the_geometric_mean_of_its_frictions() {
    on_both(config(), |sim| {
        let ground = Collider::cuboid(Vec3::new(50.0, 0.5, 50.0)).friction(0.9);
        sim.add(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(ground));
        let sliding = Body::dynamic().position(Vec3::Y * 0.5).linear_velocity(Vec3::X * 5.0);
        let body = sim.add(sliding.collider(Collider::cuboid(Vec3::splat(0.5)).friction(0.1)));
        sim.run(60);
        assert_near(sim.get(body).linear_velocity().x, 5.0 - 0.3 * G, 0.02);
    });
}
