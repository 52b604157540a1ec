//! What debug lines show, by their geometry. `tests/embedding/debug_lines.rs` holds a frame's lines to these.

use std::f32::consts::{FRAC_PI_2, TAU};

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

type Line = [DebugVertex; 2];

const RED: [u8; 4] = [0xF0, 0x30, 0x30, 0xFF];
const YELLOW: [u8; 4] = [0xF0, 0xE0, 0x20, 0xFF];
const BLUE: [u8; 4] = [0x30, 0x60, 0xF0, 0xFF];

fn lines_of(world: &mut World, layers: DebugLayers) -> Vec<Line> {
    world.debug_lines(DebugLines::new(layers)).unwrap()
}

fn ends(lines: &[Line]) -> impl Iterator<Item = Vec3> + Clone {
    lines.as_flattened().iter().map(|end| end.position)
}

fn length(lines: &[Line]) -> f32 {
    lines.iter().map(|[start, end]| start.position.distance(end.position)).sum()
}

fn bounds(lines: &[Line]) -> [Vec3; 2] {
    [ends(lines).fold(Vec3::MAX, Vec3::min), ends(lines).fold(Vec3::MIN, Vec3::max)]
}

fn coloured(lines: &[Line], colour: [u8; 4]) -> Vec<Line> {
    lines.iter().filter(|line| line[0].colour == colour).copied().collect()
}

#[track_caller]
fn assert_passes(lines: &[Line], point: Vec3) {
    assert!(ends(lines).any(|end| end.distance(point) < 1e-3), "no line ends at {point}");
}

#[test]
fn outlines_lie_on_their_shapes_and_are_as_long_as_their_edges() {
    let (corners, triangles) = box_surface(Vec3::new(1.0, 2.0, 3.0));
    let diagonals = 2.0 * (20f32.sqrt() + 40f32.sqrt() + 52f32.sqrt());
    let cases = [
        (Collider::sphere(2.0), 3.0 * 2.0 * TAU),
        (Collider::cuboid(Vec3::new(1.0, 2.0, 3.0)), 48.0),
        (Collider::cylinder(1.0, 0.5), TAU + 8.0),
        (Collider::capsule(1.0, 0.5), 2.0 * TAU + 8.0),
        (Collider::convex_hull(&corners), 48.0),
        (Collider::convex_hull(&corners).scale(Vec3::new(-2.0, 1.0, 1.0)), 56.0),
        (Collider::cone(2.0, 3.0), 3.0 * TAU + 48.0 * 5.0),
        // Each triangle has all its edges.
        (Collider::mesh(&corners, &triangles), 2.0 * (48.0 + diagonals)),
        (Collider::mesh(&corners, &triangles).two_sided(true).scale(Vec3::splat(2.0)), 4.0 * (48.0 + diagonals)),
    ];
    for (collider, expected) in cases {
        let mut sim = Sim::cpu(config());
        let collider = collider.offset(Vec3::X).rotation(Quat::from_rotation_z(0.3));
        sim.add(fixed(Vec3::new(5.0, 6.0, 7.0), collider).rotation(Quat::from_rotation_y(1.0)));
        let lines = lines_of(&mut sim, DebugLayers::OUTLINES);
        assert_near(length(&lines), expected, 0.004 * expected);
        let distance = |end| sim.nearest(end, 1.0, QueryFilter::default()).unwrap().unwrap().distance;
        assert!(ends(&lines).all(|end| distance(end) < 1e-3));

        let [[low, high], [box_low, box_high]] = [bounds(&lines), bounds(&lines_of(&mut sim, DebugLayers::AABBS))];
        assert!((box_low - low).max_element() < 1e-4 && (high - box_high).max_element() < 1e-4);
        assert_below((box_high - box_low).length(), 1.3 * (high - low).length());
    }
}

#[test]
fn contacts_and_sleep_show_a_box_at_rest() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let id = sim.add(cube(Vec3::new(3.0, 0.5, 0.0)).center_of_mass(Vec3::X * 0.2));
        sim.add(ball(Vec3::Y * 0.5));
        sim.add(ball(Vec3::Y * 5.0).enabled(false));
        for (steps, colour) in [(2, YELLOW), (60, BLUE)] {
            sim.step_many(DT, steps).unwrap();
            let normals = coloured(&lines_of(sim, DebugLayers::CONTACTS), RED);
            assert_eq!(normals.len(), 5);
            for point in [[0.0, 0.0], [2.5, -0.5], [2.5, 0.5], [3.5, -0.5], [3.5, 0.5]] {
                assert_passes(&normals, Vec3::new(point[0], 0.1, point[1]));
            }
            let crosses = lines_of(sim, DebugLayers::SLEEP);
            assert_eq!(coloured(&crosses, colour).len(), 6);
            assert_passes(&crosses, sim.get(id).center_of_mass() + Vec3::Y * 0.1);
        }
    });
}

