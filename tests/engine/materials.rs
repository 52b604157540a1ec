//! Rolling resistance, combine rules, conveyors, one-way colliders and the threshold for bounces.

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

fn slab(finish: impl Fn(Collider) -> Collider, x: f32) -> Body {
    fixed(Vec3::new(x, -0.5, 0.0), finish(Collider::cuboid(Vec3::new(9.0, 0.5, 9.0))))
}

/// A torque of r_r N on a body of inertia k m r² slows its rolling by r_r g / (r (1 + k)).
#[test]
fn rolling_resistance_slows_a_log_and_a_ball_on_a_mesh_as_mechanics_says() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(20.0, 2).rolling_resistance(0.02)));
        let rolling = |z: f32, shape: Collider| {
            moving(Vec3::new(0.0, 0.2, z), Vec3::X * 2.0, shape.rolling_resistance(0.001))
                .angular_velocity(Vec3::Z * -10.0)
        };
        let ball = sim.add(rolling(2.0, Collider::sphere(0.2)));
        let log = sim.add(rolling(-2.0, Collider::cylinder(0.5, 0.2).rotation(across())));
        sim.step_many(DT, 60).unwrap();
        for (id, k) in [(ball, 0.4), (log, 0.5)] {
            assert_near(sim.get(id).linear_velocity().x, 2.0 - 0.02 * G / (0.2 * (1.0 + k)), 0.02);
        }
    });
}

/// It holds while the slope's tangent is below r_r / r.
#[test]
fn rolling_resistance_holds_a_ball_on_a_gentle_slope_only() {
    on_both(config().gravity(Vec3::new(0.08, -1.0, 0.0) * G), |sim| {
        sim.add_ground();
        let [held, free] = [(0.02, 0.0), (0.01, 2.0)].map(|(metres, z)| {
            sim.add(still(Vec3::new(0.0, 0.2, z), Collider::sphere(0.2).rolling_resistance(metres)))
        });
        sim.step_many(DT, 120).unwrap();
        assert_below(sim.get(held).position().x.abs(), 1e-3);
        assert_near(sim.get(free).linear_velocity().x, 2.0 * G * (0.08 - 0.05) / 1.4, 0.02);
    });
}

#[test]
fn combine_rules_give_the_friction_and_the_bounce_that_they_name() {
    use Combine::*;
    // The ground's rule, the body's, and what 0.8 and 0.2 make.
    let cases = [
        (None, Some(Average), 0.5),
        (Some(Min), None, 0.2),
        (Some(Max), Some(Multiply), 0.8),
        (Some(Multiply), Some(Multiply), 0.16),
        (Some(Max), Some(Average), 0.5),
        (Some(Min), Some(Max), 0.2),
        (Some(WeakAverage), None, 0.5),
        (Some(WeakAverage), Some(Multiply), 0.16),
    ];
    let finish = |collider: Collider, value: f32, rule: Option<Combine>| {
        let collider = collider.friction(value).restitution(value);
        rule.into_iter().fold(collider, |collider, rule| collider.friction_combine(rule).restitution_combine(rule))
    };
    on_both(config(), |sim| {
        let mut bodies = Vec::new();
        for (index, (ground, own, expected)) in cases.into_iter().enumerate() {
            let x = 20.0 * index as f32;
            sim.add(slab(|slab| finish(slab, 0.8, ground), x));
            let tile = finish(Collider::cuboid(Vec3::new(0.5, 0.05, 0.5)), 0.2, own);
            let slider = sim.add(moving(Vec3::new(x, 0.05, 0.0), Vec3::X * 4.0, tile));
            let ball = finish(Collider::sphere(0.2), 0.2, own);
            let bouncer = sim.add(moving(Vec3::new(x, 1.0, 3.0), Vec3::NEG_Y * 10.0, ball).gravity_scale(0.0));
            bodies.push((slider, bouncer, expected));
        }
        sim.step_many(DT, 15).unwrap();
        for (slider, bouncer, expected) in bodies {
            assert_near(sim.get(slider).linear_velocity().x, 4.0 - expected * G * 0.25, 0.03);
            assert_near(sim.get(bouncer).linear_velocity().y, 10.0 * expected, 0.03);
        }
    });
}

