// Writes the soft bodies out for the renderer: their `vertices`, their `indices`, and a record for each of the
// `drawn_slots`.
#define ARGUMENTS uint slots; uint drawn_slots; uint vertices; uint indices;
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index < push.drawn_slots) {
        PhysicsSoftBody drawn = PhysicsSoftBody(0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0.0, 0u, 0u);
        if (index < push.slots) {
            drawn = drawn_soft_body(soft_layouts[index], soft_materials[index], soft_states[index]);
        }
        drawn_soft_bodies[index] = drawn;
    }
    if (index < push.indices) {
        drawn_soft_indices[index] = soft_indices[index];
    }
    uint owner = index < push.vertices ? soft_vertices[index].owner : NONE;
    if (owner < push.slots && is_in_span(index, soft_layouts[owner].vertices)) {
        drawn_soft_vertices[index] = drawn_soft_vertex(soft_layouts[owner], soft_states[owner], index);
    }
}
