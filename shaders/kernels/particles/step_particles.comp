// One pass over each page, by a workgroup: births into its free slots, a step of flight, and its totals.
// The bound chunk of `particle_columns` holds `pages` pages, from `first_page` on. See `fly.glsl` for `node_budget`.
#define ARGUMENTS uint first_page; uint pages; uint node_budget;
#include "kernels/kernel.glsl"
#include "kernels/particles/pages.glsl"
#include "kernels/particles/totals.glsl"
#include "kernels/particles/fly.glsl"

// False while no system has emitters, extras, growth or collisions, which leaves a far smaller kernel.
layout(constant_id = 1) const bool FULL_VARIANT = true;
layout(constant_id = 2) const ParticlePass PASS = PARTICLE_PASS_STEP;

void store_particle(uint slot, bool flake, Particle particle) {
    store3(COLUMN_POSITION, slot, particle.position);
    store3(COLUMN_VELOCITY, slot, particle.velocity);
    if (flake) {
        store3(PAGE_COLUMNS + COLUMN_ROTATION, slot, particle.rotation.xyz);
        particle_columns[column_index(PAGE_COLUMNS + COLUMN_ROTATION + 3u, slot)] = particle.rotation.w;
        store3(PAGE_COLUMNS + COLUMN_SPIN, slot, particle.spin);
    }
}

void store_extras(uint slot, ParticleExtras extras) {
    store3(PAGE_COLUMNS + COLUMN_HEAT, slot, vec3(extras.heat, extras.pressure, extras.excess));
}

// Changes a particle's velocity, and its heat, over `span` seconds. `phase` is that of the system's turbulence.
void apply_forces(ParticleSystem system, float phase, inout Particle particle, inout float heat, float span) {
    ParticleEnvironment drift = environment_of(push.tick, system);
    vec3 force = vec3(0.0);
    for (uint field = 0u; field < system.fields; field++) {
        add_wind(drift, fields[system.first_field + field]);
        force += field_force(fields[system.first_field + field], particle.position, phase);
    }
    if (FULL_VARIANT && has_bits(system.flags, PARTICLES_HOT)) {
        force += cool(heat, system, updraught_of(push.tick, system), particle.mass, span);
    }
    accelerate(particle, drift, force, inverse_mass_of(particle), span);
    if (FULL_VARIANT && has_bits(system.flags, PARTICLES_FLAKES)) {
        flutter(particle, system, drift, span);
    }
}

// Takes a particle from `time`, a share of the step, to the step's end. The whole workgroup must call it. The result
// for a particle that is not alive means nothing.
void advance(ParticleSystem system, float phase, inout Particle particle, inout float heat, float time) {
    float span = span_after(push.tick.dt, time);
    vec3 earlier_velocity = particle.velocity;
    apply_forces(system, phase, particle, heat, span);
    if (FULL_VARIANT && has_bits(system.flags, PARTICLES_COLLIDE)) {
        fly(system, particle, earlier_velocity, time);
    } else {
        coast(particle, span);
    }
    if (FULL_VARIANT && has_bits(system.flags, PARTICLES_FLAKES)) {
        confine_flake(particle, system, earlier_velocity);
    } else {
        confine(particle, system, particle.radius, earlier_velocity);
    }
    grow_older(particle, span);
}

void main() {
    if (group_index() >= push.pages || is_halted()) {
        return;
    }
    ParticleGroup page = particle_pages[own_page()];
    if (page.system == NO_SYSTEM) {
        return;
    }
    ParticleSystem system = particle_systems[page.system - 1u];
    SystemState state = system_states[page.system - 1u];
    bool flake = FULL_VARIANT && has_bits(system.flags, PARTICLES_FLAKES);
    uint first_birth = state.births;
    if (FULL_VARIANT && state.births != 0u && page.total.alive < PAGE_SLOTS) {
        uvec2 position = page_position(system);
        first_birth = first_birth_in(position.x, position.y);
    }
    bool has_births = FULL_VARIANT && first_birth < state.births;
    if (!has_births && (page.total.alive == 0u || PASS == PARTICLE_PASS_SPAWN)) {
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
            particle = PASS == PARTICLE_PASS_SPAWN
                ? spawns[state.first_spawn + births[part]]
                : give_birth(push.tick, system, births[part], time);
            particle_columns[column_index(COLUMN_RADIUS, slot)] = particle.radius;
            particle_columns[column_index(COLUMN_MASS, slot)] = particle.mass;
            particle_columns[column_index(COLUMN_LIFETIME, slot)] = particle.life;
            if (page_stride(system) == 2u) {
                store_extras(slot, extras_at_birth(system));
            }
        }
        bool is_hot = FULL_VARIANT && has_bits(system.flags, PARTICLES_HOT);
        float heat = is_hot ? particle_columns[column_index(PAGE_COLUMNS + COLUMN_HEAT, slot)] : 0.0;
        // Matter has taken this step already, unless it is born in it.
        bool has_moved = FULL_VARIANT && is_matter(system) && is_alive(life);
        Particle moved = particle;
        if (PASS == PARTICLE_PASS_STEP) {
            moved.life = has_moved ? 0.0 : moved.life;
            advance(system, state.phase, moved, heat, time);
            if (has_moved) {
                moved = particle;
                grow_older(moved, push.tick.dt);
            }
        }
        if (is_alive(particle.life)) {
            particle = moved;
            store_particle(slot, flake, particle);
            if (is_hot) {
                particle_columns[column_index(PAGE_COLUMNS + COLUMN_HEAT, slot)] = heat;
            }
            if (FULL_VARIANT && PASS == PARTICLE_PASS_STEP && system.growth != 0.0) {
                float radius = grown_radius(system, particle.radius, span_after(push.tick.dt, time));
                particle_columns[column_index(COLUMN_RADIUS, slot)] = radius;
            }
            vec2 motion = particle_motion(particle);
            total = total_of_both(total, ParticleTotal(uint(is_alive(particle.life)), motion.x, motion.y));
        }
        if (has_births || particle.life != life) {
            particle_columns[column_index(COLUMN_LIFE, slot)] = particle.life;
        }
    }
    total = group_total(total);
    if (gl_LocalInvocationID.x == 0u) {
        particle_pages[own_page()].total = total;
    }
}
