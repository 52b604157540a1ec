//! A living body's colliders and mass.

use std::fmt;

use bytemuck::Zeroable;
use glam::Vec3;

use super::collider::{CheckedCollider, solid_of};
use super::registry::Count;
use super::{BodyId, BodyKind, BodyMut, Collider, ColliderId, Shape, World, body, limits};
use crate::geometry::Solid;
use crate::physics::{self, ColliderTraits, Properties};
use crate::state::Change;
use crate::{Error, Result};

/// A collider of a body in the world.
#[derive(Clone, Copy)]
pub struct ColliderRef<'a> {
    world: &'a World,
    id: ColliderId,
}

impl ColliderRef<'_> {
    fn record(&self) -> &physics::Collider {
        &self.world.engine.view.colliders[self.id.slot as usize]
    }

    fn traits(&self) -> &ColliderTraits {
        &self.world.engine.view.traits[self.id.slot as usize]
    }

    /// Its id.
    pub fn id(&self) -> ColliderId {
        self.id
    }

    /// The body that it belongs to.
    pub fn body(&self) -> BodyId {
        self.world.body_id(self.record().body)
    }

    /// Its kind of shape.
    pub fn shape(&self) -> Shape {
        Shape::of(self.record())
    }

    /// See [`Collider::friction`].
    pub fn friction(&self) -> f32 {
        self.record().friction
    }

    /// See [`Collider::restitution`].
    pub fn restitution(&self) -> f32 {
        self.record().restitution
    }

    /// See [`Collider::density`].
    pub fn density(&self) -> f32 {
        self.world.registry.densities[self.id.slot as usize]
    }

    /// Its memberships and its filter; see [`Collider::groups`].
    pub fn groups(&self) -> (u32, u32) {
        (self.traits().memberships, self.traits().partners)
    }

    /// See [`Collider::sensor`].
    pub fn is_sensor(&self) -> bool {
        self.traits().flags & physics::COLLIDER_SENSOR != 0
    }

    /// See [`Collider::events`].
    pub fn events(&self) -> bool {
        self.traits().flags & physics::COLLIDER_REPORTS != 0
    }

    /// For a hull or a mesh, a number that it shares with just those colliders in the world that have the
    /// same geometry. Shaders find it in `PhysicsInstance`.
    pub fn geometry_id(&self) -> Option<u32> {
        self.world.geometries.of(self.record()).map(|_| self.record().shape >> physics::SHAPE_BITS)
    }

    /// A hull's or a mesh's surface as it collides, counter-clockwise from outside, in the frame of its
    /// `PhysicsInstance`. Other shapes have none.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let Some(prepared) = self.world.geometries.of(self.record()) else { return Vec::new() };
        let corners = |index| physics::triangle_of(&prepared.rows, physics::SHAPE_MESH, index).corners;
        let of_mesh = (0..prepared.triangle_count())
            .map(corners)
            .map(|corners| [corners.x, corners.y, corners.z].map(Vec3::from));
        of_mesh.chain(prepared.triangles.iter().copied()).collect()
    }
}

impl fmt::Debug for ColliderRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("ColliderRef")
            .field("id", &self.id)
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}

/// Changes a collider. Its body's contacts are found anew in the next step.
#[derive(Debug)]
pub struct ColliderMut<'a> {
    world: &'a mut World,
    slot: u32,
}

impl ColliderMut<'_> {
    fn change(&mut self, change: impl FnOnce(&mut physics::Collider, &mut ColliderTraits)) -> Result<()> {
        let view = &self.world.engine.view;
        let (mut record, mut traits) = (view.colliders[self.slot as usize], view.traits[self.slot as usize]);
        let kind = self.world.kind_of(record.body);
        self.world.registry.count_collider(kind, &record, &traits, Count::Out);
        change(&mut record, &mut traits);
        self.world.registry.count_collider(kind, &record, &traits, Count::In);
        self.world.engine.edit(Change::Collider(record, traits).encode(self.slot), false);
        self.world.refresh(record.body);
        Ok(())
    }

    /// See [`Collider::friction`].
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        let friction = limits::within("friction", friction, limits::FRICTION)?;
        self.change(|record, _| record.friction = friction)
    }

    /// See [`Collider::restitution`].
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        let restitution = limits::within("restitution", restitution, limits::RESTITUTION)?;
        self.change(|record, _| record.restitution = restitution)
    }

    /// See [`Collider::groups`].
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        self.change(|_, traits| (traits.memberships, traits.partners) = (memberships, filter))
    }

    /// See [`Collider::events`]. Contacts that it already has begin or end in the next step.
    pub fn set_events(&mut self, events: bool) -> Result<()> {
        self.change(|_, traits| {
            traits.flags =
                traits.flags & !physics::COLLIDER_REPORTS | crate::state::flags([(events, physics::COLLIDER_REPORTS)])
        })
    }

    /// See [`Collider::density`]. Its body's mass follows, unless that was set outright.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        let (world, density) = (&mut *self.world, limits::within("density", density, limits::DENSITY)?);
        let record = world.engine.view.colliders[self.slot as usize];
        let properties = world.weighed(
            record.body,
            Some(self.slot),
            solid_of(&record, &world.engine.view.traits[self.slot as usize], density, world.geometries.of(&record)),
        )?;
        world.registry.densities[self.slot as usize] = density;
        world.describe(record.body, properties)
    }
}

