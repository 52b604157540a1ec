//! Describing a soft body.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::material::Setting;
use super::model::Model;
use super::shape::{Placed, Shape};
use crate::common::limits;
use crate::physics::{SoftMaterial, SoftType};
use crate::{BodyId, Result};

/// Cloth, a rope, strands of hair or an elastic solid, for [`World::add_soft_body`](crate::World::add_soft_body); see
/// `docs/soft_bodies.md`.
///
/// Its vertices are given in world space, and that is its shape at rest. They keep their numbers in every call and
/// buffer. Making one does the work of preparing its mesh, which its clones then share.
///
/// ```
/// use vulkan_physics::{SoftBody, World, WorldConfig, glam::Vec3};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// let flag = SoftBody::cloth_grid(Vec3::Y * 2.0, Vec3::NEG_Y, Vec3::X * 1.5, 8, 12).pin(0..9);
/// let flag = world.add_soft_body(flag.wind(Vec3::new(8.0, 0.0, 2.0)))?;
/// world.step_many(1.0 / 60.0, 60)?;
/// assert_eq!(world.read_soft_body(flag)?.positions.len(), 9 * 13);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct SoftBody {
    /// With where its places are counted from.
    model: Result<(Arc<Model>, Vec3)>,
    offset: Vec3,
    linear_velocity: Vec3,
    angular_velocity: Vec3,
    settings: Vec<Setting>,
    /// Vertices, each with the body that it is attached to, or none for a pin.
    pub(crate) holds: Vec<(u32, Option<BodyId>)>,
    pub(super) user_data: u64,
}

/// What a description comes to, but for its holds.
pub struct Checked {
    pub model: Arc<Model>,
    pub material: SoftMaterial,
    pub origin: Vec3,
    pub linear_velocity: Vec3,
    pub angular_velocity: Vec3,
}

impl SoftBody {
    fn new(shape: Result<Placed>) -> Self {
        Self {
            model: shape.and_then(|(shape, origin)| Ok((Arc::new(Model::new(shape)?), origin))),
            offset: Vec3::ZERO,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            settings: Vec::new(),
            holds: Vec::new(),
            user_data: 0,
        }
    }

    /// Cloth of any triangle mesh with at most two triangles at an edge. Vertices at one place are welded, and unused
    /// vertices and repeated triangles do no harm.
    pub fn cloth(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        Self::new(Shape::cloth(vertices, triangles))
    }

    /// A parallelogram of cloth, whose whole sides from `corner` are `across` and `down`. The counts are of cells. Its
    /// vertices go row by row, `columns + 1` in each, and its front faces along `down` × `across`.
    pub fn cloth_grid(corner: Vec3, across: Vec3, down: Vec3, columns: u32, rows: u32) -> Self {
        Self::new(Shape::grid(corner, across, down, columns, rows))
    }

    /// A rope through these points. If it resists [bending](Self::bend), it is straight at rest.
    pub fn rope(points: &[Vec3]) -> Self {
        Self::new(Shape::threads(SoftType::Rope, points, points.len() as u32))
    }

    /// Strands of hair that keep their curl, each of `points_each` points from its root. A root that is held keeps its
    /// direction too, unless the next point is held as well.
    pub fn strands(points: &[Vec3], points_each: u32) -> Self {
        Self::new(Shape::threads(SoftType::Strands, points, points_each))
    }

    /// An elastic solid of tetrahedra, whose corners may go either way round. It is welded as [`cloth`](Self::cloth)
    /// is.
    pub fn solid(vertices: &[Vec3], tetrahedra: &[[u32; 4]]) -> Self {
        Self::new(Shape::solid(vertices, tetrahedra))
    }

    /// An elastic solid that fills a closed mesh with cells of at most about `cell` metres. The mesh is kept as a skin:
    /// its vertices are the body's. To hold or push one is to hold or push the nearest corner of a cell.
    pub fn solid_from_mesh(vertices: &[Vec3], triangles: &[[u32; 3]], cell: f32) -> Self {
        Self::new(Shape::skinned(vertices, triangles, cell))
    }

