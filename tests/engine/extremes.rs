//! Whatever a call accepts can be saved and opened, however tiny or large.

use scenes::Random;
use testkit::harness::*;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::{
    Axes, Body, BodyId, BodyKind, Collider, Emitter, ForceField, Joint, Particle, ParticleSystem, Result, Snapshot,
    World, WorldConfig,
};

/// Gives values from the ends of a setting's range, and those about zero that it holds.
struct Extremes(Random);

impl Extremes {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.word() as usize % choices.len()].clone()
    }

    fn within(&mut self, low: f32, high: f32) -> f32 {
        let all = [low, high, 0.0, -0.0, 1e-42, -1e-42, 1e-20, -1e-20, 1e-12, 2e-12, 1e-6, 0.3, 0.5, 1.0, -1.0];
        self.pick(&all.into_iter().filter(|value| (low..=high).contains(value)).collect::<Vec<_>>())
    }

    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        [(); 3].map(|()| self.within(low, high)).into()
    }

    fn about_zero(&mut self, limit: f32) -> Vec3 {
        self.vector(-limit, limit)
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_vec4(self.about_zero(400.0).extend(self.pick(&[1.0, 2e-3, -400.0])))
    }

    fn collider(&mut self) -> Collider {
        let size = self.vector(1e-4, 1e4);
        let shape = match self.0.word() % 7 {
            0 => Collider::sphere(size.x),
            1 => Collider::capsule(self.within(0.0, 1e4), size.x),
            2 => Collider::cylinder(size.x, size.y),
            3 => Collider::convex_hull(&[(); 8].map(|()| self.about_zero(1e4))),
            4 => Collider::heightfield(2, 2, &[(); 4].map(|()| self.within(-1e6, 1e6)), Vec2::new(size.x, 1e6)),
            _ => Collider::cuboid(size),
        };
        let shape = shape.offset(self.about_zero(1e4)).rotation(self.rotation()).density(self.within(0.0, 1e9));
        shape.friction(self.within(0.0, 1e3)).restitution(self.within(0.0, 1.0)).events(self.pick(&[true, false]))
    }

    fn body(&mut self) -> Body {
        let moving = Body::dynamic().linear_velocity(self.about_zero(1e4)).angular_velocity(self.about_zero(1e3));
        let weighed = Body::dynamic().mass(self.within(1e-9, 1e12));
        let body = self.pick(&[moving, weighed.clone(), weighed, Body::kinematic(), Body::fixed()]);
        let body = body.position(self.about_zero(1e6)).rotation(self.rotation()).collider(self.collider());
        let body = body.linear_damping(self.within(0.0, 1e6)).angular_damping(self.within(0.0, 1e6));
        body.gravity_scale(self.within(-1e6, 1e6)).lock_axes(self.pick(&[Axes::NONE, Axes::NONE, Axes::ROTATION_X]))
    }

    fn joint(&mut self, a: BodyId, b: BodyId) -> Joint {
        let (anchor, axis) = (self.about_zero(1e6), self.about_zero(1e6));
        let (joint, least, most) = match self.0.word() % 5 {
            0 => {
                let ball = Joint::ball(a, b, anchor).cone_limit(self.within(0.0, 3.0));
                return ball.twist_limits(self.within(-3.0, 0.0), self.within(0.0, 3.0));
            }
            1 => return Joint::fixed(a, b).break_force(self.within(0.0, 1e18)).break_torque(self.within(0.0, 1e18)),
            2 => (Joint::hinge(a, b, anchor, axis), -3.0, 3.0),
            3 => (Joint::slider(a, b, anchor, axis), -1e6, 1e6),
            _ => (Joint::distance(a, b, anchor, axis), 0.0, 4e6),
        };
        let choices = [
            joint.clone().spring(self.within(0.0, 1e6), self.within(0.0, 1e6)).rest(self.within(least, most)),
            joint.clone().motor(self.within(-1e4, 1e4), self.within(0.0, f32::MAX)),
            joint.clone().limits(self.within(least, 0.0), self.within(0.0, most)),
            joint.local_frames(self.about_zero(4e6), self.rotation(), self.about_zero(4e6), self.rotation()),
        ];
        self.pick(&choices)
    }

    fn particle(&mut self) -> Particle {
        let particle = Particle::new(self.about_zero(1e6)).velocity(self.about_zero(5e3)).rotation(self.rotation());
        let particle = particle.mass(self.within(1e-9, 1e12)).radius(self.within(1e-4, 1e4));
        particle.angular_velocity(self.about_zero(500.0)).lifetime(self.within(1e-6, 86_400.0))
    }

    fn system(&mut self, carrier: BodyId) -> ParticleSystem {
        let (center, strength) = (self.about_zero(1e6), self.within(-1e12, 1e12));
        let fields = [
            ForceField::point(center, strength).softening(self.within(1e-3, 1e6)),
            ForceField::vortex(center, Vec3::ONE, strength),
            ForceField::wind(self.about_zero(1e4), strength.abs()),
            ForceField::turbulence(strength, self.within(1e-3, 1e6)),
        ];
        let emitter = Emitter::new(self.particle(), self.within(0.0, 1e9)).burst(2).cone(self.within(0.0, 3.0));
        let emitter = emitter.sphere(self.within(0.0, 1e4)).speed_range(0.0, self.within(0.0, 1e4));
        let emitter = self.pick(&[emitter.clone(), emitter.attached_to(carrier)]);
        let system = ParticleSystem::new(8).field(self.pick(&fields)).emitter(emitter).collide_with_bodies(true);
        let system = system.damping(self.within(0.0, 1e6)).gravity_scale(self.within(-1e6, 1e6));
        let system = system.bounds(self.vector(-1e6, 0.0), self.vector(0.0, 1e6), self.within(0.0, 1.0));
        let flakes = system.clone().flakes(self.within(0.0, 1e5));
        self.pick(&[system, flakes])
    }

    /// Makes one call, which may well be refused.
    fn call(&mut self, world: &mut World) -> Result<()> {
        let ids: Vec<BodyId> = world.bodies().map(|body| body.id()).collect();
        let (id, other) = (self.pick(&ids), self.pick(&ids));
        let joint = world.joints().last().map(|joint| joint.id());
        let collider = world.body(id)?.colliders().last();
        let mut body = world.body_mut(id)?;
        match (self.0.word() % 27, joint, collider) {
            (0, ..) => body.set_position(self.about_zero(1e6)),
            (1, ..) => body.set_linear_velocity_along(Axes::TRANSLATION_X, self.about_zero(1e4)),
            (2, ..) => body.set_angular_velocity(self.about_zero(1e3)),
            (3, ..) => body.apply_force_at(self.about_zero(1e18), self.about_zero(1e6)),
            (4, ..) => body.apply_impulse_at(self.about_zero(1e18), self.about_zero(1e6)),
            (5, ..) => body.move_to(self.about_zero(1e6), self.rotation()),
            (6, ..) => body.set_mass(self.within(1e-9, 1e12)),
            (7, ..) => body.set_kind(self.pick(&[BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed])),
            (8, ..) => body.add_collider(self.collider()).map(drop),
            (9, ..) => world.set_gravity(self.about_zero(1e6)),
            (10, Some(joint), _) => world.joint_mut(joint)?.set_spring(self.within(0.0, 1e6), self.within(0.0, 1e6)),
            (11, _, Some(collider)) => world.collider_mut(collider)?.set_density(self.within(0.0, 1e9)),
            (12 | 13, ..) => {
                let system = world.add_particle_system(self.system(id))?;
                world.spawn_particles(system, &[self.particle()])
            }
            (14..=17, ..) => world.add_joint(self.joint(id, other)).map(drop),
            (18 | 19, ..) => body.set_inertia(self.vector(1e-18, 1e21), self.rotation()),
            (20, ..) => body.set_center_of_mass(self.about_zero(1e4)),
            _ => world.add_body(self.body()).map(drop),
        }
    }
}

