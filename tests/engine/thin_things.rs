//! Thin bodies, sheets, shells and ledges.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyId, Collider};

#[test]
fn tumbling_rods_neither_leave_a_room_nor_lodge_in_it() {
    for walls in [Walls::Boxes, Walls::Triangles] {
        on_both(config(), |sim| {
            add_room(sim, 3.0, walls, |wall| wall);
            let mut random = Random(4);
            let throw = |index: usize| {
                let shape = [rod(1.0, 0.04), block(0.04, 1.0, 0.04)][index / 2 % 2].clone();
                let velocity = random.rotation() * Vec3::X * [30.0, 100.0][index % 2];
                let body = moving(random.vector(2.0), velocity, shape.restitution(0.3).groups(2, 1));
                sim.add(body.rotation(random.rotation()).angular_velocity(random.vector(30.0)))
            };
            let rods: Vec<_> = (0..80).map(throw).collect();
            let depth = |sim: &Sim| {
                let reach =
                    |id: &BodyId| sim.get(*id).position().abs() + (sim.get(*id).rotation() * Vec3::Y * 0.48).abs();
                rods.iter().map(|id| reach(id).max_element() + 0.02 - 3.0).fold(0.0, f32::max)
            };
            assert_below(peak(sim, 180, depth), 0.05);
            assert_below(depth(sim), 0.01);
        });
    }
}

#[test]
fn thin_things_rest_on_either_side_of_a_two_sided_floor() {
    let corners = [Vec3::new(-5.0, 0.0, -5.0), Vec3::new(0.0, 0.0, 5.0), Vec3::new(5.0, 0.0, -5.0)];
    for up in [1.0, -1.0] {
        on_both(config().gravity(Vec3::NEG_Y * up * G), |sim| {
            sim.add(fixed(Vec3::ZERO, Collider::mesh(&corners, &[[0, 1, 2], [0, 2, 1]])));
            let shapes =
                [Collider::sphere(0.01), block(0.3, 0.02, 0.3), Collider::capsule(0.1, 0.01).rotation(lying())];
            let mut ids = Vec::new();
            for (x, shape) in [-1.0, 0.0, 1.0].into_iter().zip(shapes) {
                ids.extend(
                    [0.01, 0.05, 1.0].map(|y| sim.add(still(Vec3::new(x, up * y, y.ln() * 0.5), shape.clone()))),
                );
            }
            sim.run(90);
            ids.into_iter().for_each(|id| assert_near(sim.get(id).position().y, up * 0.01, 0.0005));
        });
    }
}

#[test]
fn what_starts_across_a_two_sided_sheet_leaves_on_the_side_of_its_centre() {
    on_both(config().gravity(Vec3::ZERO), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(20.0, 4).two_sided(true)));
        let mut bodies = Vec::new();
        for (x, shape) in [(1.0, Collider::sphere(0.2)), (2.0, block(0.6, 0.4, 0.6))] {
            for (z, y) in [(1.0, 0.03), (2.0, -0.03), (3.0, 0.0)] {
                bodies.push((sim.add(still(Vec3::new(x, y, z + 0.4), shape.clone())), y));
            }
        }
        sim.run(60);
        for (id, y) in bodies {
            let height = sim.get(id).position().y * f32::signum(y);
            assert!(height > 0.19, "from {y} it has come to {height}");
        }
    });
}

#[test]
fn slabs_that_start_deep_in_each_other_come_apart() {
    on_both(config(), |sim| {
        sim.add_ground();
        let mut add_stack = |lane: u32| {
            [0, 1, 2, 3].map(|level| {
                let place = Vec3::new(lane as f32, 0.0625 + 0.125 * level as f32, 0.0);
                let (shift, turn) =
                    if level == 1 { (Vec3::new(0.03, -0.1, 0.03), 0.3 * lane as f32) } else { (Vec3::ZERO, 0.0) };
                sim.add(still(place + shift, block(0.32, 0.125, 0.32)).rotation(Quat::from_rotation_y(turn)))
            })
        };
        (0..4).for_each(|lane| _ = add_stack(lane));
        sim.run(120);
        sim.contacts().unwrap().iter().for_each(|contact| assert_below(contact.depth, 0.01));
    });
}

