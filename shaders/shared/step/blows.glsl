// The raw events of blows, once the step has moved the bodies. A contact that has pushed took one if a point of it was
// closing when the step began, and has been stopped. So nothing is remembered, and contacts that already touch count.

#include "shared/collision/contact.glsl"
#include "shared/collision/event.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/step/step.glsl"
#include "shared/step/touching.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// The least impulse of a blow that a collider asks to hear of, or HUGE.
float least_reported(uint slot) {
    bool asks = has_bits(collider_filters[slot].flags, COLLIDER_REPORTS_IMPACTS);
    return asks ? collider_materials[slot].least_impact : HUGE;
}

bool may_be_blow(Contact contact) {
    return contact.impulse > 0.0
        && exact_min(least_reported(contact.collider_a), least_reported(contact.collider_b)) < HUGE;
}

// The speed of a blow at a point, which lies at `offset` from a's centre and was `separation` away, or else zero. A
// bouncy contact may also have been struck by what the step set moving, and then goes by how fast it has come to part.
float blow_speed(Step tick, Contact contact, vec3 normal, vec3 offset, float separation) {
    Trajectory path_a = trajectories[contact.collider_a];
    Trajectory path_b = trajectories[contact.collider_b];
    WorldCollider a = collider_at(world_colliders[contact.collider_a], path_a, toi_of(contact));
    WorldCollider b = collider_at(world_colliders[contact.collider_b], path_b, toi_of(contact));
    Jacobian along = jacobian_at(normal, a.arm + offset, b.arm + ((a.position - b.position) + offset));
    float closed =
        -normal_velocity(along, velocity_of(path_a.travel, path_a.turn), velocity_of(path_b.travel, path_b.turn));
    float closing = closed * reciprocal(tick.dt);
    float parting = normal_velocity(along, velocities[contact.body_a], velocities[contact.body_b]);
    float speed = -parting < 0.5 * closing ? closing : 0.0;
    if (restitution_of(contact) > 0.0) {
        speed = exact_max(speed, parting + exact_min(closing, 0.0));
    }
    return speed > MIN_BLOW_SPEED && separation - exact_max(closed, 0.0) <= SPECULATIVE_DISTANCE ? speed : 0.0;
}

RawEvent blow_event(Step tick, Contact contact, vec3 offset, vec3 normal, uint triangle, float speed) {
    uint a = contact.collider_a;
    uint b = contact.collider_b;
    RawEvent event = contact_began(
        tick, contact, collider_key(a), collider_key(b), world_colliders[a], trajectories[a], offset, normal, triangle);
    event.kind = EVENT_BLOW;
    event.speed = speed;
    event.least_impulse = exact_min(least_reported(a), least_reported(b));
    return event;
}

// This and the next give the event of a contact that `may_be_blow`. Its speed is zero if it took none.
RawEvent point_blow(Step tick, PointContact point) {
    vec3 normal = point.manifold.normal;
    vec3 offset = normal * world_colliders[point.contact.collider_a].radius;
    return blow_event(tick, point.contact, offset, normal, NONE, blow_speed(tick, point.contact, normal, offset, 0.0));
}

// It lies among the points that were struck, nearest to the fastest.
RawEvent manifold_blow(Step tick, Contact contact, Manifold manifold) {
    ManifoldOrigin origin = manifold.origin;
    vec3 normal = rotate(origin.frame, origin.normal);
    vec4 weighted = vec4(0.0);
    float fastest = 0.0;
    for (int i = 0; uint(i) < point_count(origin); i++) {
        vec3 offset = rotate(origin.frame, manifold.points.at[i].position);
        float speed = blow_speed(tick, contact, normal, offset, manifold.points.at[i].separation);
        weighted += vec4(offset, 1.0) * speed;
        fastest = exact_max(fastest, speed);
    }
    uint triangle = triangle_number(world_colliders[contact.collider_b].shape, manifold_triangle(origin));
    return blow_event(tick, contact, weighted.xyz * reciprocal(weighted.w), normal, triangle, fastest);
}
