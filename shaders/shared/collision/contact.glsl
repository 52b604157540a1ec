// What contacts of every constraint type share: their colliders and material, and the graph colour in which they are
// solved.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/step/step.glsl"

// No two contacts of one colour share a dynamic body, so a colour is solved in parallel.
const uint COLOURS = 16u;
// The colours open to two dynamic bodies. The last ones are kept for contacts with immovable
// bodies, which thereby get the last word.
const uint DYNAMIC_COLOURS = 0x3FFFu;
// The colour of contacts that found no free one. They are solved together, with their bodies' mass split.
const uint OVERFLOW_COLOUR = 16u;
// Rounds of bidding for colours in a step; see `proposed_colour`.
const uint COLOURING_ROUNDS = 6u;

struct Contact {
    uint collider_a;
    uint collider_b;
    uint body_a;
    uint body_b;
    float friction;
    // See `restitution_of`, `toi_of`, and the bits below.
    uint bits;
    uint colour;
    // The normal impulse, summed over the whole of the last step.
    float impulse;
};

const uint RESTITUTION_BITS = 0xFFFu;
const float RESTITUTION_UNITS = 4000.0;
// An event has reported that the contact touches.
const uint CONTACT_BEGUN = 0x1000u;
// The contact is at a seam, or passes a one-way collider, and is not solved. No contact is stored with this.
const uint CONTACT_BURIED = 0x2000u;
// Its body lands hard on more than this one surface; see `lands_with`. No contact is stored with this either.
const uint CONTACT_LANDING = 0x4000u;
// It is none of the supports that its collider has elected; see `is_idle`. Nor is any contact stored with this.
const uint CONTACT_IDLE = 0x8000u;
const uint TOI_SHIFT = 16u;
const float TOI_UNITS = 65536.0;

// Results of continuous collision that are not a time of impact. Those lie between these two, in TOI_UNITS.
const uint NO_TOI = 0u;
const uint NEAR_MISS = 0x10000u;

float restitution_of(Contact contact) { return float(contact.bits & RESTITUTION_BITS) * (1.0 / RESTITUTION_UNITS); }

uint packed_restitution(float restitution) { return uint(restitution * RESTITUTION_UNITS + 0.5); }

// The restitution that the solver goes by. A landing's is never zero, so that it is resolved among the impacts.
float solved_restitution(Contact contact) {
    return exact_max(restitution_of(contact), has_bits(contact.bits, CONTACT_LANDING) ? LANDING_RESTITUTION : 0.0);
}

bool has_begun(Contact contact) { return has_bits(contact.bits, CONTACT_BEGUN); }

// Notes that an event has reported the contact's beginning, or of its end.
void toggle_begun(inout Contact contact) { contact.bits ^= CONTACT_BEGUN; }

// An impulse as it may be stored: within MAX_LOAD, and with nothing tiny.
float storable_impulse(float impulse) { return clamped(flush_to_zero(impulse, TINY_IMPULSE), -MAX_LOAD, MAX_LOAD); }
vec3 storable_impulse3(vec3 impulse) { return clamped3(flush_to_zero3(impulse, TINY_IMPULSE), MAX_LOAD); }

// A contact as it is stored, once the solver has given it this much normal impulse in a stretch.
Contact solved_contact(Step tick, Contact unsolved, float impulse) {
    Contact contact = unsolved;
    contact.bits &= ~(CONTACT_BURIED | CONTACT_LANDING);
    contact.impulse = storable_impulse(impulse + (tick.stretch == 0u ? 0.0 : contact.impulse));
    return contact;
}

// An idle contact as it is stored, which gives up its colour.
Contact idle_contact(Contact unsolved) {
    Contact contact = unsolved;
    contact.bits &= ~(CONTACT_BURIED | CONTACT_LANDING | CONTACT_IDLE);
    contact.colour = OVERFLOW_COLOUR;
    return contact;
}

float toi_fraction(uint toi) { return float(toi) * (1.0 / TOI_UNITS); }

