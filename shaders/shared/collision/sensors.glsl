// Whether a sensor's pair overlaps after a step. One that passed right through counts, for that step.
//
// A sensor has one pair with a whole mesh, and searches its BVH for any triangle that it overlaps. So it costs no more
// for the triangles inside it, and the answer does not depend on the order of the search.

#include "shared/collision/manifold.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/collision/sweep.glsl"
#include "shared/collision/time_of_impact.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/mesh.glsl"
#include "shared/step/step.glsl"

// Two colliders through a step.
struct Sensing {
    Sweep a;
    Sweep b;
    WorldCollider end_a;
    WorldCollider end_b;
    // Not zero if the step must be searched for a time of impact, where its end has no overlap.
    uint is_swept;
};

// The path that a collider really took in a step.
Sweep sweep_between(WorldCollider start, WorldCollider end, float core_radius) {
    vec3 travel = (end.position - end.arm) - (start.position - start.arm);
    vec3 turn = rotation_vector_between(start.rotation, end.rotation);
    return Sweep(start, trajectory_along(start, core_radius, travel, turn));
}

Sensing sensing_of(
    Step tick, bool was_sensed, WorldCollider start_a, WorldCollider end_a, float core_radius, WorldCollider start_b,
    WorldCollider end_b
) {
    Sweep a = sweep_between(start_a, end_a, core_radius);
    Sweep b = sweep_between(start_b, end_b, 0.0);
    vec3 travel = a.trajectory.travel - b.trajectory.travel;
    bool is_fast = is_fast_motion(travel, a.trajectory.swing + b.trajectory.swing, core_radius);
    return Sensing(a, b, end_a, end_b, is_fast && !was_sensed && has_bits(tick.flags, STEP_CONTINUOUS) ? 1u : 0u);
}

// Whether a's centre lies so near a plain shape b that they overlap.
bool is_plainly_inside(WorldCollider a, WorldCollider b) {
    return b.shape < SHAPE_HULL && nearest_surface(b, unrotate(b.rotation, a.position - b.position)).w <= a.radius;
}

// `triangle` is b's, counted from one, or zero.
bool senses_part(Sensing sensing, uint triangle) {
    bool sensed = false;
    // Pass 0 tests the final poses for overlap, and pass 1 searches the step for a time of impact.
    for (uint pass = 0u; pass <= sensing.is_swept && !sensed; pass++) {
        Trajectory still;
        sensed = time_of_impact(
            pass == 0u ? sensing.end_a : sensing.a.start, pass == 0u ? still : sensing.a.trajectory,
            pass == 0u ? sensing.end_b : sensing.b.start, pass == 0u ? still : sensing.b.trajectory,
            triangle, 0.0, TOI_SENSED).outcome == TOI_HIT;
    }
    return sensed;
}

// What a sensor may have met of a mesh, in the mesh's frame.
struct SensedRegion {
    SweptAabb swept;
    // The sensor at the end of the step, and the most that it has been from there.
    WorldCollider sensor;
    float slack;
};

SensedRegion sensed_region(Sensing sensing) {
    RelativePose pose = relative_pose(sensing.end_a, sensing.end_b);
    SensedRegion region = SensedRegion(sweep_aabb_in_mesh(sensing.a, sensing.b), sensing.end_a, 0.0);
    region.sensor.position = pose.position;
    region.sensor.rotation = pose.rotation;
    // The second term allows for rounding far from the mesh's origin.
    float margin = GRAZE_DEPTH + 2e-6 * (length3(pose.position) + outer_radius(sensing.end_a));
    region.swept.reach += vec3(margin);
    // The swept AABB alone bounds a sweep.
    region.slack = sensing.is_swept != 0u ? HUGE : margin;
    return region;
}

// Whether a region may reach into a node of its mesh.
bool reaches(SensedRegion region, MeshNode node) {
    WorldCollider sensor = region.sensor;
    vec3 center = unrotate(sensor.rotation, 0.5 * (node.low + node.high) - sensor.position);
    vec3 half_extents = 0.50001 * (node.high - node.low);
    Axes axes = axes_of(sensor.rotation);
    vec3 extents = onto_axes(Axes(abs(axes.x), abs(axes.y), abs(axes.z)), half_extents);
    return swept_aabb_overlaps(region.swept, node.low, node.high)
        && max_component(abs(center) - extents - sensor.half_extents) - sensor.radius <= region.slack
        && (sensor.shape >= SHAPE_HULL || nearest_surface(sensor, center).w - length3(half_extents) <= region.slack);
}

// How many parts collider b has: its triangles, or else one.
uint part_count(Sensing sensing) {
    return shape_of(sensing.end_b.shape) == SHAPE_MESH ? triangle_count(sensing.end_b.shape) : 1u;
}

// Searches b's parts from `index` to `end`, and says whether any is sensed. Each BVH node costs one of `budget`, and
// the search stops short, with `index` before `end`, if that runs out.
bool senses_any(Sensing sensing, SensedRegion region, inout uint index, uint end, uint budget) {
    uint shape = sensing.end_b.shape;
    bool is_mesh = shape_of(shape) == SHAPE_MESH;
    uint top = is_mesh ? top_level(shape) : 0u;
    uint level = level_starting_at(index, top);
    bool sensed = is_plainly_inside(sensing.end_a, sensing.end_b);
    for (uint spent = 0u; !sensed && index < end && spent < budget; spent++) {
        bool is_near = !is_mesh || reaches(region, mesh_node(shape, level, index));
        if (is_near && level == 0u) {
            sensed = senses_part(sensing, is_mesh ? index + 1u : 0u);
        }
        leave_node(is_near && level != 0u, top, level, index);
    }
    return sensed;
}
