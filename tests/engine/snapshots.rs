//! Saving and restoring, and bytes that are not what was saved.

use vulkan_physics::glam::Vec3;
use vulkan_physics::{
    Body, BodyKind, Collider, Error, Event, Joint, JointKind, Particle, ParticleSystem, Ray, Shape, Snapshot,
    WorldConfig,
};

use scenes::Scene;
use testkit::harness::*;
use testkit::random_world;

/// A snapshot of `sampler`, as the first release wrote it. It must never be written again.
pub const VERSION_1: &[u8] = include_bytes!("../data/version_1.snapshot");

pub fn busy(sim: &mut Sim, bodies: u32) {
    sim.add(Body::fixed().position(Vec3::Y * -4.0).collider(Collider::cuboid(Vec3::new(50.0, 0.5, 50.0))));
    sim.add(cube(Vec3::new(20.0, -3.0, 0.0)));
    sim.run(60);
    random_world::fill(sim, 5, bodies, 3.0);
    for seed in 0..40 {
        play(sim, seed);
    }
}

fn play(sim: &mut Sim, seed: u64) {
    sim.run(1);
    random_world::edit(sim, seed, 3.0);
    random_world::edit_particles(sim, seed, 3.0);
}

/// A world with one of everything.
pub fn sampler() -> Sim {
    let mut sim = Sim::cpu(WorldConfig::default().gravity(Vec3::Y * -5.0).substeps(3));
    let ground = sim.add(
        Body::fixed()
            .collider(Collider::heightfield(3, 3, &[0.0; 9], [40.0; 2].into()))
            .collider(Collider::sphere(2.0).sensor(true)),
    );
    let wedge = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner - 0.25);
    let shapes = [
        (Collider::cuboid(Vec3::splat(0.5)).events(true), 0.5),
        (Collider::sphere(0.5), 0.5),
        (Collider::cylinder(0.5, 0.5), 0.5),
        (Collider::convex_hull(&wedge), 0.25),
    ];
    for (index, (shape, y)) in (0..).zip(shapes) {
        sim.add(
            Body::dynamic()
                .position(Vec3::new(4.0 * index as f32, y, 0.0))
                .user_data(100 + index)
                .collider(shape.friction(0.7)),
        );
    }
    let gone = sim.add(Body::kinematic());
    let wheel = sim.add(Body::dynamic().position(Vec3::Y * 9.0).mass(3.0).collider(Collider::capsule(0.5, 0.2)));
    sim.add_joint(Joint::hinge(ground, wheel, Vec3::Y * 9.0, Vec3::Z).motor(2.0, 100.0)).unwrap();
    sim.remove_body(gone).unwrap();
    let emitter = vulkan_physics::Emitter::new(Particle::new(Vec3::Y * 20.0), 5.0);
    sim.add_particle_system(
        ParticleSystem::new(50).emitter(emitter).field(vulkan_physics::ForceField::wind(Vec3::X, 0.1)),
    )
    .unwrap();
    sim.run(123);
    sim
}

