//! Shape casts, overlaps and nearest points as values, for a frame to answer together.

use std::collections::HashMap;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::description::{Hit, Overlap, QueryFilter, Ray};
use super::item::Item;
use crate::common::limits;
use crate::physics::{self, PhysicsOverlap, PhysicsQueryResult, Quadword, QueryType, ShapeQuery, ShapeType};
use crate::rigid::{Collider, Registry};
use crate::{Error, Result};

/// A question for [`FrameRequest::queries`](crate::FrameRequest::queries); see `docs/queries.md`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Query {
    kind: QueryType,
    shape: Option<(Collider, Quat)>,
    path: Ray,
    max_overlaps: u32,
}

impl Query {
    /// Asks what [`World::cast_shape`](crate::World::cast_shape) does. A frame refuses one whose ray has
    /// [`ignore_touching`](Ray::ignore_touching).
    pub fn cast_shape(shape: &Collider, rotation: Quat, path: Ray) -> Self {
        Self { kind: QueryType::Cast, shape: Some((shape.clone(), rotation)), path, max_overlaps: 0 }
    }

    /// Asks what [`World::overlaps`](crate::World::overlaps) does.
    pub fn overlaps(shape: &Collider, position: Vec3, rotation: Quat, filter: QueryFilter) -> Self {
        let path = Ray::new(position, Vec3::X).max_distance(0.0).filter(filter);
        Self { kind: QueryType::Overlaps, shape: Some((shape.clone(), rotation)), path, max_overlaps: 16 }
    }

    /// Asks what [`World::nearest`](crate::World::nearest) does.
    pub fn nearest(point: Vec3, max_distance: f32, filter: QueryFilter) -> Self {
        let path = Ray::new(point, Vec3::X).max_distance(max_distance).filter(filter);
        Self { kind: QueryType::Nearest, shape: None, path, max_overlaps: 0 }
    }

    /// The most colliders that an overlap query lists, up to 1,024: those with the lowest ids. Default: 16.
    pub fn max_overlaps(self, max_overlaps: u32) -> Self {
        Self { max_overlaps, ..self }
    }

    pub(crate) fn checked(&self, registry: &Registry) -> Result<CheckedQuery> {
        let path = self.path.checked(registry)?;
        let pose = |rotation: Quat| physics::Pose { position: path.origin, status: 0, rotation: rotation.to_array() };
        let place = |record, pose| physics::WorldCollider {
            arm: [0.0; 3],
            ..physics::world_collider_of(&record, &pose, &Zeroable::zeroed())
        };
        let own = match &self.shape {
            None => Item::new(place(Zeroable::zeroed(), pose(Quat::IDENTITY)), None),
            Some((shape, rotation)) => {
                let shape = shape.checked()?;
                let rotation = limits::rotation("the length of the rotation", *rotation)?;
                if shape.record.shape_type() == ShapeType::Mesh {
                    let fault = "a query's shape must be convex, and cannot be a mesh or a heightfield";
                    return Err(Error::BadGeometry(fault.into()));
                }
                Item::new(place(shape.record, pose(rotation)), shape.geometry)
            }
        };
        let most = limits::count("max_overlaps", self.max_overlaps.into(), 0..=limits::LISTED_OVERLAPS)?;
        Ok(CheckedQuery {
            kind: self.kind,
            own,
            path,
            ignores_touching: self.path.ignores_touching && self.kind == QueryType::Cast,
            first_overlap: 0,
            most_overlaps: if self.kind == QueryType::Overlaps { most } else { 0 },
        })
    }
}

/// What a [`Query`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryResult {
    /// What a shape cast hit, or the nearest point.
    pub hit: Option<Hit>,
    /// Up to [`max_overlaps`](Query::max_overlaps) of the colliders that an overlap query touches, in the order of
    /// their ids.
    pub overlaps: Vec<Overlap>,
    /// How many it touches in all.
    pub overlaps_found: u32,
}

impl QueryResult {
    pub(crate) fn of(result: &PhysicsQueryResult, listed: &[PhysicsOverlap]) -> Self {
        let overlaps = listed.iter().take(result.overlaps_listed as usize).map(Overlap::of).collect();
        Self { hit: Hit::of(&result.hit), overlaps, overlaps_found: result.overlaps_found }
    }
}

pub struct CheckedQuery {
    pub kind: QueryType,
    pub own: Item,
    pub path: physics::Ray,
    pub ignores_touching: bool,
    /// Its room in its frame's list of overlaps.
    pub first_overlap: u32,
    pub most_overlaps: u32,
}

/// A frame's queries.
#[derive(Default)]
pub struct Queries {
    pub all: Vec<CheckedQuery>,
    pub overlap_room: u32,
}

impl Queries {
    pub fn checked(queries: &[Query], registry: &Registry) -> Result<Self> {
        limits::count("the number of queries in a frame", queries.len() as u64, 0..=limits::RAYS)?;
        let mut checked = Self::default();
        for query in queries {
            let query = CheckedQuery { first_overlap: checked.overlap_room, ..query.checked(registry)? };
            if query.ignores_touching {
                return Err(Error::Unavailable {
                    what: "ignore_touching in a frame's query",
                    instead: "start the shape a little off the surface, or call World::cast_shape",
                });
            }
            let room = u64::from(checked.overlap_room + query.most_overlaps);
            checked.overlap_room = limits::count("the sum of a frame's max_overlaps", room, 0..=limits::OVERLAPS)?;
            checked.all.push(query);
        }
        Ok(checked)
    }

    /// The queries for a device, and their hulls, which it must have from the quadword `first` on.
    pub fn records(&self, first: u32) -> (Vec<ShapeQuery>, Vec<Quadword>) {
        let (mut hulls, mut places) = (Vec::new(), HashMap::new());
        let record = |query: &CheckedQuery| {
            let mut shape = query.own.collider;
            if let Some(hull) = &query.own.geometry {
                let place = places.entry(hull.hash).or_insert_with(|| {
                    hulls.extend_from_slice(&hull.quadwords);
                    first + (hulls.len() - hull.quadwords.len()) as u32
                });
                shape.shape = hull.shape_at(*place);
            }
            let CheckedQuery { kind, path, first_overlap, most_overlaps, .. } = *query;
            ShapeQuery { path, shape, kind: kind.word(), first_overlap, most_overlaps, unused: 0 }
        };
        let records = self.all.iter().map(record).collect();
        (records, hulls)
    }
}
