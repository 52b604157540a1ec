//! A tree over the colliders as the host sees them. It is refitted when they move, and sorted anew once it
//! has grown loose. No answer depends on its shape.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Mat3, Quat, Vec3};

use super::search::{Quad, Tree, VOID, padded};
use crate::geometry::{self, Prepared};
use crate::physics::{self, ColliderTraits, Edit, NONE, Placed};
use crate::state::Scene;
use crate::world::geometries::Geometries;
use crate::world::registry::Registry;

/// How much the leaves' typical size may grow before the tree is sorted anew, in powers of two.
const LOOSENESS: f64 = 0.3;

pub struct Item {
    /// With any geometry at row zero of its own rows.
    pub placed: Placed,
    pub traits: ColliderTraits,
    pub slot: u32,
    pub geometry: Option<Arc<Prepared>>,
    generation: u32,
}

impl Item {
    pub fn new(placed: Placed, geometry: Option<Arc<Prepared>>) -> Self {
        Self { placed, traits: Zeroable::zeroed(), slot: NONE, geometry, generation: 0 }
    }

    pub fn rows(&self) -> &[[u32; 4]] {
        self.geometry.as_ref().map_or(&[], |prepared| &prepared.rows)
    }

    pub fn mesh(&self) -> Option<&Prepared> {
        self.geometry.as_deref().filter(|prepared| prepared.shape == physics::SHAPE_MESH)
    }

    pub fn corners(&self) -> [Vec3; 2] {
        let (center, reach) = (Vec3::from(self.placed.position), reach_of(&self.placed, Quat::IDENTITY));
        padded([center - reach, center + reach])
    }
}

/// Half of the box around a collider, in the axes of `frame`.
pub fn reach_of(placed: &Placed, frame: Quat) -> Vec3 {
    Mat3::from_quat(frame.conjugate() * Quat::from_array(placed.rotation)).abs() * Vec3::from(placed.half_extents)
        + placed.radius
}

#[derive(Default)]
pub struct Survey {
    /// In leaf order. Those that are gone stay, void, until the next sort.
    pub items: Vec<Item>,
    /// By collider slot, or `NONE`.
    places: Vec<u32>,
    /// From the level above the leaves to the root.
    levels: Vec<Vec<Quad>>,
    /// Items added or edited since the last sort.
    misplaced: usize,
    sorted_size: f64,
    /// What has changed since the last query, unless all has.
    changes: Option<Changes>,
}

#[derive(Default)]
struct Changes {
    bodies: Vec<u32>,
    colliders: Vec<u32>,
}

impl Tree for Survey {
    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    #[inline(always)]
    fn quad(&self, level: u32, node: u32) -> Quad {
        self.levels[level as usize - 1][node as usize]
    }
}

impl Survey {
    pub fn note(&mut self, edit: &Edit) {
        match edit.action {
            physics::EDIT_COLLIDER => {
                self.changes_with_room().into_iter().for_each(|changes| changes.colliders.push(edit.slot))
            }
            physics::EDIT_POSITION | physics::EDIT_ROTATION => self.note_body(edit.slot),
            _ => {}
        }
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
                let mut corners = self.renew(place, scene, geometries);
                for (level, quads) in self.levels.iter_mut().enumerate() {
                    let child = place >> (2 * level);
                    quads[child / 4].set(child % 4, corners);
                    corners = quads[child / 4].union();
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

    /// Gives a new collider a place.
    fn place_of(&mut self, slot: u32, scene: &Scene) -> Option<usize> {
        let place = &mut self.places[slot as usize];
        if *place == NONE && scene.colliders[slot as usize].shape != physics::SHAPE_NONE {
            *place = self.items.len() as u32;
            self.items.push(Item { slot, ..Item::new(Zeroable::zeroed(), None) });
        }
        (*place != NONE).then_some(*place as usize)
    }

    /// Returns its box.
    fn renew(&mut self, place: usize, scene: &Scene, geometries: &Geometries) -> [Vec3; 2] {
        let item = &mut self.items[place];
        let collider = &scene.colliders[item.slot as usize];
        if std::mem::replace(&mut item.generation, collider.generation) != collider.generation {
            item.geometry = geometries.shared(collider).cloned();
        }
        let is_aside = scene.poses[collider.body as usize].status & physics::STATUS_ASIDE != 0;
        let shape =
            if is_aside { physics::SHAPE_NONE } else { physics::shape_of::<crate::simd::Scalar>(collider.shape) };
        (item.placed, item.traits) = (Placed { shape, ..scene.placed(item.slot) }, scene.traits[item.slot as usize]);
        if shape == physics::SHAPE_NONE { VOID } else { item.corners() }
    }

    /// Returns the mean logarithm of the lowest nodes' sizes, up to a constant.
    fn refit(&mut self, scene: &Scene, geometries: &Geometries) -> f64 {
        // With room for new colliders, so that few of them need more than a path refitted.
        let mut quads = vec![Quad::EMPTY; self.items.len() / 4 + self.items.len() / 32 + 1];
        (0..self.items.len()).for_each(|place| quads[place / 4].set(place % 4, self.renew(place, scene, geometries)));
        let size = |quad: &Quad| u64::from((quad.union()[1] - quad.union()[0]).element_sum().max(1e-3).to_bits());
        let used = &quads[..self.items.len().div_ceil(4)];
        let mean = used.iter().map(size).sum::<u64>() as f64 / f64::from(1 << 23) / used.len().max(1) as f64;
        self.levels = vec![quads];
        while let Some(below) = self.levels.last().filter(|below| below.len() > 1) {
            let mut quads = vec![Quad::EMPTY; below.len().div_ceil(4)];
            below.iter().enumerate().for_each(|(child, quad)| quads[child / 4].set(child % 4, quad.union()));
            self.levels.push(quads);
        }
        self.misplaced = 0;
        mean
    }

    fn sort(&mut self) {
        let present = (0..).zip(&self.items).filter(|(_, item)| item.placed.shape != physics::SHAPE_NONE);
        let mut order: Vec<([f32; 3], u32)> = present.map(|(place, item)| (item.placed.position, place)).collect();
        geometry::split(&mut order);
        let mut old: Vec<Option<Item>> = self.items.drain(..).map(Some).collect();
        self.items.extend(order.iter().filter_map(|(_, place)| old[*place as usize].take()));
        self.places.fill(NONE);
        (0..).zip(&self.items).for_each(|(place, item)| self.places[item.slot as usize] = place);
    }
}
