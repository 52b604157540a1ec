//! Mutual gravity against Kepler and the direct sum.

use std::f64::consts::TAU;

use scenes::stars::plummer;
use testkit::harness::*;
use testkit::matrix::assert_same_with;
use testkit::tanks::momentum;
use vulkan_physics::glam::{DVec3, Vec3};
use vulkan_physics::*;

fn add_stars(world: &mut World, gravitation: Gravitation, stars: &[Particle]) -> ParticleSystemId {
    let id = world.add_particle_system(ParticleSystem::new(stars.len() as u32).mutual_gravity(gravitation)).unwrap();
    world.spawn_particles(id, stars).unwrap();
    id
}

fn cluster(count: u32) -> Vec<Particle> {
    plummer(count)
        .map(|(position, velocity)| Particle::new(position).velocity(velocity).mass(1.0 / count as f32))
        .collect()
}

/// The speed at the far end of an orbit whose eccentricity is a half. Its period is 2π, and its energy -1/2.
const FAR_SPEED: f32 = 0.577_350_26;

/// Follows such an orbit. `relative` takes a step, and gives one end's position and velocity from the other.
fn assert_orbits(orbits: u32, tolerance: f64, mut relative: impl FnMut() -> [Vec3; 2]) {
    let (mut passed, mut steps, mut height) = (0, 0.0, 0.0);
    while passed < orbits {
        let [position, velocity] = relative().map(|vector| vector.as_dvec3());
        steps += 1.0;
        let energy = 0.5 * velocity.length_squared() - 1.0 / position.length();
        assert!((energy / -0.5 - 1.0).abs() < tolerance, "{energy}");
        passed += u32::from(height < 0.0 && position.y >= 0.0);
        height = position.y;
    }
    assert_near((steps * f64::from(DT) / f64::from(orbits) / TAU) as f32, 1.0, 0.001);
}

#[test]
fn two_particles_keep_keplers_period_and_their_energy_for_a_hundred_orbits() {
    let mut sim = Sim::long(weightless());
    let pair =
        [0.5, -0.5].map(|side| Particle::new(Vec3::X * 1.5 * side).velocity(Vec3::Y * FAR_SPEED * side).mass(0.5));
    let id = add_stars(&mut sim, Gravitation::new(1.0), &pair);
    assert_orbits(100, 5e-4, || {
        sim.run(1);
        let pair = sim.read_particles(id).unwrap();
        [pair[0].position - pair[1].position, pair[0].velocity - pair[1].velocity]
    });
}

#[test]
fn body_orbits_a_particle_or_another_body_and_momentum_is_kept() {
    for is_particle in [true, false] {
        let mut sim = Sim::long(WorldConfig::default().gravity(Vec3::ZERO));
        let planet = |side: f32| {
            Body::dynamic().position(Vec3::X * 1.5 * side).linear_velocity(Vec3::Y * FAR_SPEED * side).mass(0.5)
        };
        let [one, other] = [0.5, -0.5].map(|side| sim.add(planet(side).enabled(side > 0.0 || !is_particle)));
        let sun = [Particle::new(Vec3::X * -0.75).velocity(Vec3::Y * FAR_SPEED * -0.5).mass(0.5)];
        let id = add_stars(&mut sim, Gravitation::new(1.0).with_bodies(true), &sun[..is_particle.into()]);
        // A body's integrator is of first order, so its energy swings by up to a substep times its power.
        assert_orbits(20, 2e-2, || {
            sim.run(1);
            let of_body = |id| [sim.get(id).position(), sim.get(id).linear_velocity()];
            let ([position, velocity], second) = (of_body(one), of_body(other));
            let [center, drift] =
                sim.read_particles(id).unwrap().first().map_or(second, |sun| [sun.position, sun.velocity]);
            assert_close(velocity, -drift, 1e-3);
            [position - center, velocity - drift]
        });
    }
}

