//! Contact events, sensors and breaking joints.

use std::collections::HashSet;

use scenes::Random;
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{
    Backend, Body, BodyId, BodyKind, Collider, Event, Joint, Particle, ParticleSystem, QueryFilter, WorldConfig,
};

use testkit::harness::*;
use testkit::random_world;

fn names(sim: &mut Sim) -> Vec<&'static str> {
    let name = |event: &Event| match event {
        Event::ContactBegan { .. } => "began",
        Event::ContactEnded { .. } => "ended",
        Event::SensorEntered { .. } => "entered",
        Event::SensorExited { .. } => "exited",
        _ => "other",
    };
    sim.drain_events().iter().map(name).collect()
}

fn cube_with_events(position: Vec3) -> Body {
    Body::dynamic().position(position).mass(2.0).collider(Collider::cuboid(Vec3::splat(0.5)).events(true))
}

#[test]
fn impact_is_reported_with_its_step_point_normal_and_impulse() {
    on_both(weightless(), |sim| {
        let shot = |y: f32, speed: f32| {
            Body::dynamic().position(Vec3::new(1.0, y, 2.0)).linear_velocity(Vec3::new(speed, -speed, 0.0)).mass(2.0)
        };
        let sphere = Collider::sphere(0.1).friction(0.0).restitution(1.0);
        let id = sim.add(shot(12.1, 300.0).collider(sphere.clone().events(true)));
        let ground = sim.add_ground();
        sim.add(shot(3.0, 30.0).collider(sphere));
        sim.step_many(DT, 9).unwrap();
        let events = sim.drain_events();
        let [
            Event::ContactBegan { step: 3, a, b, point, normal, impulse, triangle: None, .. },
            Event::ContactEnded { step: 4, .. },
        ] = events[..]
        else {
            panic!("{events:?}")
        };
        assert_eq!((a, b, sim.drain_events()), (id, ground, vec![]));
        assert_close(point, Vec3::new(13.0, 0.0, 2.0), 0.01);
        assert_close(normal, Vec3::NEG_Y, 1e-4);
        assert_near(impulse, 1200.0, 1.0);
    });
}

#[test]
fn every_beginning_gets_its_end_whatever_ends_it() {
    type Cause = fn(&mut Sim, BodyId, BodyId);
    let causes: [Cause; 7] = [
        |sim, _, id| sim.remove_body(id).unwrap(),
        |sim, ground, _| sim.remove_body(ground).unwrap(),
        |sim, _, id| sim.body_mut(id).unwrap().set_position(Vec3::Y * 50.0).unwrap(),
        |sim, _, id| sim.body_mut(id).unwrap().set_kind(BodyKind::Fixed).unwrap(),
        |sim, _, id| sim.body_mut(id).unwrap().set_groups(0, 0).unwrap(),
        |sim, ground, id| _ = sim.add_joint(Joint::fixed(ground, id)).unwrap(),
        |sim, _, id| {
            let collider = sim.get(id).colliders().next().unwrap();
            sim.remove_collider(collider).unwrap();
        },
    ];
    on_both(WorldConfig::default(), |sim| {
        let sensor = Collider::cuboid(Vec3::splat(3.0)).sensor(true);
        let ground = sim.add(
            Body::fixed().collider(Collider::heightfield(41, 41, &[0.0; 1681], Vec2::splat(10.0))).collider(sensor),
        );
        let id = sim.add(cube_with_events(Vec3::Y * 0.5));
        sim.run(1);
        assert_eq!(names(sim), ["began", "entered"]);
        for steps in [0, 90] {
            sim.run(steps);
            assert_eq!((names(sim), sim.get(id).is_sleeping()), (vec![], steps > 0));
            let before = sim.snapshot().unwrap();
            for (index, cause) in causes.iter().enumerate() {
                cause(sim, ground, id);
                sim.run(3);
                assert_eq!(names(sim), ["ended", "exited"], "cause {index}");
                sim.restore(&before).unwrap();
            }
        }
    });
}

#[test]
fn contact_that_goes_on_is_not_reported_again() {
    on_both(config(), |sim| {
        sim.add(Body::fixed().collider(Collider::heightfield(41, 41, &[0.0; 1681], Vec2::splat(20.0))));
        let id = sim.add(cube_with_events(Vec3::Y * 0.5).linear_velocity(Vec3::X * 6.0));
        sim.run(20);
        let collider = sim.get(id).colliders().next().unwrap();
        sim.collider_mut(collider).unwrap().set_friction(0.1).unwrap();
        sim.run(20);
        assert_eq!(names(sim), ["began"]);

        let place = sim.get(id).position();
        sim.remove_body(id).unwrap();
        let successor = sim.add(cube_with_events(place));
        sim.run(1);
        let events = sim.drain_events();
        let [Event::ContactEnded { b: old, .. }, Event::ContactBegan { b: new, triangle: Some(_), .. }] = events[..]
        else {
            panic!("{events:?}")
        };
        assert_eq!((old, new), (id, successor));
    });
}

