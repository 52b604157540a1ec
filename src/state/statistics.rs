//! Statistics over all bodies, summed in the order of `sum_statistics.comp`.

use bytemuck::Zeroable;

use crate::physics::{self, Scene, Statistics};
use crate::simd::Scalar;

const GROUP: usize = physics::GROUP_SIZE as usize;

/// Totals over a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of bodies of every kind.
    pub bodies: usize,
    /// The number of dynamic and kinematic bodies that are not asleep.
    pub awake_bodies: usize,
    /// The number of pairs of colliders that touched in the last step.
    pub contacts: usize,
    /// The kinetic energy of the dynamic bodies, rotation included, in joules.
    pub kinetic_energy: f64,
    /// The speed of the fastest body's centre of mass, in m/s.
    pub max_speed: f32,
}

impl Stats {
    pub(crate) fn with_motion(self, statistics: Statistics) -> Self {
        Self {
            awake_bodies: statistics.awake as usize,
            kinetic_energy: statistics.kinetic_energy.into(),
            max_speed: statistics.top_speed_squared.sqrt(),
            ..self
        }
    }
}

pub fn statistics(scene: &Scene) -> Statistics {
    let of_body = |slot| {
        physics::statistics_of::<Scalar>(&scene.poses[slot], &scene.velocities[slot], &scene.body_properties[slot])
    };
    let mut level = reduce(scene.poses.len(), of_body);
    while level.len() > 1 {
        level = reduce(level.len(), |index| level[index]);
    }
    level.pop().unwrap_or_else(Statistics::zeroed)
}

fn reduce(count: usize, input: impl Fn(usize) -> Statistics) -> Vec<Statistics> {
    let of_group = |first: usize| {
        let mut group: [Statistics; GROUP] =
            std::array::from_fn(|i| if first + i < count { input(first + i) } else { Statistics::zeroed() });
        for stride in (0..GROUP.ilog2()).rev().map(|power| 1 << power) {
            for i in 0..stride {
                group[i] = physics::combined::<Scalar>(&group[i], &group[i + stride]);
            }
        }
        group[0]
    };
    (0..count).step_by(GROUP).map(of_group).collect()
}