/// Opens the world's bytes in a new world.
fn reopened(world: &mut World) -> Result<World> {
    let mut copy = World::cpu(config())?;
    copy.restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
    Ok(copy)
}

/// Makes seeded calls with extreme values. `step` takes a step of the length that it is given.
pub fn play_extremes(world: &mut World, seed: u64, mut step: impl FnMut(&mut World, f32)) {
    let mut extremes = Extremes(Random(seed));
    world.add_body(cube(Vec3::ZERO)).unwrap();
    let mut accepted = 0;
    for _ in 0..4 {
        accepted += (0..8).filter(|_| extremes.call(world).is_ok()).count();
        step(world, extremes.pick(&[1e-6, DT, DT, 1.0]));
    }
    assert!(accepted > 4, "seed {seed}");
}

#[test]
fn spring_too_weak_to_count_is_saved_as_none() {
    on_both(config(), |sim| {
        let [a, b] = [Vec3::ZERO, Vec3::X * 2.0].map(|position| sim.add(ball(position)));
        sim.add_joint(Joint::slider(a, b, Vec3::ZERO, Vec3::X).spring(1e-20, 1.0)).unwrap();
        sim.run(2);
        assert_same(&mut reopened(sim).unwrap(), sim);
    });
}

#[test]
fn flake_that_its_spin_flings_past_the_speed_limit_can_be_saved() {
    let mut sim = Sim::cpu(weightless());
    let system = sim.add_particle_system(ParticleSystem::new(1).flakes(1.2)).unwrap();
    let flake = Particle::new(Vec3::ZERO).radius(1e4).velocity(Vec3::X * 100.0).angular_velocity(Vec3::Z * 900.0);
    sim.spawn_particles(system, &[flake]).unwrap();
    sim.run(1);
    assert!(sim.particle_stats(system).unwrap().max_speed > 1e5);
    assert_same(&mut reopened(&mut sim).unwrap(), &mut sim);
}

