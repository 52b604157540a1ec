// Each node's own part of a fine step: its attachment and link, the pushes of faces and pairs, its tethers and its
// contacts. Unless pairs may yet truncate its move, it `finishes` too.
#define ARGUMENTS uint nodes; uint faces; uint fine_step; bool finishes;
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/finish.glsl"

void react(uint body, vec3 arm, vec3 push_on_node, SoftPace pace) {
    if (body != NONE) {
        add_change(body, soft_reaction(body, arm, push_on_node, pace));
    }
}

void solve_hold(inout vec4 move, vec3 before, uint index, uint owner, SoftPace pace) {
    SoftAnchor anchor = soft_anchors[index];
    if (move.w > 0.0) {
        vec3 pull = solve_attachment(move, soft_motions[index].place.xyz, before, anchor, pace);
        react(anchor.body, anchor.arm, pull, pace);
    }
    uint linked = linked_node(index, owner, pace);
    if (linked != NONE) {
        SoftAnchor earlier = soft_anchors[linked];
        float stiffness = missing_stretch(soft_layouts[owner], soft_materials[owner], pace);
        vec3 pull = link_push(earlier, anchor, soft_tethers[index].lengths.x, stiffness, pace);
        react(anchor.body, anchor.arm, -pull, pace);
        react(earlier.body, earlier.arm, pull, pace);
    }
}

void solve_tethers(inout vec4 move, vec3 before, uint index, uint owner, SoftPace pace) {
    SoftTether tether = soft_tethers[index];
    TetherBody body = tether_body_of(soft_layouts[owner], soft_materials[owner], push.tick, pace);
    if (tether.holders == uvec2(0u) || body.missing_stretch == 0.0) {
        return;
    }
    uvec2 holders = tether_holders(tether, body.first_node);
    for (int side = 0; side < 2; side++) {
        TetherEnd own = tether_end_of(soft_anchors[holders[side]]);
        TetherEnd other = tether_end_of(soft_anchors[holders[1 - side]]);
        solve_tether(move, before, tether_row(tether, side, soft_motions[index].place.xyz, own, other, body.sag), pace);
    }
}

void solve_contacts(inout vec4 move, vec3 before, uint index, SoftPace pace) {
    uint count = soft_contact_counts[index];
    for (uint row = 0u; row < count; row++) {
        SoftContact contact = soft_contacts[contact_entry(false, index, row, push.nodes, push.faces)];
        SurfaceMotion surface = surface_motion_of(contact.body, contact.arm, pace);
        react(contact.body, contact.arm, solve_node_contact(move, before, contact, surface, pace), pace);
    }
    for (uint row = 0u; count > 1u && row < count; row++) {
        SoftContact contact = soft_contacts[contact_entry(false, index, row, push.nodes, push.faces)];
        hold_node_off(move, before, contact, surface_motion_of(contact.body, contact.arm, pace), pace);
    }
}

void main() {
    uint index = item_index();
    uint owner = node_owner(index, push.nodes);
    if (owner == NONE || is_halted()) {
        return;
    }
    uvec4 sums = soft_sums[index];
    if (sums.w != 0u) {
        soft_sums[index] = uvec4(0u);
    }
    if (!is_stepped(owner)) {
        return;
    }
    SoftPace pace = soft_pace_of(push.tick, push.fine_step);
    vec4 move = soft_moves[index];
    vec3 before = soft_befores[index].xyz;
    bool is_held = soft_holds[index].kind != HOLD_FREE;
    if (is_held) {
        solve_hold(move, before, index, owner, pace);
    }
    move.xyz += summed_move(sums.xyz, pace);
    if (!is_held && is_thread(soft_layouts[owner])) {
        solve_tethers(move, before, index, owner, pace);
    }
    solve_contacts(move, before, index, pace);
    if (push.finishes) {
        finish_fine_step(index, move.xyz, 1.0, pace);
    } else {
        soft_moves[index] = move;
    }
    if (index == soft_layouts[owner].nodes.first) {
        soft_works[owner].is_jammed = 0u;
    }
}