#[test]
fn systems_attract_each_other_and_leave_bodies_and_plain_particles_alone() {
    on_both(weightless(), |sim| {
        let body = sim.add(ball(Vec3::Y));
        let dust = sim.add_particle_system(ParticleSystem::new(1)).unwrap();
        sim.spawn_particles(dust, &[Particle::new(Vec3::Z)]).unwrap();
        let [light, _] = [(1.0, 1.0, 0.0), (4.0, 6.0, 2.0)].map(|(constant, mass, x)| {
            add_stars(sim, Gravitation::new(constant), &[Particle::new(Vec3::X * x).mass(mass)])
        });
        sim.run(1);
        // The constant between them is the geometric mean of theirs.
        assert_close(sim.read_particles(light).unwrap()[0].velocity, Vec3::X * (2.0 * 6.0 / 4.0) * DT, 1e-5);
        assert_close(momentum(sim), Vec3::ZERO, 1e-6);
        assert_eq!([sim.get(body).linear_velocity(), sim.read_particles(dust).unwrap()[0].velocity], [Vec3::ZERO; 2]);
    });
}

#[test]
fn mutual_gravity_wakes_bodies_that_were_asleep() {
    on_both(WorldConfig::default().gravity(Vec3::ZERO), |sim| {
        let body = sim.add(ball(Vec3::ZERO));
        sim.run(60);
        assert!(sim.get(body).is_sleeping());
        add_stars(sim, Gravitation::new(1.0).with_bodies(true), &[Particle::new(Vec3::X * 100.0).mass(1e4)]);
        sim.run(6);
        assert_close(sim.get(body).linear_velocity(), Vec3::X * 6.0 * DT, 1e-4);
    });
}

/// The median and the 99th percentile of the relative errors of some stars' accelerations.
fn errors(stars: Vec<Particle>, angle: f32) -> [f64; 2] {
    const SOFTENING: f64 = 0.01;
    let mut sim = Sim::long(weightless());
    let resting: Vec<Particle> = stars.into_iter().map(|star| star.velocity(Vec3::ZERO)).collect();
    let id = add_stars(&mut sim, Gravitation::new(1.0).softening(SOFTENING as f32).opening_angle(angle), &resting);
    let before = sim.read_particles(id).unwrap();
    sim.run(1);
    let after = sim.read_particles(id).unwrap();
    let error_of = |star: usize| {
        let pull_of = |other: &ParticleState| {
            let offset = (other.position - before[star].position).as_dvec3();
            let squared = offset.length_squared() + SOFTENING * SOFTENING;
            offset * (f64::from(other.mass) / (squared * squared.sqrt()))
        };
        let exact: DVec3 = before.iter().map(pull_of).sum();
        (after[star].velocity.as_dvec3() / f64::from(DT)).distance(exact) / exact.length()
    };
    let mut errors: Vec<f64> = (1..before.len()).step_by(before.len() / 500).map(error_of).collect();
    errors.sort_by(f64::total_cmp);
    [errors[errors.len() / 2], errors[errors.len() * 99 / 100]]
}

#[test]
fn tree_agrees_with_the_direct_sum_also_beside_an_outlier_or_a_crowd_at_one_point() {
    let moved = |count: usize, place: Vec3| {
        let mut stars = cluster(100_000);
        stars[..count].fill(Particle::new(place).mass(1e-5));
        stars
    };
    for stars in [cluster(100_000), moved(1, Vec3::X * 1e3), moved(1, Vec3::X * 1e6), moved(1000, Vec3::splat(0.3))] {
        let [median, nearly_worst] = errors(stars, 0.7);
        assert!(median < 2.5e-3 && nearly_worst < 1.2e-2, "{median} {nearly_worst}");
    }
}

#[test]
fn few_stars_or_an_angle_of_zero_give_the_direct_sum() {
    assert!(errors(cluster(1000), 1.0)[1] < 1e-4);
    assert!(errors(cluster(3000), 0.0)[1] < 1e-4);
}

