//! The births and deaths of particles.

use std::f32::consts::PI;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, Emitter, Error, ForceField, Particle, ParticleState, ParticleSystem, ParticleSystemId};

use testkit::harness::*;

fn dot() -> Particle {
    Particle::new(Vec3::ZERO)
}

fn emitting(sim: &mut Sim, capacity: u32, emitter: Emitter) -> ParticleSystemId {
    sim.add_particle_system(ParticleSystem::new(capacity).emitter(emitter)).unwrap()
}

fn alive(sim: &Sim, id: ParticleSystemId) -> usize {
    sim.particle_stats(id).unwrap().alive
}

#[test]
fn emitter_keeps_its_rate_at_any_frame_rate() {
    for rate in [30, 60, 240] {
        on_both(config(), |sim| {
            let id = emitting(sim, 1000, Emitter::new(dot(), 50.0));
            sim.step_many(1.0 / rate as f32, 2 * rate).unwrap();
            assert!(alive(sim, id).abs_diff(100) <= 1);
        });
    }
}

#[test]
fn stream_is_evenly_spaced_and_ends_at_its_lifetime() {
    on_both(weightless(), |sim| {
        let id = emitting(sim, 1000, Emitter::new(dot().velocity(Vec3::X * 6.0).lifetime(0.5), 600.0));
        sim.run(90);
        let mut places: Vec<f32> = sim.read_particles(id).unwrap().iter().map(|particle| particle.position.x).collect();
        places.sort_by(f32::total_cmp);
        assert_eq!(places.len(), 300);
        for (index, place) in (0..).zip(places) {
            assert_near(place, 0.005 + 0.01 * index as f32, 1e-3);
        }
    });
}

#[test]
fn spawns_take_the_lowest_free_slots_in_order() {
    on_both(weightless(), |sim| {
        let id = sim.add_particle_system(ParticleSystem::new(40_000)).unwrap();
        let first: Vec<_> =
            (0..39_000).map(|index| if index % 7 == 3 { dot().lifetime(3.0 * DT) } else { dot() }).collect();
        sim.spawn_particles(id, &first).unwrap();
        assert_eq!(
            [2, 1].map(|steps| {
                sim.run(steps);
                alive(sim, id)
            }),
            [39_000, 33_429]
        );

        let second: Vec<_> = (1..=6571).map(|index| Particle::new(Vec3::X * index as f32)).collect();
        for part in second.chunks(5000) {
            sim.spawn_particles(id, part).unwrap();
        }
        assert_eq!(alive(sim, id), 40_000);
        assert_names(sim.spawn_particles(id, &[dot()]), "the number of particles to spawn is 1; it must be 0");
        let newcomers = sim.read_particles(id).unwrap().into_iter().filter(|particle| particle.position.x > 0.0);
        let free = (0..40_000).filter(|slot| slot % 7 == 3 || *slot >= 39_000);
        assert!(newcomers.map(|particle| (particle.slot, particle.position.x as u32)).eq(free.zip(1..)));
    });
}

#[test]
fn full_system_makes_its_emitters_wait_and_starves_none() {
    on_both(weightless(), |sim| {
        let source = |x| Emitter::new(Particle::new(Vec3::X * x).lifetime(0.25), 600.0);
        let id = sim.add_particle_system(ParticleSystem::new(50).emitter(source(-1.0)).emitter(source(1.0))).unwrap();
        sim.run(2);
        assert_eq!((alive(sim, id), sim.particle_stats(id).unwrap().emitter_waits), (40, 0));
        sim.run(8);
        assert_eq!((alive(sim, id), sim.particle_stats(id).unwrap().emitter_waits), (50, 8));
        sim.run(60);
        let left = sim.read_particles(id).unwrap().iter().filter(|particle| particle.position.x < 0.0).count();
        assert!((10..=40).contains(&left), "{left}");
    });
}

#[test]
fn burst_comes_once_for_each_asking_and_waits_for_room() {
    on_both(weightless(), |sim| {
        let burst = Emitter::new(dot().lifetime(10.0 * DT), 0.0).burst(70);
        let id = emitting(sim, 100, burst.clone());
        sim.run(5);
        assert_eq!(alive(sim, id), 70);
        sim.set_emitter(id, 0, burst).unwrap();
        assert_eq!(
            [1, 4, 1, 10].map(|steps| {
                sim.run(steps);
                alive(sim, id)
            }),
            [100, 30, 70, 0]
        );
    });
}

#[test]
fn shapes_and_ranges_are_filled_evenly() {
    on_both(weightless(), |sim| {
        let blank = Emitter::new(dot(), 0.0).burst(8000);
        let jet = Emitter::new(dot().velocity(Vec3::Z), 0.0).burst(8000).cone(PI / 3.0).speed_range(2.0, 4.0);
        let emitters = [
            blank.clone().sphere(2.0),
            blank.cuboid(Vec3::new(1.0, 0.0, 3.0)),
            jet.radius_range(0.1, 0.3).lifetime_range(5.0, 6.0),
        ];
        let ids = emitters.map(|emitter| emitting(sim, 8000, emitter));
        sim.advance(1e-6, 1);
        let [ball, cuboid, jet] = ids.map(|id| sim.read_particles(id).unwrap());
        // Each measure is uniform between its two values.
        let check = |particles: &[ParticleState], low: f32, high: f32, measure: fn(&ParticleState) -> f32| {
            let mut shares: Vec<f32> =
                particles.iter().map(|particle| (measure(particle) - low) / (high - low)).collect();
            shares.sort_by(f32::total_cmp);
            assert!(shares.len() == 8000 && shares[0] > -1e-4 && shares[7999] < 1.0001);
            for (index, share) in (0..).zip(shares) {
                assert_near(share, index as f32 / 8000.0, 0.025);
            }
        };
        check(&ball, 0.0, 8.0, |particle| particle.position.length().powi(3));
        check(&ball, -1.0, 1.0, |particle| particle.position.normalize().x);
        check(&cuboid, -3.0, 3.0, |particle| particle.position.z + 100.0 * particle.position.y);
        check(&jet, 0.5, 1.0, |particle| particle.velocity.normalize().z);
        check(&jet, -PI, PI, |particle| particle.velocity.y.atan2(particle.velocity.x));
        check(&jet, 2.0, 4.0, |particle| particle.velocity.length());
        check(&jet, 0.1, 0.3, |particle| particle.radius);
        check(&jet, 5.0, 6.0, |particle| particle.life_left.unwrap());
    });
}