#[test]
fn sensor_detects_what_passes_and_disturbs_nothing() {
    on_both(weightless(), |sim| {
        let gate = sim.add(Body::fixed().collider(Collider::cuboid(Vec3::new(0.01, 9.0, 9.0)).sensor(true)));
        let walker = sim.add(
            Body::kinematic()
                .position(Vec3::X * -1.0)
                .linear_velocity(Vec3::X * 6.0)
                .collider(Collider::capsule(0.5, 0.25)),
        );
        let bullet = sim.add(
            Body::dynamic()
                .position(Vec3::new(-7.0, 3.0, 0.0))
                .linear_velocity(Vec3::X * 300.0)
                .collider(Collider::sphere(0.02)),
        );
        let aura = sim.add(ball(Vec3::new(3.0, -5.0, 0.0)).collider(Collider::sphere(4.0).sensor(true)));
        let sparks = sim.add_particle_system(ParticleSystem::new(1).collide_with_bodies(true)).unwrap();
        sim.spawn_particles(sparks, &[Particle::new(Vec3::new(-1.0, 6.0, 0.0)).velocity(Vec3::X * 6.0)]).unwrap();
        sim.run(20);
        let summary = |event: &Event| match *event {
            Event::SensorEntered { step, sensor, other, .. } if sensor == gate => (step, other, true),
            Event::SensorExited { step, sensor, other, .. } if sensor == gate => (step, other, false),
            _ => panic!("{event:?}"),
        };
        assert_eq!(
            sim.drain_events().iter().map(summary).collect::<Vec<_>>(),
            [(2, bullet, true), (3, bullet, false), (8, walker, true), (13, walker, false)]
        );
        assert_eq!((sim.get(bullet).linear_velocity(), sim.stats().contacts), (Vec3::X * 300.0, 0));
        assert_near(sim.read_particles(sparks).unwrap()[0].position.x, 1.0, 1e-4);
        assert_near(sim.get(aura).mass(), 523.6, 0.1);
    });
}

#[test]
fn weak_joint_breaks_with_one_event_and_a_strong_one_holds() {
    on_both(WorldConfig::default(), |sim| {
        let hook = sim.add(Body::fixed());
        let [(fallen, weak), (held, _)] = [(0.0, 50.0), (9.0, 200.0)].map(|(x, limit)| {
            let body = sim.add(ball(Vec3::new(x, -1.0, 0.0)).mass(10.0));
            (body, sim.add_joint(Joint::ball(hook, body, Vec3::X * x).break_force(limit)).unwrap())
        });
        sim.run(120);
        assert!(matches!(sim.drain_events()[..], [Event::JointBroke { step: 1, joint, .. }] if joint == weak));
        assert!(sim.get(fallen).position().y < -15.0 && sim.get(held).position().y > -1.01);
    });
}

#[test]
fn none_is_lost_or_repeated_by_batches_overflows_or_changes_of_backend() {
    let mut worlds = [Sim::cpu(config()), Sim::cramped_gpu(config())];
    for world in &mut worlds {
        world
            .add_body(
                Body::fixed()
                    .position(Vec3::Y * -5.0)
                    .collider(Collider::cuboid(Vec3::new(50.0, 0.5, 50.0)).events(true)),
            )
            .unwrap();
        random_world::fill(world, 3, 150, 3.0);
    }
    for round in 0..12 {
        for world in &mut worlds {
            random_world::edit(world, round, 3.0);
        }
        let [cpu, gpu] = &mut worlds;
        cpu.run(15);
        gpu.move_to(if round % 4 == 2 { Backend::Cpu } else { Backend::Gpu });
        gpu.step_many(DT, 15).unwrap();
    }
    let [events, on_gpu] = worlds.each_mut().map(|world| {
        remove_all_bodies(world);
        world.step(DT).unwrap();
        world.drain_events()
    });
    assert!(
        events == on_gpu
            && events.len() > 500
            && events.is_sorted_by_key(Event::step)
            && worlds[1].profile().overflows > 1
    );
    let mut open = HashSet::new();
    for event in events {
        assert!(match event {
            Event::ContactBegan { collider_a: a, collider_b: b, .. }
            | Event::SensorEntered { sensor_collider: a, other_collider: b, .. } => open.insert((a, b)),
            Event::ContactEnded { collider_a: a, collider_b: b, .. }
            | Event::SensorExited { sensor_collider: a, other_collider: b, .. } => open.remove(&(a, b)),
            _ => true,
        });
    }
    assert!(open.is_empty());
}

