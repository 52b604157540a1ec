//! Turns raw events, which tell of manifolds and triangles, into events between colliders.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::event::Event;
use crate::physics::{self, ColliderKey, EventType, RawEvent};
use crate::{BodyId, ColliderId, JointId};

/// Two colliders whose beginning has been told, and whose end has not.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TouchingPair {
    /// The sensor first, or else the body with the lower slot.
    pub keys: [ColliderKey; 2],
    /// Not zero for a sensor's pair.
    pub is_sensed: u32,
    /// The manifolds or triangles by which they touch.
    pub parts: u32,
}

pub fn ids(party: ColliderKey) -> (BodyId, ColliderId) {
    (
        BodyId { slot: party.body, generation: party.body_generation },
        ColliderId { slot: party.collider, generation: party.collider_generation },
    )
}

fn key(a: &ColliderKey, b: &ColliderKey) -> (u32, u32) {
    (a.collider.min(b.collider), a.collider.max(b.collider))
}

impl TouchingPair {
    fn of(event: &RawEvent, parts: usize) -> Self {
        let is_sensed = event.kind() == EventType::SensorEntered;
        let swaps = if is_sensed { event.b_senses != 0 } else { event.b.body < event.a.body };
        let keys = if swaps { [event.b, event.a] } else { [event.a, event.b] };
        Self { keys, is_sensed: is_sensed.into(), parts: parts as u32 }
    }

    fn key(&self) -> (u32, u32) {
        key(&self.keys[0], &self.keys[1])
    }

    /// `notices` are those of all its parts.
    fn beginning(&self, step: u64, events: &[RawEvent]) -> Event {
        let [(a, collider_a), (b, collider_b)] = self.keys.map(ids);
        if self.is_sensed != 0 {
            return Event::SensorEntered {
                step,
                sensor: a,
                other: b,
                sensor_collider: collider_a,
                other_collider: collider_b,
            };
        }
        let hardest =
            events.iter().fold(&events[0], |hardest, each| if each.impulse > hardest.impulse { each } else { hardest });
        Event::ContactBegan {
            step,
            a,
            b,
            collider_a,
            collider_b,
            triangle: Some(hardest.triangle).filter(|triangle| *triangle != physics::NONE),
            point: hardest.point.into(),
            normal: Vec3::from(hardest.normal) * if hardest.a.body == a.slot { 1.0 } else { -1.0 },
            impulse: events.iter().map(|event| event.impulse).sum(),
        }
    }

    fn end(&self, step: u64) -> Event {
        let [(a, collider_a), (b, collider_b)] = self.keys.map(ids);
        if self.is_sensed != 0 {
            Event::SensorExited { step, sensor: a, other: b, sensor_collider: collider_a, other_collider: collider_b }
        } else {
            Event::ContactEnded { step, a, b, collider_a, collider_b }
        }
    }
}

/// Cosine. Blows to two colliders whose normals agree this well are one.
const SAME_BLOW: f32 = 0.9;

/// Sums the blows of two colliders' contacts into an impact for each direction, the hardest first.
fn add_impacts(blows: &[RawEvent], step: u64, events: &mut Vec<Event>) {
    let mut blows: Vec<&RawEvent> = blows.iter().collect();
    blows.sort_by(|one, other| other.impulse.total_cmp(&one.impulse));
    while let Some(&hardest) = blows.first() {
        let normal = Vec3::from(hardest.normal);
        let is_alike = |blow: &mut &RawEvent| normal.dot(blow.normal.into()) > SAME_BLOW;
        let others: Vec<&RawEvent> = blows.extract_if(1.., is_alike).collect();
        blows.remove(0);
        let impulse = others.iter().fold(hardest.impulse, |sum, blow| sum + blow.impulse);
        if impulse < hardest.least_impulse {
            continue;
        }
        let origin = Vec3::from(hardest.point);
        let shift = |blow: &&RawEvent| (Vec3::from(blow.point) - origin) * (blow.impulse / impulse);
        let [(a, collider_a), (b, collider_b)] = TouchingPair::of(hardest, 1).keys.map(ids);
        events.push(Event::Impact {
            step,
            a,
            b,
            collider_a,
            collider_b,
            triangle: Some(hardest.triangle).filter(|triangle| *triangle != physics::NONE),
            point: origin + others.iter().map(shift).sum::<Vec3>(),
            normal: if hardest.a.body == a.slot { normal } else { -normal },
            impulse,
            speed: others.iter().map(|blow| blow.speed).fold(hardest.speed, f32::max),
        });
    }
}

