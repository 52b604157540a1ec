//! Particles in flight, against the answers of mechanics.

use std::f32::consts::{PI, SQRT_2, TAU};

use vulkan_physics::glam::{Quat, Vec3, Vec3Swizzles};
use vulkan_physics::{Body, Collider, ForceField, Particle, ParticleState, ParticleSystem, ParticleSystemId};

use testkit::harness::*;

fn add(sim: &mut Sim, system: ParticleSystem, particles: &[Particle]) -> ParticleSystemId {
    let id = sim.add_particle_system(system).unwrap();
    sim.spawn_particles(id, particles).unwrap();
    id
}

fn only(sim: &mut Sim, id: ParticleSystemId) -> ParticleState {
    let [particle] = sim.read_particles(id).unwrap()[..] else { panic!("{:?}", sim.particle_stats(id)) };
    particle
}

fn colliding(capacity: u32) -> ParticleSystem {
    ParticleSystem::new(capacity).collide_with_bodies(true)
}

#[test]
fn every_particle_falls_whatever_their_number() {
    for count in [1, 63, 65, 4_194_241] {
        on_both(config(), |sim| {
            let id = add(sim, ParticleSystem::new(count as u32), &vec![Particle::new(Vec3::ZERO); count]);
            sim.run(1);
            let particles = sim.read_particles(id).unwrap();
            let stats = sim.particle_stats(id).unwrap();
            assert!(particles.iter().map(|particle| particle.slot).eq(0..count as u32));
            assert!(particles.iter().all(|particle| (particle.velocity.y + 0.1635).abs() <= 1e-5));
            assert_eq!(stats.alive, count);
            assert_near(stats.max_speed, 0.1635, 1e-5);
            assert_near((stats.kinetic_energy / count as f64) as f32, 0.5 * 0.1635 * 0.1635, 1e-6);
            sim.remove_particle_system(id).unwrap();
        });
    }
}

#[test]
fn particle_bounces_on_the_bounds_and_comes_to_rest() {
    on_both(config(), |sim| {
        let system = ParticleSystem::new(1).bounds(Vec3::new(-5.0, 0.0, -5.0), Vec3::splat(5.0), 0.8);
        let id = add(sim, system, &[Particle::new(Vec3::Y * 2.5).radius(0.5)]);
        sim.run(68);
        assert_near(only(sim, id).position.y, 0.5 + 0.64 * 2.0, 0.1);
        sim.step_many(DT, 1132).unwrap();
        assert_eq!((only(sim, id).position, only(sim, id).velocity), (Vec3::Y * 0.5, Vec3::ZERO));
    });
}

#[test]
fn slow_particle_is_reflected_by_every_wall() {
    on_both(weightless(), |sim| {
        let system = ParticleSystem::new(2).bounds(-Vec3::ONE, Vec3::ONE, 0.5);
        let id = add(
            sim,
            system,
            &[0.1, -0.1].map(|speed| Particle::new(Vec3::splat(8.9 * speed)).velocity(Vec3::splat(speed))),
        );
        sim.run(20);
        let velocities: Vec<Vec3> = sim.read_particles(id).unwrap().iter().map(|particle| particle.velocity).collect();
        assert_eq!(velocities, [Vec3::splat(-0.05), Vec3::splat(0.05)]);
    });
}

#[test]
fn orbit_stays_circular() {
    on_both(weightless(), |sim| {
        let speed = 10f32.sqrt();
        let system = ParticleSystem::new(1).field(ForceField::point(Vec3::ZERO, 50.0));
        let id = add(sim, system, &[Particle::new(Vec3::X * 5.0).velocity(Vec3::Z * speed)]);
        for _ in 0..(10.0 * TAU * 5.0 / speed / DT) as u32 / 40 {
            sim.step_many(DT, 40).unwrap();
            assert_near(only(sim, id).position.length(), 5.0, 0.05);
        }
    });
}

