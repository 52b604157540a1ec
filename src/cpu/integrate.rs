//! The passes over bodies. A block owns a range of slots, which keeps its writes apart.

use std::mem::offset_of;

use bytemuck::Zeroable;

use crate::physics::{self, Drive, Load, Pose, Progress, Properties, SolverBody, Step, Velocity, Wrench};
use crate::simd::{Disjoint, Lanes, Rows, first_lanes, load_run, store_run, vectorized};

pub const BODIES_PER_BLOCK: usize = 256;
pub const VELOCITY: usize = offset_of!(SolverBody, velocity);

pub struct Bodies<'a> {
    pub poses: Disjoint<'a, Pose>,
    pub previous_poses: Disjoint<'a, Pose>,
    pub velocities: Disjoint<'a, Velocity>,
    pub lively: Disjoint<'a, bool>,
    pub properties: &'a [Properties],
    pub loads: &'a [Load],
    pub wrenches: &'a [Wrench],
    pub solver: Disjoint<'a, SolverBody>,
    pub travels: Disjoint<'a, Velocity>,
}

impl Bodies<'_> {
    #[inline(always)]
    fn load<L: Lanes>(&self, first: usize, pose: &Pose<L>) -> Load<L> {
        let wanted =
            physics::has_bits::<L>(pose.status, L::splat_word(physics::STATUS_LOADED | physics::STATUS_TARGETED));
        if L::any(wanted) { load_run::<L, Load>(&self.loads[first..]) } else { Zeroable::zeroed() }
    }

    #[inline(always)]
    fn wrench<L: Lanes>(&self, first: usize) -> Wrench<L> {
        let none = Wrench::zeroed();
        if first < self.wrenches.len() {
            Rows::<L, Wrench, _>::new(|lane| self.wrenches.get(first + lane).unwrap_or(&none)).load()
        } else {
            Zeroable::zeroed()
        }
    }
}

/// What only the body passes need, kept wide.
#[derive(Clone, Copy)]
struct Group<L: Lanes> {
    first_slot: usize,
    drive: Drive<L>,
    coasting: Velocity<L>,
    progress: Progress<L>,
}

pub struct BodyBlock<L: Lanes> {
    first_slot: usize,
    groups: Vec<Group<L>>,
}

impl<L: Lanes> BodyBlock<L> {
    pub fn new(index: usize) -> Self {
        Self { first_slot: index * BODIES_PER_BLOCK, groups: Vec::with_capacity(BODIES_PER_BLOCK / L::WIDTH) }
    }

    /// Each group with its first slot.
    fn groups(&mut self) -> impl Iterator<Item = (usize, &mut Group<L>)> {
        self.groups.iter_mut().map(|group| (group.first_slot, group))
    }

    /// Readies the bodies, and integrates their velocities for the first substep.
    pub fn begin(&mut self, bodies: &Bodies, step: &Step<L>) {
        self.groups.clear();
        let end = bodies.poses.len().min(self.first_slot + BODIES_PER_BLOCK);
        let is_lively =
            |slots: std::ops::Range<usize>| bodies.lively[slots].iter().fold(false, |any, each| any | each.get());
        if !is_lively(self.first_slot..end) {
            return;
        }
        vectorized!(L, {
            for first in (self.first_slot..end).step_by(L::WIDTH) {
                if !is_lively(first..end.min(first + L::WIDTH)) {
                    continue;
                }
                let pose = load_run::<L, Pose>(&bodies.poses[first..]);
                let properties = load_run::<L, Properties>(&bodies.properties[first..]);
                let load = bodies.load(first, &pose);
                let mobility = physics::mobility_of(&pose, &properties);
                let drive = physics::drive_of(step, &pose, &properties, &mobility, &load, &bodies.wrench(first));
                let progress = physics::no_progress(&pose, &properties);
                let velocity = load_run::<L, Velocity>(&bodies.velocities[first..]);
                let velocity = physics::entry_velocity(step, &pose, &velocity, &properties, &load);
                let velocity = physics::coasted(step, &velocity, &drive, &progress, &properties);
                store_run::<L, _>(&bodies.solver[first..], &SolverBody { velocity, mobility });
                self.groups.push(Group { first_slot: first, drive, coasting: velocity, progress });
            }
        });
    }

    pub fn integrate_velocities(&mut self, bodies: &Bodies, step: &Step<L>) {
        vectorized!(L, {
            for (first, group) in self.groups() {
                let rows = Rows::<L, SolverBody, _>::run(&bodies.solver[first..]);
                let mut velocity = rows.load_part::<Velocity>(VELOCITY);
                let gyroscopic = L::any(L::less_words(L::splat_word(0), group.progress.gyroscopic));
                let properties = if gyroscopic {
                    load_run::<L, Properties>(&bodies.properties[first..])
                } else {
                    Zeroable::zeroed()
                };
                physics::integrate_velocity(
                    step,
                    &mut velocity,
                    &mut group.coasting,
                    &group.drive,
                    &group.progress,
                    &properties,
                );
                rows.store_part::<Velocity>(VELOCITY, first_lanes::<L>(bodies.solver.len() - first), &velocity);
            }
        });
    }

    pub fn integrate_positions(&mut self, bodies: &Bodies, step: &Step<L>) {
        vectorized!(L, {
            for (first, group) in self.groups() {
                let velocity = load_run::<L, SolverBody>(&bodies.solver[first..]).velocity;
                store_run::<L, _>(
                    &bodies.travels[first..],
                    &physics::integrate_position(step, &velocity, &mut group.progress),
                );
            }
        });
    }

    pub fn finish(&mut self, bodies: &Bodies) {
        vectorized!(L, {
            for (first, group) in self.groups() {
                let pose = load_run::<L, Pose>(&bodies.poses[first..]);
                let properties = load_run::<L, Properties>(&bodies.properties[first..]);
                let (mut next, mut velocity) = (pose, load_run::<L, SolverBody>(&bodies.solver[first..]).velocity);
                physics::finish_body(
                    &mut next,
                    &mut velocity,
                    &properties,
                    &bodies.load(first, &pose),
                    &group.progress,
                );
                let stirred = L::bits(physics::is_stirring(&pose));
                for (lane, slot) in (first..bodies.poses.len()).take(L::WIDTH).enumerate() {
                    bodies.previous_poses[slot].set(bodies.poses[slot].get());
                    bodies.lively[slot].set(stirred >> lane & 1 != 0);
                }
                store_run::<L, _>(&bodies.poses[first..], &next);
                store_run::<L, _>(&bodies.velocities[first..], &velocity);
            }
        });
    }
}
