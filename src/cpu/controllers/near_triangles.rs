//! The triangles about a wheel in each lane, which are kept from step to step. They go by the place alone, whichever
//! wheel is there, and change no result.

use bytemuck::Zeroable;
use glam::Vec3;

use super::meshes::list_near;
use crate::physics::{self, Axes, ProbePath, Quadword};
use crate::simd::{Lanes, MAX_WIDTH, Scalar, each_lane, extract, insert, lane_of, set_lane};

const MOST_KEPT: usize = 48;
/// The steps of a wheel's travel that a list is made to last, and the most that this may be in the probe's lengths.
const LEAD_STEPS: f32 = 24.0;
const MOST_LEAD: f32 = 2.5;
/// The room on every side, in the same lengths.
const MARGIN: f32 = 0.2;
/// The steps for which a lane does without, after it has found too many.
const PAUSE: u8 = 30;

/// The next triangle of each of some lanes.
pub struct Round<L: Lanes> {
    pub lanes: u32,
    pub indices: L::U,
    pub corners: Axes<L>,
    pub front: [L::F; 3],
}

/// For each lane, all of a mesh's triangles that are near a path, in their order.
pub struct NearTriangles<L: Lanes> {
    paths: ProbePath<L>,
    shapes: L::U,
    pauses: [u8; MAX_WIDTH],
    rounds: Vec<Round<L>>,
}

impl<L: Lanes> NearTriangles<L> {
    pub fn none() -> Self {
        let (paths, shapes, pauses) = Zeroable::zeroed();
        Self { paths, shapes, pauses, rounds: Vec::new() }
    }

    pub fn rounds(&self) -> &[Round<L>] {
        &self.rounds
    }

    /// Has some lanes hold every triangle near their paths, and returns those that do: the others have too many.
    /// `travel` is a lane's in a step.
    #[inline(always)]
    pub fn cover(
        &mut self,
        geometry: &[Quadword],
        mut lanes: u32,
        shapes: L::U,
        paths: &ProbePath<L>,
        travel: impl Fn(usize) -> Vec3,
    ) -> u32 {
        let own = &self.paths;
        let mut holds = L::and(L::equal_words(shapes, self.shapes), L::at_most(paths.reach, own.reach));
        for axis in 0..3 {
            holds = L::and(holds, L::at_most(own.low[axis], paths.low[axis]));
            holds = L::and(holds, L::at_most(paths.high[axis], own.high[axis]));
        }
        for lane in each_lane(lanes & !L::bits(holds)) {
            let path = widened(&extract::<L, ProbePath>(paths, lane), travel(lane));
            if !self.renew(geometry, lane, lane_of::<L, _, u32>(&shapes, lane), &path) {
                lanes &= !(1 << lane);
            }
        }
        lanes
    }

    #[inline(never)]
    fn renew(&mut self, geometry: &[Quadword], lane: usize, shape: u32, path: &ProbePath) -> bool {
        if self.pauses[lane] > 0 {
            self.pauses[lane] -= 1;
            return false;
        }
        let mut room = [0; MOST_KEPT];
        let Some(listed) = list_near(geometry, shape, path, &mut room) else {
            self.pauses[lane] = PAUSE;
            return false;
        };
        insert::<L, ProbePath>(&mut self.paths, lane, path);
        set_lane::<L, _, _>(&mut self.shapes, lane, &shape);
        self.rounds.iter_mut().for_each(|round| round.lanes &= !(1 << lane));
        let others = self.rounds.iter().take_while(|round| round.lanes != 0).count();
        self.rounds.resize_with(others.max(listed.len()), || {
            let (indices, corners, front) = Zeroable::zeroed();
            Round { lanes: 0, indices, corners, front }
        });
        for (round, index) in self.rounds.iter_mut().zip(listed) {
            let corners = physics::triangle_of(geometry, shape, *index).corners;
            round.lanes |= 1 << lane;
            set_lane::<L, _, _>(&mut round.indices, lane, index);
            insert::<L, Axes>(&mut round.corners, lane, &corners);
            set_lane::<L, _, _>(&mut round.front, lane, &physics::sliver_normal::<Scalar>(&corners));
        }
        true
    }
}

/// A path with room for a wheel's next steps.
fn widened(path: &ProbePath, travel: Vec3) -> ProbePath {
    let (low, high) = (Vec3::from(path.low), Vec3::from(path.high));
    let length = (high - low).max_element();
    let lead = (travel * LEAD_STEPS).clamp_length_max(MOST_LEAD * length);
    ProbePath {
        low: (low + lead.min(Vec3::ZERO) - MARGIN * length).into(),
        high: (high + lead.max(Vec3::ZERO) + MARGIN * length).into(),
        reach: path.reach,
    }
}
