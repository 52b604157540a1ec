// Adds what each pair with water does to its body's sums.

#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"

void main() {
    if (item_index() >= control.report.kept.pairs) {
        return;
    }
    Pair pair = next_pairs[item_index()];
    uint slot = floater_of(pair);
    if (slot != NONE) {
        WaterEffect effect = water_effect(push.tick, pair, slot);
        uint body = colliders[slot].body;
        add_change(body, effect.change);
        atomicAdd(water_responsiveness[body].x, effect.responsiveness.x);
        atomicAdd(water_responsiveness[body].y, effect.responsiveness.y);
    }
}
