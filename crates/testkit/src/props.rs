//! Shapes, levels and measures that the tests of mechanics share.

use vulkan_physics::glam::{DVec3, Mat3, Quat, Vec2, Vec3};
use vulkan_physics::{Body, BodyId, BodyKind, Collider, Joint, JointId, World, testing};

use crate::harness::Sim;

pub const G: f32 = 9.81;

/// A box of this full size.
pub fn block(x: f32, y: f32, z: f32) -> Collider {
    Collider::cuboid(Vec3::new(x, y, z) / 2.0)
}

/// A capsule of this full length and thickness, along Y.
pub fn rod(length: f32, thickness: f32) -> Collider {
    Collider::capsule((length - thickness) / 2.0, thickness / 2.0)
}

/// The rotation that lays Y along X.
pub fn lying() -> Quat {
    Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2)
}

/// The rotation that lays Y along Z, so that a log rolls along X.
pub fn across() -> Quat {
    Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)
}

pub fn elastic(collider: Collider) -> Collider {
    collider.friction(0.0).restitution(1.0)
}

pub fn fixed(position: Vec3, collider: Collider) -> Body {
    Body::fixed().position(position).collider(collider)
}

pub fn moving(position: Vec3, velocity: Vec3, collider: Collider) -> Body {
    Body::dynamic().position(position).linear_velocity(velocity).collider(collider)
}

pub fn still(position: Vec3, collider: Collider) -> Body {
    moving(position, Vec3::ZERO, collider)
}

/// A level square mesh with this many cells along each side.
pub fn level_mesh(side: f32, cells: u32) -> Collider {
    Collider::heightfield(cells + 1, cells + 1, &vec![0.0; ((cells + 1) * (cells + 1)) as usize], Vec2::splat(side))
}

/// The corners of a box, and its triangles, which face outward.
pub fn box_surface(half_extents: Vec3) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let sign = |index: u32, bit: u32| if index >> bit & 1 == 0 { -1.0 } else { 1.0 };
    let corners = (0..8).map(|index| half_extents * Vec3::from([0, 1, 2].map(|bit| sign(index, bit))));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    (corners.collect(), faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// What a block of a level is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Box,
    Mesh,
    Hull,
}

impl Build {
    pub const ALL: [Self; 3] = [Self::Box, Self::Mesh, Self::Hull];

    /// A block of this full size.
    pub fn block(self, x: f32, y: f32, z: f32) -> Collider {
        let (corners, triangles) = box_surface(Vec3::new(x, y, z) / 2.0);
        match self {
            Self::Box => block(x, y, z),
            Self::Mesh => Collider::mesh(&corners, &triangles),
            Self::Hull => Collider::convex_hull(&corners),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walls {
    /// Boxes 10 cm thick.
    Boxes,
    Triangles,
}

/// Adds a closed room about the origin, whose walls are `reach` from it. `finish` gives them their material.
pub fn add_room(sim: &mut Sim, reach: f32, walls: Walls, finish: impl Fn(Collider) -> Collider) {
    match walls {
        Walls::Boxes => {
            for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let half_extents = Vec3::select(side.cmpne(Vec3::ZERO), Vec3::splat(0.05), Vec3::splat(reach + 0.1));
                sim.add(fixed(side * (reach + 0.05), finish(Collider::cuboid(half_extents))));
            }
        }
        Walls::Triangles => {
            let (corners, mut triangles) = box_surface(Vec3::splat(reach));
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
            sim.add(fixed(Vec3::ZERO, finish(Collider::mesh(&corners, &triangles))));
        }
    }
}

/// Kinetic energy, and the energy of height above `floor`.
pub fn energy(world: &World, floor: f32) -> f64 {
    let weight = -f64::from(world.gravity().y);
    let dynamic = world.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
    let moment: f64 = dynamic.map(|body| f64::from(body.mass() * (body.center_of_mass().y - floor))).sum();
    world.stats().kinetic_energy + weight * moment
}

/// A body's kinetic energy and that of its height, for each kilogram.
pub fn energy_per_kilogram(world: &World, id: BodyId) -> f32 {
    let body = world.body(id).unwrap();
    let turning = spin_momentum(world, id).dot(body.angular_velocity()) / body.mass();
    0.5 * (body.linear_velocity().length_squared() + turning) + G * body.center_of_mass().y
}

/// A body's angular momentum about its centre of mass.
pub fn spin_momentum(world: &World, id: BodyId) -> Vec3 {
    let (body, (moments, frame)) = (world.body(id).unwrap(), testing::inertia(world, id));
    let axes = Mat3::from_quat(body.rotation() * frame);
    axes * (moments * (axes.transpose() * body.angular_velocity()))
}

/// The world's momentum, and its angular momentum about the origin.
pub fn momenta(world: &World) -> [DVec3; 2] {
    world.bodies().filter(|body| body.kind() == BodyKind::Dynamic).fold([DVec3::ZERO; 2], |[linear, angular], body| {
        let own = body.linear_velocity().as_dvec3() * f64::from(body.mass());
        let spin = spin_momentum(world, body.id()).as_dvec3();
        [linear + own, angular + spin + body.center_of_mass().as_dvec3().cross(own)]
    })
}

/// Takes steps one at a time, and returns the greatest value that `measure` has after any.
pub fn peak(sim: &mut Sim, steps: u32, measure: impl Fn(&Sim) -> f32) -> f32 {
    let after_a_step = |_| {
        sim.run(1);
        measure(sim)
    };
    (0..steps).map(after_a_step).fold(f32::MIN, f32::max)
}

/// The greatest share of its first energy above `floors` that any body has after a step.
pub fn peak_energy(sim: &mut Sim, steps: u32, floors: &[(BodyId, f32)]) -> f32 {
    let above = |sim: &Sim, (id, floor): &(BodyId, f32)| energy_per_kilogram(sim, *id) - G * floor;
    let first: Vec<f32> = floors.iter().map(|each| above(sim, each)).collect();
    peak(sim, steps, |sim| floors.iter().zip(&first).map(|(each, first)| above(sim, each) / first).fold(0.0, f32::max))
}

#[track_caller]
pub fn assert_below(value: f32, limit: f32) {
    assert!(value < limit, "{value} is not below {limit}");
}

/// Adds a body that a joint holds to a new fixed one.
pub fn hang(sim: &mut Sim, body: Body, joint: impl FnOnce(BodyId, BodyId) -> Joint) -> (BodyId, JointId) {
    let (post, body) = (sim.add(Body::fixed()), sim.add(body));
    (body, sim.add_joint(joint(post, body)).unwrap())
}
