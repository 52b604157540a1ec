//! Making soft bodies, and measuring them.

use scenes::soft::{block, globe, rim};
use vulkan_physics::glam::{DVec3, UVec3, Vec3};
use vulkan_physics::{Body, BodyId, Collider, SoftBody, SoftBodyId, SoftBodyState, World};

pub fn positions(world: &mut World, id: SoftBodyId) -> Vec<Vec3> {
    world.read_soft_body(id).unwrap().positions
}

pub fn top_speed(world: &mut World, id: SoftBodyId) -> f32 {
    world.read_soft_body(id).unwrap().velocities.iter().map(|velocity| velocity.length()).fold(0.0, f32::max)
}

pub fn center(world: &World, id: SoftBodyId) -> Vec3 {
    world.soft_body(id).unwrap().center_of_mass()
}

/// The numbers of the vertices that are `wanted`.
pub fn vertices_where(vertices: &[Vec3], wanted: impl Fn(Vec3) -> bool) -> Vec<u32> {
    (0..).zip(vertices).filter(|(_, vertex)| wanted(**vertex)).map(|(index, _)| index).collect()
}

pub fn mean_of(positions: &[Vec3], vertices: &[u32]) -> Vec3 {
    (vertices.iter().map(|vertex| positions[*vertex as usize].as_dvec3()).sum::<DVec3>() / vertices.len() as f64)
        .as_vec3()
}

/// A box of jelly, and its vertices.
pub fn jelly(corner: Vec3, size: Vec3, cells: [u32; 3]) -> (SoftBody, Vec<Vec3>) {
    let (vertices, tetrahedra) = block(corner, size, UVec3::from(cells));
    (SoftBody::solid(&vertices, &tetrahedra), vertices)
}

/// A level square of cloth with its rim pinned.
pub fn trampoline(corner: Vec3, side: f32, cells: u32) -> SoftBody {
    SoftBody::cloth_grid(corner, Vec3::X * side, Vec3::Z * side, cells, cells).density(0.5).pin(rim(cells))
}

pub fn line(from: Vec3, to: Vec3, segments: u32) -> Vec<Vec3> {
    (0..=segments).map(|point| from + (to - from) * (point as f32 / segments as f32)).collect()
}

/// How many times an edge passes through a triangle that it has no vertex of.
pub fn crossings(SoftBodyState { positions, triangles, .. }: &SoftBodyState) -> usize {
    let mut edges: Vec<[u32; 2]> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges.iter_mut().for_each(|edge| edge.sort_unstable());
    edges.sort_unstable();
    edges.dedup();
    let place = |vertex: u32| positions[vertex as usize];
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    let crosses = |triangle: &[u32; 3], edge: &[u32; 2]| {
        let ([a, b, c], [from, to]) = (triangle.map(place), edge.map(place));
        let is_apart = from.max(to).cmplt(a.min(b).min(c)).any() || from.min(to).cmpgt(a.max(b).max(c)).any();
        if is_apart || edge.iter().any(|vertex| triangle.contains(vertex)) {
            return false;
        }
        let [a, b, c, from, to] = [a, b, c, from, to].map(|point| point.as_dvec3());
        let turns = DVec3::new(volume(from, to, a, b), volume(from, to, b, c), volume(from, to, c, a));
        volume(a, b, c, from) * volume(a, b, c, to) < -1e-22 && (turns.min_element() > 0.0 || turns.max_element() < 0.0)
    };
    triangles.iter().map(|triangle| edges.iter().filter(|edge| crosses(triangle, edge)).count()).sum()
}

/// Whether a point has an odd number of a body's triangles below it: if it is on a sheet, or in a bag.
pub fn is_held_by(SoftBodyState { positions, triangles, .. }: &SoftBodyState, point: Vec3) -> bool {
    // It is moved off any edge that rounding has put it exactly over.
    let point = point.as_dvec3() + DVec3::new(1e-7, 0.0, 3e-8);
    let is_below = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].as_dvec3() - point);
        let areas = DVec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
        (areas.min_element() > 0.0 || areas.max_element() <= 0.0)
            && areas.dot(DVec3::new(a.y, b.y, c.y)) * areas.element_sum() < 0.0
    };
    triangles.iter().filter(is_below).count() % 2 == 1
}

/// A small one of each kind, which meet each other, a floor and the crate that is returned.
pub fn sampler(world: &mut World, at: Vec3) -> BodyId {
    world
        .add_body(Body::fixed().position(at - Vec3::Y * 0.5).collider(Collider::cuboid(Vec3::new(9.0, 0.5, 9.0))))
        .unwrap();
    let wooden = Collider::cuboid(Vec3::splat(0.15)).density(100.0);
    let weight = world.add_body(Body::dynamic().position(at + Vec3::new(0.1, 0.16, 0.05)).collider(wooden)).unwrap();
    let (ball, triangles) = globe(at + Vec3::new(0.55, 0.21, 0.0), 0.2, 3);
    let curl = |point: u32| {
        at + Vec3::new(0.1 + 0.02 * (point % 2) as f32, 0.31 + 0.04 * (point % 4) as f32, 0.03 * (point / 4) as f32)
    };
    let bodies = [
        SoftBody::cloth_grid(at + Vec3::new(-0.4, 0.5, -0.4), Vec3::X * 1.2, Vec3::Z * 0.8, 6, 4)
            .self_collision(true)
            .pin([0])
            .wind(Vec3::X),
        SoftBody::cloth(&ball, &triangles).pressure(40.0).user_data(7 << 40),
        SoftBody::solid_from_mesh(&ball, &triangles, 0.25).offset(Vec3::new(-1.0, 0.0, 0.0)).young_modulus(4e4),
        jelly(at + Vec3::new(-0.6, 0.44, -0.1), Vec3::splat(0.04), [1; 3]).0.poisson_ratio(0.3),
        SoftBody::rope(&line(at + Vec3::new(0.1, 0.25, 1.0), at + Vec3::new(0.1, 0.25, 0.2), 6))
            .bend(1e-3)
            .pin([0])
            .attach([6], weight),
        SoftBody::strands(&Vec::from_iter((0..8).map(curl)), 4).attach([0, 4], weight).groups(1, 3),
    ];
    bodies.into_iter().for_each(|body| _ = world.add_soft_body(body.damping(1.0)).unwrap());
    weight
}
