//! Slender bodies, chains and springs, none of which may gain energy.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Collider, Joint};

#[test]
fn dropped_arrows_gain_no_energy() {
    let needle = Collider::convex_hull(&box_surface(Vec3::new(0.002, 0.35, 0.004)).0);
    for shape in [rod(0.7, 0.008), block(0.005, 1.0, 0.005), Collider::cylinder(0.35, 0.002), needle] {
        on_both(config(), |sim| {
            let mut random = Random(1);
            sim.add_ground();
            let mut drop = |index: u32| {
                let arrow = still(Vec3::new(4.0 * index as f32 - 48.0, 1.5, 0.0), shape.clone());
                sim.add(arrow.rotation(random.rotation()).angular_velocity(random.vector(3.0)))
            };
            let arrows: Vec<_> = (0..24).map(&mut drop).collect();
            let floors: Vec<_> = arrows.iter().map(|id| (*id, 0.0)).collect();
            assert_below(peak_energy(sim, 180, &floors), 1.01);
            assert!(arrows.iter().all(|id| (0.0..0.005).contains(&sim.get(*id).position().y)));
        });
    }
}

#[test]
fn ropes_of_thin_links_gain_no_energy() {
    on_both(config(), |sim| {
        let mut last = sim.add(Body::fixed());
        for link in 0..10 {
            let start = Vec3::X * 0.4 * link as f32;
            let next = sim.add(still(start + Vec3::X * 0.22, rod(0.36, 0.02)).rotation(lying()).mass(1.0));
            sim.add_joint(Joint::distance(last, next, start, start + Vec3::X * 0.04)).unwrap();
            last = next;
        }
        sim.body_mut(last).unwrap().set_linear_velocity(Vec3::Z * 0.01).unwrap();
        let fall = 10.0 * G * 2.0;
        assert_below(peak(sim, 900, |sim| energy(sim, 0.0) as f32), 0.01 * fall);
    });
}

#[test]
fn springs_too_stiff_for_a_step_hold_still() {
    on_both(config(), |sim| {
        let mut tips = Vec::new();
        for (row, hertz) in [100.0, 1e3, 1e6].into_iter().enumerate() {
            let mut last = sim.add(Body::fixed());
            for (link, mass) in [2.5, 1.5, 0.6].into_iter().enumerate() {
                let start = Vec3::new(0.3 * link as f32, 0.0, row as f32);
                let next = sim.add(still(start + Vec3::X * 0.15, rod(0.3, 0.08)).rotation(lying()).mass(mass));
                sim.add_joint(Joint::hinge(last, next, start, Vec3::Z).spring(hertz, 1.0)).unwrap();
                last = next;
            }
            tips.push(last);
        }
        sim.run(300);
        assert_below(peak(sim, 60, |sim| sim.stats().max_speed), 0.01);
        for tip in &tips {
            assert_near(sim.get(*tip).position().y, sim.get(tips[0]).position().y, 1e-5);
            assert_below(-sim.get(*tip).position().y, 0.05);
        }
    });
}

#[test]
fn undamped_spring_keeps_its_amplitude() {
    for hertz in [1.0, 2.0, 5.0] {
        on_both(weightless(), |sim| {
            let [base, bob] = [sim.add(Body::fixed()), sim.add(cube(Vec3::ZERO))];
            sim.add_joint(Joint::slider(base, bob, Vec3::ZERO, Vec3::X).spring(hertz, 0.0)).unwrap();
            sim.body_mut(bob).unwrap().set_position(Vec3::X).unwrap();
            sim.run(90);
            assert_near(peak(sim, 30, |sim| sim.get(bob).position().x.abs()), 0.97, 0.05);
        });
    }
}

#[test]
fn ball_that_whirls_on_a_rod_keeps_its_speed() {
    on_both(weightless(), |sim| {
        let [base, ball] =
            [Body::fixed(), moving(Vec3::X * 0.5, Vec3::Y * 15.0, Collider::sphere(0.1))].map(|body| sim.add(body));
        sim.add_joint(Joint::distance(base, ball, Vec3::ZERO, Vec3::X * 0.5)).unwrap();
        sim.run(300);
        assert_near(sim.get(ball).linear_velocity().length(), 14.6, 0.4);
    });
}

