//! One tree of the query BVH: a complete BVH4, which is refitted when its colliders move.

use glam::Vec3;

use super::item::Item;
use super::search::{Bvh4Node, EMPTY_AABB, Tree};
use crate::geometry::{self, Geometries};
use crate::physics::{NONE, Scene};

/// How much the leaves' typical size may grow before the tree is sorted anew, in powers of two.
const LOOSENESS: f64 = 0.3;

#[derive(Default)]
pub struct Tier {
    /// The colliders, in leaf order. One that has been evicted leaves an item with no slot.
    items: Vec<Item>,
    /// The nodes, from the level above the leaves to the root.
    levels: Vec<Vec<Bvh4Node>>,
    /// How many of the items are present.
    live: usize,
    /// The mean logarithm of the lowest nodes' sizes, up to a constant, and what it was after the sort.
    size: f64,
    sorted_size: f64,
}

impl Tree for Tier {
    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    #[inline(always)]
    fn node(&self, level: u32, index: u32) -> Bvh4Node {
        self.levels[level as usize - 1][index as usize]
    }
}

impl Tier {
    pub fn of(mut items: Vec<Item>) -> Self {
        let mut order: Vec<([f32; 3], u32)> = items.iter().map(|item| item.collider.position).zip(0..).collect();
        geometry::split(&mut order);
        let items = order.iter().map(|(_, index)| std::mem::replace(&mut items[*index as usize], Item::for_slot(NONE)));
        let mut tier = Self { items: items.collect(), ..Self::default() };
        tier.fit(|_| {});
        Self { sorted_size: tier.size, ..tier }
    }

    pub fn item_mut(&mut self, index: usize) -> &mut Item {
        &mut self.items[index]
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn into_items(self) -> impl Iterator<Item = Item> {
        self.items.into_iter().filter(|item| item.slot != NONE)
    }

    pub fn live(&self) -> usize {
        self.live
    }

    /// Whether it has grown loose or half empty.
    pub fn is_worn(&self) -> bool {
        self.size > self.sorted_size + LOOSENESS || 2 * self.live < self.items.len()
    }

    pub fn evict(&mut self, index: usize) -> Item {
        let mut corners = EMPTY_AABB;
        for (level, nodes) in self.levels.iter_mut().enumerate() {
            let child = index >> (2 * level);
            nodes[child / 4].set(child % 4, corners);
            corners = nodes[child / 4].union();
        }
        self.live -= usize::from(self.items[index].is_present());
        std::mem::replace(&mut self.items[index], Item::for_slot(NONE))
    }

    pub fn refit(&mut self, scene: &Scene, geometries: &Geometries) {
        self.fit(|item| {
            if item.slot != NONE {
                item.update(scene, geometries);
            }
        });
    }

    fn fit(&mut self, mut update: impl FnMut(&mut Item)) {
        let mut nodes = vec![Bvh4Node::EMPTY; self.items.len().div_ceil(4)];
        self.live = 0;
        for (index, item) in self.items.iter_mut().enumerate() {
            update(item);
            if item.is_present() {
                nodes[index / 4].set(index % 4, item.corners());
                self.live += 1;
            }
        }
        let size = |[low, high]: [Vec3; 2]| u64::from((high - low).element_sum().max(1e-3).to_bits());
        let sum: u64 = nodes.iter().map(|node| size(node.union())).sum();
        self.size = sum as f64 / f64::from(1 << 23) / nodes.len().max(1) as f64;
        self.levels = vec![nodes];
        while let Some(below) = self.levels.last().filter(|below| below.len() > 1) {
            let mut nodes = vec![Bvh4Node::EMPTY; below.len().div_ceil(4)];
            below.iter().enumerate().for_each(|(child, node)| nodes[child / 4].set(child % 4, node.union()));
            self.levels.push(nodes);
        }
    }
}