#[test]
fn capsules_are_not_pulled_into_a_thin_shell() {
    const CELLS: u32 = 24;
    // A ridged sheet, and its lining 2 mm below.
    let height = |x: f32| 0.01 * (40.0 * x).cos();
    let corner = |layer: u32, at: u32| {
        let [x, z] = [at % (CELLS + 1), at / (CELLS + 1)].map(|index| 0.6 * (index as f32 / CELLS as f32 - 0.5));
        Vec3::new(x, height(x) - 0.002 * layer as f32, z)
    };
    let count = (CELLS + 1) * (CELLS + 1);
    let corners: Vec<Vec3> = (0..2 * count).map(|at| corner(at / count, at % count)).collect();
    let cells = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS);
    let upper = cells.flat_map(|at| [[at, at + CELLS + 1, at + 1], [at + 1, at + CELLS + 1, at + CELLS + 2]]);
    let triangles: Vec<_> = upper.flat_map(|[a, b, c]| [[a, b, c], [a + count, c + count, b + count]]).collect();
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, Collider::mesh(&corners, &triangles)));
        let mut random = Random(7);
        let mut drop = || {
            sim.add(still(random.vector(0.12).with_y(0.1), rod(0.08, 0.023).groups(2, 1)).rotation(random.rotation()))
        };
        let ids = [(); 6].map(|()| drop());
        let depth = |sim: &Sim, id: &BodyId| height(sim.get(*id).position().x) + 0.0115 - sim.get(*id).position().y;
        assert_below(peak(sim, 45, |sim| ids.iter().map(|id| depth(sim, id)).fold(0.0, f32::max)), 0.008);
    });
}

/// A ledge along X, with rock where y and z are both negative. Its triangles are long, and blunt at one end.
fn ledge() -> Collider {
    let outline = [(-1.0, 0.0), (1.0, 0.0), (-2.0, 0.5), (2.0, 0.5), (-2.0, 0.0)];
    let face = |away: Vec3| outline.map(|(x, far)| Vec3::X * x + away * far);
    let top = [[0, 1, 2], [1, 3, 2], [0, 2, 4]];
    let triangles = top.map(|[a, b, c]| [[a, b, c], [a + 5, c + 5, b + 5]]).concat();
    Collider::mesh(&[face(Vec3::NEG_Z), face(Vec3::NEG_Y)].concat(), &triangles)
}

#[test]
fn dice_do_not_sink_through_the_edge_of_a_ledge() {
    const HALF: f32 = 0.012;
    let heading = Quat::from_rotation_y(0.5);
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::ZERO, ledge()).rotation(heading));
        let mut random = Random(8);
        let mut drop = || {
            let place = random.vector(1.0) * Vec3::new(0.8, 0.7, HALF) + Vec3::Y * 0.8;
            let shape = Collider::cuboid(Vec3::splat(HALF)).groups(2, 1);
            sim.add(still(heading * place, shape).rotation(random.rotation()))
        };
        let ids = [(); 150].map(|()| drop());
        let depth = |sim: &Sim, id: &BodyId| {
            let place = heading.inverse() * sim.get(*id).position();
            let is_level_with_rock = place.y > -0.4 && place.x.abs() < 0.9;
            if is_level_with_rock { HALF - place.with_x(0.0).max(Vec3::ZERO).length() } else { 0.0 }
        };
        let deepest = |sim: &Sim| ids.iter().map(|id| depth(sim, id)).fold(0.0, f32::max);
        // A blow may drive one in by the sweep's 5 mm, beyond the overlap that it had.
        assert_below(peak(sim, 60, deepest), 0.006);
        assert_below(deepest(sim), 0.001);
    });
}

#[test]
fn planks_bridge_two_ledges_on_short_bearings() {
    on_both(config(), |sim| {
        sim.add(fixed(Vec3::NEG_Z * 0.5, ledge()));
        sim.add(fixed(Vec3::Z * 0.5, ledge()).rotation(Quat::from_rotation_y(std::f32::consts::PI)));
        let mut random = Random(9);
        let mut lay = |lane: u32| {
            let place = Vec3::new(0.13 * lane as f32 - 0.7, 0.04, 0.0);
            let tilt = Quat::from_scaled_axis(random.vector(0.02));
            (sim.add(still(place, block(0.1, 0.04, 1.05)).rotation(tilt)), place.with_y(0.02))
        };
        let planks: Vec<_> = (0..12).map(&mut lay).collect();
        sim.run(60);
        planks.into_iter().for_each(|(id, place)| assert_close(sim.get(id).position(), place, 0.003));
    });
}
