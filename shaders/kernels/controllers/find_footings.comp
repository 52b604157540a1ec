// Finds where each character ends the step. None is moved yet, since the others' probes may feel it.
#include "kernels/kernel.glsl"
#include "kernels/controllers/own.glsl"
#include "kernels/controllers/search.glsl"

void main() {
    uint slot = item_index();
    if (own_type() != CONTROLLER_CHARACTER) {
        return;
    }
    FootingSearch search = begin_footing(push.tick, slot, controller_steps[slot].motion);
    while (search.probe.kind != PROBE_NONE) {
        ProbeHit hit = no_probe_hit();
        FOR_EACH_FELT(search.probe, try_footing(search, collider, hit));
        answer_footing(push.tick, search, hit);
    }
    controller_steps[slot].footing = found_footing(search);
}
