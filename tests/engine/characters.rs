//! Characters. Most tests lay their cases side by side in one world, a lane each.

use std::f32::consts::FRAC_PI_2;

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// The height of a person's centre above their feet.
const MIDDLE: f32 = 0.9;

fn person(feet: Vec3) -> Character {
    Character::capsule(0.6, 0.3).position(feet + Vec3::Y * MIDDLE)
}

fn lane(index: usize) -> Vec3 {
    Vec3::Z * (5.0 * index as f32 - 90.0)
}

fn walker(sim: &mut Sim, character: Character, velocity: Vec3) -> CharacterId {
    let id = sim.add_character(character).unwrap();
    walk(sim, id, velocity);
    id
}

fn walk(sim: &mut Sim, id: CharacterId, velocity: Vec3) {
    sim.character_mut(id).unwrap().set_walk_velocity(velocity).unwrap();
}

fn read(sim: &Sim, id: CharacterId) -> CharacterRef<'_> {
    sim.character(id).unwrap()
}

fn feet(sim: &Sim, id: CharacterId) -> Vec3 {
    read(sim, id).position() - Vec3::Y * read(sim, id).height() / 2.0
}

/// A ramp that rises along X from `foot`.
fn ramp(foot: Vec3, degrees: f32, length: f32, build: Build) -> Body {
    let rotation = Quat::from_rotation_z(degrees.to_radians());
    fixed(foot + rotation * Vec3::new(length / 2.0, -0.5, 0.0), build.block(length, 1.0, 4.0)).rotation(rotation)
}

/// Steps that rise along X from `foot`, and a landing 20 m long.
fn add_stairs(sim: &mut Sim, foot: Vec3, count: u32, [rise, run]: [f32; 2], build: Build) {
    for step in 0..count {
        let length = 20.0 + run * (count - step) as f32;
        let center = Vec3::new(run * step as f32 + length / 2.0, rise * (step as f32 + 0.5), 0.0);
        sim.add(fixed(foot + center, build.block(length, rise, 4.0)));
    }
}

#[test]
fn it_walks_at_once_at_its_speed_and_stops_and_sleeps() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let id = walker(sim, person(Vec3::ZERO), Vec3::new(3.0, 5.0, -4.0));
        assert!(!read(sim, id).is_grounded());
        sim.run(30);
        assert_close(feet(sim, id), Vec3::new(1.5, 0.0, -2.0), 0.002);
        assert_close(read(sim, id).velocity(), Vec3::new(3.0, 0.0, -4.0), 0.01);
        assert_eq!(read(sim, id).ground(), Some(ground));
        assert_close(read(sim, id).ground_hit().unwrap().point, feet(sim, id), 0.002);
        for _ in 0..60 {
            walk(sim, id, Vec3::ZERO);
            sim.run(1);
        }
        assert_close(feet(sim, id), Vec3::new(1.5, 0.0, -2.0), 0.002);
        assert!(sim.get(read(sim, id).body()).is_sleeping() && read(sim, id).is_grounded());
        sim.remove_body(ground).unwrap();
        assert_eq!(read(sim, id).ground(), None);
        sim.run(30);
        assert_near(read(sim, id).velocity().y, -G / 2.0, 0.2);
    });
}

#[test]
fn it_slides_along_tiled_walls_at_the_speed_along_them_and_stops_in_corners() {
    on_both(config(), |sim| {
        sim.add_ground();
        let mut sliders = Vec::new();
        for (index, build) in Build::ALL.into_iter().enumerate() {
            for tile in 0..16 {
                sim.add(fixed(lane(index) + Vec3::new(0.5 * tile as f32, 1.0, 0.5), build.block(0.5, 2.0, 0.4)));
            }
            sliders.push(walker(sim, person(lane(index)), Vec3::new(3.0, 0.0, 2.0)));
        }
        let corners = [20f32, 45.0, 70.0].map(|degrees| {
            let tip = lane(4 + degrees as usize / 10) + Vec3::X * 3.0;
            for side in [-1.0, 1.0] {
                let rotation = Quat::from_rotation_y(side * degrees.to_radians());
                let center = tip + rotation * Vec3::new(-1.0, 1.0, side * 0.1);
                sim.add(fixed(center, block(3.0, 2.0, 0.2)).rotation(rotation));
            }
            let id = walker(sim, person(tip + Vec3::new(-2.5, 0.0, 0.2)), Vec3::X * 4.0);
            (id, tip - Vec3::X * 0.3 / degrees.to_radians().sin())
        });
        sim.run(60);
        for _ in 0..60 {
            sim.run(1);
            corners.iter().for_each(|(id, place)| assert_close(feet(sim, *id), *place, 0.005));
            sliders.iter().for_each(|id| assert_close(read(sim, *id).velocity(), Vec3::X * 3.0, 0.05));
        }
        for (index, id) in sliders.into_iter().enumerate() {
            assert_close(feet(sim, id), lane(index) + Vec3::X * 6.0, 0.02);
        }
    });
}

