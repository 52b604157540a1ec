//! Capsules, cylinders, hulls and meshes, and changes to a living body's colliders.

use std::f32::consts::PI;

use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyKind, Collider, Error, Particle, ParticleSystem, Ray, Shape};

use scenes::Random;
use scenes::Scene;
use testkit::harness::*;

fn corners(half: f32) -> Vec<Vec3> {
    (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -half } else { half }))).collect()
}

fn flat(cells: u32, size: f32) -> Collider {
    Collider::heightfield(cells + 1, cells + 1, &vec![0.0; ((cells + 1) * (cells + 1)) as usize], Vec2::splat(size))
}

/// A flat floor as a careless exporter writes it: unwelded, with T-junctions, slivers and repeats.
fn untidy_floor() -> Collider {
    let mut corners = Vec::new();
    for column in -2..14 {
        let x = column as f32;
        let parts = 1 + (column + 2) % 3;
        for [near, far] in (0..parts).map(|part| [part, part + 1].map(|line| -6.0 + 13.0 * line as f32 / parts as f32))
        {
            let [a, b, c, d, e] = [(x, near), (x, far), (x + 1.0, near), (x + 1.0, far), (x + 1e-5, far)]
                .map(|(x, z)| Vec3::new(x, 0.0, z));
            corners.extend([a, b, e, a, e, c, c, e, d, c, e, d, a, a, b]);
        }
    }
    Collider::mesh(
        &corners,
        &(0..corners.len() as u32 / 3).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect::<Vec<_>>(),
    )
}

#[test]
fn nothing_catches_on_the_edges_inside_a_flat_floor() {
    for floor in [flat(30, 30.0), untidy_floor()] {
        on_both(config(), |sim| {
            sim.add(Body::fixed().collider(floor.clone()));
            let shapes = [
                (Collider::sphere(0.1), 0.1),
                (Collider::cuboid(Vec3::splat(0.25)), 0.25),
                (Collider::capsule(0.2, 0.1).rotation(Quat::from_rotation_z(PI / 2.0)), 0.1),
                (Collider::cylinder(0.1, 0.25), 0.1),
                (Collider::convex_hull(&corners(0.2)), 0.2),
            ];
            for (lane, (shape, height)) in shapes.into_iter().enumerate() {
                for (z, heading) in
                    [(lane as f32 - 5.0, Vec3::X), (0.8 * lane as f32 + 0.3, Vec3::new(0.98, 0.0, 0.199))]
                {
                    sim.add(
                        Body::dynamic()
                            .position(Vec3::new(0.0, height, z))
                            .linear_velocity(heading * 5.0)
                            .collider(shape.clone().friction(0.0)),
                    );
                }
            }
            for _ in 0..120 {
                sim.run(1);
                for body in sim.bodies().skip(1) {
                    let velocity = body.linear_velocity();
                    assert!(velocity.y.abs() <= 0.05 && (velocity.length() - 5.0).abs() <= 0.05, "{body:?} {velocity}");
                }
            }
        });
    }
}

/// Two triangles, whose common edge passes through the origin.
fn quad(half: Vec2) -> Collider {
    let corners =
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x * half.x, 0.0, z * half.y));
    Collider::mesh(&corners, &[[0, 1, 2], [0, 2, 3]])
}

const GREAT_QUADS: [Vec2; 3] = [Vec2::splat(50.0), Vec2::splat(5000.0), Vec2::new(200.0, 4.0)];

/// Shapes that can tumble, each with the height of its centre when it lies on the ground.
fn tumblers() -> [(Collider, f32); 4] {
    [
        (Collider::cuboid(Vec3::splat(0.5)), 0.5),
        (Collider::capsule(0.25, 0.25), 0.25),
        (Collider::cylinder(0.5, 0.5), 0.5),
        (Collider::convex_hull(&corners(0.5)), 0.5),
    ]
}

#[test]
fn bodies_lie_flat_across_the_edge_between_great_triangles() {
    on_both(config(), |sim| {
        let mut random = Random(1);
        let mut bodies = Vec::new();
        for (group, half) in [1, 2, 4].into_iter().zip(GREAT_QUADS) {
            sim.add(Body::fixed().collider(quad(half).groups(group, 8)));
            for (shape, height) in tumblers().into_iter().cycle().take(40) {
                let body = Body::dynamic().position(Vec3::Y + random.vector(0.1)).rotation(random.rotation());
                bodies.push((sim.add(body.angular_damping(0.5).collider(shape.groups(8, group))), height));
            }
        }
        sim.run(240);
        for (id, height) in bodies {
            assert_near(sim.get(id).position().y, height, 0.003);
        }
    });
}

