//! Bounces and blows, against the answers of mechanics. Where in a step a body arrives is luck, so each case is tried at
//! several fractions of one.

use std::f32::consts::PI;

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Joint, WorldConfig};

const FRACTIONS: [f32; 5] = [0.03, 0.26, 0.5, 0.61, 0.97];

/// Each fraction of a step, with a place of its own to try it.
fn lanes(pitch: f32) -> impl Iterator<Item = (f32, Vec3)> {
    (0..).zip(FRACTIONS).map(move |(lane, fraction)| (fraction, Vec3::Z * pitch * (lane - 2) as f32))
}

#[track_caller]
fn assert_motion(sim: &Sim, id: BodyId, velocity: Vec3, tolerance: f32, max_spin: f32) {
    assert_close(sim.get(id).linear_velocity(), velocity, tolerance);
    assert_below(sim.get(id).angular_velocity().length(), max_spin);
}

/// A table's legs, which reach half a metre down.
fn legs() -> [Collider; 4] {
    let leg = |(x, z)| block(0.1, 0.8, 0.1).offset(Vec3::new(x, -0.1, z));
    [(-0.7, -0.4), (0.7, -0.4), (-0.7, 0.4), (0.7, 0.4)].map(leg)
}

fn compound(position: Vec3, parts: &[Collider], finish: impl Fn(Collider) -> Collider) -> Body {
    parts.iter().cloned().map(finish).fold(Body::dynamic().position(position), Body::collider)
}

#[test]
fn flat_landing_rebounds_alike_on_any_number_of_contacts() {
    let table = legs();
    let dumbbell = [-0.6, 0.6].map(|x| Collider::sphere(0.5).offset(Vec3::X * x));
    let log = [Collider::capsule(1.0, 0.1).rotation(lying()).offset(Vec3::NEG_Y * 0.4)];
    let shapes: [&[Collider]; 4] = [&[block(1.0, 1.0, 1.0)], &table, &dumbbell, &log];
    for (cells, restitution) in [(1, 1.0), (16, 1.0), (160, 0.6)] {
        on_both(weightless(), |sim| {
            sim.add(fixed(Vec3::ZERO, level_mesh(16.0, cells)));
            let mut ids = Vec::new();
            for (row, colliders) in shapes.iter().enumerate() {
                for (fraction, lane) in lanes(2.37) {
                    let place =
                        lane + Vec3::new(3.13 * row as f32 - 5.0 + fraction, 0.5 + 5.0 * DT * (1.0 + fraction), 0.0);
                    let body = compound(place, colliders, |part| part.restitution(restitution));
                    ids.push(sim.add(body.linear_velocity(Vec3::NEG_Y * 5.0)));
                }
            }
            sim.run(4);
            ids.into_iter().for_each(|id| assert_motion(sim, id, Vec3::Y * 5.0 * restitution, 0.02, 0.04));
        });
    }
}

#[test]
fn gentle_flat_landing_throws_nothing_aside() {
    for floor in [level_mesh(16.0, 32), block(16.0, 1.0, 16.0).offset(Vec3::NEG_Y * 0.5)] {
        on_both(weightless(), |sim| {
            sim.add(fixed(Vec3::ZERO, floor.clone()));
            let mut ids = Vec::new();
            for (x, parts) in [(-3.0, &legs()[..]), (3.0, &[block(1.0, 1.0, 1.0)])] {
                for ((fraction, lane), speed) in lanes(2.37).zip([1.5, 2.0, 3.0, 6.0, 40.0]) {
                    let place = lane + Vec3::new(x + fraction, 0.5 + speed * DT * (1.0 + fraction), 0.0);
                    let body = compound(place, parts, |part| part).linear_velocity(Vec3::NEG_Y * speed);
                    ids.push((sim.add(body), speed));
                }
            }
            sim.run(4);
            ids.into_iter().for_each(|(id, speed)| assert_motion(sim, id, Vec3::ZERO, 0.02 * speed, 0.02 * speed));
        });
    }
}