#[test]
fn it_climbs_steps_up_to_its_height_and_no_higher() {
    on_both(config(), |sim| {
        sim.add_ground();
        let mut cases = Vec::new();
        for (radius, limit, speed) in [(0.3, 0.3, 3.0), (0.3, 0.3, 0.4), (0.2, 0.45, 1.5), (0.5, 0.2, 9.0)] {
            for (height, build) in
                [limit * 0.6, limit, limit + 0.02].into_iter().flat_map(|at| Build::ALL.map(|build| (at, build)))
            {
                let start = lane(cases.len());
                add_stairs(sim, start + Vec3::X * 0.55, 1, [height, 0.0], build);
                let character = Character::capsule(0.6, radius).position(start + Vec3::Y * (0.6 + radius));
                let id = walker(sim, character.step_height(limit), Vec3::new(speed, 0.0, 0.05 * speed));
                cases.push((id, if height <= limit { height } else { 0.0 }, speed, (radius, height, build)));
            }
        }
        for _ in 0..100 {
            sim.run(1);
            cases.iter().for_each(|(id, .., case)| assert!(read(sim, *id).is_grounded(), "{case:?}"));
        }
        for (id, height, speed, case) in cases {
            let at = feet(sim, id);
            assert!((at.y - height).abs() < 0.01, "{case:?} at {speed} m/s: {at}");
            assert!(if height > 0.0 { (at.x - speed * 100.0 * DT).abs() < 0.1 } else { at.x < 0.55 }, "{case:?}: {at}");
        }
    });
}

#[test]
fn it_keeps_its_pace_and_its_ground_up_and_down_stairs_and_slopes() {
    for dt in [DT, 1.0 / 30.0, 1.0 / 144.0] {
        let test = |sim: &mut Sim| {
            sim.add_ground();
            let mut walkers = Vec::new();
            for (speed, build) in [1.5, 3.0, 7.0].into_iter().zip(Build::ALL) {
                for step in [[0.2, 0.3], [0.3, 0.25], [0.15, 0.6]] {
                    let start = lane(walkers.len());
                    add_stairs(sim, start + Vec3::X * 0.5, 6, step, build);
                    sim.add(fixed(start + Vec3::new(5.0, 2.0, 0.4), build.block(30.0, 4.0, 0.2)));
                    // One leans on the wall all the way.
                    let lean = Vec3::Z * if step[0] == 0.2 { 1.0 } else { -0.1 };
                    walkers.push((walker(sim, person(start), Vec3::X * speed + lean), speed, lean));
                }
                let start = lane(walkers.len());
                sim.add(ramp(start + Vec3::X * 0.5, 40.0, 30.0, build));
                walkers.push((walker(sim, person(start), Vec3::X * speed), speed, Vec3::ZERO));
            }
            for way in [1.0, -1.0] {
                for (id, speed, lean) in &walkers {
                    walk(sim, *id, Vec3::X * way * *speed + *lean);
                }
                for _ in 0..(1.5 / dt).round() as u32 {
                    sim.advance(dt, 1);
                    for (index, (id, speed, _)) in walkers.iter().enumerate() {
                        assert!(read(sim, *id).is_grounded(), "{index} at {} with {dt}", feet(sim, *id));
                        assert_below(read(sim, *id).velocity().with_y(0.0).length(), 1.25 * speed);
                    }
                }
                for (index, (id, speed, _)) in walkers.iter().enumerate() {
                    let (at, along) = (feet(sim, *id), if way > 0.0 { 1.5 * speed } else { 0.0 });
                    assert!(
                        (at.x - along).abs() < 0.06 * speed && (at.y > 0.4) == (way > 0.0),
                        "{index} at {at} with {dt}"
                    );
                }
            }
        };
        if dt == DT { on_both(config(), test) } else { test(&mut Sim::cpu(config())) }
    }
}

