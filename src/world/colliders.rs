//! Reading and changing a body's colliders, mass and damping.

use std::fmt;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Vec3;

use super::World;
use super::bodies::BodyMut;
use super::weighing::MassChange;
use crate::common::limits;
use crate::physics::{self, ColliderFilter, ColliderFlags, Properties, ShapeType, table};
use crate::rigid::{CheckedCollider, Collider, Count};
use crate::state::BodyChange;
use crate::{BodyId, BodyKind, ColliderId, Error, Result, Shape};

/// A collider of a body in the world.
#[derive(Clone, Copy)]
pub struct ColliderRef<'a> {
    world: &'a World,
    id: ColliderId,
}

impl ColliderRef<'_> {
    fn record(&self) -> &physics::Collider {
        &self.world.engine.scene().colliders[self.id.slot as usize]
    }

    fn filter(&self) -> &ColliderFilter {
        &self.world.engine.scene().collider_filters[self.id.slot as usize]
    }

    /// The collider's id.
    pub fn id(&self) -> ColliderId {
        self.id
    }

    /// The body that the collider belongs to.
    pub fn body(&self) -> BodyId {
        self.world.engine.scene().body_id(self.record().body)
    }

    /// The collider's kind of shape.
    pub fn shape(&self) -> Shape {
        Shape::of(self.record())
    }

    /// The collider's [coefficient of friction](Collider::friction).
    pub fn friction(&self) -> f32 {
        self.record().friction
    }

    /// The collider's [restitution](Collider::restitution), from 0 to 1.
    pub fn restitution(&self) -> f32 {
        self.record().restitution
    }

    /// The collider's [density](Collider::density), in kg/m³.
    pub fn density(&self) -> f32 {
        self.world.registry.densities[self.id.slot as usize]
    }

    /// The collider's [collision groups](Collider::groups): its memberships and its filter.
    pub fn groups(&self) -> (u32, u32) {
        (self.filter().memberships, self.filter().partners)
    }

    /// Whether the collider is a [sensor](Collider::sensor).
    pub fn is_sensor(&self) -> bool {
        self.filter().flags().contains(ColliderFlags::SENSOR)
    }

    /// Whether the collider asks for [contact events](Collider::events).
    pub fn events(&self) -> bool {
        self.filter().flags().contains(ColliderFlags::REPORTS)
    }

    /// For a hull or a mesh, a number that it shares with just those colliders in the world that have the
    /// same geometry. Shaders find it in `PhysicsInstance`.
    pub fn geometry_id(&self) -> Option<u32> {
        self.record().geometry_start()
    }

    /// A hull's or a mesh's surface as it collides, counter-clockwise from outside, in the frame of its
    /// `PhysicsInstance`. Other shapes have none.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let Some(prepared) = self.world.geometries.of(self.record()) else { return Vec::new() };
        let corners = |index| physics::triangle_of(&prepared.quadwords, ShapeType::Mesh.word(), index).corners;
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
    fn change(&mut self, change: impl FnOnce(&mut physics::Collider, &mut ColliderFilter)) -> Result<()> {
        let scene = self.world.engine.scene();
        let mut record = scene.colliders[self.slot as usize];
        let mut filter = scene.collider_filters[self.slot as usize];
        let kind = self.world.kind_of(record.body);
        self.world.registry.count_collider(kind, &record, &filter, Count::Out);
        change(&mut record, &mut filter);
        self.world.registry.count_collider(kind, &record, &filter, Count::In);
        self.world.write_collider(self.slot, record, filter, false);
        self.world.refresh(record.body);
        Ok(())
    }

    /// Sets the collider's [coefficient of friction](Collider::friction), from 0 to 1,000.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        let friction = limits::within("friction", friction, limits::FRICTION)?;
        self.change(|record, _| record.friction = friction)
    }

    /// Sets the collider's [restitution](Collider::restitution), from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        let restitution = limits::within("restitution", restitution, limits::RESTITUTION)?;
        self.change(|record, _| record.restitution = restitution)
    }

    /// Sets the collider's [collision groups](Collider::groups).
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        self.change(|_, record| (record.memberships, record.partners) = (memberships, filter))
    }

    /// Sets whether the collider asks for [contact events](Collider::events). Contacts that it already has begin or
    /// end in the next step.
    pub fn set_events(&mut self, events: bool) -> Result<()> {
        self.change(|_, filter| {
            let mut flags = filter.flags();
            flags.set(ColliderFlags::REPORTS, events);
            filter.flags = flags.word();
        })
    }

    /// Sets the collider's [density](Collider::density), in kg/m³. Its body's mass follows, unless that was set
    /// outright.
    pub fn set_density(&mut self, density: f32) -> Result<()> {
        let world = &mut *self.world;
        let density = limits::within("density", density, limits::DENSITY)?;
        let body = world.engine.scene().colliders[self.slot as usize].body;
        let properties = world.weighed(body, MassChange::Replace(self.slot, world.solid_at(self.slot, density)))?;
        world.registry.densities[self.slot as usize] = density;
        world.note_solid(body, self.slot);
        world.describe(body, properties)
    }
}

