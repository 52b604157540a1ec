//! Walking the tree on the CPU, with a group in each lane. Groups that follow each other look at much the same nodes.

use std::ops::Range;

use super::tree::StarTree;
use crate::physics::{self, LEAF_STARS, Star};
use crate::simd::{Lanes, MAX_WIDTH, lane_words, set_lane, splat, vectorized, words_from};

/// Nodes in the order of a walk, each with a bit for the lanes that take it.
#[derive(Default)]
struct Taken {
    nodes: Vec<u32>,
    lanes: Vec<u32>,
}

impl Taken {
    fn clear(&mut self) {
        self.nodes.clear();
        self.lanes.clear();
    }

    #[inline(always)]
    fn push(&mut self, node: u32, lanes: u32) {
        self.nodes.push(node);
        self.lanes.push(lanes);
    }

    /// Ends the lists with nodes that no lane takes.
    fn pad(&mut self) {
        let length = self.nodes.len().next_multiple_of(MAX_WIDTH);
        self.nodes.resize(length, 0);
        self.lanes.resize(length, 0);
    }

    #[inline(always)]
    fn of_lane<L: Lanes>(&self, lane: usize, own: &mut Vec<u32>) {
        own.resize(self.nodes.len() + L::WIDTH, 0);
        let (bit, mut count) = (L::splat_word(1 << lane), 0);
        for (nodes, lanes) in self.nodes.chunks_exact(L::WIDTH).zip(self.lanes.chunks_exact(L::WIDTH)) {
            let is_own = L::equal_words(L::and_words(words_from::<L>(|lane| lanes[lane]), bit), bit);
            let kept = L::compress(is_own, words_from::<L>(|lane| nodes[lane]));
            own[count..][..L::WIDTH].copy_from_slice(lane_words::<L>(&kept));
            count += L::bits(is_own).count_ones() as usize;
        }
        own.truncate(count);
    }
}

#[derive(Default)]
pub struct Walk {
    /// The nodes that pull as a whole, and the leaves whose stars pull one by one.
    whole: Taken,
    leaves: Taken,
}

/// What pulls a group.
#[derive(Default)]
pub struct Terms {
    pub nodes: Vec<u32>,
    pub stars: Vec<Star>,
}

impl Walk {
    /// Takes the walks of up to a lane's width of groups.
    pub fn take<L: Lanes>(&mut self, tree: &StarTree, groups: &[Range<u32>]) {
        self.whole.clear();
        self.leaves.clear();
        vectorized!(L, {
            let mut corners = [[L::splat(0.0); 3]; 2];
            for (lane, group) in groups.iter().enumerate() {
                set_lane::<L, _, _>(&mut corners, lane, &tree.corners_of(group));
            }
            // A lane that has taken a node as a whole waits for the others to leave it.
            let mut waits_for = words_from::<L>(|lane| if lane < groups.len() { 0 } else { u32::MAX });
            let (mut index, mut terms) = (0, L::splat_word(0));
            while let Some(node) = tree.nodes.get(index as usize) {
                let is_here = L::not(L::less_words(L::splat_word(index), waits_for));
                let opens = L::and(is_here, physics::opens_node(&splat::<L, _>(node), corners[0], corners[1], terms));
                let takes_whole = L::and(is_here, L::not(opens));
                waits_for = L::select_word(takes_whole, L::splat_word(node.link), waits_for);
                terms = L::select_word(is_here, L::add_words(terms, L::splat_word(1)), terms);
                if L::WIDTH > 1 || L::any(takes_whole) {
                    self.whole.push(index, L::bits(takes_whole));
                }
                if !L::any(opens) {
                    index = node.link;
                    continue;
                }
                if node.count <= LEAF_STARS {
                    self.leaves.push(index, L::bits(opens));
                    terms = L::select_word(opens, L::add_words(terms, L::splat_word(node.count)), terms);
                }
                index += 1;
            }
        });
        self.whole.pad();
        self.leaves.pad();
    }

    pub fn list_terms<L: Lanes>(&self, tree: &StarTree, lane: usize, terms: &mut Terms) {
        terms.stars.clear();
        if tree.nodes.is_empty() {
            terms.stars.extend_from_slice(&tree.stars);
        }
        vectorized!(L, {
            self.leaves.of_lane::<L>(lane, &mut terms.nodes);
            for leaf in terms.nodes.iter().map(|node| &tree.nodes[*node as usize]) {
                terms.stars.extend_from_slice(&tree.stars[leaf.first as usize..][..leaf.count as usize]);
            }
            self.whole.of_lane::<L>(lane, &mut terms.nodes);
        });
    }
}
