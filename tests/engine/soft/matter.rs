//! Soft bodies against liquids and grains.

use scenes::soft::globe;
use testkit::harness::*;
use testkit::matrix::assert_same_with;
use testkit::soft::*;
use testkit::tanks::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

use super::near_and_far;

fn add_ball_of(world: &mut World, system: ParticleSystem, center: Vec3, radius: f32) -> ParticleSystemId {
    let id = world.add_particle_system(system).unwrap();
    world.fill_particles(id, &Collider::sphere(radius), center).unwrap();
    id
}

#[track_caller]
fn assert_holds(sim: &mut Sim, body: SoftBodyId, system: ParticleSystemId) {
    let state = sim.read_soft_body(body).unwrap();
    let particles = sim.read_particles(system).unwrap();
    assert!(particles.len() > 20);
    assert_eq!(particles.iter().filter(|each| !is_held_by(&state, each.position)).count(), 0);
}

#[test]
fn light_bag_holds_water_or_sand_and_what_it_hangs_from_bears_both() {
    for system in [water(), sand()] {
        near_and_far(9.81, |sim, at| {
            let hook = sim.add(Body::dynamic().position(at + Vec3::Y).mass(50.0).collider(Collider::sphere(0.3)));
            let ceiling = sim.add(Body::fixed().position(at + Vec3::Y));
            let scales = sim.add_joint(Joint::fixed(ceiling, hook)).unwrap();
            let (vertices, triangles) = globe(at, 0.3, 8);
            let neck = vertices_where(&vertices, |vertex| vertex.y > 0.2);
            let bag = SoftBody::cloth(&vertices, &triangles).attach(neck, hook).damping(2.0);
            let bag = sim.add_soft_body(bag).unwrap();
            let id = add_ball_of(sim, system.clone().damping(2.0), at, 0.27);
            sim.run(90);
            assert_holds(sim, bag, id);
            let lowest = positions(sim, bag).iter().map(|place| place.y).fold(0.0, f32::min);
            assert!(lowest > -0.33, "{lowest}");
            let weigh = |_| {
                sim.run(1);
                sim.joint(scales).unwrap().force().length() / (30.0 * 9.81)
            };
            let borne: f32 = (0..30).map(weigh).sum();
            let load: f32 = sim.read_particles(id).unwrap().iter().map(|each| each.mass).sum();
            assert_near(borne - 50.0 - sim.soft_body(bag).unwrap().mass(), load, 0.02 * load);
        });
    }
}

#[test]
fn free_bag_that_falls_on_the_floor_spills_nothing() {
    for system in [water(), sand()] {
        let mut sim = Sim::long(config());
        sim.add_ground();
        let (vertices, triangles) = globe(Vec3::Y, 0.3, 8);
        let bag = sim.add_soft_body(SoftBody::cloth(&vertices, &triangles).density(1.0)).unwrap();
        let id = add_ball_of(&mut sim, system, Vec3::Y, 0.27);
        sim.run(20);
        assert_near(center(&sim, bag).y, 1.0 - 0.5 * 9.81 / 9.0, 0.01);
        sim.run(70);
        assert_holds(&mut sim, bag, id);
    }
}

#[test]
fn hammock_of_any_cells_holds_a_heap() {
    for cells in [3, 32] {
        let mut sim = Sim::long(config());
        let hammock = sim.add_soft_body(trampoline(Vec3::ZERO, 1.2, cells)).unwrap();
        let id = add_ball_of(&mut sim, sand(), Vec3::new(0.6, 0.25, 0.6), 0.22);
        sim.run(120);
        assert_holds(&mut sim, hammock, id);
    }
}

#[test]
fn jet_carries_free_cloth_along_and_their_momentum_is_kept() {
    let mut sim = Sim::long(weightless());
    let cloth = sim.add_soft_body(SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 10, 10).density(2.0)).unwrap();
    let id = sim.add_particle_system(water()).unwrap();
    let place = |index: u32| Vec3::new((index % 4) as f32, (index / 16) as f32, (index / 4 % 4) as f32) * SPACING;
    let drop = |index| Particle::new(place(index) + Vec3::new(0.42, 0.3, 0.43)).velocity(Vec3::NEG_Y * 10.0);
    sim.spawn_particles(id, &Vec::from_iter((0..64).map(drop))).unwrap();
    sim.run(5);
    assert_holds(&mut sim, cloth, id);
    let before = center(&sim, cloth);
    sim.advance(1e-3, 1);
    let of_cloth = (center(&sim, cloth) - before) * (2.0 / 1e-3);
    assert!(of_cloth.y < -3.0);
    assert_close(momentum(&mut sim) + of_cloth, Vec3::NEG_Y * 80.0, 0.2);
}

