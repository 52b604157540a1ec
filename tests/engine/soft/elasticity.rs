//! Soft bodies against mechanics.

use scenes::Random;
use scenes::soft::{block, globe};
use testkit::harness::*;
use testkit::soft::*;
use vulkan_physics::glam::{DVec3, Quat, UVec3, Vec3};
use vulkan_physics::*;

use super::near_and_far;

const G: f32 = 9.81;

fn length_of(points: &[Vec3]) -> f32 {
    points.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

#[test]
fn rope_hangs_as_a_catenary() {
    near_and_far(G, |sim, at| {
        let point = |index: i32| at + Vec3::new(0.08 * index as f32, -0.06 * (25 - (index - 25).abs()) as f32, 0.0);
        let id =
            sim.add_soft_body(SoftBody::rope(&Vec::from_iter((0..=50).map(point))).pin([0, 50]).damping(2.0)).unwrap();
        sim.run(360);
        assert_near(-positions(sim, id)[25].y, 1.327, 0.013);
    });
}

#[test]
fn rope_holds_a_hundred_times_its_mass_from_a_pin_or_from_a_body() {
    for is_pinned in [true, false] {
        near_and_far(G, |sim, at| {
            let points = line(at, at + Vec3::X * 5.0, 50);
            let load = sim.add(Body::dynamic().position(points[50]).mass(50.0).collider(Collider::sphere(0.25)));
            let hook = sim.add(Body::kinematic().position(at));
            let rope = SoftBody::rope(&points).attach([50], load);
            let id = sim.add_soft_body(if is_pinned { rope.pin([0]) } else { rope.attach([0], hook) }).unwrap();
            let mut lowest = 0.0_f32;
            for _ in 0..600 {
                sim.run(1);
                assert!(length_of(&positions(sim, id)) < 1.02 * 5.0);
                lowest = lowest.min(sim.get(load).position().y);
            }
            assert_near(lowest, -5.0, 0.02);
        });
    }
}

#[test]
fn rope_between_free_bodies_keeps_their_momentum_and_its_length() {
    let mut sim = Sim::long(weightless());
    let [towed, tug] = [(0.0, 0.0), (2.0, 3.0)]
        .map(|(x, speed)| sim.add(ball(Vec3::X * x).mass(80.0).linear_velocity(Vec3::X * speed)));
    let id = sim
        .add_soft_body(SoftBody::rope(&line(Vec3::X * 0.5, Vec3::X * 1.5, 10)).attach([0], towed).attach([10], tug))
        .unwrap();
    for _ in 0..60 {
        sim.run(1);
        assert!(sim.get(tug).position().distance(sim.get(towed).position()) < 2.03);
    }
    let of_rope = 0.1 * top_speed(&mut sim, id);
    assert_near(80.0 * (sim.get(towed).linear_velocity() + sim.get(tug).linear_velocity()).x, 240.0, of_rope + 0.02);
}

#[test]
fn elastic_cord_stretches_by_its_load_over_its_stiffness() {
    for stiffness in [500.0, 5000.0] {
        let mut sim = Sim::long(config().gravity(Vec3::NEG_Y * 10.0));
        let load = sim.add(ball(Vec3::NEG_Y * 2.0).mass(10.0).linear_damping(10.0));
        let cord = SoftBody::rope(&line(Vec3::ZERO, Vec3::NEG_Y * 2.0, 20)).stretch(stiffness).groups(0, 0);
        sim.add_soft_body(cord.damping(10.0).pin([0]).attach([20], load)).unwrap();
        sim.run(240);
        assert_near((-2.0 - sim.get(load).position().y) / (2.0 * 101.0 / stiffness), 1.0, 0.06);
    }
}

#[test]
fn cloth_obeys_hooke_whatever_its_mesh() {
    for (cells, dt) in [(8, DT), (16, DT), (32, DT / 2.0)] {
        near_and_far(0.0, |sim, at| {
            let bar = Body::dynamic().position(at + Vec3::new(0.5, 0.0, 1.0)).mass(1.0).linear_damping(20.0);
            let bar = sim.add(bar.collider(Collider::cuboid(Vec3::new(0.5, 0.01, 0.01))));
            let cloth = SoftBody::cloth_grid(at, Vec3::X, Vec3::Z, cells, cells).stretch(200.0).damping(20.0);
            let id =
                sim.add_soft_body(cloth.pin(0..=cells).attach(cells * (cells + 1)..(cells + 1).pow(2), bar)).unwrap();
            for _ in 0..(1.5 / dt) as u32 {
                sim.body_mut(bar).unwrap().apply_force(Vec3::Z * 10.0).unwrap();
                sim.advance(dt, 1);
            }
            assert_near(sim.get(bar).position().z - at.z - 1.0, 0.05, 0.002);
            assert!(sim.soft_body(id).unwrap().stiffness_limit() > 200.0);
        });
    }
}

#[test]
fn curtain_stretches_as_little_as_its_stiffness_limit_says() {
    near_and_far(G, |sim, at| {
        let curtain = SoftBody::cloth_grid(at, Vec3::X * 2.0, Vec3::NEG_Y * 2.0, 32, 32).pin(0..33).damping(8.0);
        let id = sim.add_soft_body(curtain).unwrap();
        sim.run(90);
        let strain = -mean_of(&positions(sim, id), &Vec::from_iter(32 * 33..33 * 33)).y / 2.0 - 1.0;
        let at_limit = 0.3 * G / sim.soft_body(id).unwrap().stiffness_limit();
        assert!(strain < 0.005 && (0.6..1.7).contains(&(strain / at_limit)), "{strain} against {at_limit}");
    });
}

#[test]
fn bar_stretches_under_its_weight() {
    for (cells, dt) in [(2, DT), (2, DT / 2.0), (4, DT), (4, DT / 2.0)] {
        near_and_far(2.0, |sim, at| {
            let (bar, vertices) = jelly(at - Vec3::Y, Vec3::new(0.2, 1.0, 0.2), [cells, 5 * cells, cells]);
            let id = sim
                .add_soft_body(
                    bar.poisson_ratio(0.3).damping(25.0).pin(vertices_where(&vertices, |each| each.y > -0.01)),
                )
                .unwrap();
            sim.advance(dt, (1.0 / dt) as u32);
            let end = mean_of(&positions(sim, id), &vertices_where(&vertices, |each| each.y < -0.99));
            assert_near(-1.0 - end.y, 0.01, 0.0006);
        });
    }
}

#[test]
fn beam_bends_under_its_weight() {
    near_and_far(1.0, |sim, at| {
        let (beam, vertices) = jelly(at, Vec3::new(1.0, 0.2, 0.2), [20, 4, 4]);
        let beam = beam.young_modulus(1e6).poisson_ratio(0.3).damping(10.0);
        let id = sim.add_soft_body(beam.pin(vertices_where(&vertices, |each| each.x < at.x + 0.01))).unwrap();
        sim.run(150);
        let tip = mean_of(&positions(sim, id), &vertices_where(&vertices, |each| each.x > at.x + 0.99));
        assert_near((0.1 - tip.y) / 0.0375, 0.95, 0.1);
    });
}

/// Each is clamped half a segment behind its first free joint, which adds to its length.
#[test]
fn strip_rope_and_strand_bend_by_their_stiffness() {
    let points = line(Vec3::X * -0.2, Vec3::X * 2.0, 11);
    let strip = SoftBody::cloth_grid(points[0], Vec3::Z * 0.4, Vec3::X * 2.2, 2, 11).pin(0..6);
    for body in [strip, SoftBody::rope(&points).pin([0, 1]), SoftBody::strands(&points, 12).pin([0])] {
        let mut sim = Sim::long(config().gravity(Vec3::NEG_Y));
        let id = sim.add_soft_body(body.density(1.0).bend(30.0).damping(8.0)).unwrap();
        sim.run(180);
        assert!(sim.soft_body(id).unwrap().bend_limit() > 30.0);
        let sag = -positions(&mut sim, id).last().unwrap().y;
        assert_near(sag / (2.1_f32.powi(4) / (8.0 * 30.0)), 1.0, 0.2);
    }
}

#[test]
fn jelly_keeps_its_volume_when_it_is_squeezed() {
    near_and_far(0.0, |sim, at| {
        let (cube, vertices) = jelly(at, Vec3::splat(0.5), [5; 3]);
        let [bottom, top] = [0.0, 0.5].map(|y| vertices_where(&vertices, |each| (each.y - y).abs() < 0.01));
        let id = sim
            .add_soft_body(cube.young_modulus(3e4).poisson_ratio(0.49).damping(5.0).pin(bottom).pin(top.clone()))
            .unwrap();
        for step in 1..=60 {
            let lowered =
                |vertex: &u32| (*vertex, vertices[*vertex as usize] - Vec3::Y * 0.15 * (step as f32 / 30.0).min(1.0));
            sim.soft_body_mut(id).unwrap().move_pins(top.iter().map(lowered)).unwrap();
            sim.run(1);
        }
        assert_near(mean_of(&positions(sim, id), &top).y, 0.35, 1e-4);
        assert_near(sim.soft_body(id).unwrap().volume() / 0.125, 0.98, 0.02);
    });
}

#[test]
fn solid_recovers_from_being_flattened_scrambled_or_turned_inside_out() {
    let distortions: [fn(Vec3, &mut Random) -> Vec3; 3] =
        [|point, _| point.with_y(0.0), |_, random| random.vector(0.2), |point, _| point.with_y(-point.y)];
    for (modulus, distort) in [1e5, 1e9].into_iter().flat_map(|modulus| distortions.map(|each| (modulus, each))) {
        near_and_far(0.0, |sim, at| {
            let (cube, vertices) = jelly(at, Vec3::splat(0.4), [4; 3]);
            let id = sim.add_soft_body(cube.young_modulus(modulus).pin(0..125)).unwrap();
            let mut random = Random(5);
            sim.soft_body_mut(id)
                .unwrap()
                .move_pins((0..).zip(vertices.iter().map(|each| at + distort(*each - at, &mut random))))
                .unwrap();
            sim.run(2);
            assert!(sim.soft_body(id).unwrap().volume() < 0.03);
            sim.soft_body_mut(id).unwrap().release(0..125).unwrap();
            sim.run(180);
            assert_near(sim.soft_body(id).unwrap().volume() / 0.064, 1.0, 0.01);
        });
    }
}

#[test]
fn free_bar_keeps_its_momentum_and_most_of_its_spin() {
    near_and_far(0.0, |sim, at| {
        let (vertices, tetrahedra) = block(at, Vec3::new(1.0, 0.2, 0.2), UVec3::new(10, 2, 2));
        let mut masses = vec![0.0; vertices.len()];
        for corners in &tetrahedra {
            let [a, b, c, d] = corners.map(|vertex| vertices[vertex as usize].as_dvec3());
            corners.iter().for_each(|vertex| masses[*vertex as usize] += (b - a).cross(c - a).dot(d - a).abs());
        }
        let bar = SoftBody::solid(&vertices, &tetrahedra).young_modulus(1e6).poisson_ratio(0.3);
        let id = sim.add_soft_body(bar.linear_velocity(Vec3::X).angular_velocity(Vec3::Y * 5.0)).unwrap();
        let momenta = |sim: &mut Sim| {
            let (middle, state) = (center(sim, id), sim.read_soft_body(id).unwrap());
            let mean = |of: &dyn Fn(usize) -> Vec3| {
                (0..masses.len()).map(|each| of(each).as_dvec3() * masses[each]).sum::<DVec3>()
                    / masses.iter().sum::<f64>()
            };
            [
                mean(&|each| state.velocities[each]),
                mean(&|each| (state.positions[each] - middle).cross(state.velocities[each])),
            ]
        };
        let [_, spin] = momenta(sim);
        sim.run(300);
        let [velocity, later_spin] = momenta(sim);
        assert!(
            velocity.distance(DVec3::X) < 1e-4 && (0.85..1.001).contains(&(later_spin.y / spin.y)),
            "{velocity} {later_spin}"
        );
        assert_close(center(sim, id), at + Vec3::new(5.5, 0.1, 0.1), 1e-3);
    });
}

#[test]
fn strand_gets_its_curl_back_and_turns_with_its_root() {
    let mut sim = Sim::long(weightless());
    let head = sim.add(Body::kinematic());
    let coil = |point: u32| Quat::from_rotation_y(point as f32) * Vec3::new(0.03, 0.01 * point as f32, 0.0);
    let points = Vec::from_iter((0..12).map(coil));
    let id = sim.add_soft_body(SoftBody::strands(&points, 12).damping(15.0).attach([0], head).pin([11])).unwrap();
    sim.soft_body_mut(id).unwrap().move_pins([(11, Vec3::Y * 0.25)]).unwrap();
    sim.run(20);
    sim.soft_body_mut(id).unwrap().release([11]).unwrap();
    sim.body_mut(head).unwrap().set_angular_velocity(Vec3::Z * 3.0).unwrap();
    sim.run(30);
    sim.body_mut(head).unwrap().set_angular_velocity(Vec3::ZERO).unwrap();
    sim.run(120);
    for (now, before) in positions(&mut sim, id).into_iter().zip(points) {
        assert_close(now, sim.get(head).rotation() * before, 0.002);
    }
}

#[test]
fn air_gives_a_sheet_its_terminal_speed_and_lifts_one_that_is_tilted() {
    let mut sim = Sim::long(config().gravity(Vec3::NEG_Y * G));
    let falling = sim.add_soft_body(SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 4, 4).wind(Vec3::ZERO)).unwrap();
    let banner =
        SoftBody::cloth_grid(Vec3::Z * 9.0, Vec3::Z, Vec3::NEG_Y, 4, 4).pin(0..5).wind(Vec3::X * 3.0).damping(2.0);
    let banner = sim.add_soft_body(banner).unwrap();
    sim.run(240);
    assert_near(top_speed(&mut sim, falling), (0.3 * G / 0.72).sqrt(), 0.04);
    // Across it, the wind's push of 0.72 u² cos(a) bears the weight's part of g sin(a).
    let swung = center(&sim, banner);
    assert_near(swung.x / -swung.y / (0.72 * 9.0 / (0.3 * G)), 1.0, 0.08);
}

