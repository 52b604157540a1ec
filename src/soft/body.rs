//! One soft body as the host knows it: its description with every edit so far, and its records.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use glam::Vec3;

use super::model::{Model, SPANS};
use crate::physics::{
    self, HoldType, HostTables, KindTables, Pose, SoftHold, SoftLayout, SoftMaterial, SoftMemory, SoftMotion,
    SoftState, SoftTether, SoftTraits, SoftType, Table,
};
use crate::simd::Scalar;
use crate::{Error, Result};

/// What is to hold a vertex.
#[derive(Clone, Copy)]
pub enum Holder {
    Nothing,
    Pin,
    /// A body's slot, and its pose as last read.
    Body(u32, Pose),
}

#[derive(Clone)]
pub struct Body {
    pub model: Arc<Model>,
    pub layout: SoftLayout,
    pub material: SoftMaterial,
    pub user_data: u64,
    /// By node, those that are pinned or attached. Their points are only the host's best guesses, for a lost device: in
    /// world space for a pin.
    pub(super) holds: BTreeMap<u32, SoftHold>,
    /// How many of those are attachments.
    pub(super) attachments: usize,
}

/// What steps change of a soft body.
#[derive(Clone)]
pub struct Progress {
    pub state: SoftState,
    pub motions: Vec<SoftMotion>,
    pub memories: Vec<SoftMemory>,
    pub holds: Vec<SoftHold>,
}

impl Progress {
    pub fn at_rest(model: &Model, origin: Vec3) -> Self {
        let state = SoftState { origin: origin.into(), ..model.state };
        Self::of(state, &model.tables, model.layout.nodes.range())
    }

    pub fn of(state: SoftState, tables: &KindTables, nodes: Range<usize>) -> Self {
        Self {
            state,
            motions: tables.soft_motions[nodes.clone()].to_vec(),
            memories: tables.soft_memories[nodes.clone()].to_vec(),
            holds: tables.soft_holds[nodes].to_vec(),
        }
    }
}

impl Body {
    pub fn vertex_count(&self) -> usize {
        self.model.shape.vertices.len()
    }

    pub fn mass(&self) -> f32 {
        self.layout.measure * self.material.density
    }

    /// The node that stands for a vertex, or none if the vertex is unused.
    pub fn node_of(&self, vertex: u32) -> Result<Option<u32>> {
        let missing = Error::NoSuchPart { what: "vertex", index: vertex as usize, count: self.vertex_count() };
        Ok(self.model.shape.vertices.get(vertex as usize).ok_or(missing)?.node())
    }

    /// The pin or the attachment of a vertex.
    pub fn hold_at(&self, vertex: u32) -> Result<Option<&SoftHold>> {
        Ok(self.node_of(vertex)?.and_then(|node| self.holds.get(&node)))
    }

    /// The greatest stiffnesses that it can have with this fine step: of stretching, and of bending.
    pub fn ceilings(&self, fine_step: f32) -> [f32; 2] {
        let is_solid = self.layout.kind() == SoftType::Solid;
        let per_shear_modulus = if is_solid { 2.0 + 2.0 * self.material.poisson_ratio } else { 1.0 };
        [self.layout.ceiling * per_shear_modulus, self.model.bend_ceiling]
            .map(|ceiling| ceiling * self.material.density / (fine_step * fine_step))
    }

    /// Has the backends work out anew what they keep of it.
    pub(super) fn renew_layout(&mut self) {
        static SERIALS: AtomicU32 = AtomicU32::new(1);
        self.layout.serial = SERIALS.fetch_add(1, Relaxed);
        let of_holds = SoftTraits::ATTACHED.when(self.attachments > 0) | SoftTraits::HELD.when(!self.holds.is_empty());
        self.layout.traits = (self.model.layout.traits() | of_holds).word();
    }

    /// Gives these points a holder, and returns the new records of the nodes that this changes. `origin` is about where
    /// the body's places at rest are counted from.
    pub(super) fn hold(&mut self, points: &[u32], holder: Holder, origin: Vec3) -> Vec<(u32, SoftHold)> {
        let mut changed: Vec<(u32, SoftHold)> =
            points.iter().map(|point| self.set_hold(*point, holder, origin)).collect();
        let shape = &self.model.clone().shape;
        if shape.kind != SoftType::Strands {
            return changed;
        }
        // A root's frame is held as the root is, unless the next point is held too.
        for point in points.iter().filter(|point| *point % shape.thread_points < 2) {
            let root = point - point % shape.thread_points;
            let of_root = self.holds.get(&root).filter(|_| !self.holds.contains_key(&(root + 1)));
            let holder = match of_root {
                None => Holder::Nothing,
                Some(_) if *point == root => holder,
                Some(hold) if hold.kind() == HoldType::Pinned => Holder::Pin,
                Some(hold) => Holder::Body(hold.body, Pose { rotation: [0.0, 0.0, 0.0, 1.0], ..Zeroable::zeroed() }),
            };
            changed.push(self.set_hold(shape.frame_of(root), holder, origin));
        }
        changed
    }

