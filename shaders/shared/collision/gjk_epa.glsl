// The signed distance between two convex cores: by GJK while they are apart, and by EPA once they touch.
//
// Both explore the Minkowski difference D = {p - q : p in a, q in b}, which is convex and contains the origin just if
// the cores overlap. The distance from the origin to D's surface is their distance, or their penetration depth. D is
// known only by its support points: the farthest along a unit vector n is
//     w = support(a, n) - support(b, -n),
// and -n . w is the separation of the cores along n. The signed distance is the greatest separation over all n, so each
// support point gives a lower bound on it. The result is the best of these, with its n, so it never overstates the
// distance, even if a search stops early.
//
// GJK: Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance Between Complex Objects in
// Three-Dimensional Space" (1988).
// EPA: van den Bergen, "Proximity Queries and Penetration Depth Computation on 3D Game Objects" (2001).

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/convex.glsl"

// EPA's capacities. A closed triangulated polytope of V vertices has 2 V - 4 faces.
const int POLYTOPE_VERTICES = 32;
const int POLYTOPE_FACES = 60;
const int HORIZON_EDGES = 32;

struct Separation {
    // From a to b.
    vec3 normal;
    // The separation of the cores along the normal; negative if they overlap.
    float gap;
    // The point of a's core that is nearest to b, or deepest in it.
    vec3 witness;
};

// Up to four points of the Minkowski difference, each with the point of a that it came from.
struct Simplex {
    vec3 differences[4];
    vec3 on_a[4];
    uint count;
};

// The barycentric coordinates of a segment's point nearest to the origin.
vec2 segment_barycentrics(vec3 a, vec3 b) {
    float along = clamped(-dot3(a, b - a) * reciprocal(dot3(b - a, b - a)), 0.0, 1.0);
    return vec2(1.0 - along, along);
}

// As `triangle_normal`, but from the two shorter edges, so that it holds for a long needle.
vec3 sliver_normal(Axes corners) {
    Axes edges = Axes(corners.y - corners.x, corners.z - corners.y, corners.x - corners.z);
    vec3 squares = vec3(squared_length(edges.x), squared_length(edges.y), squared_length(edges.z));
    bool first_longest = squares.x > exact_max(squares.y, squares.z);
    bool second_longest = !first_longest && squares.y > squares.z;
    return unit_or_zero(cross3(
        first_longest ? edges.y : second_longest ? edges.z : edges.x,
        first_longest ? edges.z : second_longest ? edges.x : edges.y));
}

// The barycentric coordinates of a triangle's point nearest to the origin. The origin's projection makes a signed area
// with each edge. If all three are positive it lies inside, and they are its coordinates up to scale. Otherwise the
// nearest point is on an edge.
vec3 triangle_barycentrics(Axes corners) {
    vec3 normal = triangle_normal(corners);
    vec3 areas = vec3(
        dot3(normal, cross3(corners.y, corners.z - corners.y)), dot3(normal, cross3(corners.z, corners.x - corners.z)),
        dot3(normal, cross3(corners.x, corners.y - corners.x)));
    if (min_component(areas) > LEAST_DIVISOR) {
        return areas * reciprocal(areas.x + areas.y + areas.z);
    }
    vec3 first = vec3(segment_barycentrics(corners.x, corners.y), 0.0);
    vec3 second = vec3(0.0, segment_barycentrics(corners.y, corners.z));
    vec3 third = vec3(segment_barycentrics(corners.x, corners.z), 0.0).xzy;
    vec3 squares = flush_to_zero3(
        vec3(
            squared_length(from_axes(corners, first)), squared_length(from_axes(corners, second)),
            squared_length(from_axes(corners, third))),
        LEAST_DIVISOR);
    return squares.x < exact_min(squares.y, squares.z) ? first : squares.y < squares.z ? second : third;
}

