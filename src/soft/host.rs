//! The soft bodies as the host knows them: as described, and as last read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::batch::Batch;
use super::body::{Body, Holder, Progress};
use super::description::SoftBody;
use super::material::Setting;
use super::model::SPANS;
use super::shape::flushed;
use crate::common::{Ranges, Slots, limits};
use crate::kind::BatchNumber;
use crate::physics::{
    self, HoldType, Lengths, MAX_COORDINATE, MAX_SPEED, NodeKick, Per, Scene, SoftAction, SoftEdit, SoftHold,
    SoftOptions, SoftState,
};
use crate::simd::Scalar;
use crate::{Error, Result, SoftBodyId};

/// What steps must be able to do. It falls only once no older step can be waiting.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub layers: u32,
    pub has_pairs: bool,
    /// Whether any body is in a group, and so meets liquids and grains.
    pub has_partners: bool,
    pub has_balloons: bool,
    pub has_held_cloth: bool,
}

#[derive(Clone, Default)]
pub struct SoftBodies {
    pub(super) slots: Slots,
    pub(super) bodies: Vec<Option<Arc<Body>>>,
    /// In the order of `SPANS`.
    pub(super) ranges: [Ranges; SPANS.len()],
    /// Those of the tables of slots and spans. They fall only as the world shrinks.
    pub(super) lengths: Lengths,
    pub(super) needs: Needs,
    /// Whether `needs` may be more than the bodies now have.
    pub(super) may_need_less: bool,
    /// The bodies that are in any group.
    pub(super) partnered: u32,
    /// The slot of each rigid body that has had an attachment, with that of the soft body.
    pub(super) attachments: BTreeSet<(u32, u32)>,
    /// The edits since the last step was asked for. `waiting` has the earlier ones that are not known to have run.
    pub(super) open: Option<Batch>,
    pub(super) waiting: BTreeMap<BatchNumber, Batch>,
    /// The bodies' states before the first waiting batch.
    pub(super) known_states: Vec<SoftState>,
}

/// A body that has passed its checks, and fits.
pub struct CheckedBody {
    body: Body,
    progress: Progress,
    /// Those that the tables need with it.
    pub lengths: Lengths,
}

/// Checks each of an iterator's items, which might never end.
fn checked<T, U>(items: impl IntoIterator<Item = T>, check: impl FnMut(T) -> Result<Option<U>>) -> Result<Vec<U>> {
    let most = 2 * limits::SOFT_VERTICES;
    let all: Vec<Option<U>> = items.into_iter().take(most as usize + 1).map(check).collect::<Result<_>>()?;
    limits::count("the number of vertices in one call", all.len() as u64, 0..=most)?;
    Ok(all.into_iter().flatten().collect())
}

fn attached_bodies<'a>(holds: impl Iterator<Item = &'a SoftHold>) -> BTreeSet<u32> {
    holds.filter(|hold| physics::is_attached::<Scalar>(hold)).map(|hold| hold.body).collect()
}

fn within_speed(change: glam::DVec3) -> [f32; 3] {
    flushed(change.clamp_length_max(2.0 * f64::from(MAX_SPEED)).as_vec3()).into()
}

impl SoftBodies {
    pub fn get(&self, id: SoftBodyId) -> Result<&Body> {
        let body = self.bodies.get(id.slot as usize).and_then(Option::as_deref);
        body.filter(|body| body.layout.generation == id.generation).ok_or(Error::StaleSoftBody(id))
    }

    pub fn ids(&self) -> impl Iterator<Item = SoftBodyId> {
        self.slots.occupants().map(|(slot, generation)| SoftBodyId { slot, generation })
    }

    pub(super) fn live(&self) -> impl Iterator<Item = (u32, &Body)> {
        (0..).zip(&self.bodies).filter_map(|(slot, body)| Some((slot, body.as_deref()?)))
    }

    /// A body's state as last read, with the edits made since.
    pub fn state_of(&self, slot: u32) -> SoftState {
        let known = self.known_states.get(slot as usize).copied().unwrap_or_else(Zeroable::zeroed);
        self.waiting.values().chain(&self.open).fold(known, |state, batch| batch.foresee(slot, state))
    }