impl World {
    /// Reads a collider.
    pub fn collider(&self, id: ColliderId) -> Result<ColliderRef<'_>> {
        let live = self.registry.colliders.occupant(id.slot) == Some(id.generation);
        if live { Ok(ColliderRef { world: self, id }) } else { Err(Error::StaleCollider(id)) }
    }

    /// Changes a collider.
    pub fn collider_mut(&mut self, id: ColliderId) -> Result<ColliderMut<'_>> {
        self.collider(id)?;
        Ok(ColliderMut { world: self, slot: id.slot })
    }

    /// Takes a collider off its body, whose mass follows unless that was set outright.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        let body = self.collider(id)?.body().slot;
        let properties = self.weighed(body, Some(id.slot), None)?;
        self.detach(id.slot);
        self.describe(body, properties)
    }

    pub(super) fn kind_of(&self, body: u32) -> BodyKind {
        BodyKind::of(&self.engine.view.poses[body as usize])
    }

    pub(super) fn describe(&mut self, body: u32, properties: Properties) -> Result<()> {
        self.engine.edit(Change::Describe(properties).encode(body), false);
        Ok(())
    }

    /// Has a body's pairs found anew.
    pub(super) fn refresh(&mut self, body: u32) {
        self.engine.edit(Change::Refresh.encode(body), self.kind_of(body) == BodyKind::Fixed);
    }

    /// A body's properties as they would be without one collider and with another.
    fn weighed(&self, body: u32, without: Option<u32>, with: Option<Solid>) -> Result<Properties> {
        self.weighed_as(body, without, with, self.registry.masses[body as usize])
    }

    fn weighed_as(
        &self,
        body: u32,
        without: Option<u32>,
        with: Option<Solid>,
        mass: Option<f32>,
    ) -> Result<Properties> {
        let solid = |slot: u32| {
            let record = &self.engine.view.colliders[slot as usize];
            solid_of(
                record,
                &self.engine.view.traits[slot as usize],
                self.registry.densities[slot as usize],
                self.geometries.of(record),
            )
        };
        let solids: Vec<Solid> = self
            .registry
            .colliders_of(body)
            .filter(|slot| Some(*slot) != without)
            .filter_map(solid)
            .chain(with)
            .collect();
        body::weighed(self.engine.view.properties[body as usize], self.kind_of(body), &solids, mass)
    }

    pub(super) fn allow_colliders(&self, colliders: &[CheckedCollider]) -> Result<()> {
        limits::count(
            "the number of colliders",
            u64::from(self.registry.colliders.live()) + colliders.len() as u64,
            0..=limits::SLOTS,
        )?;
        self.geometries.allow(colliders.iter().filter_map(|collider| collider.geometry.as_ref()))
    }

    pub(super) fn attach(&mut self, body: u32, collider: CheckedCollider) -> ColliderId {
        let (kind, id) = (self.kind_of(body), self.registry.link(body, collider.density));
        let shape = collider
            .geometry
            .map_or(collider.record.shape, |prepared| self.geometries.take(&prepared, &mut self.engine.journal));
        let record = physics::Collider { body, shape, generation: id.generation, ..collider.record };
        self.engine.edit(Change::Collider(record, collider.traits).encode(id.slot), kind == BodyKind::Fixed);
        self.registry.count_collider(kind, &record, &collider.traits, Count::In);
        self.rendering.note_changed_colliders();
        id
    }

    pub(super) fn detach(&mut self, slot: u32) {
        let record = self.engine.view.colliders[slot as usize];
        let kind = self.kind_of(record.body);
        self.registry.count_collider(kind, &record, &self.engine.view.traits[slot as usize], Count::Out);
        self.registry.unlink(record.body, slot);
        self.geometries.release(&record);
        self.engine
            .edit(Change::Collider(Zeroable::zeroed(), Zeroable::zeroed()).encode(slot), kind == BodyKind::Fixed);
        self.rendering.note_changed_colliders();
    }
}

impl BodyMut<'_> {
    fn amend(&mut self, change: impl FnOnce(&mut Properties)) -> Result<()> {
        let mut properties = self.world.engine.view.properties[self.id.slot as usize];
        change(&mut properties);
        self.world.describe(self.id.slot, properties)
    }

    /// Adds a collider. The body's mass follows, unless that was set outright.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderId> {
        let (world, body, collider) = (&mut *self.world, self.id.slot, collider.checked()?);
        world.kind_of(body).allow_shape(&collider.record)?;
        world.allow_colliders(std::slice::from_ref(&collider))?;
        let properties = world.weighed(body, None, collider.solid())?;
        let id = world.attach(body, collider);
        world.refresh(body);
        world.describe(body, properties).map(|()| id)
    }

    /// See [`Body::mass`](crate::Body::mass). It keeps its velocity.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        let properties = self.world.weighed_as(self.id.slot, None, None, Some(mass))?;
        self.world.registry.masses[self.id.slot as usize] = Some(mass);
        self.world.describe(self.id.slot, properties)
    }

    /// See [`Body::linear_damping`](crate::Body::linear_damping).
    pub fn set_linear_damping(&mut self, damping: f32) -> Result<()> {
        let damping = limits::within("linear damping", damping, limits::DAMPING)?;
        self.amend(|properties| properties.linear_damping = damping)
    }

    /// See [`Body::angular_damping`](crate::Body::angular_damping).
    pub fn set_angular_damping(&mut self, damping: f32) -> Result<()> {
        let damping = limits::within("angular damping", damping, limits::DAMPING)?;
        self.amend(|properties| properties.angular_damping = damping)
    }

    /// See [`Body::gravity_scale`](crate::Body::gravity_scale).
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        let scale = limits::within("gravity scale", scale, limits::GRAVITY_SCALE)?;
        self.amend(|properties| properties.gravity_scale = scale)
    }

    /// Sets the [groups](Collider::groups) of all its colliders.
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        let slots: Vec<u32> = self.world.registry.colliders_of(self.id.slot).collect();
        slots.into_iter().try_for_each(|slot| ColliderMut { world: self.world, slot }.set_groups(memberships, filter))
    }
}
