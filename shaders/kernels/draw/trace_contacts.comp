// Writes the debug lines of the touching contacts. With `of_sleepers`, the sleeping set is bound in place of the pairs
// and contacts.
#define ARGUMENTS bool of_sleepers;
#include "kernels/kernel.glsl"

Stroke own_stroke(DebugView view, uint index) {
    Pair pair = pairs[item_index()];
    uint at = contact_of(pair);
    if (state_of(pair) == PAIR_MANIFOLD) {
        return manifold_stroke(view, manifold_headers[at].contact, manifold_origins[at], manifold_points[at], index);
    }
    return point_stroke(view, point_contacts[at], point_manifolds[at], index);
}

#include "kernels/draw/tracing.glsl"

void main() {
    uint strokes = 0u;
    if (item_index() < (push.of_sleepers ? control.sleeping.ends.pairs : control.report.kept.pairs)) {
        Pair pair = pairs[item_index()];
        if (pair.a != NONE && has_contact(pair)) {
            strokes = state_of(pair) == PAIR_MANIFOLD ? MANIFOLD_STROKES : POINT_STROKES;
        }
    }
    trace_strokes(strokes);
}