#[test]
fn it_neither_walks_nor_jumps_up_a_steep_slope_and_slides_down_one() {
    on_both(config(), |sim| {
        sim.add_ground();
        let mut climbers = Vec::new();
        for (degrees, build) in [47.0, 60.0, 80.0].into_iter().flat_map(|each| Build::ALL.map(|build| (each, build))) {
            for jumps in [false, true] {
                let start = lane(climbers.len());
                sim.add(ramp(start + Vec3::X, degrees, 12.0, build));
                climbers.push((walker(sim, person(start), Vec3::X * 5.0), jumps));
            }
        }
        sim.add(ramp(lane(20), 50.0, 30.0, Build::Mesh));
        let slider = sim.add_character(person(lane(20) + Vec3::new(15.0, 18.05, 0.0))).unwrap();
        let top = feet(sim, slider).y;
        for step in 1..=150 {
            for (id, _) in climbers.iter().filter(|(_, jumps)| *jumps) {
                sim.character_mut(*id).unwrap().jump(4.0).unwrap();
            }
            sim.run(1);
            for (index, (id, jumps)) in climbers.iter().enumerate() {
                let most = if *jumps { 16.0 / (2.0 * G) + 0.03 } else { 0.02 };
                assert!(
                    feet(sim, *id).y < most && (*jumps || read(sim, *id).is_grounded()),
                    "{index} at {}",
                    feet(sim, *id)
                );
            }
            if step == 90 {
                assert!(!read(sim, slider).is_grounded());
                // As on ice, or nearly.
                assert_near(top - feet(sim, slider).y, 0.5 * G * 50f32.to_radians().sin().powi(2) * 1.5 * 1.5, 1.0);
            }
        }
    });
}

#[test]
fn it_does_not_creep_on_a_slope_an_edge_or_a_boulder() {
    on_both(config(), |sim| {
        let mut ids = Vec::new();
        for (index, build) in Build::ALL.into_iter().enumerate() {
            sim.add(ramp(lane(index), 45.0, 4.0, build));
            ids.push(sim.add_character(person(lane(index) + Vec3::new(1.0, 1.2, 0.0))).unwrap());
            add_stairs(sim, lane(index + 3) - Vec3::X, 2, [0.25, 1.0], build);
            ids.extend([0.1, 0.26].map(|back| {
                sim.add_character(person(lane(index + 3) + Vec3::new(-back, 0.55, 8.0 * back - 1.5))).unwrap()
            }));
        }
        sim.add(fixed(lane(7), Collider::sphere(1.0)));
        ids.push(sim.add_character(person(lane(7) + Vec3::new(0.7, 0.9, 0.0))).unwrap());
        sim.run(30);
        let before: Vec<Vec3> = ids.iter().map(|id| feet(sim, *id)).collect();
        sim.run(120);
        for (id, before) in ids.into_iter().zip(before) {
            assert!(read(sim, id).is_grounded(), "{before}");
            assert_close(feet(sim, id), before, 0.001);
        }
    });
}

