// Readies each node for a `substep`, and finds the anchors. A sleeper's nodes stand still, for pairs to meet.
#define ARGUMENTS uint nodes; uint substep;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

void main() {
    uint index = item_index();
    uint owner = is_halted() ? NONE : node_owner(index, push.nodes);
    if (owner == NONE || (push.substep != 0u && !is_stepped(owner))) {
        return;
    }
    float inverse_mass = 0.0;
    if (is_stepped(owner)) {
        SoftNode node = soft_nodes[index];
        SoftHold hold = soft_holds[index];
        SoftMotion motion = soft_motions[index];
        vec3 origin = soft_states[owner].origin;
        if (push.substep == 0u && !is_frame(node)) {
            bool restless = is_restless(soft_states[owner]);
            begin_node(motion, soft_memories[index], soft_works[owner].shift, push.tick.stretch == 0u, restless);
        }
        if (hold.kind != HOLD_FREE) {
            if (push.substep == 0u) {
                begin_hold(hold, motion, node, origin, push.tick);
                soft_holds[index] = hold;
            }
            soft_anchors[index] = anchor_of(hold, motion, node, origin, push.tick);
        }
        soft_motions[index] = motion;
        inverse_mass = node_inverse_mass(node, soft_materials[owner], hold);
    }
    soft_moves[index] = vec4(0.0, 0.0, 0.0, inverse_mass);
    soft_befores[index] = vec4(0.0);
    soft_sums[index] = uvec4(0u);
    soft_allowances[index] = floatBitsToUint(1.0);
    if (index == soft_layouts[owner].nodes.first) {
        soft_works[owner].volume_units = 0u;
        soft_works[owner].added_mass_units = 0u;
    }
}
