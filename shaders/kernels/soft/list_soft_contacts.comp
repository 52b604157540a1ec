// Lists the contacts of each node, and then of each face, for a substep.
#define ARGUMENTS uint nodes; uint faces;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/swept_search.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/touch_body.glsl"

// Searches for a node's or a face's next wall, and returns whether there is one.
bool find_soft_wall(
    inout WallSearch search, inout bool needs_sides, SoftProbe probe, Exemptions exemptions, uint owner) {
    if (!has_partners(soft_materials[owner]) || !wants_wall(search)) {
        return false;
    }
    vec3 origin = soft_states[owner].origin;
    SweptAabb swept = wall_aabb(world_probe(probe, origin));
    SweptSearch near = swept_search(COLLIDERS_MOVING, false);
    while (!is_over(near)) {
        uint slot = search_on(swept, near);
        if (slot != NONE) {
            try_soft_collider(search, needs_sides, probe, exemptions, soft_materials[owner], origin, slot);
        }
    }
    return has_found_wall(search);
}

void main() {
    bool of_face = item_index() >= push.nodes;
    uint index = of_face ? item_index() - push.nodes : item_index();
    uint owner = of_face ? face_owner(index, push.faces) : soft_seekers[index].owner;
    if (owner == NONE) {
        return;
    }
    uvec3 nodes = of_face ? nodes_of(soft_faces[index]) : uvec3(index);
    SoftSeeker a = soft_seekers[nodes.x];
    if (a.owner == NONE) {
        return;
    }
    SoftSeeker b = soft_seekers[nodes.y];
    SoftSeeker c = soft_seekers[nodes.z];
    SoftProbe probe = of_face
        ? probe_of_face(soft_faces[index], push.tick.substep)
        : node_probe(soft_motions[index], soft_radius(soft_materials[owner]), push.tick.substep);
    Exemptions exemptions = Exemptions(uvec3(a.attached, b.attached, c.attached), a.holders);
    uint room = of_face ? FACE_CONTACTS : a.room;
    uint sides = of_face ? soft_faces[index].sides : 0u;
    vec3 inverse_masses = vec3(a.inverse_mass, b.inverse_mass, c.inverse_mass);
    bool needs_sides = false;
    uint count = 0u;
    for (uint turn = 0u; turn == 0u || (needs_sides && turn <= 3u); turn++) {
        probe.side = turn == 0u ? probe.side : turn - 1u;
        bool searches = turn == 0u || has_bits(sides, 1u << probe.side);
        uint most = !searches ? 0u : of_face ? min(count + SIDE_CONTACTS, room) : room;
        WallSearch search = begin_wall_search();
        while (count < most && find_soft_wall(search, needs_sides, probe, exemptions, owner)) {
            SoftContact contact =
                take_soft_contact(search, probe, soft_materials[owner], soft_states[owner].origin, inverse_masses);
            if (!of_face || contact.strength > 0.0) {
                soft_contacts[contact_entry(of_face, index, count, push.nodes, push.faces)] = contact;
                touch_body(contact.body, contact.give, owner);
                count++;
            }
        }
    }
    soft_contact_counts[item_index()] = count;
}