#[test]
fn shape_cast_at_great_triangles_stops_where_it_does_at_a_box() {
    let mut random = Random(2);
    let slope = Quat::from_rotation_z(0.4);
    let world_of = |floor| {
        let mut sim = Sim::cpu(config());
        sim.add(Body::fixed().rotation(slope).collider(floor));
        sim
    };
    let plain = world_of(Collider::cuboid(Vec3::splat(9.0)).offset(Vec3::NEG_Y * 9.0));
    for floor in GREAT_QUADS.map(quad).map(world_of) {
        for (shape, _) in tumblers().into_iter().cycle().take(200) {
            let ray = Ray::new(slope * Vec3::Y * 3.0, slope * Vec3::NEG_Y + random.vector(0.1));
            let rotation = random.rotation();
            let [hit, expected] = [&floor, &plain].map(|sim| sim.cast_shape(&shape, rotation, ray).unwrap().unwrap());
            assert_near(hit.distance, expected.distance, 0.002);
            assert_close(hit.normal, expected.normal, 0.1);
        }
    }
}

#[test]
fn shapes_have_the_mass_and_inertia_of_their_formulas() {
    let mut cloud = corners(0.5);
    cloud.extend(corners(0.5).into_iter().chain(corners(0.2)).chain([Vec3::X * 0.5, Vec3::new(0.5, 0.5, 0.1)]));
    let shifted: Vec<Vec3> = cloud.iter().map(|point| *point + Vec3::Z * 3.0).collect();
    let shaft = PI * 0.25 * 2.0;
    let caps = PI / 6.0;
    for (shape, volume, across) in [
        (Collider::cylinder(1.0, 0.5), shaft, shaft * (0.0625 + 1.0 / 3.0)),
        (Collider::capsule(1.0, 0.5), shaft + caps, shaft * (0.0625 + 1.0 / 3.0) + caps * (0.1 + 1.0 + 0.375)),
        (Collider::convex_hull(&cloud), 1.0, 1.0 / 6.0),
        (Collider::convex_hull(&shifted), 1.0, 1.0 / 6.0),
    ] {
        on_both(weightless(), |sim| {
            let id = sim.add(Body::dynamic().collider(shape.clone()));
            sim.body_mut(id).unwrap().apply_angular_impulse(Vec3::X * 1000.0 * across).unwrap();
            assert_near(sim.get(id).mass(), 1000.0 * volume, 0.01);
            assert_close(sim.get(id).angular_velocity(), Vec3::X, 1e-4);
        });
    }
}

#[test]
fn hull_of_many_points_is_simplified_within_its_stated_error() {
    let mut random = Random(1);
    let cloud: Vec<Vec3> = (0..20_000).map(|_| random.vector(1.0).normalize()).collect();
    let mut sim = Sim::cpu(config());
    let id = sim.add(Body::dynamic().collider(Collider::convex_hull(&cloud)));
    let triangles = sim.collider(sim.get(id).colliders().next().unwrap()).unwrap().triangles();
    assert_eq!(triangles.len(), 2 * 128 - 4);
    for [a, b, c] in &triangles {
        assert!((b - a).cross(c - a).normalize().dot(*a) > 1.0 - 2.0 * 0.02);
    }
}

#[test]
fn description_gives_its_surface_among_the_points_that_it_was_made_from() {
    let points: Vec<Vec3> = corners(0.5).into_iter().chain([Vec3::ZERO]).map(|point| point + Vec3::X * 3.0).collect();
    let surface = Collider::convex_hull(&points).scale(Vec3::splat(2.0)).triangles().unwrap();
    assert!(surface.as_flattened().iter().all(|corner| points[..8].iter().any(|each| each.distance(*corner) < 1e-6)));
    assert_near(surface.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum(), 1.0, 1e-5);
    assert_eq!(flat(2, 1.0).triangles().unwrap().len(), 8);
    assert_eq!(Collider::sphere(1.0).triangles(), Ok(Vec::new()));
    assert!(matches!(Collider::convex_hull(&points[..3]).triangles(), Err(Error::BadGeometry(_))));
}

#[test]
fn cylinder_rolls_down_a_slope_at_two_thirds_of_a_sliders_pace() {
    for slope in [Collider::cuboid(Vec3::new(20.0, 0.5, 5.0)).offset(Vec3::NEG_Y * 0.5), flat(20, 40.0)] {
        on_both(config(), |sim| {
            let tilt = Quat::from_rotation_z(20f32.to_radians());
            sim.add(Body::fixed().rotation(tilt).collider(slope.clone()));
            let roller = Collider::cylinder(0.5, 0.5).rotation(Quat::from_rotation_x(PI / 2.0));
            let id = sim.add(Body::dynamic().position(tilt * Vec3::Y * 0.5).collider(roller));
            for _ in 0..120 {
                sim.run(1);
                assert_near((tilt.inverse() * sim.get(id).linear_velocity()).y, 0.0, 0.03);
            }
            assert_close(sim.get(id).linear_velocity() / 2.0, tilt * Vec3::NEG_X * 2.24, 0.07);
        });
    }
}

