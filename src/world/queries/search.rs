//! Searching a complete four-way tree of boxes, nearest first. Both the survey and meshes are such trees.

use glam::{Vec3, Vec4};

use crate::geometry::Prepared;
use crate::physics::{self, HUGE};

/// The boxes of a node's four children, by axis.
#[derive(Clone, Copy)]
pub struct Quad {
    low: [Vec4; 3],
    high: [Vec4; 3],
}

/// Meets nothing, and leaves a union as it is.
pub const VOID: [Vec3; 2] = [Vec3::splat(HUGE), Vec3::splat(-HUGE)];

/// A little larger, so that rounding cannot hide what the exact tests would find.
pub fn padded([low, high]: [Vec3; 2]) -> [Vec3; 2] {
    let pad = 2e-4 + 2e-6 * low.abs().max(high.abs()).max_element();
    [low - pad, high + pad]
}

impl Quad {
    pub const EMPTY: Self = Self { low: [Vec4::splat(HUGE); 3], high: [Vec4::splat(-HUGE); 3] };

    pub fn of(only: [Vec3; 2]) -> Self {
        let mut quad = Self::EMPTY;
        quad.set(0, only);
        quad
    }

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
    /// How far it must go to reach each box at the least; infinite if it never does.
    fn distances(&self, quad: &Quad) -> Vec4;
}

/// A box that moves along a line.
pub struct Beam {
    /// By axis, its leading and its trailing side.
    sides: [[Vec4; 2]; 3],
    rates: [Vec4; 3],
    backward: [bool; 3],
}

impl Beam {
    #[inline]
    pub fn new(origin: Vec3, reach: Vec3, direction: Vec3) -> Self {
        let reach = reach + 2e-6 * origin.abs().max_element();
        let signs = Vec3::select(direction.cmplt(Vec3::ZERO), Vec3::NEG_ONE, Vec3::ONE);
        let (rates, ahead) = (signs / direction.abs().max(Vec3::splat(1e-20)), reach * signs);
        Self {
            sides: [0, 1, 2]
                .map(|axis| [Vec4::splat(origin[axis] + ahead[axis]), Vec4::splat(origin[axis] - ahead[axis])]),
            rates: rates.to_array().map(Vec4::splat),
            backward: signs.to_array().map(|sign| sign < 0.0),
        }
    }
}

impl Probe for Beam {
    #[inline(always)]
    fn distances(&self, quad: &Quad) -> Vec4 {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::splat(HUGE));
        for axis in 0..3 {
            let (near, far) = if self.backward[axis] { (&quad.high, &quad.low) } else { (&quad.low, &quad.high) };
            entry = entry.max((near[axis] - self.sides[axis][0]) * self.rates[axis]);
            exit = exit.min((far[axis] - self.sides[axis][1]) * self.rates[axis]);
        }
        Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
    }
}

/// A point, from which distances go in any direction.
impl Probe for Vec3 {
    fn distances(&self, quad: &Quad) -> Vec4 {
        let gaps =
            [0, 1, 2].map(|axis| (quad.low[axis] - self[axis]).max(self[axis] - quad.high[axis]).max(Vec4::ZERO));
        (gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2]).map(f32::sqrt) * (1.0 - 1e-6)
    }
}

pub trait Tree {
    /// The level of the root. The leaves are level 0.
    fn top(&self) -> u32;
    fn quad(&self, level: u32, node: u32) -> Quad;

    /// Visits each leaf within `limit`, which a visit may lower.
    #[inline(always)]
    fn search(&self, probe: &impl Probe, mut limit: f32, mut visit: impl FnMut(u32, &mut f32)) {
        const LEVEL_BITS: u32 = 4;
        // Three siblings wait at each level.
        let (mut waiting, mut count) = ([(0.0, 0); 48], 0);
        let (mut level, mut node) = (self.top(), 0);
        loop {
            let mut nearest = None;
            if level == 0 {
                visit(node, &mut limit);
            } else {
                let distances = probe.distances(&self.quad(level, node));
                for child in crate::simd::each_lane(distances.cmple(Vec4::splat(limit)).bitmask()) {
                    let mut entry = (distances[child], (4 * node + child as u32) << LEVEL_BITS | (level - 1));
                    let Some(best) = &mut nearest else {
                        nearest = Some(entry);
                        continue;
                    };
                    if entry.0 < best.0 {
                        std::mem::swap(best, &mut entry);
                    }
                    waiting[count] = entry;
                    count += 1;
                }
            }
            while nearest.is_none() && count > 0 {
                count -= 1;
                nearest = Some(waiting[count]).filter(|(distance, _)| *distance <= limit);
            }
            let Some((_, next)) = nearest else { return };
            (level, node) = (next % (1 << LEVEL_BITS), next >> LEVEL_BITS);
        }
    }
}

/// A mesh, in its own frame.
impl Tree for Prepared {
    fn top(&self) -> u32 {
        self.rows[0][1]
    }

    #[inline]
    fn quad(&self, level: u32, node: u32) -> Quad {
        let children = (self.triangle_count() - 1) >> (2 * (level - 1));
        let mut quad = Quad::EMPTY;
        let point = |row: u32| Vec3::from_slice(&self.rows[row as usize].map(f32::from_bits));
        for child in (4 * node..=children).take(4) {
            let corners = if level == 1 {
                let [a, b, c] = [0, 1, 2].map(|corner| point(physics::MESH_HEADER_ROWS + 3 * child + corner));
                [a.min(b).min(c), a.max(b).max(c)]
            } else {
                let row = physics::mesh_level_start(&self.rows, self.shape, level - 1) + 2 * child;
                [point(row), point(row + 1)]
            };
            quad.set(child as usize % 4, corners);
        }
        quad
    }
}
