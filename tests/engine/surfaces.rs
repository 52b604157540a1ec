//! Seams, riding and resting.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, Body, BodyId, Collider, Joint, WorldConfig};

/// Flush floor tiles whose tops are at y = 0: each with its side, and the height of its origin.
fn tiles() -> [(Collider, f32, f32); 4] {
    let (corners, triangles) = box_surface(Vec3::new(1.0, 0.25, 1.0));
    [
        (block(1.0, 1.0, 1.0), 1.0, -0.5),
        (level_mesh(4.0, 2), 4.0, 0.0),
        (Collider::mesh(&corners, &triangles), 2.0, -0.25),
        (Collider::convex_hull(&corners), 2.0, -0.25),
    ]
}

/// Paves from the origin along X and Z.
fn pave(sim: &mut Sim, (tile, side, height): &(Collider, f32, f32), length: f32, width: f32) {
    let middles = |extent: f32| (0..(extent / side).ceil() as u32).map(|index| (index as f32 + 0.5) * side);
    for (x, z) in middles(length).flat_map(|x| middles(width).map(move |z| (x, z))) {
        sim.add(fixed(Vec3::new(x, *height, z), tile.clone().friction(0.1)));
    }
}

fn player(position: Vec3, shape: &Collider) -> Body {
    still(position, shape.clone().friction(0.0)).mass(80.0).lock_axes(Axes::ROTATION)
}

/// Sets the bodies' level velocity before each step, and returns the greatest rise of any.
fn drive(sim: &mut Sim, ids: &[BodyId], velocity: Vec3, steps: u32) -> f32 {
    let heights: Vec<f32> = ids.iter().map(|id| sim.get(*id).position().y).collect();
    let step = |_| {
        for id in ids {
            let falling = sim.get(*id).linear_velocity().y;
            sim.body_mut(*id).unwrap().set_linear_velocity(velocity.with_y(falling)).unwrap();
        }
        peak(sim, 1, |sim| ids.iter().zip(&heights).map(|(id, y)| sim.get(*id).position().y - y).fold(0.0, f32::max))
    };
    (0..steps).map(step).fold(0.0, f32::max)
}

#[test]
fn players_walk_over_seams() {
    let shapes = [rod(1.8, 0.6), block(0.6, 1.8, 0.6), Collider::cylinder(0.9, 0.3), Collider::sphere(0.9)];
    for tile in tiles() {
        on_both(config(), |sim| {
            pave(sim, &tile, 20.0, 20.0);
            let add = |(lane, shape)| sim.add(player(Vec3::new(1.0, 0.9, 1.5 * (lane + 1) as f32), shape));
            let ids: Vec<_> = shapes.iter().cycle().take(12).enumerate().map(add).collect();
            let mut x = 1.0;
            for (speed, steps) in [(1.5, 160), (5.0, 72), (10.0, 48)] {
                assert_below(drive(sim, &ids, Vec3::X * speed, steps), 0.01);
                x += speed * DT * steps as f32;
                ids.iter().for_each(|id| assert_near(sim.get(*id).position().x, x, 0.02));
            }
        });
    }
}

/// Closed meshes of 1 m, as a kit of level parts has them. Each has sides that its neighbours bury.
fn kit_tile() -> (Collider, f32, f32) {
    let (corners, triangles) = box_surface(Vec3::new(0.5, 0.25, 0.5));
    (Collider::mesh(&corners, &triangles), 1.0, -0.25)
}

#[test]
fn boxes_set_down_on_tiles_of_meshes_stay_there() {
    on_both(config(), |sim| {
        pave(sim, &kit_tile(), 4.0, 4.0);
        let mut random = Random(1);
        let set_down = |_| {
            let place = (random.vector(0.5) + 2.0).with_y(0.3);
            let body = still(place, block(0.6, 0.6, 1.8).groups(2, 1));
            (sim.add(body.rotation(Quat::from_rotation_y(random.between(0.0, 6.0)))), place)
        };
        let boxes: Vec<_> = (0..60).map(set_down).collect();
        for _ in 0..10 {
            sim.run(1);
            boxes.iter().for_each(|(id, place)| assert_close(sim.get(*id).position(), *place, 0.003));
        }
    });
}

#[test]
fn small_things_slide_over_tiles_of_meshes_without_a_check() {
    on_both(config(), |sim| {
        pave(sim, &kit_tile(), 2.0, 3.0);
        let mut random = Random(2);
        let shove = |lane: i16| {
            let place = Vec3::new(random.between(0.8, 0.9), 0.01, 0.1 + 0.14 * f32::from(lane));
            let body = moving(place, Vec3::X * 0.5, block(0.02, 0.02, 0.02).friction(0.0));
            sim.add(body.rotation(Quat::from_rotation_y(random.between(0.0, 6.0))))
        };
        let ids: Vec<BodyId> = (0..20).map(shove).collect();
        sim.run(40);
        ids.iter().for_each(|id| assert_close(sim.get(*id).linear_velocity(), Vec3::X * 0.5, 0.01));
    });
}

