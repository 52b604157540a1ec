// Which colliders are swept after the solver, and against which. The bodies' poses are by now those of the step's end.

#include "shared/body/body.glsl"
#include "shared/collision/one_way.glsl"
#include "shared/collision/sweep.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/step/pairs.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

Sweep collider_sweep(uint slot) {
    Collider collider = colliders[slot];
    Pose end = poses[collider.body];
    float core_radius = collider_filters[slot].core_radius;
    if (!is_awake(end)) {
        return Sweep(world_colliders[slot], Trajectory(vec3(0.0), core_radius, vec3(0.0), 0.0));
    }
    return sweep_of(collider, core_radius, previous_poses[collider.body], end, body_properties[collider.body]);
}

// Whether a collider that a sweep's AABB has found is one that it may stop at.
bool may_stop(uint swept, uint other, SweepScope scope, bool has_joints) {
    return colliders[other].body != colliders[swept].body && !has_bits(collider_filters[other].flags, COLLIDER_SENSOR)
        && (scope == SWEEP_EVERYTHING || shape_of(colliders[other].shape) == SHAPE_MESH)
        && may_collide(swept, other, has_joints) && bars_sweep(other, swept) && bars_sweep(swept, other);
}

// What a sweep has hit first.
struct SweepHit {
    float time;
    uint collider;
    // What its own body keeps of its step, for all that it has hit; see `stopping_fractions`.
    vec2 fractions;
};

SweepHit no_sweep_hit() { return SweepHit(1.0, NONE, vec2(1.0)); }

// Whether a sweep could pass into a collider. Most that it finds are only moving along with it, or go by far off.
bool closes_on(Sweep own, uint other_slot) {
    Collider collider = colliders[other_slot];
    WorldCollider other = world_colliders[other_slot];
    vec4 motion = rough_motion(other, collider, poses[collider.body]);
    bool is_mesh = shape_of(collider.shape) == SHAPE_MESH;
    float other_core = is_mesh ? HUGE : collider_filters[other_slot].core_radius;
    vec3 path = own.trajectory.travel - motion.xyz;
    return may_pass(path, own.trajectory.swing + motion.w, exact_min(own.trajectory.core_radius, other_core))
        && (is_mesh || comes_near(own.start, other, path));
}

// The `stopping_time` of a collider for another. `own` is its `collider_sweep`.
float partial_sweep_time(Sweep own, uint slot, uint other_slot, uvec2 range, inout uint budget) {
    Sweep other = collider_sweep(other_slot);
    bool in_order = comes_first(own.start, slot, other.start, other_slot);
    return stopping_time(in_order ? own : other, in_order ? other : own, range, budget);
}

// The same for all of the other.
float sweep_time(Sweep own, uint slot, uint other_slot) {
    uint budget = NONE;
    return partial_sweep_time(own, slot, other_slot, uvec2(0u, NONE), budget);
}

// Takes a `sweep_time` into account. The order in which they come makes no difference.
void note_sweep_time(inout SweepHit hit, Sweep own, uint other_slot, float time) {
    if (time < 1.0) {
        vec2 fractions = stopping_fractions(own, collider_sweep(other_slot), time);
        hit.fractions = vec2(exact_min(hit.fractions.x, fractions.x), exact_min(hit.fractions.y, fractions.y));
        if (time < hit.time || (time == hit.time && other_slot < hit.collider)) {
            hit.time = time;
            hit.collider = other_slot;
        }
    }
}

// What the body that was hit first keeps of its step.
vec2 struck_fractions(SweepHit hit, Sweep own) {
    bool can_stop = is_awake_dynamic(poses[colliders[hit.collider].body]);
    return can_stop ? stopping_fractions(collider_sweep(hit.collider), own, hit.time) : vec2(1.0);
}
