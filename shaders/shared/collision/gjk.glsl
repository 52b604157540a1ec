// The distance between two convex cores, by GJK.
//
// GJK and EPA explore the Minkowski difference D = {p - q : p in a, q in b}, which is convex and contains the origin
// just if the cores overlap. The distance from the origin to D's surface is their distance, or their penetration depth.
// D is known only by its support points: the farthest along a unit vector n is
//     w = support(a, n) - support(b, -n),
// and -n . w is the separation of the cores along n. The signed distance is the greatest separation over all n, so each
// support point gives a lower bound on it. The result is the best of these, with its n, so it never overstates the
// distance, even if a search stops early.
//
// Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance Between Complex Objects in
// Three-Dimensional Space" (1988).

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/convex.glsl"
#include "shared/shape/triangle.glsl"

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

// A point of a simplex, as its barycentric coordinates and its squared distance from the origin.
struct SimplexPoint {
    vec4 barycentrics;
    float squared;
};

void keep_nearer(inout SimplexPoint best, vec4 barycentrics, vec3 point) {
    float squared = flush_to_zero(squared_length(point), LEAST_DIVISOR);
    if (squared < best.squared) {
        best = SimplexPoint(barycentrics, squared);
    }
}

// Tries the edge from a simplex's first vertex to another.
void try_edge(inout SimplexPoint best, Simplex simplex, int other) {
    vec2 shares = segment_barycentrics(simplex.differences[0], simplex.differences[other]);
    vec4 barycentrics = vec4(shares.x, 0.0, 0.0, 0.0);
    barycentrics[other] = shares.y;
    keep_nearer(best, barycentrics, simplex.differences[0] * shares.x + simplex.differences[other] * shares.y);
}

// Tries the inside of the face of the first vertex and two others, and says whether the origin lies on its outer side.
bool try_face(inout SimplexPoint best, Simplex simplex, int first, int second, int opposite) {
    Axes face = Axes(simplex.differences[0], simplex.differences[first], simplex.differences[second]);
    vec3 normal = triangle_normal(face);
    float sides = dot3(normal, simplex.differences[opposite] - face.x) * dot3(normal, face.x);
    bool faces_origin = simplex.count == 3u || flush_to_zero(sides, LEAST_DIVISOR) >= 0.0;
    vec3 areas = origin_areas(face, normal);
    if (faces_origin && min_component(areas) > LEAST_DIVISOR) {
        vec3 shares = areas * reciprocal(areas.x + areas.y + areas.z);
        vec4 barycentrics = vec4(shares.x, 0.0, 0.0, 0.0);
        barycentrics[first] = shares.y;
        barycentrics[second] = shares.z;
        // Rounding may put this a little farther than an edge, which is no better for that.
        best.squared *= 1.0001;
        keep_nearer(best, barycentrics, from_axes(face, shares));
    }
    return faces_origin;
}

// The barycentric coordinates of a simplex's point nearest to the origin. All four are positive if it contains the
// origin. The first vertex must be the newest, since only the edges and faces at that one can be nearer than before.
// It has no loop, so that a GPU can keep the simplex in registers.
vec4 simplex_barycentrics(Simplex simplex) {
    SimplexPoint best = SimplexPoint(vec4(1.0, 0.0, 0.0, 0.0), HUGE);
    if (simplex.count > 1u) {
        try_edge(best, simplex, 1);
    }
    if (simplex.count > 2u) {
        try_edge(best, simplex, 2);
        bool is_outside = try_face(best, simplex, 1, 2, 3);
        if (simplex.count > 3u) {
            try_edge(best, simplex, 3);
            is_outside = try_face(best, simplex, 2, 3, 1) || is_outside;
            is_outside = try_face(best, simplex, 3, 1, 2) || is_outside;
        }
        best.barycentrics = is_outside ? best.barycentrics : vec4(0.25);
    }
    return best.barycentrics;
}

