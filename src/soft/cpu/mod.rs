//! Soft bodies on the CPU. Lanes take elements, nodes or pairs, of any bodies together.

mod contacts;
mod elements;
mod face_tree;
mod faces;
mod holds;
mod matter_search;
mod nodes;
mod pair_search;
mod sleep;
mod touches;

use std::cell::Cell;

use contacts::ContactFinder;
use elements::Layers;
use face_tree::FaceTree;
use holds::Holds;
use matter_search::MatterSearch;
use nodes::{Finish, Group};
use rayon::prelude::*;
use touches::Touches;

use super::model::sum_of_totals;
use crate::cpu::{AnyWidth, StepContext, Steps, least_per_task};
use crate::physics::{self, Aabb, FourNodes, KindTables, MatterPoint, NodeAir, SoftPace, Step};
use crate::simd::{Disjoint, Lanes, Scalar, Vectors, WithLanes};
use crate::state::Phase;

/// With fewer nodes than this, waking another thread costs more than it saves.
const NODES_FOR_THREADS: usize = 3000;
const NODES_PER_TASK: usize = 512;

/// The soft bodies during a step, at any SIMD width.
pub type Workspace = AnyWidth<Start>;

#[derive(Clone, Copy, Default)]
pub struct Start;

impl WithLanes for Start {
    type Output = Box<dyn Steps>;

    fn run<L: Lanes>(self) -> Self::Output {
        Box::new(Stepper::<L> {
            awake: Vec::new(),
            vacated: Vec::new(),
            is_threaded: false,
            moves: Vec::new(),
            befores: Vec::new(),
            airs: Vec::new(),
            groups: Vec::new(),
            layers: Layers::new(),
            holds: Holds::default(),
            touches: Touches::new(),
            faces: FaceTree::new(),
            feeler_aabbs: Vec::new(),
            mass_shares: Vec::new(),
        })
    }
}

/// A body that takes part in the step, with the serial that the workspace was laid out for.
#[derive(Clone, Copy, PartialEq)]
struct Awake {
    slot: usize,
    serial: u32,
}

struct Stepper<L: Lanes> {
    /// In the order of their nodes.
    awake: Vec<Awake>,
    vacated: Vec<usize>,
    is_threaded: bool,
    /// These three are by node, as on a device. `befores` is kept only where a touch or an attachment reads it.
    moves: Vec<[f32; 4]>,
    befores: Vec<[f32; 4]>,
    airs: Vec<NodeAir>,
    groups: Vec<Group<L>>,
    layers: Layers<L>,
    holds: Holds,
    touches: Touches<L>,
    faces: FaceTree<L>,
    feeler_aabbs: Vec<Aabb>,
    /// By slot, or empty if all are 1; see `own_mass_share`.
    mass_shares: Vec<f32>,
}

/// Runs `work` on each task, which is a run of `size` items. It is compiled once for all kinds of work.
fn for_each_task<T: Send>(items: &mut [T], size: usize, is_threaded: bool, work: &(dyn Fn(&mut [T]) + Sync)) {
    if is_threaded { items.par_chunks_mut(size).for_each(work) } else { items.chunks_mut(size).for_each(work) }
}

#[inline(always)]
fn four_at<L: Lanes>(vectors: &[Cell<[f32; 4]>], [a, b, c, d]: &[L::U; 4]) -> FourNodes<L> {
    let vectors = Vectors(vectors);
    FourNodes {
        a: vectors.gather::<L, _>(a),
        b: vectors.gather::<L, _>(b),
        c: vectors.gather::<L, _>(c),
        d: vectors.gather::<L, _>(d),
    }
}

/// Lent points, without the far one.
fn particles_in(points: &[MatterPoint]) -> &[MatterPoint] {
    &points[..points.len().saturating_sub(1)]
}

impl<L: Lanes> Steps for Stepper<L> {
    fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext) {
        match phase {
            Phase::Materials => {
                context.colliders.prepare(&context.scene.collider_filters, self.is_threaded);
                self.vacated = sleep::wake_bodies::<L>(tables, context);
            }
            Phase::Wake => self.begin_step(tables, context),
            Phase::End => self.end_step(tables, context.step),
            _ if self.awake.is_empty() && particles_in(&context.coupling.matter.points).is_empty() => {}
            Phase::Couple { .. } => self.begin_substep(tables, context),
            Phase::Deform { index, is_last } => {
                let pace = physics::soft_pace_of::<Scalar>(context.step, index);
                self.layers.solve(tables, &mut self.moves, &pace, index == 0, self.is_threaded);
                self.correct(tables, context, &pace, is_last);
            }
            _ => {}
        }
    }
}

impl<L: Lanes> Stepper<L> {
    const GROUPS_PER_TASK: usize = NODES_PER_TASK / L::WIDTH;

