//! Making, adding and reading soft bodies.

use std::ptr;

use vulkan_physics::SoftBody;
use vulkan_physics::glam::Vec3;

use crate::args::{Float3, UNSET, array, borrow, create, destroy, give, if_all_set, list, vectors};
use crate::def::{Builder, Def, initialise, read};
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphSoftBodyId};
use crate::queries::VphRay;
use crate::world::{VphWorld, engine, engine_mut, now};

/// The prepared shape at rest of cloth, a rope, strands or a solid, in world space. Any number of soft bodies can share
/// it. Its faults show when one is added. Each vertex or point is three floats, and keeps its number.
pub struct VphSoftMesh(SoftBody);

/// Makes cloth of any mesh with at most two triangles at an edge, each of three indices. Vertices at one place are
/// welded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_cloth(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        Ok(VphSoftMesh(SoftBody::cloth(vertices, array(triangles.cast(), triangle_count, "triangles")?)))
    })
}

/// Makes a parallelogram of cloth, whose whole sides from `corner` are `across` and `down`. The counts are of
/// cells. Its vertices go row by row, `columns + 1` in each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_cloth_grid(
    corner: Float3,
    across: Float3,
    down: Float3,
    columns: u32,
    rows: u32,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        Ok(VphSoftMesh(SoftBody::cloth_grid(
            corner.read("corner")?,
            across.read("across")?,
            down.read("down")?,
            columns,
            rows,
        )))
    })
}

/// Makes a rope through these points. If it resists bending, it is straight at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_rope(
    points: *const f32,
    point_count: usize,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || Ok(VphSoftMesh(SoftBody::rope(vectors(points, point_count, "points")?))))
}

/// Makes strands of hair that keep their curl, each of `points_each` points from its root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_strands(
    points: *const f32,
    point_count: usize,
    points_each: u32,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || Ok(VphSoftMesh(SoftBody::strands(vectors(points, point_count, "points")?, points_each))))
}

/// Makes an elastic solid of tetrahedra, each of four indices that may go either way round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_solid(
    vertices: *const f32,
    vertex_count: usize,
    tetrahedra: *const u32,
    tetrahedron_count: usize,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        Ok(VphSoftMesh(SoftBody::solid(vertices, array(tetrahedra.cast(), tetrahedron_count, "tetrahedra")?)))
    })
}

/// Makes an elastic solid that fills a closed mesh with cells of at most about `cell` metres. The mesh is kept as
/// its skin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_solid_from_mesh(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    cell: f32,
    mesh: *mut *mut VphSoftMesh,
) -> VphResult {
    create(mesh, || {
        let vertices = vectors(vertices, vertex_count, "vertices")?;
        Ok(VphSoftMesh(SoftBody::solid_from_mesh(
            vertices,
            array(triangles.cast(), triangle_count, "triangles")?,
            cell,
        )))
    })
}

/// Gives up this handle. Soft bodies that were made from it keep the shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_soft_mesh(mesh: *mut VphSoftMesh) -> VphResult {
    destroy(mesh)
}

/// A vertex of a soft body that is fixed to a body.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphAttachment {
    /// The vertex.
    pub vertex: u32,
    /// The body, which the vertex pulls on.
    pub body: VphBodyId,
}

/// A soft body to be added; see `docs/soft_bodies.md`, which has the default of each kind for what is unset.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphSoftBodyDef {
    /// `sizeof(VphSoftBodyDef)`, which `vph_default_soft_body_def` sets.
    pub size: usize,
    /// Its shape at rest.
    pub mesh: *const VphSoftMesh,
    /// Moves all its vertices. Default: zero.
    pub offset: [f32; 3],
    /// The velocity that it starts with, in m/s. Default: zero.
    pub linear_velocity: [f32; 3],
    /// The spin that it starts with about its centre of mass, in rad/s. Default: zero.
    pub angular_velocity: [f32; 3],
    /// Kilograms for each metre of a rope or a strand, square metre of cloth, or cubic metre of a solid. Default:
    /// unset.
    pub density: f32,
    /// The tension that would double its length: in N/m for cloth, and newtons for a rope or a strand. Default:
    /// unset.
    pub stretch: f32,
    /// Cloth's stiffness on the bias, in N/m. Default: unset.
    pub shear: f32,
    /// Its bending stiffness: in N·m for cloth, and N·m² for a rope or a strand. Default: unset.
    pub bend: f32,
    /// Blows up closed cloth to this many pascals above the air's. Default: unset.
    pub pressure: f32,
    /// A solid's Young's modulus, in pascals. Default: unset.
    pub young_modulus: f32,
    /// A solid's Poisson's ratio, from 0 to 0.499. Default: unset.
    pub poisson_ratio: f32,
    /// How thick it is for collisions. Default: unset, for 0.01.
    pub thickness: f32,
    /// Its coefficient of friction. Default: unset, for 0.5.
    pub friction: f32,
    /// Its velocity decays as `exp(-damping * seconds)`. Default: 0.
    pub damping: f32,
    /// The velocity of air that gives it lift and drag, in m/s. Default: unset, for no air.
    pub wind: [f32; 3],
    /// The collision groups that it is in. Default: all.
    pub memberships: u32,
    /// The groups that it collides with. Default: all.
    pub filter: u32,
    /// Whether it collides with itself. Default: no.
    pub self_collision: bool,
    /// The vertices that are held where they are.
    pub pins: *const u32,
    /// The number of pins.
    pub pin_count: usize,
    /// The vertices that are fixed to bodies.
    pub attachments: *const VphAttachment,
    /// The number of attachments.
    pub attachment_count: usize,
    /// A value of yours. Default: 0.
    pub user_data: u64,
}

