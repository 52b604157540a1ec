// Writes each system's draw. Arguments: the number of slots to write, and the mesh.
#include "kernel.glsl"

void main() {
    uint slot = item_index();
    PhysicsParticleSystem drawn;
    if (slot < push.sizes.system_slots) {
        ParticleSystem system = particle_systems[slot];
        drawn = drawn_system(system, system_states[slot], push.arguments.yzw, system.first_page * PAGE_SLOTS);
    }
    if (slot < push.arguments.x) {
        drawn_systems[slot] = drawn;
    }
}