#[test]
fn conveyor_speeds_a_crate_by_friction_and_carries_a_stack_and_a_bouncing_ball() {
    on_both(WorldConfig::default(), |sim| {
        // Turned so that its own -Z is the world's -X.
        let belt = |slab: Collider| {
            slab.rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2))
                .surface_velocity(Vec3::new(0.0, 5.0, -2.0))
        };
        let ground = sim.add(slab(belt, 0.0));
        let lone = sim.add(cube(Vec3::new(0.0, 0.5, 3.0)));
        let flat = |y: f32| still(Vec3::Y * y, Collider::cuboid(Vec3::new(1.0, 0.1, 1.0)));
        let top = [0.1, 0.3, 0.5].map(|y| sim.add(flat(y)))[2];
        let ball =
            sim.add(moving(Vec3::new(0.0, 0.5, -3.0), Vec3::NEG_Y * 8.0, Collider::sphere(0.2).restitution(0.9)));
        sim.step_many(DT, 12).unwrap();
        assert_close(sim.get(lone).linear_velocity(), Vec3::NEG_X * 0.5 * G * 0.2, 0.03);
        // A ball that grips leaves with 2/7 of the surface's speed.
        assert_near(sim.get(ball).linear_velocity().x, -2.0 * 2.0 / 7.0, 0.03);
        sim.step_many(DT, 60).unwrap();
        [lone, top].into_iter().for_each(|id| assert_close(sim.get(id).linear_velocity(), Vec3::NEG_X * 2.0, 0.01));

        let belt = sim.get(ground).colliders().next().unwrap();
        sim.collider_mut(belt).unwrap().set_surface_velocity(Vec3::ZERO).unwrap();
        sim.step_many(DT, 100).unwrap();
        assert!(sim.get(lone).is_sleeping());
        sim.collider_mut(belt).unwrap().set_surface_velocity(Vec3::X).unwrap();
        sim.step_many(DT, 30).unwrap();
        assert_close(sim.get(lone).linear_velocity(), Vec3::NEG_Z, 0.01);
    });
}

#[test]
fn moving_surface_on_a_dynamic_body_drives_it_like_a_track() {
    on_both(config(), |sim| {
        sim.add_ground();
        let track = Collider::cuboid(Vec3::new(1.0, 0.1, 0.5)).surface_velocity(Vec3::NEG_X);
        let tank = sim.add(still(Vec3::Y * 0.1, track));
        sim.step_many(DT, 30).unwrap();
        assert_close(sim.get(tank).linear_velocity(), Vec3::X, 0.01);
    });
}

#[test]
fn one_way_platform_stops_only_what_comes_from_above() {
    let shapes = [Collider::sphere(0.25), Collider::cuboid(Vec3::splat(0.25)), Collider::cylinder(0.25, 0.25)];
    let platforms = [(Collider::cuboid(Vec3::new(10.0, 0.1, 10.0)), 1.9), (level_mesh(20.0, 3), 2.0)];
    for (platform, height) in platforms {
        on_both(config(), |sim| {
            sim.add_ground();
            sim.add(fixed(Vec3::Y * height, platform.clone().one_way(Vec3::Y * 3.0).events(true)));
            let mut ends = Vec::new();
            for (shape, z) in shapes.iter().zip([-3.0, 0.3, 3.0]) {
                // A start, a speed upward, and the surface on which it must end.
                let cases = [
                    (0.5, 7.0, 2.0),
                    (0.5, 5.4, 0.0),
                    (2.1, 0.0, 0.0),
                    (2.25, 0.0, 2.0),
                    (6.0, -80.0, 2.0),
                    (3.0, 0.0, 2.0),
                ];
                for (x, (y, speed, surface)) in (-3..).zip(cases) {
                    ends.push((
                        sim.add(moving(Vec3::new(1.5 * x as f32, y, z), Vec3::Y * speed, shape.clone())),
                        surface,
                    ));
                }
            }
            let bullet = sim.add(moving(Vec3::new(7.0, 0.5, 7.0), Vec3::Y * 150.0, Collider::sphere(0.05)));
            let through =
                sim.add(moving(Vec3::new(-11.0, 1.95, 8.0), Vec3::X * 3.0, shapes[1].clone()).gravity_scale(0.0));
            sim.step_many(DT, 100).unwrap();
            ends.iter().for_each(|(id, surface)| assert_near(sim.get(*id).position().y, surface + 0.25, 0.01));
            assert_near(sim.get(bullet).linear_velocity().y, 150.0 - G * 100.0 * DT, 0.01);
            assert_close(sim.get(through).position(), Vec3::new(-6.0, 1.95, 8.0), 1e-3);
            let began = sim.drain_events().into_iter().filter_map(|event| match event {
                Event::ContactBegan { b, .. } => Some(b),
                _ => None,
            });
            assert!(began.into_iter().all(|id| ends.contains(&(id, 2.0))));
        });
    }
}

/// One end strikes first, and swings the other deep into the floor.
#[test]
fn nothing_that_tumbles_on_to_a_one_way_floor_falls_through() {
    let shapes = [Collider::capsule(0.6, 0.3), Collider::cylinder(0.5, 0.3), block(1.0, 1.0, 1.0)];
    for floor in [block(200.0, 1.0, 200.0).offset(Vec3::NEG_Y * 0.5), level_mesh(200.0, 70)] {
        let mut sim = Sim::cpu(config());
        sim.add(fixed(Vec3::ZERO, floor.one_way(Vec3::Y)));
        for (shape, z) in shapes.iter().zip([-9.0, 0.3, 9.0]) {
            for at in 0..30 {
                let tilt = Quat::from_rotation_z((3.0 * at as f32).to_radians());
                sim.add(still(Vec3::new(5.0 * at as f32 - 75.0, 3.0, z), shape.clone()).rotation(tilt));
            }
        }
        sim.step_many(DT, 180).unwrap();
        assert_eq!(sim.bodies().skip(1).filter(|body| body.position().y < 0.25).count(), 0);
    }
}