#[test]
fn end_of_the_last_sensor_outlasts_a_restore_and_a_change_of_backend() {
    let mut sim = Sim::gpu(weightless());
    let sensor = sim.add(Body::fixed().collider(Collider::sphere(1.0).sensor(true)));
    sim.add(ball(Vec3::ZERO));
    sim.run(1);
    sim.remove_body(sensor).unwrap();
    sim.drain_events();
    let bytes = sim.snapshot().unwrap().to_bytes();
    for backend in [Backend::Cpu, Backend::Gpu, Backend::Cpu] {
        sim.move_to(backend);
        sim.run(1);
        assert!(matches!(sim.drain_events()[..], [Event::SensorExited { step: 2, .. }]));
        sim.restore(&vulkan_physics::Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    }
}

#[test]
fn joint_hides_even_a_kinematic_body_from_a_sensor_while_it_lasts() {
    on_both(config(), |sim| {
        let [a, b] =
            [true, false].map(|senses| sim.add(Body::kinematic().collider(Collider::sphere(1.0).sensor(senses))));
        sim.run(1);
        let joint = sim.add_joint(Joint::fixed(a, b)).unwrap();
        sim.run(1);
        sim.remove_joint(joint).unwrap();
        sim.run(1);
        assert_eq!(names(sim), ["entered", "exited", "entered"]);
    });
}

#[test]
fn sensors_of_every_shape_overlap_rough_ground_just_when_a_query_does() {
    let mut random = Random(7);
    let heights: Vec<f32> = (0..61 * 61).map(|_| random.between(-0.1, 0.1)).collect();
    let points: Vec<Vec3> = (0..12).map(|_| random.vector(1.0)).collect();
    let shapes = [
        Collider::sphere(1.0),
        Collider::cuboid(Vec3::new(2.0, 0.1, 1.0)),
        Collider::capsule(1.0, 0.5),
        Collider::cylinder(0.2, 1.5),
        Collider::convex_hull(&points),
    ];
    on_both(config(), |sim| {
        let ground = Collider::heightfield(61, 61, &heights, Vec2::splat(9.0));
        sim.add(Body::fixed().rotation(Quat::from_rotation_z(0.2)).collider(ground));
        let ids = shapes.clone().map(|shape| sim.add(Body::kinematic().collider(shape.sensor(true))));
        let (mut random, mut inside, mut changes) = (Random(8), HashSet::new(), 0);
        for _ in 0..40 {
            let poses = ids.map(|_| (random.vector(1.5), random.rotation()));
            for (id, (position, rotation)) in ids.into_iter().zip(poses) {
                sim.body_mut(id).unwrap().set_position(position).unwrap();
                sim.body_mut(id).unwrap().set_rotation(rotation).unwrap();
            }
            sim.run(1);
            for event in sim.drain_events() {
                changes += 1;
                assert!(match event {
                    Event::SensorEntered { sensor, .. } => inside.insert(sensor),
                    Event::SensorExited { sensor, .. } => inside.remove(&sensor),
                    _ => false,
                });
            }
            for ((id, shape), (position, rotation)) in ids.iter().zip(&shapes).zip(poses) {
                let found = sim.overlaps(shape, position, rotation, QueryFilter::default()).unwrap();
                assert_eq!(inside.contains(id), !found.is_empty());
            }
            assert!(sim.profile().pairs <= ids.len(), "a sensor needs no pair with a triangle");
        }
        assert!(changes > 40, "{changes}");
    });
}

#[test]
fn sensor_that_skims_a_slope_finds_one_spike_wherever_it_is() {
    // The AABB of every triangle reaches into the sensor, so the search is a long one.
    let slope = Quat::from_rotation_z(0.5f32.atan());
    on_both(config(), |sim| {
        for spike in [None, Some(45), Some(820), Some(1635)] {
            let height = |at: i16| 0.1 * f32::from(at % 41 - 20) + if Some(at) == spike { 0.1 } else { 0.0 };
            let heights: Vec<f32> = (0..41 * 41).map(height).collect();
            sim.add(Body::fixed().collider(Collider::heightfield(41, 41, &heights, Vec2::splat(8.0))));
            let slab = Collider::cuboid(Vec3::new(5.0, 0.5, 5.0)).sensor(true);
            sim.add(Body::kinematic().position(slope * Vec3::Y * 0.52).rotation(slope).collider(slab));
            sim.run(1);
            assert_eq!(names(sim), vec!["entered"; spike.iter().count()]);
            remove_all_bodies(sim);
            sim.run(1);
            assert_eq!(names(sim), vec!["exited"; spike.iter().count()]);
        }
    });
}

#[test]
fn fast_sensor_that_passes_through_a_mesh_enters_and_exits() {
    on_both(config(), |sim| {
        sim.add(Body::fixed().collider(Collider::heightfield(41, 41, &[0.0; 1681], Vec2::splat(10.0))));
        let probe = Body::kinematic().position(Vec3::Y * 1.5).linear_velocity(Vec3::new(20.0, -60.0, 0.0));
        sim.add(probe.collider(Collider::sphere(0.1).sensor(true)));
        for expected in [&[][..], &["entered"], &["exited"]] {
            sim.run(1);
            assert_eq!(names(sim), expected);
        }
    });
}