#[test]
fn fast_log_rolls_without_hopping() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::NEG_Y * 0.5, block(400.0, 1.0, 800.0)));
        let shapes = [Collider::capsule(1.0, 0.1), Collider::cylinder(1.0, 0.1), Collider::cylinder(0.05, 0.1)];
        let logs: Vec<_> = (0..)
            .zip(shapes)
            .map(|(lane, shape)| {
                let log = moving(Vec3::new(20.0 * lane as f32, 0.1, 0.0), Vec3::Z * 30.0, shape).rotation(lying());
                sim.add(log.angular_velocity(Vec3::new(300.0, 0.01, 0.01)))
            })
            .collect();
        assert_below(peak(sim, 300, |sim| logs.iter().map(|id| sim.get(*id).position().y).fold(0.0, f32::max)), 0.11);
        for log in logs {
            assert_near(sim.get(log).linear_velocity().z, 30.0, 0.5);
        }
    });
}

#[test]
fn gyroscope_precesses_at_its_rate() {
    for spin in [100.0, 200.0] {
        on_both(config(), |sim| {
            let base = sim.add(Body::fixed());
            let wheel = still(Vec3::X * 0.1, Collider::cylinder(0.01, 0.15)).rotation(lying());
            let wheel = sim.add(wheel.angular_velocity(Vec3::X * spin));
            sim.add_joint(Joint::ball(base, wheel, Vec3::ZERO)).unwrap();
            sim.run(120);
            let place = sim.get(wheel).position();
            let rate = G * 0.1 / (0.5 * 0.15 * 0.15 * spin);
            assert_near((-place.z).atan2(place.x) / 2.0, rate, 0.05 * rate);
            assert_near(place.y, 0.0, 0.015);
        });
    }
}

#[test]
fn pencil_rolls_down_a_slope_at_two_thirds_of_free_sliding() {
    on_both(config(), |sim| {
        let tilt = Quat::from_rotation_x(0.1);
        sim.add(fixed(tilt * Vec3::NEG_Y * 0.5, block(10.0, 1.0, 10.0)).rotation(tilt));
        let pencil = sim.add(still(tilt * Vec3::Y * 0.004, Collider::cylinder(0.1, 0.004)).rotation(lying()));
        sim.run(60);
        assert_near(sim.get(pencil).linear_velocity().length(), 2.0 / 3.0 * G * 0.1f32.sin(), 0.01);
    });
}

#[test]
fn spinning_bodies_in_flight_keep_their_energy_and_angular_momentum() {
    let shapes = [rod(1.0, 0.005), block(0.01, 1.0, 0.05), Collider::cylinder(0.005, 0.5), block(0.3, 0.4, 0.5)];
    on_both(weightless(), |sim| {
        let mut random = Random(2);
        let mut throw = |(index, shape): (usize, &Collider)| {
            let body = still(Vec3::X * 3.0 * index as f32, shape.clone()).rotation(random.rotation());
            sim.add(body.angular_velocity(random.vector(10.0)))
        };
        let ids: Vec<_> = shapes.iter().cycle().take(16).enumerate().map(&mut throw).collect();
        let measure = |sim: &Sim, id| (spin_momentum(sim, id), sim.get(id).angular_velocity());
        let first: Vec<_> = ids.iter().map(|id| measure(sim, *id)).collect();
        sim.run(300);
        for (id, (momentum, spin)) in ids.iter().zip(first) {
            let now = measure(sim, *id);
            assert_close(now.0, momentum, 0.05 * momentum.length());
            assert_near(now.0.dot(now.1) / momentum.dot(spin), 1.0, 0.005);
        }
    });
}

