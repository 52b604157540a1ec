//! The tree of mutual gravity on the CPU. See `shaders/shared/gravity/tree.glsl`.

use std::ops::Range;

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::cpu::least_per_task;
use crate::physics::{
    self, Cosmos, FEW_STARS, GROUP_STARS, LEAF_STARS, PYRAMID_FAN, STAR_KEY_WORDS, Star, StarMoments, StarNode,
};
use crate::simd::Scalar;

#[derive(Default)]
pub struct StarTree {
    /// Each star's key, above its number. They are sorted.
    keys: Vec<u128>,
    pub stars: Vec<Star>,
    pyramid: Vec<StarMoments>,
    /// In the order of a walk that opens them all. A node's `link` is to the first that is not beneath it.
    pub nodes: Vec<StarNode>,
    /// In the order of their stars.
    pub groups: Vec<Range<u32>>,
}

impl StarTree {
    pub fn build(&mut self, numbered: &[Star], cosmos: &Cosmos, extent: u32, threaded: bool) {
        let least = least_per_task(threaded).max(256);
        let key_of = |(number, star): (usize, &Star)| {
            let words = (0..STAR_KEY_WORDS).rev().map(|word| physics::star_key(star, extent, word));
            words.fold(0, |key, word| key << 32 | u128::from(word)) << 32 | number as u128
        };
        numbered.par_iter().enumerate().with_min_len(least).map(key_of).collect_into_vec(&mut self.keys);
        if threaded {
            self.keys.par_sort_unstable()
        } else {
            self.keys.sort_unstable()
        }
        self.stars.clear();
        self.stars.extend(self.keys.iter().map(|key| numbered[*key as u32 as usize]));

        let count = numbered.len() as u32;
        self.nodes.clear();
        self.groups.clear();
        if count <= FEW_STARS {
            let firsts = (0..count).step_by(GROUP_STARS as usize);
            return self.groups.extend(firsts.map(|first| first..count.min(first + GROUP_STARS)));
        }
        self.build_pyramid(least);
        self.add_children(0..count);
        let tables = physics::StarNodeOfTables { sorted_stars: &self.stars, star_pyramid: &self.pyramid };
        self.nodes.par_iter_mut().with_min_len(least).for_each(|node| {
            *node = StarNode {
                link: node.link,
                ..physics::star_node_of(&tables, node.first, node.count, count, cosmos, extent)
            };
        });
    }

    /// The number that a sorted star had.
    pub fn number_of(&self, star: usize) -> usize {
        self.keys[star] as u32 as usize
    }

    /// The corners of a group's AABB.
    pub fn corners_of(&self, group: &Range<u32>) -> [[f32; 3]; 2] {
        let stars = &self.stars[group.start as usize..group.end as usize];
        stars.iter().fold([stars[0].position; 2], |[low, high], star| {
            [physics::exact_min3::<Scalar>(low, star.position), physics::exact_max3::<Scalar>(high, star.position)]
        })
    }

    fn build_pyramid(&mut self, least: usize) {
        let count = self.stars.len() as u32;
        let levels = count.ilog(PYRAMID_FAN);
        self.pyramid.resize(physics::level_start(count, levels + 1) as usize, Zeroable::zeroed());
        for level in 1..=levels {
            let (below, rest) = self.pyramid.split_at_mut(physics::level_start(count, level) as usize);
            let tables = physics::PyramidCellOfTables { sorted_stars: &self.stars, star_pyramid: below };
            let cells = rest[..physics::whole_cells::<Scalar>(count, level) as usize].par_iter_mut().enumerate();
            cells
                .with_min_len(least)
                .for_each(|(cell, moments)| *moments = physics::pyramid_cell_of(&tables, level, cell as u32, count));
        }
    }

    /// Adds the nodes and groups beneath a range that is no leaf. Their moments come later.
    fn add_children(&mut self, stars: Range<u32>) {
        let split = self.split(&stars);
        for side in [stars.start..split, split..stars.end] {
            let (index, count) = (self.nodes.len(), side.len() as u32);
            self.nodes.push(StarNode { first: side.start, count, ..Zeroable::zeroed() });
            if count <= GROUP_STARS && stars.len() as u32 > GROUP_STARS {
                self.groups.push(side.clone());
            }
            if count > LEAF_STARS {
                self.add_children(side);
            }
            self.nodes[index].link = self.nodes.len() as u32;
        }
    }

    /// The first star of a range that has the highest bit in which its keys differ, or else its places in the order.
    fn split(&self, stars: &Range<u32>) -> u32 {
        let keys = &self.keys[stars.start as usize..stars.end as usize];
        match ((keys[0] ^ keys[keys.len() - 1]) >> 32).checked_ilog2() {
            Some(bit) => stars.start + keys.partition_point(|key| key >> (32 + bit) & 1 == 0) as u32,
            None => {
                let (last, bit) = (stars.end - 1, (stars.start ^ (stars.end - 1)).ilog2());
                last >> bit << bit
            }
        }
    }
}
