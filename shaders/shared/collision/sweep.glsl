// The second part of continuous collision. No time of impact can foresee what the solver then does, so a collider that
// it has moved fast is swept again, along the travel and turn that it really took. If that ends deep in another
// collider, or beyond it, both bodies are put back to where the overlap began. They keep their velocities, for the next
// step's contact to deal with.

#include "shared/body/body.glsl"
#include "shared/body/gyration.glsl"
#include "shared/collision/time_of_impact.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/step.glsl"

// A collider's motion through a step that has been solved.
struct Sweep {
    WorldCollider start;
    Trajectory trajectory;
};

// The rotation vector of the path on which a body is taken to have reached `end`. A slender body may twist many times
// in a step, so its path is only the swing of its length.
vec3 swept_turn(Pose start, Pose end, Properties properties) {
    vec3 axis = symmetry_axis(properties.inertia);
    vec4 from = start.rotation;
    if (squared_length(axis) > 0.5 && moment_ratio(properties.inertia, axis) < SLENDER_MOMENT_RATIO) {
        axis = rotate(properties.inertia_frame, axis);
        vec3 before = rotate(start.rotation, axis);
        vec3 after = rotate(end.rotation, axis);
        vec4 arc = vec4(cross3(before, after), 1.0 + dot3(before, after));
        from = arc.w > 1e-3 ? compose(conjugate(arc * exact_inverse_sqrt(dot4(arc, arc))), end.rotation) : from;
    }
    return flush_to_zero3(rotation_vector_between(from, end.rotation), TINY);
}

// A body's pose after these fractions of its step's translation and of its rotation.
Pose pose_along(Pose start, Pose end, Properties properties, vec3 turn, vec2 fractions) {
    vec3 center = center_of_mass(start, properties);
    center += (center_of_mass(end, properties) - center) * fractions.x;
    vec4 rotation = compose(rotation_by(turn * (fractions.y - 1.0)), end.rotation);
    rotation = flush_to_zero4(rotation * exact_inverse_sqrt(dot4(rotation, rotation)), TINY);
    vec3 position = flush_to_zero3(center - rotate(rotation, properties.local_center), TINY);
    return Pose(clamped3(position, MAX_COORDINATE), end.status, rotation);
}

Sweep sweep_of(Collider collider, float core_radius, Pose start, Pose end, Properties properties) {
    vec3 turn = swept_turn(start, end, properties);
    Pose from = squared_length(turn) > 0.0 ? pose_along(start, end, properties, turn, vec2(0.0)) : start;
    WorldCollider placed = world_collider_of(collider, from, properties);
    vec3 travel = center_of_mass(end, properties) - center_of_mass(start, properties);
    return Sweep(placed, trajectory_along(placed, core_radius, travel, turn));
}

// Roughly how a collider has moved from `start`, now that its body is at `pose`: its centre's travel, and in `w` the
// most that its turn has moved its surface. Two close unit quaternions differ by half their angle.
vec4 rough_motion(WorldCollider start, Collider collider, Pose pose) {
    vec4 change = compose(pose.rotation, collider.rotation) - start.rotation;
    float swing = 2.0 * exact_sqrt(flush_to_zero(dot4(change, change), TINY) * squared_length(collider.half_extents));
    return vec4(pose.position + rotate(pose.rotation, collider.offset) - start.position, swing);
}

// Whether a step's motion could carry a collider's centre past a surface that it touched. With less, the next step's
// contact pushes it back the right way.
bool may_pass(vec3 travel, float swing, float core_radius) {
    return is_fast_motion(travel, swing, core_radius * (1.0 / CORE_SHARE));
}

// Whether the spheres about two colliders may meet, as a's centre goes along `path` relative to b's. A centre strays
// from a straight line by at most twice its arm.
bool comes_near(WorldCollider a, WorldCollider b, vec3 path) {
    vec3 between = b.position - a.position;
    vec3 nearest = between - path * clamped(dot3(between, path) * reciprocal(squared_length(path)), 0.0, 1.0);
    return length3(nearest) <= outer_radius(a) + outer_radius(b) + 2.0 * (length3(a.arm) + length3(b.arm));
}