    fn begin_step(&mut self, tables: &mut KindTables, context: &StepContext) {
        let is_by_matter = self.stirred_by_matter(tables, context);
        let mut shifts = sleep::decide::<L>(tables, context, &self.vacated, &is_by_matter);
        shifts.sort_by_key(|(slot, _)| tables.soft_layouts[*slot].nodes.first);
        let awake = shifts.iter().map(|&(slot, _)| Awake { slot, serial: tables.soft_layouts[slot].serial });
        if !awake.clone().eq(self.awake.iter().copied()) || self.moves.len() != tables.soft_nodes.len() {
            self.awake = awake.collect();
            self.lay_out(tables);
        }
        self.is_threaded = self.groups.len() * L::WIDTH >= NODES_FOR_THREADS && rayon::current_num_threads() > 1;
        for (slot, shift) in shifts {
            let (nodes, restless) =
                (tables.soft_layouts[slot].nodes.range(), physics::is_restless(&tables.soft_states[slot]));
            // Frames come last.
            let points =
                nodes.start..nodes.start + tables.soft_nodes[nodes].partition_point(|node| !physics::is_frame(node));
            for (motion, memory) in
                tables.soft_motions[points.clone()].iter_mut().zip(&mut tables.soft_memories[points])
            {
                physics::begin_node(motion, memory, shift, context.step.stretch == 0, restless);
            }
        }
        self.holds.begin_step(tables, context);
    }

    /// By slot, or empty if that can matter to none.
    fn stirred_by_matter(&mut self, tables: &KindTables, context: &StepContext) -> Vec<bool> {
        let (points, is_threaded) = (particles_in(&context.coupling.matter.points), self.is_threaded);
        let may_sleep = |slot: &usize| physics::watches_surroundings(&tables.soft_states[*slot], context.step);
        if points.is_empty() || !tables.live_soft_bodies().any(|(slot, _)| may_sleep(&slot)) {
            return Vec::new();
        }
        self.faces.renew(tables);
        self.faces.bound(tables, context.step.dt, is_threaded);
        let search = MatterSearch { tables, points, span: context.step.dt, is_threaded };
        let slots = search.bodies_near(&self.faces);
        self.faces.fit(tables, &slots, is_threaded);
        search.stirred(&self.faces, &slots)
    }

    /// Lists the pairs, and the contacts of particles.
    fn search_faces(&mut self, tables: &KindTables, context: &StepContext, pace: &SoftPace) {
        let Self { faces, feeler_aabbs, touches, mass_shares, .. } = self;
        let points = particles_in(&context.coupling.matter.starts);
        let is_threaded = self.is_threaded || (points.len() >= NODES_FOR_THREADS && rayon::current_num_threads() > 1);
        let search = MatterSearch { tables, points, span: context.step.substep, is_threaded };
        let can_pair = faces.renew(tables);
        if can_pair || !points.is_empty() {
            faces.bound(tables, context.step.substep, is_threaded);
        }
        let meeting = if can_pair { faces.meeting_bodies(tables) } else { Vec::new() };
        let by_matter = if points.is_empty() { Vec::new() } else { search.bodies_near(faces) };
        faces.fit(tables, &[&meeting[..], &by_matter].concat(), is_threaded);
        pair_search::list(tables, faces, &meeting, feeler_aabbs, is_threaded, &mut touches.pairs);

        let contacts = search.contacts(faces, &by_matter);
        mass_shares.clear();
        if !contacts.is_empty() {
            let mut units = vec![0u32; tables.soft_layouts.len()];
            contacts.iter().for_each(|each| units[each.slot] = units[each.slot].wrapping_add(each.added_mass_units));
            let bodies = tables.soft_layouts.iter().zip(&tables.soft_materials).zip(units);
            mass_shares.extend(
                bodies.map(|((layout, material), units)| physics::own_mass_share(layout, material, units, pace)),
            );
        }
        touches.set_matter_contacts(contacts);
    }

    fn lay_out(&mut self, tables: &KindTables) {
        let slots: Vec<usize> = self.awake.iter().map(|each| each.slot).collect();
        for vectors in [&mut self.moves, &mut self.befores] {
            vectors.clear();
            vectors.resize(tables.soft_nodes.len(), [0.0; 4]);
        }
        self.groups = Group::all(tables, &slots);
        self.layers = Layers::of(tables, &slots);
        self.holds = Holds::of(tables, &slots);
    }