#[test]
fn it_jumps_only_from_its_ground_and_falls_off_a_ledge_from_rest() {
    on_both(config(), |sim| {
        sim.add_ground();
        let jumper = sim.add_character(person(Vec3::ZERO)).unwrap();
        sim.add(fixed(lane(0) + Vec3::Y * 2.5, block(2.0, 5.0, 2.0)));
        let faller = walker(sim, person(lane(0) + Vec3::Y * 5.0), Vec3::X * 3.0);
        sim.add(fixed(lane(1) + Vec3::Y * 2.6, block(2.0, 1.0, 2.0)));
        let bumper = sim.add_character(person(lane(1))).unwrap();
        sim.run(2);
        sim.character_mut(bumper).unwrap().jump(5.0).unwrap();
        let (mut highest, mut air_steps) = (0f32, 0);
        for step in 0..70 {
            if step < 30 {
                sim.character_mut(jumper).unwrap().jump(5.0).unwrap();
            }
            sim.run(1);
            highest = highest.max(feet(sim, jumper).y);
            assert_below(feet(sim, bumper).y, 0.31);
            assert_eq!(read(sim, bumper).is_grounded(), feet(sim, bumper).y < 0.007);
            if !read(sim, faller).is_grounded() {
                assert_close(read(sim, faller).velocity(), Vec3::new(3.0, -G * DT * air_steps as f32, 0.0), 0.5);
                air_steps += 1;
            }
        }
        assert_near(highest, 25.0 / (2.0 * G), 0.02);
        assert!(air_steps > 30 && read(sim, jumper).is_grounded() && read(sim, bumper).is_grounded());
    });
}

#[test]
fn wedged_between_steep_slopes_it_can_jump_and_walk_out() {
    on_both(config(), |sim| {
        let ids = Build::ALL.map(|build| {
            let groove = lane(build as usize);
            sim.add(ramp(groove, 60.0, 4.0, build));
            sim.add(
                ramp(groove, 120.0, 4.0, build)
                    .position(groove + Quat::from_rotation_z(2.094_395) * Vec3::new(2.0, 0.5, 0.0)),
            );
            sim.add_character(person(groove + Vec3::new(0.2, 1.0, 0.0))).unwrap()
        });
        sim.run(50);
        for _ in 0..20 {
            ids.iter().for_each(|id| walk(sim, *id, Vec3::Z * 3.0));
            sim.run(1);
            assert!(ids.iter().all(|id| read(sim, *id).is_grounded()));
        }
        for (index, id) in ids.into_iter().enumerate() {
            assert_close(feet(sim, id), lane(index) + Vec3::new(0.0, 0.3, 1.0), 0.02);
            sim.character_mut(id).unwrap().jump(4.0).unwrap();
        }
        sim.run(15);
        ids.iter().for_each(|id| assert_near(feet(sim, *id).y, 0.3 + 1.0 - G / 32.0, 0.03));
    });
}

#[test]
fn it_crouches_under_a_ceiling_and_stands_up_once_it_is_out() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let ids = Build::ALL.map(|build| {
            sim.add(fixed(lane(build as usize) + Vec3::new(2.0, 1.25, 0.0), build.block(2.0, 0.1, 3.0)));
            walker(sim, person(lane(build as usize)), Vec3::X * 3.0)
        });
        let all = |sim: &mut Sim, steps, height: f32, (x, expected): (f32, f32)| {
            ids.iter().for_each(|id| sim.character_mut(*id).unwrap().set_height(height).unwrap());
            sim.run(steps);
            for (index, id) in ids.into_iter().enumerate() {
                assert_near(read(sim, id).height(), expected, 1e-5);
                assert_close(feet(sim, id), lane(index) + Vec3::X * x, 0.06);
                let from_below = Ray::new(feet(sim, id) + Vec3::Y * (expected + 0.05), Vec3::NEG_Y);
                let hit = sim.cast_ray(from_below).unwrap().unwrap();
                assert_eq!(hit.collider, read(sim, id).collider());
                assert_near(hit.distance, 0.05, 1e-3);
            }
        };
        all(sim, 25, 1.8, (0.7, 1.8));
        all(sim, 21, 1.0, (1.7, 1.0));
        all(sim, 20, 1.8, (2.7, 1.0));
        all(sim, 20, 1.8, (3.7, 1.8));
    });
}

