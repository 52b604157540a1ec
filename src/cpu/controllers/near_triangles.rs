//! The triangles about a wheel, which are kept from step to step. They change no result.

use bytemuck::Zeroable;
use glam::Vec3;

use super::meshes::list_near;
use crate::physics::{self, ProbePath, Quadword};
use crate::simd::{each_lane, prefetch};

const MOST_KEPT: usize = 48;
/// The steps of a wheel's travel that a list is made to last, and the most that this may be in the probe's lengths.
const LEAD_STEPS: f32 = 20.0;
const MOST_LEAD: f32 = 2.5;
/// The room on every side, in the same lengths.
const MARGIN: f32 = 0.35;
/// The steps for which a wheel does without, after it has found too many.
const PAUSE: u32 = 30;
const GROUP: usize = 8;

/// Some triangles' AABBs, axis by axis.
struct Group {
    lows: [[f32; GROUP]; 3],
    highs: [[f32; GROUP]; 3],
    indices: [u32; GROUP],
}

/// All of a mesh's triangles that are near a path, in their order.
pub struct NearTriangles {
    path: ProbePath,
    shape: u32,
    pause: u32,
    groups: Vec<Group>,
}

impl NearTriangles {
    pub fn none() -> Self {
        Self { path: Zeroable::zeroed(), shape: 0, pause: 0, groups: Vec::new() }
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
        (self.path, self.shape) = (path, shape);
        self.groups.clear();
        self.groups.extend(listed.chunks(GROUP).map(|indices| {
            let mut group = Group { lows: [[f32::MAX; GROUP]; 3], highs: [[f32::MIN; GROUP]; 3], indices: [0; GROUP] };
            for (place, index) in indices.iter().enumerate() {
                let node = physics::mesh_node(geometry, shape, 0, *index);
                (0..3).for_each(|axis| {
                    (group.lows[axis][place], group.highs[axis][place]) = (node.low[axis], node.high[axis])
                });
                group.indices[place] = *index;
            }
            group
        }));
        true
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.groups.iter().for_each(|group| prefetch(group));
    }

    /// Offers the triangles that may be near a path which this covers, in their order.
    #[inline(always)]
    pub fn for_each_near(&self, path: &ProbePath, mut offer: impl FnMut(u32)) {
        // It is a little more than `physics::is_near_path` could let through by rounding.
        let reach = 1.001 * path.reach * path.reach;
        for Group { lows, highs, indices } in &self.groups {
            let mut squares = [0.0f32; GROUP];
            for axis in 0..3 {
                for (place, square) in squares.iter_mut().enumerate() {
                    let [above, below] = [lows[axis][place] - path.high[axis], path.low[axis] - highs[axis][place]];
                    let apart = if above > below { above } else { below };
                    *square += if apart > 0.0 { apart * apart } else { 0.0 };
                }
            }
            let near = (0..GROUP).fold(0, |near, place| near | u32::from(squares[place] <= reach) << place);
            each_lane(near).for_each(|place| offer(indices[place]));
        }
    }
}
