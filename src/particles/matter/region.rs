//! The places of particles in a convex shape.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{IVec3, Vec3};

use crate::common::limits;
use crate::geometry::Prepared;
use crate::physics::{self, Pose, ShapeType, WorldCollider};
use crate::rigid::Collider;
use crate::simd::Scalar;
use crate::{Error, Result};

/// In spacings. A shape may fall this far short of having room for a place, and still get it.
const LATTICE_SLACK: f32 = 0.002;
/// In the mean of two spacings. Nearer than this to a particle there is no room for another.
const PARTICLE_CLEARANCE: f32 = 0.85;

/// A convex shape in world space.
pub struct Region {
    collider: WorldCollider,
    geometry: Option<Arc<Prepared>>,
}

impl Region {
    pub fn new(shape: &Collider, position: Vec3) -> Result<Self> {
        let checked = shape.checked()?;
        if checked.record.shape_type() == ShapeType::Mesh {
            return Err(Error::BadGeometry("a mesh or a heightfield has no inside to fill or to drain".into()));
        }
        let position = limits::position("the shape's position", position)?.to_array();
        let pose = Pose { position, status: 0, rotation: physics::no_rotation::<Scalar>() };
        let collider = physics::world_collider_of(&checked.record, &pose, &Zeroable::zeroed());
        Ok(Self { collider, geometry: checked.geometry })
    }

    /// How far a point lies inside, in metres.
    pub fn depth(&self, point: [f32; 3]) -> f32 {
        self.local_depth(physics::into_frame(&self.collider, point))
    }

    fn local_depth(&self, point: [f32; 3]) -> f32 {
        let geometry = self.geometry.as_ref().map_or(&[][..], |prepared| &prepared.quadwords);
        -physics::nearest_part(geometry, &self.collider, 0, point)[3]
    }

    /// The places of a cubic lattice, along the shape's axes, that lie at least half a spacing inside it. The lowest
    /// layer comes first.
    pub fn lattice(&self, spacing: f32) -> Result<impl Iterator<Item = Vec3>> {
        let reach = Vec3::from(self.collider.half_extents) + self.collider.radius;
        let [across, layers, along] = (2.0 * reach / spacing + LATTICE_SLACK).to_array().map(|count| count as u64);
        let count = across.saturating_mul(layers).saturating_mul(along);
        limits::count("the number of places in the shape's box", count, 0..=limits::LATTICE_POINTS)?;
        let places = (0..count).map(move |index| {
            let cell = [index % across, index / (across * along), index / across % along].map(|part| part as f32);
            ((Vec3::from(cell) + 0.5) * spacing - reach).to_array()
        });
        let inside = places.filter(move |place| self.local_depth(*place) >= (0.5 - 2.0 * LATTICE_SLACK) * spacing);
        Ok(inside.map(|place| physics::out_of_frame(&self.collider, place).into()))
    }
}

/// The places that particles leave no room at, for more of one spacing.
pub struct Occupancy {
    spacing: f32,
    /// By cell, each particle's position and the distance that it keeps clear.
    cells: HashMap<IVec3, Vec<(Vec3, f32)>>,
}

impl Occupancy {
    pub fn new(spacing: f32) -> Self {
        Self { spacing, cells: HashMap::new() }
    }

    fn cell_of(&self, place: Vec3) -> IVec3 {
        (place / (self.spacing * limits::SPACING_RATIO)).floor().as_ivec3()
    }

    /// Adds a particle of this spacing to every cell that it reaches.
    pub fn take(&mut self, place: Vec3, spacing: f32) {
        let clearance = PARTICLE_CLEARANCE * 0.5 * (self.spacing + spacing);
        let [low, high] = [place - clearance, place + clearance].map(|corner| self.cell_of(corner));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    self.cells.entry(IVec3::new(x, y, z)).or_default().push((place, clearance));
                }
            }
        }
    }

    pub fn is_taken(&self, place: Vec3) -> bool {
        let near = self.cells.get(&self.cell_of(place)).map_or(&[][..], Vec::as_slice);
        near.iter().any(|(other, clearance)| place.distance_squared(*other) < clearance * clearance)
    }
}