#[test]
fn it_rides_what_moves_and_turns_and_takes_that_speed_into_a_jump() {
    on_both(config(), |sim| {
        let deck = |index, body: Body| body.position(lane(index) - Vec3::Y * 0.25).collider(block(4.8, 0.5, 4.8));
        let velocities = [Vec3::X * 6.0, Vec3::Y * 3.0, Vec3::NEG_Y * 12.0, Vec3::X * 6.0];
        let mut decks: Vec<BodyId> = (0..4).map(|index| sim.add(deck(index, Body::kinematic()))).collect();
        decks.push(sim.add(deck(5, Body::kinematic())));
        decks.push(
            sim.add(Body::kinematic().position(lane(7) - Vec3::Y * 0.25).collider(Collider::cylinder(0.25, 2.4))),
        );
        decks.push(sim.add(deck(9, Body::kinematic())));
        let riders: Vec<CharacterId> = decks
            .iter()
            .map(|id| {
                let place = sim.get(*id).position() + Vec3::new(2.0, 0.25, 0.0);
                sim.add_character(person(place)).unwrap()
            })
            .collect();
        sim.add(fixed(lane(11) - Vec3::Y * 0.25, block(40.0, 0.5, 3.0).surface_velocity(Vec3::X * 2.0)));
        let on_belt = walker(sim, person(lane(11)), Vec3::X * -0.5);
        sim.run(1);
        decks
            .iter()
            .zip(velocities)
            .for_each(|(id, velocity)| sim.body_mut(*id).unwrap().set_linear_velocity(velocity).unwrap());
        decks[4..6].iter().for_each(|id| sim.body_mut(*id).unwrap().set_angular_velocity(Vec3::Y * 2.0).unwrap());
        for step in 0..150 {
            let sway = (step as f32 * 0.1).sin();
            sim.body_mut(decks[6])
                .unwrap()
                .move_to(lane(9) + Vec3::new(sway, 0.5 * sway - 0.25, 0.0), Quat::from_rotation_y(sway))
                .unwrap();
            if step == 20 {
                sim.character_mut(riders[3]).unwrap().jump(4.0).unwrap();
            }
            sim.run(1);
            assert!(riders.iter().all(|id| *id == riders[3] || read(sim, *id).is_grounded()), "step {step}");
        }
        for (deck, rider) in decks.into_iter().zip(riders) {
            let local = sim.get(deck).rotation().inverse() * (feet(sim, rider) - sim.get(deck).position());
            assert_close(local, Vec3::new(2.0, 0.25, 0.0), 0.01);
            assert_eq!(read(sim, rider).ground(), Some(deck));
        }
        assert_near(feet(sim, on_belt).x, 1.5 * 2.5, 0.02);
    });
}

#[test]
fn it_pushes_with_its_strength_and_no_more() {
    on_both(config(), |sim| {
        sim.add_ground();
        // Friction holds a crate with half its weight.
        let cases = [(20.0, 0.5, 600.0), (200.0, 0.5, 600.0), (200.0, 0.5, 1500.0), (2000.0, 0.0, 600.0)];
        let crates: Vec<BodyId> = (0..)
            .zip(cases)
            .map(|(index, (mass, friction, strength))| {
                walker(sim, person(lane(index)).strength(strength), Vec3::X * 3.0);
                sim.add(
                    still(lane(index) + Vec3::new(2.35, 0.4, 0.0), block(4.0, 0.8, 2.0).friction(friction)).mass(mass),
                )
            })
            .collect();
        sim.run(120);
        assert_near(sim.get(crates[0]).linear_velocity().x, 3.0, 0.2);
        assert_near(sim.get(crates[1]).position().x, 2.35, 0.01);
        assert_near(sim.get(crates[2]).linear_velocity().x, 2.85, 0.15);
        assert_near(sim.get(crates[3]).linear_velocity().x, 2.0 * 600.0 / 2080.0, 0.03);
    });
}

#[test]
fn it_weighs_on_what_it_stands_on_and_cannot_push_its_own_cart() {
    on_both(config(), |sim| {
        let ground = sim.add_ground();
        let scales = [0f32, 25.0].map(|degrees| {
            let place = lane(degrees as usize / 10) + Vec3::Y * 2.0;
            let plate = sim.add(
                still(place, block(2.0, 0.2, 2.0)).mass(40.0).rotation(Quat::from_rotation_z(degrees.to_radians())),
            );
            sim.add_character(person(place + Vec3::Y * 0.2)).unwrap();
            sim.add_joint(Joint::fixed(ground, plate)).unwrap()
        });
        let wall = block(0.2, 2.0, 2.0).friction(0.0).offset(Vec3::new(0.9, 1.1, 0.0));
        let cart =
            sim.add(still(lane(5) + Vec3::Y * 0.1, block(2.0, 0.2, 2.0).friction(0.0)).collider(wall).mass(100.0));
        let pusher = sim.add_character(person(lane(5) + Vec3::new(0.49, 0.2, 0.0))).unwrap();
        sim.run(10);
        walk(sim, pusher, Vec3::X * 3.0);
        sim.run(90);
        scales.iter().for_each(|id| assert_close(sim.joint(*id).unwrap().force(), Vec3::Y * 120.0 * G, 12.0));
        assert_below(sim.get(cart).linear_velocity().length(), 0.3);
    });
}

