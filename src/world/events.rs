//! Events, and the count of touching manifolds that turns a step's notices into them.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{BodyId, ColliderId, JointId, World};
use crate::physics::{self, Notice, Party};

/// Something that happened in a step; see `docs/events.md`. `step` is the number of steps that the world
/// had taken once that one was done. The ids may have gone stale since.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two colliders have come to touch, and one of them [asks for events](crate::Collider::events).
    #[non_exhaustive]
    ContactBegan {
        /// When.
        step: u64,
        /// The body with the lower slot.
        a: BodyId,
        /// The other body.
        b: BodyId,
        /// The collider of `a`.
        collider_a: ColliderId,
        /// The collider of `b`.
        collider_b: ColliderId,
        /// If one of them is a mesh, the triangle that was hit hardest.
        triangle: Option<u32>,
        /// Where they met, in world space.
        point: Vec3,
        /// A unit vector from `a` to `b`.
        normal: Vec3,
        /// Along the normal, over the step, in newton seconds.
        impulse: f32,
    },
    /// They no longer touch, whatever the cause.
    #[non_exhaustive]
    ContactEnded {
        /// When.
        step: u64,
        /// The body with the lower slot.
        a: BodyId,
        /// The other body.
        b: BodyId,
        /// The collider of `a`.
        collider_a: ColliderId,
        /// The collider of `b`.
        collider_b: ColliderId,
    },
    /// A collider has come to overlap a [sensor](crate::Collider::sensor), or has passed through it.
    #[non_exhaustive]
    SensorEntered {
        /// When.
        step: u64,
        /// The sensor's body.
        sensor: BodyId,
        /// The other body.
        other: BodyId,
        /// The sensor itself.
        sensor_collider: ColliderId,
        /// The collider of `other`.
        other_collider: ColliderId,
    },
    /// They no longer overlap, whatever the cause.
    #[non_exhaustive]
    SensorExited {
        /// When.
        step: u64,
        /// The sensor's body.
        sensor: BodyId,
        /// The other body.
        other: BodyId,
        /// The sensor itself.
        sensor_collider: ColliderId,
        /// The collider of `other`.
        other_collider: ColliderId,
    },
    /// A joint has passed its [breaking force](crate::Joint::break_force) or torque.
    #[non_exhaustive]
    JointBroke {
        /// When.
        step: u64,
        /// Which.
        joint: JointId,
    },
    /// In the step before, a body went farther than 1,000 km along an axis, or its numbers overflowed. It
    /// stays where that step found it and touches nothing, until it is removed or
    /// [given a position](crate::BodyMut::set_position).
    #[non_exhaustive]
    BodySetAside {
        /// When.
        step: u64,
        /// Which.
        body: BodyId,
    },
}

impl Event {
    /// Its `step`, whatever it is.
    pub fn step(&self) -> u64 {
        match *self {
            Self::ContactBegan { step, .. }
            | Self::ContactEnded { step, .. }
            | Self::SensorEntered { step, .. }
            | Self::SensorExited { step, .. }
            | Self::JointBroke { step, .. }
            | Self::BodySetAside { step, .. } => step,
        }
    }
}

/// Two colliders whose beginning has been told, and whose end has not.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Touch {
    /// The sensor first, or else the body with the lower slot.
    parties: [Party; 2],
    is_sensed: u32,
    /// The manifolds or triangles by which they touch.
    parts: u32,
}

fn ids(party: Party) -> (BodyId, ColliderId) {
    (
        BodyId { slot: party.body, generation: party.body_generation },
        ColliderId { slot: party.collider, generation: party.collider_generation },
    )
}

fn key(a: &Party, b: &Party) -> (u32, u32) {
    (a.collider.min(b.collider), a.collider.max(b.collider))
}

impl Touch {
    fn of(notice: &Notice, parts: usize) -> Self {
        let is_sensed = notice.kind == physics::NOTICE_ENTERED;
        let swaps = if is_sensed { notice.b_senses != 0 } else { notice.b.body < notice.a.body };
        let parties = if swaps { [notice.b, notice.a] } else { [notice.a, notice.b] };
        Self { parties, is_sensed: is_sensed.into(), parts: parts as u32 }
    }

    fn key(&self) -> (u32, u32) {
        key(&self.parties[0], &self.parties[1])
    }

    /// `notices` are those of all its parts.
    fn beginning(&self, step: u64, notices: &[Notice]) -> Event {
        let [(a, collider_a), (b, collider_b)] = self.parties.map(ids);
        if self.is_sensed != 0 {
            return Event::SensorEntered {
                step,
                sensor: a,
                other: b,
                sensor_collider: collider_a,
                other_collider: collider_b,
            };
        }
        let hardest = notices
            .iter()
            .fold(&notices[0], |hardest, each| if each.impulse > hardest.impulse { each } else { hardest });
        Event::ContactBegan {
            step,
            a,
            b,
            collider_a,
            collider_b,
            triangle: Some(hardest.triangle).filter(|triangle| *triangle != physics::NONE),
            point: hardest.point.into(),
            normal: Vec3::from(hardest.normal) * if hardest.a.body == a.slot { 1.0 } else { -1.0 },
            impulse: notices.iter().map(|notice| notice.impulse).sum(),
        }
    }

