//! The query BVH, over the host mirror's colliders. It is refitted when they move, and sorted anew once it has
//! grown loose. No answer depends on its shape.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Mat3, Quat, Vec3};

use super::search::{Bvh4Node, EMPTY_AABB, Tree, padded};
use crate::geometry::Geometries;
use crate::geometry::{self, Prepared};
use crate::physics::{ColliderFilter, NONE, Quadword, Scene, ShapeType, Status, WorldCollider};
use crate::rigid::Registry;

/// How much the leaves' typical size may grow before the tree is sorted anew, in powers of two.
const LOOSENESS: f64 = 0.3;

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

#[derive(Default)]
pub struct QueryBvh {
    /// The colliders, in leaf order. Removed ones stay, with an empty AABB, until the next sort.
    pub items: Vec<Item>,
    /// By collider slot, the index in `items`, or `NONE`.
    places: Vec<u32>,
    /// The nodes, from the level above the leaves to the root.
    levels: Vec<Vec<Bvh4Node>>,
    /// Items added or edited since the last sort.
    misplaced: usize,
    sorted_size: f64,
    /// What has changed since the last query, or `None` if everything may have.
    changes: Option<Changes>,
}

#[derive(Default)]
struct Changes {
    bodies: Vec<u32>,
    colliders: Vec<u32>,
}

impl Tree for QueryBvh {
    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    #[inline(always)]
    fn node(&self, level: u32, index: u32) -> Bvh4Node {
        self.levels[level as usize - 1][index as usize]
    }
}

impl QueryBvh {
    pub fn note_collider(&mut self, slot: u32) {
        self.changes_with_room().into_iter().for_each(|changes| changes.colliders.push(slot));
    }

    pub fn note_body(&mut self, slot: u32) {
        self.changes_with_room().into_iter().for_each(|changes| changes.bodies.push(slot));
    }

    pub fn note_all(&mut self) {
        self.changes = None;
    }

    fn changes_with_room(&mut self) -> Option<&mut Changes> {
        self.changes.take_if(|changes| changes.bodies.len() + changes.colliders.len() > self.items.len() / 8);
        self.changes.as_mut()
    }

    pub fn is_current(&self) -> bool {
        self.changes.as_ref().is_some_and(|changes| changes.bodies.is_empty() && changes.colliders.is_empty())
    }

    pub fn update(&mut self, scene: &Scene, registry: &Registry, geometries: &Geometries) {
        self.places.resize(scene.colliders.len(), NONE);
        let mut refits_all = true;
        if let Some(Changes { bodies, colliders }) = self.changes.replace(Changes::default()) {
            let slots = bodies.iter().flat_map(|body| registry.colliders_of(*body)).chain(colliders);
            let places: Vec<usize> = slots.filter_map(|slot| self.place_of(slot, scene)).collect();
            self.misplaced += places.len();
            refits_all = self.items.len() > 4 * self.levels[0].len() || self.misplaced > self.items.len() / 8;
            for place in places.into_iter().filter(|_| !refits_all) {
                let mut corners = self.update_item(place, scene, geometries);
                for (level, nodes) in self.levels.iter_mut().enumerate() {
                    let child = place >> (2 * level);
                    nodes[child / 4].set(child % 4, corners);
                    corners = nodes[child / 4].union();
                }
            }
        } else {
            (0..scene.colliders.len() as u32).for_each(|slot| _ = self.place_of(slot, scene));
        }
        if refits_all && self.refit(scene, geometries) > self.sorted_size + LOOSENESS {
            self.sort();
            self.sorted_size = self.refit(scene, geometries);
        }
    }

    /// A collider's index in `items`. A new collider is appended.
    fn place_of(&mut self, slot: u32, scene: &Scene) -> Option<usize> {
        let place = &mut self.places[slot as usize];
        if *place == NONE && scene.colliders[slot as usize].shape_type() != ShapeType::None {
            *place = self.items.len() as u32;
            self.items.push(Item { slot, ..Item::new(Zeroable::zeroed(), None) });
        }
        (*place != NONE).then_some(*place as usize)
    }

    /// Updates an item from the scene, and returns its AABB.
    fn update_item(&mut self, place: usize, scene: &Scene, geometries: &Geometries) -> [Vec3; 2] {
        let item = &mut self.items[place];
        let collider = &scene.colliders[item.slot as usize];
        if std::mem::replace(&mut item.generation, collider.generation) != collider.generation {
            item.geometry = geometries.shared(collider).cloned();
        }
        let is_aside = scene.poses[collider.body as usize].status().contains(Status::ASIDE);
        let shape = if is_aside { ShapeType::None } else { collider.shape_type() };
        item.collider = WorldCollider { shape: shape.word(), ..scene.world_collider(item.slot) };
        item.filter = scene.collider_filters[item.slot as usize];
        if shape == ShapeType::None { EMPTY_AABB } else { item.corners() }
    }

    /// Refits every node, and returns the mean logarithm of the lowest nodes' sizes, up to a constant.
    fn refit(&mut self, scene: &Scene, geometries: &Geometries) -> f64 {
        // Leave room for new colliders, so that few of them need more than a path refitted.
        let mut nodes = vec![Bvh4Node::EMPTY; self.items.len() / 4 + self.items.len() / 32 + 1];
        (0..self.items.len())
            .for_each(|place| nodes[place / 4].set(place % 4, self.update_item(place, scene, geometries)));
        let size = |node: &Bvh4Node| u64::from((node.union()[1] - node.union()[0]).element_sum().max(1e-3).to_bits());
        let used = &nodes[..self.items.len().div_ceil(4)];
        let mean = used.iter().map(size).sum::<u64>() as f64 / f64::from(1 << 23) / used.len().max(1) as f64;
        self.levels = vec![nodes];
        while let Some(below) = self.levels.last().filter(|below| below.len() > 1) {
            let mut nodes = vec![Bvh4Node::EMPTY; below.len().div_ceil(4)];
            below.iter().enumerate().for_each(|(child, node)| nodes[child / 4].set(child % 4, node.union()));
            self.levels.push(nodes);
        }
        self.misplaced = 0;
        mean
    }

    fn sort(&mut self) {
        let present = (0..).zip(&self.items).filter(|(_, item)| item.collider.shape_type() != ShapeType::None);
        let mut order: Vec<([f32; 3], u32)> = present.map(|(place, item)| (item.collider.position, place)).collect();
        geometry::split(&mut order);
        let mut old: Vec<Option<Item>> = self.items.drain(..).map(Some).collect();
        self.items.extend(order.iter().filter_map(|(_, place)| old[*place as usize].take()));
        self.places.fill(NONE);
        (0..).zip(&self.items).for_each(|(place, item)| self.places[item.slot as usize] = place);
    }
}