    fn begin_substep(&mut self, tables: &mut KindTables, context: &mut StepContext) {
        let (step, is_threaded) = (context.step, self.is_threaded);
        let pace = physics::soft_pace_of::<Scalar>(step, 0);
        self.holds.begin_substep(tables, context, &pace);
        let tables = &*tables;
        self.find_air(tables, step, &pace);
        self.search_faces(tables, context, &pace);

        let finder = ContactFinder::new(tables, context);
        // Each group has its own nodes.
        let (moves, befores) = (Disjoint::new(&mut self.moves), Disjoint::new(&mut self.befores));
        let (airs, mass_shares, anchors) = (&self.airs, &self.mass_shares, &self.holds.anchors());
        for_each_task(&mut self.groups, Self::GROUPS_PER_TASK, is_threaded, &|groups| {
            finder.list_for_nodes(groups);
            nodes::begin_substep(groups, tables, airs, mass_shares, anchors, step, [&moves, &befores]);
        });
        let slots = self.awake.iter().map(|each| each.slot);
        let contacts = finder.list_for_faces::<L>(slots, is_threaded);
        let of_nodes = self.groups.iter().flat_map(|group| group.moving_contacts());
        for (slot, contact) in of_nodes.chain(contacts.iter().map(|each| (each.slot, &each.contact))) {
            if contact.body != physics::NONE {
                context.coupling.touch_softly(
                    contact.body,
                    contact.give,
                    !physics::is_restless(&tables.soft_states[slot]),
                );
            }
        }
        self.touches.set_contacts(&contacts, tables.soft_nodes.len());
    }

    /// Leaves each node's whole acceleration by the air in its `acceleration`.
    fn find_air(&mut self, tables: &KindTables, step: &Step, pace: &SoftPace) {
        let KindTables { soft_holds, soft_motions, soft_nodes, soft_rings, .. } = tables;
        let shared = physics::NodeAirTables { soft_motions, soft_nodes, soft_rings };
        for &Awake { slot, .. } in &self.awake {
            let (layout, material) = (&tables.soft_layouts[slot], &tables.soft_materials[slot]);
            if !physics::feels_air(material) {
                continue;
            }
            self.airs.resize(soft_nodes.len(), bytemuck::Zeroable::zeroed());
            let airs = &mut self.airs[layout.nodes.range()];
            let least = least_per_task(self.is_threaded).max(NODES_PER_TASK);
            airs.par_iter_mut().zip(layout.nodes.range()).with_min_len(least).for_each(|(air, node)| {
                let inverse_mass = physics::node_inverse_mass(&soft_nodes[node], material, &soft_holds[node]);
                *air = physics::node_air(
                    &shared,
                    layout,
                    material,
                    tables.soft_states[slot].center,
                    node as u32,
                    inverse_mass,
                    step,
                );
            });
            let volume = airs.iter().fold(0, |sum: u32, air| sum.wrapping_add(air.volume_units));
            let pressure = physics::gas_pressure(layout, material, volume, step, pace);
            airs.iter_mut().for_each(|air| air.acceleration = physics::air_acceleration(air, pressure));
        }
    }

    /// All of a fine step that comes after the elements.
    fn correct(&mut self, tables: &mut KindTables, context: &mut StepContext, pace: &SoftPace, is_last: bool) {
        let Self { groups, touches, holds, is_threaded, .. } = self;
        let has_touches = touches.has_any();
        // Each group has its own nodes, and touches only read them.
        let (moves, befores) = (Disjoint::new(&mut self.moves), Disjoint::new(&mut self.befores));
        if has_touches {
            touches.push([&moves, &befores], context.coupling, &tables.substances, pace, *is_threaded);
        }
        holds.solve(tables, [&moves, &befores], context.coupling, pace);
        let motions = Disjoint::new(&mut tables.soft_motions);
        let finish =
            Finish { pace, is_last, shares_befores: has_touches, moves: &moves, befores: &befores, motions: &motions };
        let has_pairs = !touches.pairs.is_empty();
        let (sums, proxies) = (Disjoint::new(&mut touches.sums), context.coupling.proxies());
        for_each_task(groups, Self::GROUPS_PER_TASK, *is_threaded, &|groups| {
            nodes::correct(groups, has_touches.then_some(&sums), proxies, &finish, !has_pairs);
        });
        for group in groups.iter_mut() {
            group.reactions.drain(..).for_each(|(body, change)| context.coupling.push(body, &change));
        }
        if has_pairs {
            let allowances = touches.truncate([&moves, &befores], &tables.soft_nodes, *is_threaded);
            for_each_task(groups, Self::GROUPS_PER_TASK, *is_threaded, &|groups| {
                nodes::truncate(groups, allowances, &finish)
            });
        }
    }

    fn end_step(&mut self, tables: &mut KindTables, step: &Step) {
        let least = least_per_task(self.is_threaded);
        let total_of = |&Awake { slot, .. }: &Awake| {
            let (layout, center) = (&tables.soft_layouts[slot], tables.soft_states[slot].center);
            sum_of_totals((0..layout.patches.count).map(|part| tables.soft_total(layout, center, part)))
        };
        let totals: Vec<physics::SoftTotal> = self.awake.par_iter().with_min_len(least).map(total_of).collect();
        let KindTables { soft_layouts, soft_materials, soft_states, soft_footprints, .. } = tables;
        for (Awake { slot, .. }, total) in self.awake.iter().zip(&totals) {
            physics::end_soft_step(&mut soft_states[*slot], &soft_layouts[*slot], total, step);
        }
        for (slot, footprint) in soft_footprints.iter_mut().enumerate() {
            *footprint = physics::footprint_of(&soft_layouts[slot], &soft_materials[slot], &soft_states[slot]);
        }
    }
}
