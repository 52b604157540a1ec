//! Integration of velocities and positions. A block owns a range of slots, which keeps its writes apart.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::Zeroable;

use crate::physics::{
    self, BodyDelta, Gyration, Load, Pose, Properties, RUN, RunBits, SolverBody, SolverFrame, Status, Step,
    SubstepForces, Target, Velocity, Wrench,
};
use crate::simd::{
    Disjoint, LaneRefs, Lanes, each_lane, extract, first_lanes, insert, load_run, prefetch, prefetch_run, store_run,
    vectorized, words_from,
};

pub const BODIES_PER_BLOCK: usize = RUN;
/// In bodies.
const PREFETCH_DISTANCE: usize = 32;
pub const VELOCITY: usize = offset_of!(SolverBody, velocity);

pub struct Bodies<'a> {
    pub poses: Disjoint<'a, Pose>,
    pub previous_poses: Disjoint<'a, Pose>,
    pub long_step_poses: Disjoint<'a, Pose>,
    pub velocities: Disjoint<'a, Velocity>,
    /// By block.
    pub dirty: Disjoint<'a, RunBits>,
    pub properties: &'a [Properties],
    pub loads: Disjoint<'a, Load>,
    pub constant_loads: &'a [Wrench],
    /// What water adds in each substep, or nothing in a world without it.
    pub water_kicks: &'a [Velocity],
    pub wrenches: &'a [Wrench],
    /// Each awake body's `least_moment`, or nothing in a world without joints.
    pub least_moments: &'a [f32],
    /// Whether the world is too large for the processor's caches, so that prefetching pays.
    pub prefetches: bool,
    pub solver: Disjoint<'a, SolverBody>,
    pub travels: Disjoint<'a, Velocity>,
}

impl Bodies<'_> {
    /// All that a step does to bodies which are neither awake nor edited, but were in the last.
    fn put_to_rest(&self, slots: Range<usize>) {
        for slot in slots {
            self.previous_poses[slot].set(self.poses[slot].get());
            self.solver[slot].set(Zeroable::zeroed());
            self.travels[slot].set(Zeroable::zeroed());
        }
    }

    /// Starts to bring in a table's records for the group that comes a little after the one at `first`.
    #[inline(always)]
    fn look_ahead<L: Lanes, T>(&self, table: &[T], first: usize) {
        if self.prefetches {
            prefetch_run::<L, T>(table, first + PREFETCH_DISTANCE);
        }
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, first: usize, pose: &Pose<L>) -> Load<L> {
        let wanted = has_status(pose, Status::LOADED | Status::TARGETED);
        if L::any(wanted) { load_run::<L, Load>(&self.loads[first..]) } else { Zeroable::zeroed() }
    }

    #[inline(always)]
    fn least_moments<L: Lanes>(&self, first: usize) -> L::F {
        if self.least_moments.is_empty() {
            return L::splat(0.0);
        }
        L::from_bits(words_from::<L>(|lane| self.least_moments.get(first + lane).map_or(0, |least| least.to_bits())))
    }

    #[inline(always)]
    fn constant_load<L: Lanes>(&self, first: usize, pose: &Pose<L>) -> Wrench<L> {
        let wanted = L::any(has_status(pose, Status::PROPELLED));
        if wanted { load_run::<L, Wrench>(&self.constant_loads[first..]) } else { Zeroable::zeroed() }
    }

    /// Counts a stretch off the time that these lanes' bodies have to reach their targets.
    #[cold]
    fn spend_time(&self, first: usize, lanes: u32, step: &Step) {
        for load in each_lane(lanes).filter_map(|lane| self.loads.get(first + lane)) {
            let Load { wrench, target } = load.get();
            load.set(Load { wrench, target: Target { seconds: physics::seconds_left(step, &target), ..target } });
        }
    }

    #[inline(always)]
    fn wrench<L: Lanes>(&self, first: usize) -> Wrench<L> {
        let none = Wrench::zeroed();
        if first < self.wrenches.len() {
            LaneRefs::<L, Wrench, _>::new(|lane| self.wrenches.get(first + lane).unwrap_or(&none)).load()
        } else {
            Zeroable::zeroed()
        }
    }
}

