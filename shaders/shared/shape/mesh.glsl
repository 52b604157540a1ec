// Triangle meshes, which lie in `geometry`.
//
// A mesh's first quadword holds its number of triangles, the top level of its BVH, where the user's numbers for its
// triangles start, and whether it is two-sided. The next four say where each level starts. The BVH is complete and has
// four children to a node, so that any part of it can be reached by arithmetic. Level 0 is the triangles, three
// quadwords each; a node above is an AABB, as a low and a high corner.
//
// A scaled copy is two quadwords: the original's first, with the original's `shape` in its last word, and the scale.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"

const uint MESH_LEVELS = 16u;
const uint MESH_HEADER_QUADWORDS = 5u;
// In the number of a triangle that was added as the back of the user's.
const uint BACK_SIDE = 0x80000000u;

// The data of every hull and mesh. No step changes this table, so it never comes back from a device.
TABLE(uvec4, geometry, PER_QUADWORD, RESIDENT)

struct Triangle {
    // Counter-clockwise from the front.
    Axes corners;
    // The convexity of the edge from each corner to the next: the cosine of the angle by which the surface falls
    // away beyond it. That is 1 if it is flat or rises, and -1 if nothing is there.
    vec3 convexities;
};

// An AABB that moves along a straight path, made ready for slab tests against other AABBs.
struct SweptAabb {
    // The centre at the start of the path.
    vec3 origin;
    // Half extents.
    vec3 reach;
    // The reciprocal of each component of the path.
    vec3 rate;
};

// 1 / x for either sign, with the magnitude of x taken to be at least TINY.
float signed_reciprocal(float x) { return sign_of(x) * reciprocal(exact_max(abs(x), TINY)); }

SweptAabb swept_aabb(vec3 origin, vec3 half_extents, vec3 path) {
    vec3 inverse_path = vec3(signed_reciprocal(path.x), signed_reciprocal(path.y), signed_reciprocal(path.z));
    return SweptAabb(origin, half_extents, inverse_path);
}

// The slab test. Rounding cannot make it miss an AABB that contains one that it hits, so any BVH finds the same leaves.
bool swept_aabb_overlaps(SweptAabb swept, vec3 low, vec3 high) {
    vec3 at_low = (low - (swept.origin + swept.reach)) * swept.rate;
    vec3 at_high = (high - (swept.origin - swept.reach)) * swept.rate;
    float entry = 0.0;
    float exit = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        entry = exact_max(entry, swept.rate[axis] > 0.0 ? at_low[axis] : at_high[axis]);
        exit = exact_min(exit, swept.rate[axis] > 0.0 ? at_high[axis] : at_low[axis]);
    }
    return entry <= exit;
}

// Whether an AABB lies within a swept one at the start of its path, which then overlaps every part of it.
bool swept_aabb_encloses(SweptAabb swept, vec3 low, vec3 high) {
    return max_component(exact_max3((swept.origin - swept.reach) - low, high - (swept.origin + swept.reach))) <= 0.0;
}

vec4 geometry_vector(uint quadword) { return uintBitsToFloat(geometry[quadword]); }
// Lanes read a run of quadwords sooner through this.
vec4 geometry_vector_after(uint first, int offset) { return uintBitsToFloat(geometry[first + uint(offset)]); }
uint triangle_count(uint shape) { return geometry[geometry_of(shape)].x; }

bool is_scaled(uint shape) { return has_bits(shape, SCALED_MESH); }

vec3 mesh_scale(uint shape) { return geometry_vector_after(geometry_of(shape), 1).xyz; }

// The `shape` of the mesh that holds a mesh's triangles. The functions that say where things start take that.
uint mesh_source(uint shape) {
    uint source = shape;
    if (is_scaled(shape)) {
        source = geometry[geometry_of(shape)].w;
    }
    return source;
}

// Whether each of a mesh's triangles has a twin that faces the other way.
bool is_two_sided(uint shape) { return geometry[geometry_of(mesh_source(shape))].w != 0u; }