#[test]
fn table_that_lands_flat_on_a_free_body_moves_on_with_it() {
    for slab in [block(2.2, 1.0, 2.2), Collider::cylinder(0.5, 1.1)] {
        on_both(weightless(), |sim| {
            let mut ids = Vec::new();
            for (x, table_is_older) in [(-3.0, false), (3.0, true)] {
                for ((fraction, lane), speed) in lanes(4.0).zip([1.5, 4.0, 12.0, 30.0, 120.0]) {
                    let place = lane + Vec3::X * x;
                    let table = compound(place + Vec3::Y * (1.0 + speed * DT * (1.0 + fraction)), &legs(), |leg| leg);
                    let table = table.rotation(Quat::from_rotation_y(fraction)).linear_velocity(Vec3::NEG_Y * speed);
                    let mut bodies = [still(place, slab.clone().friction(x.max(0.0) / 6.0)), table];
                    bodies.rotate_left(usize::from(table_is_older));
                    ids.extend(bodies.map(|body| (sim.add(body.mass(10.0)), speed)));
                }
            }
            sim.run(6);
            for (id, speed) in ids {
                assert_motion(sim, id, Vec3::NEG_Y * speed / 2.0, 0.01 * speed, 0.02 * speed);
            }
        });
    }
}

#[test]
fn tables_that_land_on_one_raft_at_once_all_land_flat() {
    on_both(weightless(), |sim| {
        let raft = sim.add(still(Vec3::ZERO, block(8.0, 1.0, 8.0)).mass(1000.0));
        let tables = [-2.0, 2.0].map(|x| {
            let table = compound(Vec3::new(x, 1.25, 0.0), &legs(), |leg| leg);
            sim.add(table.mass(10.0).linear_velocity(Vec3::NEG_Y * 10.0))
        });
        sim.run(5);
        for id in tables.into_iter().chain([raft]) {
            assert_motion(sim, id, Vec3::NEG_Y * 200.0 / 1020.0, 0.05, 0.1);
        }
    });
}

#[test]
fn dropped_table_stays_level_through_all_its_bounces() {
    on_both(config(), |sim| {
        sim.add_ground();
        let mut drop = |(restitution, (fraction, lane)): (f32, (f32, Vec3))| {
            let place = lane + Vec3::Y * (2.0 + fraction);
            (sim.add(compound(place, &legs(), |leg| leg.restitution(restitution))), place)
        };
        let tables: Vec<_> = [0.0, 0.0, 0.3, 0.5, 0.7].into_iter().zip(lanes(3.0)).map(&mut drop).collect();
        let spin =
            |sim: &Sim| tables.iter().map(|(id, _)| sim.get(*id).angular_velocity().length()).fold(0.0, f32::max);
        assert_below(peak(sim, 240, spin), 0.3);
        tables.iter().for_each(|(id, place)| assert_close(sim.get(*id).position(), place.with_y(0.5), 0.005));
    });
}

#[test]
fn bounce_takes_no_time() {
    for shape in [Collider::sphere(0.1), block(0.2, 0.2, 0.2)] {
        on_both(weightless(), |sim| {
            for side in [-2.6, 2.6] {
                sim.add(fixed(Vec3::X * side, block(1.0, 9.0, 9.0)));
            }
            let speeds = [11.0, 29.0, 47.0];
            let ids =
                speeds.map(|speed| sim.add(moving(Vec3::Y * speed / 20.0, Vec3::X * speed, elastic(shape.clone()))));
            for step in 1..=120 {
                sim.run(1);
                for (id, speed) in ids.into_iter().zip(speeds) {
                    // The path folded back and forth between -2 and 2.
                    let folded = 2.0 - ((speed * DT * step as f32 + 2.0) % 8.0 - 4.0).abs();
                    assert_near(sim.get(id).position().x, folded, 0.02);
                }
            }
        });
    }
}

#[test]
fn elastic_ball_keeps_its_speed_in_the_corners_of_a_room() {
    for walls in [Walls::Boxes, Walls::Triangles] {
        on_both(weightless(), |sim| {
            add_room(sim, 1.0, walls, |wall| wall);
            let mut random = Random(1);
            let ball = elastic(Collider::sphere(0.1)).groups(2, 1);
            let ids = [(); 12]
                .map(|()| sim.add(moving(random.vector(0.8), random.rotation() * Vec3::X * 20.0, ball.clone())));
            sim.run(120);
            ids.into_iter().for_each(|id| assert_near(sim.get(id).linear_velocity().length(), 20.0, 0.2));
        });
    }
}

