// The particles' tables. All systems share one pool of pages.

#include "shared/declare.glsl"
#include "shared/device/workgroups.glsl"
#include "shared/particles/emitter.glsl"
#include "shared/particles/force_field.glsl"
#include "shared/particles/particle.glsl"

const uint NO_SYSTEM = 0u;
// Pages are totalled in segments, each by one workgroup.
const uint PAGES_PER_SEGMENT = GROUP_SIZE;
const uint PAGE_FLOATS = PAGE_COLUMNS * PAGE_SLOTS;

// The totals of a page of particles, or of a segment.
struct ParticleGroup {
    // Its system's slot plus one, or NO_SYSTEM.
    uint system;
    ParticleTotal total;
    // The living particles in the earlier pages of its segment, or the earlier segments of its system.
    uint alive_before;
};

// What a pass over the pages does.
#define ParticlePass ENUM
// Emitters give birth, and one step passes.
const ParticlePass PARTICLE_PASS_STEP = 0u;
// The user's particles are put in, and no time passes.
const ParticlePass PARTICLE_PASS_SPAWN = 1u;

HOST_STRUCT(KindTables)

TABLE(ParticleSystem, particle_systems, PER_PARTICLE_SYSTEM, SAVED)
TABLE(Field, fields, PER_FIELD, SAVED)
TABLE(Emitter, emitters, PER_EMITTER, SAVED)
TABLE(EmitterState, emitter_states, PER_EMITTER, SAVED)
TABLE(SystemState, system_states, PER_PARTICLE_SYSTEM, SAVED)
// An array for each component of PAGE_SLOTS particles. A page with none alive may hold anything finite.
PAGED_TABLE(PAGE_FLOATS, particle_columns, PER_PARTICLE_PAGE, SAVED)
TABLE(ParticleGroup, particle_pages, PER_PARTICLE_PAGE, CACHED)
TABLE(ParticleGroup, particle_segments, PER_PARTICLE_SEGMENT, CACHED)

// The particles to remove from one page, which is counted within its system: a bit for each slot.
struct DrainedPage {
    uint system;
    uint page;
    uint slots[PAGE_SLOTS / 32u];
};

EXTERNAL(DrainedPage, drained_pages)
EXTERNAL(Particle, spawns)
// Where each system's spawns start, and after the last system, where they end.
EXTERNAL(uint, spawn_starts)
