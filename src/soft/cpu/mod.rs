//! Soft bodies on the CPU. Lanes take elements, nodes or pairs, of any bodies together.

mod air;
mod cluster;
mod contacts;
mod elements;
mod face_tree;
mod faces;
mod holds;
mod island;
mod matter_search;
mod nodes;
mod pair_search;
mod partition;
mod shared;
mod sleep;
mod touches;
mod unwinding;

use std::cell::Cell;

use cluster::{Awake, Cluster};
use contacts::ContactFinder;
use face_tree::FaceTree;
use holds::Holds;
use island::Island;
use matter_search::{ListedContact, MatterSearch};
use pair_search::PairSearch;
use partition::{Partition, find_islands, for_each_island};
use rayon::prelude::*;
use shared::Shared;

use super::model::sum_of_totals;
use crate::cpu::tree::VOID;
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
            sums: Vec::new(),
            allowances: Vec::new(),
            clusters: Vec::new(),
            islands: Vec::new(),
            holds: Holds::default(),
            faces: FaceTree::new(),
            feeler_aabbs: Vec::new(),
            mass_shares: Vec::new(),
        })
    }
}

struct Stepper<L: Lanes> {
    /// In the order of their nodes.
    awake: Vec<Awake>,
    vacated: Vec<usize>,
    is_threaded: bool,
    /// These five are by node, as on a device. `befores` is kept only where a touch or an attachment reads it.
    moves: Vec<[f32; 4]>,
    befores: Vec<[f32; 4]>,
    airs: Vec<NodeAir>,
    sums: Vec<[u32; 4]>,
    allowances: Vec<f32>,
    /// In the order of their islands.
    clusters: Vec<Cluster<L>>,
    islands: Vec<Island<L>>,
    holds: Holds,
    faces: FaceTree<L>,
    feeler_aabbs: Vec<Aabb>,
    /// By slot, or empty if all are 1; see `own_mass_share`.
    mass_shares: Vec<f32>,
}

fn is_worth_threads(nodes: usize) -> bool {
    nodes >= NODES_FOR_THREADS && rayon::current_num_threads() > 1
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
            Phase::Deform { index } => self.deform(tables, context, index),
            _ => {}
        }
    }
}