// A contact's time of impact: the fraction of the step after which its colliders stand as its manifold says. Zero
// unless continuous collision found the contact.
float toi_of(Contact contact) { return toi_fraction(contact.bits >> TOI_SHIFT); }

// A contact of the last step, as this step takes it over: without its time of impact.
Contact carried_over(Contact old) {
    Contact contact = old;
    contact.bits &= (1u << TOI_SHIFT) - 1u;
    return contact;
}

// An uncoloured contact, with the geometric mean of the colliders' frictions and the greater of their restitutions.
Contact new_contact(uint slot_a, Collider a, uint slot_b, Collider b, uint toi) {
    float friction = a.friction;
    if (a.friction != b.friction) {
        friction = exact_sqrt(a.friction * b.friction);
    }
    uint restitution = packed_restitution(exact_max(a.restitution, b.restitution));
    return Contact(slot_a, slot_b, a.body, b.body, friction, restitution | toi << TOI_SHIFT, OVERFLOW_COLOUR, 0.0);
}

// Whether the surfaces really meet, rather than only have a speculative contact.
bool is_touching(Contact contact, float separation) { return contact.impulse > 0.0 || separation <= 0.0; }

// The number of bits set in a mask of 16 colours.
uint count_colours(uint colours) {
    colours -= (colours >> 1u) & 0x5555u;
    colours = (colours & 0x3333u) + ((colours >> 2u) & 0x3333u);
    colours = (colours + (colours >> 4u)) & 0x0F0Fu;
    return (colours + (colours >> 8u)) & 0x1Fu;
}

uint free_colours(uint taken, bool both_dynamic) { return ~taken & (both_dynamic ? DYNAMIC_COLOURS : 0xFFFFu); }

// The colour that a contact bids for in one round, or OVERFLOW_COLOUR if none is free. It keeps the colour
// unless another contact of one of its bodies bids for the same. Early rounds choose among the
// first few free colours, which keeps colours few and full; later ones spread out to avoid clashes.
uint proposed_colour(
    Contact contact, uint triangle, uint taken, bool both_dynamic, uint step_number, uint round_number
) {
    uint free = free_colours(taken, both_dynamic);
    uint window = (both_dynamic ? 2u : 1u) << round_number;
    uint choices = count_colours(free);
    choices = window < choices ? window : choices;
    uint salt = hash(contact.collider_b + hash(step_number * COLOURING_ROUNDS + round_number + hash(triangle)));
    uint skipped = ((hash(contact.collider_a ^ salt) & 0xFFFFu) * choices) >> 16u;
    // A binary search for the free colour that has this many below it.
    uint below = both_dynamic ? skipped : count_colours(free) - 1u - skipped;
    uint colour = 0u;
    for (int bit = 3; bit >= 0; bit--) {
        uint next = colour + (1u << uint(bit));
        colour = count_colours(free & ((1u << next) - 1u)) <= below ? next : colour;
    }
    return free == 0u ? OVERFLOW_COLOUR : colour;
}

// Mass splitting (Tonge, Benevolenski and Voroshilov, 2012): each of a body's overflow contacts acts
// on its own share of the body, and the shares' velocities are averaged.
InverseMasses split_masses(InverseMasses inverse_masses, uint shares) {
    float scale = float(shares);
    return InverseMasses(
        inverse_masses.diagonal * scale, inverse_masses.inverse_mass * scale, inverse_masses.off_diagonal * scale,
        inverse_masses.locks);
}

// What one share's change of velocity adds to the whole body's.
Velocity share_of_change(Velocity before, Velocity after, uint shares) {
    float scale = reciprocal(float(shares));
    return velocity_of(
        clamped3(flush_to_zero3(after.linear - before.linear, TINY), 4.0 * MAX_SPEED) * scale,
        clamped3(flush_to_zero3(after.angular - before.angular, TINY), MAX_SUMMED_SPIN) * scale);
}

Velocity changed_by(Velocity velocity, Velocity change) {
    return velocity_of(velocity.linear + change.linear, velocity.angular + change.angular);
}