#[test]
fn only_the_last_of_a_cradle_leaves() {
    let (ball, cube) = ([Collider::sphere(0.1)], [block(0.2, 0.2, 0.2)]);
    let dumbbell = [-0.2, 0.2].map(|z| Collider::sphere(0.1).offset(Vec3::Z * z));
    for (parts, count) in [(&ball[..], 4), (&ball, 12), (&cube, 4), (&dumbbell, 6)] {
        on_both(weightless(), |sim| {
            let mut add_row = |(fraction, lane): (f32, Vec3)| {
                let start = lane - Vec3::X * (0.2 + 3.0 * DT * (1.0 + fraction));
                let mut row = vec![sim.add(compound(start, parts, elastic).linear_velocity(Vec3::X * 3.0))];
                row.extend((0..count).map(|at| sim.add(compound(lane + Vec3::X * 0.2 * at as f32, parts, elastic))));
                row
            };
            let rows: Vec<_> = lanes(1.0).map(&mut add_row).collect();
            sim.run(12);
            for row in rows {
                assert_motion(sim, row[count], Vec3::X * 3.0, 0.03, 0.05);
                for (at, id) in row[..count].iter().enumerate() {
                    assert_motion(sim, *id, Vec3::ZERO, 0.03, 0.05);
                    assert_near(sim.get(*id).position().x, 0.2 * (at as f32 - 1.0), 0.005);
                }
            }
        });
    }
}

#[test]
fn pool_break_keeps_its_energy() {
    const RADIUS: f32 = 0.0286;
    for fraction in FRACTIONS {
        on_both(weightless(), |sim| {
            let (ball, pitch) = (elastic(Collider::sphere(RADIUS)), 2.0 * RADIUS + 0.0005);
            for (row, at) in (0..5).flat_map(|row| (0..=row).map(move |at| (row as f32, at as f32))) {
                sim.add(still(Vec3::new(row * 0.75f32.sqrt(), 0.0, at - row / 2.0) * pitch, ball.clone()));
            }
            let start = Vec3::new(-pitch - 8.0 * DT * (1.0 + fraction), 0.0, 0.01 * (fraction - 0.5));
            sim.add(moving(start, Vec3::X * 8.0, ball));
            let first = energy(sim, 0.0);
            sim.run(20);
            assert_near((energy(sim, 0.0) / first) as f32, 0.98, 0.03);
        });
    }
}

#[test]
fn fast_cubes_that_meet_face_on_do_not_spin() {
    let smooth = block(1.0, 1.0, 1.0).friction(0.0);
    let oblique = Vec3::new(120.0, 240.0, 0.0);
    let cases = [
        (1.0, [Vec3::X * 120.0, Vec3::X * -120.0], [Vec3::X * -120.0, Vec3::X * 120.0]),
        (0.0, [Vec3::X * 120.0, Vec3::ZERO], [Vec3::X * 60.0; 2]),
        (1.0, [oblique, Vec3::ZERO], [oblique.with_x(0.0), oblique.with_y(0.0)]),
    ];
    for (restitution, before, after) in cases {
        on_both(WorldConfig::default().gravity(Vec3::ZERO), |sim| {
            let mut add_pair = |(fraction, lane): (f32, Vec3)| {
                [0, 1].map(|side| {
                    let start = lane + Vec3::X * side as f32 - before[side] * DT * (1.0 + fraction);
                    sim.add(still(start, smooth.clone().restitution(restitution)))
                })
            };
            let pairs: Vec<_> = lanes(5.0).map(&mut add_pair).collect();
            sim.run(70);
            for (id, velocity) in pairs.iter().flat_map(|pair| pair.iter().zip(before)) {
                assert!(sim.get(*id).is_sleeping());
                if velocity != Vec3::ZERO {
                    sim.body_mut(*id).unwrap().set_linear_velocity(velocity).unwrap();
                }
            }
            sim.run(4);
            for (id, velocity) in pairs.iter().flat_map(|pair| pair.iter().zip(after)) {
                assert_motion(sim, *id, velocity, 0.1, 0.02);
            }
        });
    }
}

#[test]
fn fast_flat_landing_ends_at_rest() {
    for shape in [block(2.0, 2.0, 2.0), block(0.3, 2.0, 0.3), Collider::cylinder(1.0, 0.8)] {
        on_both(weightless(), |sim| {
            sim.add_ground();
            let drop = |(fraction, lane)| {
                sim.add(moving(lane + Vec3::Y * (1.0 + fraction), Vec3::NEG_Y * 60.0, shape.clone()))
            };
            let ids: Vec<_> = lanes(5.0).map(drop).collect();
            sim.run(3);
            for id in ids {
                assert_near(sim.get(id).position().y, 1.0, 0.001);
                assert_motion(sim, id, Vec3::ZERO, 0.05, 0.01);
            }
        });
    }
}