// The barycentric coordinates of a simplex's point nearest to the origin. All four are positive if it contains the
// origin. The last point must be the newest: of a tetrahedron, only the three faces at that point can be nearer than
// before, and only those that have the origin on their outer side.
vec4 simplex_barycentrics(Simplex simplex) {
    if (simplex.count <= 2u) {
        return simplex.count == 1u
            ? vec4(1.0, 0.0, 0.0, 0.0)
            : vec4(segment_barycentrics(simplex.differences[0], simplex.differences[1]), 0.0, 0.0);
    }
    vec4 best = vec4(0.25);
    float nearest = HUGE;
    uint newest = simplex.count - 1u;
    for (uint first = 0u; first < (newest == 2u ? 1u : 3u); first++) {
        uint second = (first + 1u) % 3u;
        Axes face = Axes(simplex.differences[first], simplex.differences[second], simplex.differences[newest]);
        vec3 normal = triangle_normal(face);
        float opposite = dot3(normal, simplex.differences[(first + 2u) % 3u] - face.z);
        if (newest == 2u || flush_to_zero(opposite * dot3(normal, face.z), LEAST_DIVISOR) >= 0.0) {
            vec3 barycentrics = triangle_barycentrics(face);
            float squared = flush_to_zero(squared_length(from_axes(face, barycentrics)), LEAST_DIVISOR);
            if (squared < nearest) {
                nearest = squared;
                best = vec4(0.0);
                best[first] = barycentrics.x;
                best[second] = barycentrics.y;
                best[newest] = barycentrics.z;
            }
        }
    }
    return best;
}

// A triangle that is the same within `reach` of its point nearest to the origin, with any edge that lies farther moved
// in to there. A small body's distances would be lost to rounding beside a large triangle's.
//
// A barycentric coordinate is the distance from the opposite edge, times that edge's length over twice the area. So
// each edge moves in to where its coordinate is that of the nearest point less `reach` in those units.
Axes trimmed_triangle(Axes corners, float reach) {
    vec3 squares = vec3(
        squared_length(corners.z - corners.y), squared_length(corners.x - corners.z),
        squared_length(corners.y - corners.x));
    if (max_component(squares) < 16.0 * reach * reach) {
        return corners;
    }
    vec3 twice_area = cross3(corners.y - corners.x, corners.z - corners.x);
    float reach_per_area = reach * exact_inverse_sqrt(squared_length(twice_area));
    vec3 lengths = vec3(exact_sqrt(squares.x), exact_sqrt(squares.y), exact_sqrt(squares.z));
    vec3 cuts = exact_max3(triangle_barycentrics(corners) - lengths * reach_per_area, vec3(0.0));
    float scale = 1.0 - (cuts.x + cuts.y + cuts.z);
    vec3 shift = from_axes(corners, cuts);
    return Axes(shift + corners.x * scale, shift + corners.y * scale, shift + corners.z * scale);
}

// The support point of the Minkowski difference along a unit vector. That direction replaces `best` if the separation
// along it is the greatest so far.
vec3 minkowski_support(Convex a, Convex b, vec3 direction, inout Separation best, out vec3 on_a) {
    on_a = support(a, direction);
    vec3 difference = flush_to_zero3(on_a - support(b, -direction), TINY);
    float separation = -dot3(direction, difference);
    if (separation > best.gap) {
        best = Separation(direction, separation, on_a);
    }
    return difference;
}

// GJK's next search direction, from a simplex's nearest point to the origin. That point is only as exact as the
// vertices are near, and the least tilt against a long edge would spoil the next support point, so the direction comes
// from the edges instead.
vec3 toward_origin(Simplex simplex, vec3 nearest) {
    vec3 away = nearest;
    if (simplex.count == 2u) {
        away = flattened(nearest, unit_or_zero(simplex.differences[1] - simplex.differences[0]));
    } else if (simplex.count == 3u) {
        vec3 normal = sliver_normal(Axes(simplex.differences[0], simplex.differences[1], simplex.differences[2]));
        away = normal * dot3(normal, nearest);
    }
    return -unit_or_zero(squared_length(away) > 0.999 * squared_length(nearest) ? away : nearest);
}

