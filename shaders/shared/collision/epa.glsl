// The penetration depth of two convex cores that overlap. `gjk.glsl` explains the Minkowski difference.
//
// Van den Bergen, "Proximity Queries and Penetration Depth Computation on 3D Game Objects" (2001).

#include "shared/collision/gjk.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/triangle.glsl"

// EPA's capacities. A closed triangulated polytope of V vertices has 2 V - 4 faces.
const int POLYTOPE_VERTICES = 32;
const int POLYTOPE_FACES = 60;
const int HORIZON_EDGES = 32;
const uint HORIZON = uint(POLYTOPE_FACES);

// The support point of the Minkowski difference along a unit vector, which may also improve `best`.
vec3 minkowski_support(Convex a, Convex b, vec3 direction, inout Separation best, out vec3 on_a) {
    on_a = support(a, direction);
    vec3 difference = flush_to_zero3(on_a - support(b, -direction), TINY);
    note_support(best, direction, difference, on_a);
    return difference;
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
// leave. It ends when the bounds agree, or are within `slack` metres, or an array is full.
void epa(Convex a, Convex b, float size, float slack, Simplex simplex, inout Separation best) {
    vec3 differences[POLYTOPE_VERTICES];
    vec3 on_a[POLYTOPE_VERTICES];
    // The faces, of three indices of a byte each, and from HORIZON on the horizon's edges, of two. As two arrays they
    // would be small enough for AMD's compiler to keep in registers, at twice the code.
    uint faces[POLYTOPE_FACES + HORIZON_EDGES];
    vec4 planes[POLYTOPE_FACES];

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
        done = -best.gap - plane.w <= SEPARATION_TOLERANCE * size + slack || vertex == uint(POLYTOPE_VERTICES);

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
                    twin = faces[HORIZON + j] == (edge >> 8u | (edge & 0xFFu) << 8u) ? j : twin;
                }
                uint last = twin < edge_count ? faces[HORIZON + edge_count - 1u] : edge;
                faces[HORIZON + twin] = last;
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
                faces[kept_faces + j] = faces[HORIZON + j] | vertex << 16u;
            }
            face_count = kept_faces + edge_count;
        }
    }
    best.witness = witness;
}

// Completes a search that GJK has left with the cores touching or overlapping.
void find_penetration(Convex a, Convex b, float size, float slack, Simplex simplex, inout Separation best) {
    vec3 witness = simplex.on_a[0];
    if (simplex.count == 2u) {
        vec2 barycentrics = segment_barycentrics(simplex.differences[0], simplex.differences[1]);
        witness = witness * barycentrics.x + simplex.on_a[1] * barycentrics.y;
    } else if (simplex.count == 3u) {
        Axes face = Axes(simplex.differences[0], simplex.differences[1], simplex.differences[2]);
        witness = from_axes(Axes(witness, simplex.on_a[1], simplex.on_a[2]), triangle_barycentrics(face));
    }
    bool has_volume = inflate_simplex(a, b, size, simplex, best);
    best.witness = witness;
    if (has_volume) {
        epa(a, b, size, slack, simplex, best);
    }
}
