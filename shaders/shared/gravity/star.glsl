// Mutual gravity's point masses, here called stars: the particles that gravitate, and the bodies that join them.
//
// A star's charge is its mass times the root of its gravitational constant. So any two attract each other equally,
// whatever their constants.
//
// Particles drift, are kicked, and drift again, which is symplectic and of second order. So the pull is found half a
// step ahead, and a particle that gets it at once is set back by what that gains it in the first half.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/particles/particle.glsl"
#include "shared/step/step.glsl"

struct Star {
    vec3 position;
    // Zero for a body slot that holds no star.
    float charge;
};

// What all of a world's stars share.
struct Cosmos {
    // The least angle of any system's, and the greatest softening.
    float opening_angle;
    float softening;
    // That of the bodies, which are no stars if it is zero.
    float body_constant;
};

// The host works this out from the systems.
HOST_STRUCT(KindTables)
TABLE(Cosmos, cosmoses, PER_COSMOS, CACHED)

// A key has this many words, each with ten bits of each coordinate. With fewer, one far star would leave all the others
// in a few cells.
const uint STAR_KEY_WORDS = 3u;

bool gravitates(ParticleSystem system) { return has_bits(system.flags, PARTICLES_GRAVITATE); }

// The seconds by which a system's pull is found ahead. Matter is kicked first, and then moves in its own way.
float particle_lead(Step tick, ParticleSystem system) { return is_matter(system) ? 0.0 : 0.5 * tick.dt; }

Star star_at(vec3 position, vec3 velocity, float lead, float mass, float constant) {
    vec3 ahead = clamped3(flush_to_zero3(position + velocity * lead, TINY), MAX_COORDINATE);
    return Star(ahead, mass * exact_sqrt(constant));
}

Star particle_star(Step tick, ParticleSystem system, Particle particle) {
    float lead = particle_lead(tick, system);
    return star_at(particle.position, particle.velocity, lead, particle.mass, system.gravity_constant);
}

// A body is kicked at the start of each substep. That is symplectic if its pull is found at the mean of those times.
Star body_star(Step tick, Cosmos cosmos, Pose pose, Properties properties, Velocity velocity) {
    bool is_star = body_type_of(pose) == BODY_DYNAMIC && !has_bits(pose.status, STATUS_ASIDE);
    float mass = is_star ? properties.mass : 0.0;
    return star_at(
        center_of_mass(pose, properties), velocity.linear, 0.5 * (tick.dt - tick.substep), mass, cosmos.body_constant);
}

// The change of velocity by a pull, which is for each unit of the root of the constant.
vec3 change_by_pull(vec3 pull, float constant, float span) {
    return flush_to_zero3(clamped3(pull * (exact_sqrt(constant) * span), MAX_SPEED), TINY);
}

void kick_particle(inout Particle particle, Step tick, ParticleSystem system, vec3 pull) {
    vec3 change = change_by_pull(pull, system.gravity_constant, tick.dt);
    particle.velocity = shortened(particle.velocity + change, MAX_SPEED);
    particle.position = flush_to_zero3(particle.position - change * particle_lead(tick, system), TINY);
}

// Gives a proxy its pull for a substep, as if it were one more of the body's loads.
void pull_proxy(inout BodyProxy proxy, Step tick, Cosmos cosmos, vec3 pull) {
    vec3 change = without_axes(change_by_pull(pull, cosmos.body_constant, tick.substep), proxy.inverse_masses.locks);
    proxy.gain.linear += change * fine_share_of(tick);
    proxy.kick.linear += change;
}

// The exponent's bits of a star's largest coordinate, or of one. The greatest of these is the stars' extent.
uint extent_of(Star star) { return floatBitsToUint(exact_max(max_component(abs(star.position)), 1.0)) & 0x7F800000u; }

// Keys divide a cube about the origin, which reaches to twice the extent, into 2^30 cells along each axis.
float key_cell_size(uint extent) { return uintBitsToFloat(extent - (28u << 23u)); }

uint key_cell(float coordinate, uint extent) {
    uint whole = uint(abs(coordinate) * uintBitsToFloat(((254u + 28u) << 23u) - extent));
    return coordinate < 0.0 ? 0x1FFFFFFFu - whole : 0x20000000u + whole;
}

// A word of a star's Morton code, counted from the least. A slot that holds no star comes after all that do.
uint star_key(Star star, uint extent, uint word) {
    uint key = 0u;
    for (int axis = 0; axis < 3; axis++) {
        key |= spread_bits((key_cell(star.position[axis], extent) >> (10u * word)) & 0x3FFu) << uint(axis);
    }
    return star.charge > 0.0 ? key : 0x40000000u;
}

float squared_softening(float softening, uint extent) {
    float length = exact_max(exact_max(softening, MIN_SOFTENING), SOFTENING_CELLS * key_cell_size(extent));
    return length * length;
}

// The pull of one star, with Plummer's softening. A star's own is zero.
vec3 pull_of_star(Star star, vec3 position, float softening_squared) {
    vec3 offset = star.position - position;
    float inverse = quick_inverse_sqrt(squared_length(offset) + softening_squared);
    return offset * ((star.charge * inverse) * (inverse * inverse));
}