/// The integrator's state for `L::WIDTH` consecutive bodies, kept in lanes between substeps.
#[derive(Clone, Copy)]
struct Group<L: Lanes> {
    first_slot: usize,
    motion: Motion<L>,
}

#[derive(Clone, Copy)]
pub struct Motion<L: Lanes> {
    pub forces: SubstepForces<L>,
    pub unconstrained: Velocity<L>,
    pub delta: BodyDelta<L>,
    pub frame: SolverFrame<L>,
}

impl<L: Lanes> Motion<L> {
    pub fn none() -> Self {
        let (forces, unconstrained, delta, frame) = Zeroable::zeroed();
        Self { forces, unconstrained, delta, frame }
    }

    fn copy_lane(&mut self, lane: usize, other: &Self, other_lane: usize) {
        insert::<L, _>(&mut self.forces, lane, &extract::<L, SubstepForces>(&other.forces, other_lane));
        insert::<L, _>(&mut self.unconstrained, lane, &extract::<L, Velocity>(&other.unconstrained, other_lane));
        insert::<L, _>(&mut self.delta, lane, &extract::<L, BodyDelta>(&other.delta, other_lane));
        insert::<L, _>(&mut self.frame, lane, &extract::<L, SolverFrame>(&other.frame, other_lane));
    }
}

#[inline(always)]
fn has_status<L: Lanes>(pose: &Pose<L>, any_of: Status) -> L::M {
    physics::has_bits::<L>(pose.status, L::splat_word(any_of.word()))
}

#[inline(always)]
fn has_gyration<L: Lanes>(delta: &BodyDelta<L>) -> bool {
    L::any(L::not(L::equal_words(delta.gyration, L::splat_word(Gyration::None.word()))))
}

pub struct BodyBlock<L: Lanes> {
    first_slot: usize,
    groups: Vec<Group<L>>,
}

impl<L: Lanes> BodyBlock<L> {
    pub fn new(index: usize) -> Self {
        Self { first_slot: index * BODIES_PER_BLOCK, groups: Vec::new() }
    }

    /// Each group with its first slot.
    #[inline(always)]
    fn groups(&mut self, bodies: &Bodies) -> impl Iterator<Item = (usize, &mut Motion<L>)> {
        let (ahead, prefetches) = (PREFETCH_DISTANCE.div_ceil(L::WIDTH), bodies.prefetches);
        if prefetches {
            self.groups.iter().take(ahead).for_each(|group| prefetch(group));
        }
        self.groups.iter_mut().map(move |group| {
            if prefetches {
                prefetch(std::ptr::from_mut(group).wrapping_add(ahead));
            }
            (group.first_slot, &mut group.motion)
        })
    }

    /// Prepares the solver bodies, and integrates their velocities for the first substep.
    pub fn begin(&mut self, bodies: &Bodies, step: &Step<L>) {
        self.groups.clear();
        let end = bodies.poses.len().min(self.first_slot + BODIES_PER_BLOCK);
        let dirty = bodies.dirty[self.first_slot / RUN].get();
        vectorized!(L, {
            for first in (self.first_slot..end).step_by(L::WIDTH) {
                if (dirty >> (first % RUN)) as u32 & first_lanes::<L>(L::WIDTH) == 0 {
                    continue;
                }
                let pose = load_run::<L, Pose>(&bodies.poses[first..]);
                let is_flagged = physics::has_bits::<L>(pose.status, L::splat_word(!Status::PERSISTENT.word()));
                if !L::any(L::or(physics::is_awake(&pose), is_flagged)) {
                    bodies.put_to_rest(first..end.min(first + L::WIDTH));
                    continue;
                }
                let properties = load_run::<L, Properties>(&bodies.properties[first..]);
                let load = bodies.load(first, &pose);
                let inverse_masses = physics::inverse_masses_of(&pose, &properties, bodies.least_moments::<L>(first));
                let constant = bodies.constant_load(first, &pose);
                let mut forces = physics::substep_forces_of(
                    step,
                    &pose,
                    &properties,
                    &inverse_masses,
                    &load,
                    &constant,
                    &bodies.wrench(first),
                );
                let delta = physics::no_delta(&pose, &properties);
                let velocity = load_run::<L, Velocity>(&bodies.velocities[first..]);
                let velocity = physics::entry_velocity(step, &pose, &velocity, &properties, &load);
                let mut velocity = physics::unconstrained_velocity(step, &velocity, &forces, &delta, &properties);
                if L::any(has_status(&pose, Status::BUOYED)) && first < bodies.water_kicks.len() {
                    physics::add_kick(
                        &load_run::<L, Velocity>(&bodies.water_kicks[first..]),
                        &mut forces,
                        &mut velocity,
                    );
                }
                store_run::<L, _>(&bodies.solver[first..], &SolverBody { velocity, inverse_masses });
                let frame = if has_gyration(&delta) {
                    physics::solver_frame_of(&pose, &properties)
                } else {
                    Zeroable::zeroed()
                };
                self.groups.push(Group {
                    first_slot: first,
                    motion: Motion { forces, unconstrained: velocity, delta, frame },
                });
            }
        });
    }