impl Def for VphSoftBodyDef {
    const NAME: &str = "VphSoftBodyDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            mesh: ptr::null(),
            offset: [0.0; 3],
            linear_velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            density: UNSET,
            stretch: UNSET,
            shear: UNSET,
            bend: UNSET,
            pressure: UNSET,
            young_modulus: UNSET,
            poisson_ratio: UNSET,
            thickness: UNSET,
            friction: UNSET,
            damping: 0.0,
            wind: [UNSET; 3],
            memberships: u32::MAX,
            filter: u32::MAX,
            self_collision: false,
            pins: ptr::null(),
            pin_count: 0,
            attachments: ptr::null(),
            attachment_count: 0,
            user_data: 0,
        }
    }
}

/// Sets a `VphSoftBodyDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_soft_body_def(def: *mut VphSoftBodyDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphSoftBodyDef {
    unsafe fn describe(&self) -> Result<SoftBody> {
        let mut body =
            borrow(self.mesh, "mesh")?.0.clone().pin(array(self.pins, self.pin_count, "pins")?.iter().copied());
        let attachments = array(self.attachments, self.attachment_count, "attachments")?;
        for alike in attachments.chunk_by(|one, next| one.body.bits == next.body.bits) {
            body = body.attach(alike.iter().map(|each| each.vertex), alike[0].body.into());
        }
        Ok(body
            .offset(self.offset.into())
            .linear_velocity(self.linear_velocity.into())
            .angular_velocity(self.angular_velocity.into())
            .with_set(self.density, SoftBody::density)
            .with_set(self.stretch, SoftBody::stretch)
            .with_set(self.shear, SoftBody::shear)
            .with_set(self.bend, SoftBody::bend)
            .with_set(self.pressure, SoftBody::pressure)
            .with_set(self.young_modulus, SoftBody::young_modulus)
            .with_set(self.poisson_ratio, SoftBody::poisson_ratio)
            .with_set(self.thickness, SoftBody::thickness)
            .with_set(self.friction, SoftBody::friction)
            .damping(self.damping)
            .with(if_all_set(self.wind, "wind")?.map(Vec3::from), SoftBody::wind)
            .groups(self.memberships, self.filter)
            .self_collision(self.self_collision)
            .user_data(self.user_data))
    }
}

/// Adds a soft body. An error names the vertex, triangle, tetrahedron or setting that is at fault.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_soft_body(
    world: *mut VphWorld,
    def: *const VphSoftBodyDef,
    soft_body: *mut VphSoftBodyId,
) -> VphResult {
    give(soft_body, || Ok(now(world)?.add_soft_body(read(def)?.describe()?)?.into()))
}

/// Removes a soft body. What lay on it or hung from it wakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_soft_body(world: *mut VphWorld, soft_body: VphSoftBodyId) -> VphResult {
    run(|| Ok(now(world)?.remove_soft_body(soft_body.into())?))
}

/// Lists every soft body, in the order of their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_soft_bodies(
    world: *const VphWorld,
    soft_bodies: *mut VphSoftBodyId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(soft_bodies, capacity, count, || Ok(engine(world)?.soft_bodies().map(|body| body.id().into())))
}

/// A soft body's totals as they were last read, and its settings. Those that its kind lacks are zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphSoftBodyInfo {
    /// The number of vertices that it was given.
    pub vertex_count: usize,
    /// Its whole mass, in kilograms.
    pub mass: f32,
    /// Its centre of mass, in world space.
    pub center_of_mass: [f32; 3],
    /// The cubic metres within a solid or closed cloth. It is negative while the body is inside out.
    pub volume: f32,
    /// The greatest `stretch` or `young_modulus` that its mesh, its density and the step allow.
    pub stiffness_limit: f32,
    /// The greatest `bend` that they allow.
    pub bend_limit: f32,
    /// Its density, by length, area or volume.
    pub density: f32,
    /// Its stretching stiffness.
    pub stretch: f32,
    /// Its stiffness on the bias.
    pub shear: f32,
    /// Its bending stiffness.
    pub bend: f32,
    /// Its pressure at its volume at rest, in pascals.
    pub pressure: f32,
    /// Its Young's modulus, in pascals.
    pub young_modulus: f32,
    /// Its Poisson's ratio.
    pub poisson_ratio: f32,
    /// Its thickness.
    pub thickness: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Its damping, per second.
    pub damping: f32,
    /// The velocity of the air that it is in, or unset.
    pub wind: [f32; 3],
    /// The collision groups that it is in.
    pub memberships: u32,
    /// The groups that it collides with.
    pub filter: u32,
    /// Whether it collides with itself.
    pub self_collision: bool,
    /// Whether it is a rope or strands, and so is drawn as lines.
    pub is_thread: bool,
    /// Whether it sleeps, and so costs next to nothing.
    pub is_sleeping: bool,
    /// The value of yours that it was given.
    pub user_data: u64,
}

