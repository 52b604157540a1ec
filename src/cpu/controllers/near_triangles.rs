//! The triangles about a wheel, which are kept from step to step. They change no result.

use bytemuck::Zeroable;
use glam::Vec3;

use super::meshes::list_near;
use crate::physics::{self, MeshNode, ProbePath, Quadword};
use crate::simd::{Lanes, each_lane, first_lanes, insert, lane_words, prefetch, splat, words_from};

const MOST_KEPT: usize = 48;
/// The steps of a wheel's travel that a list is made to last, and the most that this may be in the probe's lengths.
const LEAD_STEPS: f32 = 20.0;
const MOST_LEAD: f32 = 2.5;
/// The room on every side, in the same lengths.
const MARGIN: f32 = 0.35;
/// The steps for which a wheel does without, after it has found too many.
const PAUSE: u32 = 30;

/// A triangle in each lane.
struct Group<L: Lanes> {
    aabbs: MeshNode<L>,
    indices: L::U,
}

/// All of a mesh's triangles that are near a path, in their order.
pub struct NearTriangles<L: Lanes> {
    path: ProbePath,
    shape: u32,
    pause: u32,
    groups: Vec<Group<L>>,
    count: usize,
}

impl<L: Lanes> NearTriangles<L> {
    pub fn none() -> Self {
        Self { path: Zeroable::zeroed(), shape: 0, pause: 0, groups: Vec::new(), count: 0 }
    }

    /// Makes this hold every triangle near a path, unless there are too many. `travel` is the wheel's in a step.
    #[inline(always)]
    pub fn cover(
        &mut self,
        geometry: &[Quadword],
        shape: u32,
        path: &ProbePath,
        travel: impl FnOnce() -> Vec3,
    ) -> bool {
        let own = &self.path;
        let holds = (0..3).all(|axis| own.low[axis] <= path.low[axis] && path.high[axis] <= own.high[axis]);
        (holds && path.reach <= own.reach && shape == self.shape) || self.renew(geometry, shape, path, travel())
    }

    #[inline(never)]
    fn renew(&mut self, geometry: &[Quadword], shape: u32, path: &ProbePath, travel: Vec3) -> bool {
        if self.pause > 0 {
            self.pause -= 1;
            return false;
        }
        let (low, high) = (Vec3::from(path.low), Vec3::from(path.high));
        let length = (high - low).max_element();
        let lead = (travel * LEAD_STEPS).clamp_length_max(MOST_LEAD * length);
        let path = ProbePath {
            low: (low + lead.min(Vec3::ZERO) - MARGIN * length).into(),
            high: (high + lead.max(Vec3::ZERO) + MARGIN * length).into(),
            reach: path.reach,
        };
        let mut room = [0; MOST_KEPT];
        let Some(listed) = list_near(geometry, shape, &path, &mut room) else {
            self.pause = PAUSE;
            return false;
        };
        (self.path, self.shape, self.count) = (path, shape, listed.len());
        self.groups.clear();
        self.groups.extend(listed.chunks(L::WIDTH).map(|indices| {
            let mut aabbs = Zeroable::zeroed();
            for (lane, index) in indices.iter().enumerate() {
                insert::<L, MeshNode>(&mut aabbs, lane, &physics::mesh_node(geometry, shape, 0, *index));
            }
            Group { aabbs, indices: words_from::<L>(|lane| indices.get(lane).copied().unwrap_or(0)) }
        }));
        true
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.groups.iter().for_each(|group| prefetch(group));
    }

    /// Offers the triangles that are near a path which this covers, in their order.
    #[inline(always)]
    pub fn for_each_near(&self, path: &ProbePath, mut offer: impl FnMut(u32)) {
        let path = splat::<L, _>(path);
        for (number, Group { aabbs, indices }) in self.groups.iter().enumerate() {
            let near = first_lanes::<L>(self.count - number * L::WIDTH) & L::bits(physics::is_near_path(&path, aabbs));
            each_lane(near).for_each(|lane| offer(lane_words::<L>(indices)[lane]));
        }
    }
}
