//! Vehicles, one in each lane. See `wheel.glsl` and `tyre.glsl`.

use std::collections::HashMap;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::SolverBodies;
use super::near_triangles::NearTriangles;
use super::search::{Surroundings, tables};
use super::wheel_casts::Caster;
use crate::cpu::integrate::VELOCITY;
use crate::cpu::least_per_task;
use crate::cpu::velocity_sum::{BodySums, summed_alone};
use crate::physics::{
    self, BUMP_STOP_ITERATIONS, Controller, ControllerInput, ControllerState, Ground, LoadSharing, NONE, Pose,
    ProbeHit, Road, Scene, SolverBody, Step, Velocity, WheelConstraint, WheelProbe,
};
use crate::simd::{
    LaneRefs, Lanes, Record, Wide, blend, cells, each_lane, extract, first_lanes, gather, insert, lane_words, set_lane,
    splat, vectorized, words_from,
};

/// A substep of this many vehicles is worth a task.
const SOLVED_PER_TASK: usize = 128;

/// The wheels that have one place in their vehicles.
#[derive(Clone, Copy)]
struct Wheels<L: Lanes> {
    slots: L::U,
    /// The place of the wheel at the other end of the anti-roll bar, or NONE.
    partners: L::U,
    /// The number of wheels on its ground, if that is dynamic and awake, and else zero.
    shares: L::U,
    ground: Ground<L>,
    constraint: WheelConstraint<L>,
    /// What the warm start has done to the chassis, and what has just been done to the ground.
    changes: physics::WheelChanges<L>,
}

/// Vehicles with equally many wheels. Lanes past the last repeat it.
struct Batch<L: Lanes> {
    vehicles: usize,
    chassis: L::U,
    wheels: Vec<Wheels<L>>,
    /// Those of each of the wheels.
    near_triangles: Vec<NearTriangles<L>>,
    /// What the last substep's wheels did to the chassis.
    change: Velocity<L>,
}

/// What a task keeps from one batch's start to the next's.
struct Room<L: Lanes> {
    caster: Caster<L>,
    probes: Vec<WheelProbe<L>>,
    hits: Vec<ProbeHit<L>>,
}

/// The vehicles that a step drives.
pub struct Vehicles<L: Lanes> {
    /// The first `used` are this step's.
    batches: Vec<Batch<L>>,
    used: usize,
    has_dynamic_grounds: bool,
    /// By its first slot, the place that a vehicle last had among those with as many wheels.
    places: Vec<usize>,
    /// That of the geometry in which the batches' triangles were found.
    geometry_version: u64,
}

