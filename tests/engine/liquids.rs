//! Liquids against hydrostatics and experiment.

use std::f32::consts::PI;

use testkit::harness::*;
use testkit::tanks::*;
use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::*;

const GRAVITY: f32 = 9.81;

/// The steps at which a series changes its sign.
fn crossings(series: &[f32]) -> Vec<f32> {
    (1..series.len()).filter(|step| series[*step] * series[step - 1] < 0.0).map(|step| step as f32).collect()
}

/// A mean over a system's particles after each of these steps.
fn series(sim: &mut Sim, id: ParticleSystemId, steps: u32, value: impl Fn(&ParticleState) -> f32) -> Vec<f32> {
    let next = |_| {
        sim.run(1);
        mean(&sim.read_particles(id).unwrap(), &value)
    };
    (0..steps).map(next).collect()
}

#[test]
fn column_stands_at_its_level_with_hydrostatic_pressure_and_its_tank_bears_it() {
    for (damping, friction) in [(1.0, 0.0), (0.0, 0.5)] {
        let mut sim = Sim::long(config());
        let walls = slabs(Vec3::new(0.5, 1.3, 0.5)).into_iter().map(|wall| wall.friction(friction));
        let tank = sim.add(with_colliders(Body::dynamic().mass(100.0), walls));
        let ground = sim.add(Body::fixed());
        let scales = sim.add_joint(Joint::fixed(ground, tank)).unwrap();
        let id = add_filled(&mut sim, water().damping(damping), Vec3::new(0.5, 1.0, 0.5));
        sim.run(210);
        let weigh = |_| {
            sim.run(1);
            sim.joint(scales).unwrap().force().length() / 30.0
        };
        let weight: f32 = (0..30).map(weigh).sum();
        assert_near(weight / GRAVITY - 100.0, 250.0, 2.5);
        assert_near(level(&mut sim, id), 1.0, 0.015);
        assert!(rms_speed(&mut sim, id) < 0.03);
        let mut middle = sim.read_particles(id).unwrap();
        middle.retain(|each| (each.position - Vec3::new(0.25, 0.5, 0.25)).abs().max_element() < 0.15);
        assert_near(mean(&middle, |each| each.pressure), 500.0 * GRAVITY, 245.0);
    }
}

/// Floats a box of 0.075 m³ in 0.5 m³ of water, and checks its draught and that it lies calm.
fn assert_floats(density: f32, damping: f32, friction: f32) {
    let mut sim = Sim::long(WorldConfig::default());
    add_tank(&mut sim, Vec3::ONE, friction);
    add_filled(&mut sim, water().damping(damping), Vec3::new(1.0, 0.5, 1.0));
    let wood = Collider::cuboid(Vec3::new(0.25, 0.15, 0.25)).density(density).friction(friction);
    let body = Body::dynamic().position(Vec3::new(0.5, 0.66, 0.5)).lock_axes(Axes::ROTATION).linear_damping(damping);
    let float = sim.add(body.collider(wood));
    sim.run(300);
    let draught = 0.3 * density / 1000.0;
    // The limit on light bodies in docs/liquids.md.
    let rise = if density < 10.0 { 0.5 * SPACING } else { 0.0 };
    assert_near(sim.get(float).position().y - 0.15, 0.5 + 0.25 * draught - draught + rise, 0.015);
    assert!(sim.get(float).linear_velocity().length() < 0.03);
}