#[test]
fn balloon_swells_as_laplace_says_and_stays_where_it_is() {
    near_and_far(0.0, |sim, at| {
        let (vertices, triangles) = globe(at, 0.5, 12);
        let id = sim
            .add_soft_body(SoftBody::cloth(&vertices, &triangles).stretch(500.0).pressure(20.0).damping(3.0))
            .unwrap();
        let (volume, middle) = (sim.soft_body(id).unwrap().volume(), center(sim, id));
        sim.run(120);
        assert_near((sim.soft_body(id).unwrap().volume() / volume).cbrt() - 1.0, 20.0 * 0.5 / (2.0 * 500.0), 0.0006);
        assert_close(center(sim, id), middle, 3e-4);
    });
}

#[test]
fn taut_balloon_does_not_turn_by_itself_and_gains_no_spin() {
    for (pressure, length, spin) in [(300.0, 1.0, 0.0), (100.0, 3.0, 0.0), (100.0, 1.0, 4.0)] {
        let mut sim = Sim::long(weightless());
        let (mut vertices, triangles) = globe(Vec3::ZERO, 0.5, 12);
        vertices.iter_mut().for_each(|vertex| vertex.x *= length);
        let balloon = SoftBody::cloth(&vertices, &triangles).pressure(pressure).angular_velocity(Vec3::Y * spin);
        let id = sim.add_soft_body(balloon).unwrap();
        sim.run(180);
        let speed = top_speed(&mut sim, id);
        assert!((0.25 * spin..0.5 * spin + 0.05).contains(&speed), "{speed} m/s at {pressure} Pa");
    }
}

