// One pass over each page: births into its free slots, a step of flight, and its totals. With
// PASS_SPAWN the births are the user's, and no time passes. Second argument: the chunk's pages.
#include "kernel.glsl"
#include "particles/pages.glsl"
#include "particles/totals.glsl"
#include "particles/fly.glsl"

// False while no system has emitters, flakes or collisions, which leaves a far smaller kernel.
layout(constant_id = 1) const bool ELABORATE = true;
layout(constant_id = 2) const uint PASS = PASS_FLY;

void store3(uint column, uint slot, vec3 value) {
    for (uint axis = 0u; axis < 3u; axis++) {
        particle_columns[cell(column + axis, slot)] = value[axis];
    }
}

void store_particle(uint slot, bool flake, Particle particle) {
    store3(COLUMN_POSITION, slot, particle.position);
    store3(COLUMN_VELOCITY, slot, particle.velocity);
    if (flake) {
        store3(PAGE_COLUMNS + COLUMN_ROTATION, slot, particle.rotation.xyz);
        particle_columns[cell(PAGE_COLUMNS + COLUMN_ROTATION + 3u, slot)] = particle.rotation.w;
        store3(PAGE_COLUMNS + COLUMN_SPIN, slot, particle.spin);
    }
}

Particle give_birth(ParticleSystem system, uint birth, out float time) {
    uint index = system.first_emitter;
    while (birth - emitter_states[index].first_birth >= emitter_states[index].births) {
        index++;
    }
    Emitter emitter = emitters[index];
    EmitterState progress = emitter_states[index];
    Particle particle = newborn(emitter, progress, birth - progress.first_birth);
    time = birth_time(progress, birth - progress.first_birth);
    if (emitter.body != NONE) {
        carry_newborn(push.tick, particle, previous_poses[emitter.body], poses[emitter.body], time);
    }
    return particle;
}

void advance(ParticleSystem system, float phase, inout Particle particle, float time) {
    float span = span_after(push.tick.dt, time);
    vec3 earlier = particle.velocity;
    Drift drift = drift_of(push.tick, system);
    vec3 force = vec3(0.0);
    for (uint field = 0u; field < system.fields; field++) {
        add_wind(drift, fields[system.first_field + field]);
        force += field_force(fields[system.first_field + field], particle.position, phase);
    }
    accelerate(particle, drift, force, span);
    if (ELABORATE && has_bits(system.traits, TRAIT_FLAKES)) {
        flutter(particle, system, drift, span);
    }
    if (ELABORATE && has_bits(system.traits, TRAIT_COLLIDES)) {
        fly(system, particle, earlier, time);
    } else {
        coast(particle, span);
    }
    if (ELABORATE && has_bits(system.traits, TRAIT_FLAKES)) {
        confine_flake(particle, system, earlier);
    } else {
        confine(particle, system, particle.radius, earlier);
    }
    grow_older(particle, span);
}

void main() {
    if (group_index() >= push.arguments.y || control.report.halted_at != 0u) {
        return;
    }
    ParticleGroup page = particle_pages[own_page()];
    if (page.system == NO_SYSTEM) {
        return;
    }
    ParticleSystem system = particle_systems[page.system - 1u];
    SystemState state = system_states[page.system - 1u];
    bool flake = ELABORATE && has_bits(system.traits, TRAIT_FLAKES);
    uint first_birth = state.births;
    if (ELABORATE && state.births != 0u && page.total.alive < PAGE_SLOTS) {
        uvec2 position = page_position(system);
        first_birth = position.x * PAGE_SLOTS - position.y;
    }
    bool has_births = ELABORATE && first_birth < state.births;
    if (!has_births && (page.total.alive == 0u || PASS == PASS_SPAWN)) {
        return;
    }

    // A page with none alive may hold anything.
    Particle particles[2];
    if (page.total.alive != 0u) {
        particles = Particle[2](load_particle(own_slot(0u), flake), load_particle(own_slot(1u), flake));
    }
    uvec2 births = uvec2(state.births);
    if (has_births) {
        births = first_birth + ranks_in_page(!is_alive(particles[0].life), !is_alive(particles[1].life));
    }

    ParticleTotal total;
    for (uint part = 0u; part < 2u; part++) {
        uint slot = own_slot(part);
        Particle particle = part == 0u ? particles[0] : particles[1];
        float life = particle.life;
        float time = 0.0;
        if (has_births && !is_alive(life) && births[part] < state.births) {
            particle = PASS == PASS_SPAWN ? spawns[state.first_spawn + births[part]] : give_birth(system, births[part], time);
            particle_columns[cell(COLUMN_RADIUS, slot)] = particle.radius;
            particle_columns[cell(COLUMN_MASS, slot)] = particle.mass;
            particle_columns[cell(COLUMN_LIFETIME, slot)] = particle.life;
        }
        if (is_alive(particle.life)) {
            if (PASS == PASS_FLY) {
                advance(system, state.phase, particle, time);
            }
            store_particle(slot, flake, particle);
            vec2 motion = particle_motion(particle);
            total = total_of_both(total, ParticleTotal(uint(is_alive(particle.life)), motion.x, motion.y));
        }
        if (has_births || particle.life != life) {
            particle_columns[cell(COLUMN_LIFE, slot)] = particle.life;
        }
    }
    total = group_total(total);
    if (gl_LocalInvocationID.x == 0u) {
        particle_pages[own_page()].total = total;
    }
}
