//! Seeded random calls over the whole public API, with bad values among them, on a GPU world and a CPU world.

use std::fmt::Debug;

use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::*;

use scenes::Random;

/// Arguments. Each world gets its own, from the same seed.
struct Values(Random);

impl Values {
    fn below(&mut self, count: u64) -> u64 {
        self.0.word() % count
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    /// Now and then one that is absurd, whether or not it is allowed.
    fn number(&mut self, low: f32, high: f32) -> f32 {
        const ODD: [f32; 14] = [
            f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
            f32::MAX,
            -1.0,
            0.0,
            -0.0,
            1e-40,
            1e-20,
            1e-9,
            1e-4,
            900.0,
            9e3,
            1e6,
        ];
        if self.one_in(70) { ODD[self.below(14) as usize] } else { self.0.between(low, high) }
    }

    fn vector(&mut self, limit: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.number(-limit, limit)))
    }

    fn rotation(&mut self) -> Quat {
        if self.one_in(3) { Quat::IDENTITY } else { self.0.rotation() * self.number(1.0, 1.0) }
    }

    fn groups(&mut self) -> (u32, u32) {
        if self.one_in(5) { (self.below(4) as u32, self.below(4) as u32) } else { (u32::MAX, u32::MAX) }
    }

    /// One of them, or now and then one that is stale.
    fn id<T>(&mut self, ids: impl Iterator<Item = T>, from_bits: fn(u64) -> T) -> T {
        let mut ids: Vec<T> = ids.collect();
        if ids.is_empty() || self.one_in(25) {
            from_bits(self.0.word() & 0x3_0000_001F)
        } else {
            ids.swap_remove(self.below(ids.len() as u64) as usize)
        }
    }

    fn body_id(&mut self, world: &World) -> BodyId {
        self.id(world.bodies().map(|body| body.id()), BodyId::from_bits)
    }

    fn collider(&mut self) -> Collider {
        let (size, (memberships, filter)) = (self.number(0.05, 0.8), self.groups());
        let shape = match self.below(14) {
            0..=3 => Collider::sphere(size),
            4 | 5 => Collider::capsule(self.number(0.0, 1.0), size),
            6 => Collider::cylinder(self.number(0.01, 1.0), size),
            7 | 8 => Collider::convex_hull(&(0..self.below(12)).map(|_| self.0.vector(size)).collect::<Vec<_>>()),
            9 => Collider::mesh(
                &[(); 5].map(|()| self.vector(3.0)),
                &[(); 4].map(|()| [(); 3].map(|()| (self.below(51) / 10) as u32)),
            ),
            10 => Collider::heightfield(3, 3, &[(); 9].map(|()| self.number(-0.5, 0.5)), Vec2::splat(8.0 * size)),
            _ => Collider::cuboid(self.vector(0.8).abs()),
        };
        let shape = if self.one_in(4) { shape.offset(self.vector(0.5)).rotation(self.rotation()) } else { shape };
        let shape = shape
            .density(self.number(200.0, 2000.0))
            .friction(self.number(0.0, 1.0))
            .restitution(self.number(-2.0, 1.0).max(0.0));
        shape.groups(memberships, filter).sensor(self.one_in(10)).events(self.one_in(2))
    }

    fn body(&mut self) -> Body {
        let speed = [0.0, 0.0, 2.0, 80.0][self.below(4) as usize];
        let body = match self.below(8) {
            0 => Body::fixed(),
            1 => Body::kinematic().linear_velocity(self.vector(speed)),
            2 => Body::dynamic().mass(self.number(0.1, 100.0)).lock_axes(Axes::ROTATION_X | Axes::TRANSLATION_Z),
            3 => Body::dynamic()
                .linear_damping(self.number(0.0, 9.0))
                .angular_damping(self.number(0.0, 9.0))
                .gravity_scale(self.number(0.0, 1.0)),
            _ => Body::dynamic().linear_velocity(self.vector(speed)).angular_velocity(self.vector(speed)),
        };
        let body = body.position(self.vector(3.0) + Vec3::Y * 3.0).rotation(self.rotation()).user_data(self.0.word());
        (0..[0, 1, 1, 1, 1, 3][self.below(6) as usize]).fold(body, |body, _| body.collider(self.collider()))
    }

    fn joint(&mut self, world: &World) -> Joint {
        let (a, b, anchor, axis) = (self.body_id(world), self.body_id(world), self.vector(3.0), self.vector(1.0));
        let joint = match self.below(5) {
            0 => Joint::ball(a, b, anchor).cone_limit(self.number(0.0, 3.0)),
            1 => Joint::hinge(a, b, anchor, axis),
            2 => Joint::slider(a, b, anchor, axis),
            3 => Joint::distance(a, b, anchor, axis),
            _ => Joint::fixed(a, b),
        };
        let joint = if self.one_in(4) {
            joint.local_frames(self.vector(1.0), self.rotation(), self.vector(1.0), self.rotation())
        } else {
            joint
        };
        joint.collide_connected(self.one_in(3)).break_force(self.number(0.0, 1e6))
    }

    fn particle(&mut self) -> Particle {
        Particle::new(self.vector(3.0))
            .velocity(self.vector(9.0))
            .mass(self.number(0.01, 1.0))
            .radius(self.number(0.01, 0.2))
            .lifetime(self.number(0.1, 2.0))
    }

    fn field(&mut self) -> ForceField {
        let (vector, strength) = (self.vector(3.0), self.number(0.0, 2.0));
        let vortex = ForceField::vortex(vector, self.vector(1.0), strength);
        [
            ForceField::point(vector, strength),
            ForceField::wind(vector, strength),
            vortex,
            ForceField::turbulence(strength, vector.x),
        ][self.below(4) as usize]
    }

    fn emitter(&mut self, world: &World) -> Emitter {
        let emitter = Emitter::new(self.particle(), self.number(0.0, 200.0))
            .burst(self.below(20) as u32)
            .cone(self.number(0.0, 3.0));
        if self.one_in(2) { emitter.attached_to(self.body_id(world)) } else { emitter.sphere(self.number(0.0, 1.0)) }
    }

    fn filter(&mut self, world: &World) -> QueryFilter {
        let (memberships, filter) = self.groups();
        QueryFilter::default().groups(memberships, filter).sensors(self.one_in(2)).exclude(self.body_id(world))
    }

    fn ray(&mut self, world: &World) -> Ray {
        Ray::new(self.vector(4.0), self.vector(1.0)).max_distance(self.number(0.0, 20.0)).filter(self.filter(world))
    }
}

