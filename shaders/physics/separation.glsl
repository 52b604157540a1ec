// How far apart two cores are: by Gilbert, Johnson and Keerthi's method while they are, and by van den
// Bergen's expanding polytope once they touch. Both explore the set of differences a - b.

const int POLYTOPE_VERTICES = 32;
const int POLYTOPE_FACES = 60;
const int HORIZON_EDGES = 32;

struct Separation {
    // From a to b.
    vec3 normal;
    float gap;
    // The point of a's core that is nearest to b, or deepest in it.
    vec3 witness;
};

struct Simplex {
    vec3 differences[4];
    vec3 on_a[4];
    uint count;
};

vec2 segment_weights(vec3 a, vec3 b) {
    float along = clamped(-dot3(a, b - a) * reciprocal(dot3(b - a, b - a)), 0.0, 1.0);
    return vec2(1.0 - along, along);
}

// As `triangle_normal`, but from the two shorter edges, so that it holds for a long needle.
vec3 needle_normal(Axes corners) {
    Axes edges = Axes(corners.y - corners.x, corners.z - corners.y, corners.x - corners.z);
    vec3 squares = vec3(squared_length(edges.x), squared_length(edges.y), squared_length(edges.z));
    bool first_longest = squares.x > greater(squares.y, squares.z);
    bool second_longest = !first_longest && squares.y > squares.z;
    return unit_or_zero(cross3(
        first_longest ? edges.y : second_longest ? edges.z : edges.x, first_longest ? edges.z : second_longest ? edges.x : edges.y));
}

// The weights of a triangle's corners in its point nearest to the origin.
vec3 triangle_weights(Axes corners) {
    vec3 normal = triangle_normal(corners);
    vec3 areas = vec3(
        dot3(normal, cross3(corners.y, corners.z - corners.y)), dot3(normal, cross3(corners.z, corners.x - corners.z)),
        dot3(normal, cross3(corners.x, corners.y - corners.x)));
    if (least_of(areas) > LEAST_DIVISOR) {
        return areas * reciprocal(areas.x + areas.y + areas.z);
    }
    vec3 first = vec3(segment_weights(corners.x, corners.y), 0.0);
    vec3 second = vec3(0.0, segment_weights(corners.y, corners.z));
    vec3 third = vec3(segment_weights(corners.x, corners.z), 0.0).xzy;
    vec3 squares = snapped3(
        vec3(squared_length(from_axes(corners, first)), squared_length(from_axes(corners, second)), squared_length(from_axes(corners, third))),
        LEAST_DIVISOR);
    return squares.x < lesser(squares.y, squares.z) ? first : squares.y < squares.z ? second : third;
}

// The same for a simplex whose last point is its newest. All four are set if it holds the origin.
vec4 simplex_weights(Simplex simplex) {
    if (simplex.count <= 2u) {
        return simplex.count == 1u ? vec4(1.0, 0.0, 0.0, 0.0) : vec4(segment_weights(simplex.differences[0], simplex.differences[1]), 0.0, 0.0);
    }
    vec4 best = vec4(0.25);
    float nearest = HUGE;
    uint newest = simplex.count - 1u;
    for (uint first = 0u; first < (newest == 2u ? 1u : 3u); first++) {
        uint second = (first + 1u) % 3u;
        Axes face = Axes(simplex.differences[first], simplex.differences[second], simplex.differences[newest]);
        vec3 normal = triangle_normal(face);
        float opposite = dot3(normal, simplex.differences[(first + 2u) % 3u] - face.z);
        if (newest == 2u || snapped(opposite * dot3(normal, face.z), LEAST_DIVISOR) >= 0.0) {
            vec3 weights = triangle_weights(face);
            float squared = snapped(squared_length(from_axes(face, weights)), LEAST_DIVISOR);
            if (squared < nearest) {
                nearest = squared;
                best = vec4(0.0);
                best[first] = weights.x;
                best[second] = weights.y;
                best[newest] = weights.z;
            }
        }
    }
    return best;
}

// A triangle that is the same within `reach` of its point nearest to the origin, with any edge that lies
// farther moved in to there. The small distances of a body on it would be lost beside a large one's.
Axes trimmed_triangle(Axes corners, float reach) {
    vec3 squares = vec3(squared_length(corners.z - corners.y), squared_length(corners.x - corners.z), squared_length(corners.y - corners.x));
    if (greatest_of(squares) < 16.0 * reach * reach) {
        return corners;
    }
    float rate = reach * inverse_root(squared_length(cross3(corners.y - corners.x, corners.z - corners.x)));
    vec3 cuts = greater3(triangle_weights(corners) - vec3(root(squares.x), root(squares.y), root(squares.z)) * rate, vec3(0.0));
    float scale = 1.0 - (cuts.x + cuts.y + cuts.z);
    vec3 shift = from_axes(corners, cuts);
    return Axes(shift + corners.x * scale, shift + corners.y * scale, shift + corners.z * scale);
}