pub fn reseal(bytes: &mut [u8]) {
    let (rest, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(rest).to_le_bytes();
}

#[test]
fn tumbling_cubes_go_on_exactly_in_a_new_world_on_either_backend() {
    let mut original = Sim::gpu(WorldConfig::default());
    Scene::BoxPile.layout(200).add_to(&mut original).unwrap();
    original.run(70);
    let snapshot = Snapshot::from_bytes(&original.snapshot().unwrap().to_bytes()).unwrap();
    original.run(300);
    for mut copy in [Sim::cpu(weightless().substeps(1)), Sim::gpu(weightless())] {
        copy.add(ball(Vec3::ZERO));
        copy.run(1);
        copy.restore(&snapshot).unwrap();
        copy.run(300);
        assert_same(&mut copy, &mut original);
    }
}

#[test]
fn replay_gives_the_same_bits_ids_and_events() {
    on_both(WorldConfig::default(), |sim| {
        busy(sim, 100);
        let snapshot = sim.snapshot().unwrap();
        let hash = sim.hash();
        let bytes = snapshot.to_bytes();
        let replay = |sim: &mut Sim| {
            sim.drain_events();
            for seed in 40..70 {
                play(sim, seed);
            }
            (sim.hash(), sim.drain_events())
        };
        let expected = replay(sim);
        assert!(!expected.1.is_empty());
        for snapshot in [snapshot, Snapshot::from_bytes(&bytes).unwrap()] {
            sim.restore(&snapshot).unwrap();
            assert!((sim.hash(), snapshot.to_bytes()) == (hash, bytes.clone()));
            assert!(replay(sim) == expected);
        }
    });
}

fn assert_is_the_sampler(bytes: &[u8]) {
    on_both(config(), |sim| {
        sim.restore(&Snapshot::from_bytes(bytes).unwrap()).unwrap();
        assert_eq!((sim.gravity().y, sim.substeps(), sim.sleeping(), sim.profile().steps), (-5.0, 3, true, 123));
        let system = sim.particle_systems().next().unwrap();
        let ids = sim.bodies().map(|body| body.id()).collect::<Vec<_>>();
        assert_eq!(
            (ids.iter().map(|id| id.slot()).collect::<Vec<_>>(), sim.particle_stats(system).unwrap().alive),
            (vec![0, 1, 2, 3, 4, 6], 10)
        );
        sim.run(60);
        for (index, (shape, y)) in
            [(Shape::Cuboid, 0.5), (Shape::Sphere, 0.5), (Shape::Cylinder, 0.5), (Shape::ConvexHull, 0.25)]
                .into_iter()
                .enumerate()
        {
            let body = sim.get(ids[index + 1]);
            let collider = sim.collider(body.colliders().next().unwrap()).unwrap();
            assert_eq!(
                (body.kind(), body.user_data(), collider.shape(), collider.friction()),
                (BodyKind::Dynamic, 100 + index as u64, shape, 0.7)
            );
            assert_close(body.position(), Vec3::new(4.0 * index as f32, y, 0.0), 0.01);
        }
        assert_eq!(
            (sim.joints().next().unwrap().kind(), sim.get(ids[5]).mass(), sim.particle_stats(system).unwrap().alive),
            (JointKind::Hinge, 3.0, 15)
        );
        assert_close(sim.get(ids[5]).angular_velocity(), Vec3::Z * 2.0, 0.01);
        assert_eq!(
            sim.cast_ray(Ray::new(Vec3::splat(5.0).with_x(9.0), Vec3::NEG_Y)).unwrap().unwrap().triangle,
            Some(6)
        );
        assert_eq!(sim.drain_events(), []);
        sim.remove_body(ids[1]).unwrap();
        sim.run(1);
        assert!(matches!(sim.drain_events()[..], [Event::ContactEnded { .. }, Event::SensorExited { .. }]));
    });
}

#[test]
fn file_of_version_1_opens_whole() {
    assert_is_the_sampler(VERSION_1);
    assert_is_the_sampler(&sampler().snapshot().unwrap().to_bytes());
}

#[test]
fn file_whose_caches_are_of_another_release_opens_whole_too() {
    // The caches start with a table of their version, and then one that starts with the last gravity.
    let start: Vec<u8> = [1, 1, 1, 0, (-5f32).to_bits()].iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut bytes = VERSION_1.to_vec();
    let at = bytes.windows(start.len()).rposition(|window| window == start).unwrap();
    bytes[at + 4..].fill(0xAB);
    reseal(&mut bytes);
    assert_is_the_sampler(&bytes);
}

/// A world in the present format, with one more section at the end.
fn with_section(mut sim: Sim, tag: &[u8; 4], record: &[u32]) -> Vec<u8> {
    let mut bytes = sim.snapshot().unwrap().to_bytes();
    let section = [&[u32::from_le_bytes(*tag), record.len() as u32, 1], record].concat();
    let end = bytes.len() - 4;
    bytes.splice(end..end, section.iter().flat_map(|word| word.to_le_bytes()));
    let length = bytes.len() as u64;
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    reseal(&mut bytes);
    bytes
}

#[test]
fn unknown_section_is_skipped_if_it_is_a_cache_and_else_named_in_the_refusal() {
    assert_is_the_sampler(&with_section(sampler(), b"zzzz", &[1, 2, 3]));
    for (tag, record, fault) in [
        (b"ZZZZ", &[1, 2, 3][..], "section ZZZZ, which only a later release knows"),
        (b"BPOS", &[0; 7], "section BPOS twice"),
        (b"zzzz", &[], "records of no size"),
    ] {
        let error = Snapshot::from_bytes(&with_section(sampler(), tag, record)).unwrap_err();
        assert!(matches!(&error, Error::BadSnapshot(message) if message.contains(fault)), "{error}");
    }
}

#[test]
fn slots_without_their_records_are_refused_before_memory_is_spent_on_them() {
    for (tag, lacking) in [(b"BGEN", "BMAS"), (b"CGEN", "CSHP"), (b"JGEN", "JFRM")] {
        let error = Snapshot::from_bytes(&with_section(Sim::cpu(config()), tag, &[0])).unwrap_err();
        assert!(error.to_string().contains(lacking), "{error}");
    }
}

#[test]
fn file_of_version_2_whose_caches_are_of_another_release_opens_whole() {
    let mut bytes = sampler().snapshot().unwrap().to_bytes();
    // After its tag, the section has its record's size, its count, and the caches' version.
    let at = bytes.windows(4).position(|window| window == b"vers").unwrap();
    bytes[at + 12] = 200;
    reseal(&mut bytes);
    assert_is_the_sampler(&bytes);
    assert_ne!(Snapshot::from_bytes(&bytes).unwrap().to_bytes().len(), bytes.len(), "the caches were kept");
}

#[test]
fn bytes_that_are_cut_altered_or_newer_are_refused() {
    let is_bad =
        |bytes: &[u8]| matches!(Snapshot::from_bytes(bytes), Err(Error::BadSnapshot(_) | Error::NewerSnapshot { .. }));
    for bytes in [VERSION_1, &sampler().snapshot().unwrap().to_bytes()] {
        for at in 0..bytes.len() {
            let mut altered = bytes.to_vec();
            altered[at] ^= 1 << (at % 8);
            assert!(is_bad(&bytes[..at]) && is_bad(&altered), "{at}");
        }
        let mut newer = bytes.to_vec();
        newer[8] = 200;
        assert!(is_bad(&[bytes, &[0]].concat()));
        assert!(Snapshot::from_bytes(&newer).unwrap_err().to_string().contains("format version 200"));
    }
}
