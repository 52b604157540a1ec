//! Rays, shape casts, overlaps and nearest points.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Hit, Overlap, Query, QueryFilter, Ray};

use crate::args::{Float3, Float4, IDENTITY, check_array, fill, give, list};
use crate::choice::{choice, known};
use crate::collider_def::VphColliderDef;
use crate::def::{Builder, Def, initialise, read, read_each};
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphColliderId};
use crate::world::{VphWorld, engine, engine_mut};

/// Which colliders a query sees. Wherever one is asked for, null means the default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphQueryFilter {
    /// `sizeof(VphQueryFilter)`, which `vph_default_query_filter` sets.
    pub size: usize,
    /// The collision groups that the query is in. Default: all.
    pub memberships: u32,
    /// The groups that it sees. Default: all.
    pub filter: u32,
    /// A body that it ignores, such as the one that casts it. Default: none.
    pub exclude: VphBodyId,
    /// Whether it sees sensors. Default: no.
    pub sensors: bool,
}

impl Def for VphQueryFilter {
    const NAME: &str = "VphQueryFilter";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            memberships: u32::MAX,
            filter: u32::MAX,
            exclude: Default::default(),
            sensors: false,
        }
    }
}

/// Sets a `VphQueryFilter` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_query_filter(def: *mut VphQueryFilter, size: usize) -> VphResult {
    initialise(def, size)
}

unsafe fn filter_of(filter: *const VphQueryFilter) -> Result<QueryFilter> {
    if filter.is_null() {
        return Ok(QueryFilter::default());
    }
    let def = read(filter)?;
    Ok(QueryFilter::default()
        .groups(def.memberships, def.filter)
        .with(def.exclude.optional(), QueryFilter::exclude)
        .sensors(def.sensors))
}

/// A half line in world space; see `docs/queries.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphRay {
    /// `sizeof(VphRay)`, which `vph_default_ray` sets.
    pub size: usize,
    /// Where it starts. Default: zero.
    pub origin: [f32; 3],
    /// Its direction, of any length. Default: down the Y axis.
    pub direction: [f32; 3],
    /// How far it reaches. Default: infinity.
    pub max_distance: f32,
    /// Whether a shape cast may leave or slide along what it touches at its start. Default: no.
    pub ignore_touching: bool,
    /// Which colliders it sees. Default: null.
    pub filter: *const VphQueryFilter,
}

impl Def for VphRay {
    const NAME: &str = "VphRay";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            origin: [0.0; 3],
            direction: [0.0, -1.0, 0.0],
            max_distance: f32::INFINITY,
            ignore_touching: false,
            filter: ptr::null(),
        }
    }
}

/// Sets a `VphRay` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_ray(def: *mut VphRay, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphRay {
    pub unsafe fn describe(&self) -> Result<Ray> {
        Ok(Ray::new(self.origin.into(), self.direction.into())
            .max_distance(self.max_distance)
            .ignore_touching(self.ignore_touching)
            .filter(filter_of(self.filter)?))
    }
}

/// The nearest thing that a query found. If it found nothing, all is zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphHit {
    /// The body of the collider that was found.
    pub body: VphBodyId,
    /// The collider that was found.
    pub collider: VphColliderId,
    /// If the collider is a mesh, the number of its triangle; otherwise `VPH_NONE`.
    pub triangle: u32,
    /// The distance to the hit; zero if the query starts inside the collider.
    pub distance: f32,
    /// The point that was hit, in world space.
    pub point: [f32; 3],
    /// The same point in the body's frame, for `vph_body_apply_impulse_at_local`.
    pub local_point: [f32; 3],
    /// The unit normal, pointing out of the collider.
    pub normal: [f32; 3],
}

impl From<Option<Hit>> for VphHit {
    fn from(hit: Option<Hit>) -> Self {
        let Some(hit) = hit else { return Self::default() };
        Self {
            body: hit.body.into(),
            collider: hit.collider.into(),
            triangle: hit.triangle.unwrap_or(u32::MAX),
            distance: hit.distance,
            point: hit.point.into(),
            local_point: hit.local_point.into(),
            normal: hit.normal.into(),
        }
    }
}

/// A collider that a shape touches.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphOverlap {
    /// The collider's body.
    pub body: VphBodyId,
    /// The collider.
    pub collider: VphColliderId,
}

impl From<Overlap> for VphOverlap {
    fn from(overlap: Overlap) -> Self {
        Self { body: overlap.body.into(), collider: overlap.collider.into() }
    }
}

/// Finds the first collider in a ray's way. Like every query, it sees the bodies as they were last read, edits
/// included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_cast_ray(world: *const VphWorld, ray: *const VphRay, hit: *mut VphHit) -> VphResult {
    give(hit, || Ok(engine(world)?.cast_ray(read(ray)?.describe()?)?.into()))
}