/// `EXTREME_SEEDS` makes it run longer.
#[test]
fn worlds_of_extreme_values_can_be_saved_and_opened_and_step_alike() {
    let seeds = std::env::var("EXTREME_SEEDS").map_or(300, |seeds| seeds.parse().unwrap());
    let mut faults = Vec::new();
    for seed in 0..seeds {
        let mut sims = Vec::new();
        let backends: &[fn(WorldConfig) -> Sim] = if seed % 30 == 0 { &[Sim::cpu, Sim::gpu] } else { &[Sim::cpu] };
        for backend in backends {
            let mut sim = backend(WorldConfig::default());
            let mut check = |world: &mut World| {
                let difference = reopened(world).and_then(|mut copy| copy.first_difference(world));
                if difference != Ok(None) {
                    faults.push(format!("seed {seed}, step {}: {difference:?}", world.profile().steps));
                }
            };
            play_extremes(&mut sim, seed, |world, dt| {
                check(world);
                world.step(dt).unwrap();
                check(world);
            });
            sims.push(sim);
        }
        if let [cpu, gpu] = &mut sims[..] {
            faults.extend(gpu.first_difference(cpu).unwrap().map(|difference| format!("seed {seed}: {difference}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn busy_world_can_be_saved_and_opened_between_any_two_calls() {
    for seed in 0..4 {
        let mut sim = Sim::cpu(WorldConfig::default());
        sim.add_ground();
        random_world::fill(&mut sim, seed, 30, 3.0);
        for round in 1000 * seed..1000 * seed + 60 {
            random_world::edit(&mut sim, round, 3.0);
            random_world::edit_particles(&mut sim, round, 3.0);
            assert_same(&mut reopened(&mut sim).unwrap(), &mut sim);
            sim.run(if round % 10 == 0 { 100 } else { 1 });
            assert_same(&mut reopened(&mut sim).unwrap(), &mut sim);
        }
    }
}