// A quick test that a collider passes if it needs a sweep.
bool may_need_sweep(WorldCollider start, Collider collider, Pose pose, float core_radius) {
    vec4 motion = rough_motion(start, collider, pose);
    return is_awake_dynamic(pose) && collider.shape != SHAPE_NONE && may_pass(motion.xyz, motion.w, core_radius);
}

// What a collider is swept against.
#define SweepScope ENUM
const SweepScope SWEEP_NOTHING = 0u;
// It has kept to the path that was swept before the solver. That is proof against convex shapes, but each triangle has
// its own time of impact, and a corner that strikes an edge may lie just outside every one when its turn comes.
const SweepScope SWEEP_MESHES = 1u;
const SweepScope SWEEP_EVERYTHING = 2u;

// Only a solid collider that has moved fast is swept. A body is `supported` if it has a contact or a joint.
SweepScope sweep_scope(Sweep sweep, Trajectory foreseen, ColliderFilter filtering, bool supported, bool has_meshes) {
    Trajectory real = sweep.trajectory;
    bool is_surprise = supported || max_component(abs(foreseen.travel)) > MAX_AABB_TRAVEL
        || !is_fast_motion(foreseen.travel, foreseen.swing, real.core_radius)
        || length3(real.travel - foreseen.travel) + length3(real.turn - foreseen.turn)
            * length3(sweep.start.half_extents)
            > real.core_radius;
    bool is_swept = (is_surprise || has_meshes) && !has_bits(filtering.flags, COLLIDER_SENSOR)
        && shape_of(sweep.start.shape) != SHAPE_MESH && may_pass(real.travel, real.swing, real.core_radius);
    return !is_swept ? SWEEP_NOTHING : is_surprise ? SWEEP_EVERYTHING : SWEEP_MESHES;
}

// The half extents of a collider's AABB in some axes, with all the room that its turn may take.
vec3 swept_reach(Sweep sweep, vec4 frame) {
    Axes axes = axes_of(compose(conjugate(frame), sweep.start.rotation));
    vec3 extents = sweep.start.half_extents;
    float turning = exact_min(length3(sweep.trajectory.turn), 2.0) * (length3(extents) + length3(sweep.start.arm));
    return turned_extents(axes, extents) + vec3(sweep.start.radius + turning);
}

// The AABB that finds what a sweep may hit.
SweptAabb sweep_aabb(Sweep sweep) {
    return swept_aabb(sweep.start.position, swept_reach(sweep, no_rotation()), sweep.trajectory.travel);
}

// The same in the frame of a mesh.
SweptAabb sweep_aabb_in_mesh(Sweep sweep, Sweep mesh) {
    vec4 frame = mesh.start.rotation;
    vec3 from_center = sweep.start.position - mesh.start.position;
    vec3 path = sweep.trajectory.travel - mesh.trajectory.travel;
    float turning = exact_min(length3(mesh.trajectory.turn), 2.0)
        * (length3(from_center + mesh.start.arm) + length3(path) + outer_radius(sweep.start));
    return swept_aabb(unrotate(frame, from_center), swept_reach(sweep, frame) + vec3(turning), unrotate(frame, path));
}

// How much deeper two colliders may get in a step. It is under half of what would turn their contact normal round.
float sweep_depth(float core_a, float core_b, bool is_mesh) {
    return is_mesh ? core_a : exact_max(exact_min(core_a, core_b), exact_min(core_a + core_b, SWEEP_SLOP));
}

// Whether a collider starts in front of a triangle's plane, and ends well into it. All is in the mesh's frame.
bool crosses_plane(vec3 start, Convex end, Axes corners, float depth) {
    vec3 front = triangle_normal(corners);
    Convex from_corner = Convex(end.center - corners.x, end.axes, end.half_extents, 0.0, end.shape);
    return dot3(front, start - corners.x) > 0.0 && dot3(front, support(from_corner, -front)) - end.radius < -depth;
}