#[test]
fn jelly_floats_as_archimedes_says() {
    for density in [250.0, 750.0] {
        let mut sim = Sim::long(config());
        add_filled(&mut sim, water().bounds(Vec3::ZERO, Vec3::ONE, 0.0).damping(2.0), Vec3::new(0.8, 0.4, 0.8));
        let raft = jelly(Vec3::new(0.2, 0.43, 0.2), Vec3::new(0.6, 0.2, 0.6), [6, 2, 6]).0;
        let id = sim.add_soft_body(raft.density(density).young_modulus(1e6).damping(4.0)).unwrap();
        sim.run(180);
        let draught = 0.2 * density / 1000.0;
        assert_near(center(&sim, id).y - 0.1, 0.256 + 0.36 * draught - draught, 0.015);
    }
}

#[test]
fn grain_wakes_a_sleeping_hammock_as_it_lands_unless_that_is_in_no_group() {
    on_both(WorldConfig::default().substeps(2).fine_steps(4), |sim| {
        let sheet = trampoline(Vec3::ZERO, 0.5, 2).damping(20.0);
        let [near, far] = [0.0, 3.0].map(|x| sim.add_soft_body(sheet.clone().offset(Vec3::X * x)).unwrap());
        let ghost = sim.add_soft_body(sheet.offset(Vec3::Y * 0.05).groups(0, 0)).unwrap();
        sim.step_many(DT, 48).unwrap();
        let sleeping = |sim: &Sim| [near, far, ghost].map(|id| sim.soft_body(id).unwrap().is_sleeping());
        assert_eq!(sleeping(sim), [true; 3]);
        let id = sim.add_particle_system(ParticleSystem::grains(8, Grains::sand(SPACING))).unwrap();
        sim.spawn_particles(id, &[Particle::new(Vec3::new(0.24, 0.09, 0.23)).velocity(Vec3::NEG_Y * 4.0)]).unwrap();
        sim.run(1);
        assert_eq!(sleeping(sim), [false, true, true]);
        sim.run(1);
        assert!(positions(sim, near)[4].y < -0.01);
    });
}

#[test]
fn cloth_that_is_pinned_later_bears_a_heavy_ball_alike_on_both() {
    on_both(config().substeps(2), |sim| {
        let id = sim.add_soft_body(SoftBody::cloth_grid(Vec3::ZERO, Vec3::X, Vec3::Z, 4, 4)).unwrap();
        sim.soft_body_mut(id).unwrap().pin((0..5).chain(20..25)).unwrap();
        let ball = Body::dynamic().position(Vec3::new(0.5, 0.21, 0.52)).linear_velocity(Vec3::NEG_Y * 2.0);
        let ball = sim.add(ball.mass(200.0).collider(Collider::sphere(0.2)));
        sim.run(18);
        assert!(sim.get(ball).linear_velocity().y > 0.0);
    });
}

#[test]
fn loaded_cloth_gives_the_same_bits_everywhere() {
    assert_same_with(
        || WorldConfig::default().substeps(2).fine_steps(3),
        6,
        |world| {
            world.add_soft_body(trampoline(Vec3::ZERO, 1.0, 6)).unwrap();
            world.add_soft_body(jelly(Vec3::new(0.1, 0.01, 0.1), Vec3::splat(0.2), [1; 3]).0).unwrap();
            world
                .add_soft_body(SoftBody::rope(&line(Vec3::new(0.0, 0.03, 0.5), Vec3::new(1.0, 0.03, 0.5), 5)))
                .unwrap();
            let weight = Body::dynamic().position(Vec3::new(0.7, 0.11, 0.2)).linear_velocity(Vec3::NEG_Y * 5.0);
            world.add_body(weight.mass(80.0).collider(Collider::sphere(0.1))).unwrap();
            for (x, system) in [
                (0.3, ParticleSystem::grains(99, Grains::sand(0.1))),
                (0.7, ParticleSystem::liquid(99, Liquid::water(0.1))),
            ] {
                add_ball_of(world, system, Vec3::new(x, 0.2, 0.5), 0.2);
            }
        },
    );
}