    pub fn integrate_velocities(&mut self, bodies: &Bodies, step: &Step<L>) {
        vectorized!(L, {
            for (first, group) in self.groups(bodies) {
                bodies.look_ahead::<L, _>(&bodies.solver, first);
                let solver_bodies = LaneRefs::<L, SolverBody, _>::run(&bodies.solver[first..]);
                let mut velocity = solver_bodies.load_part::<Velocity>(VELOCITY);
                let properties = if has_gyration(&group.delta) {
                    bodies.look_ahead::<L, _>(bodies.properties, first);
                    load_run::<L, Properties>(&bodies.properties[first..])
                } else {
                    Zeroable::zeroed()
                };
                physics::integrate_velocity(
                    step,
                    &mut velocity,
                    &mut group.unconstrained,
                    &group.forces,
                    &group.delta,
                    &properties,
                    group.frame.swing,
                );
                solver_bodies.store_part::<Velocity>(
                    VELOCITY,
                    first_lanes::<L>(bodies.solver.len() - first),
                    &velocity,
                );
            }
        });
    }

    /// Lends the unconstrained velocities to the impacts, in `travels`, which is free until the bodies move.
    pub fn lend_unconstrained(&mut self, bodies: &Bodies) {
        vectorized!(L, {
            for (first, group) in self.groups(bodies) {
                store_run::<L, _>(&bodies.travels[first..], &group.unconstrained);
            }
        });
    }

    /// The group of a body, if the step integrates it.
    fn group_of(&mut self, slot: usize) -> Option<&mut Motion<L>> {
        let index = self.groups.binary_search_by_key(&(slot - slot % L::WIDTH), |group| group.first_slot).ok()?;
        Some(&mut self.groups[index].motion)
    }

    /// Copies what is kept of a body into a lane of `copy`.
    pub fn copy_motion(&mut self, slot: usize, copy: &mut Motion<L>, lane: usize) {
        if let Some(own) = self.group_of(slot) {
            copy.copy_lane(lane, own, slot % L::WIDTH);
        }
    }

    pub fn replace_motion(&mut self, slot: usize, copy: &Motion<L>, lane: usize) {
        if let Some(own) = self.group_of(slot) {
            own.copy_lane(slot % L::WIDTH, copy, lane);
        }
    }

    /// What gravity and loads add to a body's linear velocity in each substep.
    pub fn linear_kick(&mut self, slot: usize) -> [f32; 3] {
        let kick_in = |group: &mut Motion<L>| extract::<L, SubstepForces>(&group.forces, slot % L::WIDTH).linear_kick;
        self.group_of(slot).map_or([0.0; 3], kick_in)
    }

    pub fn unconstrained_velocity(&mut self, slot: usize) -> Velocity {
        let in_lane = |group: &mut Motion<L>| extract::<L, Velocity>(&group.unconstrained, slot % L::WIDTH);
        self.group_of(slot).map_or(Zeroable::zeroed(), in_lane)
    }

