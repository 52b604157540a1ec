// Rays against colliders. Convex shapes are solid, and a mesh is hit from either side.

const uint RAY_SEES_SENSORS = 1u;

struct Ray {
    vec3 origin;
    float reach;
    // Of unit length.
    vec3 direction;
    // A body to pass through, or NONE.
    uint excluded;
    uint memberships;
    uint partners;
    uint flags;
    uint unused;
};

struct RayHit {
    vec3 normal;
    float distance;
    // NONE while nothing is hit.
    uint collider;
    // Counted from one, or zero.
    uint triangle;
    uint unused_0;
    uint unused_1;
};

// The part of a line that lies inside a shape, and the normal where it enters.
struct Chord {
    vec3 normal;
    float entry;
    float exit;
};

RayHit no_hit(Ray ray) { return RayHit(vec3(0.0), ray.reach, NONE, 0u, 0u, 0u); }

bool ray_sees(Ray ray, uint body, ColliderTraits traits) {
    return body != ray.excluded && groups_meet(ColliderTraits(ray.memberships, ray.partners, 0u, 0.0), traits)
        && (has_bits(ray.flags, RAY_SEES_SENSORS) || !has_bits(traits.flags, COLLIDER_SENSOR));
}

// A little longer and thicker than the ray, so that no tree hides what the exact tests would find.
Sweep ray_sweep(vec3 origin, vec3 direction, float reach) {
    return sweep_along(origin, vec3(1e-5 + 1e-6 * greatest_of(abs(origin))), direction * (reach * 1.0001 + 1e-4));
}

// Keeps what lies behind a plane. The ray starts `height` before it, and rises by `slope`.
void clip_chord(inout Chord chord, vec3 normal, float height, float slope) {
    float crossing = -height * signed_reciprocal(slope);
    if (abs(slope) <= TINY) {
        chord.exit = height > 0.0 ? -HUGE : chord.exit;
    } else if (slope > 0.0) {
        chord.exit = lesser(chord.exit, crossing);
    } else if (crossing > chord.entry) {
        chord = Chord(normal, crossing, chord.exit);
    }
}

void clip_to_slab(inout Chord chord, vec3 axis, float half_extent, float start, float slope) {
    float rate = reciprocal(greater(abs(slope), TINY));
    float along = -sign_of(slope) * start;
    chord.exit = abs(slope) <= TINY && abs(start) <= half_extent ? chord.exit : lesser(chord.exit, (along + half_extent) * rate);
    float entry = (along - half_extent) * rate;
    if (entry > chord.entry) {
        chord = Chord(axis * -sign_of(slope), entry, chord.exit);
    }
}

// Of a ball about the origin; or of an endless cylinder, if both vectors are flattened across it.
Chord round_chord(vec3 origin, vec3 direction, float radius) {
    float squared = squared_length(direction);
    float rate = squared > TINY ? reciprocal(squared) : 0.0;
    float middle = -dot3(origin, direction) * rate;
    vec3 nearest = origin + direction * middle;
    float room = radius * radius - squared_length(nearest);
    if (room < 0.0 || rate == 0.0) {
        return Chord(vec3(0.0), -HUGE, room < 0.0 ? -HUGE : HUGE);
    }
    float half_length = root(room * rate);
    return Chord(unit_or_zero(nearest - direction * half_length), middle - half_length, middle + half_length);
}

bool is_crossed(Chord chord) { return chord.exit >= greater(chord.entry, 0.0); }