impl<L: Lanes> Vehicles<L> {
    pub fn new() -> Self {
        Self { batches: Vec::new(), used: 0, has_dynamic_grounds: false, places: Vec::new(), geometry_version: 0 }
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Adds vehicles that each have `wheels`, by their first slots.
    pub fn add(&mut self, scene: &Scene, firsts: &[u32], wheels: usize) {
        self.places.resize(scene.controllers.len(), usize::MAX);
        for firsts in self.in_their_places(firsts).chunks(L::WIDTH) {
            if self.used == self.batches.len() {
                let (chassis, change) = Zeroable::zeroed();
                self.batches.push(Batch {
                    vehicles: 0,
                    chassis,
                    wheels: Vec::new(),
                    near_triangles: Vec::new(),
                    change,
                });
            }
            let batch = &mut self.batches[self.used];
            self.used += 1;
            let mut slots = words_from::<L>(|lane| firsts[lane.min(firsts.len() - 1)]);
            let at = |slots: &L::U, lane: usize| &scene.controllers[lane_words::<L>(slots)[lane] as usize];
            (batch.vehicles, batch.chassis) = (firsts.len(), words_from::<L>(|lane| at(&slots, lane).body));
            batch.wheels.resize_with(wheels, || {
                let (slots, partners, shares, ground, constraint, changes) = Zeroable::zeroed();
                Wheels { slots, partners, shares, ground, constraint, changes }
            });
            for wheels in &mut batch.wheels {
                let place = |partner: u32| scene.controllers[partner as usize].wheel.index;
                wheels.partners =
                    words_from::<L>(|lane| at(&slots, lane).wheel.partner.checked_sub(1).map_or(NONE, place));
                wheels.slots = slots;
                slots = words_from::<L>(|lane| at(&slots, lane).next.wrapping_sub(1));
            }
        }
    }

    /// Orders vehicles so that most stay in the lanes that hold their triangles, as others wake and sleep.
    fn in_their_places(&mut self, firsts: &[u32]) -> Vec<u32> {
        let (mut order, mut unplaced) = (vec![NONE; firsts.len()], Vec::new());
        for &first in firsts {
            match order.get_mut(self.places[first as usize]) {
                Some(place @ &mut NONE) => *place = first,
                _ => unplaced.push(first),
            }
        }
        for ((place, empty), first) in order.iter_mut().enumerate().filter(|(_, each)| **each == NONE).zip(unplaced) {
            *empty = first;
            self.places[first as usize] = place;
        }
        order
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.batches[..self.used].iter().flat_map(Batch::slots)
    }

    /// Casts the wheels, builds their constraints, and warm starts them.
    pub fn start(&mut self, around: &Surroundings, geometry_version: u64, bodies: &[SolverBody], sums: &mut BodySums) {
        if self.is_empty() {
            return;
        }
        if std::mem::replace(&mut self.geometry_version, geometry_version) != geometry_version {
            self.batches.iter_mut().for_each(|batch| batch.near_triangles.clear());
        }
        let batches = &mut self.batches[..self.used];
        batches.par_iter_mut().with_min_len(least_per_task(around.threaded)).for_each_init(
            || Room { caster: Caster::new(), probes: Vec::new(), hits: Vec::new() },
            |room, batch| batch.start(around, bodies, room),
        );

        let mut shares = HashMap::new();
        for batch in &*batches {
            for (lane, chassis) in batch.chassis().iter().enumerate() {
                batch
                    .wheels
                    .iter()
                    .for_each(|wheels| sums.add(*chassis, &extract::<L, Velocity>(&wheels.changes.chassis, lane)));
            }
            batch.push_grounds(sums, |ground| *shares.entry(ground).or_insert(0) += 1);
        }
        self.has_dynamic_grounds = !shares.is_empty();
        if self.has_dynamic_grounds {
            for wheels in batches.iter_mut().flat_map(|batch| &mut batch.wheels) {
                let grounds = lane_words::<L>(&wheels.constraint.ground_body);
                wheels.shares = words_from::<L>(|lane| shares.get(&grounds[lane]).copied().unwrap_or(0));
            }
        }
    }

    pub fn solve(&mut self, step: &Step, is_first: bool, solver: SolverBodies, sums: &mut BodySums, threaded: bool) {
        let (step, batches) = (splat::<L, _>(step), &mut self.batches[..self.used]);
        let least = least_per_task(threaded).max(SOLVED_PER_TASK / L::WIDTH);
        batches.par_iter_mut().with_min_len(least).for_each(|batch| batch.solve(&step, is_first, &solver));
        if !self.has_dynamic_grounds {
            return batches.iter().for_each(|batch| batch.change_chassis(solver.bodies));
        }
        for batch in batches {
            for (lane, chassis) in batch.chassis().iter().enumerate() {
                sums.add(*chassis, &extract::<L, Velocity>(&batch.change, lane));
            }
            batch.push_grounds(sums, drop);
        }
        sums.merge(solver.bodies);
    }

    pub fn store(&mut self, scene: &mut Scene, step: &Step, travels: &[Velocity]) {
        let step = splat::<L, _>(step);
        self.batches[..self.used].iter_mut().for_each(|batch| batch.store(scene, &step, travels));
    }
}

impl<L: Lanes> Batch<L> {
    fn chassis(&self) -> &[u32] {
        &lane_words::<L>(&self.chassis)[..self.vehicles]
    }

    fn slots(&self) -> impl Iterator<Item = u32> {
        self.wheels.iter().flat_map(|wheels| &lane_words::<L>(&wheels.slots)[..self.vehicles]).copied()
    }

    /// Gives each chassis what its wheels have just done, where nothing else adds to its sum.
    fn change_chassis(&self, bodies: &mut [SolverBody]) {
        vectorized!(L, {
            let chassis = LaneRefs::<L, SolverBody, _>::at(cells(bodies), &self.chassis);
            let velocity = physics::changed_by(&chassis.load_part::<Velocity>(VELOCITY), &summed_alone(&self.change));
            chassis.store_part::<Velocity>(VELOCITY, first_lanes::<L>(self.vehicles), &velocity);
        })
    }

    /// Adds to the sums what the wheels have just done to dynamic grounds, and names each of those.
    fn push_grounds(&self, sums: &mut BodySums, mut on_ground: impl FnMut(u32)) {
        for Wheels { shares, constraint, changes, .. } in &self.wheels {
            for lane in (0..self.vehicles).filter(|lane| lane_words::<L>(shares)[*lane] != 0) {
                let ground = lane_words::<L>(&constraint.ground_body)[lane];
                sums.add(ground, &extract::<L, Velocity>(&changes.ground, lane));
                on_ground(ground);
            }
        }
    }