/// The sign of zero is not part of a result.
fn shown(result: Result<impl Debug>) -> Result<String> {
    result.map(|value| format!("{value:?}").replace("-0.0", "0.0"))
}

fn change_body(world: &mut World, values: &mut Values) -> Result<String> {
    let id = values.body_id(world);
    let (mut body, vector, point, number) =
        (world.body_mut(id)?, values.vector(4.0), values.vector(4.0), values.number(0.1, 3.0));
    shown(match values.below(19) {
        0 => body.set_position(vector),
        1 => body.set_rotation(values.rotation()),
        2 => body.set_linear_velocity(vector),
        3 => body.set_angular_velocity(vector),
        4 => body.set_kind([BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed][values.below(3) as usize]),
        5 => body.apply_force(vector * 1e3),
        6 => body.apply_torque(vector * 1e3),
        7 => body.apply_impulse(vector * 1e2),
        8 => body.apply_angular_impulse(vector),
        9 => body.apply_force_at(vector * 1e3, point),
        10 => body.apply_impulse_at(vector * 1e2, point),
        11 => body.move_to(vector, values.rotation()),
        12 => return shown(body.add_collider(values.collider())),
        13 => body.set_mass(number),
        14 => body.set_linear_damping(number),
        15 => body.set_angular_damping(number),
        16 => body.set_gravity_scale(number),
        17 => body.set_groups(values.groups().0, values.groups().1),
        _ => body.wake(),
    })
}