// Looks along a direction, keeps it if it parts the cores best so far, and returns the difference there.
vec3 probe(Convex a, Convex b, vec3 direction, inout Separation best, out vec3 on_a) {
    on_a = support(a, direction);
    vec3 difference = snapped3(on_a - support(b, -direction), TINY);
    float gap = -dot3(direction, difference);
    if (gap > best.gap) {
        best = Separation(direction, gap, on_a);
    }
    return difference;
}

// From a simplex's nearest point. That point is only as exact as the corners are near, and the least tilt
// against a long edge would spoil the next probe, so the direction comes from the edges instead.
vec3 toward_origin(Simplex simplex, vec3 nearest) {
    vec3 away = nearest;
    if (simplex.count == 2u) {
        away = flattened(nearest, unit_or_zero(simplex.differences[1] - simplex.differences[0]));
    } else if (simplex.count == 3u) {
        vec3 normal = needle_normal(Axes(simplex.differences[0], simplex.differences[1], simplex.differences[2]));
        away = normal * dot3(normal, nearest);
    }
    return -unit_or_zero(squared_length(away) > 0.999 * squared_length(nearest) ? away : nearest);
}

// Returns whether that settles it: the cores are clearly apart, or farther than `far`.
bool approach(Convex a, Convex b, float size, float far, inout Simplex simplex, inout Separation best) {
    vec3 direction = best.normal;
    vec3 witness = a.center;
    float distance = HUGE;
    bool done = false;
    bool touching = false;
    for (int turn = 0; turn < APPROACH_TURNS && !done; turn++) {
        vec3 on_a = vec3(0.0);
        simplex.differences[simplex.count] = probe(a, b, direction, best, on_a);
        simplex.on_a[simplex.count] = on_a;
        done = best.gap > far || distance - best.gap <= SEPARATION_TOLERANCE * size;
        if (!done) {
            Simplex grown = simplex;
            grown.count += 1u;
            vec4 weights = simplex_weights(grown);
            vec3 nearest = vec3(0.0);
            vec3 nearest_on_a = vec3(0.0);
            simplex.count = 0u;
            for (int i = 0; i < 4; i++) {
                if (weights[i] > 0.0) {
                    nearest += grown.differences[i] * weights[i];
                    nearest_on_a += grown.on_a[i] * weights[i];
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

// Makes a simplex a tetrahedron, unless all the differences lie in one plane.
bool inflate(Convex a, Convex b, float size, inout Simplex simplex, inout Separation best) {
    bool solid = true;
    while (simplex.count < 4u && solid) {
        vec3 base = simplex.differences[0];
        vec3 direction = simplex.count == 3u
            ? triangle_normal(Axes(base, simplex.differences[1], simplex.differences[2]))
            : simplex.count == 2u ? perpendicular(unit_or_zero(simplex.differences[1] - base)) : vec3(1.0, 0.0, 0.0);
        float farthest = 0.0;
        for (int side = 0; side < 2 && squared_length(direction) > 0.5; side++) {
            vec3 on_a = vec3(0.0);
            vec3 difference = probe(a, b, direction, best, on_a);
            if (dot3(direction, difference - base) > farthest) {
                farthest = dot3(direction, difference - base);
                simplex.differences[simplex.count] = difference;
                simplex.on_a[simplex.count] = on_a;
            }
            direction = -direction;
        }
        solid = farthest > SEPARATION_TOLERANCE * size;
        simplex.count += 1u;
    }
    return solid;
}

// Pushes out the face nearest to the origin until it lies on the surface of the differences.
void expand(Convex a, Convex b, float size, Simplex simplex, inout Separation best) {
    vec3 differences[POLYTOPE_VERTICES];
    vec3 on_a[POLYTOPE_VERTICES];
    // A face is three indices of a byte each, and an edge two.
    uint faces[POLYTOPE_FACES];
    vec4 planes[POLYTOPE_FACES];
    uint horizon[HORIZON_EDGES];

    vec3 base = simplex.differences[0];
    bool turned_in = dot3(triangle_normal(Axes(base, simplex.differences[1], simplex.differences[2])), simplex.differences[3] - base) > 0.0;
    for (uint i = 0u; i < 4u; i++) {
        uint from = turned_in && i < 2u ? 1u - i : i;
        differences[i] = simplex.differences[from];
        on_a[i] = simplex.on_a[from];
    }
    faces[0] = 0x020100u;
    faces[1] = 0x030001u;
    faces[2] = 0x030102u;
    faces[3] = 0x030200u;
    uint face_count = 4u;
    uint planned = 0u;
    vec3 witness = best.witness;

    bool done = false;
    for (uint vertex = 4u; !done; vertex++) {
        uint nearest = 0u;
        for (uint i = 0u; i < face_count; i++) {
            if (i >= planned) {
                Axes corners = Axes(differences[faces[i] & 0xFFu], differences[faces[i] >> 8u & 0xFFu], differences[faces[i] >> 16u]);
                vec3 normal = needle_normal(corners);
                planes[i] = vec4(normal, squared_length(normal) > 0.5 ? dot3(normal, corners.x) : HUGE);
            }
            nearest = planes[i].w < planes[nearest].w ? i : nearest;
        }
        vec4 plane = planes[nearest];
        uvec3 picked = uvec3(faces[nearest], faces[nearest] >> 8u, faces[nearest] >> 16u) & 0xFFu;
        vec3 new_on_a = vec3(0.0);
        vec3 difference = plane.w < HUGE ? probe(a, b, plane.xyz, best, new_on_a) : vec3(0.0);
        done = -best.gap - plane.w <= SEPARATION_TOLERANCE * size || vertex == uint(POLYTOPE_VERTICES);

        // Of faces in one plane, only one holds the nearest point.
        float least = HUGE;
        for (uint i = 0u; i < face_count && done; i++) {
            if (planes[i].w <= plane.w + SEPARATION_TOLERANCE * size) {
                uvec3 indices = uvec3(faces[i], faces[i] >> 8u, faces[i] >> 16u) & 0xFFu;
                Axes corners = Axes(differences[indices.x], differences[indices.y], differences[indices.z]);
                float squared = snapped(squared_length(from_axes(corners, triangle_weights(corners)) - plane.xyz * plane.w), LEAST_DIVISOR);
                picked = squared < least ? indices : picked;
                least = lesser(squared, least);
            }
        }

        // Removes the faces that see the new point. Edges that only one of them has are the horizon.
        uint edge_count = 0u;
        planned = 0u;
        for (uint i = 0u; i < face_count && !done; i++) {
            uint face = faces[i];
            bool sees = dot3(planes[i].xyz, difference) - planes[i].w > 0.1 * SEPARATION_TOLERANCE * size;
            faces[planned] = face;
            planes[planned] = planes[i];
            planned += sees ? 0u : 1u;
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
        done = done || edge_count == 0u || planned + edge_count > uint(POLYTOPE_FACES);
        if (done) {
            vec3 weights = triangle_weights(Axes(differences[picked.x], differences[picked.y], differences[picked.z]));
            witness = from_axes(Axes(on_a[picked.x], on_a[picked.y], on_a[picked.z]), weights);
        } else {
            differences[vertex] = difference;
            on_a[vertex] = new_on_a;
            for (uint j = 0u; j < edge_count; j++) {
                faces[planned + j] = horizon[j] | vertex << 16u;
            }
            face_count = planned + edge_count;
        }
    }
    best.witness = witness;
}

// `size` is that of the smaller shape. A gap beyond `far` is not refined.
Separation separation_of(Convex a, Convex b, vec3 guess, float size, float far) {
    Separation best = Separation(guess, -HUGE, a.center);
    Simplex simplex;
    if (!approach(a, b, size, far, simplex, best)) {
        vec3 witness = simplex.on_a[0];
        if (simplex.count == 2u) {
            vec2 weights = segment_weights(simplex.differences[0], simplex.differences[1]);
            witness = witness * weights.x + simplex.on_a[1] * weights.y;
        } else if (simplex.count == 3u) {
            vec3 weights = triangle_weights(Axes(simplex.differences[0], simplex.differences[1], simplex.differences[2]));
            witness = from_axes(Axes(witness, simplex.on_a[1], simplex.on_a[2]), weights);
        }
        bool solid = inflate(a, b, size, simplex, best);
        best.witness = witness;
        if (solid) {
            expand(a, b, size, simplex, best);
        }
    }
    return best;
}