#[test]
fn tumbling_welds_and_sprung_needles_gain_no_energy() {
    on_both(weightless(), |sim| {
        let needle = |center: Vec3, along: Vec3| {
            still(center, block(0.004, 0.3, 0.004))
                .rotation(Quat::from_rotation_arc(Vec3::Y, along.normalize()))
                .mass(5.0)
        };
        let spin = Vec3::new(30.0, 70.0, 10.0);
        let arms = [Vec3::NEG_Y * 0.15, Vec3::new(0.05, 0.14, 0.0)];
        let [a, b] = arms.map(|arm| sim.add(needle(arm, arm).linear_velocity(spin.cross(arm)).angular_velocity(spin)));
        sim.add_joint(Joint::fixed(a, b)).unwrap();

        let origin = Vec3::Z * 50.0;
        let [base, link] = [sim.add(Body::fixed()), sim.add(needle(origin + Vec3::Y * 0.15, Vec3::Y))];
        let head = sim.add(moving(origin + Vec3::Y * 0.45, Vec3::new(9.0, 0.0, 5.0), block(0.3, 0.3, 0.1)).mass(7.0));
        sim.add_joint(Joint::hinge(base, link, origin, Vec3::new(1.0, 0.5, 0.2)).spring(70.0, 1.0)).unwrap();
        sim.add_joint(Joint::hinge(link, head, origin + Vec3::Y * 0.3, Vec3::new(0.1, 0.6, 1.0)).spring(8e3, 1.0))
            .unwrap();
        let first = energy(sim, 0.0);
        assert_below(peak(sim, 180, |sim| (energy(sim, 0.0) / first) as f32), 1.05);
    });
}

#[test]
fn undamped_spring_on_a_lever_gains_no_energy() {
    on_both(config(), |sim| {
        let base = sim.add(Body::fixed());
        for (row, hertz) in [1.5, 2.5, 4.0, 7.0].into_iter().enumerate() {
            let top = Vec3::Z * 10.0 * row as f32;
            let plank = still(top + Vec3::X * 0.52, block(1.0, 0.1, 0.3)).angular_velocity(Vec3::new(1.0, 2.0, 3.0));
            let plank = sim.add(plank.mass(2.0));
            sim.add_joint(Joint::distance(base, plank, top, top + Vec3::X * 0.02).spring(hertz, 0.0)).unwrap();
        }
        let first = energy(sim, -1.0);
        assert_below(peak(sim, 600, |sim| (energy(sim, -1.0) / first) as f32), 1.03);
    });
}

#[test]
fn damped_spring_on_a_lever_sags_as_its_frequency_says() {
    on_both(config().sleeping(false), |sim| {
        let base = sim.add(Body::fixed());
        let plank = sim.add(still(Vec3::X * 0.6, block(1.0, 0.1, 0.1)).angular_damping(4.0).linear_damping(4.0));
        sim.add_joint(Joint::distance(base, plank, Vec3::ZERO, Vec3::X * 0.1).rest(0.3).spring(1.0, 0.7)).unwrap();
        sim.run(600);
        assert_near(sim.get(plank).position().y, -0.8 - G / std::f32::consts::TAU.powi(2), 0.005);
    });
}

#[test]
fn light_needle_carries_a_heavy_body_on_hinges() {
    on_both(config(), |sim| {
        let (mut random, base) = (Random(3), sim.add(Body::fixed()));
        for row in 0..16 {
            let top = Vec3::Z * 5.0 * row as f32;
            let link = sim.add(still(top + Vec3::X * 0.12, rod(0.24, 0.003)).rotation(lying()).mass(0.4));
            let head = sim.add(still(top + Vec3::X * 0.4, block(0.3, 0.3, 0.1)).rotation(random.rotation()).mass(8.0));
            let [first, second] = [(); 2].map(|()| random.rotation() * Vec3::X);
            sim.add_joint(Joint::hinge(base, link, top, first)).unwrap();
            sim.add_joint(Joint::hinge(link, head, top + Vec3::X * 0.24, second)).unwrap();
        }
        let first = energy(sim, -0.4);
        assert_below(peak(sim, 300, |sim| (energy(sim, -0.4) / first) as f32), 1.005);
    });
}