#[test]
fn characters_meet_each_other_and_set_off_sensors_and_contact_events() {
    on_both(config(), |sim| {
        let ground = sim.add_ground();
        let blocked = [-1.0, 1.0].map(|side| walker(sim, person(Vec3::X * side), Vec3::X * side * -3.0));
        let passing = [-1.0, 1.0]
            .map(|side| walker(sim, person(lane(0) + Vec3::new(side, 0.0, 0.1 * side)), Vec3::X * side * -3.0));
        let ghosts =
            [-1.0, 1.0].map(|side| walker(sim, person(lane(1) + Vec3::X * side).groups(2, 1), Vec3::X * side * -3.0));
        let gate = sim.add(fixed(lane(2) + Vec3::new(1.0, 1.0, 0.0), block(0.2, 2.0, 2.0).sensor(true)));
        let wall = sim.add(fixed(lane(2) + Vec3::new(3.0, 1.0, 0.0), block(0.2, 2.0, 2.0)));
        let visitor = walker(sim, person(lane(2)).events(true), Vec3::X * 3.0);
        for _ in 0..80 {
            sim.run(1);
            [blocked, passing].iter().for_each(|[a, b]| assert!(feet(sim, *a).distance(feet(sim, *b)) > 0.55));
        }
        assert_near(feet(sim, blocked[1]).x - feet(sim, blocked[0]).x, 0.6, 0.01);
        assert!(feet(sim, passing[0]).x > 2.0 && feet(sim, ghosts[0]).x > 2.99);
        let own = read(sim, visitor).body();
        let story: Vec<(&str, BodyId)> = sim
            .drain_events()
            .into_iter()
            .map(|event| match event {
                Event::ContactBegan { a, b, .. } => ("began", if a == own { b } else { a }),
                Event::SensorEntered { sensor, .. } => ("entered", sensor),
                Event::SensorExited { sensor, .. } => ("left", sensor),
                other => panic!("{other:?}"),
            })
            .collect();
        assert_eq!(story, [("began", ground), ("entered", gate), ("left", gate), ("began", wall)]);
    });
}

#[test]
fn nothing_squeezes_it_through_a_wall_a_floor_or_a_ceiling() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(200.0, 4)));
        let mut cases = Vec::new();
        for (speed, build) in [0.5, 4.0, 15.0].into_iter().flat_map(|each| Build::ALL.map(|build| (each, build))) {
            for pusher in [Body::kinematic(), Body::dynamic().mass(1e5)] {
                let start = lane(cases.len());
                sim.add(fixed(start + Vec3::new(0.41, 1.5, 0.0), build.block(0.02, 3.0, 4.0)));
                let place = start + Vec3::new(-0.9, 1.1, 0.0);
                sim.add(
                    pusher
                        .position(place)
                        .linear_velocity(Vec3::X * speed)
                        .collider(block(1.0, 2.0, 3.0).friction(0.0)),
                );
                cases.push((sim.add_character(person(start)).unwrap(), Vec3::X, 0.12));
            }
            let start = lane(cases.len());
            sim.add(
                Body::kinematic()
                    .position(start + Vec3::Y * 2.4)
                    .linear_velocity(Vec3::NEG_Y * speed)
                    .collider(block(3.0, 1.0, 3.0)),
            );
            cases.push((sim.add_character(person(start)).unwrap(), Vec3::NEG_Y, 0.02));
            let start = lane(cases.len());
            sim.add(fixed(start + Vec3::Y * 3.01, build.block(4.0, 0.02, 4.0)));
            sim.add(
                Body::kinematic()
                    .position(start + Vec3::Y * 0.6)
                    .linear_velocity(Vec3::Y * speed)
                    .collider(block(3.0, 1.0, 3.0)),
            );
            cases.push((sim.add_character(person(start + Vec3::Y * 1.1)).unwrap(), Vec3::Y, 1.22));
        }
        for _ in 0..120 {
            sim.run(1);
            for (index, (id, way, most)) in cases.iter().enumerate() {
                assert!(feet(sim, *id).dot(*way) < *most, "{index} is at {}", feet(sim, *id));
            }
        }
    });
}