#[test]
fn cluster_keeps_its_energy_its_size_and_its_momentum() {
    const SOFTENING: f64 = 0.05;
    let mut sim = Sim::long(weightless());
    let id = add_stars(&mut sim, Gravitation::new(1.0).softening(SOFTENING as f32), &cluster(4096));
    let measure = |sim: &mut Sim| {
        let stars = sim.read_particles(id).unwrap();
        let mut energy = sim.particle_stats(id).unwrap().kinetic_energy;
        for (index, star) in stars.iter().enumerate() {
            let depth = |other: &ParticleState| {
                (f64::from(star.position.distance_squared(other.position)) + SOFTENING * SOFTENING).sqrt().recip()
            };
            energy -= stars[..index].iter().map(depth).sum::<f64>() * f64::from(star.mass).powi(2);
        }
        let center = stars.iter().map(|star| star.position * star.mass).sum::<Vec3>();
        let mut radii: Vec<f32> = stars.iter().map(|star| star.position.distance(center)).collect();
        radii.sort_by(f32::total_cmp);
        (energy, radii[radii.len() / 2], momentum(sim))
    };
    let before = measure(&mut sim);
    sim.run(1200);
    let after = measure(&mut sim);
    assert_near((after.0 / before.0) as f32, 1.0, 5e-4);
    assert_near(after.1 / before.1, 1.0, 0.06);
    assert_close(after.2, before.2, 1e-3);
}

#[test]
fn stars_are_the_same_everywhere() {
    assert_same_with(weightless, 3, |world| {
        let mut stars = cluster(4500);
        stars[..100].fill(Particle::new(Vec3::ONE).mass(1e-3).lifetime(1.5 * DT));
        stars[100] = Particle::new(Vec3::NEG_Y * 9e5);
        add_stars(world, Gravitation::new(1.0).softening(0.02), &stars);
        add_stars(world, Gravitation::new(0.01).with_bodies(true).opening_angle(0.5), &cluster(300));
        for index in 0..9 {
            world.add_body(ball(Vec3::X * 0.9 * index as f32).mass(3.0)).unwrap();
            world.add_body(Body::fixed()).unwrap();
        }
    });
}

#[test]
fn bad_gravitation_is_refused_by_name() {
    let mut sim = Sim::cpu(config());
    let mut add =
        |capacity, gravitation| sim.add_particle_system(ParticleSystem::new(capacity).mutual_gravity(gravitation));
    assert_names(add(9, Gravitation::new(0.0)), "the gravitational constant");
    assert_names(add(9, Gravitation::new(1.0).softening(f32::NAN)), "softening");
    assert_names(add(9, Gravitation::new(1.0).opening_angle(1.1)), "the opening angle");
    assert_names(add(1 << 25, Gravitation::new(1.0)), "the capacity of all systems with mutual gravity");
    add(16_000, Gravitation::new(1.0).opening_angle(0.0)).unwrap();
    assert_names(add(1000, Gravitation::new(1.0)), "the least opening angle");
}

#[test]
fn bodies_feel_natures_own_constant_and_unequal_softenings_keep_momentum() {
    const NEWTON: f32 = 6.674e-11;
    on_both(weightless(), |sim| {
        let [near, _] = [0.0, 2.0].map(|x| sim.add(ball(Vec3::X * x).mass(1000.0)));
        let id = add_stars(sim, Gravitation::new(NEWTON).with_bodies(true), &[]);
        sim.run(6);
        assert_near(sim.get(near).linear_velocity().x / (NEWTON * 250.0 * 6.0 * DT), 1.0, 1e-3);
        sim.remove_particle_system(id).unwrap();
        for softening in [0.0, 1.0] {
            add_stars(sim, Gravitation::new(1.0).softening(softening), &[Particle::new(Vec3::Y * softening)]);
        }
        sim.run(6);
        assert_close(momentum(sim), Vec3::ZERO, 1e-6);
    });
}
