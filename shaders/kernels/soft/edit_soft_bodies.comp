// Makes `count` edits, each to a different soft body and with a workgroup of its own.
#define ARGUMENTS uint count;
#include "kernels/kernel.glsl"

void main() {
    if (group_index() >= push.count || is_halted()) {
        return;
    }
    SoftEdit edit = soft_edits[group_index()];
    if (gl_LocalInvocationID.x == 0u) {
        edit_soft_state(soft_states[edit.slot], edit);
    }
    Span nodes = soft_layouts[edit.slot].nodes;
    for (uint own = gl_LocalInvocationID.x; edit.action != SOFT_ACTION_WAKE && own < nodes.count; own += GROUP_SIZE) {
        uint node = nodes.first + own;
        edit_soft_node(soft_motions[node], soft_memories[node], soft_holds[node], soft_nodes[node], edit);
    }
}
