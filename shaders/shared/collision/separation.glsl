// The signed distance between two convex cores, by the cheapest method that holds.

#include "shared/collision/epa.glsl"
#include "shared/collision/gjk.glsl"
#include "shared/collision/segments.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/convex.glsl"

// A kernel may define this to leave EPA out, and to note that its result is then void.
#ifndef RUN_EPA
#define RUN_EPA(call) call
#endif

// How exactly a separation is wanted. All are in metres.
struct Precision {
    // That of the smaller shape, which scales the tolerances.
    float size;
    // A separation beyond this is not refined.
    float max_distance;
    // Zero, unless the guess is a normal that the shapes have just had; see below.
    float shallow;
    // By how much the depth of an overlap may be overstated. With HUGE, cores that meet are given no depth, nor a
    // normal.
    float slack;
};

// The separation of two cores, starting from the unit normal `guess`.
//
// Shapes that rest on each other overlap a little, and EPA is slow. So if the overlap along the guess n is less than
// `shallow`, GJK runs with b lifted clear along n. That finds the point of the Minkowski difference nearest to one just
// above the origin, and its normal n'. The lifted gap along n' is at least that along n, and the lift l adds only
// l n . n' to it, so n' is no worse than n. It is the answer if it is that of a face which the origin also lies under,
// or if it has stopped changing. Failing that in a few rounds, EPA decides.
Separation separation_from(Convex a, Convex b, vec3 guess, Precision wanted) {
    GjkSearch search;
    search.best.normal = guess;
    bool wants_depth = wanted.slack < HUGE;
    // Without a depth, no normal is wanted either, and GJK may go on until it knows the gap's sign.
    float least_distance = (wants_depth ? TOUCHING_CORES : SEPARATION_TOLERANCE) * wanted.size;
    bool done = false;
    for (int attempt = 0; !done; attempt++) {
        vec3 start = search.best.normal;
        float least_lifted = attempt < LIFTS && wanted.shallow > 0.0 ? -wanted.shallow : HUGE;
        search = gjk(a, b, start, wanted.size, vec2(least_distance, wanted.max_distance), least_lifted);
        float cosine = dot3(start, search.best.normal);
        search.best.gap -= search.lift * cosine;
        bool is_settled = cosine > (search.simplex.count == 3u ? LIFTED_FACE : SETTLED_NORMAL);
        done = search.lift == 0.0 || (search.is_apart != 0u && (is_settled || search.best.gap > wanted.max_distance));
    }
    if (search.is_apart == 0u && !wants_depth) {
        search.best.gap = exact_max(search.best.gap, 0.0);
    } else if (search.is_apart == 0u) {
        RUN_EPA(find_penetration(a, b, wanted.size, wanted.slack, search.simplex, search.best));
    }
    return search.best;
}

// The same, in closed form if the cores have one and are over `least_closed` apart.
Separation core_separation(Convex a, Convex b, vec3 guess, Precision wanted, float least_closed) {
    Separation found;
    if (has_closed_form(a.shape, b.shape)) {
        found = closed_separation(a, b);
    }
    if (found.gap <= least_closed) {
        found = separation_from(a, b, guess, wanted);
    }
    return found;
}

// The same in full, from a guess that may be far off.
Separation separation_of(Convex a, Convex b, vec3 guess, float size, float max_distance) {
    return separation_from(a, b, guess, Precision(size, max_distance, 0.0, 0.0));
}
