//! What liquids and grains share: equal bits, births, filling and draining, snapshots, extremes and errors.

use testkit::harness::*;
use testkit::matrix::assert_same_with;
use testkit::tanks::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

fn is_finite(world: &mut World, id: ParticleSystemId) -> bool {
    let is_sound =
        |each: &ParticleState| each.position.is_finite() && each.velocity.is_finite() && each.pressure.is_finite();
    world.read_particles(id).unwrap().iter().all(is_sound)
}

#[test]
fn liquids_and_grains_among_every_shape_are_the_same_everywhere() {
    assert_same_with(WorldConfig::default, 6, add_mixture);
}

#[test]
fn one_liquid_or_one_kind_of_grain_alone_is_the_same_on_both() {
    for system in [water(), sand()] {
        on_both(config().fine_steps(3), |sim| {
            add_tank(sim, Vec3::ONE, 0.5);
            add_filled(sim, system.clone(), Vec3::splat(0.4));
            sim.run(8);
        });
    }
}

#[test]
fn crowds_that_overflow_lists_and_buckets_are_the_same_on_both() {
    let mut random = scenes::Random(1);
    let crowd: Vec<Particle> = (0..900).map(|index| Particle::new(random.vector(0.02 + 2e-4 * index as f32))).collect();
    for system in [water(), sand()] {
        on_both(config(), |sim| {
            let id = sim.add_particle_system(system.clone()).unwrap();
            sim.spawn_particles(id, &crowd).unwrap();
            sim.spawn_particles(id, &[Particle::new(Vec3::X); 200]).unwrap();
            sim.run(3);
            assert!(is_finite(sim, id));
        });
    }
}

#[test]
fn snapshot_or_a_change_of_backend_leaves_no_trace() {
    let (mut steady, mut other) = (Sim::cpu(config().fine_steps(2)), Sim::gpu(config()));
    add_mixture(&mut steady);
    steady.run(12);
    other.restore(&Snapshot::from_bytes(&steady.snapshot().unwrap().to_bytes()).unwrap()).unwrap();
    assert_eq!(other.fine_steps(), 2);
    for backend in [Backend::Gpu, Backend::Cpu, Backend::Gpu] {
        other.move_to(backend);
        [&mut steady, &mut other].into_iter().for_each(|sim| sim.run(2));
        assert_same(&mut steady, &mut other);
    }
}

#[test]
fn step_takes_under_a_hundred_more_dispatches_and_none_once_the_matter_is_gone() {
    let stars = ParticleSystem::new(70_000).mutual_gravity(Gravitation::new(1.0).with_bodies(true));
    for system in [water(), stars] {
        let mut sim = Sim::gpu(config());
        (0..2100).for_each(|index| _ = sim.add(ball(Vec3::X * 2.0 * index as f32)));
        sim.add_particle_system(ParticleSystem::new(1)).unwrap();
        let dispatches = |sim: &mut Sim| {
            sim.run(2);
            let before = sim.profile().dispatches;
            sim.run(4);
            (sim.profile().dispatches - before) / 4
        };
        let without = dispatches(&mut sim);
        let id = sim.add_particle_system(system).unwrap();
        let added = dispatches(&mut sim) - without;
        assert!((50..=100).contains(&added), "{added}");
        sim.remove_particle_system(id).unwrap();
        assert_eq!(dispatches(&mut sim), without);
    }
}

#[test]
fn matter_wakes_the_sleepers_that_it_reaches_and_no_others() {
    for system in [water(), sand()] {
        on_both(WorldConfig::default(), |sim| {
            sim.add_ground();
            let [hit, spared] = [0.0, 3.0].map(|x| sim.add(cube(Vec3::new(x, 0.5, 0.0)).mass(2.0)));
            sim.run(60);
            assert!(sim.get(hit).is_sleeping());
            let id = sim.add_particle_system(system.clone()).unwrap();
            let place = |index: u32| Vec3::new(-0.7, 0.3 + SPACING * (index / 6) as f32, SPACING * (index % 6) as f32);
            let spray: Vec<_> = (0..36).map(|index| Particle::new(place(index)).velocity(Vec3::X * 6.0)).collect();
            sim.spawn_particles(id, &spray).unwrap();
            sim.run(5);
            assert!(sim.get(hit).linear_velocity().x > 1.0 && sim.get(spared).is_sleeping());
        });
    }
}