#[test]
fn players_slide_along_a_wall_that_stands_on_tiles_of_meshes() {
    on_both(config(), |sim| {
        pave(sim, &kit_tile(), 6.0, 2.0);
        sim.add(fixed(Vec3::new(3.0, 1.0, 0.5), block(8.0, 4.0, 1.0)));
        let mut random = Random(3);
        let shapes = [Collider::cylinder(0.9, 0.3), block(0.6, 1.8, 0.6)].map(|shape| shape.groups(2, 1));
        let starts: Vec<Vec3> = (0..24).map(|_| Vec3::new(random.between(0.5, 1.5), 0.9, 1.3)).collect();
        let ids: Vec<_> =
            starts.iter().zip(shapes.iter().cycle()).map(|(at, shape)| sim.add(player(*at, shape))).collect();
        assert_below(drive(sim, &ids, Vec3::new(1.5, 0.0, -1.0), 80), 0.01);
        for (id, start) in ids.iter().zip(starts) {
            assert_close(sim.get(*id).position(), start + Vec3::X * 2.0, 0.02);
        }
    });
}

#[test]
fn barrels_roll_over_seams_without_a_hop() {
    on_both(config(), |sim| {
        pave(sim, &tiles()[3], 24.0, 4.0);
        let mut random = Random(4);
        let roll = |_| {
            let place = (random.vector(1.0) + 2.0).with_y(0.3);
            let body = moving(place, Vec3::X * 20.0, Collider::cylinder(0.45, 0.3).groups(2, 1));
            sim.add(body.rotation(across()).angular_velocity(Vec3::Z * (-20.0 / 0.3)))
        };
        let ids: Vec<BodyId> = (0..20).map(roll).collect();
        for _ in 0..140 {
            sim.advance(1.0 / 144.0, 1);
            ids.iter().for_each(|id| assert_below(sim.get(*id).position().y, 0.305));
        }
    });
}

#[test]
fn fast_logs_roll_over_tiles_of_meshes_without_a_hop() {
    on_both(config(), |sim| {
        pave(sim, &tiles()[2], 34.0, 6.0);
        let mut random = Random(6);
        let roll = |_| {
            let place = (random.vector(1.0) + 3.0).with_y(0.1);
            let log = moving(place, Vec3::X * 30.0, Collider::cylinder(1.0, 0.1).groups(2, 1));
            sim.add(log.rotation(across()).angular_velocity(Vec3::NEG_Z * 300.0))
        };
        let ids: Vec<BodyId> = (0..8).map(roll).collect();
        assert_below(peak(sim, 55, |sim| ids.iter().map(|id| sim.get(*id).position().y).fold(0.0, f32::max)), 0.102);
    });
}

#[test]
fn balls_and_pucks_leave_a_seam_in_a_wall_as_they_would_its_middle() {
    on_both(config(), |sim| {
        pave(sim, &tiles()[0], 2.0, 2.0);
        for z in [0.5, 1.5] {
            sim.add(fixed(Vec3::new(1.5, 0.5, z), block(1.0, 1.0, 1.0)));
        }
        let mut random = Random(7);
        let shapes = [Collider::sphere(0.03), Collider::cylinder(0.03, 0.04)];
        let shoot = |index: usize| {
            let (way, speed) = (random.between(0.1, 0.2), [1.0, 2.0, 5.0][index % 3]);
            let place = Vec3::new(0.965 - way, 0.03, 1.0 - way + random.between(-0.02, 0.02));
            let shape = shapes[index % 2].clone().friction(0.0).restitution(0.9).groups(2, 1);
            (sim.add(moving(place, Vec3::new(speed, 0.0, speed), shape)), speed)
        };
        let shots: Vec<_> = (0..150).map(shoot).collect();
        sim.run(14);
        for (id, speed) in shots {
            assert_close(sim.get(id).linear_velocity().with_y(0.0) / speed, Vec3::new(-0.9, 0.0, 1.0), 0.02);
        }
    });
}