#[test]
fn bounce_is_passed_on_by_what_holds_the_struck_body() {
    on_both(weightless(), |sim| {
        let ground = sim.add_ground();
        let plate = |x: f32, y: f32| still(Vec3::new(x, y, 0.0), block(1.0, 0.2, 1.0)).mass(2.0);
        sim.add(plate(0.0, 0.1));
        let welded = sim.add(plate(3.0, 1.0));
        sim.add_joint(Joint::fixed(ground, welded)).unwrap();
        let ball = |x| moving(Vec3::new(x, 1.5, 0.0), Vec3::NEG_Y * 5.0, Collider::sphere(0.1).restitution(0.8));
        let balls = [0.0, 3.0].map(|x| sim.add(ball(x).mass(1.0)));

        let door = moving(Vec3::new(9.5, 1.0, 0.0), Vec3::NEG_Y * 2.0, block(1.0, 0.04, 1.0).restitution(0.8));
        let door = sim.add(door.angular_velocity(Vec3::NEG_Z * 4.0));
        sim.add_joint(Joint::hinge(ground, door, Vec3::new(9.0, 1.0, 0.0), Vec3::Z)).unwrap();
        sim.add(fixed(Vec3::new(9.9, 0.7, 0.0), Collider::sphere(0.05).friction(0.0)));
        sim.run(20);
        balls.into_iter().for_each(|id| assert_motion(sim, id, Vec3::Y * 4.0, 0.2, 0.01));
        assert_near(sim.get(door).angular_velocity().z, 3.2, 0.2);
    });
}

#[test]
fn nothing_bounces_off_what_is_behind_a_wall() {
    on_both(weightless(), |sim| {
        sim.add(fixed(Vec3::ZERO, block(0.02, 9.0, 9.0)));
        sim.add(fixed(Vec3::new(0.1, 2.0, 0.0), elastic(block(0.02, 1.0, 9.0))));
        let mut ids = Vec::new();
        for (fraction, lane) in lanes(1.0) {
            ids.push(sim.add(still(lane + Vec3::X * 0.2, elastic(Collider::sphere(0.05)))));
            for start in [lane, lane + Vec3::Y * 2.0].map(|lane| lane - Vec3::X * (1.0 + 5.0 * fraction)) {
                ids.push(sim.add(moving(start, Vec3::X * 300.0, Collider::sphere(0.05))));
            }
        }
        sim.run(4);
        ids.into_iter().for_each(|id| assert_motion(sim, id, Vec3::ZERO, 0.1, 0.01));
    });
}

#[test]
fn rough_ball_leaves_a_bounce_rolling() {
    on_both(weightless(), |sim| {
        sim.add_ground();
        let id = sim.add(moving(Vec3::Y, Vec3::new(3.5, -10.0, 0.0), Collider::sphere(0.5).restitution(0.7)));
        sim.run(8);
        assert_close(sim.get(id).linear_velocity(), Vec3::new(2.5, 7.0, 0.0), 0.05);
        assert_close(sim.get(id).angular_velocity(), Vec3::NEG_Z * 5.0, 0.1);
    });
}

#[test]
fn heap_of_bouncy_balls_comes_to_rest() {
    on_both(config(), |sim| {
        add_room(sim, 0.6, Walls::Boxes, |wall| wall);
        let mut random = Random(3);
        for index in 0..100 {
            let cell = Vec3::new((index % 5) as f32, (index / 25) as f32, (index / 5 % 5) as f32) * 0.23 - 0.46;
            sim.add(still(cell + random.vector(0.01), Collider::sphere(0.1).restitution(0.9)).angular_damping(0.5));
        }
        sim.step_many(DT, 480).unwrap();
        assert_below(sim.stats().max_speed, 0.05);
    });
}

#[test]
fn blow_breaks_a_weld_whenever_it_comes() {
    for restitution in [0.0, 0.5] {
        on_both(weightless(), |sim| {
            let wall = sim.add(Body::fixed());
            let mut welds = Vec::new();
            for (fraction, lane) in lanes(3.0) {
                // Stopping the ball takes 200 N s, which is 12 kN over a step.
                for (height, strength) in [(0.0, 2e3), (3.0, 3e4)] {
                    let place = lane + Vec3::Y * height;
                    let plate = sim.add(still(place, block(0.2, 1.0, 1.0)).mass(20.0));
                    let start = place - Vec3::X * (0.3 + 10.0 * DT * (1.0 + fraction));
                    sim.add(moving(start, Vec3::X * 10.0, Collider::sphere(0.2).restitution(restitution)).mass(20.0));
                    welds.push((sim.add_joint(Joint::fixed(wall, plate).break_force(strength)).unwrap(), strength));
                }
            }
            sim.run(6);
            for (weld, strength) in welds {
                assert_eq!(sim.joint(weld).unwrap().is_broken(), strength < 12e3);
            }
        });
    }
}

