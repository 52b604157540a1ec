// How soft bodies hold liquids and grains.
//
// For each substep a particle chooses a few faces, as it chooses its walls. Each is a plane that moves with a blend of
// the face's corners. A fine step solves them as touches, at the particle's predicted position and before its
// neighbours and its walls act on it. So both sides get the same impulse, and colliders have the last word.

#include "shared/constants.glsl"
#include "shared/coupling/wall_search.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/matter.glsl"
#include "shared/soft/contact.glsl"
#include "shared/soft/node.glsl"
#include "shared/soft/pairs.glsl"
#include "shared/soft/soft_body.glsl"

struct MatterContact {
    // From the face to the particle.
    vec3 normal;
    // At the substep's start, as is the face's `speed` along the normal.
    float gap;
    vec3 weights;
    float friction;
    // In the tables.
    uvec3 nodes;
    float speed;
};

// The nearest point of a face, from a particle.
struct NearFace {
    vec3 point;
    // To the surface, which lies the body's radius nearer than that point.
    float distance;
    vec3 normal;
    float unused_0;
    vec3 weights;
    float unused_1;
    vec3 velocity;
    float unused_2;
};

float soft_clearance(MatterPoint point, Substance own) {
    return (is_grain(point) ? GRAIN_SOFT_CLEARANCE : LIQUID_SOFT_CLEARANCE) * own.spacing;
}

// A particle as it looks `span` seconds ahead for faces. Their positions are counted from its own.
WallProbe soft_probe_of(MatterPoint point, Substance own, float span) {
    float reach = soft_clearance(point, own) + MATTER_SOFT_MARGIN * own.spacing;
    return WallProbe(vec3(0.0), own.spacing, point.velocity, span, reach, reach, 0.0, 0.0);
}

// The box about a probe's path from a position, in world space.
Aabb soft_probe_aabb(WallProbe probe, vec3 position) {
    vec3 end = position + probe_travel(probe, probe.velocity);
    vec3 reach = vec3(probe.reach);
    return Aabb(exact_min3(position, end) - reach, NONE, exact_max3(position, end) + reach, BODY_DYNAMIC);
}

// A particle that lies in the face has no side, and gets the distance HUGE.
NearFace near_face(vec3 position, PairBody body, SoftMotion a, SoftMotion b, SoftMotion c) {
    vec3 local = position - body.origin;
    Axes corners = Axes(a.place.xyz - local, b.place.xyz - local, c.place.xyz - local);
    vec3 weights = flush_to_zero3(nearest_blend(corners), 1e-6);
    vec3 point = from_axes(corners, weights);
    float squared = squared_length(point);
    float inverse = unguarded_inverse_sqrt(exact_max(squared, LEAST_DIVISOR));
    vec3 velocity = body.span > 0.0 ? from_axes(Axes(a.velocity, b.velocity, c.velocity), weights) : vec3(0.0);
    float distance = squared > 1e-12 ? squared * inverse - body.radius : HUGE;
    return NearFace(point, distance, flush_to_zero3(point * -inverse, TINY), 0.0, weights, 0.0, velocity, 0.0);
}

bool may_meet_face(WallProbe probe, NearFace near) {
    float travel = rough_sqrt(squared_length(probe_travel(probe, probe.velocity - near.velocity)));
    return near.distance < probe.reach + (1.0 + WALL_SCATTER) * travel;
}

// Offers a face that the particle `may_meet_face`, and returns whether it is the best so far. Its `number` counts from
// its body's first.
bool offer_face(inout WallSearch search, WallProbe probe, NearFace near, uint owner, uint number) {
    WallCandidate candidate =
        WallCandidate(near.normal * -near.distance, near.distance, near.normal, 1.0, owner, number, NONE, 0u);
    if (!lies_in_wall(search, probe, candidate)) {
        offer_wall(search, probe, candidate, probe_travel(probe, probe.velocity - near.velocity));
    }
    return search.best.collider == owner && search.best.part == number;
}

// Liquids slip. `friction` is the product of the system's and the soft body's.
MatterContact matter_contact_of(MatterPoint point, Substance own, NearFace near, uvec3 nodes, float friction) {
    return MatterContact(
        near.normal, near.distance - soft_clearance(point, own), near.weights,
        is_grain(point) ? exact_sqrt(friction) : 0.0, nodes, flush_to_zero(dot3(near.velocity, near.normal), TINY));
}

// A contact in a fine step.
struct MatterTouch {
    SoftTouch touch;
    // How far the particle starts within its least distance.
    float sunk;
    float unused_0;
    float unused_1;
    float unused_2;
};

// The particle has been predicted, and began the substep at `start`. Its mass is shared among its `contacts`. Friction
// acts on all the slip since then, since the particle's neighbours move it after each touch.
MatterTouch matter_touch(
    MatterContact contact, MatterPoint point, Substance own, vec3 start, float contacts, FourNodes befores,
    FourNodes moves, SoftPace pace
) {
    vec4 weights = vec4(contact.weights, 0.0);
    vec3 moved = blend_of(moves, weights);
    vec3 stride = (moved - blend_of(befores, weights)) - point.velocity * pace.span;
    vec3 drift = moved - (point.position - start);
    float gap = contact.gap - dot3(contact.normal, drift - stride);
    SoftTouch touch = touch_of(weights, -contact.normal, gap, stride, contact.friction, SHARED_ROW_FIRMNESS, pace);
    touch.slip = flattened(drift, contact.normal);
    touch.responses = vec2(own.inverse_mass * contacts);
    return MatterTouch(touch, (LEAST_SOFT_CLEARANCE * own.spacing - soft_clearance(point, own)) - gap, 0.0, 0.0, 0.0);
}

// Gives a particle the opposite of a touch's push. Light cloth that something backs cannot push hard enough, so one
// that has sunk too far is also lifted and stopped. `lift` is how far its earlier contacts have done that.
void push_matter(
    inout MatterPoint point, inout vec3 lift, Substance own, MatterContact contact, vec3 push, float sunk, SoftPace pace
) {
    vec3 change = clamped3(push * -(own.inverse_mass * pace.inverse_span), MAX_SPEED);
    float left = sunk - dot3(lift, contact.normal);
    if (left > 0.0) {
        lift += contact.normal * left;
        point.position += contact.normal * left;
        change += contact.normal * exact_max(contact.speed - dot3(point.velocity + change, contact.normal), 0.0);
    }
    point.velocity += change;
    point.position += change * pace.span;
}