#[test]
fn fields_push_as_they_say_and_can_be_replaced() {
    on_both(weightless(), |sim| {
        let id = add(
            sim,
            ParticleSystem::new(1).field(ForceField::turbulence(0.0, 1.0)),
            &[Particle::new(Vec3::X * 2.0).mass(4.0)],
        );
        for (field, force) in [
            (ForceField::point(Vec3::X * 5.0, 18.0), Vec3::X * 2.0),
            (ForceField::point(Vec3::X * 2.0, 18.0), Vec3::ZERO),
            (ForceField::point(Vec3::X * 3.0, -16.0).softening(2.0), Vec3::X * -2.0),
            (ForceField::vortex(Vec3::Y * 7.0, Vec3::Y * 3.0, 6.0), Vec3::Z * -3.0),
            (ForceField::wind(Vec3::Y * 5.0, 2.0), Vec3::Y * 10.0),
        ] {
            sim.set_force_field(id, 0, field).unwrap();
            let before = only(sim, id).velocity;
            sim.advance(1e-4, 1);
            assert_close((only(sim, id).velocity - before) * 4.0 / 1e-4, force, 0.01);
        }
        sim.set_force_field(id, 0, ForceField::wind(Vec3::Z * 5.0, 1e9)).unwrap();
        sim.run(1);
        assert_close(only(sim, id).velocity, Vec3::Z * 5.0, 1e-4);
    });
}

#[test]
fn turbulence_stirs_without_a_drift() {
    on_both(weightless(), |sim| {
        let mut random = scenes::Random(1);
        let cloud: Vec<_> = (0..4000).map(|_| Particle::new(random.vector(30.0))).collect();
        let id = add(sim, ParticleSystem::new(4000).field(ForceField::turbulence(60.0, 3.0)), &cloud);
        sim.run(1);
        let kicks: Vec<Vec3> = sim.read_particles(id).unwrap().iter().map(|particle| particle.velocity).collect();
        assert!(kicks.iter().all(|kick| kick.abs().max_element() <= 1.001));
        assert_close(kicks.iter().sum::<Vec3>() / 4000.0, Vec3::ZERO, 0.05);
        assert_close(kicks.iter().map(|kick| kick * kick).sum::<Vec3>() / 4000.0, Vec3::splat(0.29), 0.03);
    });
}

#[test]
fn damping_and_gravity_scale_hold_at_any_frame_rate() {
    for rate in [30, 144] {
        on_both(config(), |sim| {
            let id = add(
                sim,
                ParticleSystem::new(1).damping(0.5).gravity_scale(-0.1),
                &[Particle::new(Vec3::ZERO).velocity(Vec3::X * 10.0)],
            );
            sim.step_many(1.0 / rate as f32, 2 * rate).unwrap();
            assert_close(only(sim, id).velocity, Vec3::new(3.679, 1.962 * (1.0 - 0.3679), 0.0), 0.015);
        });
    }
}

#[test]
fn fast_particles_do_not_pass_a_thin_slab() {
    on_both(weightless(), |sim| {
        sim.add(Body::fixed().collider(Collider::cuboid(Vec3::new(0.01, 50.0, 50.0))));
        let volley: Vec<_> = (0..100)
            .map(|index| {
                Particle::new(Vec3::new(-1.0 - 0.013 * index as f32, 0.0, 0.0)).radius(0.005).velocity(Vec3::new(
                    50.0,
                    0.1 * index as f32,
                    0.0,
                ))
            })
            .collect();
        let bouncing = add(sim, colliding(100).restitution(0.5), &volley);
        let dying = add(sim, colliding(100).die_on_impact(true), &volley);
        let ghosts = add(sim, ParticleSystem::new(100), &volley);
        sim.run(10);
        for particle in sim.read_particles(bouncing).unwrap() {
            assert!(particle.position.x < -1.0 && (particle.velocity.x + 25.0).abs() < 1e-3, "{particle:?}");
        }
        assert_eq!([bouncing, dying].map(|id| sim.particle_stats(id).unwrap().alive), [100, 0]);
        assert!(sim.read_particles(ghosts).unwrap().iter().all(|particle| particle.position.x > 5.0));
    });
}