    pub fn check(&self, description: &SoftBody, rigid: &Slots, scene: &Scene) -> Result<CheckedBody> {
        let checked = description.checked()?;
        let mut progress = Progress::at_rest(&checked.model, checked.origin);
        let center = Vec3::from(progress.state.center);
        for (node, motion) in progress.motions.iter_mut().enumerate() {
            let of_point = |place: &Vec3| checked.linear_velocity + checked.angular_velocity.cross(*place - center);
            let velocity = checked.model.shape.places.get(node).map_or(checked.angular_velocity, of_point);
            motion.velocity = physics::kicked::<Scalar>([0.0; 3], velocity.into());
        }
        let mut body = Body {
            layout: checked.model.layout,
            model: checked.model,
            material: checked.material,
            user_data: description.user_data,
            holds: BTreeMap::new(),
            attachments: 0,
        };
        for holds in description.holds.chunk_by(|a, b| a.1 == b.1) {
            let holder = holds[0].1.map_or(Ok(Holder::Pin), |id| {
                rigid.check_body(id).map(|()| Holder::Body(id.slot, scene.poses[id.slot as usize]))
            })?;
            let points = self::checked(holds, |(vertex, _)| body.node_of(*vertex))?;
            for (node, hold) in body.hold(&points, holder, checked.origin) {
                progress.holds[node as usize] = hold;
            }
        }
        limits::count("the number of soft bodies", u64::from(self.slots.live()) + 1, 0..=limits::SOFT_BODIES)?;
        Ok(CheckedBody { lengths: self.lengths_with(&body)?, body, progress })
    }

    pub(super) fn lengths_with(&self, body: &Body) -> Result<Lengths> {
        let mut lengths = self.lengths;
        for ((per, ranges), span) in SPANS.into_iter().zip(&self.ranges).zip(body.layout.spans()) {
            let end = u64::from(ranges.find(span.count)) + u64::from(span.count);
            let (name, most) = match per {
                Per::SoftNode => ("the number of nodes in all soft bodies", limits::SOFT_NODES),
                _ => ("the number of elements, faces or indices in all soft bodies", limits::SOFT_RECORDS),
            };
            lengths.raise(per, limits::count(name, end, 0..=most)?);
        }
        Ok(lengths)
    }

    pub fn add(&mut self, CheckedBody { mut body, progress, .. }: CheckedBody) -> SoftBodyId {
        let (slot, generation) = self.slots.take();
        body.layout.generation = generation;
        let body = self.place(slot, body).clone();
        self.batch().replace(slot, Some((body, progress)));
        SoftBodyId { slot, generation }
    }

    /// Puts a body into an empty slot, and gives it spans.
    pub(super) fn place(&mut self, slot: u32, mut body: Body) -> &Body {
        for ((per, ranges), span) in SPANS.into_iter().zip(&mut self.ranges).zip(body.layout.spans_mut()) {
            span.first = if span.count == 0 { 0 } else { ranges.take(span.count) };
            self.lengths.raise(per, ranges.end());
        }
        self.lengths.raise(Per::SoftBody, slot + 1);
        body.renew_layout();
        self.attachments.extend(attached_bodies(body.holds.values()).into_iter().map(|rigid| (rigid, slot)));
        self.count_in(&body);
        self.bodies.resize(self.bodies.len().max(slot as usize + 1), None);
        self.bodies[slot as usize].insert(Arc::new(body))
    }

    fn count_in(&mut self, body: &Body) {
        self.partnered += u32::from(physics::has_partners(&body.material));
        self.needs.layers = self.needs.layers.max(body.layout.layers);
        self.needs.has_partners |= self.partnered > 0;
        self.needs.has_balloons |= body.material.pressure > 0.0;
        self.needs.has_held_cloth |= physics::takes_added_mass(&body.layout);
        self.needs.has_pairs |= self.partnered > 1 || body.material.options().contains(SoftOptions::SELF_COLLISION);
    }

    fn count_out(&mut self, body: &Body) {
        self.partnered -= u32::from(physics::has_partners(&body.material));
        self.may_need_less = true;
    }