#[test]
fn seams_slivers_and_one_way_platforms_do_not_catch_it() {
    on_both(config(), |sim| {
        let mut random = Random(3);
        let mut ids = Vec::new();
        for build in Build::ALL {
            let start = lane(ids.len());
            for tile in -1..20 {
                let lip = Vec3::Y * random.between(-0.002, 0.002);
                sim.add(fixed(start + Vec3::new(0.5 * tile as f32, -0.25, 0.0) + lip, build.block(0.495, 0.5, 2.0)));
            }
            ids.push(walker(sim, person(start), Vec3::X * 5.0));
        }
        // A fan of needles, some of no area.
        let rim = (0..=200).map(|at| Vec3::new(-1.0 + 12.0 * (at / 2 * 2) as f32 / 200.0, 0.0, 1.0));
        let corners: Vec<Vec3> = [Vec3::new(5.0, 0.0, -900.0)].into_iter().chain(rim).collect();
        let fan: Vec<[u32; 3]> = (1..=200).map(|at| [0, at, at + 1]).collect();
        sim.add(fixed(lane(3), Collider::mesh(&corners, &fan).groups(2, 2)));
        ids.push(walker(sim, person(lane(3)).groups(2, 2), Vec3::X * 5.0));
        for id in &ids[..3] {
            let collider = read(sim, *id).collider();
            sim.collider_mut(collider).unwrap().set_groups(1, 1).unwrap();
        }

        sim.add(fixed(lane(5) - Vec3::Y * 0.5, block(2.0, 1.0, 2.0)));
        sim.add(fixed(lane(5) + Vec3::Y * 0.95, block(2.0, 0.1, 2.0).one_way(Vec3::Y)));
        let jumper = sim.add_character(person(lane(5))).unwrap();
        for step in 0..90 {
            if step == 10 {
                assert_near(feet(sim, jumper).y, 0.0, 0.002);
                sim.character_mut(jumper).unwrap().jump(5.0).unwrap();
            }
            sim.run(1);
            assert!(ids.iter().all(|id| read(sim, *id).is_grounded() && feet(sim, *id).y.abs() < 0.005));
        }
        ids.iter().enumerate().for_each(|(index, id)| assert_close(feet(sim, *id), lane(index) + Vec3::X * 7.5, 0.02));
        assert!(read(sim, jumper).is_grounded());
        assert_near(feet(sim, jumper).y, 1.0, 0.005);
    });
}

#[test]
fn its_up_is_its_bodys_and_facing_blasts_and_teleports_work() {
    on_both(config().gravity(Vec3::NEG_Z * G), |sim| {
        let upright = Quat::from_rotation_x(FRAC_PI_2);
        sim.add(fixed(Vec3::NEG_Z * 0.5, block(100.0, 100.0, 1.0)));
        sim.add(fixed(Vec3::new(3.0, 0.0, 0.1), block(4.0, 4.0, 0.2)));
        let id = walker(sim, Character::capsule(0.6, 0.3).position(Vec3::Z * MIDDLE).rotation(upright), Vec3::X * 3.0);
        let body = read(sim, id).body();
        for step in 0..40 {
            sim.body_mut(body).unwrap().set_rotation(Quat::from_rotation_z(step as f32) * upright).unwrap();
            sim.run(1);
            assert!(read(sim, id).is_grounded());
        }
        assert_close(read(sim, id).position(), Vec3::new(2.0, 0.0, MIDDLE + 0.2), 0.03);

        walk(sim, id, Vec3::ZERO);
        sim.character_mut(id).unwrap().teleport(Vec3::new(-9.0, 0.0, MIDDLE)).unwrap();
        assert!(!read(sim, id).is_grounded());
        sim.run(5);
        assert_close(read(sim, id).position(), Vec3::new(-9.0, 0.0, MIDDLE), 0.002);
        sim.body_mut(body).unwrap().apply_impulse(Vec3::new(0.0, 4.0, G / 2.0) * 80.0).unwrap();
        sim.run(70);
        assert_close(read(sim, id).position(), Vec3::new(-9.0, 4.0, MIDDLE), 0.1);
    });
}

