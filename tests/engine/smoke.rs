//! Heat and growth.

use testkit::harness::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

#[test]
fn heat_decays_and_lifts_against_gravity_by_its_integral() {
    for (gravity, up) in [(Vec3::NEG_Z * 5.0, Vec3::Z), (Vec3::ZERO, Vec3::Y)] {
        on_both(config().gravity(gravity), |sim| {
            let id = sim.add_particle_system(ParticleSystem::new(9).gravity_scale(0.0).heat(6.0, 2.0)).unwrap();
            sim.spawn_particles(id, &[Particle::new(Vec3::ZERO).mass(0.01)]).unwrap();
            assert_eq!(sim.read_particles(id).unwrap()[0].heat, 1.0);
            sim.run(30);
            let puff = sim.read_particles(id).unwrap()[0];
            assert_near(puff.heat, (-1f32).exp(), 1e-4);
            assert_close(puff.velocity, up * 3.0 * (1.0 - (-1f32).exp()), 1e-3);
        });
    }
}

#[test]
fn radius_and_heat_follow_each_particles_own_age_and_a_radius_stays_positive() {
    for rate in [0.5, -0.5] {
        on_both(config(), |sim| {
            let emitter = Emitter::new(Particle::new(Vec3::ZERO).radius(0.1).lifetime(0.4), 500.0);
            let id =
                sim.add_particle_system(ParticleSystem::new(300).emitter(emitter).heat(0.0, 1.0).growth(rate)).unwrap();
            sim.run(40);
            let puffs = sim.read_particles(id).unwrap();
            assert!(puffs.len() > 190);
            for puff in puffs {
                let age = 0.4 - puff.life_left.unwrap();
                assert_near(puff.radius, (0.1 + rate * age).max(1e-4), 1e-5);
                assert_near(puff.heat, (-age).exp(), 1e-4);
            }
        });
    }
}

#[test]
fn bad_heat_and_growth_are_refused_by_name() {
    let mut sim = Sim::cpu(config());
    let system = || ParticleSystem::new(9);
    assert_names(sim.add_particle_system(system().heat(f32::INFINITY, 1.0)), "lift");
    assert_names(sim.add_particle_system(system().heat(1.0, -1.0)), "cooling");
    assert_names(sim.add_particle_system(system().growth(f32::NAN)), "growth");
}