#[test]
fn limits_end_where_the_joint_stops() {
    let anchor = Vec3::new(1.0, 2.0, 3.0);
    let drawn = |joint: &dyn Fn(BodyId, BodyId) -> Joint, layers| {
        let mut sim = Sim::cpu(weightless());
        let a = sim.add(cube(Vec3::ZERO).rotation(Quat::from_rotation_x(0.7)).center_of_mass(Vec3::Z * 0.3));
        let b = sim.add(cube(anchor + Vec3::X));
        let id = sim.add_joint(joint(a, b)).unwrap();
        let (_, frame, ..) = sim.joint(id).unwrap().local_frames();
        (lines_of(&mut sim, layers), Quat::from_rotation_x(0.7) * frame)
    };
    let limits = |joint: &dyn Fn(BodyId, BodyId) -> Joint| drawn(joint, DebugLayers::JOINT_LIMITS);

    let (sector, frame) = limits(&|a, b| Joint::hinge(a, b, anchor, Vec3::Z).limits(-0.5, 1.0));
    assert_near(length(&sector), 0.2 * (2.0 + 1.5), 0.002);
    for angle in [-0.5, 1.0] {
        assert_passes(&sector, anchor + Quat::from_rotation_z(angle) * frame * Vec3::Y * 0.2);
    }
    let (track, _) = limits(&|a, b| Joint::slider(a, b, anchor, Vec3::Y).limits(-1.0, 2.0));
    [anchor - Vec3::Y, anchor + 2.0 * Vec3::Y].into_iter().for_each(|end| assert_passes(&track, end));
    let (track, _) = limits(&|a, b| Joint::distance(a, b, anchor, anchor + Vec3::X).limits(0.5, 3.0));
    assert_passes(&track, anchor + 3.0 * Vec3::X);

    let is_on_cone =
        |end: Vec3, axis: Vec3| end.distance(anchor) < 1e-4 || ((end - anchor).angle_between(axis) - 0.6).abs() < 1e-3;
    let (cone, _) = limits(&|a, b| Joint::ball(a, b, anchor).cone_limit(0.6));
    assert!(cone.len() == 28 && ends(&cone).all(|end| is_on_cone(end, Vec3::X)));
    let (cone, _) = limits(&|a, b| Joint::six_axis(a, b, anchor).range(Axes::ROTATION_X | Axes::ROTATION_Z, 0.0, 0.6));
    assert!(cone.len() == 28 && ends(&cone).all(|end| is_on_cone(end, Vec3::Y)));
    let (ball, _) = limits(&|a, b| Joint::six_axis(a, b, anchor).range(Axes::TRANSLATION, 0.0, 2.0));
    assert!(ball.len() == 72 && ends(&ball).all(|end| (end.distance(anchor) - 2.0).abs() < 1e-3));
    let (sector, _) = limits(&|a, b| Joint::six_axis(a, b, anchor).range(Axes::ROTATION_Y, 0.0, FRAC_PI_2));
    [Vec3::Z, Vec3::X].into_iter().for_each(|spoke| assert_passes(&sector, anchor + 0.2 * spoke));
    assert!(limits(&|a, b| Joint::fixed(a, b)).0.is_empty());

    let pulleys = [Vec3::Y * 9.0, Vec3::new(2.0, 9.0, 0.0)];
    let (rope, _) = drawn(&|a, b| Joint::pulley(a, b, [anchor, Vec3::ONE], pulleys, 1.0), DebugLayers::JOINTS);
    let center = Quat::from_rotation_x(0.7) * Vec3::Z * 0.3;
    [anchor, Vec3::ONE, pulleys[0], pulleys[1], center].into_iter().for_each(|point| assert_passes(&rope, point));
}

#[test]
fn wheels_and_characters_stand_on_their_ground() {
    let mut sim = Sim::cpu(config());
    sim.add_ground();
    let walker = sim.add_character(Character::capsule(0.6, 0.3).position(Vec3::new(9.0, 0.9, 0.0))).unwrap();
    sim.character_mut(walker).unwrap().set_height(1.2).unwrap();
    let chassis = sim.add(cube(Vec3::Y * 0.9));
    let wheels =
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| Wheel::new(Vec3::new(x, -0.4, z), 0.3));
    let car = sim.add_vehicle(wheels.into_iter().fold(Vehicle::new(chassis), Vehicle::wheel)).unwrap();
    sim.run(120);

    let character = lines_of(&mut sim, DebugLayers::CHARACTERS);
    assert_close(bounds(&character)[0], Vec3::new(8.7, 0.0, -0.3), 0.02);
    assert_close(bounds(&character)[1], Vec3::new(9.3, 1.2, 0.3), 0.02);
    assert!(ends(&coloured(&character, YELLOW)).all(|end| (end.y - 0.3).abs() < 0.02));
    let wheels = lines_of(&mut sim, DebugLayers::WHEELS);
    assert_near(bounds(&wheels)[0].y, 0.0, 0.01);
    assert_eq!(coloured(&wheels, RED).len(), 4);
    sim.vehicle(car).unwrap().wheels().for_each(|wheel| assert_passes(&wheels, wheel.position()));
}

#[test]
fn lines_keep_to_their_region_and_their_number_and_refuse_bad_values() {
    let mut sim = Sim::cpu(config());
    sim.add(fixed(Vec3::ZERO, level_mesh(200.0, 100)));
    sim.add(cube(Vec3::new(50.0, 3.0, 0.0)));
    let outlines = DebugLines::new(DebugLayers::OUTLINES);
    assert_eq!(sim.debug_lines(outlines).unwrap().len(), 12 + 6 * 100 * 100);
    let near = sim.debug_lines(outlines.within(Vec3::ZERO, 5.0)).unwrap();
    assert!(near.len() > 100 && ends(&near).all(|end| end.length() < 5.0 + 2.9));
    let few = sim.debug_lines(outlines.max_lines(20)).unwrap();
    assert_eq!((few.len(), few.iter().filter(|line| line[0].position.y > 1.0).count()), (20, 12));

    assert_names(sim.debug_lines(outlines.max_lines(0)), "max_lines");
    assert_names(sim.debug_lines(outlines.max_lines(4_000_001)), "max_lines");
    assert_names(sim.debug_lines(outlines.marker_size(f32::NAN)), "marker_size");
    assert_names(sim.debug_lines(outlines.within(Vec3::ZERO, -1.0)), "the radius");
    assert_names(sim.debug_lines(outlines.within(Vec3::INFINITY, 1.0)), "the centre");
}
