// Lists each particle's contacts with faces for a substep, and sums the bodies' added masses.
#include "kernels/kernel.glsl"
#include "kernels/matter/own.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/faces_near_matter.glsl"

// Takes the search through one round, and returns the face that it finds. A crowded particle finds none.
uint find_face(inout WallSearch search, inout NearFace nearest, WallProbe probe, vec3 position) {
    Aabb aabb = soft_probe_aabb(probe, position);
    uint link = root_link(soft_control.leaves);
    uint best = NONE;
    uint count = 0u;
    uint face = next_face_in(aabb, link);
    for (; face != NONE && count < CROWDED_FACES; face = next_face_in(aabb, link)) {
        uint owner = soft_faces[face].owner;
        uvec3 nodes = nodes_of(soft_faces[face]);
        NearFace near = near_face(
            position, pair_body_at(owner, probe.span), soft_motions[nodes.x], soft_motions[nodes.y],
            soft_motions[nodes.z]);
        uint number = face - soft_layouts[owner].faces.first;
        if (may_meet_face(probe, near) && offer_face(search, probe, near, owner, number)) {
            best = face;
            nearest = near;
        }
        count++;
    }
    return face == NONE ? best : NONE;
}

void main() {
    if (!has_particle()) {
        return;
    }
    MatterPoint point = sorted_points[item_index()];
    Substance own = substance_at(point);
    WallProbe probe = soft_probe_of(point, own, push.tick.substep);
    WallSearch search = begin_wall_search();
    while (wants_wall(search)) {
        NearFace near;
        uint face = find_face(search, near, probe, point.position);
        if (face == NONE) {
            break;
        }
        uint owner = soft_faces[face].owner;
        float friction = particle_systems[system_slot_of(point)].friction * soft_materials[owner].friction;
        MatterContact contact = matter_contact_of(point, own, near, nodes_of(soft_faces[face]), friction);
        matter_contacts[list_entry(search.walls)] = contact;
        uint units = mass_added_by_matter(contact, own, soft_layouts[owner], soft_materials[owner]);
        if (search.walls == 0u && units != 0u) {
            atomicAdd(soft_works[owner].added_mass_units, units);
        }
        keep_wall(search, near.distance);
    }
    matter_contact_counts[item_index()] = search.walls;
}
