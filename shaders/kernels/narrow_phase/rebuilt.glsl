// What the kernels that build new manifolds share.

#include "kernels/continuous/toi.glsl"
#include "kernels/common/append.glsl"
#include "kernels/narrow_phase/enlist.glsl"

// Stores what a full test has found for the pair at `index`: a manifold, with the impulses that it inherits, or else a
// separating axis. The whole workgroup must come here together; an invocation with no pair is not `present`.
void store_collision(bool present, uint index, Pair pair, uint toi, ManifoldCollision collision) {
    bool touching = point_count(collision.origin) != 0u;
    uint manifold_index = 0u;
    APPEND(control.report.wanted.manifolds, uint(touching), manifold_index);
    if (touching) {
        bool persists = keeps_contact(pair, toi);
        ManifoldImpulses impulses;
        if (persists) {
            impulses = inherited_impulses(old_manifold(pair), collision.origin, collision.points);
        }
        Contact contact =
            persists ? carried_over(manifold_headers[contact_of(pair)].contact) : first_contact(pair, toi);
        store_manifold(manifold_index, contact, Manifold(collision.origin, collision.points, impulses));
        next_pairs[index] =
            Pair(pair.a, pair.b, tagged(PAIR_MANIFOLD, manifold_index), manifold_triangle(collision.origin));
    } else if (present) {
        next_pairs[index] = Pair(pair.a, pair.b, tagged(PAIR_APART, collision.clearance), collision.axis);
    }
}