    fn set_hold(&mut self, node: u32, holder: Holder, origin: Vec3) -> (u32, SoftHold) {
        let mut motion = self.model.tables.soft_motions[node as usize];
        self.attachments -=
            usize::from(self.holds.remove(&node).is_some_and(|old| physics::is_attached::<Scalar>(&old)));
        let record = match holder {
            Holder::Nothing => SoftHold::zeroed(),
            Holder::Pin => {
                let record = SoftHold { kind: HoldType::Pinned.word(), ..Zeroable::zeroed() };
                let point = (origin + Vec3::from_slice(&motion.place)).extend(0.0).into();
                self.holds.insert(node, SoftHold { point, ..record });
                record
            }
            Holder::Body(body, pose) => {
                let mut guess = SoftHold { kind: HoldType::Attaching.word(), ..Zeroable::zeroed() };
                let record = SoftHold { body, ..guess };
                let own = &self.model.tables.soft_nodes[node as usize];
                physics::begin_hold(&[pose], &mut guess, &mut motion, own, origin.into(), &Zeroable::zeroed());
                self.holds.insert(node, SoftHold { body, ..guess });
                self.attachments += 1;
                record
            }
        };
        (node, record)
    }

    /// The tethers of the rope, or of the strand, that starts at this point.
    pub(super) fn tethers_from(&self, first: u32) -> Vec<SoftTether> {
        let shape = &self.model.shape;
        let mut tethers = vec![SoftTether::zeroed(); shape.thread_points as usize];
        let points = first..first + shape.thread_points;
        if self.holds.range(points.clone()).next().is_none() {
            return tethers;
        }
        for side in 0..2 {
            let order: Vec<u32> = if side == 0 { points.clone().collect() } else { points.clone().rev().collect() };
            let (mut holder, mut length) = (0, 0.0);
            for (&last, &point) in order.iter().zip(&order[1..]) {
                if self.holds.contains_key(&last) {
                    (holder, length) = (last + 1, 0.0);
                }
                length += shape.edge(last, point).length();
                let tether = &mut tethers[(point - first) as usize];
                (tether.holders[side], tether.lengths[side]) = (holder, length as f32);
            }
        }
        tethers
    }

    /// Calls `write` with each of its spans of a table: where that starts, and its words.
    pub(super) fn write_spans(&self, slot: u32, progress: &Progress, mut write: impl FnMut(Table, u32, Vec<u32>)) {
        let shape = &self.model.shape;
        for (table, at_rest) in self.model.tables.columns() {
            let Some(span) = SPANS.iter().position(|per| *per == table.info().per) else { continue };
            let mut words = match table {
                Table::SoftMotions => bytemuck::cast_slice(&progress.motions),
                Table::SoftMemories => bytemuck::cast_slice(&progress.memories),
                Table::SoftHolds => bytemuck::cast_slice(&progress.holds),
                _ => at_rest,
            }
            .to_vec();
            if let Some(owner) = table.info().words.iter().position(|(name, _)| *name == "owner") {
                words.iter_mut().skip(owner).step_by(table.record_words()).for_each(|word| *word = slot);
            }
            if table == Table::SoftTethers && shape.is_thread() {
                let firsts = (0..shape.places.len() as u32).step_by(shape.thread_points as usize);
                let tethers: Vec<SoftTether> = firsts.flat_map(|first| self.tethers_from(first)).collect();
                bytemuck::cast_slice_mut(&mut words)[..tethers.len()].copy_from_slice(&tethers);
            }
            write(table, self.layout.spans()[span].first, words);
        }
    }

    /// Writes all its records into tables that have room for them.
    pub(super) fn write_to(&self, tables: &mut KindTables, slot: u32, progress: &Progress) {
        self.write_spans(slot, progress, |table, first, words| tables.write_run(table, first, &words));
        tables.soft_layouts[slot as usize] = self.layout;
        tables.soft_materials[slot as usize] = self.material;
        tables.soft_states[slot as usize] = progress.state;
    }

    /// What a lost device leaves: the shape at rest, by its pins if it has any, and else where it last was.
    pub(super) fn last_resort(&self, known: &SoftState) -> Progress {
        let points = self.model.shape.places.len() as u32;
        let mut pins = self.holds.range(..points).filter(|(_, hold)| hold.kind() == HoldType::Pinned);
        let by_pin =
            |(node, hold): (&u32, &SoftHold)| Vec3::from_slice(&hold.point) - self.model.shape.places[*node as usize];
        let mut progress = Progress::at_rest(&self.model, pins.next().map_or(self.origin_at_rest(known), by_pin));
        for (&node, &hold) in &self.holds {
            progress.holds[node as usize] = match hold.kind() {
                HoldType::Pinned if node < points => SoftHold { kind: HoldType::Moving.word(), ..hold },
                HoldType::Pinned => SoftHold { point: [0.0; 4], ..hold },
                _ => hold,
            };
        }
        progress
    }

    /// Where its places at rest are counted from, if they have this state's centre of mass.
    pub(super) fn origin_at_rest(&self, state: &SoftState) -> Vec3 {
        Vec3::from(state.origin) + (Vec3::from(state.center) - Vec3::from(self.model.state.center))
    }
}

impl KindTables {
    /// Overwrites records that the table has already.
    pub(super) fn write_run(&mut self, table: Table, first: u32, words: &[u32]) {
        if let Some(column) = self.column_mut(table) {
            column.words_mut()[first as usize * table.record_words()..][..words.len()].copy_from_slice(words);
        }
    }

    /// Lengthens the soft bodies' tables to at least these.
    pub(super) fn grow_soft_tables(&mut self, lengths: &physics::Lengths) {
        let had = self.lengths();
        let pers = SPANS.into_iter().chain([physics::Per::SoftBody]);
        pers.filter(|per| lengths[*per] > had[*per]).for_each(|per| self.resize(per, lengths[per] as usize));
    }

    pub(super) fn live_soft_bodies(&self) -> impl Iterator<Item = (usize, &SoftLayout)> + Clone {
        self.soft_layouts.iter().enumerate().filter(|(_, layout)| layout.kind() != SoftType::None)
    }
}