#[test]
fn chains_that_whirl_in_narrow_cones_gain_no_energy() {
    for cone in [0.0, 0.002, 0.02] {
        on_both(weightless(), |sim| {
            let mut random = Random(3);
            for row in 0..8 {
                let place = Vec3::Z * 20.0 * row as f32;
                let [a, b, c] = [(-0.8, 0.2, 1.5), (0.0, 0.58, 4.7), (0.8, 0.18, 8.5)].map(|(x, radius, mass)| {
                    let body = still(place + Vec3::X * x, Collider::sphere(radius)).mass(mass);
                    sim.add(body.angular_velocity(random.vector(3.0)))
                });
                sim.add_joint(Joint::hinge(a, b, place - Vec3::X * 0.6, random.rotation() * Vec3::X)).unwrap();
                sim.add_joint(Joint::ball(b, c, place + Vec3::X * 0.6).cone_limit(cone)).unwrap();
            }
            let first = energy(sim, 0.0) as f32;
            assert_below(peak(sim, 300, |sim| energy(sim, 0.0) as f32), first);
        });
    }
}

#[test]
fn free_chain_keeps_its_angular_momentum_while_its_joints_give() {
    on_both(weightless(), |sim| {
        let a = sim.add(still(Vec3::NEG_Y * 0.5, block(0.2, 0.2, 0.02)).mass(0.8).linear_velocity(Vec3::X * 20.0));
        let b = sim.add(still(Vec3::ZERO, rod(0.8, 0.1)).mass(0.7));
        let c = sim.add(still(Vec3::Y * 0.8, block(0.2, 0.8, 0.2)).mass(8.0).angular_velocity(Vec3::splat(10.0)));
        sim.add_joint(Joint::hinge(a, b, Vec3::NEG_Y * 0.4, Vec3::new(0.6, 0.0, 0.8))).unwrap();
        sim.add_joint(Joint::ball(b, c, Vec3::Y * 0.4)).unwrap();
        let first = momenta(sim)[1];
        assert_below(peak(sim, 300, |sim| (momenta(sim)[1].distance(first) / first.length()) as f32), 0.05);
    });
}

#[test]
fn welded_bodies_of_unequal_mass_bounce_with_no_more_energy() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::NEG_Y * 0.5, elastic(block(400.0, 1.0, 400.0))));
        let mut random = Random(4);
        let mut drop = |index: u32| {
            let place = Vec3::new(8.0 * (index % 8) as f32, random.between(1.0, 1.2), 8.0 * (index / 8) as f32);
            let (rotation, spin) = (random.rotation(), random.vector(10.0));
            let parts = [(0.65, Collider::cylinder(0.18, 0.15), 2.0), (0.0, block(0.1, 0.95, 0.1), 9.0)];
            let [head, shaft] = parts.map(|(along, shape, mass)| {
                let arm = rotation * Vec3::Y * along;
                let body = moving(place + arm, Vec3::NEG_Y * 8.0 + spin.cross(arm), elastic(shape));
                sim.add(body.rotation(rotation).angular_velocity(spin).mass(mass))
            });
            sim.add_joint(Joint::fixed(head, shaft)).unwrap();
            [head, shaft]
        };
        let hammers: Vec<_> = (0..64).map(&mut drop).collect();
        let energy_of = |sim: &Sim, parts: &[_; 2]| -> f32 {
            parts.iter().map(|id| sim.get(*id).mass() * energy_per_kilogram(sim, *id)).sum()
        };
        let first: Vec<f32> = hammers.iter().map(|parts| energy_of(sim, parts)).collect();
        let gain = |sim: &Sim| {
            hammers.iter().zip(&first).map(|(parts, first)| energy_of(sim, parts) / first).fold(0.0, f32::max)
        };
        assert_below(peak(sim, 30, gain), 1.05);
    });
}