#[derive(Default)]
pub struct EventTracker {
    touches: HashMap<(u32, u32), TouchingPair>,
    events: Vec<Event>,
    /// A step that began with no contacts, and so must renew every touch that is to go on.
    doubted: Option<u64>,
}

impl EventTracker {
    /// `steps` is the number taken so far.
    pub fn new(touches: &[TouchingPair], steps: u64) -> Self {
        let doubted = touches.iter().any(|touch| touch.parts == 0).then_some(steps + 1);
        Self { touches: touches.iter().map(|touch| (touch.key(), *touch)).collect(), events: Vec::new(), doubted }
    }

    pub fn touches(&self) -> Vec<TouchingPair> {
        let mut touches: Vec<TouchingPair> = self.touches.values().copied().collect();
        touches.sort_unstable_by_key(TouchingPair::key);
        touches
    }

    pub fn drain(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn release_memory(&mut self) {
        self.touches.shrink_to_fit();
    }

    /// The contacts that there were after this many steps have been forgotten.
    pub fn doubt(&mut self, steps: u64) {
        self.touches.values_mut().for_each(|touch| touch.parts = 0);
        self.doubted = Some(steps + 1);
    }

    /// Takes all the notices since the last call, after which `steps` have been taken, and perhaps part of another.
    pub fn enter(&mut self, mut events: Vec<RawEvent>, steps: u64) {
        let step_of = |event: &RawEvent| steps + 1 - u64::from((steps as u32).wrapping_sub(event.number));
        let rank = |kind| if kind == EventType::SensorEntered { EventType::ContactBegan } else { kind };
        events.sort_unstable_by_key(|event| {
            (step_of(event), event.stretch, rank(event.kind()), key(&event.a, &event.b), event.triangle)
        });
        if let Some(step) = self.doubted.filter(|step| *step <= steps && events.first().map(step_of) != Some(*step)) {
            self.enter_step(&[], step);
        }
        events
            .chunk_by(|a, b| (a.number, a.stretch) == (b.number, b.stretch))
            .for_each(|events| self.enter_step(events, step_of(&events[0])));
    }

    /// Takes from `events` and enters those of the first `steps` steps.
    pub fn enter_until(&mut self, events: &mut Vec<RawEvent>, steps: u64) {
        let is_earlier = |event: &mut RawEvent| (event.number.wrapping_sub(steps as u32) as i32) < 0;
        self.enter(events.extract_if(.., is_earlier).collect(), steps);
    }

    fn enter_step(&mut self, events: &[RawEvent], step: u64) {
        let (mut ends, mut others) = (Vec::new(), Vec::new());
        let mut doubtful: Vec<_> = self.doubted.take().iter().flat_map(|_| self.touches.keys().copied()).collect();
        for same in events.chunk_by(|a, b| (a.kind, key(&a.a, &a.b)) == (b.kind, key(&b.a, &b.b))) {
            let (RawEvent { a, b, .. }, parts) = (&same[0], same.len());
            let (slot, generation) = (a.collider, a.collider_generation);
            match same[0].kind() {
                EventType::JointBroke => others.push(Event::JointBroke { step, joint: JointId { slot, generation } }),
                EventType::SetAside => others.push(Event::BodySetAside { step, body: BodyId { slot, generation } }),
                EventType::Blow => add_impacts(same, step, &mut others),
                EventType::TouchEnded => {
                    self.touches
                        .entry(key(a, b))
                        .and_modify(|touch| touch.parts = touch.parts.saturating_sub(parts as u32));
                    doubtful.push(key(a, b));
                }
                EventType::ContactBegan | EventType::SensorEntered => {
                    let touch = TouchingPair::of(&same[0], parts);
                    match self.touches.get_mut(&touch.key()) {
                        Some(known)
                            if known.keys.map(ids) == touch.keys.map(ids) && known.is_sensed == touch.is_sensed =>
                        {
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
        ends.sort_unstable_by_key(TouchingPair::key);
        self.events.extend(ends.iter().map(|touch| touch.end(step)).chain(others));
    }
}
