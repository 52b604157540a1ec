// Finds where each character ends the step. None is moved yet, since the others' probes may feel it.
#include "kernels/kernel.glsl"
#include "kernels/controllers/own.glsl"
#include "kernels/controllers/search.glsl"

void main() {
    uint slot = item_index();
    if (own_type() != CONTROLLER_CHARACTER) {
        return;
    }
    FootingSearch search;
    ProbeHit hit;
    for (bool is_under_way = false; !is_under_way || search.probe.kind != PROBE_NONE; is_under_way = true) {
        // These two never change. Reading them in each round frees their registers for the probe.
        search.motion = controller_steps[slot].motion;
        search.capsule = capsule_probe(slot, search.motion);
        if (is_under_way) {
            answer_footing(push.tick, search, hit);
        } else {
            search = begin_footing(push.tick, slot, search.motion);
        }
        hit = no_probe_hit();
        if (search.probe.kind != PROBE_NONE) {
            FOR_EACH_FELT(search.probe, try_footing(search, collider, hit));
        }
    }
    controller_steps[slot].footing = found_footing(search);
}