    fn start(&mut self, around: &Surroundings, bodies: &[SolverBody], Room { caster, probes, hits }: &mut Room<L>) {
        let scene = around.scene;
        let sharings = tables!(around, LoadSharingTables { body_properties, controllers });
        let names = tables!(around, NamesOfHitTables { colliders, geometry });
        let roads = tables!(
            around,
            RoadOfTables { collider_filters, collider_materials, colliders, poses, trajectories, world_colliders }
        );
        self.near_triangles.resize_with(self.wheels.len(), NearTriangles::none);
        let mut sharing: LoadSharing<L> = Zeroable::zeroed();
        for (lane, first) in lane_words::<L>(&self.wheels[0].slots)[..self.vehicles].iter().enumerate() {
            insert::<L, _>(&mut sharing, lane, &physics::load_sharing(&sharings, *first));
        }
        vectorized!(L, {
            let step = splat::<L, _>(around.step);
            let pose = gather::<L, Pose>(&scene.poses, &self.chassis);
            let velocity = gather::<L, Velocity>(&scene.velocities, &self.chassis);
            let properties = gather::<L, _>(&scene.body_properties, &self.chassis);
            probes.clear();
            for Wheels { slots, .. } in &self.wheels {
                let controller = gather::<L, Controller>(&scene.controllers, slots);
                let asked = gather::<L, ControllerInput>(&scene.controller_inputs, slots).wheel;
                probes.push(physics::wheel_probe(&step, &controller, &asked, &pose, &properties, &velocity));
            }
            caster.find_candidates(around, self.chassis(), probes.iter().map(|aimed| &aimed.probe));

            let (travel, still) = (physics::scaled_velocity(&velocity, step.dt), Zeroable::zeroed());
            let chassis = gather::<L, SolverBody>(bodies, &self.chassis).inverse_masses;
            let mut road = (0, Road::zeroed());
            hits.clear();
            for (aimed, kept) in probes.iter().zip(&mut self.near_triangles) {
                let travel = physics::slip_at(aimed.arm, aimed.arm, &still, &travel);
                hits.push(caster.cast(around, self.vehicles, &aimed.probe, &travel, kept));
            }
            for ((wheels, aimed), hit) in self.wheels.iter_mut().zip(&*probes).zip(&*hits) {
                let (mut named, mut under): ([L::U; 2], Road<L>) = Zeroable::zeroed();
                for lane in 0..self.vehicles {
                    let [collider, triangle] = [&hit.collider, &hit.triangle].map(|words| lane_words::<L>(words)[lane]);
                    set_lane::<L, _, _>(&mut named, lane, &physics::names_of_hit(&names, collider, triangle));
                    if road.0 != collider.wrapping_add(1) {
                        road = (collider.wrapping_add(1), physics::road_of(&roads, collider.wrapping_add(1)));
                    }
                    insert::<L, _>(&mut under, lane, &road.1);
                }
                let settings = gather::<L, Controller>(&scene.controllers, &wheels.slots).wheel;
                let found = physics::wheel_cast(&settings, aimed, hit, named);
                wheels.ground = found.ground;
                wheels.constraint = physics::prepare_wheel(
                    &step,
                    &settings,
                    &gather::<L, Controller>(&scene.controllers, &physics::partner_slot(&settings, wheels.slots)).wheel,
                    &sharing,
                    &gather::<L, ControllerInput>(&scene.controller_inputs, &wheels.slots).wheel,
                    &gather::<L, _>(&scene.controller_states, &wheels.slots),
                    &pose,
                    &velocity,
                    &found,
                    &under,
                );
                let ground = wheels.of_grounds(bodies).inverse_masses;
                wheels.changes = physics::warm_start_wheel(&wheels.constraint, &ground, &chassis);
                let is_dynamic = L::less(L::splat(0.0), ground.inverse_mass);
                wheels.shares = L::select_word(is_dynamic, L::splat_word(1), L::splat_word(0));
            }
        })
    }

