// Gives each soft body its totals, and each slot its footprint.
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.soft_body_slots || is_halted()) {
        return;
    }
    SoftLayout body = soft_layouts[slot];
    if (is_stepped(slot)) {
        SoftTotal total = no_soft_total();
        for (uint part = 0u; part < body.patches.count; part++) {
            total = both_soft_totals(total, soft_totals[body.patches.first + part]);
        }
        end_soft_step(soft_states[slot], body, total, push.tick);
    }
    soft_footprints[slot] = footprint_of(body, soft_materials[slot], soft_states[slot]);
}
