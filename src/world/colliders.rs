//! Reading one collider.

use std::fmt;

use glam::{Quat, Vec3};

use super::World;
#[cfg(doc)]
use crate::Collider;
use crate::physics::{self, ColliderFilter, ColliderFlags, ColliderMaterial};
use crate::rigid::Material;
use crate::{BodyId, ColliderId, Combine, Shape};

/// A collider of a body in the world.
#[derive(Clone, Copy)]
pub struct ColliderRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: ColliderId,
}

impl ColliderRef<'_> {
    fn record(&self) -> &physics::Collider {
        &self.world.engine.scene().colliders[self.id.slot as usize]
    }

    fn filter(&self) -> &ColliderFilter {
        &self.world.engine.scene().collider_filters[self.id.slot as usize]
    }

    fn extras(&self) -> &ColliderMaterial {
        &self.world.engine.scene().collider_materials[self.id.slot as usize]
    }

    fn material(&self) -> Material {
        Material::of_record(self.extras(), self.filter().flags())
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

    /// The collider's [position](Collider::offset) in its body's frame, in metres.
    pub fn offset(&self) -> Vec3 {
        self.world
            .registry
            .placements
            .get_or_default(self.id.slot as usize)
            .map_or(self.record().offset.into(), |given| given.offset)
    }

    /// The collider's [rotation](Collider::rotation) in its body's frame.
    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.record().rotation)
    }

    /// How far the shape reaches along each of its axes, in metres: a cuboid's half extents, or a cylinder's radius
    /// and half height. A capsule's includes its caps, and a hull's is from its centroid.
    pub fn half_extents(&self) -> Vec3 {
        Vec3::from(self.record().half_extents) + self.record().radius
    }

    /// The [scale](Collider::scale) of a hull or a mesh, and one for other shapes.
    pub fn scale(&self) -> Vec3 {
        if self.extras().source == 0 { Vec3::ONE } else { self.extras().scale.into() }
    }

    /// Whether the collider is a mesh that has been given [backs](Collider::two_sided).
    pub fn is_two_sided(&self) -> bool {
        self.world.geometries.of(self.record()).is_some_and(|prepared| prepared.is_two_sided())
    }

    /// The collider's [rule for friction](Collider::friction_combine), if one is set.
    pub fn friction_combine(&self) -> Option<Combine> {
        self.material().friction_combine
    }

    /// The collider's [rule for restitution](Collider::restitution_combine), if one is set.
    pub fn restitution_combine(&self) -> Option<Combine> {
        self.material().restitution_combine
    }

    /// The collider's [rolling resistance](Collider::rolling_resistance), in metres.
    pub fn rolling_resistance(&self) -> f32 {
        self.material().rolling_resistance
    }

    /// The [velocity of the collider's surface](Collider::surface_velocity), in m/s and in its frame.
    pub fn surface_velocity(&self) -> Vec3 {
        self.material().surface_velocity
    }

    /// The unit normal of a [one-way](Collider::one_way) collider, in its frame.
    pub fn one_way(&self) -> Option<Vec3> {
        self.material().one_way
    }

    /// The density and the drag of a collider that is [water](Collider::water).
    pub fn water(&self) -> Option<(f32, f32)> {
        self.material().water
    }

    /// The least impulse of the [impacts](Collider::impact_events) that the collider asks for, if it does.
    pub fn impact_events(&self) -> Option<f32> {
        self.material().impact_events
    }

    /// The collider's [draw key](Collider::draw_key), if it has one.
    pub fn draw_key(&self) -> Option<u16> {
        self.material().draw_key
    }

    /// For a hull or a mesh, a number that it shares with just those colliders in the world that have the
    /// same geometry, at any scale. Shaders find it in `PhysicsInstance`.
    pub fn geometry_id(&self) -> Option<u32> {
        let source = self.extras().source;
        physics::Collider { shape: if source == 0 { self.record().shape } else { source }, ..*self.record() }
            .geometry_start()
    }

    /// A hull's or a mesh's surface as it collides, counter-clockwise from outside, in the frame of its
    /// `PhysicsInstance` and before its [scale](Self::scale). Other shapes have none.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let prepared = self.world.geometries.of(self.record());
        prepared.map_or(Vec::new(), |prepared| prepared.original().surface().collect())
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