#[test]
fn balls_that_land_deep_in_one_way_hills_roll_on_to_the_next_triangles() {
    let height = |at: u32| 0.5 * ((0.5 * (at % 41) as f32).sin() + (0.4 * (at / 41) as f32).cos());
    let hills = Collider::heightfield(41, 41, &Vec::from_iter((0..41 * 41).map(height)), glam::Vec2::splat(40.0));
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, hills.clone().one_way(Vec3::Y)));
        let mut random = scenes::Random(1);
        for at in 0..64 {
            let cell = Vec3::new((at % 8) as f32 - 4.0, 1.0, (at / 8) as f32 - 4.0);
            sim.add(still(3.0 * cell + random.vector(0.9), Collider::sphere(0.3)));
        }
        sim.step_many(DT, 110).unwrap();
        assert_eq!(sim.bodies().filter(|body| body.position().y < -0.8).count(), 0);
    });
}

#[test]
fn pile_with_rolling_resistance_stands_still_and_sleeps_at_even_and_uneven_steps() {
    for jitter in [0.0, 0.012] {
        let mut sim = Sim::cpu(WorldConfig::default());
        sim.add_ground();
        for turn in [0.0, 0.5, 1.0, 1.5].map(|half_turns| Quat::from_rotation_y(half_turns * std::f32::consts::PI)) {
            sim.add(fixed(turn * Vec3::X * 1.1, block(0.2, 10.0, 4.0)).rotation(turn));
        }
        let mut random = scenes::Random(1);
        for at in 0..100 {
            let cell = Vec3::new((at % 4) as f32 - 1.5, (at / 16) as f32 + 0.7, (at / 4 % 4) as f32 - 1.5);
            sim.add(still(cell * 0.45 + random.vector(0.02), Collider::sphere(0.2).rolling_resistance(0.03)));
        }
        (0..900).for_each(|_| sim.step(DT - random.between(0.0, jitter)).unwrap());
        assert_eq!(sim.stats().awake_bodies, 0, "{jitter}");
    }
}

/// It touches more triangles than a collider keeps supports for.
#[test]
fn box_rises_through_a_fine_one_way_mesh_and_lands_on_it() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(4.0, 24).one_way(Vec3::Y)));
        let id = sim.add(cube(Vec3::NEG_Y * 0.6).linear_velocity(Vec3::Y * 5.2).angular_velocity(Vec3::Z * 0.2));
        sim.step_many(DT, 70).unwrap();
        assert_near(sim.get(id).position().y, 0.5, 0.01);
    });
}

/// The platform's top lies above the floor, and must not be taken for a seam's plane that buries it.
#[test]
fn body_that_stands_in_a_one_way_platform_keeps_the_floor() {
    on_both(config(), |sim| {
        sim.add(slab(|slab| slab, 0.0));
        sim.add(slab(|slab| slab, 18.0));
        sim.add(fixed(Vec3::new(9.0, 0.2, 0.0), Collider::cuboid(Vec3::new(5.0, 0.05, 5.0)).one_way(Vec3::Y)));
        let slider =
            sim.add(moving(Vec3::new(7.0, 0.5, 0.0), Vec3::X * 4.0, Collider::cuboid(Vec3::splat(0.5)).friction(0.0)));
        sim.step_many(DT, 60).unwrap();
        assert_close(sim.get(slider).position(), Vec3::new(11.0, 0.5, 0.0), 0.01);
    });
}

#[test]
fn bounce_threshold_decides_what_bounces_and_even_zero_lets_a_ball_sleep() {
    on_both(WorldConfig::default().bounce_threshold(3.0), |sim| {
        sim.add_ground();
        let drop = |x: f32, speed: f32| {
            moving(Vec3::new(x, 0.25, 0.0), Vec3::NEG_Y * speed, Collider::sphere(0.2).restitution(0.5))
        };
        let [slow, fast] = [drop(0.0, 2.0), drop(2.0, 4.0)].map(|ball| sim.add(ball));
        sim.step_many(DT, 4).unwrap();
        assert_below(sim.get(slow).linear_velocity().y, 0.05);
        assert!(sim.get(fast).linear_velocity().y > 1.4);
        sim.set_bounce_threshold(0.0).unwrap();
        let crawler = sim.add(drop(4.0, 0.0).position(Vec3::new(4.0, 0.22, 0.0)));
        assert!(peak(sim, 10, |sim| sim.get(crawler).linear_velocity().y) > 0.15);
        sim.step_many(DT, 120).unwrap();
        assert!(sim.get(fast).is_sleeping() && sim.get(crawler).is_sleeping());
    });
}