#[test]
fn filling_makes_a_lattice_that_skips_what_is_taken_and_draining_empties_a_shape() {
    on_both(config(), |sim| {
        let id = sim.add_particle_system(water()).unwrap();
        let block = Collider::cuboid(Vec3::new(0.2, 0.1, 0.15));
        assert_eq!(sim.fill_particles(id, &block, Vec3::Y), Ok(8 * 4 * 6));
        let drops = sim.read_particles(id).unwrap();
        assert_close(drops[0].position, Vec3::new(-0.175, 0.925, -0.125), 1e-6);
        assert_near(drops[0].mass, 0.125, 1e-6);
        assert_eq!(sim.fill_particles(id, &block, Vec3::Y), Ok(0));
        sim.add(Body::fixed().position(Vec3::new(0.2, 1.2, 0.0)).collider(block.clone()));
        let grains = sim.add_particle_system(sand()).unwrap();
        assert_eq!(sim.fill_particles(grains, &block, Vec3::Y * 1.1), Ok(4 * 2 * 6));

        assert_eq!(sim.drain_particles(id, &Collider::cuboid(Vec3::ONE), Vec3::new(1.0, 1.0, 0.0)), Ok(96));
        assert_eq!(sim.particle_stats(id).unwrap().alive, 96);
        sim.spawn_particles(id, &[Particle::new(Vec3::NEG_ONE)]).unwrap();
        sim.run(1);
        let drops = sim.read_particles(id).unwrap();
        assert!(drops.len() == 97 && drops.iter().all(|each| each.position.x < 0.0));
        assert_eq!(sim.particle_stats(id).unwrap().alive, 97);
    });
}

#[test]
fn ball_is_filled_to_half_a_spacing_from_its_surface() {
    let mut sim = Sim::cpu(config());
    let id = sim.add_particle_system(water()).unwrap();
    let count = sim.fill_particles(id, &Collider::sphere(0.5), Vec3::ZERO).unwrap();
    assert_near(count as f32 / (4.189 * 9.5f32.powi(3)), 1.0, 0.02);
}

#[test]
fn emitters_space_their_births_so_that_nothing_bursts() {
    for system in [water(), sand()] {
        let drop = Particle::new(Vec3::ZERO).velocity(Vec3::X * 2.0);
        for emitter in
            [Emitter::new(drop, 2000.0), Emitter::new(drop, 2000.0).sphere(0.05), Emitter::new(drop, 0.0).burst(500)]
        {
            let mut sim = Sim::cpu(weightless());
            let id = sim.add_particle_system(system.clone().emitter(emitter)).unwrap();
            sim.run(30);
            let drops = sim.read_particles(id).unwrap();
            assert!(drops.len() >= 500);
            assert!(
                drops.iter().all(|each| each.velocity.distance(Vec3::X * 2.0) < 0.5),
                "{:?}",
                sim.particle_stats(id)
            );
        }
    }
}

#[test]
fn hundred_thousand_at_one_point_and_one_far_away_stay_finite_and_spread() {
    const COUNT: u32 = 100_000;
    let stars = ParticleSystem::new(COUNT).mutual_gravity(Gravitation::new(1.0));
    let matter =
        [ParticleSystem::liquid(COUNT, Liquid::water(SPACING)), ParticleSystem::grains(COUNT, Grains::sand(SPACING))];
    for (index, system) in matter.into_iter().chain([stars]).enumerate() {
        let mut sim = Sim::cpu(weightless());
        let id = sim.add_particle_system(system).unwrap();
        let mut crowd = vec![Particle::new(Vec3::ZERO); COUNT as usize];
        crowd[0] = Particle::new(Vec3::X * 1e6);
        sim.spawn_particles(id, &crowd).unwrap();
        sim.run(3);
        let particles = sim.read_particles(id).unwrap();
        assert!(particles.len() == COUNT as usize && is_finite(&mut sim, id));
        assert_eq!(mean(&particles[1..], |each| each.position.length()) > SPACING, index < 2);
    }
}

#[test]
fn tank_that_is_crushed_to_nothing_leaves_a_finite_state() {
    for system in [water(), sand()] {
        let mut sim = Sim::cpu(config());
        let size = Vec3::splat(0.4);
        add_tank(&mut sim, size, 0.5);
        sim.add(Body::kinematic().linear_velocity(Vec3::NEG_Y).collider(slab(size, 1, 1.0)));
        let id = add_filled(&mut sim, system, size);
        sim.run(40);
        assert!(is_finite(&mut sim, id) && sim.particle_stats(id).unwrap().alive == 512);
        Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
    }
}