    pub(super) fn forget_past_needs(&mut self) {
        if self.waiting.is_empty() && self.open.is_none() && std::mem::take(&mut self.may_need_less) {
            (self.needs, self.partnered) = Default::default();
            self.bodies.clone().iter().flatten().for_each(|body| self.count_in(body));
        }
    }

    fn batch(&mut self) -> &mut Batch {
        let batch = self.open.get_or_insert_default();
        batch.lengths = self.lengths;
        batch
    }

    /// Returns the slots of the rigid bodies that it was attached to.
    pub fn remove(&mut self, id: SoftBodyId) -> Result<BTreeSet<u32>> {
        let let_go = attached_bodies(self.get(id)?.holds.values());
        let spans = self.get(id)?.layout.spans();
        self.ranges
            .iter_mut()
            .zip(spans)
            .for_each(|(ranges, span)| ranges.release(span.first..span.first + span.count));
        self.bodies[id.slot as usize].take().iter().for_each(|body| self.count_out(body));
        self.slots.release(id.slot);
        self.batch().replace(id.slot, None);
        Ok(let_go)
    }

    /// A body that is known to be there, and the open batch.
    fn for_edit(&mut self, slot: u32) -> (&mut Body, &mut Batch) {
        self.batch();
        let body = self.bodies[slot as usize].as_mut().expect("the body was checked");
        (Arc::make_mut(body), self.open.get_or_insert_default())
    }

    pub fn set_user_data(&mut self, id: SoftBodyId, user_data: u64) {
        self.for_edit(id.slot).0.user_data = user_data;
    }

    pub fn set(&mut self, id: SoftBodyId, setting: Setting) -> Result<()> {
        let old = self.get(id)?;
        let material = old.material.with(setting, &old.model)?;
        if bytemuck::bytes_of(&material) == bytemuck::bytes_of(&old.material) {
            return Ok(());
        }
        let counted = Body { holds: BTreeMap::new(), model: old.model.clone(), ..*old };
        self.count_out(&counted);
        self.count_in(&Body { material, ..counted });
        let (body, batch) = self.for_edit(id.slot);
        body.material = material;
        // The backends keep nothing that follows from these, which may change at every step.
        if !matches!(setting, Setting::Wind(_) | Setting::Pressure(_) | Setting::Friction(_)) {
            body.renew_layout();
        }
        if matches!(setting, Setting::Groups(..) | Setting::Thickness(_)) {
            batch.edit(SoftEdit { slot: id.slot, action: SoftAction::Vacate.word(), ..Zeroable::zeroed() });
        }
        batch.describe(id.slot, body);
        Ok(())
    }

    /// Returns the slots of the rigid bodies that lose an attachment.
    pub fn hold(
        &mut self,
        id: SoftBodyId,
        vertices: impl IntoIterator<Item = u32>,
        holder: Holder,
    ) -> Result<BTreeSet<u32>> {
        let body = self.get(id)?;
        let points = checked(vertices, |vertex| body.node_of(vertex))?;
        let let_go = attached_bodies(points.iter().filter_map(|point| body.holds.get(point)));
        self.hold_points(id.slot, &points, holder);
        Ok(let_go)
    }

    fn hold_points(&mut self, slot: u32, points: &[u32], holder: Holder) {
        if points.is_empty() {
            return;
        }
        if let Holder::Body(rigid, _) = holder {
            self.attachments.insert((rigid, slot));
        }
        let state = self.state_of(slot);
        let (body, batch) = self.for_edit(slot);
        let first = body.layout.nodes.first;
        for (node, hold) in body.hold(points, holder, body.origin_at_rest(&state)) {
            batch.hold(slot, first + node, hold);
        }
        let shape = &body.model.shape;
        let on_threads = points.iter().filter(|_| shape.is_thread());
        for root in on_threads.map(|point| point - point % shape.thread_points).collect::<BTreeSet<u32>>() {
            batch.tether(slot, first + root, body.tethers_from(root));
        }
        body.renew_layout();
        batch.describe(slot, body);
        self.needs.has_held_cloth |= physics::takes_added_mass(&body.layout);
    }

