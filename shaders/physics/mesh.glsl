// Triangle meshes, which lie in the geometry buffer.
//
// A mesh starts with its number of triangles, its top level and where the user's numbers for its triangles
// start, and then where each level of its tree
// starts. The tree is complete and has four children to a node, so that any part of it can be reached
// by arithmetic. Level 0 is the triangles, three rows each; a node above is a low and a high corner.

const uint MESH_LEVELS = 16u;
const uint MESH_HEADER_ROWS = 5u;

struct Triangle {
    // Its corners, counter-clockwise from the front.
    Axes corners;
    // For the edge from each corner to the next, the cosine of the angle by which the surface falls
    // away beyond it: 1 if it is flat or rises, and -1 if nothing is there.
    vec3 folds;
};

// A box's path, made ready for tests against other boxes.
struct Sweep {
    vec3 origin;
    vec3 reach;
    vec3 rate;
};

float signed_reciprocal(float x) { return sign_of(x) * reciprocal(greater(abs(x), TINY)); }

Sweep sweep_along(vec3 origin, vec3 reach, vec3 path) {
    return Sweep(origin, reach, vec3(signed_reciprocal(path.x), signed_reciprocal(path.y), signed_reciprocal(path.z)));
}

// Rounding cannot make it miss a box that holds one that it meets, so any tree finds the same leaves.
bool sweep_meets(Sweep sweep, vec3 low, vec3 high) {
    vec3 at_low = (low - (sweep.origin + sweep.reach)) * sweep.rate;
    vec3 at_high = (high - (sweep.origin - sweep.reach)) * sweep.rate;
    float first = 0.0;
    float last = 1.0;
    for (int axis = 0; axis < 3; axis++) {
        first = greater(first, sweep.rate[axis] > 0.0 ? at_low[axis] : at_high[axis]);
        last = lesser(last, sweep.rate[axis] > 0.0 ? at_high[axis] : at_low[axis]);
    }
    return first <= last;
}

vec4 geometry_vector(uint row) { return uintBitsToFloat(geometry_at(row)); }
uint triangle_count(uint shape) { return geometry_at(geometry_of(shape)).x; }

uint mesh_level_start(uint shape, uint level) {
    uvec4 starts = geometry_at(geometry_of(shape) + 1u + level / 4u);
    return geometry_of(shape) + starts[level % 4u];
}

Triangle triangle_of(uint shape, uint index) {
    uint row = geometry_of(shape) + MESH_HEADER_ROWS + 3u * index;
    vec4 first = geometry_vector(row);
    vec4 second = geometry_vector(row + 1u);
    vec4 third = geometry_vector(row + 2u);
    return Triangle(Axes(first.xyz, second.xyz, third.xyz), vec3(first.w, second.w, third.w));
}

// The user's number for a triangle that is counted from one, or NONE for zero.
uint triangle_number(uint shape, uint triangle) {
    if (triangle == 0u) {
        return NONE;
    }
    uvec4 numbers = geometry_at(geometry_of(shape) + geometry_at(geometry_of(shape)).z + (triangle - 1u) / 4u);
    return numbers[(triangle - 1u) % 4u];
}

bool meets_triangle(Sweep sweep, uint shape, uint index) {
    Axes corners = triangle_of(shape, index).corners;
    return sweep_meets(sweep, lesser3(corners.x, lesser3(corners.y, corners.z)), greater3(corners.x, greater3(corners.y, corners.z)));
}

// The highest level at which a node starts with this triangle.
uint level_starting_at(uint index, uint top) {
    uint lowest_bit = index & (0u - index);
    uint level = ((floatBitsToUint(float(lowest_bit)) >> 23u) - 127u) >> 1u;
    return index == 0u ? top : lesser_word(level, top);
}

// Moves `index` on to the first triangle before `end` whose box the sweep meets, and says whether there
// is one. Each node costs one of `budget`, and the search stops short if that runs out.
bool find_triangle(Sweep sweep, uint shape, inout uint index, uint end, inout uint budget) {
    uint top = geometry_at(geometry_of(shape)).y;
    uint level = level_starting_at(index, top);
    bool found = false;
    while (!found && index < end && budget != 0u) {
        budget -= 1u;
        bool met = false;
        if (level == 0u) {
            met = meets_triangle(sweep, shape, index);
            found = met;
        } else {
            uint row = mesh_level_start(shape, level) + 2u * (index >> (2u * level));
            met = sweep_meets(sweep, geometry_vector(row).xyz, geometry_vector(row + 1u).xyz);
        }
        index += met ? 0u : 1u << (2u * level);
        level = met ? level - 1u : level_starting_at(index, top);
    }
    return found;
}

// A collider's bounds in a mesh's frame. It forms a pair with each triangle whose box this meets.
Sweep region_in(Placed mesh, Bounds bounds) {
    Axes axes = axes_of(mesh.rotation);
    vec3 reach = 0.5 * (bounds.high - bounds.low) + vec3(0.5 * CONTACT_MARGIN);
    return Sweep(
        onto_axes(axes, 0.5 * (bounds.low + bounds.high) - mesh.position),
        onto_axes(Axes(abs(axes.x), abs(axes.y), abs(axes.z)), reach), vec3(1.0 / TINY));
}

// For a pair whose bounds still meet: whether its triangle, counted from one, is still near, if it has one.
bool keeps_triangle(Placed b, Bounds of_a, uint triangle) {
    return shape_of(b.shape) != SHAPE_MESH || triangle == 0u || meets_triangle(region_in(b, of_a), b.shape, triangle - 1u);
}

bool is_whole_mesh(Placed b, uint triangle) { return shape_of(b.shape) == SHAPE_MESH && triangle == 0u; }