uint mesh_level_start(uint shape, uint level) {
    uvec4 starts = geometry[geometry_of(shape) + 1u + level / 4u];
    return geometry_of(shape) + starts[level % 4u];
}

uint triangle_start(uint shape, uint index) { return geometry_of(shape) + MESH_HEADER_QUADWORDS + 3u * index; }

// An edge's convexity once its mesh is scaled. `front` is its triangle's unit normal, from which that of the surface
// beyond follows, and normals scale by the cofactors.
float scaled_convexity(float convexity, vec3 front, vec3 edge, vec3 cofactors) {
    vec3 beyond = front * convexity + unit_or_zero(cross3(edge, front)) * exact_sqrt(1.0 - convexity * convexity);
    float cosine = dot3(unit_or_zero(front * cofactors), unit_or_zero(beyond * cofactors));
    return abs(convexity) < 1.0 ? clamped(flush_to_zero(cosine, TINY), -1.0, 1.0) : convexity;
}

// A mirrored triangle has its last two corners swapped, so that its front stays outside.
Triangle scaled_triangle(Triangle triangle, vec3 scale) {
    Axes corners = triangle.corners;
    vec3 front = unit_or_zero(cross3(unit_or_zero(corners.y - corners.x), unit_or_zero(corners.z - corners.x)));
    vec3 cofactors = unit_or_zero(scale.yzx * scale.zxy);
    vec3 convexities = vec3(
        scaled_convexity(triangle.convexities.x, front, corners.y - corners.x, cofactors),
        scaled_convexity(triangle.convexities.y, front, corners.z - corners.y, cofactors),
        scaled_convexity(triangle.convexities.z, front, corners.x - corners.z, cofactors));
    Triangle scaled = Triangle(Axes(corners.x * scale, corners.y * scale, corners.z * scale), convexities);
    if (scale.x * scale.y * scale.z < 0.0) {
        scaled = Triangle(Axes(scaled.corners.x, scaled.corners.z, scaled.corners.y), convexities.zyx);
    }
    return scaled;
}

Triangle triangle_of(uint shape, uint index) {
    uint quadword = triangle_start(mesh_source(shape), index);
    vec4 first = geometry_vector_after(quadword, 0);
    vec4 second = geometry_vector_after(quadword, 1);
    vec4 third = geometry_vector_after(quadword, 2);
    Triangle triangle = Triangle(Axes(first.xyz, second.xyz, third.xyz), vec3(first.w, second.w, third.w));
    if (rarely(is_scaled(shape))) {
        triangle = scaled_triangle(triangle, mesh_scale(shape));
    }
    return triangle;
}

// The quadword that holds the user's number for a triangle.
uint number_start(uint shape, uint index) {
    return geometry_of(mesh_source(shape)) + geometry[geometry_of(shape)].z + index / 4u;
}

// The user's number for a triangle that is counted from one, or NONE for zero.
uint triangle_number(uint shape, uint triangle) {
    if (triangle == 0u) {
        return NONE;
    }
    uvec4 numbers = geometry[number_start(shape, triangle - 1u)];
    return numbers[(triangle - 1u) % 4u] & ~BACK_SIDE;
}

uint top_level(uint shape) { return geometry[geometry_of(shape)].y; }

// The AABB of a node of a mesh's BVH.
struct MeshNode {
    vec3 low;
    vec3 high;
};

MeshNode leaf_node(Axes corners) {
    return MeshNode(
        exact_min3(corners.x, exact_min3(corners.y, corners.z)),
        exact_max3(corners.x, exact_max3(corners.y, corners.z)));
}

MeshNode scaled_node(MeshNode node, vec3 scale) {
    return MeshNode(exact_min3(node.low * scale, node.high * scale), exact_max3(node.low * scale, node.high * scale));
}

// The first quadword of the node of a level that starts with this triangle.
uint node_start(uint shape, uint level, uint index) {
    return level == 0u ? triangle_start(shape, index) : mesh_level_start(shape, level) + 2u * (index >> (2u * level));
}

