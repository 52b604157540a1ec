//! Tanks for liquids and grains, and measures of their particles.

use vulkan_physics::glam::{DVec3, Vec3};
use vulkan_physics::{
    Body, Collider, Emitter, ForceField, Grains, Joint, Liquid, Particle, ParticleState, ParticleSystem,
    ParticleSystemId, World,
};

pub use scenes::matter::SPACING;

/// The floor and the four walls about the box from the origin to `size`, each 0.2 m thick.
pub fn slabs(size: Vec3) -> Vec<Collider> {
    let sides = [(0, 0.0), (0, 1.0), (1, 0.0), (2, 0.0), (2, 1.0)];
    sides.into_iter().map(|(axis, side)| slab(size, axis, side)).collect()
}

/// The side of that box that lies at this share of an axis.
pub fn slab(size: Vec3, axis: usize, side: f32) -> Collider {
    let (mut half_extents, mut center) = (0.5 * size + 0.2, 0.5 * size);
    half_extents[axis] = 0.1;
    center[axis] = side * (size[axis] + 0.2) - 0.1;
    Collider::cuboid(half_extents).offset(center)
}

pub fn with_colliders(body: Body, colliders: impl IntoIterator<Item = Collider>) -> Body {
    colliders.into_iter().fold(body, Body::collider)
}

pub fn add_tank(world: &mut World, size: Vec3, friction: f32) {
    let walls = slabs(size).into_iter().map(|wall| wall.friction(friction));
    world.add_body(with_colliders(Body::fixed(), walls)).unwrap();
}

/// A closed mesh of a cube of a metre about the origin, with this many squares along each edge.
pub fn cube_mesh(squares: u32) -> Collider {
    let mut vertices = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -0.5), (axis, 0.5)]) {
        let [across, up] = [1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
        let corner = |x: u32, y: u32| {
            Vec3::AXES[axis] * side
                + across * (x as f32 / squares as f32 - 0.5)
                + up * (y as f32 / squares as f32 - 0.5)
        };
        for (x, y) in (0..squares).flat_map(|x| (0..squares).map(move |y| (x, y))) {
            vertices.extend(
                [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|(right, high)| corner(x + right, y + high)),
            );
        }
    }
    let triangles: Vec<[u32; 3]> =
        (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Collider::mesh(&vertices, &triangles)
}

pub fn water() -> ParticleSystem {
    ParticleSystem::liquid(6000, Liquid::water(SPACING))
}

pub fn sand() -> ParticleSystem {
    ParticleSystem::grains(6000, Grains::sand(SPACING))
}

/// Adds a system, and fills the box from the origin to `size` with it.
pub fn add_filled(world: &mut World, system: ParticleSystem, size: Vec3) -> ParticleSystemId {
    let id = world.add_particle_system(system).unwrap();
    world.fill_particles(id, &Collider::cuboid(0.5 * size), 0.5 * size).unwrap();
    id
}

pub fn mean(particles: &[ParticleState], value: impl Fn(&ParticleState) -> f32) -> f32 {
    (particles.iter().map(|each| f64::from(value(each))).sum::<f64>() / particles.len() as f64) as f32
}

/// The depth of a system that lies level on the plane of the origin.
pub fn level(world: &mut World, id: ParticleSystemId) -> f32 {
    2.0 * mean(&world.read_particles(id).unwrap(), |each| each.position.y)
}

pub fn rms_speed(world: &mut World, id: ParticleSystemId) -> f32 {
    mean(&world.read_particles(id).unwrap(), |each| each.velocity.length_squared()).sqrt()
}

/// The momentum of all bodies and particles.
pub fn momentum(world: &mut World) -> Vec3 {
    let mut sum = world.bodies().map(|body| (body.linear_velocity() * body.mass()).as_dvec3()).sum::<DVec3>();
    for id in world.particle_systems().collect::<Vec<_>>() {
        world.read_particles(id).unwrap().iter().for_each(|each| sum += (each.velocity * each.mass).as_dvec3());
    }
    sum.as_vec3()
}

/// Two liquids, grains and smoke, in a turning mesh among bodies of every shape.
pub fn add_mixture(world: &mut World) {
    world.add_body(Body::kinematic().angular_velocity(Vec3::Z).collider(cube_mesh(2))).unwrap();
    let shapes = [
        Collider::sphere(0.1),
        Collider::cuboid(Vec3::new(0.1, 0.03, 0.12)),
        Collider::capsule(0.08, 0.06),
        Collider::cylinder(0.05, 0.1),
        Collider::cone(0.1, 0.1),
    ];
    let bodies = (0..).zip(shapes).map(|(index, shape)| {
        let place = Vec3::new(0.18 * index as f32 - 0.36, -0.38 + 0.05 * index as f32, 0.2 * (index % 2) as f32 - 0.1);
        let body = Body::dynamic().position(place).angular_velocity(Vec3::ONE);
        world.add_body(body.collider(shape.density(5.0 + 200.0 * index as f32))).unwrap()
    });
    let bodies: Vec<_> = bodies.collect();
    world.add_joint(Joint::ball(bodies[0], bodies[1], Vec3::new(-0.27, -0.35, 0.0))).unwrap();
    let drop = Particle::new(Vec3::Y * 0.2).velocity(Vec3::NEG_Y).lifetime(0.07);
    let tap = Emitter::new(drop, 900.0).burst(20);
    let honey = Liquid::water(0.1).density(1400.0).viscosity(10.0).surface_tension(30.0);
    let systems = [
        ParticleSystem::grains(600, Grains::sand(0.06)).emitter(tap.clone()),
        ParticleSystem::liquid(200, honey).field(ForceField::wind(Vec3::X, 0.5)),
        ParticleSystem::liquid(900, Liquid::water(0.07)).emitter(tap.clone().attached_to(bodies[2])).damping(0.3),
    ];
    for (index, system) in (1..).zip(systems) {
        let id = world.add_particle_system(system.bounds(Vec3::NEG_ONE, Vec3::new(1.0, 1.0, 0.4), 0.0)).unwrap();
        let depth = 0.09 * index as f32;
        world
            .fill_particles(id, &Collider::cuboid(Vec3::new(0.2 + depth, depth, 0.4)), Vec3::Y * (depth - 0.5))
            .unwrap();
    }
    world.add_particle_system(ParticleSystem::new(99).emitter(tap).heat(20.0, 3.0).growth(0.1)).unwrap();
}