impl World {
    /// A handle for reading a collider, or [`Error::StaleCollider`].
    pub fn collider(&self, id: ColliderId) -> Result<ColliderRef<'_>> {
        let live = self.registry.colliders.occupant(id.slot) == Some(id.generation);
        if live { Ok(ColliderRef { world: self, id }) } else { Err(Error::StaleCollider(id)) }
    }

    /// A handle for changing a collider, or [`Error::StaleCollider`].
    pub fn collider_mut(&mut self, id: ColliderId) -> Result<ColliderMut<'_>> {
        self.collider(id)?;
        Ok(ColliderMut { world: self, slot: id.slot })
    }

    /// Takes a collider off its body, whose mass follows unless that was set outright.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        let body = self.collider(id)?.body().slot;
        let properties = self.weighed(body, MassChange::Replace(id.slot, None))?;
        self.detach(id.slot);
        self.describe(body, properties)
    }

    pub(super) fn kind_of(&self, body: u32) -> BodyKind {
        BodyKind::of(&self.engine.scene().poses[body as usize])
    }

    pub(super) fn describe(&mut self, body: u32, properties: Properties) -> Result<()> {
        self.engine.edit_body(body, BodyChange::Properties(properties), false);
        Ok(())
    }

    /// Makes the next step find a body's pairs anew.
    pub(super) fn refresh(&mut self, body: u32) {
        self.engine.edit_body(body, BodyChange::Refresh, self.kind_of(body) == BodyKind::Fixed);
    }

    pub(super) fn allow_colliders<'a>(&self, added: impl Iterator<Item = &'a CheckedCollider> + Clone) -> Result<()> {
        let colliders = u64::from(self.registry.colliders.live()) + added.clone().count() as u64;
        limits::count("the number of colliders", colliders, 0..=limits::SLOTS)?;
        self.geometries.allow(added.filter_map(|collider| collider.geometry.as_ref()))
    }

    fn write_collider(&mut self, slot: u32, record: physics::Collider, filter: ColliderFilter, touches_fixed: bool) {
        self.engine.write(table::COLLIDERS, slot, record, touches_fixed);
        self.engine.write(table::COLLIDER_FILTERS, slot, filter, touches_fixed);
    }

    pub(super) fn attach(&mut self, body: u32, collider: CheckedCollider) -> ColliderId {
        let kind = self.kind_of(body);
        let id = self.registry.link(body, collider.density);
        let shape = collider.geometry.map_or(collider.record.shape, |prepared| {
            let geometries = Arc::make_mut(&mut self.geometries);
            geometries.take(&prepared, |start| self.engine.write_geometry(start, prepared.clone()))
        });
        let record = physics::Collider { body, shape, generation: id.generation, ..collider.record };
        self.write_collider(id.slot, record, collider.filter, kind == BodyKind::Fixed);
        self.registry.count_collider(kind, &record, &collider.filter, Count::In);
        self.note_solid(body, id.slot);
        self.rendering.note_changed_colliders();
        id
    }

    pub(super) fn detach(&mut self, slot: u32) {
        let record = self.engine.scene().colliders[slot as usize];
        let kind = self.kind_of(record.body);
        self.registry.count_collider(kind, &record, &self.engine.scene().collider_filters[slot as usize], Count::Out);
        self.registry.unlink(record.body, slot);
        if record.geometry_start().is_some() {
            Arc::make_mut(&mut self.geometries).release(&record);
        }
        self.write_collider(slot, Zeroable::zeroed(), Zeroable::zeroed(), kind == BodyKind::Fixed);
        self.note_solid(record.body, slot);
        self.rendering.note_changed_colliders();
    }
}

impl BodyMut<'_> {
    /// Adds a collider. The body's mass follows, unless that was set outright.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderId> {
        let world = &mut *self.world;
        let body = self.id.slot;
        let collider = collider.checked()?;
        world.kind_of(body).allow_shape(&collider.record)?;
        world.allow_colliders(std::iter::once(&collider))?;
        let properties = world.weighed(body, MassChange::Add(collider.solid()))?;
        let id = world.attach(body, collider);
        world.refresh(body);
        world.describe(body, properties).map(|()| id)
    }

    /// Sets the body's [mass](crate::Body::mass), in kilograms. The body keeps its velocity.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        let properties = self.world.weighed(self.id.slot, MassChange::Set(mass))?;
        self.world.registry.masses[self.id.slot as usize] = Some(mass);
        self.world.describe(self.id.slot, properties)
    }

    /// Sets the [groups](Collider::groups) of all the body's colliders.
    pub fn set_groups(&mut self, memberships: u32, filter: u32) -> Result<()> {
        let slots: Vec<u32> = self.world.registry.colliders_of(self.id.slot).collect();
        slots.into_iter().try_for_each(|slot| ColliderMut { world: self.world, slot }.set_groups(memberships, filter))
    }
}
