//! Events and contacts.

use vulkan_physics::glam::Vec3;
use vulkan_physics::{BodyId, ColliderId, Contact, Event};

use crate::args::{borrow_mut, give, list};
use crate::error::VphResult;
use crate::ids::{VphBodyId, VphColliderId, VphJointId};
use crate::world::{VphWorld, engine_mut};

/// What happened; see `docs/events.md`. Pass over any kind that a later release adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphEventKind {
    /// Two colliders have come to touch, and one of them asks for events.
    ContactBegan,
    /// Two colliders whose contact had begun no longer touch.
    ContactEnded,
    /// The collider of `b` has come to overlap the sensor of `a`, or has passed through it.
    SensorEntered,
    /// The collider of `b` has left the sensor of `a`.
    SensorExited,
    /// Two colliders have struck each other, and one of them asks for blows of that size.
    Impact,
    /// `joint` has passed its breaking force or torque.
    JointBroke,
    /// Body `a` went farther than 1,000 km, or its numbers overflowed. It touches nothing until it is given a
    /// position.
    BodySetAside,
}

/// Something that happened in a step. Fields that its kind lacks are zero, and its ids may have gone stale.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphEvent {
    /// What happened.
    pub kind: VphEventKind,
    /// If a contact began or a blow fell on a mesh, the triangle that was hit hardest; otherwise `VPH_NONE`.
    pub triangle: u32,
    /// The number of steps that the world had taken once the event's step was done.
    pub step: u64,
    /// The sensor's body, or else the body with the lower slot.
    pub a: VphBodyId,
    /// The other body.
    pub b: VphBodyId,
    /// The collider of `a`.
    pub collider_a: VphColliderId,
    /// The collider of `b`.
    pub collider_b: VphColliderId,
    /// The joint that broke.
    pub joint: VphJointId,
    /// The point of a new contact or a blow, in world space.
    pub point: [f32; 3],
    /// Its normal: a unit vector from `a` to `b`.
    pub normal: [f32; 3],
    /// Its impulse along the normal over the step, in newton seconds.
    pub impulse: f32,
    /// How fast the surfaces of a blow were closing, in m/s.
    pub speed: f32,
}

impl VphEvent {
    fn blank(kind: VphEventKind, step: u64) -> Self {
        Self {
            kind,
            triangle: u32::MAX,
            step,
            a: VphBodyId::default(),
            b: VphBodyId::default(),
            collider_a: VphColliderId::default(),
            collider_b: VphColliderId::default(),
            joint: VphJointId::default(),
            point: [0.0; 3],
            normal: [0.0; 3],
            impulse: 0.0,
            speed: 0.0,
        }
    }

    fn between(self, a: BodyId, b: BodyId, collider_a: ColliderId, collider_b: ColliderId) -> Self {
        Self { a: a.into(), b: b.into(), collider_a: collider_a.into(), collider_b: collider_b.into(), ..self }
    }

    fn at(self, triangle: Option<u32>, point: Vec3, normal: Vec3, impulse: f32) -> Self {
        Self { triangle: triangle.unwrap_or(u32::MAX), point: point.into(), normal: normal.into(), impulse, ..self }
    }

    fn of(event: Event) -> Self {
        let blank = |kind| Self::blank(kind, event.step());
        match event {
            Event::ContactBegan { a, b, collider_a, collider_b, triangle, point, normal, impulse, .. } => {
                blank(VphEventKind::ContactBegan)
                    .between(a, b, collider_a, collider_b)
                    .at(triangle, point, normal, impulse)
            }
            Event::ContactEnded { a, b, collider_a, collider_b, .. } => {
                blank(VphEventKind::ContactEnded).between(a, b, collider_a, collider_b)
            }
            Event::SensorEntered { sensor, other, sensor_collider, other_collider, .. } => {
                blank(VphEventKind::SensorEntered).between(sensor, other, sensor_collider, other_collider)
            }
            Event::SensorExited { sensor, other, sensor_collider, other_collider, .. } => {
                blank(VphEventKind::SensorExited).between(sensor, other, sensor_collider, other_collider)
            }
            Event::Impact { a, b, collider_a, collider_b, triangle, point, normal, impulse, speed, .. } => {
                Self { speed, ..blank(VphEventKind::Impact) }
                    .between(a, b, collider_a, collider_b)
                    .at(triangle, point, normal, impulse)
            }
            Event::JointBroke { joint, .. } => Self { joint: joint.into(), ..blank(VphEventKind::JointBroke) },
            Event::BodySetAside { body, .. } => Self { a: body.into(), ..blank(VphEventKind::BodySetAside) },
            _ => unreachable!("the C enum has every kind of event"),
        }
    }
}

/// An array of events, which the world owns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphEvents {
    /// The events, oldest first. They last until the next are drained, or the world is destroyed.
    pub events: *const VphEvent,
    /// The number of events.
    pub count: usize,
}

/// Takes the events since the last call, in the same order on every backend. Those of a recorded frame come once it
/// has been completed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_drain_events(world: *mut VphWorld, events: *mut VphEvents) -> VphResult {
    give(events, || {
        let world = borrow_mut(world, "world")?;
        world.events = world.engine.drain_events().into_iter().map(VphEvent::of).collect();
        Ok(VphEvents { events: world.events.as_ptr(), count: world.events.len() })
    })
}

/// Two colliders that touched in the last step.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphContact {
    /// The body with the lower slot.
    pub a: VphBodyId,
    /// The other body.
    pub b: VphBodyId,
    /// The collider of `a`.
    pub collider_a: VphColliderId,
    /// The collider of `b`.
    pub collider_b: VphColliderId,
    /// If one collider is a mesh, the number of its triangle; otherwise `VPH_NONE`.
    pub triangle: u32,
    /// The centre of the contact manifold, in world space.
    pub point: [f32; 3],
    /// The contact normal: a unit vector from `a` to `b`.
    pub normal: [f32; 3],
    /// The deepest penetration at the end of the step.
    pub depth: f32,
    /// The impulse along the normal over the whole step, in newton seconds.
    pub impulse: f32,
}

impl From<Contact> for VphContact {
    fn from(contact: Contact) -> Self {
        Self {
            a: contact.a.into(),
            b: contact.b.into(),
            collider_a: contact.collider_a.into(),
            collider_b: contact.collider_b.into(),
            triangle: contact.triangle.unwrap_or(u32::MAX),
            point: contact.point.into(),
            normal: contact.normal.into(),
            depth: contact.depth,
            impulse: contact.impulse,
        }
    }
}

/// Lists every pair of colliders that touched in the last step, in the order of their ids. No frame may be in
/// flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_contacts(
    world: *mut VphWorld,
    contacts: *mut VphContact,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(contacts, capacity, count, || Ok(engine_mut(world)?.contacts()?.into_iter().map(Into::into)))
}