fn change_collider(world: &mut World, values: &mut Values) -> Result<()> {
    let (id, number) =
        (values.id(world.bodies().flat_map(|body| body.colliders()), ColliderId::from_bits), values.number(0.0, 1.0));
    let mut collider = world.collider_mut(id)?;
    match values.below(6) {
        0 => collider.set_friction(number),
        1 => collider.set_restitution(number),
        2 => collider.set_density(number * 1e3),
        3 => collider.set_groups(values.groups().0, values.groups().1),
        4 => collider.set_events(values.one_in(2)),
        _ => world.remove_collider(id),
    }
}

fn change_joint(world: &mut World, values: &mut Values) -> Result<()> {
    let id = values.id(world.joints().map(|joint| joint.id()), JointId::from_bits);
    let (mut joint, low, high) = (world.joint_mut(id)?, values.number(-1.0, 1.0), values.number(0.5, 3.0));
    match values.below(10) {
        0 => joint.set_limits(low, high),
        1 => joint.set_twist_limits(low, high),
        2 => joint.set_cone_limit(high),
        3 => joint.clear_limits(),
        4 => joint.set_motor(low, high * 1e3),
        5 => joint.set_spring(high, low),
        6 => joint.set_break_force(high * 1e3),
        7 => joint.set_break_torque(high * 1e3),
        8 => joint.set_rest(low),
        _ => world.remove_joint(id),
    }
}

fn use_particles(world: &mut World, values: &mut Values) -> Result<String> {
    let (id, index) = (values.id(world.particle_systems(), ParticleSystemId::from_bits), values.below(9) as usize / 8);
    match values.below(7) {
        0 | 1 => {
            let system = ParticleSystem::new(values.below(300) as u32)
                .damping(values.number(0.0, 1.0))
                .collide_with_bodies(values.one_in(2));
            let system = system.field(values.field()).emitter(values.emitter(world)).die_on_impact(values.one_in(4));
            shown(world.add_particle_system(if values.one_in(3) {
                system.flakes(values.number(0.5, 2.0))
            } else {
                system
            }))
        }
        2 => shown(world.remove_particle_system(id)),
        3 => shown(world.spawn_particles(id, &[(); 3].map(|()| values.particle()))),
        4 => shown(world.set_force_field(id, index, values.field())),
        5 => shown(world.set_emitter(id, index, values.emitter(world))),
        _ => shown(Ok((world.read_particles(id)?, world.particle_stats(id)?))),
    }
}

fn ask(world: &mut World, values: &mut Values) -> Result<String> {
    let (ray, shape, filter) = (values.ray(world), values.collider(), values.filter(world));
    match values.below(8) {
        0 => shown(world.cast_ray(ray)),
        1 => shown(world.cast_shape(&shape, values.rotation(), ray)),
        2 => shown(world.overlaps(&shape, values.vector(3.0), values.rotation(), filter)),
        3 => shown(world.nearest(values.vector(5.0), values.number(0.0, 9.0), filter)),
        4 => shown(world.cast_rays(
            &(0..1100).map(|_| Ray::new(values.0.vector(5.0), values.0.vector(1.0))).chain([ray]).collect::<Vec<_>>(),
        )),
        5 => shown(world.contacts()),
        6 => shown(Ok(world
            .joints()
            .map(|joint| (joint.angle(), joint.travel(), joint.force(), joint.torque(), joint.is_broken()))
            .collect::<Vec<_>>())),
        _ => shown(Ok(world
            .bodies()
            .map(|body| (body.center_of_mass(), body.angular_velocity(), body.is_sleeping(), body.step()))
            .collect::<Vec<_>>())),
    }
}