    fn with(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    /// Moves all its vertices, so that clones can be put in different places. It replaces any earlier offset.
    pub fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// The velocity that it starts with, in m/s.
    pub fn linear_velocity(self, linear_velocity: Vec3) -> Self {
        Self { linear_velocity, ..self }
    }

    /// The spin that it starts with about its centre of mass, in radians a second.
    pub fn angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Kilograms for each metre of a rope (default 0.1) or a strand (0.01), each square metre of cloth (0.3), or each
    /// cubic metre of a solid (1,000).
    pub fn density(self, density: f32) -> Self {
        self.with(Setting::Density(density))
    }

    /// The tension that would double its length: in N/m for cloth (default 100,000), and in newtons for a rope
    /// (1,000,000) or a strand (10,000). See [`stiffness_limit`](crate::SoftBodyRef::stiffness_limit).
    pub fn stretch(self, stiffness: f32) -> Self {
        self.with(Setting::Stretch(stiffness))
    }

    /// Cloth's stiffness on the bias, in N/m, which is twice its shear modulus. Default: as [`stretch`](Self::stretch),
    /// which makes it the same in every direction.
    pub fn shear(self, stiffness: f32) -> Self {
        self.with(Setting::Shear(stiffness))
    }

    /// The bending stiffness: in N·m for cloth (default 0.000 01), and in N·m² for a rope (none) or a strand (0.001).
    /// Cloth with none takes about half the time.
    pub fn bend(self, stiffness: f32) -> Self {
        self.with(Setting::Bend(stiffness))
    }

    /// Blows up closed cloth to this many pascals above the air's, at its volume at rest. The pressure goes inversely
    /// with the volume. Default: none.
    pub fn pressure(self, pressure: f32) -> Self {
        self.with(Setting::Pressure(pressure))
    }

    /// A solid's Young's modulus, in pascals. Default: 100,000.
    pub fn young_modulus(self, modulus: f32) -> Self {
        self.with(Setting::YoungModulus(modulus))
    }

    /// A solid's Poisson's ratio, from 0 to 0.499, at which it keeps its volume best. Default: 0.4.
    pub fn poisson_ratio(self, ratio: f32) -> Self {
        self.with(Setting::PoissonRatio(ratio))
    }

    /// How thick it is for collisions, in metres. Half of that lies on each side of its surface. Default: 0.01.
    pub fn thickness(self, thickness: f32) -> Self {
        self.with(Setting::Thickness(thickness))
    }

    /// Its coefficient of friction. A contact takes the geometric mean of both sides'. Default: 0.5.
    pub fn friction(self, friction: f32) -> Self {
        self.with(Setting::Friction(friction))
    }

    /// Damping, per second: its velocity in the world decays as `exp(-damping * seconds)`. Default: 0.
    pub fn damping(self, damping: f32) -> Self {
        self.with(Setting::Damping(damping))
    }

    /// Its collision groups, as [a collider's](crate::Collider::groups), against colliders and other soft bodies.
    /// Default: all.
    pub fn groups(self, memberships: u32, filter: u32) -> Self {
        self.with(Setting::Groups(memberships, filter))
    }

    /// Whether it collides with itself, whatever its groups. Default: no.
    pub fn self_collision(self, collides: bool) -> Self {
        self.with(Setting::SelfCollision(collides))
    }

    /// Puts it in air that moves at this velocity, in m/s, which gives it lift and drag. Zero is still air. Default: no
    /// air.
    pub fn wind(self, velocity: Vec3) -> Self {
        self.with(Setting::Wind(Some(velocity)))
    }

    fn held(mut self, vertices: impl IntoIterator<Item = u32>, body: Option<BodyId>) -> Self {
        let room = (2 * limits::SOFT_VERTICES as usize + 1).saturating_sub(self.holds.len());
        self.holds.extend(vertices.into_iter().take(room).map(|vertex| (vertex, body)));
        self
    }

    /// Holds these vertices where they are, until they are [moved](crate::SoftBodyMut::move_pins) or released.
    pub fn pin(self, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.held(vertices, None)
    }

    /// Fixes these vertices to a body, where they are when the next step begins. They pull on it, and the triangles or
    /// segments at them do not collide with it.
    pub fn attach(self, vertices: impl IntoIterator<Item = u32>, body: BodyId) -> Self {
        self.held(vertices, Some(body))
    }

    /// A number of your own. Default: 0.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(super) fn checked(&self) -> Result<Checked> {
        let (model, middle) = self.model.clone()?;
        let default = SoftMaterial::default_for(model.shape.kind);
        let mut material = self.settings.iter().try_fold(default, |material, each| material.with(*each, &model))?;
        material = material.with(Setting::Density(material.density), &model)?;
        if model.shape.kind == SoftType::Cloth && !self.settings.iter().any(|each| matches!(each, Setting::Shear(_))) {
            material.shear = material.stretch;
        }
        limits::count("the number of vertices to hold", self.holds.len() as u64, 0..=2 * limits::SOFT_VERTICES)?;
        Ok(Checked {
            model,
            material,
            origin: limits::position("the position", middle + limits::position("the offset", self.offset)?)?,
            linear_velocity: limits::linear_velocity(self.linear_velocity)?,
            angular_velocity: limits::angular_velocity(self.angular_velocity)?,
        })
    }
}

impl fmt::Debug for SoftBody {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shape = self.model.as_ref().map(|(model, _)| (model.shape.kind, model.shape.vertices.len()));
        formatter
            .debug_struct("SoftBody")
            .field("shape", &shape)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
