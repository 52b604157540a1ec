// Which emitter gives birth, and where its body carries the newborn.

#include "shared/constants.glsl"
#include "shared/matter/nozzle.glsl"
#include "shared/particles/emitter.glsl"
#include "shared/particles/particle.glsl"
#include "shared/particles/tables.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"

// Plans one emitter's births for this step, and returns whether it must wait for free slots. An emitter whose
// body is gone has none.
bool plan_emitter(
    Step tick, ParticleSystem system, inout SystemState state, uint index, inout EmitterState emitter_state
) {
    Emitter emitter = emitters[index];
    emitter_state.births = 0u;
    bool is_on = emitter.body == NONE || is_carried(emitter, poses[emitter.body], identities[emitter.body]);
    return is_on && plan_births(tick, system, state, emitter, emitter_state);
}

// The number among the system's births of the first that falls to a page: the free slots before that page.
uint first_birth_in(uint page_in_system, uint alive_before) { return page_in_system * PAGE_SLOTS - alive_before; }

// The particle of the system's birth with this number. `time` is the share of the step that passes before it is born.
Particle give_birth(Step tick, ParticleSystem system, uint birth, out float time) {
    uint index = system.first_emitter;
    while (birth - emitter_states[index].first_birth >= emitter_states[index].births) {
        index += 1u;
    }
    Emitter emitter = emitters[index];
    EmitterState emitter_state = emitter_states[index];
    Particle particle = newborn(emitter, emitter_state, birth - emitter_state.first_birth);
    if (is_matter(system)) {
        space_birth(particle, emitter, emitter_state, birth - emitter_state.first_birth, system.spacing);
    }
    time = birth_time(emitter_state, birth - emitter_state.first_birth);
    if (emitter.body != NONE) {
        carry_newborn(tick, particle, previous_poses[emitter.body], poses[emitter.body], time);
    }
    return particle;
}
