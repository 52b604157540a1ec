//! Statistics over all bodies, summed in the order of `shaders/frame/tally.comp`.

use bytemuck::Zeroable;

use super::Scene;
use crate::physics::{self, Tally};
use crate::simd::Scalar;

const GROUP: usize = physics::GROUP_SIZE as usize;

pub fn tally(scene: &Scene) -> Tally {
    let of_body =
        |slot| physics::tally_of::<Scalar>(&scene.poses[slot], &scene.velocities[slot], &scene.properties[slot]);
    let mut level = reduce(scene.poses.len(), of_body);
    while level.len() > 1 {
        level = reduce(level.len(), |index| level[index]);
    }
    level.pop().unwrap_or_else(Tally::zeroed)
}

fn reduce(count: usize, input: impl Fn(usize) -> Tally) -> Vec<Tally> {
    let of_group = |first: usize| {
        let mut group: [Tally; GROUP] =
            std::array::from_fn(|i| if first + i < count { input(first + i) } else { Tally::zeroed() });
        for stride in (0..GROUP.ilog2()).rev().map(|power| 1 << power) {
            for i in 0..stride {
                group[i] = physics::combined::<Scalar>(&group[i], &group[i + stride]);
            }
        }
        group[0]
    };
    (0..count).step_by(GROUP).map(of_group).collect()
}
