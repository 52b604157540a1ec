//! Worlds that grow large and then lose most of what they had. `tests/soak.rs` counts their memory on the host.

use testkit::harness::*;
use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::{
    Backend, Body, BodyId, Collider, Emitter, Error, Joint, Particle, ParticleSystem, Ray, Snapshot, World, WorldConfig,
};

/// Balls that rest on the ground, jointed in twos.
fn add_crowd(world: &mut World, count: u32) -> Vec<BodyId> {
    let place = |index: u32| Vec3::new((index % 50) as f32 * 1.5, 0.5, (index / 50) as f32 * 1.5);
    let ids: Vec<BodyId> = (0..count).map(|index| world.add_body(ball(place(index))).unwrap()).collect();
    for [a, b] in ids.as_chunks().0 {
        world.add_joint(Joint::fixed(*a, *b)).unwrap();
    }
    ids
}

fn remove(world: &mut World, ids: &[BodyId]) {
    ids.iter().for_each(|id| world.remove_body(*id).unwrap());
}

fn sizes(sim: &mut Sim) -> [u64; 2] {
    [sim.snapshot().unwrap().to_bytes().len() as u64, sim.profile().device_bytes]
}

/// A world that goes on from the bytes of another, and so has never been larger than they are.
fn twin_of(world: &mut World) -> Sim {
    let mut twin = Sim::cpu(config());
    twin.restore(&Snapshot::from_bytes(&world.snapshot().unwrap().to_bytes()).unwrap()).unwrap();
    twin
}

#[test]
fn snapshots_and_buffers_shrink_wherever_the_survivors_are() {
    // Survivors in the last slots keep the tables that go by slot, on the device.
    for (survivors, device_share) in [(0..10, 8), (1990..2000, 2)] {
        on_both(WorldConfig::default(), |sim| {
            sim.add_ground();
            let mut ids = add_crowd(sim, 2000);
            sim.run(2);
            let [snapshot, device] = sizes(sim);
            let kept: Vec<BodyId> = ids.drain(survivors.clone()).collect();
            remove(sim, &ids);
            let mut twin = twin_of(sim);
            sim.run(2);
            twin.run(2);
            let [small_snapshot, small_device] = sizes(sim);
            assert!(small_snapshot < snapshot / 20, "{small_snapshot} of {snapshot}");
            assert!(small_device <= device / device_share, "{small_device} of {device}");
            assert!(sim.snapshot().unwrap().to_bytes() == twin.snapshot().unwrap().to_bytes());
            let below = sim.get(kept[0]).position() + Vec3::Y;
            assert_eq!(sim.cast_ray(Ray::new(below, Vec3::NEG_Y)).unwrap().unwrap().body, kept[0]);

            // New bodies take the lowest slots, and no old id comes back to life.
            let mut twin = twin_of(sim);
            let new = add_crowd(sim, 500);
            assert!(new == add_crowd(&mut twin, 500) && new.iter().all(|id| id.slot() <= 510));
            assert!(ids.iter().all(|id| sim.body(*id).err() == Some(Error::StaleBody(*id))));
            sim.run(2);
            twin.run(2);
            assert_same(sim, &mut twin);
        });
    }
}

#[test]
fn shrinking_changes_no_result_and_loses_no_event() {
    let [shrunk, batched] = [false, true].map(|in_one_batch| {
        let mut sim = Sim::cpu(WorldConfig::default());
        sim.add(
            Body::fixed().position(Vec3::NEG_Y).collider(Collider::cuboid(Vec3::new(99.0, 1.0, 99.0)).events(true)),
        );
        let ids = add_crowd(&mut sim, 1500);
        let sparks = Emitter::new(Particle::new(Vec3::ZERO), 60.0).attached_to(ids[1499]);
        let system = sim.add_particle_system(ParticleSystem::new(200).emitter(sparks)).unwrap();
        sim.run(60);
        assert!(sim.get(ids[0]).is_sleeping());
        let alive = sim.particle_stats(system).unwrap().alive;
        sim.drain_events();
        remove(&mut sim, &ids[3..]);
        if in_one_batch {
            // A world shrinks only between calls.
            sim.step_many(DT, 30).unwrap();
        } else {
            sim.run(30);
        }
        assert_eq!((sim.drain_events().len(), sim.particle_stats(system).unwrap().alive), (1497, alive));
        sim.hash()
    });
    assert_eq!(shrunk, batched);
}

#[test]
fn meshes_and_particles_give_their_room_back() {
    on_both(config(), |sim| {
        sim.add(Body::fixed().collider(Collider::heightfield(2, 2, &[0.0; 4], Vec2::splat(9.0))));
        let resting = sim.add(cube(Vec3::Y * 0.5));
        let terrain = Collider::heightfield(100, 100, &[-5.0; 10_000], Vec2::splat(99.0));
        let terrain = sim.add(Body::fixed().collider(terrain));
        let fountain = Emitter::new(Particle::new(Vec3::Y).velocity(Vec3::Y), 600.0);
        let [large, small] = [100_000, 300]
            .map(|capacity| sim.add_particle_system(ParticleSystem::new(capacity).emitter(fountain.clone())).unwrap());
        sim.run(2);
        let [_, device] = sizes(sim);
        sim.remove_body(terrain).unwrap();
        sim.remove_particle_system(large).unwrap();
        let mut twin = twin_of(sim);
        sim.run(4);
        twin.run(4);
        assert!(sim.profile().device_bytes <= device / 20, "{} of {device}", sim.profile().device_bytes);
        assert_eq!(sim.read_particles(small).unwrap().len(), 60);
        assert_near(sim.get(resting).position().y, 0.5, 0.01);
        assert_same(sim, &mut twin);
        assert_same(&mut twin_of(sim), &mut twin);
    });
}

#[test]
fn world_that_comes_in_waves_soon_stops_shrinking_and_one_that_hovers_never_starts() {
    for (wave, most_shrinks) in [(1000, 1), (500, 0)] {
        let mut sim = Sim::gpu(weightless());
        let apart = |index: u32| ball(Vec3::X * 2.0 * index as f32);
        (wave..1000).for_each(|index| _ = sim.add(apart(index)));
        let mut shrinks = 0;
        for _ in 0..5 {
            let ids: Vec<BodyId> = (0..wave).map(|index| sim.add(apart(index))).collect();
            sim.run(1);
            let bytes = sim.profile().device_bytes;
            remove(&mut sim, &ids);
            sim.run(3);
            shrinks += u32::from(sim.profile().device_bytes < bytes);
        }
        assert_eq!((shrinks, sim.backend()), (most_shrinks, Backend::Gpu));
    }
}