#[test]
fn stack_of_every_shape_stands_on_a_mesh() {
    on_both(config(), |sim| {
        sim.add(Body::fixed().collider(flat(4, 8.0)));
        let shapes = [
            Collider::cylinder(0.5, 0.7),
            Collider::convex_hull(&corners(0.5)),
            Collider::cylinder(0.5, 0.5),
            Collider::cylinder(0.5, 0.5),
            Collider::cuboid(Vec3::splat(0.5)),
        ];
        let mut places: Vec<_> =
            (0..).zip(shapes).map(|(level, shape)| (Vec3::Y * (level as f32 + 0.5), shape)).collect();
        places.push((Vec3::Y * 5.2, Collider::capsule(0.6, 0.2).rotation(Quat::from_rotation_x(PI / 2.0))));
        let ids: Vec<_> = places
            .iter()
            .map(|(place, shape)| sim.add(Body::dynamic().position(*place).collider(shape.clone())))
            .collect();
        sim.run(180);
        for (id, (place, _)) in ids.iter().zip(&places) {
            assert_close(sim.get(*id).position(), *place, 0.03);
        }
    });
}

#[test]
fn box_rests_on_thousands_of_triangles_of_a_million() {
    let floor = flat(708, 35.4);
    on_both(config(), |sim| {
        sim.add(Body::fixed().collider(floor.clone()));
        let id = sim.add(Body::dynamic().position(Vec3::Y * 0.3).collider(Collider::cuboid(Vec3::new(1.0, 0.25, 1.0))));
        sim.run(40);
        assert_close(sim.get(id).position(), Vec3::Y * 0.25, 0.01);
        let contacts = sim.contacts().unwrap();
        assert!((4..=30).contains(&contacts.len()), "{}", contacts.len());
        assert!((3200..5000).contains(&sim.profile().pairs));
        let weight = sim.get(id).mass() * 9.81;
        let carried = contacts.iter().map(|contact| contact.impulse).sum::<f32>() / DT;
        assert!((carried / weight - 1.0).abs() < 0.02, "{carried} N against {weight} N");
        let cell = contacts[0].triangle.unwrap() / 2;
        assert_close(
            contacts[0].point,
            Vec3::new((cell % 708) as f32 + 0.5, 354.0, (cell / 708) as f32 + 0.5) * 0.05 - 17.7,
            0.05,
        );
    });
}

#[test]
fn moving_mesh_carries_a_body_and_slides_from_under_another() {
    on_both(config(), |sim| {
        let deck = sim.add(Body::kinematic().linear_velocity(Vec3::new(2.0, 0.5, 0.0)).collider(flat(12, 6.0)));
        let carried = sim.add(cube(Vec3::new(0.0, 0.5, 2.0)).linear_velocity(Vec3::new(2.0, 0.5, 0.0)));
        let left = sim.add(
            Body::dynamic()
                .position(Vec3::Y * 0.5)
                .linear_velocity(Vec3::Y * 0.5)
                .collider(Collider::sphere(0.5).friction(0.0)),
        );
        sim.run(80);
        assert_close(sim.get(left).position(), Vec3::Y * (0.5 + 40.0 * DT), 0.01);
        sim.run(70);
        assert_close(sim.get(carried).position() - sim.get(deck).position(), Vec3::new(0.0, 0.5, 2.0), 0.01);
        assert!(sim.get(left).position().y < 0.0);
    });
}

#[test]
fn mixed_shapes_stay_on_the_terrain() {
    let layout = Scene::Terrain.layout(80);
    on_both(config(), |sim| {
        let ids = layout.add_to(sim).unwrap();
        sim.step_many(DT, 180).unwrap();
        assert!(ids.iter().all(|id| !layout.has_escaped(sim.get(*id).position())));
    });
}

#[test]
fn particles_bounce_off_every_shape() {
    let shapes = [
        Collider::capsule(0.3, 0.2),
        Collider::cylinder(0.5, 0.4),
        Collider::convex_hull(&corners(0.5)),
        flat(9, 2.0).offset(Vec3::Y * 0.5),
    ];
    on_both(weightless(), |sim| {
        let id = sim.add_particle_system(ParticleSystem::new(4).collide_with_bodies(true).restitution(1.0)).unwrap();
        for (x, shape) in [0.0, 5.0, 10.0, 15.0].into_iter().zip(&shapes) {
            sim.add(Body::fixed().position(Vec3::X * x).collider(shape.clone()));
            sim.spawn_particles(id, &[Particle::new(Vec3::new(x, 3.6, 0.0)).velocity(Vec3::NEG_Y * 120.0)]).unwrap();
        }
        sim.run(3);
        for particle in sim.read_particles(id).unwrap().iter() {
            assert_near(particle.position.y, 3.6, 0.01);
        }
    });
}

