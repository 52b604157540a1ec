// Finds the most mass that any rigid body adds to each soft body in a substep.
#define ARGUMENTS uint nodes; uint faces;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

void main() {
    uint index = item_index();
    uint owner = face_owner(index, push.faces);
    uint count = is_stepped(owner) ? soft_contact_counts[push.nodes + index] : 0u;
    for (uint row = 0u; row < count; row++) {
        SoftContact contact = soft_contacts[contact_entry(true, index, row, push.nodes, push.faces)];
        uint units = mass_added_by_body(contact, soft_faces[index], soft_layouts[owner], soft_materials[owner]);
        if (units != 0u) {
            atomicMax(soft_works[owner].added_mass_units, units);
        }
    }
}
