//! Nearest-first traversal of a complete BVH4. The query BVH and meshes are both such trees.

use glam::{Vec3, Vec4};

use crate::geometry::{Prepared, vector_of};
use crate::physics::{self, HUGE};

/// The AABBs of a node's four children, by axis.
#[derive(Clone, Copy)]
pub struct Bvh4Node {
    low: [Vec4; 3],
    high: [Vec4; 3],
}

/// An empty AABB: it overlaps nothing, and leaves a union as it is.
pub const EMPTY_AABB: [Vec3; 2] = [Vec3::splat(HUGE), Vec3::splat(-HUGE)];

/// An AABB made a little larger, so that rounding cannot hide what the exact tests would find.
pub fn padded([low, high]: [Vec3; 2]) -> [Vec3; 2] {
    let pad = 2e-4 + 2e-6 * low.abs().max(high.abs()).max_element();
    [low - pad, high + pad]
}

impl Bvh4Node {
    pub const EMPTY: Self = Self { low: [Vec4::splat(HUGE); 3], high: [Vec4::splat(-HUGE); 3] };

    #[inline]
    pub fn set(&mut self, child: usize, [low, high]: [Vec3; 2]) {
        for axis in 0..3 {
            (self.low[axis][child], self.high[axis][child]) = (low[axis], high[axis]);
        }
    }

    pub fn union(&self) -> [Vec3; 2] {
        [self.low.map(Vec4::min_element).into(), self.high.map(Vec4::max_element).into()]
    }
}

pub trait Probe {
    /// A lower bound on the probe's distance to each child's AABB; infinite if it never gets there.
    fn distances(&self, node: &Bvh4Node) -> Vec4;
}

/// An AABB swept along a line, for slab tests against four AABBs at once.
pub struct SweptAabb4 {
    /// By axis, the AABB's leading and its trailing side.
    sides: [[Vec4; 2]; 3],
    rates: [Vec4; 3],
    backward: [bool; 3],
}

impl SweptAabb4 {
    #[inline]
    pub fn new(origin: Vec3, reach: Vec3, direction: Vec3) -> Self {
        let reach = reach + 2e-6 * origin.abs().max_element();
        let signs = Vec3::select(direction.cmplt(Vec3::ZERO), Vec3::NEG_ONE, Vec3::ONE);
        let rates = signs / direction.abs().max(Vec3::splat(1e-20));
        let ahead = reach * signs;
        Self {
            sides: [0, 1, 2]
                .map(|axis| [Vec4::splat(origin[axis] + ahead[axis]), Vec4::splat(origin[axis] - ahead[axis])]),
            rates: rates.to_array().map(Vec4::splat),
            backward: signs.to_array().map(|sign| sign < 0.0),
        }
    }
}

impl Probe for SweptAabb4 {
    #[inline(always)]
    fn distances(&self, node: &Bvh4Node) -> Vec4 {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::splat(HUGE));
        for axis in 0..3 {
            let (near, far) = if self.backward[axis] { (&node.high, &node.low) } else { (&node.low, &node.high) };
            entry = entry.max((near[axis] - self.sides[axis][0]) * self.rates[axis]);
            exit = exit.min((far[axis] - self.sides[axis][1]) * self.rates[axis]);
        }
        Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
    }
}

/// A point, from which distances go in any direction.
impl Probe for Vec3 {
    fn distances(&self, node: &Bvh4Node) -> Vec4 {
        let gaps =
            [0, 1, 2].map(|axis| (node.low[axis] - self[axis]).max(self[axis] - node.high[axis]).max(Vec4::ZERO));
        (gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2]).map(f32::sqrt) * (1.0 - 1e-6)
    }
}

pub trait Tree {
    /// The level of the root. The leaves are level 0.
    fn top(&self) -> u32;
    fn node(&self, level: u32, index: u32) -> Bvh4Node;

    /// Visits each leaf within `limit`, which a visit may lower. Returns the limit as they leave it.
    #[inline(always)]
    fn search(&self, probe: &impl Probe, mut limit: f32, mut visit: impl FnMut(u32, &mut f32)) -> f32 {
        const LEVEL_BITS: u32 = 4;
        // The stack holds up to three siblings for each level.
        let (mut stack, mut count) = ([(0.0, 0); 48], 0);
        let (mut level, mut index) = (self.top(), 0);
        loop {
            let mut nearest = None;
            if level == 0 {
                visit(index, &mut limit);
            } else {
                let distances = probe.distances(&self.node(level, index));
                for child in crate::simd::each_lane(distances.cmple(Vec4::splat(limit)).bitmask()) {
                    let mut entry = (distances[child], (4 * index + child as u32) << LEVEL_BITS | (level - 1));
                    let Some(best) = &mut nearest else {
                        nearest = Some(entry);
                        continue;
                    };
                    if entry.0 < best.0 {
                        std::mem::swap(best, &mut entry);
                    }
                    stack[count] = entry;
                    count += 1;
                }
            }
            while nearest.is_none() && count > 0 {
                count -= 1;
                nearest = Some(stack[count]).filter(|(distance, _)| *distance <= limit);
            }
            let Some((_, next)) = nearest else { return limit };
            (level, index) = (next % (1 << LEVEL_BITS), next >> LEVEL_BITS);
        }
    }
}

/// A mesh, in its own frame.
impl Tree for Prepared {
    fn top(&self) -> u32 {
        self.quadwords[0][1]
    }

    #[inline]
    fn node(&self, level: u32, index: u32) -> Bvh4Node {
        let children = (self.triangle_count() - 1) >> (2 * (level - 1));
        let mut node = Bvh4Node::EMPTY;
        let quadwords = &self.original().quadwords;
        let point = |quadword: u32| vector_of(&quadwords[quadword as usize]);
        for child in (4 * index..=children).take(4) {
            let corners = if level == 1 {
                let [a, b, c] = [0, 1, 2].map(|corner| point(physics::MESH_HEADER_QUADWORDS + 3 * child + corner));
                [a.min(b).min(c), a.max(b).max(c)]
            } else {
                let quadword = physics::mesh_level_start(quadwords, self.shape.word(), level - 1) + 2 * child;
                [point(quadword), point(quadword + 1)]
            };
            let scaled = |[low, high]: [Vec3; 2]| [low.min(high), low.max(high)];
            let corners =
                self.source.as_ref().map_or(corners, |(_, scale)| scaled(corners.map(|corner| corner * *scale)));
            node.set(child as usize % 4, corners);
        }
        node
    }
}