#[test]
fn box_floats_as_archimedes_says() {
    assert_floats(500.0, 0.0, 0.5);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn boxes_of_all_densities_float_as_archimedes_says() {
    for density in [2.0, 250.0, 500.0, 750.0] {
        assert_floats(density, 1.0, 0.0);
        assert_floats(density, 0.0, 0.5);
    }
}

#[test]
fn water_stays_calm_whatever_befalls_a_light_float() {
    let mut world = World::cpu(WorldConfig::default()).unwrap();
    let wall = Collider::cuboid(Vec3::new(0.1, 1.0, 1.0));
    let wall = world.add_body(Body::fixed().position(Vec3::NEG_X * 0.1).collider(wall)).unwrap();
    let tank = ParticleSystem::liquid(1000, Liquid::water(0.1)).bounds(Vec3::NEG_X, Vec3::new(1.0, 9.0, 1.0), 0.0);
    let water = world.add_particle_system(tank).unwrap();
    let half = Vec3::new(0.5, 0.2, 0.5);
    world.fill_particles(water, &Collider::cuboid(half), half).unwrap();
    let foam = Collider::cuboid(Vec3::new(0.2, 0.1, 0.2)).density(200.0);
    let float = world.add_body(Body::dynamic().position(Vec3::new(0.35, 0.5, 0.5)).collider(foam)).unwrap();
    world.step_many(DT, 90).unwrap();
    let calm = world.snapshot().unwrap();

    type Edit<'a> = &'a dyn Fn(&mut World) -> Result<()>;
    let edits: [Edit; 4] = [
        &|world| world.body_mut(float)?.set_constant_force(Vec3::NEG_X * 3.0),
        &|world| world.add_joint(Joint::fixed(wall, float)).map(drop),
        &|world| world.body_mut(float)?.set_kind(BodyKind::Fixed),
        &|world| world.body_mut(float)?.set_mass(20.0),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        world.restore(&calm).unwrap();
        edit(&mut world).unwrap();
        for _ in 0..100 {
            world.step(DT).unwrap();
            // A fall through the whole depth gives 2.8 m/s.
            let speed = world.particle_stats(water).unwrap().max_speed;
            assert!(speed < 1.5, "{speed} m/s after edit {index}");
        }
        assert!(index > 0 || world.body(float).unwrap().position().x < 0.23);
    }
}

#[test]
fn stone_sinks_and_cork_rises_from_the_bottom() {
    let mut sim = Sim::long(WorldConfig::default());
    add_tank(&mut sim, Vec3::new(1.0, 1.0, 0.4), 0.5);
    let [stone, cork] = [(0.25, 0.65, 2500.0), (0.75, 0.2, 200.0)].map(|(x, y, density)| {
        sim.add(Body::dynamic().position(Vec3::new(x, y, 0.2)).collider(Collider::sphere(0.12).density(density)))
    });
    add_filled(&mut sim, water(), Vec3::new(1.0, 0.5, 0.4));
    sim.run(150);
    assert_near(sim.get(stone).position().y, 0.12, 0.04);
    assert_near(sim.get(cork).position().y, 0.57, 0.04);
}

#[test]
fn front_of_a_broken_dam_runs_as_martin_and_moyce_measured() {
    const WIDTH: f32 = 0.5;
    let mut sim = Sim::long(config());
    add_tank(&mut sim, Vec3::new(3.0, 3.0, 0.3), 0.0);
    let id = add_filled(&mut sim, water(), Vec3::new(WIDTH, 1.0, 0.3));
    let mut fronts = Vec::new();
    for _ in 0..40 {
        let mut places: Vec<f32> = sim.read_particles(id).unwrap().iter().map(|each| each.position.x).collect();
        places.sort_by(f32::total_cmp);
        fronts.push(places[places.len() * 998 / 1000] / WIDTH);
        sim.run(1);
    }
    for (time, measured) in [(1.19, 1.44), (1.98, 2.33), (2.51, 3.0), (3.11, 3.89)] {
        let steps = time / (2.0 * GRAVITY / WIDTH).sqrt() / DT;
        let [before, after] = [0, 1].map(|next| fronts[steps as usize + next]);
        assert_near((before + (after - before) * steps.fract()) / measured, 1.05, 0.1);
    }
    sim.run(860);
    assert_near(level(&mut sim, id) * 6.0, 1.0, 0.02);
}

#[test]
fn tank_sloshes_with_the_period_of_its_first_mode() {
    let mut sim = Sim::long(config().gravity(Vec3::new(0.8, -GRAVITY, 0.0)));
    add_tank(&mut sim, Vec3::new(2.0, 1.0, 0.3), 0.0);
    let id = add_filled(&mut sim, water(), Vec3::new(2.0, 0.5, 0.3));
    sim.run(57);
    sim.set_gravity(Vec3::NEG_Y * GRAVITY).unwrap();
    let swing = series(&mut sim, id, 380, |each| each.position.x - 1.0);
    let crossings = crossings(&swing);
    let wave_number = PI / 2.0;
    let period = 2.0 * PI / (GRAVITY * wave_number * (0.5 * wave_number).tanh()).sqrt();
    assert_near((crossings[4] - crossings[0]) * DT / 2.0, period, 0.05 * period);
    assert!(swing[320..].iter().any(|late| *late > 0.2 * swing[0]));
}

fn assert_turning_mesh_holds_water(squares: u32, spin: f32, steps: u32) {
    let mut sim = Sim::long(config());
    let axis = Vec3::new(0.3, 0.2, 1.0).normalize();
    let drum = sim.add(Body::kinematic().angular_velocity(axis * spin).collider(cube_mesh(squares)));
    let id = sim.add_particle_system(water()).unwrap();
    assert_eq!(sim.fill_particles(id, &Collider::cuboid(Vec3::new(0.5, 0.25, 0.5)), Vec3::NEG_Y * 0.25), Ok(4000));
    sim.run(steps);
    let inward = sim.get(drum).rotation().inverse();
    assert!(sim.read_particles(id).unwrap().iter().all(|each| (inward * each.position).abs().max_element() < 0.5));
    assert!(rms_speed(&mut sim, id) > 0.1 * spin);
}

#[test]
fn turning_mesh_does_not_leak() {
    assert_turning_mesh_holds_water(2, 6.0, 45);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn turning_meshes_do_not_leak_for_long_or_fast_or_fine() {
    assert_turning_mesh_holds_water(1, 3.0, 1200);
    assert_turning_mesh_holds_water(1, 15.0, 180);
    assert_turning_mesh_holds_water(60, 3.0, 90);
}

#[test]
fn jet_at_fifty_metres_a_second_stays_in_a_mesh() {
    let mut sim = Sim::long(config());
    sim.add(Body::fixed().collider(cube_mesh(3)));
    let nozzle = Emitter::new(Particle::new(Vec3::ZERO).velocity(Vec3::new(40.0, 30.0, 10.0)), 1000.0).cone(0.5);
    let id = sim.add_particle_system(water().emitter(nozzle)).unwrap();
    sim.run(45);
    assert!(sim.read_particles(id).unwrap().iter().all(|each| each.position.abs().max_element() < 0.5));
}

#[test]
fn free_box_of_water_keeps_its_momentum_however_light_it_is() {
    for mass in [200.0, 1.0] {
        let mut sim = Sim::long(weightless());
        let size = Vec3::splat(0.6);
        let flask = Body::dynamic().mass(mass).linear_velocity(Vec3::X * 2.0).angular_velocity(Vec3::Z * 3.0);
        let flask = sim.add(with_colliders(flask, slabs(size)).collider(slab(size, 1, 1.0)));
        let id = add_filled(&mut sim, water(), size.with_y(0.3));
        sim.run(120);
        assert_close(momentum(&mut sim), Vec3::X * 2.0 * mass, 0.002 * mass);
        let (origin, inward) = (sim.get(flask).position(), sim.get(flask).rotation().inverse());
        let is_inside = |each: &ParticleState| (inward * (each.position - origin) - 0.3).abs().max_element() < 0.3;
        assert!(sim.read_particles(id).unwrap().iter().all(is_inside));
    }
}

#[test]
fn water_lies_calm_in_a_light_bucket_on_the_floor() {
    let mut sim = Sim::long(WorldConfig::default());
    sim.add(Body::fixed().position(Vec3::NEG_Y * 0.7).collider(Collider::cuboid(Vec3::new(9.0, 0.5, 9.0))));
    let bucket = sim.add(with_colliders(Body::dynamic().mass(1.0), slabs(Vec3::new(0.5, 0.8, 0.5))));
    let id = add_filled(&mut sim, water(), Vec3::splat(0.5));
    sim.run(180);
    assert!(rms_speed(&mut sim, id) < 0.04);
    assert_near(level(&mut sim, id), 0.5, 0.01);
    assert_close(sim.get(bucket).position(), Vec3::ZERO, 0.005);
}

#[test]
fn stream_turns_a_light_wheel_and_no_faster_than_it_falls() {
    let mut sim = Sim::long(WorldConfig::default());
    let paddles =
        [Vec3::new(0.6, 0.03, 0.3), Vec3::new(0.03, 0.6, 0.3)].map(|size| Collider::cuboid(size).density(100.0));
    let (post, wheel) = (sim.add(Body::fixed()), sim.add(with_colliders(Body::dynamic(), paddles)));
    sim.add_joint(Joint::hinge(post, wheel, Vec3::ZERO, Vec3::Z)).unwrap();
    sim.run(60);
    assert!(sim.get(wheel).is_sleeping());
    let drop = Particle::new(Vec3::new(-0.4, 1.0, 0.0)).velocity(Vec3::NEG_Y * 2.0).lifetime(0.7);
    sim.add_particle_system(water().emitter(Emitter::new(drop, 800.0))).unwrap();
    sim.run(180);
    let fall_speed = (4.0 + 2.0 * GRAVITY * 1.6).sqrt();
    let at_stream = 0.4 * sim.get(wheel).angular_velocity().z;
    assert!((0.3 * fall_speed..fall_speed).contains(&at_stream), "{at_stream}");
}

#[test]
fn oil_rises_through_water() {
    let mut sim = Sim::long(config());
    add_tank(&mut sim, Vec3::new(0.6, 1.0, 0.3), 0.5);
    let oil = ParticleSystem::liquid(999, Liquid::water(SPACING).density(700.0));
    let oil = add_filled(&mut sim, oil, Vec3::new(0.6, 0.25, 0.3));
    let water = add_filled(&mut sim, water(), Vec3::new(0.6, 0.5, 0.3));
    sim.run(600);
    // Perfect layers would give 0.75 and 0.25.
    let depths = [oil, water].map(|id| level(&mut sim, id));
    assert!(depths[0] > 0.62 && depths[1] < 0.38, "{depths:?}");
}

#[test]
fn viscous_film_runs_down_a_slope_at_nusselts_speed() {
    const THICKNESS: f32 = 0.3;
    const VISCOSITY: f32 = 40.0;
    // A slope that pulls by 1 m/s².
    let mut sim = Sim::long(config().gravity(Vec3::new(1.0, -GRAVITY, 0.0)));
    sim.add_ground();
    // The ends of a long trough are too far for their rise to matter within the time that the flow takes to form.
    let lava = ParticleSystem::liquid(6000, Liquid::water(SPACING).viscosity(VISCOSITY));
    let size = Vec3::new(12.0, THICKNESS, 0.2);
    let id = add_filled(&mut sim, lava.bounds(Vec3::NEG_Y, size.with_y(9.0), 0.0), size);
    sim.run(90);
    let mut middle = sim.read_particles(id).unwrap();
    middle.retain(|each| (each.position.x - 6.0).abs() < 1.0);
    let nu = VISCOSITY / 1000.0;
    let formed = 1.0 - (-nu * (PI / (2.0 * THICKNESS)).powi(2) * 90.0 * DT).exp();
    let expected = THICKNESS * THICKNESS / (3.0 * nu) * formed;
    assert_near(mean(&middle, |each| each.velocity.x), expected, 0.25 * expected);
}

#[test]
fn surface_tension_rounds_a_drop_that_swings_with_rayleighs_period() {
    const TENSION: f32 = 50.0;
    let mut sim = Sim::long(weightless());
    let size = Vec3::new(0.6, 0.4, 0.4);
    let id = add_filled(&mut sim, ParticleSystem::liquid(999, Liquid::water(SPACING).surface_tension(TENSION)), size);
    let stretch =
        series(&mut sim, id, 240, |each| ((each.position - 0.5 * size).truncate().powf(2.0)).dot(Vec2::new(1.0, -1.0)));
    let cubed_radius = size.element_product() * 0.75 / PI;
    let half_period = PI * (1000.0 * cubed_radius / (8.0 * TENSION)).sqrt();
    let crossings = crossings(&stretch);
    assert_near((crossings[1] - crossings[0]) * DT, half_period, 0.3 * half_period);
    let farthest =
        sim.read_particles(id).unwrap().iter().map(|each| each.position.distance(0.5 * size)).fold(0.0, f32::max);
    assert!(farthest < 1.1 * cubed_radius.cbrt(), "{farthest}");
    assert_close(momentum(&mut sim), Vec3::ZERO, 1e-3);
}
