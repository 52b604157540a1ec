// Writes the indirect draw command of each of the first `systems` slots, and zeros after them up to `drawn_slots`.
// `index_count`, `first_index` and `vertex_offset` name the mesh that a particle is drawn with.
#define ARGUMENTS uint systems; uint drawn_slots; uint index_count; uint first_index; uint vertex_offset;
#include "kernels/kernel.glsl"

void main() {
    uint slot = item_index();
    PhysicsParticleSystem drawn;
    if (slot < push.systems) {
        ParticleSystem system = particle_systems[slot];
        uvec3 mesh = uvec3(push.index_count, push.first_index, push.vertex_offset);
        drawn = drawn_system(system, system_states[slot], mesh, system.first_page * PAGE_SLOTS);
    }
    if (slot < push.drawn_slots) {
        drawn_systems[slot] = drawn;
    }
}
