//! Reading a soft body's vertices on the host, and casting rays at it.

use glam::Vec3;

use super::body::Body;
use crate::SoftBodyId;
use crate::physics::{
    self, Axes, DrawnSoftVertexTables, HUGE, KindTables, NONE, PhysicsSoftVertex, Ray, SoftLayout, SoftState,
    VertexMotionTables,
};
use crate::simd::Scalar;

/// A soft body's vertices, in the order in which they were given, and in world space.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoftBodyState {
    /// In metres. A vertex that nothing uses stays where it was given.
    pub positions: Vec<Vec3>,
    /// In m/s.
    pub velocities: Vec<Vec3>,
    /// Unit vectors, which are smooth across seams. On a rope or a strand, the direction along it. Zero for a vertex
    /// that is on no surface.
    pub normals: Vec<Vec3>,
    /// Those that were given, or the surface of a solid's tetrahedra. A rope and strands have none.
    pub triangles: Vec<[u32; 3]>,
}

/// Where a ray first meets a soft body; see [`World::cast_soft_ray`](crate::World::cast_soft_ray).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftHit {
    /// The soft body that was hit.
    pub body: SoftBodyId,
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The point that was hit, in world space.
    pub point: Vec3,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The index of the [triangle](SoftBodyState::triangles) that was hit; `None` on a rope or a strand.
    pub triangle: Option<u32>,
    /// That triangle's or segment's vertex which is nearest to the point.
    pub vertex: u32,
}

/// One body's records.
pub struct Reading<'a> {
    layout: SoftLayout,
    state: SoftState,
    tables: DrawnSoftVertexTables<'a>,
    indices: &'a [u32],
}

impl<'a> Reading<'a> {
    pub fn in_tables(all: &'a KindTables, slot: usize) -> Self {
        Self::new(all.soft_layouts[slot], all.soft_states[slot], all, all)
    }

    /// `nodes` has the motions and the memories of a run of nodes, in which the body's start at `first`.
    pub fn downloaded(body: &'a Body, state: SoftState, nodes: &'a KindTables, first: u32) -> Self {
        let mut layout = body.model.layout;
        layout.nodes.first = first;
        Self::new(layout, state, &body.model.tables, nodes)
    }

    fn new(layout: SoftLayout, state: SoftState, shape: &'a KindTables, nodes: &'a KindTables) -> Self {
        let tables = DrawnSoftVertexTables {
            soft_memories: &nodes.soft_memories,
            soft_motions: &nodes.soft_motions,
            soft_rings: &shape.soft_rings,
            soft_vertices: &shape.soft_vertices,
        };
        Self { layout, state, tables, indices: &shape.soft_indices[layout.indices.range()] }
    }

    pub(super) fn vertex(&self, vertex: u32) -> PhysicsSoftVertex {
        physics::drawn_soft_vertex(&self.tables, &self.layout, &self.state, self.layout.vertices.first + vertex)
    }

    fn triangles(&self) -> &[[u32; 3]] {
        if physics::is_thread(&self.layout) { &[] } else { self.indices.as_chunks().0 }
    }

    pub fn state(&self) -> SoftBodyState {
        let mut state = SoftBodyState { triangles: self.triangles().to_vec(), ..SoftBodyState::default() };
        for vertex in (0..self.layout.vertices.count).map(|vertex| self.vertex(vertex)) {
            state.positions.push(vertex.position.into());
            state.velocities.push(vertex.velocity.into());
            state.normals.push(vertex.normal.into());
        }
        state
    }

    /// From the body's origin.
    fn places(&self) -> Vec<Vec3> {
        let DrawnSoftVertexTables { soft_memories, soft_motions, soft_vertices, .. } = self.tables;
        let tables = VertexMotionTables { soft_memories, soft_motions };
        let place = |vertex: &physics::SoftVertex| match vertex.nodes[0] {
            NONE => Vec3::from_slice(&vertex.weights) - Vec3::from(self.state.origin),
            _ => physics::vertex_motion(&tables, &self.layout, vertex).place.into(),
        };
        soft_vertices[self.layout.vertices.range()].iter().map(place).collect()
    }

    /// A surface is hit from either side, and has no thickness. A thread is hit within `radius` of its line.
    pub fn cast(&self, body: SoftBodyId, ray: &Ray, radius: f32) -> Option<SoftHit> {
        let places = self.places();
        let place = |vertex: u32| places[vertex as usize];
        let (origin, direction) = (Vec3::from(ray.origin) - Vec3::from(self.state.origin), Vec3::from(ray.direction));
        let across = Vec3::from(physics::perpendicular::<Scalar>(ray.direction));
        let frame = Axes { x: across.into(), y: direction.cross(across).into(), z: ray.direction };
        let triangles = (0..).zip(self.triangles()).map(|(index, corners)| {
            let [x, y, z] = corners.map(|vertex| place(vertex).to_array());
            let found = physics::ray_triangle(&Axes { x, y, z }, origin.into(), &frame);
            let normal = Vec3::from_slice(&found);
            (found[3], normal * -normal.dot(direction).signum(), Some(index), &corners[..])
        });
        let segments = self.indices.chunks(2).filter(|_| physics::is_thread(&self.layout)).map(|ends| {
            let (distance, normal) = cast_at_capsule(origin, direction, [place(ends[0]), place(ends[1])], radius);
            (distance, normal, None, ends)
        });
        let hits = triangles.chain(segments).filter(|hit| hit.0 <= ray.reach);
        let (distance, normal, triangle, vertices) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let from_hit = |vertex: &u32| place(*vertex).distance(origin + direction * distance);
        let vertex = vertices.iter().copied().min_by(|a, b| from_hit(a).total_cmp(&from_hit(b)))?;
        Some(SoftHit { body, distance, point: Vec3::from(ray.origin) + direction * distance, normal, triangle, vertex })
    }
}

/// The distance, which is `HUGE` for a miss, and the normal.
fn cast_at_capsule(origin: Vec3, direction: Vec3, [from, to]: [Vec3; 2], radius: f32) -> (f32, Vec3) {
    let capsule = physics::WorldCollider {
        position: from.midpoint(to).into(),
        rotation: glam::Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)).into(),
        half_extents: [0.0, 0.5 * from.distance(to), 0.0],
        radius,
        shape: physics::ShapeType::Capsule.word(),
        ..bytemuck::Zeroable::zeroed()
    };
    let ray = Ray { origin: origin.into(), direction: direction.into(), reach: HUGE, ..bytemuck::Zeroable::zeroed() };
    let mut hit = physics::no_hit::<Scalar>(&ray);
    physics::cast_ray_at_collider(&[], &mut hit, &ray, 0, &capsule, &mut 0);
    (hit.distance, hit.normal.into())
}

impl Body {
    /// Whether a ray sees the body, and may come near it in this state.
    pub fn is_in_way_of(&self, ray: &Ray, state: &SoftState) -> bool {
        let (low, high) = (Vec3::from(state.low), Vec3::from(state.high));
        // A skin may lie outside its nodes.
        let skin = if self.model.shape.is_skinned { 0.5 * (high - low).max_element() } else { 0.0 };
        let margin = self.material.thickness + skin;
        let origin = Vec3::from(ray.origin) - Vec3::from(state.origin);
        let swept = physics::ray_aabb::<Scalar>(origin.into(), ray.direction, ray.reach);
        ray.memberships & self.material.partners != 0
            && ray.partners & self.material.memberships != 0
            && physics::swept_aabb_overlaps(&swept, (low - margin).into(), (high + margin).into())
    }
}
