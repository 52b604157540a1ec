//! Adding and reading soft bodies.

use crate::args::{UNSET, give, list};
use crate::def::read;
use crate::error::{VphResult, run};
use crate::ids::{VphBodyId, VphSoftBodyId};
use crate::queries::VphRay;
use crate::soft_def::VphSoftBodyDef;
use crate::world::{VphWorld, engine, engine_mut, now};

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