#[test]
fn bad_values_and_edits_that_would_break_a_character_are_refused() {
    let mut sim = Sim::cpu(config());
    let id = sim.add_character(person(Vec3::ZERO)).unwrap();
    let (body, collider) = (read(&sim, id).body(), read(&sim, id).collider());
    let before = sim.hash();
    for (character, name) in [
        (Character::capsule(0.6, 0.0), "the character's radius"),
        (Character::capsule(-1.0, 0.3), "the character's half height"),
        (person(Vec3::NAN), "the character's position"),
        (person(Vec3::ZERO).step_height(f32::INFINITY), "the character's step height"),
        (person(Vec3::ZERO).max_slope(45.0), "the character's max_slope, in radians"),
        (person(Vec3::ZERO).mass(0.0), "the character's mass"),
        (person(Vec3::ZERO).strength(-1.0), "the character's strength"),
    ] {
        assert_names(sim.add_character(character), name);
    }
    assert_names(sim.character_mut(id).unwrap().set_walk_velocity(Vec3::NAN), "the walk velocity");
    assert_names(sim.character_mut(id).unwrap().jump(-1.0), "the jump's speed");
    assert_names(sim.character_mut(id).unwrap().set_height(0.5), "the character's height");
    assert_names(sim.character_mut(id).unwrap().teleport(Vec3::INFINITY), "position");
    for refused in [
        sim.body_mut(body).unwrap().set_kind(BodyKind::Fixed),
        sim.body_mut(body).unwrap().set_locked_axes(Axes::NONE),
        sim.body_mut(body).unwrap().add_collider(block(1.0, 1.0, 1.0)).map(drop),
        sim.collider_mut(collider).unwrap().set_sensor(true),
        sim.collider_mut(collider).unwrap().set_offset(Vec3::X),
        sim.remove_collider(collider),
        sim.add_vehicle(Vehicle::new(body).wheel(Wheel::new(Vec3::ZERO, 0.3))).map(drop),
    ] {
        assert!(matches!(refused, Err(Error::OnCharacter { .. })), "{refused:?}");
    }
    assert_eq!(sim.hash(), before);
    assert!(matches!(sim.vehicle(VehicleId::from_bits(id.to_bits())), Err(Error::StaleVehicle(_))));
    sim.remove_body(body).unwrap();
    assert_eq!(sim.remove_character(id), Err(Error::StaleCharacter(id)));
    sim.run(1);
}

#[test]
fn it_keeps_its_place_on_a_dynamic_ground_that_goes_round_a_bend() {
    on_both(config(), |sim| {
        let post = sim.add(Body::fixed());
        let deck =
            moving(Vec3::new(12.0, -0.25, 0.0), Vec3::Z * -6.0, block(3.0, 0.5, 3.0)).angular_velocity(Vec3::Y * 0.5);
        let deck = sim.add(deck.mass(2000.0));
        sim.add_joint(Joint::hinge(post, deck, Vec3::ZERO, Vec3::Y)).unwrap();
        let id = walker(sim, person(Vec3::X * 12.0), Vec3::ZERO);
        let place = |sim: &Sim| sim.get(deck).rotation().inverse() * (feet(sim, id) - sim.get(deck).position());
        sim.run(20);
        let start = place(sim);
        sim.run(240);
        assert_close(place(sim), start, 5e-3);
    });
}

#[test]
fn walker_on_anothers_head_goes_no_faster_than_it_walks() {
    on_both(config(), |sim| {
        sim.add_ground();
        let [_, upper] = [0.0, 1.8].map(|height| walker(sim, person(Vec3::Y * height), Vec3::X * 3.0));
        assert_below(peak(sim, 30, |sim| read(sim, upper).velocity().x), 3.05);
    });
}
