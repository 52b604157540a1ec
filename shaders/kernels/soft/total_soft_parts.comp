// Totals one part of a soft body for each of the `patches`.
#define ARGUMENTS uint patches;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

void main() {
    uint owner = patch_owner(item_index(), push.patches);
    if (is_stepped(owner)) {
        SoftLayout body = soft_layouts[owner];
        soft_totals[item_index()] = soft_total_of(body, soft_states[owner].center, item_index() - body.patches.first);
    }
}
