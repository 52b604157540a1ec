// Raw events. A step reports on single manifolds and triangles, and the host's event tracker counts those into events
// between colliders.

#include "shared/body/body.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/step/step.glsl"

// What a raw event reports. Within a step, the host takes them in this order.
#define EventType ENUM
const EventType EVENT_TOUCH_ENDED = 0u;
const EventType EVENT_CONTACT_BEGAN = 1u;
const EventType EVENT_SENSOR_ENTERED = 2u;
const EventType EVENT_JOINT_BROKE = 3u;
const EventType EVENT_SET_ASIDE = 4u;
const EventType EVENT_BLOW = 5u;

// The slots of a collider and its body, each with its generation. In an event about a joint or a body that is set
// aside, that slot and generation take the place of collider a's.
struct ColliderKey {
    uint collider;
    uint collider_generation;
    uint body;
    uint body_generation;
};

struct RawEvent {
    ColliderKey a;
    ColliderKey b;
    vec3 point;
    float impulse;
    // From a to b.
    vec3 normal;
    // The user's number for the mesh's triangle, or NONE.
    uint triangle;
    EventType kind;
    // The low bits of the number of steps taken before this one.
    uint number;
    // Not zero if b is the sensor.
    uint b_senses;
    // Which stretch of a long step it came in.
    uint stretch;
    // Of a blow: how fast it closed, and the least impulse that its colliders want to hear of.
    float speed;
    float least_impulse;
    uint unused_0;
    uint unused_1;
};

// An event about one slot, with all else zero.
RawEvent raw_event(Step tick, EventType kind, uint slot, uint generation) {
    RawEvent event;
    event.a = ColliderKey(slot, generation, 0u, 0u);
    event.kind = kind;
    event.number = tick.number;
    event.stretch = tick.stretch;
    return event;
}

// The event for a contact or a sensor overlap that has ended. Only the slots are known,
// since the colliders may be gone.
RawEvent touch_ended(Step tick, uint a, uint b) {
    RawEvent event = raw_event(tick, EVENT_TOUCH_ENDED, a, 0u);
    event.b.collider = b;
    return event;
}

ColliderKey key_of(uint slot, Collider collider, Identity identity) {
    return ColliderKey(slot, collider.generation, collider.body, identity.generation);
}

// Whether either collider asks for contact events.
bool is_reported(ColliderFilter a, ColliderFilter b) { return has_bits(a.flags | b.flags, COLLIDER_REPORTS); }

// Whether the step has begun or ended a contact's touching, with END_TOUCH_GAP as hysteresis.
bool changes_touch(Contact contact, float separation) {
    return is_touching(contact, has_begun(contact) ? separation - END_TOUCH_GAP : separation) != has_begun(contact);
}

// An event between two colliders.
RawEvent pair_event(Step tick, EventType kind, ColliderKey a, ColliderKey b) {
    RawEvent event = raw_event(tick, kind, 0u, 0u);
    event.a = a;
    event.b = b;
    event.triangle = NONE;
    return event;
}

// The event for a contact that has begun to touch. `offset` leads from a's centre to the contact.
RawEvent contact_began(
    Step tick, Contact contact, ColliderKey a, ColliderKey b, WorldCollider collider_a, Trajectory trajectory_a,
    vec3 offset, vec3 normal, uint triangle
) {
    RawEvent event = pair_event(tick, EVENT_CONTACT_BEGAN, a, b);
    event.point = flush_to_zero3(collider_at(collider_a, trajectory_a, toi_of(contact)).position + offset, TINY);
    event.impulse = contact.impulse;
    event.normal = flush_to_zero3(normal, TINY);
    event.triangle = triangle;
    return event;
}

RawEvent sensor_entered(Step tick, ColliderKey a, ColliderKey b, ColliderFilter filter_b) {
    RawEvent event = pair_event(tick, EVENT_SENSOR_ENTERED, a, b);
    event.b_senses = filter_b.flags & COLLIDER_SENSOR;
    return event;
}

// From a's centre to the centre of a manifold, in world space.
vec3 manifold_offset(Manifold manifold) {
    ManifoldPoint points[4] = manifold.points.at;
    vec4 separations = vec4(points[0].separation, points[1].separation, points[2].separation, points[3].separation);
    return rotate(manifold.origin.frame, manifold_center(manifold, separations));
}