#[test]
fn hinge_stops_at_limits_of_half_a_turn() {
    on_both(weightless(), |sim| {
        let base = sim.add(Body::fixed());
        let cases = [(-PI, PI, 5.0), (-PI, PI, -40.0), (-3.1, 3.1, 40.0), (0.0, PI, 5.0)];
        let mut add_wheel = |(lane, (lower, upper, spin)): (usize, (f32, f32, f32))| {
            let place = Vec3::Z * 3.0 * lane as f32;
            let wheel = sim.add(cube(place).angular_velocity(Vec3::Z * spin));
            sim.add_joint(Joint::hinge(base, wheel, place, Vec3::Z).limits(lower, upper)).unwrap();
            (wheel, if spin > 0.0 { upper } else { lower })
        };
        let wheels: Vec<_> = cases.into_iter().enumerate().map(&mut add_wheel).collect();
        sim.run(60);
        for (wheel, limit) in wheels {
            assert_motion(sim, wheel, Vec3::ZERO, 1e-3, 0.01);
            assert_below(sim.get(wheel).rotation().angle_between(Quat::from_rotation_z(limit)), 0.01);
        }
    });
}

#[test]
fn flipper_always_throws_its_ball() {
    on_both(config().gravity(Vec3::NEG_Y * 1.1), |sim| {
        let table = sim.add(Body::fixed());
        let mut balls = Vec::new();
        for lane in 0..12 {
            let pivot = Vec3::Z * lane as f32;
            let flipper = sim.add(still(pivot + Vec3::X * 0.04, block(0.08, 0.012, 0.03)).mass(0.2));
            sim.add_joint(Joint::hinge(table, flipper, pivot, Vec3::Z).limits(0.0, 1.2).motor(40.0, 5.0)).unwrap();
            let start = pivot + Vec3::new(0.06, 0.025 + 0.005 * lane as f32, 0.0);
            balls.push(sim.add(moving(start, Vec3::NEG_Y * (lane % 4) as f32, Collider::sphere(0.0135)).mass(0.08)));
        }
        sim.run(6);
        for ball in balls {
            let ball = sim.get(ball);
            assert!(ball.linear_velocity().length() > 1.0 && ball.position().y > 0.05, "{ball:?}");
        }
    });
}

#[test]
fn crowd_of_bounces_is_resolved_as_a_few_are() {
    on_both(weightless(), |sim| {
        for side in [-0.62, 0.62] {
            sim.add(fixed(Vec3::Y * side, block(40.0, 1.0, 40.0)));
        }
        // Each crosses its 4 cm in about a substep. The first step meets the crowd unawares, and the others expect it.
        let place = |index: u32| Vec3::new((index % 30) as f32, 0.0, (index / 30) as f32) * 0.5;
        let ids: Vec<_> =
            (0..900).map(|at| sim.add(moving(place(at), Vec3::Y * 7.0, elastic(Collider::sphere(0.1))))).collect();
        sim.reserve(1000, 10_000).unwrap();
        sim.run(3);
        let first = sim.get(ids[0]).linear_velocity();
        assert_near(first.y.abs(), 7.0, 0.01);
        ids.into_iter().for_each(|id| assert_motion(sim, id, first, 1e-3, 1e-3));
    });
}

#[test]
fn heavy_crate_does_not_crush_through_bouncy_balls() {
    // With no restitution it sinks 6.4 cm.
    for (restitution, depth) in [(0.1, 0.075), (0.3, 0.075), (0.6, 0.06)] {
        on_both(config(), |sim| {
            sim.add_ground();
            for (x, z) in [(-0.3, -0.3), (-0.3, 0.3), (0.3, -0.3), (0.3, 0.3)] {
                sim.add(still(Vec3::new(x, 0.1, z), Collider::sphere(0.1).restitution(restitution)).mass(1.0));
            }
            let id = sim.add(cube(Vec3::Y * 1.0).mass(200.0));
            assert_below(peak(sim, 90, |sim| 0.7 - sim.get(id).position().y), depth);
            assert_near(sim.get(id).position().y, 0.7, 0.02);
        });
    }
}