#[test]
fn only_emitters_with_one_seed_agree() {
    on_both(weightless(), |sim| {
        let puff = Emitter::new(dot(), 0.0).burst(5).sphere(1.0);
        let ids =
            [puff.clone().seed(9), puff.clone().seed(9), puff.clone(), puff].map(|emitter| emitting(sim, 5, emitter));
        sim.run(1);
        let [a, b, c, d] = ids.map(|id| sim.read_particles(id).unwrap());
        assert!(a == b && b != c && c != d);
    });
}

#[test]
fn emitter_rides_on_its_body_until_that_is_removed() {
    on_both(weightless(), |sim| {
        let rocket =
            sim.add(Body::kinematic().rotation(Quat::from_rotation_z(PI / 2.0)).linear_velocity(Vec3::Z * 3.0));
        let id =
            emitting(sim, 100, Emitter::new(Particle::new(Vec3::X).velocity(Vec3::X * 2.0), 60.0).attached_to(rocket));
        sim.run(30);
        for particle in sim.read_particles(id).unwrap() {
            assert_close(particle.velocity, Vec3::new(0.0, 2.0, 3.0), 1e-3);
            assert_close(particle.position, Vec3::new(0.0, 2.0 - (2 * particle.slot + 1) as f32 * DT, 1.5), 1e-3);
        }
        sim.remove_body(rocket).unwrap();
        sim.add(Body::kinematic());
        sim.run(10);
        assert_eq!(alive(sim, id), 30);
    });
}

#[test]
fn new_system_inherits_nothing_from_the_one_whose_place_it_takes() {
    on_both(config(), |sim| {
        let [old, kept] = [(); 2].map(|()| emitting(sim, 600, Emitter::new(dot(), 6000.0)));
        sim.run(3);
        sim.spawn_particles(old, &[dot()]).unwrap();
        sim.remove_particle_system(old).unwrap();
        let new = sim.add_particle_system(ParticleSystem::new(200).flakes(1.2)).unwrap();
        assert_eq!((new.slot(), alive(sim, new)), (old.slot(), 0));
        sim.spawn_particles(new, &[dot().mass(7.0)]).unwrap();
        sim.run(1);
        assert_eq!((alive(sim, kept), alive(sim, new), sim.read_particles(new).unwrap()[0].mass), (400, 1, 7.0));
        assert_eq!(sim.read_particles(old), Err(Error::StaleParticleSystem(old)));
        assert!(sim.particle_systems().eq([new, kept]));
    });
}

#[test]
fn bad_particle_input_is_refused() {
    on_both(config(), |sim| {
        let id = emitting(sim, 10, Emitter::new(dot(), 1.0));
        let empty = sim.add_particle_system(ParticleSystem::new(0)).unwrap();
        let gone = sim.add(Body::fixed());
        sim.remove_body(gone).unwrap();
        sim.run(1);
        let hash = sim.hash();
        let system = ParticleSystem::new(10);
        let emitter = Emitter::new(dot(), 1.0);
        for (system, message) in [
            (ParticleSystem::new(u32::MAX), "the particle capacity is 4294967295; it must be between 0 and 67108864"),
            (system.clone().damping(f32::NAN), "damping is NaN"),
            (system.clone().bounds(Vec3::ONE, Vec3::ZERO, 0.5), "the bounds' max is 0; it must be between 1 and"),
            (system.clone().flakes(-1.0), "air density is -1"),
            (system.clone().field(ForceField::point(Vec3::NAN, 1.0)), "field center is NaN"),
            (
                system.clone().field(ForceField::vortex(Vec3::ONE, Vec3::ZERO, 1.0)),
                "the length of the vortex axis is 0",
            ),
            (system.clone().emitter(Emitter::new(dot(), f32::INFINITY)), "emitter rate is inf"),
            (
                system.clone().emitter(emitter.clone().speed_range(2.0, 1.0)),
                "an end of the speed range is 1; it must be between 2",
            ),
            (system.emitter(emitter.clone().attached_to(gone)), "BodyId"),
        ] {
            assert_names(sim.add_particle_system(system), message);
        }
        assert_names(sim.spawn_particles(id, &[dot(), Particle::new(Vec3::NAN)]), "particle position is NaN");
        assert_names(sim.spawn_particles(id, &[dot().mass(0.0)]), "particle mass is 0");
        assert_names(sim.spawn_particles(empty, &[dot()]), "the number of particles to spawn is 1");
        assert_names(sim.set_emitter(id, 1, emitter), "there is no emitter 1; there are 1");
        assert_names(sim.set_force_field(id, usize::MAX, ForceField::turbulence(1.0, 1.0)), "there is no field");
        assert_eq!((sim.hash(), sim.read_particles(empty)), (hash, Ok(Vec::new())));
    });
}