#[test]
fn fast_thin_paddle_sweeps_particles_along_and_feels_nothing() {
    on_both(weightless(), |sim| {
        let blade = Collider::cuboid(Vec3::new(0.01, 2.0, 2.0));
        let paddle = sim.add(Body::dynamic().linear_velocity(Vec3::X * 30.0).collider(blade));
        let row: Vec<_> =
            (0..50).map(|index| Particle::new(Vec3::X * (0.3 + 0.07 * index as f32)).radius(0.01)).collect();
        let id = add(sim, colliding(50).restitution(1.0), &row);
        sim.run(10);
        for particle in sim.read_particles(id).unwrap().iter() {
            assert_close(particle.velocity, Vec3::X * 60.0, 0.01);
        }
        assert_eq!(sim.get(paddle).linear_velocity(), Vec3::X * 30.0);
    });
}

#[test]
fn particle_glances_off_a_sphere_and_misses_by_a_hair() {
    on_both(weightless(), |sim| {
        sim.add(Body::fixed().collider(Collider::sphere(0.9).friction(0.0)));
        let shot = |height| Particle::new(Vec3::new(-3.0, height, 0.0)).velocity(Vec3::X * 100.0);
        let id = add(sim, colliding(2).restitution(1.0), &[shot(0.5f32.sqrt()), shot(1.005)]);
        sim.run(4);
        let [glancing, missing] = sim.read_particles(id).unwrap()[..] else { unreachable!() };
        assert_close(glancing.velocity, Vec3::Y * 100.0, 0.5);
        assert_eq!(missing.velocity, Vec3::X * 100.0);
    });
}

#[test]
fn friction_stops_a_sliding_particle_and_a_turntable_carries_one() {
    on_both(config(), |sim| {
        sim.add_ground();
        let table = Body::kinematic().position(Vec3::new(20.0, 1.0, 0.0)).angular_velocity(Vec3::Y * 0.5);
        sim.add(table.collider(Collider::cuboid(Vec3::new(3.0, 0.1, 3.0))));
        let id = add(
            sim,
            colliding(2),
            &[Particle::new(Vec3::Y * 0.1).velocity(Vec3::X * 5.0), Particle::new(Vec3::new(22.0, 1.2, 0.0))],
        );
        sim.run(120);
        let [slid, carried] = sim.read_particles(id).unwrap()[..] else { unreachable!() };
        assert_close(slid.position, Vec3::new(2.55, 0.1, 0.0), 0.06);
        assert_close(slid.velocity, Vec3::ZERO, 1e-4);
        assert_near(carried.position.y, 1.2, 0.002);
        assert_close(carried.position, Vec3::new(20.0, 1.2, 0.0) + Quat::from_rotation_y(0.95) * Vec3::X * 2.0, 0.05);
    });
}

#[test]
fn particles_stay_in_a_closed_box_and_fall_when_its_floor_goes() {
    on_both(config(), |sim| {
        let wall = |side: Vec3| Body::fixed().position(side).collider(Collider::cuboid(1.02 - side.abs()));
        let walls = [Vec3::NEG_Y, Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| sim.add(wall(side)));
        let mut random = scenes::Random(2);
        let gas: Vec<_> =
            (0..300).map(|_| Particle::new(random.vector(0.8)).radius(0.002).velocity(random.vector(300.0))).collect();
        let id = add(sim, colliding(300).restitution(0.7), &gas);
        sim.run(60);
        assert!(sim.read_particles(id).unwrap().iter().all(|particle| particle.position.abs().max_element() < 0.98));
        sim.remove_body(walls[0]).unwrap();
        sim.run(90);
        assert!(sim.read_particles(id).unwrap().iter().all(|particle| particle.position.y < -1.0));
    });
}

fn paper(radius: f32, kilograms_per_square_metre: f32, tilt: f32) -> Particle {
    Particle::new(Vec3::ZERO)
        .radius(radius)
        .mass(kilograms_per_square_metre * PI * radius * radius)
        .rotation(Quat::from_rotation_z(tilt))
}