/// Casts rays in parallel, and writes a hit for each. From 1,024 rays on they run on the GPU, if the world is there
/// and its last step was a blocking one. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_cast_rays(
    world: *mut VphWorld,
    rays: *const VphRay,
    count: usize,
    hits: *mut VphHit,
) -> VphResult {
    run(|| {
        check_array(hits, count, "hits")?;
        let found = engine_mut(world)?.cast_rays(&read_each(rays, count, "rays", VphRay::describe)?)?;
        fill(hits, count, found.into_iter().map(Into::into));
        Ok(())
    })
}

/// Finds the first collider that a convex shape touches as it moves along a ray without turning. It starts as if on
/// a body at the ray's origin with this rotation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_cast_shape(
    world: *const VphWorld,
    shape: *const VphColliderDef,
    rotation: Float4,
    path: *const VphRay,
    hit: *mut VphHit,
) -> VphResult {
    give(hit, || {
        let shape = read(shape)?.describe()?;
        Ok(engine(world)?.cast_shape(&shape, rotation.read("rotation")?, read(path)?.describe()?)?.into())
    })
}

/// Lists every collider that a convex shape with this pose touches, in the order of their ids. `filter` may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_overlaps(
    world: *const VphWorld,
    shape: *const VphColliderDef,
    position: Float3,
    rotation: Float4,
    filter: *const VphQueryFilter,
    overlaps: *mut VphOverlap,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(overlaps, capacity, count, || {
        let shape = read(shape)?.describe()?;
        let found = engine(world)?.overlaps(
            &shape,
            position.read("position")?,
            rotation.read("rotation")?,
            filter_of(filter)?,
        )?;
        Ok(found.into_iter().map(Into::into))
    })
}

/// Finds the collider nearest to a point, within a distance that may be infinite, and its nearest point. `filter`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_find_nearest(
    world: *const VphWorld,
    point: Float3,
    max_distance: f32,
    filter: *const VphQueryFilter,
    hit: *mut VphHit,
) -> VphResult {
    give(hit, || Ok(engine(world)?.nearest(point.read("point")?, max_distance, filter_of(filter)?)?.into()))
}

/// What a frame's query asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphQueryKind {
    /// What `vph_world_cast_shape` does.
    CastShape,
    /// What `vph_world_get_overlaps` does.
    Overlaps,
    /// What `vph_world_find_nearest` does.
    Nearest,
}

choice!(VphQueryKind: CastShape, Overlaps, Nearest);

/// A question that a frame answers after its steps.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphQueryDef {
    /// `sizeof(VphQueryDef)`, which `vph_default_query_def` sets.
    pub size: usize,
    /// What it asks. Default: a shape cast.
    pub kind: MaybeUninit<VphQueryKind>,
    /// The convex shape that is cast, or whose overlaps are listed.
    pub shape: *const VphColliderDef,
    /// The shape's position, or the point whose nearest is found. Default: zero.
    pub position: [f32; 3],
    /// The shape's rotation. Default: none.
    pub rotation: [f32; 4],
    /// The direction of a cast. Default: down the Y axis.
    pub direction: [f32; 3],
    /// How far a cast, or the search for the nearest, reaches. Default: infinity.
    pub max_distance: f32,
    /// The most overlaps that are listed, up to 1,024. Default: 16.
    pub max_overlaps: u32,
    /// Which colliders it sees. Default: null.
    pub filter: *const VphQueryFilter,
}

impl Def for VphQueryDef {
    const NAME: &str = "VphQueryDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            kind: MaybeUninit::new(VphQueryKind::CastShape),
            shape: ptr::null(),
            position: [0.0; 3],
            rotation: IDENTITY,
            direction: [0.0, -1.0, 0.0],
            max_distance: f32::INFINITY,
            max_overlaps: 16,
            filter: ptr::null(),
        }
    }
}

/// Sets a `VphQueryDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_query_def(def: *mut VphQueryDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphQueryDef {
    pub unsafe fn describe(&self) -> Result<Query> {
        let shape = || read(self.shape)?.describe();
        let position = Vec3::from(self.position);
        let rotation = Quat::from_array(self.rotation);
        let filter = filter_of(self.filter)?;
        Ok(match known(self.kind)? {
            VphQueryKind::CastShape => {
                let path = Ray::new(position, self.direction.into()).max_distance(self.max_distance).filter(filter);
                Query::cast_shape(&shape()?, rotation, path)
            }
            VphQueryKind::Overlaps => {
                Query::overlaps(&shape()?, position, rotation, filter).max_overlaps(self.max_overlaps)
            }
            VphQueryKind::Nearest => Query::nearest(position, self.max_distance, filter),
        })
    }
}