    /// Takes the vehicles through a substep.
    fn solve(&mut self, step: &Step<L>, is_first: bool, SolverBodies { bodies, travels }: &SolverBodies) {
        vectorized!(L, {
            let before = gather::<L, SolverBody>(bodies, &self.chassis);
            let travel = gather::<L, Velocity>(travels, &self.chassis);
            for wheels in &mut self.wheels {
                if !is_first {
                    wheels.advance(step, travels, &travel);
                }
                let mut ground = wheels.of_grounds(bodies);
                ground.inverse_masses = physics::split_masses(&ground.inverse_masses, wheels.shares);
                physics::begin_wheel(&mut wheels.constraint, &ground, &before.inverse_masses, L::splat_mask(is_first));
                wheels.changes.ground = ground.velocity;
            }

            let mut chassis = before;
            let bottomed_out = self.iterate(step, &mut chassis) & first_lanes::<L>(self.vehicles);
            if bottomed_out != 0 {
                let (finished, velocity) = (self.wheels.clone(), chassis.velocity);
                for _ in 1..BUMP_STOP_ITERATIONS {
                    self.iterate(step, &mut chassis);
                }
                for (wheels, finished) in self.wheels.iter_mut().zip(&finished) {
                    blend::<L, WheelConstraint>(!bottomed_out, &finished.constraint, &mut wheels.constraint);
                }
                blend::<L, Velocity>(!bottomed_out, &velocity, &mut chassis.velocity);
            }
            self.change = physics::share_of_change(&before.velocity, &chassis.velocity, L::splat_word(1));
            for Wheels { constraint, shares, changes, .. } in &mut self.wheels {
                if L::any(L::less_words(L::splat_word(0), *shares)) {
                    changes.ground = physics::share_of_change(&changes.ground, &constraint.ground.velocity, *shares);
                }
            }
        })
    }

    /// Solves each wheel in turn, and returns the lanes that have bottomed out.
    #[inline(never)]
    fn iterate(&mut self, step: &Step<L>, chassis: &mut SolverBody<L>) -> u32 {
        vectorized!(L, {
            let mut bottomed_out = 0;
            for place in 0..self.wheels.len() {
                let partners = self.wheels[place].partners;
                let mut opposite = L::splat(0.0);
                let mut left = L::bits(L::less_words(partners, L::splat_word(NONE)));
                while let Some(lane) = each_lane(left).next() {
                    let partner = lane_words::<L>(&partners)[lane];
                    let alike = L::equal_words(partners, L::splat_word(partner));
                    opposite =
                        L::select(alike, physics::compression_of(&self.wheels[partner as usize].constraint), opposite);
                    left &= !L::bits(alike);
                }
                let constraint = &mut self.wheels[place].constraint;
                physics::solve_wheel(step, constraint, opposite, chassis);
                bottomed_out |= L::bits(physics::is_bottomed_out(constraint));
            }
            bottomed_out
        })
    }

    fn store(&mut self, scene: &mut Scene, step: &Step<L>, travels: &[Velocity]) {
        vectorized!(L, {
            let Pose { mut status, .. } = gather::<L, Pose>(&scene.poses, &self.chassis);
            let is_driven = |lane: &usize| scene.is_driven(lane_words::<L>(&self.wheels[0].slots)[*lane]);
            let lanes = (0..self.vehicles).filter(is_driven).fold(0, |lanes, lane| lanes | 1 << lane);
            let travel = gather::<L, Velocity>(travels, &self.chassis);
            for wheels in &mut self.wheels {
                wheels.advance(step, travels, &travel);
                let states = LaneRefs::<L, ControllerState, _>::at(cells(&mut scene.controller_states), &wheels.slots);
                states.store(lanes, &physics::stored_wheel(step, &wheels.constraint, &wheels.ground, &states.load()));
                status = physics::rolled_status(status, &wheels.constraint);
                each_lane(lanes)
                    .for_each(|lane| scene.dirty_controllers.insert(lane_words::<L>(&wheels.slots)[lane] as usize));
            }
            for lane in each_lane(lanes) {
                scene.poses[self.chassis()[lane] as usize].status = lane_words::<L>(&status)[lane];
            }
        })
    }
}

impl<L: Lanes> Wheels<L> {
    /// The records of the grounds' bodies, or zeros.
    #[inline(always)]
    fn of_grounds<T: Record>(&self, table: &[T]) -> Wide<T, L> {
        let (grounds, none) = (lane_words::<L>(&self.constraint.ground_body), T::zeroed());
        LaneRefs::<L, T, _>::new(|lane| table.get(grounds[lane] as usize).unwrap_or(&none)).load()
    }

    /// Takes them through the substep that has just moved their bodies.
    #[inline(always)]
    fn advance(&mut self, step: &Step<L>, travels: &[Velocity], chassis_travel: &Velocity<L>) {
        let ground_travel = self.of_grounds(travels);
        physics::advance_wheel(step, &mut self.constraint, &ground_travel, chassis_travel);
    }
}