fn call(world: &mut World, values: &mut Values, saved: &mut Option<Snapshot>) -> Result<String> {
    match values.below(40) {
        0..=6 => shown(world.add_body(values.body())),
        7 | 8 => shown(world.remove_body(values.body_id(world))),
        9..=14 => change_body(world, values),
        15 | 16 => shown(change_collider(world, values)),
        17 | 18 => shown(world.add_joint(values.joint(world))),
        19 | 20 => shown(change_joint(world, values)),
        21..=23 => use_particles(world, values),
        24..=27 => ask(world, values),
        28 => match values.below(6) {
            0 => shown(world.set_gravity(values.vector(3.0) - Vec3::Y * 5.0)),
            1 => shown(world.set_max_pairs(if values.one_in(4) { values.below(60) as u32 } else { 100_000 })),
            2 => shown(world.reserve(values.below(300) as u32, if values.one_in(4) { u32::MAX } else { 500 })),
            3 => shown(world.set_max_gpu_bodies(if values.one_in(4) { values.below(60) as u32 } else { 1000 })),
            _ => shown(world.set_gpu_enabled(!values.one_in(4))),
        },
        29 if values.one_in(2) => {
            *saved =
                Some(Snapshot::from_bytes(&world.snapshot()?.to_bytes()).expect("a world's own snapshot can be read"));
            Ok(String::new())
        }
        29 => shown(saved.iter().try_for_each(|saved| world.restore(saved))),
        30 => shown(world.step_many(0.05, values.below(25) as u32)),
        _ => shown(world.step(values.number(0.004, 0.03))),
    }
}

/// Both worlds must answer every call alike, and one that fails must change nothing.
fn run(seed: u64, calls: u32, gpu: &GpuPhysics) {
    let mut random = Random(seed);
    let config =
        WorldConfig::default().substeps(1 + random.word() as u32 % 4).sleeping(seed % 4 != 1).continuous(seed % 5 != 2);
    let mut worlds = [World::cpu(config.clone()), World::with_gpu(config, gpu.clone())].map(Result::unwrap);
    for world in &mut worlds {
        world.add_body(Body::fixed().collider(Collider::cuboid(Vec3::new(30.0, 0.1, 30.0)))).unwrap();
    }
    let (mut saved, mut steps_on_gpu) = (None, 0);
    for number in 0..calls {
        let ([cpu, gpu], call_seed) = (&mut worlds, random.word());
        let (before, steps) = (cpu.state_hash().unwrap(), cpu.profile().steps);
        let place = format!("seed {seed}, call {number}");
        let answers = [&mut *cpu, &mut *gpu].map(|world| {
            let answer = call(world, &mut Values(Random(call_seed)), &mut saved);
            (answer.map_err(|error| error.to_string()), shown(Ok((world.drain_events(), world.stats()))))
        });
        if answers[0] != answers[1] || cpu.profile().steps != steps || number + 1 == calls {
            assert_eq!(gpu.first_difference(cpu).unwrap(), None, "{place}");
        }
        assert_eq!(answers[0], answers[1], "{place}");
        // A batch that finds too many pairs keeps its earlier steps.
        assert!(
            answers[0].0.is_ok() || cpu.profile().steps > steps || cpu.state_hash().unwrap() == before,
            "{place}: {:?}",
            answers[0].0
        );
        assert!(cpu.bodies().all(|body| body.position().is_finite() && body.rotation().is_normalized()), "{place}");
        steps_on_gpu += u32::from(cpu.profile().steps > steps && gpu.backend() == Backend::Gpu);
        assert!(
            matches!(gpu.fallback_reason(), None | Some(FallbackReason::Disabled | FallbackReason::TooManyBodies)),
            "{place}"
        );
    }
    assert!(steps_on_gpu > 0 || worlds[1].fallback_reason().is_some() || worlds[1].max_pairs() < 60, "seed {seed}");
}

#[test]
fn random_calls_good_and_bad_do_the_same_on_both_backends() {
    (0..4).for_each(|seed| run(seed, 400, &testkit::device::gpu()));
}

/// `RANDOM_CALL_MINUTES` makes it run longer, and `RANDOM_CALL_SEED` start elsewhere.
#[test]
#[ignore = "long; scripts/test --full runs it"]
fn random_calls_do_the_same_on_both_backends_for_minutes() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (start, first) = (std::time::Instant::now(), setting("RANDOM_CALL_SEED", 100));
    let seeds = (first..).take_while(|_| start.elapsed().as_secs() < 60 * setting("RANDOM_CALL_MINUTES", 1));
    println!("{} runs of 400 calls", seeds.map(|seed| run(seed, 400, &testkit::device::gpu())).count());
}
