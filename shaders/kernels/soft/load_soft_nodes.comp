// Finds what the air does to each node in a substep, counts the touches of attachments and links, and readies the
// search for contacts. It also gives the `paired_faces` their AABBs, with those of bodies that are awake marked.
#define ARGUMENTS uint nodes; uint paired_faces;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/bounds.glsl"
#include "kernels/soft/touch_body.glsl"

void touch_holders(uint node, uint owner) {
    SoftAnchor anchor = soft_anchors[node];
    touch_body(anchor.body, give_against(soft_moves[node].w, anchor.response), owner);
    uint linked = linked_node(node, owner, soft_pace_of(push.tick, 0u));
    if (linked != NONE) {
        SoftAnchor earlier = soft_anchors[linked];
        touch_body(anchor.body, give_against(earlier.response, anchor.response), owner);
        touch_body(earlier.body, give_against(anchor.response, earlier.response), owner);
    }
}

void main() {
    uint index = item_index();
    if (index < push.paired_faces && !is_halted()) {
        uint owner = face_owner(index, push.paired_faces);
        bound_face(index, owner, push.tick.substep, is_stepped(owner));
    }
    uint owner = node_owner(index, push.nodes);
    if (!is_stepped(owner)) {
        if (index < push.nodes) {
            soft_seekers[index].owner = NONE;
        }
        return;
    }
    Exemptions exemptions = exemptions_of(soft_layouts[owner], uvec3(index - soft_layouts[owner].nodes.first));
    uint room = has_own_contacts(soft_nodes[index], soft_holds[index]) ? MAX_WALLS : 0u;
    soft_seekers[index] = SoftSeeker(owner, room, soft_moves[index].w, exemptions.attached.x, exemptions.holders);
    if (soft_holds[index].kind != HOLD_FREE) {
        touch_holders(index, owner);
    }
    if (feels_air(soft_materials[owner])) {
        NodeAir air = node_air(
            soft_layouts[owner], soft_materials[owner], soft_states[owner].center, index, soft_moves[index].w,
            push.tick);
        soft_airs[index] = air;
        if (air.volume_units != 0u) {
            atomicAdd(soft_works[owner].volume_units, air.volume_units);
        }
    }
}