#[test]
fn mesh_that_moves_fast_strikes_what_lies_in_its_way() {
    // A bat that goes straight, and a paddle that turns about the origin.
    for (speed, spin) in [(10.0, 0.0), (40.0, 0.0), (0.0, 20.0)] {
        on_both(weightless(), |sim| {
            let mesh = Body::kinematic().linear_velocity(Vec3::Y * speed).angular_velocity(Vec3::Z * spin);
            sim.add(mesh.collider(level_mesh(4.0, 4)));
            let mut random = Random(5);
            let place = |_| {
                let at = Vec3::new(1.0, random.between(0.2, 0.8), random.between(-1.5, 1.5));
                (sim.add(still(at, Collider::sphere(0.04).restitution(0.5).friction(0.0).groups(2, 1))), at)
            };
            let balls: Vec<_> = (0..20).map(place).collect();
            sim.run(if spin > 0.0 { 3 } else { 8 });
            for (id, at) in balls {
                let struck_at = speed + spin * at.with_z(0.0).length();
                assert_near(sim.get(id).linear_velocity().length(), 1.5 * struck_at, 0.15 * struck_at);
            }
        });
    }
}

#[test]
fn player_slides_along_a_tiled_wall_on_a_tiled_floor() {
    for shape in [rod(1.8, 0.6), block(0.6, 1.8, 0.6)] {
        on_both(config(), |sim| {
            pave(sim, &tiles()[0], 12.0, 1.0);
            for (x, y) in (0..12).flat_map(|x| [0.5, 1.5].map(|y| (x as f32 + 0.5, y))) {
                sim.add(fixed(Vec3::new(x, y, -0.5), block(1.0, 1.0, 1.0)));
            }
            let id = sim.add(player(Vec3::new(0.5, 0.9, 0.3), &shape));
            assert_below(drive(sim, &[id], Vec3::new(3.0, 0.0, -1.0), 200), 0.01);
            assert_close(sim.get(id).position(), Vec3::new(10.5, 0.9, 0.3), 0.02);
        });
    }
}

#[test]
fn crates_slide_over_seams_as_far_as_friction_lets_them() {
    on_both(config(), |sim| {
        pave(sim, &tiles()[0], 56.0, 10.0);
        let cases = [2.0, 5.0, 10.0].into_iter().flat_map(|speed| [(speed, 0.0), (speed, 0.4)]);
        let shove = |(lane, (speed, turn)): (usize, (f32, f32))| {
            let start = Vec3::new(0.5, 0.25, 1.5 * (lane + 1) as f32);
            let body = moving(start, Vec3::X * speed, block(0.5, 0.5, 0.5).friction(0.1));
            (sim.add(body.rotation(Quat::from_rotation_y(turn))), speed * speed / (2.0 * 0.1 * G))
        };
        let crates: Vec<_> = cases.enumerate().map(shove).collect();
        sim.step_many(DT, 630).unwrap();
        for (id, distance) in crates {
            assert_near(sim.get(id).position().x - 0.5, distance, 0.02 * distance);
            assert!((sim.get(id).rotation() * Vec3::Y).y > 0.9999);
        }
    });
}

#[test]
fn real_step_still_stops_a_crate_and_a_ramp_lifts_it() {
    on_both(config(), |sim| {
        pave(sim, &tiles()[0], 3.0, 8.0);
        sim.add(fixed(Vec3::new(3.5, -0.49, 2.0), block(1.0, 1.0, 4.0)));
        let slope = Quat::from_rotation_z(0.4);
        sim.add(
            fixed(Vec3::new(3.0, 0.0, 6.0) + slope * Vec3::new(9.0, -0.5, 0.0), block(20.0, 1.0, 4.0)).rotation(slope),
        );
        let shove = |(z, speed)| {
            sim.add(player(Vec3::new(1.5, 0.25, z), &block(0.5, 0.5, 0.5)).linear_velocity(Vec3::X * speed))
        };
        let [slow, fast, climber] = [(1.0, 1.5), (3.0, 20.0), (6.0, 10.0)].map(shove);
        let depth = |sim: &Sim| {
            let edge = sim.get(climber).position() + Vec3::new(0.25 - 3.0, -0.25, 0.0);
            -edge.dot(slope * Vec3::Y)
        };
        assert_below(peak(sim, 60, depth), 0.01);
        assert!(sim.get(climber).position().y > 2.0);
        [slow, fast].into_iter().for_each(|id| assert_near(sim.get(id).position().x, 2.75, 0.005));
    });
}

