// Decides the births of each of the first `systems` slots: its emitters' in a step, or the user's in a spawn `pass`.
#define ARGUMENTS uint systems; ParticlePass pass;
#include "kernels/kernel.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.systems || is_halted() || particle_systems[slot].generation == 0u) {
        return;
    }
    ParticleSystem system = particle_systems[slot];
    SystemState state = system_states[slot];
    if (push.pass == PARTICLE_PASS_SPAWN) {
        plan_spawns(system, state, spawn_starts[slot], spawn_starts[slot + 1u] - spawn_starts[slot]);
        system_states[slot] = state;
        return;
    }
    begin_births(push.tick, state);
    bool waits = false;
    for (uint turn = 0u; turn < system.emitters; turn++) {
        uint index = emitter_in_turn(push.tick, system, turn);
        EmitterState emitter_state = emitter_states[index];
        waits = plan_emitter(push.tick, system, state, index, emitter_state) || waits;
        emitter_states[index] = emitter_state;
    }
    state.waits = saturated_sum(state.waits, uint(waits));
    system_states[slot] = state;
}
