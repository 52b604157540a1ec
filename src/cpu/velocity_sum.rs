//! Sums of changes of velocity in the GPU's 32.32 fixed point, which makes their order irrelevant.

use crate::physics::{self, SolverBody, Velocity};
use crate::simd::{Lanes, Scalar};

/// One, in fixed point.
const UNIT: f32 = 4_294_967_296.0;

#[derive(Clone, Copy, Default)]
pub struct VelocitySum([[i64; 3]; 2]);

impl VelocitySum {
    #[inline]
    pub fn add(&mut self, change: &Velocity) {
        for (sum, value) in self.0.as_flattened_mut().iter_mut().zip([change.linear, change.angular].as_flattened()) {
            *sum = sum.wrapping_add((value * UNIT) as i64);
        }
    }

    /// Returns all that was added, and leaves zero.
    #[inline]
    pub fn take(&mut self) -> Velocity {
        let as_float = |sum: i64| physics::from_fixed_point::<Scalar>((sum >> 32) as u32, sum as u32);
        let [linear, angular] = std::mem::take(&mut self.0).map(|sums| sums.map(as_float));
        physics::velocity_of(linear, angular)
    }
}

/// What a sum of this one change comes to: the change, rounded toward zero to whole steps of the fixed point.
#[inline(always)]
pub fn summed_alone<L: Lanes>(change: &Velocity<L>) -> Velocity<L> {
    let mut sum = *change;
    for value in sum.linear.iter_mut().chain(&mut sum.angular) {
        let steps = L::mul(L::abs(*value), L::splat(UNIT));
        // Any larger float is whole.
        let whole = L::splat(8_388_608.0);
        let size = L::mul(L::to_float(L::truncate(L::exact_min(steps, whole))), L::splat(1.0 / UNIT));
        let rounded = L::select(L::less(*value, L::splat(0.0)), L::sub(L::splat(0.0), size), size);
        *value = L::select(L::less(steps, whole), rounded, *value);
    }
    sum
}

/// A sum for each of some bodies.
#[derive(Default)]
pub struct BodySums {
    by_slot: Vec<VelocitySum>,
    /// Those that may not be zero, some more than once.
    slots: Vec<u32>,
}

impl BodySums {
    pub fn add(&mut self, body: u32, change: &Velocity) {
        self.by_slot.resize(self.by_slot.len().max(body as usize + 1), VelocitySum::default());
        self.by_slot[body as usize].add(change);
        if self.slots.last() != Some(&body) {
            self.slots.push(body);
        }
    }

    /// Adds each sum to its body's velocity, and leaves zeros.
    pub fn merge(&mut self, bodies: &mut [SolverBody]) {
        for slot in self.slots.drain(..).map(|slot| slot as usize) {
            bodies[slot].velocity = physics::changed_by(&bodies[slot].velocity, &self.by_slot[slot].take());
        }
    }
}