    /// Releases all that is attached to the rigid body in this slot.
    pub fn release_from(&mut self, rigid: u32) {
        let noted = self.attachments.extract_if((rigid, 0)..=(rigid, u32::MAX), |_| true);
        for (_, slot) in noted.collect::<Vec<_>>() {
            let Some(Some(body)) = self.bodies.get(slot as usize) else { continue };
            let holds = body.holds.range(..body.model.shape.places.len() as u32);
            let own = holds.filter(|(_, hold)| physics::is_attached::<Scalar>(hold) && hold.body == rigid);
            self.hold_points(slot, &own.map(|(node, _)| *node).collect::<Vec<_>>(), Holder::Nothing);
        }
    }

    pub fn move_pins(&mut self, id: SoftBodyId, targets: impl IntoIterator<Item = (u32, Vec3)>) -> Result<()> {
        let body = self.get(id)?;
        let shape = &body.model.shape;
        let targets = checked(targets, |(vertex, target)| {
            let target = limits::position("a pin's target", target)?;
            let Some(node) = body.node_of(vertex)? else { return Ok(None) };
            if body.holds.get(&node).is_none_or(|hold| hold.kind() != HoldType::Pinned) {
                return Err(Error::WrongVertex { vertex, fault: "is not pinned" });
            }
            Ok(Some((node, flushed(target + (shape.places[node as usize] - shape.vertex_place(vertex))))))
        })?;
        let (body, batch) = self.for_edit(id.slot);
        for (node, target) in targets {
            let hold =
                SoftHold { point: target.extend(0.0).into(), kind: HoldType::Moving.word(), ..Zeroable::zeroed() };
            batch.hold(id.slot, body.layout.nodes.first + node, hold);
            body.holds.entry(node).and_modify(|guess| guess.point = hold.point);
        }
        Ok(())
    }

    pub fn apply_impulse(&mut self, id: SoftBodyId, impulse: Vec3) -> Result<()> {
        let vector = within_speed(limits::load("impulse", impulse)?.as_dvec3() / f64::from(self.get(id)?.mass()));
        self.batch().edit(SoftEdit { slot: id.slot, action: SoftAction::Kick.word(), vector, ..Zeroable::zeroed() });
        Ok(())
    }

    pub fn apply_impulses(&mut self, id: SoftBodyId, impulses: impl IntoIterator<Item = (u32, Vec3)>) -> Result<()> {
        let body = self.get(id)?;
        let mut sums: BTreeMap<u32, glam::DVec3> = BTreeMap::new();
        let impulses = checked(impulses, |(vertex, impulse)| {
            let impulse = limits::load("impulse", impulse)?;
            Ok(body.node_of(vertex)?.map(|node| (node, impulse)))
        })?;
        impulses.into_iter().for_each(|(node, impulse)| *sums.entry(node).or_default() += impulse.as_dvec3());
        let (body, batch) = self.for_edit(id.slot);
        for (node, impulse) in sums {
            let mass = body.model.tables.soft_nodes[node as usize].share * body.material.density;
            let change = within_speed(impulse / f64::from(mass));
            batch.kick(id.slot, NodeKick { node: body.layout.nodes.first + node, change });
        }
        Ok(())
    }

    pub fn teleport(&mut self, id: SoftBodyId, pivot: Vec3, rotation: Quat, translation: Vec3) -> Result<()> {
        self.get(id)?;
        let edit = SoftEdit {
            rotation: limits::rotation("rotation", rotation)?.into(),
            pivot: limits::position("the pivot", pivot)?.into(),
            vector: limits::vector("the translation", translation, 2.0 * MAX_COORDINATE)?.into(),
            slot: id.slot,
            action: SoftAction::Teleport.word(),
        };
        let (body, batch) = self.for_edit(id.slot);
        for guess in body.holds.values_mut().filter(|hold| hold.kind() == HoldType::Pinned) {
            let [x, y, z, _] = guess.point;
            guess.point[..3].copy_from_slice(&physics::teleported_point::<Scalar>(&edit, [x, y, z]));
        }
        batch.edit(edit);
        Ok(())
    }
}