#[test]
fn groups_decide_what_collides_and_can_be_changed() {
    on_both(config(), |sim| {
        let ground = sim.add_ground();
        sim.body_mut(ground).unwrap().set_groups(0b01, 0b11).unwrap();
        let groups = [(0b10, 0b01), (0b100, 0b01), (0b10, 0b10)];
        let ids = [0, 1, 2].map(|index| {
            sim.add(
                Body::dynamic()
                    .position(Vec3::new(3.0 * index as f32, 0.5, 0.0))
                    .collider(Collider::sphere(0.5).groups(groups[index].0, groups[index].1)),
            )
        });
        sim.run(30);
        assert_eq!(ids.map(|id| sim.get(id).position().y > 0.0), [true, false, false]);
        sim.body_mut(ids[0]).unwrap().set_groups(0, 0).unwrap();
        sim.run(30);
        assert!(sim.get(ids[0]).position().y < 0.0);
    });
}

#[test]
fn living_body_takes_new_colliders_mass_and_material() {
    on_both(config(), |sim| {
        sim.add_ground();
        let id = sim.add(cube(Vec3::Y * 0.5));
        sim.run(5);
        let old = sim.get(id).colliders().next().unwrap();
        let new = sim
            .body_mut(id)
            .unwrap()
            .add_collider(Collider::convex_hull(&corners(0.25)).offset(Vec3::Y * 0.75).density(8000.0))
            .unwrap();
        assert_near(sim.get(id).mass(), 2000.0, 0.01);
        assert_close(sim.get(id).center_of_mass(), Vec3::Y * 0.875, 0.002);
        sim.remove_collider(old).unwrap();
        assert_eq!(
            (sim.remove_collider(old), sim.collider(new).unwrap().shape()),
            (Err(Error::StaleCollider(old)), Shape::ConvexHull)
        );
        sim.run(60);
        assert_close(sim.get(id).center_of_mass(), Vec3::Y * 0.25, 0.01);

        sim.collider_mut(new).unwrap().set_friction(0.0).unwrap();
        let mut body = sim.body_mut(id).unwrap();
        body.set_mass(2.0).unwrap();
        body.set_linear_damping(1.0).unwrap();
        body.set_gravity_scale(2.0).unwrap();
        body.apply_impulse(Vec3::X * 2.0).unwrap();
        sim.run(60);
        assert_near(sim.get(id).linear_velocity().x, 0.368, 0.005);
        assert_near(sim.contacts().unwrap()[0].impulse, 4.0 * 9.81 * DT, 0.01);
    });
}

#[test]
fn bad_geometry_is_refused() {
    on_both(config(), |sim| {
        let level = sim.add(Body::fixed().collider(flat(2, 2.0)));
        let body = sim.add(ball(Vec3::Y));
        let hash = sim.hash();
        let square = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(1.0, 1.0, -1.0)];
        for (collider, message) in [
            (Collider::convex_hull(&[]), "the convex hull of these 0 points is empty or flat"),
            (Collider::convex_hull(&square), "the convex hull of these 4 points is empty or flat"),
            (Collider::convex_hull(&[Vec3::NAN]), "a point of the hull is NaN"),
            (Collider::mesh(&square, &[[0, 1, 7]]), "there is no mesh vertex 7; there are 4"),
            (Collider::mesh(&square, &[[0, 1, 1]]), "none of this mesh's 1 triangles has any area"),
            (Collider::heightfield(2, 3, &[0.0; 5], Vec2::ONE), "the number of heights is 5; it must be 6"),
            (Collider::heightfield(2, 2, &[f32::NAN; 4], Vec2::ONE), "a height is NaN"),
            (Collider::capsule(-1.0, 1.0), "capsule half height is -1"),
            (Collider::cylinder(1.0, 0.0), "cylinder radius is 0"),
        ] {
            assert_names(sim.add_body(Body::fixed().collider(collider)), message);
        }
        let message = "a mesh or a heightfield cannot be set on a dynamic body";
        assert_names(sim.add_body(Body::dynamic().collider(flat(1, 1.0))), message);
        assert_names(sim.body_mut(level).unwrap().set_kind(BodyKind::Dynamic), message);
        assert_names(sim.body_mut(body).unwrap().add_collider(flat(1, 1.0)), message);
        assert_names(sim.body_mut(body).unwrap().set_mass(0.0), "mass is 0");
        assert_eq!(sim.hash(), hash);
    });
}
