//! Random arguments for the public API, with bad values among them.

use std::collections::BTreeSet;

use scenes::Random;
use vulkan_physics::glam::{Quat, Vec2, Vec3};
use vulkan_physics::*;

/// Draws the arguments of one call. Each world gets its own, from the same seed.
pub struct Arguments<'a> {
    pub random: Random,
    /// The steps that have been drawn for edits to wait for, or to be long.
    pub awaited: &'a mut BTreeSet<u64>,
}

impl Arguments<'_> {
    pub fn below(&mut self, count: u64) -> u64 {
        // Scaling, unlike a remainder, picks much the same id after shrinking has taken a few away.
        ((u128::from(self.random.word()) * u128::from(count)) >> 64) as u64
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    /// A number in the range, or now and then one that is absurd, whether or not it is allowed.
    pub fn number(&mut self, low: f32, high: f32) -> f32 {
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
        if self.one_in(70) { ODD[self.below(14) as usize] } else { self.random.between(low, high) }
    }

    /// Seconds: mostly about a frame's, and now and then anything from a microsecond to several stretches.
    pub fn step_length(&mut self, world: &World) -> f32 {
        let dt = if self.one_in(8) { 10f32.powf(self.random.between(-6.0, -0.8)) } else { self.number(0.004, 0.03) };
        self.noted_length(world, dt)
    }

    /// A long step keeps its earlier stretches if a later one fails.
    pub fn noted_length(&mut self, world: &World, dt: f32) -> f32 {
        self.awaited.extend((dt > 1.0 / 44.0).then_some(world.next_step()));
        dt
    }

    pub fn vector(&mut self, limit: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.number(-limit, limit)))
    }

    pub fn rotation(&mut self) -> Quat {
        if self.one_in(3) { Quat::IDENTITY } else { self.random.rotation() * self.number(1.0, 1.0) }
    }

    pub fn axes(&mut self) -> Axes {
        let all = [Axes::TRANSLATION_X, Axes::TRANSLATION_Y, Axes::TRANSLATION_Z, Axes::ROTATION_Y];
        all.into_iter().fold(Axes::NONE, |axes, axis| if self.one_in(2) { axes | axis } else { axes })
    }

    pub fn groups(&mut self) -> (u32, u32) {
        if self.one_in(5) { (self.below(4) as u32, self.below(4) as u32) } else { (u32::MAX, u32::MAX) }
    }

    /// One of `ids`, or now and then an id that is stale.
    pub fn id<T>(&mut self, ids: impl Iterator<Item = T>, from_bits: fn(u64) -> T) -> T {
        let mut ids: Vec<T> = ids.collect();
        if ids.is_empty() || self.one_in(25) {
            from_bits(self.random.word() & 0x3_0000_001F)
        } else {
            ids.swap_remove(self.below(ids.len() as u64) as usize)
        }
    }

    pub fn body_id(&mut self, world: &World) -> BodyId {
        self.id(world.bodies().map(|body| body.id()), BodyId::from_bits)
    }

    /// A step that is near, and now and then one that has been taken.
    pub fn step(&mut self, world: &World) -> u64 {
        let step = (world.next_step() + self.below(12)).saturating_sub(1);
        self.awaited.insert(step);
        step
    }

    pub fn combine(&mut self) -> Option<Combine> {
        use Combine::*;
        [Average, Min, Multiply, Max, WeakAverage].get(self.below(6) as usize).copied()
    }

    pub fn collider(&mut self) -> Collider {
        let plain = self.plain_collider();
        match self.below(16) {
            0 => Collider::cuboid(Vec3::splat(self.number(1.0, 4.0))).water(1000.0, self.number(0.0, 3.0)),
            1 => plain.one_way(self.vector(1.0)),
            2 => plain.surface_velocity(self.vector(3.0)),
            3 => plain.rolling_resistance(self.number(0.0, 0.1)),
            4 | 5 => plain.impact_events(self.number(0.0, 50.0)),
            6 => Collider::cone(self.number(0.2, 0.8), 0.5).scale(self.vector(2.0)),
            _ => plain,
        }
    }

    fn plain_collider(&mut self) -> Collider {
        let size = self.number(0.05, 0.8);
        let (memberships, filter) = self.groups();
        let shape = match self.below(14) {
            0..=3 => Collider::sphere(size),
            4 | 5 => Collider::capsule(self.number(0.0, 1.0), size),
            6 => Collider::cylinder(self.number(0.01, 1.0), size),
            7 | 8 => Collider::convex_hull(&(0..self.below(12)).map(|_| self.random.vector(size)).collect::<Vec<_>>()),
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

    pub fn body(&mut self) -> Body {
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
        let body =
            body.position(self.vector(3.0) + Vec3::Y * 3.0).rotation(self.rotation()).user_data(self.random.word());
        (0..[0, 1, 1, 1, 1, 3][self.below(6) as usize]).fold(body, |body, _| body.collider(self.collider()))
    }

    pub fn joint(&mut self, world: &World) -> Joint {
        let [a, b] = [(); 2].map(|()| self.body_id(world));
        let anchor = self.vector(3.0);
        let axis = self.vector(1.0);
        let joint = match self.below(10) {
            0 => Joint::ball(a, b, anchor).cone_limit(self.number(0.0, 3.0)),
            1 => Joint::hinge(a, b, anchor, axis),
            2 => Joint::slider(a, b, anchor, axis),
            3 => Joint::distance(a, b, anchor, axis),
            4 => Joint::ball(a, b, anchor).drive(
                self.rotation(),
                self.number(0.1, 40.0),
                self.number(0.0, 2.0),
                self.number(0.0, 1e4),
            ),
            5 => Joint::six_axis(a, b, anchor).free(self.axes()).axis_drive(
                self.axes(),
                self.number(-1.0, 1.0),
                self.number(-2.0, 2.0),
                self.spring(),
                1e4,
            ),
            6 => [Joint::gear, Joint::rack][self.below(2) as usize](a, b, anchor, axis, self.number(-3.0, 3.0)),
            7 => Joint::pulley(a, b, [anchor, axis], [self.vector(6.0), self.vector(6.0)], self.number(0.2, 3.0)),
            8 => Joint::six_axis(a, b, anchor).range(self.like_axes(), 0.0, self.number(0.0, 2.0)),
            _ => Joint::fixed(a, b),
        };
        let joint = if self.one_in(4) {
            joint.local_frames(self.vector(1.0), self.rotation(), self.vector(1.0), self.rotation())
        } else {
            joint
        };
        joint.collide_connected(self.one_in(3)).break_force(self.number(0.0, 1e6))
    }

    /// Some axes of translation, or some of rotation.
    pub fn like_axes(&mut self) -> Axes {
        let all = [
            [Axes::TRANSLATION_X, Axes::TRANSLATION_Y, Axes::TRANSLATION_Z],
            [Axes::ROTATION_X, Axes::ROTATION_Y, Axes::ROTATION_Z],
        ];
        all[self.below(2) as usize]
            .into_iter()
            .fold(Axes::NONE, |axes, axis| if self.one_in(2) { axes | axis } else { axes })
    }

    pub fn spring(&mut self) -> Spring {
        [Spring::hertz, Spring::acceleration, Spring::force][self.below(3) as usize](
            self.number(0.0, 60.0),
            self.number(0.0, 3.0),
        )
    }

    pub fn character(&mut self) -> Character {
        let (memberships, filter) = self.groups();
        Character::capsule(self.number(0.0, 0.8), self.number(0.1, 0.5))
            .position(self.vector(3.0) + Vec3::Y * 2.0)
            .rotation(if self.one_in(5) { self.rotation() } else { Quat::IDENTITY })
            .step_height(self.number(0.0, 0.5))
            .max_slope(self.number(0.1, 1.4))
            .mass(self.number(1.0, 200.0))
            .strength(self.number(0.0, 3e3))
            .groups(memberships, filter)
            .events(self.one_in(2))
    }

    fn wheel(&mut self) -> Wheel {
        let wheel =
            Wheel::new(self.vector(1.0) - Vec3::Y, self.number(0.1, 0.6)).steers(self.one_in(2)).driven(self.one_in(2));
        match self.below(6) {
            0 => wheel.suspension(self.number(0.1, 2.0), self.number(0.5, 9.0), self.number(0.0, 2.0)),
            1 => wheel.friction(self.number(0.0, 2.0)).rolling_resistance(self.number(0.0, 0.1)),
            2 => wheel.width(self.number(0.1, 1.0)).mass(self.number(0.1, 50.0)),
            _ => wheel,
        }
    }

    pub fn vehicle(&mut self, world: &World) -> Vehicle {
        let bare = Vehicle::new(self.body_id(world)).top_speed(self.number(1.0, 50.0));
        let vehicle = (0..self.below(6)).fold(bare, |vehicle, _| vehicle.wheel(self.wheel()));
        if self.one_in(3) { vehicle.anti_roll(0, self.below(3) as usize, self.number(0.0, 2.0)) } else { vehicle }
    }

    pub fn soft_body(&mut self, world: &World) -> SoftBody {
        let place = self.vector(1.5) + Vec3::Y * 1.5;
        let [across, down] = [(); 2].map(|()| self.vector(1.5));
        let points: Vec<Vec3> = (0..8).map(|index| place + across * (index as f32 / 8.0) + self.vector(0.1)).collect();
        let (globe, triangles) = scenes::soft::globe(place, self.number(0.2, 0.6), 3);
        let (block, tetrahedra) = scenes::soft::block(place, across, [2, 1, 1].into());
        let stiffness = self.number(1.0, 10.0).powi(self.below(9) as i32);
        let body = match self.below(6) {
            0 => SoftBody::cloth_grid(place, across, down, 3, self.below(5) as u32).stretch(stiffness),
            1 => SoftBody::cloth(&globe, &triangles).pressure(self.number(0.0, 200.0)),
            2 => SoftBody::rope(&points).bend(self.number(0.0, 0.1)).stretch(stiffness),
            3 => SoftBody::strands(&points, 4).stretch(stiffness),
            4 => SoftBody::solid(&block, &tetrahedra).young_modulus(stiffness),
            _ => SoftBody::solid_from_mesh(&globe, &triangles, self.number(0.5, 1.0)),
        };
        let body =
            body.self_collision(self.one_in(2)).damping(self.number(0.0, 20.0)).linear_velocity(self.vector(3.0));
        match self.below(4) {
            0 => body.pin([0, 1]),
            1 => body.attach([0], self.body_id(world)).attach([7], self.body_id(world)),
            _ => body,
        }
    }

    pub fn particle(&mut self) -> Particle {
        Particle::new(self.vector(3.0))
            .velocity(self.vector(9.0))
            .mass(self.number(0.01, 1.0))
            .radius(self.number(0.01, 0.2))
            .lifetime(self.number(0.1, 2.0))
    }

    pub fn field(&mut self) -> ForceField {
        let vector = self.vector(3.0);
        let strength = self.number(0.0, 2.0);
        let vortex = ForceField::vortex(vector, self.vector(1.0), strength);
        [
            ForceField::point(vector, strength),
            ForceField::wind(vector, strength),
            vortex,
            ForceField::turbulence(strength, vector.x),
        ][self.below(4) as usize]
    }

    pub fn emitter(&mut self, world: &World) -> Emitter {
        let emitter = Emitter::new(self.particle(), self.number(0.0, 200.0))
            .burst(self.below(20) as u32)
            .cone(self.number(0.0, 3.0));
        if self.one_in(2) { emitter.attached_to(self.body_id(world)) } else { emitter.sphere(self.number(0.0, 1.0)) }
    }

    pub fn particle_system(&mut self, world: &World) -> ParticleSystem {
        let capacity = self.below(300) as u32;
        let system = match self.below(6) {
            0 => ParticleSystem::liquid(capacity, self.liquid()),
            1 => ParticleSystem::grains(
                capacity,
                Grains::sand(self.number(0.2, 0.42)).angle_of_repose(self.number(0.0, 0.7)),
            ),
            2 => ParticleSystem::new(capacity)
                .heat(self.number(0.0, 9.0), self.number(0.0, 2.0))
                .growth(self.number(-0.2, 0.2)),
            _ => ParticleSystem::new(capacity),
        };
        let system = if self.one_in(4) { system.mutual_gravity(self.gravitation()) } else { system };
        let system = system
            .damping(self.number(0.0, 1.0))
            .collide_with_bodies(self.one_in(2))
            .field(self.field())
            .emitter(self.emitter(world))
            .die_on_impact(self.one_in(4));
        if self.one_in(3) { system.flakes(self.number(0.5, 2.0)) } else { system }
    }

    fn liquid(&mut self) -> Liquid {
        let liquid = Liquid::water(self.number(0.2, 0.42)).density(self.number(500.0, 2000.0));
        if self.one_in(2) {
            liquid.viscosity(self.number(0.0, 99.0)).surface_tension(self.number(0.0, 99.0))
        } else {
            liquid
        }
    }

    fn gravitation(&mut self) -> Gravitation {
        let gravitation = Gravitation::new(self.number(0.001, 0.01)).softening(self.number(0.0, 0.5));
        gravitation.opening_angle(self.number(0.0, 1.0)).with_bodies(self.one_in(2))
    }

    /// Usually `ample`, and otherwise a limit that these worlds reach.
    pub fn limit(&mut self, ample: u32) -> u32 {
        if self.one_in(4) { self.below(60) as u32 } else { ample }
    }

    /// Enough rays for a GPU to cast them, of which only the last can be bad.
    pub fn ray_batch(&mut self, world: &World) -> Vec<Ray> {
        let mut rays: Vec<Ray> =
            (0..1100).map(|_| Ray::new(self.random.vector(5.0), self.random.vector(1.0))).collect();
        rays.push(self.ray(world));
        rays
    }

    pub fn filter(&mut self, world: &World) -> QueryFilter {
        let (memberships, filter) = self.groups();
        QueryFilter::default().groups(memberships, filter).sensors(self.one_in(2)).exclude(self.body_id(world))
    }

    pub fn ray(&mut self, world: &World) -> Ray {
        let ray = Ray::new(self.vector(4.0), self.vector(1.0)).max_distance(self.number(0.0, 20.0));
        ray.filter(self.filter(world)).ignore_touching(self.one_in(2))
    }
}
