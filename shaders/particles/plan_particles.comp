// Decides each system's births. With PASS_SPAWN, `indices` has where each system's spawns start.
// Arguments: the number of system slots, and the pass.
#include "kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.arguments.x || control.report.halted_at != 0u || particle_systems[slot].generation == 0u) {
        return;
    }
    ParticleSystem system = particle_systems[slot];
    SystemState state = system_states[slot];
    if (push.arguments.y == PASS_SPAWN) {
        plan_spawns(system, state, indices[slot], indices[slot + 1u] - indices[slot]);
        system_states[slot] = state;
        return;
    }
    begin_births(push.tick, state);
    bool waits = false;
    for (uint turn = 0u; turn < system.emitters; turn++) {
        uint index = emitter_in_turn(push.tick, system, turn);
        Emitter emitter = emitters[index];
        EmitterState progress = emitter_states[index];
        progress.births = 0u;
        if (emitter.body == NONE || is_carried(emitter, poses[emitter.body], identities[emitter.body])) {
            waits = plan_births(push.tick, system, state, emitter, progress) || waits;
        }
        emitter_states[index] = progress;
    }
    state.waits = saturated_sum(state.waits, uint(waits));
    system_states[slot] = state;
}
