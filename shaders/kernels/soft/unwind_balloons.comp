// Undoes the torque that the elements give each balloon in a substep, with a workgroup for each slot.
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

shared Winding windings[WINDING_PARTS];

void main() {
    uint slot = group_index();
    if (slot >= sizes.soft_body_slots || !is_stepped(slot) || soft_materials[slot].pressure == 0.0) {
        return;
    }
    SoftLayout body = soft_layouts[slot];
    vec3 center = soft_states[slot].center;
    float per_measure = reciprocal(body.measure);
    for (uint part = gl_LocalInvocationID.x; part < WINDING_PARTS; part += GROUP_SIZE) {
        Span nodes = part_of(body.nodes, part, WINDING_PARTS);
        Winding sum = no_winding();
        for (uint node = nodes.first; node < nodes.first + nodes.count; node++) {
            SoftMotion motion = soft_motions[node];
            vec3 predicted = motion.velocity * fine_span_of(push.tick);
            float weight = soft_nodes[node].share * per_measure;
            sum = both_windings(sum, winding_of(weight, motion.place.xyz - center, predicted, soft_moves[node]));
        }
        windings[part] = sum;
    }
    barrier();
    Winding whole = no_winding();
    for (uint part = 0u; part < WINDING_PARTS; part++) {
        whole = both_windings(whole, windings[part]);
    }
    vec3 turn = unwinding_turn(whole, push.tick);
    for (uint own = gl_LocalInvocationID.x; own < body.nodes.count; own += GROUP_SIZE) {
        uint node = body.nodes.first + own;
        soft_moves[node].xyz = unwound_move(soft_moves[node].xyz, soft_motions[node].place.xyz - center, whole, turn);
    }
}
