//! What a query asks, and what it finds.

use glam::Vec3;

use crate::common::limits;
use crate::physics::{self, NONE, PhysicsOverlap, PhysicsRayHit, RayFlags};
use crate::rigid::Registry;
use crate::{BodyId, ColliderId, Result};

/// Which colliders a query sees. By default, all but sensors and those with no groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct QueryFilter {
    groups: [u32; 2],
    excluded: Option<BodyId>,
    sensors: bool,
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { groups: [u32::MAX; 2], excluded: None, sensors: false }
    }
}

impl QueryFilter {
    /// Makes the query see what a collider with these [groups](crate::Collider::groups) would collide with.
    pub fn groups(self, memberships: u32, filter: u32) -> Self {
        Self { groups: [memberships, filter], ..self }
    }

    /// Makes the query ignore this body, such as the one that casts it. It replaces any body excluded before.
    pub fn exclude(self, body: BodyId) -> Self {
        Self { excluded: Some(body), ..self }
    }

    /// Whether the query sees sensors. Default: no.
    pub fn sensors(self, seen: bool) -> Self {
        Self { sensors: seen, ..self }
    }
}

/// A half line, for [`World::cast_ray`](crate::World::cast_ray) and the like; see `docs/queries.md`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
    max_distance: f32,
    filter: QueryFilter,
    pub(crate) ignores_touching: bool,
}

impl Ray {
    /// A ray from `origin` along `direction`, in world space. The direction need not be of unit length: distances
    /// are in metres all the same.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, max_distance: f32::INFINITY, filter: QueryFilter::default(), ignores_touching: false }
    }

    /// How far the ray reaches, in metres. Default: infinity.
    pub fn max_distance(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Replaces the ray's whole filter.
    pub fn filter(self, filter: QueryFilter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the collision groups of the ray's filter; see [`QueryFilter::groups`].
    pub fn groups(self, memberships: u32, filter: u32) -> Self {
        self.filter(self.filter.groups(memberships, filter))
    }

    /// Makes the ray pass through this body; see [`QueryFilter::exclude`].
    pub fn exclude(self, body: BodyId) -> Self {
        self.filter(self.filter.exclude(body))
    }

    /// Whether a [shape cast](crate::World::cast_shape) may leave or slide along the surfaces that it touches or
    /// overlaps at its start, and along any that continue them. One that it moves into still stops it. Ray casts are
    /// not affected. Default: no, and whatever it touches is a hit at distance zero.
    pub fn ignore_touching(self, ignored: bool) -> Self {
        Self { ignores_touching: ignored, ..self }
    }

    #[inline]
    pub(crate) fn checked(&self, registry: &Registry) -> Result<physics::Ray> {
        let QueryFilter { groups: [memberships, partners], excluded, sensors } = self.filter;
        excluded.iter().try_for_each(|id| registry.check(*id))?;
        Ok(physics::Ray {
            origin: limits::position("the query's position", self.origin)?.to_array(),
            reach: limits::within("max distance", self.max_distance, 0.0..=f32::INFINITY)?.min(limits::REACH),
            direction: limits::direction("the length of the ray's direction", self.direction)?.to_array(),
            excluded: excluded.map_or(NONE, BodyId::slot),
            memberships,
            partners,
            flags: RayFlags::SEES_SENSORS.when(sensors).word(),
            unused: 0,
        })
    }
}

/// The nearest thing that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body of the collider that was found.
    pub body: BodyId,
    /// The collider that was found.
    pub collider: ColliderId,
    /// If the collider is a mesh, the number of its triangle.
    pub triangle: Option<u32>,
    /// The distance to the hit, in metres; zero if the query starts inside the collider.
    pub distance: f32,
    /// The point that was hit, in world space.
    pub point: Vec3,
    /// The same point in the body's frame, for [`apply_impulse_at_local`](crate::BodyMut::apply_impulse_at_local).
    pub local_point: Vec3,
    /// The unit normal, pointing out of the collider. For a ray that starts inside, the reverse of the ray.
    pub normal: Vec3,
}

impl Hit {
    pub(crate) fn of(hit: &PhysicsRayHit) -> Option<Self> {
        (hit.outcome == physics::PHYSICS_RAY_HIT).then(|| Self {
            body: BodyId { slot: hit.body, generation: hit.body_generation },
            collider: ColliderId { slot: hit.collider, generation: hit.collider_generation },
            triangle: Some(hit.triangle).filter(|triangle| *triangle != NONE),
            distance: hit.distance,
            point: hit.point.into(),
            local_point: [hit.reserved_0, hit.reserved_1, hit.reserved_2].map(f32::from_bits).into(),
            normal: hit.normal.into(),
        })
    }
}

/// A collider that [`World::overlaps`](crate::World::overlaps) found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Overlap {
    /// The body of the collider that was found.
    pub body: BodyId,
    /// The collider that was found.
    pub collider: ColliderId,
}

impl Overlap {
    pub(crate) fn of(overlap: &PhysicsOverlap) -> Self {
        Self {
            body: BodyId { slot: overlap.body, generation: overlap.body_generation },
            collider: ColliderId { slot: overlap.collider, generation: overlap.collider_generation },
        }
    }

    pub(crate) fn published(&Self { body, collider }: &Self) -> PhysicsOverlap {
        PhysicsOverlap {
            body: body.slot,
            body_generation: body.generation,
            collider: collider.slot,
            collider_generation: collider.generation,
        }
    }
}