#[test]
fn riders_keep_their_places_on_what_turns() {
    let cases = [(Body::kinematic(), Vec3::Y), (Body::dynamic(), Vec3::Y), (Body::kinematic(), Vec3::Z * 0.3)];
    for (kind, spin) in cases {
        on_both(config(), |sim| {
            let base = sim.add(Body::fixed());
            let table = sim.add(kind.clone().angular_velocity(spin).collider(Collider::cylinder(0.25, 4.0)));
            sim.add_joint(Joint::hinge(base, table, Vec3::ZERO, spin).motor(spin.length(), 1e6)).unwrap();
            let ride = |place: Vec3, shape| moving(place, spin.cross(place), shape).angular_velocity(spin);
            let places = [Vec3::new(2.0, 0.5, 0.0), Vec3::new(-2.0, 0.5, 0.0), Vec3::new(0.0, 0.5, 2.0)];
            let riders = [
                ride(places[0], block(0.5, 0.5, 0.5)),
                ride(places[1], Collider::cylinder(0.25, 0.4)),
                ride(places[2], Collider::sphere(0.25)).lock_axes(Axes::ROTATION),
            ];
            let riders = riders.map(|rider| sim.add(rider));
            let rocks = spin.z != 0.0;
            for step in 0..600 {
                if rocks {
                    let now = spin * (step as f32 * DT * 2.0).cos();
                    sim.body_mut(table).unwrap().set_angular_velocity(now).unwrap();
                }
                sim.run(1);
            }
            for (rider, place) in riders.into_iter().zip(places) {
                assert_close(sim.get(table).rotation().inverse() * sim.get(rider).position(), place, 0.05);
            }
        });
    }
}

#[test]
fn crate_settles_on_a_great_curved_surface() {
    let grounds = [500.0, 60.0, 8.0].map(|radius| (Collider::sphere(radius), radius));
    let tubes =
        [Collider::cylinder(50.0, 200.0), Collider::capsule(50.0, 200.0)].map(|tube| (tube.rotation(lying()), 200.0));
    for (ground, radius) in grounds.into_iter().chain(tubes) {
        on_both(WorldConfig::default(), |sim| {
            sim.add(fixed(Vec3::NEG_Y * radius, ground.clone()));
            let id = sim.add(cube(Vec3::new(0.02, 0.6, 0.03)));
            let tilt = |sim: &Sim| (sim.get(id).rotation() * Vec3::Y).with_y(0.0).length();
            assert_below(peak(sim, 120, tilt), 0.004 + 0.04 / radius);
            assert!(sim.get(id).is_sleeping());
            assert_near(sim.get(id).position().y, 0.5, 0.002);
        });
    }
}

#[test]
fn piles_of_flat_hulls_fall_asleep() {
    let mut random = Random(5);
    let warped: Vec<Vec3> = (0..60).map(|_| random.vector(1.0) * Vec3::new(0.25, 0.03, 0.45)).collect();
    for hull in [scenes::coin(0.4), Collider::convex_hull(&warped)] {
        on_both(WorldConfig::default(), |sim| {
            sim.add_ground();
            let mut random = Random(6);
            let mut drop = |level: u32| {
                let place = random.vector(0.1).with_y(0.2 + 0.3 * level as f32);
                let body = still(place, hull.clone()).rotation(Quat::from_rotation_y(random.between(0.0, 6.0)));
                sim.add(body.angular_damping(0.5))
            };
            let ids: Vec<_> = (0..8).map(&mut drop).collect();
            sim.step_many(DT, 300).unwrap();
            assert!(ids.iter().all(|id| sim.get(*id).is_sleeping()));
        });
    }
}

#[test]
fn tall_stacks_of_crossed_boards_fall_asleep() {
    // A sheet that is gently bowed, so that it lies on another in more than four points.
    let bow = |x: f32, y: f32, side: f32| Vec3::new(0.75 * x, 1.6 * y, side * (0.1 - 0.004 * (x * x + y * y)));
    let grid = [-1.0, -0.4, 0.3, 1.0];
    let bowed = grid.map(|x| grid.map(|y| [bow(x, y, 1.0), bow(x, y, -1.0)]));
    for board in [block(1.5, 3.2, 0.2), Collider::convex_hull(bowed.as_flattened().as_flattened())] {
        let stack = |sim: &mut Sim, seed: u64| {
            sim.add_ground();
            let mut random = Random(seed);
            for level in 0..20 {
                let place = random.vector(0.3).with_y(0.5 + 0.5 * level as f32);
                let rotation = Quat::from_rotation_y(random.between(0.0, 6.0)) * Quat::from_rotation_x(1.5);
                sim.add(still(place, board.clone()).rotation(rotation).angular_damping(0.5));
            }
        };
        for seed in 0..30 {
            let mut sim = Sim::cpu(WorldConfig::default());
            stack(&mut sim, seed);
            sim.run(1500);
            assert_eq!(sim.stats().awake_bodies, 0, "seed {seed}");
        }
        on_both(WorldConfig::default(), |sim| {
            stack(sim, 0);
            sim.step_many(DT, 150).unwrap();
        });
    }
}