#[test]
fn no_stiffness_mass_speed_or_step_makes_one_explode() {
    let (ball, triangles) = globe(Vec3::Y, 0.3, 5);
    let points = line(Vec3::Y, Vec3::ONE, 7);
    for (stiffness, density) in [(1e15, 1e-4), (1e15, 1e9), (1.0, 1e-4), (1e3, 1.0)] {
        let threads = [
            SoftBody::rope(&points),
            SoftBody::strands(&points, 8),
            SoftBody::cloth(&ball, &triangles).pressure(stiffness),
        ];
        let solid = jelly(Vec3::Y, Vec3::splat(0.3), [3; 3]).0.young_modulus(stiffness).poisson_ratio(0.499);
        for body in threads.map(|body| body.stretch(stiffness).bend(stiffness)).into_iter().chain([solid]) {
            for speed in [0.0, 9000.0] {
                let mut sim = Sim::long(config());
                sim.add_ground();
                let id = sim.add_soft_body(body.clone().density(density).linear_velocity(Vec3::NEG_Y * speed)).unwrap();
                for dt in [DT, 1e-6, 0.1, DT, 1e-4].repeat(8) {
                    sim.advance(dt, 1);
                }
                let fastest = top_speed(&mut sim, id);
                assert!(fastest < 20.0 + 2.0 * speed, "{body:?} of {density} at {speed}: {fastest}");
                assert!(positions(&mut sim, id).iter().all(|position| position.is_finite()));
            }
        }
    }
}