// GJK. Returns whether the result is final: the cores are clearly apart, or farther than `max_distance`.
//
// The simplex lies in the Minkowski difference, so the distance of its point v nearest to the origin is an upper bound.
// Each iteration adds the support point along -v, finds the new v, and drops the vertices that have no part in it. It
// ends when the two bounds agree, when rounding keeps v from shrinking, or when v is too short to give a direction. The
// witness is the combination of a's points with v's barycentric coordinates.
bool gjk(Convex a, Convex b, float size, float max_distance, inout Simplex simplex, inout Separation best) {
    vec3 direction = best.normal;
    vec3 witness = a.center;
    float distance = HUGE;
    bool done = false;
    bool touching = false;
    for (int iteration = 0; iteration < GJK_ITERATIONS && !done; iteration++) {
        vec3 on_a = vec3(0.0);
        simplex.differences[simplex.count] = minkowski_support(a, b, direction, best, on_a);
        simplex.on_a[simplex.count] = on_a;
        done = best.gap > max_distance || distance - best.gap <= SEPARATION_TOLERANCE * size;
        if (!done) {
            Simplex grown = simplex;
            grown.count += 1u;
            vec4 barycentrics = simplex_barycentrics(grown);
            vec3 nearest = vec3(0.0);
            vec3 nearest_on_a = vec3(0.0);
            simplex.count = 0u;
            for (int i = 0; i < 4; i++) {
                if (barycentrics[i] > 0.0) {
                    nearest += grown.differences[i] * barycentrics[i];
                    nearest_on_a += grown.on_a[i] * barycentrics[i];
                    simplex.differences[simplex.count] = grown.differences[i];
                    simplex.on_a[simplex.count] = grown.on_a[i];
                    simplex.count += 1u;
                }
            }
            float next = length3(nearest);
            touching = simplex.count == 4u || next < TOUCHING_CORES * size;
            done = touching || next >= distance;
            if (!done) {
                direction = toward_origin(simplex, nearest);
                distance = next;
                witness = nearest_on_a;
            }
        }
    }
    best.witness = witness;
    return !touching && best.gap > 0.0;
}

// Grows GJK's last simplex to a tetrahedron for EPA to start from. Returns false if the Minkowski difference is flat.
bool inflate_simplex(Convex a, Convex b, float size, inout Simplex simplex, inout Separation best) {
    bool has_volume = true;
    while (simplex.count < 4u && has_volume) {
        vec3 base = simplex.differences[0];
        vec3 direction = simplex.count == 3u
            ? triangle_normal(Axes(base, simplex.differences[1], simplex.differences[2]))
            : simplex.count == 2u ? perpendicular(unit_or_zero(simplex.differences[1] - base)) : vec3(1.0, 0.0, 0.0);
        float farthest = 0.0;
        for (int side = 0; side < 2 && squared_length(direction) > 0.5; side++) {
            vec3 on_a = vec3(0.0);
            vec3 difference = minkowski_support(a, b, direction, best, on_a);
            if (dot3(direction, difference - base) > farthest) {
                farthest = dot3(direction, difference - base);
                simplex.differences[simplex.count] = difference;
                simplex.on_a[simplex.count] = on_a;
            }
            direction = -direction;
        }
        has_volume = farthest > SEPARATION_TOLERANCE * size;
        simplex.count += 1u;
    }
    return has_volume;
}