// That node.
MeshNode mesh_node(uint shape, uint level, uint index) {
    if (level == 0u) {
        return leaf_node(triangle_of(shape, index).corners);
    }
    uint quadword = node_start(mesh_source(shape), level, index);
    MeshNode node = MeshNode(geometry_vector(quadword).xyz, geometry_vector(quadword + 1u).xyz);
    return is_scaled(shape) ? scaled_node(node, mesh_scale(shape)) : node;
}

// Whether a swept AABB overlaps a triangle's AABB.
IN_LANES(overlaps_triangle_aabb)
bool overlaps_triangle_aabb(SweptAabb swept, uint shape, uint index) {
    MeshNode node = leaf_node(triangle_of(shape, index).corners);
    return swept_aabb_overlaps(swept, node.low, node.high);
}

// The highest level at which a node starts with this triangle.
uint level_starting_at(uint index, uint top) {
    uint lowest_bit = index & (0u - index);
    // Half the number of trailing zeros, read from a float's exponent.
    uint level = ((floatBitsToUint(float(lowest_bit)) >> 23u) - 127u) >> 1u;
    return index == 0u ? top : min_word(level, top);
}

// Goes from a node to its first child, or else past all that is beneath it.
void leave_node(bool descends, uint top, inout uint level, inout uint index) {
    index += descends ? 0u : 1u << (2u * level);
    level = descends ? level - 1u : level_starting_at(index, top);
}

// Moves `index` on to the first triangle before `end` whose AABB the swept AABB overlaps, and says whether there is
// one. The traversal needs no stack. Each node costs one of `budget`, and the search stops short if that runs out.
bool find_triangle(SweptAabb swept, uint shape, inout uint index, uint end, inout uint budget) {
    uint top = top_level(shape);
    uint level = level_starting_at(index, top);
    bool found = false;
    while (!found && index < end && budget != 0u) {
        budget -= 1u;
        MeshNode node = mesh_node(shape, level, index);
        bool overlaps = swept_aabb_overlaps(swept, node.low, node.high);
        found = overlaps && level == 0u;
        leave_node(overlaps, top, level, index);
    }
    return found;
}

// A collider's fat AABB in a mesh's frame. The collider forms a pair with each triangle whose AABB this overlaps.
//
// It must also hold the triangles that a moving mesh brings there in the step. The mesh's own fat AABB reaches as far
// beyond it as those can travel, so the collider's grows by that much the other way.
SweptAabb aabb_in_mesh_frame(WorldCollider mesh, Aabb of_mesh, Aabb of_collider) {
    Aabb aabb = of_collider;
    if (of_mesh.kind != BODY_FIXED) {
        vec3 at_rest = turned_extents(axes_of(mesh.rotation), mesh.half_extents) + aabb_padding(mesh);
        at_rest += vec3(aabb_margin(max_component(at_rest)));
        aabb.low -= exact_max3(of_mesh.high - (mesh.position + at_rest), vec3(0.0));
        aabb.high += exact_max3((mesh.position - at_rest) - of_mesh.low, vec3(0.0));
    }
    Axes axes = axes_of(mesh.rotation);
    vec3 half_extents = 0.5 * (aabb.high - aabb.low) + vec3(0.5 * SPECULATIVE_DISTANCE);
    return SweptAabb(
        onto_axes(axes, 0.5 * (aabb.low + aabb.high) - mesh.position),
        onto_axes(Axes(abs(axes.x), abs(axes.y), abs(axes.z)), half_extents), vec3(1.0 / TINY));
}

// Whether a pair whose fat AABBs still overlap is kept: it has no triangle, or its triangle, counted from one, is still
// near collider a.
bool keeps_triangle(WorldCollider b, Aabb aabb_b, Aabb aabb_a, uint triangle) {
    return shape_of(b.shape) != SHAPE_MESH || triangle == 0u
        || overlaps_triangle_aabb(aabb_in_mesh_frame(b, aabb_b, aabb_a), b.shape, triangle - 1u);
}

// Whether a pair stands for a whole mesh, rather than for one of its triangles.
bool is_whole_mesh(WorldCollider b, uint triangle) { return shape_of(b.shape) == SHAPE_MESH && triangle == 0u; }