/// Reads a soft body's totals and settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_get_info(
    world: *const VphWorld,
    soft_body: VphSoftBodyId,
    info: *mut VphSoftBodyInfo,
) -> VphResult {
    give(info, || {
        let body = engine(world)?.soft_body(soft_body.into())?;
        let (memberships, filter) = body.groups();
        Ok(VphSoftBodyInfo {
            vertex_count: body.vertex_count(),
            mass: body.mass(),
            center_of_mass: body.center_of_mass().into(),
            volume: body.volume(),
            stiffness_limit: body.stiffness_limit(),
            bend_limit: body.bend_limit(),
            density: body.density(),
            stretch: body.stretch(),
            shear: body.shear(),
            bend: body.bend(),
            pressure: body.pressure(),
            young_modulus: body.young_modulus(),
            poisson_ratio: body.poisson_ratio(),
            thickness: body.thickness(),
            friction: body.friction(),
            damping: body.damping(),
            wind: body.wind().map_or([UNSET; 3], Into::into),
            memberships,
            filter,
            self_collision: body.self_collision(),
            is_thread: body.is_thread(),
            is_sleeping: body.is_sleeping(),
            user_data: body.user_data(),
        })
    })
}

/// What holds a vertex of a soft body.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphVertexHold {
    /// Whether it is pinned.
    pub is_pinned: bool,
    /// The body that it is attached to, or zero.
    pub body: VphBodyId,
}

/// Says what holds a vertex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_get_hold(
    world: *const VphWorld,
    soft_body: VphSoftBodyId,
    vertex: u32,
    hold: *mut VphVertexHold,
) -> VphResult {
    give(hold, || {
        let body = engine(world)?.soft_body(soft_body.into())?;
        Ok(VphVertexHold {
            is_pinned: body.is_pinned(vertex)?,
            body: body.attachment(vertex)?.map(Into::into).unwrap_or_default(),
        })
    })
}

/// A vertex of a soft body, in world space.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphSoftVertex {
    /// Its position.
    pub position: [f32; 3],
    /// Its velocity, in m/s.
    pub velocity: [f32; 3],
    /// Its unit normal; on a rope or a strand, the direction along it.
    pub normal: [f32; 3],
}

/// Lists a soft body's vertices, in the order in which they were given. No frame may be in flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_read_vertices(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    vertices: *mut VphSoftVertex,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(vertices, capacity, count, || {
        let state = engine_mut(world)?.read_soft_body(soft_body.into())?;
        Ok((0..state.positions.len()).map(move |index| VphSoftVertex {
            position: state.positions[index].into(),
            velocity: state.velocities[index].into(),
            normal: state.normals[index].into(),
        }))
    })
}

/// Lists three indices for each triangle of a soft body's surface, which never change. A rope and strands have
/// none. No frame may be in flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_read_indices(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(indices, capacity, count, || {
        Ok(engine_mut(world)?.read_soft_body(soft_body.into())?.triangles.into_flattened())
    })
}

/// Where a ray first meets a soft body. If it meets none, all is zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphSoftHit {
    /// The soft body that was hit.
    pub body: VphSoftBodyId,
    /// The distance from the ray's origin.
    pub distance: f32,
    /// The point that was hit, in world space.
    pub point: [f32; 3],
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: [f32; 3],
    /// The triangle that was hit, or on a rope or a strand `VPH_NONE`.
    pub triangle: u32,
    /// That triangle's or segment's vertex which is nearest to the point.
    pub vertex: u32,
}

/// Finds the first soft body in a ray's way. Colliders do not stop it. No frame may be in flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_cast_soft_ray(
    world: *mut VphWorld,
    ray: *const VphRay,
    hit: *mut VphSoftHit,
) -> VphResult {
    give(hit, || {
        let Some(hit) = engine_mut(world)?.cast_soft_ray(read(ray)?.describe()?)? else {
            return Ok(VphSoftHit::default());
        };
        Ok(VphSoftHit {
            body: hit.body.into(),
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
            triangle: hit.triangle.unwrap_or(u32::MAX),
            vertex: hit.vertex,
        })
    })
}