    fn end(&self, step: u64) -> Event {
        let [(a, collider_a), (b, collider_b)] = self.parties.map(ids);
        if self.is_sensed != 0 {
            Event::SensorExited { step, sensor: a, other: b, sensor_collider: collider_a, other_collider: collider_b }
        } else {
            Event::ContactEnded { step, a, b, collider_a, collider_b }
        }
    }
}

#[derive(Default)]
pub struct Ledger {
    touches: HashMap<(u32, u32), Touch>,
    events: Vec<Event>,
    /// A step that began with no contacts, and so must renew every touch that is to go on.
    doubted: Option<u64>,
}

impl Ledger {
    /// `steps` is the number taken so far.
    pub fn new(touches: &[Touch], steps: u64) -> Self {
        let doubted = touches.iter().any(|touch| touch.parts == 0).then_some(steps + 1);
        Self { touches: touches.iter().map(|touch| (touch.key(), *touch)).collect(), events: Vec::new(), doubted }
    }

    pub fn touches(&self) -> Vec<Touch> {
        let mut touches: Vec<Touch> = self.touches.values().copied().collect();
        touches.sort_unstable_by_key(Touch::key);
        touches
    }

    /// The contacts that there were after this many steps have been forgotten.
    pub fn doubt(&mut self, steps: u64) {
        self.touches.values_mut().for_each(|touch| touch.parts = 0);
        self.doubted = Some(steps + 1);
    }

    /// Takes all the notices of the steps since the last call, after which `steps` have been taken.
    pub fn enter(&mut self, mut notices: Vec<Notice>, steps: u64) {
        let step_of = |notice: &Notice| steps - u64::from((steps as u32).wrapping_sub(notice.number).wrapping_sub(1));
        let rank = |kind: u32| if kind == physics::NOTICE_ENTERED { physics::NOTICE_TOUCHED } else { kind };
        notices.sort_unstable_by_key(|notice| {
            (step_of(notice), rank(notice.kind), key(&notice.a, &notice.b), notice.triangle)
        });
        if let Some(step) = self.doubted.filter(|step| *step <= steps && notices.first().map(step_of) != Some(*step)) {
            self.enter_step(&[], step);
        }
        notices
            .chunk_by(|a, b| a.number == b.number)
            .for_each(|notices| self.enter_step(notices, step_of(&notices[0])));
    }

    fn enter_step(&mut self, notices: &[Notice], step: u64) {
        let (mut ends, mut others) = (Vec::new(), Vec::new());
        let mut doubtful: Vec<_> = self.doubted.take().iter().flat_map(|_| self.touches.keys().copied()).collect();
        for same in notices.chunk_by(|a, b| (a.kind, key(&a.a, &a.b)) == (b.kind, key(&b.a, &b.b))) {
            let (Notice { kind, a, b, .. }, parts) = (&same[0], same.len());
            let (slot, generation) = (a.collider, a.collider_generation);
            match *kind {
                physics::NOTICE_BROKE => others.push(Event::JointBroke { step, joint: JointId { slot, generation } }),
                physics::NOTICE_RAN_AWAY => {
                    others.push(Event::BodySetAside { step, body: BodyId { slot, generation } })
                }
                physics::NOTICE_PARTED => {
                    self.touches
                        .entry(key(a, b))
                        .and_modify(|touch| touch.parts = touch.parts.saturating_sub(parts as u32));
                    doubtful.push(key(a, b));
                }
                _ => {
                    let touch = Touch::of(&same[0], parts);
                    match self.touches.get_mut(&touch.key()) {
                        Some(known) if known.parties.map(ids) == touch.parties.map(ids) => {
                            known.parts = known.parts.saturating_add(touch.parts)
                        }
                        // Any that it replaces was between earlier holders of the same slots.
                        _ => {
                            ends.extend(self.touches.insert(touch.key(), touch));
                            others.push(touch.beginning(step, same));
                        }
                    }
                }
            }
        }
        for key in doubtful {
            if self.touches.get(&key).is_some_and(|touch| touch.parts == 0) {
                ends.extend(self.touches.remove(&key));
            }
        }
        ends.sort_unstable_by_key(Touch::key);
        self.events.extend(ends.iter().map(|touch| touch.end(step)).chain(others));
    }
}

impl World {
    /// The events since the last call, oldest first, in the same order on every backend. Those of a
    /// recorded frame come once it has been completed.
    pub fn drain_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.engine.ledger.events)
    }
}
