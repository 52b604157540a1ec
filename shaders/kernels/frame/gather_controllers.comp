// Copies out the controllers that steps have changed since this last ran, for the host to read back.
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"

void main() {
    uint slot = item_index();
    uint place = 0u;
    bool has_changed = slot < sizes.controller_slots && unread_controllers[slot] != 0u;
    APPEND(change_counts[0].controllers, uint(has_changed), place);
    if (has_changed) {
        unread_controllers[slot] = 0u;
        changed_controllers[place] = slot;
        gathered_controller_states[place] = controller_states[slot];
    }
}
