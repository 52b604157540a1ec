//! The colliders near a group's paths. Particles that lie together share one search of the BVHs, and each then tests
//! what that found against its own path.

use glam::Vec3;

use super::hooks::ColliderSearch;
use crate::physics::{self, Aabb};
use crate::simd::{Lanes, Scalar, each_lane, lane_of, splat};

/// In their own spacings. Particles share a search while their AABB is no wider than this.
const WIDEST_SEARCH: f32 = 24.0;

/// A ball's straight path in each lane.
#[derive(Clone, Copy)]
pub struct Paths<L: Lanes> {
    pub start: [L::F; 3],
    pub travel: [L::F; 3],
    pub radius: L::F,
    pub spacing: L::F,
}

impl<L: Lanes> Paths<L> {
    /// The low and the high corners of boxes that hold them.
    #[inline(always)]
    pub fn corners(&self) -> [[L::F; 3]; 2] {
        let mut corners = [self.start; 2];
        for (axis, (start, travel)) in self.start.into_iter().zip(self.travel).enumerate() {
            // It allows for rounding.
            let size = L::add(L::abs(start), L::abs(travel));
            let margin = L::add(L::mul(L::splat(1.01), self.radius), L::mul(L::splat(1e-6), size));
            corners[0][axis] = L::sub(L::exact_min(start, L::add(start, travel)), margin);
            corners[1][axis] = L::add(L::exact_max(start, L::add(start, travel)), margin);
        }
        corners
    }
}

#[derive(Default)]
pub struct Near {
    /// Colliders, each with a bit for the lanes that it is in the way of.
    colliders: Vec<(u32, u32)>,
    /// The lanes that have any.
    pub lanes: u32,
}

impl Near {
    /// Looks along the paths of these lanes.
    #[inline(always)]
    pub fn search<L: Lanes>(&mut self, trees: &dyn ColliderSearch, paths: &Paths<L>, lanes: u32) {
        self.colliders.clear();
        self.lanes = 0;
        let fat_aabbs = trees.fat_aabbs();
        if fat_aabbs.is_empty() {
            return;
        }
        let corners = paths.corners();
        let corners_of = |lane| lane_of::<L, _, [[f32; 3]; 2]>(&corners, lane).map(Vec3::from);
        let mut left = lanes;
        while let Some(first) = each_lane(left).next() {
            let widest = WIDEST_SEARCH * lane_of::<L, _, f32>(&paths.spacing, first);
            let ([mut low, mut high], mut sharers) = (corners_of(first), 1 << first);
            for lane in each_lane(left & !sharers) {
                let [next_low, next_high] = corners_of(lane);
                if (high.max(next_high) - low.min(next_low)).max_element() <= widest {
                    (low, high) = (low.min(next_low), high.max(next_high));
                    sharers |= 1 << lane;
                }
            }
            let aabb =
                physics::swept_aabb::<Scalar>((0.5 * (low + high)).into(), (0.5 * (high - low)).into(), [0.0; 3]);
            trees.search_along(&aabb, &mut |slot| self.colliders.push((slot, sharers)));
            left &= !sharers;
        }
        self.narrow(fat_aabbs, paths);
    }

    /// As `search`, but among these colliders alone.
    #[inline(always)]
    pub fn choose<L: Lanes>(&mut self, slots: &[u32], fat_aabbs: &[Aabb], paths: &Paths<L>, lanes: u32) {
        self.colliders.clear();
        self.colliders.extend(slots.iter().map(|slot| (*slot, lanes)));
        self.lanes = 0;
        self.narrow(fat_aabbs, paths);
    }

    #[inline(always)]
    fn narrow<L: Lanes>(&mut self, fat_aabbs: &[Aabb], paths: &Paths<L>) {
        if self.colliders.is_empty() {
            return;
        }
        let swept = physics::swept_aabb::<L>(paths.start, [paths.radius; 3], paths.travel);
        for (slot, lanes) in &mut self.colliders {
            let aabb = splat::<L, _>(&fat_aabbs[*slot as usize]);
            *lanes &= L::bits(physics::swept_aabb_overlaps(&swept, aabb.low, aabb.high));
            self.lanes |= *lanes;
        }
    }

    /// Keeps each collider for no more than the lanes that `kept` gives for its slot.
    #[inline(always)]
    pub fn keep(&mut self, kept: impl Fn(u32) -> u32) {
        self.lanes = 0;
        for (slot, lanes) in self.colliders.iter_mut().filter(|(_, lanes)| *lanes != 0) {
            *lanes &= kept(*slot);
            self.lanes |= *lanes;
        }
    }

    pub fn colliders(&self) -> impl Iterator<Item = (u32, u32)> {
        self.colliders.iter().copied()
    }

    pub fn colliders_of(&self, lane: usize) -> impl Iterator<Item = u32> {
        self.colliders().filter(move |(_, lanes)| lanes >> lane & 1 != 0).map(|(slot, _)| slot)
    }
}
