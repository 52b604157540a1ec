//! Characters among things that move.

use super::*;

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