    /// Changes a body's velocity in a way that no warm start repeats.
    pub fn strike(&mut self, slot: usize, body: &mut SolverBody, change: &Velocity) {
        body.velocity = physics::changed_by(&body.velocity, change);
        self.change_unconstrained(slot, change);
    }

    pub fn change_unconstrained(&mut self, slot: usize, change: &Velocity) {
        if let Some(Motion { unconstrained, .. }) = self.group_of(slot) {
            let lane = slot % L::WIDTH;
            insert::<L, _>(
                unconstrained,
                lane,
                &physics::changed_by(&extract::<L, Velocity>(unconstrained, lane), change),
            );
        }
    }

    pub fn integrate_positions(&mut self, bodies: &Bodies, step: &Step<L>) {
        vectorized!(L, {
            for (first, group) in self.groups(bodies) {
                bodies.look_ahead::<L, _>(&bodies.solver, first);
                let solver_bodies = LaneRefs::<L, SolverBody, _>::run(&bodies.solver[first..]);
                let mut velocity = solver_bodies.load_part::<Velocity>(VELOCITY);
                if has_gyration(&group.delta) {
                    physics::nutate_reactions(
                        step,
                        &mut velocity,
                        &mut group.unconstrained,
                        &group.delta,
                        &group.frame,
                    );
                    solver_bodies.store_part::<Velocity>(
                        VELOCITY,
                        first_lanes::<L>(bodies.solver.len() - first),
                        &velocity,
                    );
                }
                bodies.look_ahead::<L, _>(&bodies.travels, first);
                store_run::<L, _>(
                    &bodies.travels[first..],
                    &physics::integrate_position(step, &velocity, &mut group.delta, &mut group.frame),
                );
            }
        });
    }

    pub fn finish(&mut self, bodies: &Bodies, step: &Step<L>) {
        let mut dirty = 0;
        vectorized!(L, {
            for (first, group) in self.groups(bodies) {
                for poses in [&bodies.poses, &bodies.previous_poses] {
                    bodies.look_ahead::<L, _>(poses, first);
                }
                bodies.look_ahead::<L, _>(bodies.properties, first);
                bodies.look_ahead::<L, _>(&bodies.solver, first);
                bodies.look_ahead::<L, _>(&bodies.velocities, first);
                let pose = load_run::<L, Pose>(&bodies.poses[first..]);
                let properties = load_run::<L, Properties>(&bodies.properties[first..]);
                let mut next = pose;
                let mut velocity = load_run::<L, SolverBody>(&bodies.solver[first..]).velocity;
                let load = bodies.load(first, &pose);
                physics::finish_body(step, &mut next, &mut velocity, &properties, &load, &group.delta, &group.frame);
                if L::any(has_status(&pose, Status::DISABLED | Status::TARGETED)) {
                    velocity =
                        physics::exit_velocity(&pose, &load_run::<L, Velocity>(&bodies.velocities[first..]), &velocity);
                    bodies.spend_time(first, L::bits(physics::is_targeted(&pose)), &extract::<L, Step>(step, 0));
                }
                let began_long_step = L::bits(physics::has_begun_long_step(&pose, &next));
                let awake_or_edited = L::bits(physics::is_awake_or_edited(&pose));
                let present = first_lanes::<L>(bodies.poses.len() - first);
                for lane in each_lane(began_long_step & present) {
                    bodies.long_step_poses[first + lane].set(bodies.poses[first + lane].get());
                }
                for (previous, now) in bodies.previous_poses[first..].iter().zip(&bodies.poses[first..]).take(L::WIDTH)
                {
                    previous.set(now.get());
                }
                dirty |= RunBits::from(awake_or_edited & present) << (first % RUN);
                store_run::<L, _>(&bodies.poses[first..], &next);
                store_run::<L, _>(&bodies.velocities[first..], &velocity);
            }
        });
        bodies.dirty[self.first_slot / RUN].set(dirty);
        if dirty == 0 {
            self.groups = Vec::new();
        }
    }
}
