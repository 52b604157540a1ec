//! Constraints of the overflow colour. Each writes its change to a body into an entry of its own, and
//! the entries are then summed in the GPU's fixed point, which makes their order irrelevant.

use std::ops::Range;

use bytemuck::Zeroable;

use super::colouring::is_dynamic;
use super::strain::LEVELS;
use crate::cpu::velocity_sum::VelocitySum;
use crate::physics::{self, Contact, Pose, SolverBody, Velocity};
use crate::simd::Disjoint;

pub const BODIES_PER_TASK: usize = 128;

#[derive(Default)]
pub struct Overflow {
    /// For each body slot, how many overflow constraints share the body.
    pub shares: Vec<u32>,
    /// For each overflow constraint, its two entries. Entry 0 stands for a body that is not dynamic.
    pub entries: Vec<[u32; 2]>,
    /// Each body with its entries, by level, and the first of each level.
    bodies: Vec<(u32, Range<usize>)>,
    level_starts: [usize; LEVELS + 1],
    cursors: Vec<u32>,
}

impl Overflow {
    /// Assigns the entries, grouped by body, and sizes `changes` to match. `level_of` gives a body's level.
    pub fn arrange(
        &mut self,
        contacts: impl Iterator<Item = Contact>,
        poses: &[Pose],
        level_of: impl Fn(u32) -> usize,
        changes: &mut Vec<Velocity>,
    ) {
        self.bodies.drain(..).for_each(|(body, _)| self.shares[body as usize] = 0);
        self.shares.resize(poses.len(), 0);
        self.cursors.resize(poses.len(), 0);
        self.entries.clear();
        self.entries.extend(contacts.map(|contact| [contact.body_a, contact.body_b]));
        for &body in self.entries.as_flattened().iter().filter(|body| is_dynamic(poses, **body)) {
            if self.shares[body as usize] == 0 {
                self.bodies.push((body, 0..0));
            }
            self.shares[body as usize] += 1;
        }

        self.bodies.sort_by_cached_key(|(body, _)| level_of(*body));
        self.level_starts =
            std::array::from_fn(|level| self.bodies.partition_point(|(body, _)| level_of(*body) < level));
        let mut next = 1;
        for (body, entries) in &mut self.bodies {
            self.cursors[*body as usize] = next as u32;
            *entries = next..next + self.shares[*body as usize] as usize;
            next = entries.end;
        }
        changes.resize(next, Velocity::zeroed());
        for side in self.entries.as_flattened_mut() {
            let body = *side as usize;
            *side = if self.shares[body] == 0 { 0 } else { self.cursors[body] };
            self.cursors[body] = *side + 1;
        }
    }

    fn bodies(&self, level: usize) -> &[(u32, Range<usize>)] {
        &self.bodies[self.level_starts[level]..self.level_starts[level + 1]]
    }

    pub fn tasks(&self, level: usize) -> usize {
        self.bodies(level).len().div_ceil(BODIES_PER_TASK)
    }

    /// Adds the summed changes to one task's bodies. Each body is listed once, which keeps the tasks' writes apart.
    pub fn merge(&self, level: usize, task: usize, changes: &Disjoint<Velocity>, solver: &Disjoint<SolverBody>) {
        for (slot, entries) in self.bodies(level)[task * BODIES_PER_TASK..].iter().take(BODIES_PER_TASK) {
            let mut sum = VelocitySum::default();
            changes[entries.clone()].iter().for_each(|change| sum.add(&change.get()));
            let mut body = solver[*slot as usize].get();
            body.velocity = physics::changed_by(&body.velocity, &sum.take());
            solver[*slot as usize].set(body);
        }
    }
}