// EPA, the expanding polytope algorithm.
//
// The polytope lies in the Minkowski difference and surrounds the origin, to within TOUCHING_CORES. So the distance of
// its nearest face is a lower bound on the penetration depth, while -best.gap is an upper bound. Each iteration takes
// the support point along that face's normal, removes the faces that it sees, and joins it to the horizon that they
// leave. It ends when the bounds agree, or an array is full.
void epa(Convex a, Convex b, float size, Simplex simplex, inout Separation best) {
    vec3 differences[POLYTOPE_VERTICES];
    vec3 on_a[POLYTOPE_VERTICES];
    // A face is three indices of a byte each, and an edge two.
    uint faces[POLYTOPE_FACES];
    vec4 planes[POLYTOPE_FACES];
    uint horizon[HORIZON_EDGES];

    vec3 base = simplex.differences[0];
    // Swapping two vertices of an inverted tetrahedron makes every face's normal point outward.
    vec3 base_normal = triangle_normal(Axes(base, simplex.differences[1], simplex.differences[2]));
    bool is_inverted = dot3(base_normal, simplex.differences[3] - base) > 0.0;
    for (uint i = 0u; i < 4u; i++) {
        uint from = is_inverted && i < 2u ? 1u - i : i;
        differences[i] = simplex.differences[from];
        on_a[i] = simplex.on_a[from];
    }
    faces[0] = 0x020100u;
    faces[1] = 0x030001u;
    faces[2] = 0x030102u;
    faces[3] = 0x030200u;
    uint face_count = 4u;
    // The faces before this index survive from the last iteration, and have their planes.
    uint kept_faces = 0u;
    vec3 witness = best.witness;

    bool done = false;
    for (uint vertex = 4u; !done; vertex++) {
        uint nearest = 0u;
        for (uint i = 0u; i < face_count; i++) {
            if (i >= kept_faces) {
                Axes corners = Axes(
                    differences[faces[i] & 0xFFu], differences[faces[i] >> 8u & 0xFFu], differences[faces[i] >> 16u]);
                vec3 normal = sliver_normal(corners);
                planes[i] = vec4(normal, squared_length(normal) > 0.5 ? dot3(normal, corners.x) : HUGE);
            }
            nearest = planes[i].w < planes[nearest].w ? i : nearest;
        }
        vec4 plane = planes[nearest];
        uvec3 picked = uvec3(faces[nearest], faces[nearest] >> 8u, faces[nearest] >> 16u) & 0xFFu;
        vec3 new_on_a = vec3(0.0);
        vec3 difference = plane.w < HUGE ? minkowski_support(a, b, plane.xyz, best, new_on_a) : vec3(0.0);
        done = -best.gap - plane.w <= SEPARATION_TOLERANCE * size || vertex == uint(POLYTOPE_VERTICES);

        // Of faces in one plane, only one holds the nearest point, from which the witness comes.
        float least = HUGE;
        for (uint i = 0u; i < face_count && done; i++) {
            if (planes[i].w <= plane.w + SEPARATION_TOLERANCE * size) {
                uvec3 indices = uvec3(faces[i], faces[i] >> 8u, faces[i] >> 16u) & 0xFFu;
                Axes corners = Axes(differences[indices.x], differences[indices.y], differences[indices.z]);
                vec3 offset = from_axes(corners, triangle_barycentrics(corners)) - plane.xyz * plane.w;
                float squared = flush_to_zero(squared_length(offset), LEAST_DIVISOR);
                picked = squared < least ? indices : picked;
                least = exact_min(squared, least);
            }
        }

        // Removes the faces that see the new point. Edges that only one of them has are the horizon.
        uint edge_count = 0u;
        kept_faces = 0u;
        for (uint i = 0u; i < face_count && !done; i++) {
            uint face = faces[i];
            bool sees = dot3(planes[i].xyz, difference) - planes[i].w > 0.1 * SEPARATION_TOLERANCE * size;
            faces[kept_faces] = face;
            planes[kept_faces] = planes[i];
            kept_faces += sees ? 0u : 1u;
            for (uint side = 0u; side < 3u && sees && !done; side++) {
                uint edge = (face | face << 24u) >> (8u * side) & 0xFFFFu;
                uint twin = edge_count;
                for (uint j = 0u; j < edge_count; j++) {
                    twin = horizon[j] == (edge >> 8u | (edge & 0xFFu) << 8u) ? j : twin;
                }
                uint last = twin < edge_count ? horizon[edge_count - 1u] : edge;
                horizon[twin] = last;
                edge_count = twin < edge_count ? edge_count - 1u : edge_count + 1u;
                done = edge_count == uint(HORIZON_EDGES);
            }
        }
        done = done || edge_count == 0u || kept_faces + edge_count > uint(POLYTOPE_FACES);
        if (done) {
            Axes witness_face = Axes(differences[picked.x], differences[picked.y], differences[picked.z]);
            vec3 barycentrics = triangle_barycentrics(witness_face);
            witness = from_axes(Axes(on_a[picked.x], on_a[picked.y], on_a[picked.z]), barycentrics);
        } else {
            differences[vertex] = difference;
            on_a[vertex] = new_on_a;
            for (uint j = 0u; j < edge_count; j++) {
                faces[kept_faces + j] = horizon[j] | vertex << 16u;
            }
            face_count = kept_faces + edge_count;
        }
    }
    best.witness = witness;
}

// The separation of two cores, starting from the unit normal `guess`. `size` is that of the smaller shape, and scales
// the tolerances. A separation beyond `max_distance` is not refined.
Separation separation_of(Convex a, Convex b, vec3 guess, float size, float max_distance) {
    Separation best = Separation(guess, -HUGE, a.center);
    Simplex simplex;
    if (!gjk(a, b, size, max_distance, simplex, best)) {
        vec3 witness = simplex.on_a[0];
        if (simplex.count == 2u) {
            vec2 barycentrics = segment_barycentrics(simplex.differences[0], simplex.differences[1]);
            witness = witness * barycentrics.x + simplex.on_a[1] * barycentrics.y;
        } else if (simplex.count == 3u) {
            Axes face = Axes(simplex.differences[0], simplex.differences[1], simplex.differences[2]);
            vec3 barycentrics = triangle_barycentrics(face);
            witness = from_axes(Axes(witness, simplex.on_a[1], simplex.on_a[2]), barycentrics);
        }
        bool has_volume = inflate_simplex(a, b, size, simplex, best);
        best.witness = witness;
        if (has_volume) {
            epa(a, b, size, simplex, best);
        }
    }
    return best;
}