impl<L: Lanes> Stepper<L> {
    fn begin_step(&mut self, tables: &mut KindTables, context: &StepContext) {
        let is_by_matter = self.stirred_by_matter(tables, context);
        let mut shifts = sleep::decide::<L>(tables, context, &self.vacated, &is_by_matter);
        shifts.sort_by_key(|(slot, _)| tables.soft_layouts[*slot].nodes.first);
        let awake = shifts.iter().map(|&(slot, _)| Awake { slot, serial: tables.soft_layouts[slot].serial });
        if !awake.clone().eq(self.awake.iter().copied()) || self.moves.len() != tables.soft_nodes.len() {
            self.awake = awake.collect();
            self.lay_out(tables);
        }
        self.is_threaded = is_worth_threads(self.clusters.iter().map(|cluster| cluster.nodes).sum());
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
        let points = particles_in(&context.coupling.matter.points);
        let is_threaded = self.is_threaded || is_worth_threads(points.len());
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

    /// Returns the bodies that may have pairs, and the contacts of particles.
    fn search_faces(
        &mut self,
        tables: &KindTables,
        context: &StepContext,
        partition: &mut Partition,
    ) -> (Vec<[usize; 2]>, Vec<ListedContact>) {
        let Self { faces, feeler_aabbs, .. } = self;
        let points = particles_in(&context.coupling.matter.starts);
        let is_threaded = self.is_threaded || is_worth_threads(points.len());
        let search = MatterSearch { tables, points, span: context.step.substep, is_threaded };
        let can_pair = faces.renew(tables);
        if can_pair || !points.is_empty() {
            faces.bound(tables, context.step.substep, is_threaded);
        }
        let meetings = if can_pair { faces.meetings(tables, &mut |a, b| partition.join(a, b)) } else { Vec::new() };
        let meeting: Vec<usize> = meetings.chunk_by(|a, b| a[0] == b[0]).map(|own| own[0][0]).collect();
        for &slot in &meeting {
            feeler_aabbs.resize(tables.soft_feelers.len(), VOID);
            let own = tables.soft_layouts[slot].feelers.range();
            let (feelers, aabbs) = (&tables.soft_feelers[own.clone()], &mut feeler_aabbs[own]);
            face_tree::bound::<L>(tables, feelers, &faces.bodies[slot], aabbs, least_per_task(is_threaded));
        }
        let by_matter = if points.is_empty() { Vec::new() } else { search.bodies_near(faces) };
        faces.fit(tables, &[&meeting[..], &by_matter].concat(), is_threaded);
        (meetings, search.contacts(faces, &by_matter))
    }

    fn find_mass_shares(&mut self, tables: &KindTables, contacts: &[ListedContact], pace: &SoftPace) {
        self.mass_shares.clear();
        let mut loads = self.islands.iter().flat_map(|island| &island.loads).peekable();
        if loads.peek().is_some() || !contacts.is_empty() {
            let mut units = vec![0u32; tables.soft_layouts.len()];
            loads.for_each(|&(slot, load)| units[slot] = units[slot].max(load));
            contacts.iter().for_each(|each| units[each.slot] = units[each.slot].wrapping_add(each.added_mass_units));
            let bodies = tables.soft_layouts.iter().zip(&tables.soft_materials).zip(units);
            let shares =
                bodies.map(|((layout, material), units)| physics::own_mass_share(layout, material, units, pace));
            self.mass_shares.extend(shares);
        }
    }

    fn lay_out(&mut self, tables: &KindTables) {
        fn refill<T: Copy>(by_node: &mut Vec<T>, nodes: usize, value: T) {
            by_node.clear();
            by_node.resize(nodes, value);
        }

        let nodes = tables.soft_nodes.len();
        refill(&mut self.moves, nodes, [0.0; 4]);
        refill(&mut self.befores, nodes, [0.0; 4]);
        refill(&mut self.sums, nodes, [0; 4]);
        refill(&mut self.allowances, nodes, 1.0);
        cluster::repack(&mut self.clusters, tables, &self.awake);
        self.holds = Holds::of(tables, &self.awake.iter().map(|each| each.slot).collect::<Vec<_>>());
    }

    fn begin_substep(&mut self, tables: &mut KindTables, context: &mut StepContext) {
        let pace = physics::soft_pace_of::<Scalar>(context.step, 0);
        self.holds.begin_substep(tables, context, &pace);
        let tables = &*tables;
        air::find(&mut self.airs, &self.awake, tables, context.step, self.is_threaded);
        let mut partition = Partition::new(tables.soft_layouts.len());
        let (meetings, of_matter) = self.search_faces(tables, context, &mut partition);
        let island_of = find_islands(&mut self.islands, &mut self.clusters, partition, &of_matter);

        let mut lists = vec![(Vec::new(), Vec::new()); self.islands.len()];
        meetings.into_iter().for_each(|meeting| lists[island_of[meeting[0]]].0.push(meeting));
        of_matter.iter().for_each(|contact| lists[island_of[contact.slot]].1.push(*contact));
        let finder = ContactFinder::new(tables, context);
        let search = PairSearch { faces: &self.faces, feeler_aabbs: &self.feeler_aabbs };
        for_each_island(&mut self.islands, &mut self.clusters, self.is_threaded, &|number, island, clusters| {
            let (meetings, of_matter) = &lists[number];
            island.list(clusters, &finder, of_matter);
            search.list(tables, meetings, island.is_threaded, &mut island.touches.pairs);
        });
        for (slot, contact) in self.islands.iter().flat_map(|island| &island.moving) {
            context.coupling.touch_softly(
                contact.body,
                contact.give,
                !physics::is_restless(&tables.soft_states[*slot]),
            );
        }
        self.find_mass_shares(tables, &of_matter, &pace);
        self.holds.on_awake_bodies().for_each(|slot| self.islands[island_of[slot]].is_coupled = true);
    }

    fn deform(&mut self, tables: &mut KindTables, context: &mut StepContext, index: u32) {
        if index > 0 && !self.islands.iter().any(|island| island.is_coupled) {
            return;
        }
        let mut motions = std::mem::take(&mut tables.soft_motions);
        let (proxies, points) = context.coupling.proxies_and_points();
        let shared = Shared {
            tables,
            step: context.step,
            proxies,
            anchors: self.holds.anchors(),
            airs: &self.airs,
            mass_shares: &self.mass_shares,
            motions: Disjoint::new(&mut motions),
            moves: Disjoint::new(&mut self.moves),
            befores: Disjoint::new(&mut self.befores),
            sums: Disjoint::new(&mut self.sums),
            allowances: Disjoint::new(&mut self.allowances),
            points: Disjoint::new(points),
        };
        for_each_island(&mut self.islands, &mut self.clusters, self.is_threaded, &|_, island, clusters| {
            island.deform(clusters, &self.holds, &shared, index);
        });
        tables.soft_motions = motions;
        for (body, change) in self.islands.iter_mut().flat_map(|island| island.reactions.drain(..)) {
            context.coupling.push(body, &change);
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