// Where a sweep ends, in the frame of another's end.
Convex swept_end(Sweep a, Sweep b) {
    RelativePose end = relative_pose(collider_at(a.start, a.trajectory, 1.0), collider_at(b.start, b.trajectory, 1.0));
    return Convex(end.position, axes_of(end.rotation), a.start.half_extents, a.start.radius, a.start.shape);
}

// The fraction of the step at which two sweeps must stop, or 1. `a` is the collider that `comes_first`. Of a mesh, only
// the triangles in `range` count. Each node of its BVH costs one of `budget`, and the search stops short without any.
float stopping_time(Sweep a, Sweep b, uvec2 range, inout uint budget) {
    bool is_mesh = shape_of(b.start.shape) == SHAPE_MESH;
    float depth = sweep_depth(a.trajectory.core_radius, b.trajectory.core_radius, is_mesh);
    if (!may_pass(a.trajectory.travel - b.trajectory.travel, a.trajectory.swing + b.trajectory.swing, depth)) {
        return 1.0;
    }
    SweptAabb swept = sweep_aabb_in_mesh(a, b);
    uint end = is_mesh ? min_word(triangle_count(b.start.shape), range.y) : 1u;
    float time = 1.0;
    Convex last;
    uint shape = b.start.shape;
    for (uint index = range.x; is_mesh ? find_triangle(swept, shape, index, end, budget) : index < end; index++) {
        uint triangle = is_mesh ? index + 1u : 0u;
        bool crosses = !is_mesh;
        if (is_mesh) {
            last = last.shape == SHAPE_NONE ? swept_end(a, b) : last;
            vec3 start = relative_pose(a.start, b.start).position;
            crosses = crosses_plane(start, last, triangle_of(shape, index).corners, depth);
        }
        if (crosses) {
            TimeOfImpact impact =
                time_of_impact(a.start, a.trajectory, b.start, b.trajectory, triangle, depth, TOI_SOLVED);
            time = impact.outcome == TOI_HIT ? exact_min(time, abs(flush_to_zero(impact.time, TINY))) : time;
        }
    }
    return time;
}

// The fractions of its translation and of its rotation that a body keeps, if it must stop at `time` for another. It
// goes on as far as the other goes its way, so that two bodies that fly along together do not both halt in the air.
// Rotation does not move a ball at the body's centre of mass.
vec2 stopping_fractions(Sweep own, Sweep other, float time) {
    vec3 travel = own.trajectory.travel;
    float together = clamped(dot3(travel, other.trajectory.travel) * reciprocal(squared_length(travel)), 0.0, 1.0);
    float translation = exact_min(time + (1.0 - time) * together, 1.0);
    return vec2(abs(flush_to_zero(translation, TINY)), own.trajectory.swing > 0.0 ? time : 1.0);
}

bool is_stopped(vec2 fractions) { return exact_min(fractions.x, fractions.y) < 1.0; }

// Puts a body back to the fractions of its step that `stopping_fractions` gave. If that lifts it, it pays for the
// height with its speed. A spin too fast for the next step's contact is slowed, since it would be stopped again and
// again, each time a little deeper.
void stop_body(Step tick, Pose start, inout Pose end, inout Velocity velocity, Properties properties, vec2 fractions) {
    vec3 setback = (center_of_mass(end, properties) - center_of_mass(start, properties)) * (1.0 - fractions.x);
    float owed = properties.mass * properties.gravity_scale * dot3(tick.gravity, setback);
    float kept = exact_sqrt(1.0 - exact_max(owed, 0.0) * reciprocal(kinetic_energy(end, velocity, properties)));
    vec4 reached = end.rotation;
    end = pose_along(start, end, properties, swept_turn(start, end, properties), fractions);
    // The spin goes back with the body, since in other axes it would have another energy.
    vec3 angular = gyration_of(end, properties) == GYRATION_SWINGING
        ? rotate(end.rotation, unrotate(reached, velocity.angular))
        : velocity.angular;
    angular *= fractions.y < 1.0 && length3(angular) * tick.dt > MAX_FOLLOWED_TURN ? STOPPED_SPIN_SHARE : 1.0;
    velocity = sanitized_velocity(velocity_of(velocity.linear * kept, angular * kept));
}
