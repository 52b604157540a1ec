// One pass of a fine step over the faces' contacts, and over the pairs of the `paired_feelers`.
#define ARGUMENTS uint nodes; uint faces; uint paired_feelers; uint fine_step;
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/pass_touch.glsl"

layout(constant_id = 1) const TouchPass PASS = 0u;

void pass_face(uint index, SoftPace pace) {
    uint count = soft_contact_counts[push.nodes + index];
    for (uint row = 0u; row < count; row++) {
        SoftContact contact = soft_contacts[contact_entry(true, index, row, push.nodes, push.faces)];
        uvec4 nodes = nodes_of(soft_faces[index]).xyzz;
        FourNodes moves = moves_at(nodes);
        SoftTouch touch =
            face_touch(contact, surface_motion_of(contact.body, contact.arm, pace), befores_at(nodes), moves, pace);
        vec3 push_of_touch = pass_touch(PASS == TOUCH_PASS_PUSH, touch, nodes, moves, pace);
        if (PASS == TOUCH_PASS_PUSH && is_pushing(touch) && contact.body != NONE) {
            add_change(contact.body, soft_reaction(contact.body, contact.arm, push_of_touch, pace));
        }
    }
}

void pass_pair(SoftFeature feeler, SoftFeature other, SoftPace pace) {
    PairBody own = pair_body_at(feeler.owner, 0.0);
    PairBody of_other = pair_body_at(other.owner, 0.0);
    uvec4 nodes = pair_nodes(feeler, own, other, of_other);
    SoftPair pair = soft_pair_of(feeler, own, other, of_other, places_at(nodes));
    FourNodes befores = befores_at(nodes);
    FourNodes moves = moves_at(nodes);
    Axes edges = moved_edges(pair.edges, befores);
    PairGap gap = pair_gap(pair, edges);
    if (PASS != TOUCH_PASS_TRUNCATE) {
        SoftTouch touch = pair_touch(pair, gap, strides_between(befores, moves), pace);
        pass_touch(PASS == TOUCH_PASS_PUSH, touch, nodes, moves, pace);
        return;
    }
    PairClosing closing = pair_closing(pair, edges, gap, strides_between(befores, moves));
    if (is_jammed(closing)) {
        relaxed_store(soft_works[feeler.owner].is_jammed, 1u);
        relaxed_store(soft_works[other.owner].is_jammed, 1u);
    }
    vec4 allowances = pair_allowances(pair, closing);
    for (int i = 0; i < 4; i++) {
        if (allowances[i] < 1.0) {
            atomicMin(soft_allowances[nodes[i]], floatBitsToUint(allowances[i]));
        }
    }
}

void main() {
    uint index = item_index();
    SoftPace pace = soft_pace_of(push.tick, push.fine_step);
    if (PASS != TOUCH_PASS_TRUNCATE && is_stepped(face_owner(index, push.faces))) {
        pass_face(index, pace);
    }
    uint count = index < push.paired_feelers ? soft_pair_counts[index] : 0u;
    for (uint row = 0u; row < count; row++) {
        SoftFeature feeler = soft_feelers[index];
        uint partner = soft_partners[row * push.paired_feelers + index];
        pass_pair(feeler, is_corner(feeler) ? soft_faces[partner] : soft_feelers[partner], pace);
    }
}