Chord convex_chord(Placed placed, vec3 origin, vec3 direction, inout uint budget) {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    Chord chord = Chord(vec3(0.0), -HUGE, HUGE);
    if (placed.shape == SHAPE_CUBOID) {
        clip_to_slab(chord, UP.yzx, placed.half_extents.x, origin.x, direction.x);
        clip_to_slab(chord, UP.zxy, placed.half_extents.z, origin.z, direction.z);
    } else if (placed.shape == SHAPE_CAPSULE || placed.shape == SHAPE_CYLINDER) {
        chord = round_chord(flattened(origin, UP), flattened(direction, UP), placed.half_extents.x + placed.radius);
    } else {
        uvec4 header = geometry_at(geometry_of(placed.shape));
        uint first = geometry_of(placed.shape) + 1u + header.x;
        for (uint row = first; row < first + 2u * header.y; row += 2u) {
            vec4 plane = geometry_vector(row);
            clip_chord(chord, plane.xyz, dot3(plane.xyz, origin) - plane.w, dot3(plane.xyz, direction));
        }
        budget -= lesser_word(header.y, budget);
        return chord;
    }
    clip_to_slab(chord, UP, placed.half_extents.y, origin.y, direction.y);
    for (int side = 0; side < 2 && placed.shape == SHAPE_CAPSULE; side++) {
        Chord cap = round_chord(origin + placed.half_extents * (side == 0 ? 1.0 : -1.0), direction, placed.radius);
        if (is_crossed(cap) && (!is_crossed(chord) || cap.entry < chord.entry)) {
            chord = cap;
        }
    }
    return chord;
}

// Twice the area that an edge sweeps, as seen along the ray. The triangle beyond the edge gets exactly
// the opposite, so no ray slips between them (Woop, Benthin and Wald, 2013).
float edge_area(vec3 from, vec3 to) { return snapped(from.x * to.y - from.y * to.x, LEAST_DIVISOR); }

// In `w` the distance, or HUGE. `view` has the ray along its z axis.
vec4 ray_triangle(Axes corners, vec3 origin, Axes view) {
    vec3 a = onto_axes(view, corners.x - origin);
    vec3 b = onto_axes(view, corners.y - origin);
    vec3 c = onto_axes(view, corners.z - origin);
    vec3 areas = vec3(edge_area(b, c), edge_area(c, a), edge_area(a, b));
    float whole = areas.x + areas.y + areas.z;
    if (whole == 0.0 || least_of(areas * sign_of(whole)) < 0.0) {
        return vec4(HUGE);
    }
    float distance = snapped(dot3(abs(areas) * reciprocal(abs(whole)), vec3(a.z, b.z, c.z)), TINY);
    return vec4(triangle_normal(corners), distance >= 0.0 ? distance : HUGE);
}

bool is_nearer(float distance, uint slot, RayHit best) {
    return distance < best.distance || (distance == best.distance && slot < best.collider);
}

// Keeps the nearest hit, and among equals that with the lowest slot. A ray that starts inside hits at once.
// A `one_way` ray instead leaves such a shape freely, and passes through the backs of triangles.
void try_ray(inout RayHit best, Ray ray, uint slot, Placed placed, bool one_way, inout uint budget) {
    bool turned_frame = !is_round(placed);
    vec3 origin = ray.origin - placed.position;
    vec3 direction = ray.direction;
    if (turned_frame) {
        origin = unrotate(placed.rotation, origin);
        direction = snapped3(unrotate(placed.rotation, direction), TINY);
    }
    if (shape_of(placed.shape) != SHAPE_MESH) {
        Chord chord = turned_frame ? convex_chord(placed, origin, direction, budget) : round_chord(origin, direction, placed.radius);
        float distance = greater(snapped(chord.entry, TINY), 0.0);
        if (is_crossed(chord) && is_nearer(distance, slot, best) && (distance > 0.0 || !one_way)) {
            vec3 normal = turned_frame ? rotate(placed.rotation, chord.normal) : chord.normal;
            best = RayHit(distance > 0.0 ? normal : -ray.direction, distance, slot, 0u, 0u, 0u);
        }
        return;
    }
    vec3 across = perpendicular(direction);
    Axes view = Axes(across, cross3(direction, across), direction);
    Sweep sweep = ray_sweep(origin, direction, best.distance);
    uint count = triangle_count(placed.shape);
    for (uint index = 0u; find_triangle(sweep, placed.shape, index, count, budget); index++) {
        vec4 found = ray_triangle(triangle_of(placed.shape, index).corners, origin, view);
        float side = -sign_of(dot3(found.xyz, direction));
        if (is_nearer(found.w, slot, best) && (side > 0.0 || !one_way)) {
            best = RayHit(rotate(placed.rotation, found.xyz * side), found.w, slot, index + 1u, 0u, 0u);
            sweep = ray_sweep(origin, direction, best.distance);
        }
    }
}