/// The speed at which drag carries the weight of a level plate, whose drag coefficient is 1.2, in air of 1.2 kg/m³.
fn terminal_speed(kilograms_per_square_metre: f32) -> f32 {
    (2.0 * kilograms_per_square_metre * 9.81 / (1.2 * 1.2)).sqrt()
}

#[test]
fn level_flake_falls_at_a_plates_terminal_speed() {
    on_both(config(), |sim| {
        let id = add(sim, ParticleSystem::new(1).flakes(1.2), &[paper(0.03, 0.08, 0.0)]);
        sim.step_many(1.0 / 240.0, 240).unwrap();
        assert_close(only(sim, id).velocity, Vec3::NEG_Y * terminal_speed(0.08), 0.03);
    });
}

#[test]
fn tilted_paper_flutters_and_card_tumbles() {
    on_both(config(), |sim| {
        let id = add(
            sim,
            ParticleSystem::new(2).flakes(1.2),
            &[paper(0.05, 0.02, 0.8), paper(0.02, 0.3, 1.3).angular_velocity(Vec3::Z * 40.0)],
        );
        sim.run(120);
        let tracks: Vec<Vec<ParticleState>> = (0..120)
            .map(|_| {
                sim.run(1);
                sim.read_particles(id).unwrap()
            })
            .collect();
        let reversals = |flake: usize| {
            tracks
                .windows(2)
                .filter(|pair| pair[0][flake].angular_velocity.z * pair[1][flake].angular_velocity.z < 0.0)
                .count()
        };
        let least_upright =
            |flake: usize| tracks.iter().map(|states| (states[flake].rotation * Vec3::Y).y.abs()).fold(1.0, f32::min);
        let [fluttering, tumbling] = tracks[119][..] else { unreachable!() };
        let seconds = 240.0 * DT;
        assert!(reversals(0) >= 3 && least_upright(0) < 0.95, "{fluttering:?}");
        // Gliding from side to side adds lift, so the paper sinks no faster than it would if it fell level.
        assert!(-fluttering.position.y < terminal_speed(0.02) * seconds, "{fluttering:?}");

        assert!(reversals(1) == 0 && tumbling.position.xz().length() > 1.0, "{tumbling:?}");
        // Pressure on the face drags with the squared sine of the angle of attack, whose mean over a turn is a
        // half. So the card's terminal speed is the root of two times a level plate's, and it starts from rest.
        assert!(-tumbling.position.y < SQRT_2 * terminal_speed(0.3) * seconds, "{tumbling:?}");
    });
}

#[test]
fn flakes_ride_the_wind_and_settle_flat() {
    on_both(config(), |sim| {
        sim.add(Body::fixed().position(Vec3::NEG_Y * 2.5).collider(Collider::cuboid(Vec3::new(50.0, 0.5, 50.0))));
        let system = colliding(3).flakes(1.2).field(ForceField::wind(Vec3::Z * 2.0, 1e-9));
        let id = add(sim, system, &[0.001, 0.02, 0.2].map(|radius| paper(radius, 0.08, 1.0)));
        sim.step_many(DT, 300).unwrap();
        let flatness = |flake: &ParticleState| (flake.rotation * Vec3::Y).y.abs();
        // The wind's pressure acts ahead of a flake's centre, and so holds one edge a little off the ground.
        for flake in sim.read_particles(id).unwrap() {
            assert!(flake.position.z > 1.0 && flatness(&flake) > 0.95, "{flake:?}");
            assert_near(flake.position.y, -2.0 + 0.1 * flake.radius, 0.002);
        }
        // In still air the tilt decays at 15 a second, so a third of a second leaves under a hundredth of it.
        sim.set_force_field(id, 0, ForceField::wind(Vec3::ZERO, 1e-9)).unwrap();
        sim.run(20);
        for flake in sim.read_particles(id).unwrap() {
            assert!(flatness(&flake) > 0.9999, "{flake:?}");
        }
    });
}
