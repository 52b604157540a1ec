// Stirs the soft bodies that are attached to a body which is awake. If soft bodies can meet, it also plans the BVH of
// the `paired_faces`, with their AABBs for the whole step, and those of restless bodies marked.
#define ARGUMENTS uint nodes; uint paired_faces;
#include "kernels/kernel.glsl"
#include "kernels/common/dispatches.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/bounds.glsl"

void main() {
    uint index = item_index();
    uint leaves = is_halted() ? 0u : push.paired_faces;
    if (index < DISPATCHES_PER_TREE && push.paired_faces != 0u) {
        face_dispatches[index] = tree_dispatch(index, leaves);
    }
    if (index == 0u) {
        soft_control.leaves = leaves;
    }
    if (index < leaves) {
        uint owner = face_owner(index, leaves);
        face_numbers[index] = index;
        bound_face(index, owner, push.tick.dt, owner != NONE && is_restless(soft_states[owner]));
    }
    uint owner = is_halted() ? NONE : node_owner(index, push.nodes);
    if (owner != NONE && has_bits(soft_layouts[owner].traits, TRAIT_ATTACHED)) {
        uint body = attached_body(index);
        if (body != NONE && is_awake_or_edited(poses[body])) {
            relaxed_store(soft_works[owner].is_stirred, 1u);
        }
    }
}
