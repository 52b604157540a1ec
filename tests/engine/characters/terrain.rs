//! Characters on floors, stairs and slopes, and between walls.

use super::*;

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