// Makes a point the first vertex of a simplex of at most three.
void push_vertex(inout Simplex simplex, vec3 difference, vec3 on_a) {
    for (int i = 3; i > 0; i--) {
        simplex.differences[i] = simplex.differences[i - 1];
        simplex.on_a[i] = simplex.on_a[i - 1];
    }
    simplex.differences[0] = difference;
    simplex.on_a[0] = on_a;
    simplex.count += 1u;
}

// Drops the vertices that have no part in a point.
void reduce_simplex(inout Simplex simplex, vec4 barycentrics) {
    simplex.count = 0u;
    for (int i = 3; i >= 0; i--) {
        bool stays = barycentrics[i] > 0.0;
        simplex.count += stays ? 1u : 0u;
        for (int j = 0; j < 3; j++) {
            if (j >= i) {
                simplex.differences[j] = stays ? simplex.differences[j] : simplex.differences[j + 1];
                simplex.on_a[j] = stays ? simplex.on_a[j] : simplex.on_a[j + 1];
            }
        }
    }
}

// Takes a unit vector for `best` if the separation along it is the greatest so far. `difference` is its support point.
void note_support(inout Separation best, vec3 direction, vec3 difference, vec3 on_a) {
    float separation = -dot3(direction, difference);
    if (separation > best.gap) {
        best = Separation(direction, separation, on_a);
    }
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

// What GJK has found.
struct GjkSearch {
    Separation best;
    Simplex simplex;
    // How far b was taken to be moved along the first direction. The rest is of b as it then lies.
    float lift;
    // Not zero if `best` is final: the cores are clearly apart, or farther than the greatest distance asked for.
    uint is_apart;
};

// GJK, starting from the unit normal `guess`. If the separation along that lies between `least_lifted` and a small gap,
// b is lifted along it to that gap.
//
// The simplex lies in the Minkowski difference, so the distance of its point v nearest to the origin is an upper bound.
// Each iteration adds the support point along -v, finds the new v, and drops the vertices that have no part in it. It
// ends when the two bounds agree, when rounding keeps v from shrinking, when v is shorter than `distances.x`, or when
// the gap is beyond `distances.y`. The witness is the combination of a's points with v's barycentric coordinates.
GjkSearch gjk(Convex a, Convex b, vec3 guess, float size, vec2 distances, float least_lifted) {
    GjkSearch search;
    search.best = Separation(guess, -HUGE, a.center);
    vec3 direction = guess;
    vec3 witness = a.center;
    float distance = HUGE;
    bool done = false;
    bool touching = false;
    for (int iteration = 0; iteration < GJK_ITERATIONS && !done; iteration++) {
        vec3 on_a = support(a, direction);
        vec3 difference = on_a - support(b, -direction);
        if (iteration == 0) {
            float along = flush_to_zero(-dot3(guess, difference), TINY);
            search.lift = along > least_lifted ? exact_max(LIFTED_GAP * size - along, 0.0) : 0.0;
        }
        difference = flush_to_zero3(difference - guess * search.lift, TINY);
        note_support(search.best, direction, difference, on_a);
        done = search.best.gap > distances.y + search.lift
            || distance - search.best.gap <= SEPARATION_TOLERANCE * size;
        if (!done) {
            Simplex simplex = search.simplex;
            push_vertex(simplex, difference, on_a);
            vec4 barycentrics = simplex_barycentrics(simplex);
            vec3 nearest = vec3(0.0);
            vec3 nearest_on_a = vec3(0.0);
            for (int i = 0; i < 4; i++) {
                nearest += simplex.differences[i] * barycentrics[i];
                nearest_on_a += simplex.on_a[i] * barycentrics[i];
            }
            reduce_simplex(simplex, barycentrics);
            search.simplex = simplex;
            float next = length3(nearest);
            touching = simplex.count == 4u || next < distances.x;
            done = touching || next >= distance;
            if (!done) {
                direction = toward_origin(simplex, nearest);
                distance = next;
                witness = nearest_on_a;
            }
        }
    }
    search.best.witness = witness;
    search.is_apart = !touching && search.best.gap > 0.0 ? 1u : 0u;
    return search;
}
