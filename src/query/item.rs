//! A collider as queries see it.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Mat3, Quat, Vec3};

use super::search::padded;
use crate::geometry::{Geometries, Prepared};
use crate::physics::{ColliderFilter, NONE, Quadword, Scene, ShapeType, Status, WorldCollider};

pub struct Item {
    /// The collider in world space. Any geometry starts at quadword zero of `geometry`.
    pub collider: WorldCollider,
    pub filter: ColliderFilter,
    pub slot: u32,
    pub geometry: Option<Arc<Prepared>>,
    generation: u32,
}

impl Item {
    pub fn new(collider: WorldCollider, geometry: Option<Arc<Prepared>>) -> Self {
        Self { collider, filter: Zeroable::zeroed(), slot: NONE, geometry, generation: 0 }
    }

    /// An item that `update` has yet to fill in.
    pub fn for_slot(slot: u32) -> Self {
        Self { slot, ..Self::new(Zeroable::zeroed(), None) }
    }

    /// Has the next update look the geometry up, though the collider's generation may be the same.
    pub fn forget_geometry(&mut self) {
        (self.generation, self.geometry) = (0, None);
    }

    pub fn update(&mut self, scene: &Scene, geometries: &Geometries) {
        let collider = &scene.colliders[self.slot as usize];
        if std::mem::replace(&mut self.generation, collider.generation) != collider.generation {
            self.geometry = geometries.shared(collider).cloned();
        }
        let is_aside = scene.poses[collider.body as usize].status().contains(Status::ASIDE);
        let shape = if is_aside { ShapeType::None } else { collider.shape_type() };
        self.collider = WorldCollider { shape: shape.word(), ..scene.world_collider(self.slot) };
        self.filter = scene.collider_filters[self.slot as usize];
    }

    /// False once the collider has been removed, or its body set aside.
    pub fn is_present(&self) -> bool {
        self.collider.shape_type() != ShapeType::None
    }

    pub fn quadwords(&self) -> &[Quadword] {
        self.geometry.as_ref().map_or(&[], |prepared| &prepared.quadwords)
    }

    pub fn mesh(&self) -> Option<&Prepared> {
        self.geometry.as_deref().filter(|prepared| prepared.shape == ShapeType::Mesh)
    }

    pub fn corners(&self) -> [Vec3; 2] {
        let center = Vec3::from(self.collider.position);
        let reach = reach_of(&self.collider, Quat::IDENTITY);
        padded([center - reach, center + reach])
    }
}

/// The half extents of a collider's AABB, in the axes of `frame`.
pub fn reach_of(collider: &WorldCollider, frame: Quat) -> Vec3 {
    Mat3::from_quat(frame.conjugate() * Quat::from_array(collider.rotation)).abs() * Vec3::from(collider.half_extents)
        + collider.radius
}
