//! Shape casts that start on a surface, and ignore what they only touch.

use scenes::Random;
use testkit::harness::*;
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Hit, Ray};

/// Shapes that reach 0.9 m down and 0.3 m along X.
fn shapes() -> [Collider; 5] {
    let half = Vec3::new(0.3, 0.9, 0.3);
    let corners: Vec<Vec3> =
        (0..8).map(|bits| half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))).collect();
    [
        Collider::sphere(0.3).offset(Vec3::Y * -0.6),
        Collider::capsule(0.6, 0.3),
        Collider::cuboid(half),
        Collider::cylinder(0.9, 0.3),
        Collider::convex_hull(&corners),
    ]
}

/// A level floor, with a wall whose face is at x = 5: of two boxes, of flush tiles, and of one mesh.
fn rooms() -> [Body; 3] {
    let wall = Collider::cuboid(Vec3::new(0.5, 2.0, 8.0)).offset(Vec3::new(5.5, 2.0, 0.0));
    let slab = Collider::cuboid(Vec3::new(100.0, 0.5, 100.0)).offset(Vec3::Y * -0.5);
    let cells = || (0..144).map(|index| Vec3::new((index % 12 - 6) as f32, 0.0, (index / 12 - 6) as f32));
    let tile = |corner: Vec3| Collider::cuboid(Vec3::splat(0.5)).offset(corner + Vec3::new(0.5, -0.5, 0.5));
    let mut quads: Vec<[Vec3; 4]> =
        cells().map(|at| [at, at + Vec3::Z, at + Vec3::X + Vec3::Z, at + Vec3::X]).collect();
    quads.push([[0.0, -8.0], [0.0, 8.0], [4.0, 8.0], [4.0, -8.0]].map(|[y, z]| Vec3::new(5.0, y, z)));
    let triangles: Vec<[u32; 3]> = (0..quads.len() as u32)
        .flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|own| own.map(|at| 4 * quad + at)))
        .collect();
    [
        Body::fixed().collider(slab).collider(wall.clone()),
        cells().map(tile).fold(Body::fixed().collider(wall), Body::collider),
        Body::fixed().collider(Collider::mesh(quads.as_flattened(), &triangles)),
    ]
}

#[test]
fn shape_on_the_ground_leaves_it_and_slides_along_it_but_stops_at_a_wall() {
    let mut random = Random(1);
    let tilted = (Vec3::new(40.0, -7.0, 25.0), Quat::from_rotation_z(0.4) * Quat::from_rotation_y(1.0));
    for (room_number, room) in rooms().into_iter().enumerate() {
        for (origin, frame) in [(Vec3::ZERO, Quat::IDENTITY), tilted] {
            let mut sim = Sim::cpu(config());
            sim.add(room.clone().position(origin).rotation(frame));
            for (shape_number, shape) in shapes().iter().enumerate() {
                for depth in [-2e-5, 0.0, 1e-4, 0.002, 0.03] {
                    let case = format!("room {room_number} at {origin}, shape {shape_number}, depth {depth}");
                    let x = if depth == 0.002 { -0.3 } else { random.between(-2.0, 2.0) };
                    let start = Vec3::new(x, 0.9 - depth, random.between(-2.0, 2.0));
                    let ray = |start: Vec3, direction: Vec3| Ray::new(origin + frame * start, frame * direction);
                    let cast = |ray: Ray| sim.cast_shape(shape, frame, ray.ignore_touching(true)).unwrap();
                    let distance = |hit: Option<Hit>| hit.expect(&case).distance;

                    for free in [Vec3::Y, Vec3::NEG_X, Vec3::new(-1.0, 0.0, 0.7), Vec3::new(-1.0, 0.01, 0.0)] {
                        assert_eq!(cast(ray(start, free)), None, "{case}, toward {free}");
                    }
                    for blocked in [Vec3::NEG_Y, Vec3::new(-1.0, -0.05, 0.0)] {
                        assert!(distance(cast(ray(start, blocked).max_distance(0.01))) < 0.002, "{case}");
                    }
                    let hit = cast(ray(start, Vec3::X)).expect(&case);
                    let is_wall = (hit.distance - (4.7 - x)).abs() < 1e-3 && hit.normal.dot(frame * Vec3::X) < -0.999;
                    assert!(is_wall, "{case}: {hit:?}");
                    assert_eq!(cast(ray(start, Vec3::X).max_distance(4.69 - x)), None, "{case}");

                    // In the corner, it may go along both, and not a hair further into the wall.
                    let corner = start.with_x(4.7001);
                    assert_eq!(cast(ray(corner, Vec3::Z)).or(cast(ray(corner, Vec3::Y))), None, "{case}");
                    assert_eq!(distance(cast(ray(corner, Vec3::X).max_distance(1e-5))), 0.0, "{case}");
                    if depth > 0.0 {
                        assert_eq!(distance(sim.cast_shape(shape, frame, ray(start, Vec3::Y)).unwrap()), 0.0);
                    }
                }
            }
        }
    }
}

#[test]
fn shape_wedged_between_two_meshes_slides_until_a_low_kerb() {
    let mut sim = Sim::cpu(config());
    let sheet = Collider::heightfield(9, 9, &[0.0; 81], Vec2::splat(16.0));
    let [_, ceiling]: [BodyId; 2] =
        [0.0, 1.799].map(|height| sim.add(Body::fixed().position(Vec3::Y * height).collider(sheet.clone())));
    let kerb = sim.add(Body::fixed().position(Vec3::X * 6.0).collider(Collider::cuboid(Vec3::new(1.0, 0.01, 8.0))));
    let cast = |direction| {
        let ray = Ray::new(Vec3::Y * 0.8995, direction).ignore_touching(true);
        sim.cast_shape(&shapes()[2], Quat::IDENTITY, ray).unwrap().map(|hit| (hit.body, (hit.distance * 1e3).round()))
    };
    assert_eq!([Vec3::NEG_X, Vec3::X, Vec3::Y].map(cast), [None, Some((kerb, 4700.0)), Some((ceiling, 0.0))]);
}