#[test]
fn water_keeps_its_level_at_any_length_of_step_and_far_from_the_origin() {
    for (dt, steps, origin) in [(1.0, 2, 0.0), (0.001, 1000, 0.0), (DT, 120, 1000.0)] {
        let mut sim = Sim::cpu(config());
        let (low, size) = (Vec3::X * origin, Vec3::new(0.3, 0.5, 0.3));
        let id = sim.add_particle_system(water().bounds(low, low + size.with_y(9.0), 0.0)).unwrap();
        sim.fill_particles(id, &Collider::cuboid(0.5 * size), low + 0.5 * size).unwrap();
        sim.advance(dt, steps);
        assert_near(level(&mut sim, id), 0.5, 0.015);
        assert!(rms_speed(&mut sim, id) < 0.1);
    }
}

#[test]
fn step_that_is_too_long_for_a_spacing_is_refused_and_changes_nothing() {
    for system in [ParticleSystem::liquid(9, Liquid::water(0.001)), ParticleSystem::grains(9, Grains::sand(0.002))] {
        let mut sim = Sim::cpu(config());
        sim.add_particle_system(system).unwrap();
        let before = sim.hash();
        assert_names(sim.step(DT), "a spacing of 0.00");
        assert_eq!(sim.hash(), before);
        sim.step(DT / 2.0).unwrap();
    }
}

#[test]
fn bad_matter_is_refused_by_name() {
    assert_names(World::cpu(config().fine_steps(0)), "fine steps");
    let mut sim = Sim::cpu(config());
    let liquid = |liquid| ParticleSystem::liquid(9, liquid);
    let grains = |grains| ParticleSystem::grains(9, grains);
    let id = sim.add_particle_system(liquid(Liquid::water(0.1))).unwrap();
    let sparks = sim.add_particle_system(ParticleSystem::new(9)).unwrap();
    let before = sim.hash();
    for (system, name) in [
        (liquid(Liquid::water(0.0)), "the liquid's spacing"),
        (liquid(Liquid::water(0.1).density(0.0)), "the liquid's density"),
        (liquid(Liquid::water(0.1).viscosity(-1.0)), "viscosity"),
        (liquid(Liquid::water(0.1).surface_tension(f32::NAN)), "surface tension"),
        (liquid(Liquid::water(0.1)).flakes(1.2), "flakes is not for a liquid"),
        (grains(Grains::sand(0.1)).heat(1.0, 1.0), "heat is not for grains"),
        (grains(Grains::sand(0.1).angle_of_repose(31.0)), "the angle of repose"),
        (grains(Grains::sand(0.04)), "the spacing, beside"),
        (ParticleSystem::liquid(1 << 24, Liquid::water(0.1)), "the capacity of all liquids and grains"),
    ] {
        assert_names(sim.add_particle_system(system), name);
    }
    let ball = Collider::sphere(0.5);
    assert_names(sim.fill_particles(sparks, &ball, Vec3::ZERO), "fill_particles is not for");
    assert_names(sim.fill_particles(id, &ball, Vec3::ZERO), "the number of particles");
    assert_names(sim.fill_particles(id, &Collider::sphere(1e3), Vec3::ZERO), "the number of places");
    assert_names(sim.fill_particles(id, &ball, Vec3::NAN), "the shape's position");
    assert_names(sim.drain_particles(id, &cube_mesh(1), Vec3::ZERO), "a mesh");
    assert_eq!(sim.hash(), before);
}

#[test]
fn step_is_judged_by_the_softest_matter_and_by_the_gravity_that_it_will_have() {
    let mut sim = Sim::cpu(config());
    sim.add_particle_system(water()).unwrap();
    let foam = sim.add_particle_system(ParticleSystem::liquid(9, Liquid::water(SPACING).density(10.0))).unwrap();
    assert_names(sim.step(DT), "a spacing of 0.05");
    sim.remove_particle_system(foam).unwrap();
    sim.at_step(3).unwrap().set_gravity(Vec3::NEG_Y * 1e4).unwrap();
    assert_names(sim.step_many(DT, 4), "a spacing of 0.05");
    sim.step_many(DT, 3).unwrap();
    assert_names(sim.step(DT), "a spacing of 0.05");
}

#[test]
fn empty_or_removed_system_changes_nothing_for_the_others() {
    let tense = ParticleSystem::liquid(99, Liquid::water(SPACING).surface_tension(20.0));
    let [beside_empty, beside_removed, beside_plain] = [0, 1, 2].map(|case| {
        let mut sim = Sim::cpu(config());
        let first = sim.add_particle_system(if case < 2 { tense.clone() } else { water() }).unwrap();
        let id = add_filled(&mut sim, water().bounds(Vec3::ZERO, Vec3::ONE, 0.0), Vec3::splat(0.25));
        if case == 1 {
            sim.remove_particle_system(first).unwrap();
        }
        sim.run(20);
        level(&mut sim, id)
    });
    assert_eq!([beside_empty, beside_removed], [beside_plain; 2]);
}
