// What contacts of every form share: who touches whom, and in which colour they are solved.

// No two contacts of one colour share a dynamic body, so a colour is solved in parallel.
const uint COLOURS = 16u;
// The colours open to two dynamic bodies. The last ones are kept for contacts with immovable
// bodies, which thereby get the last word.
const uint DYNAMIC_COLOURS = 0x3FFFu;
// The colour of contacts that found none. They are solved together, with their bodies' mass split.
const uint CROWDED = 16u;
const uint COLOURING_ROUNDS = 6u;

struct Contact {
    uint collider_a;
    uint collider_b;
    uint body_a;
    uint body_b;
    float friction;
    // See `restitution_of`, `arrival_of` and CONTACT_BEGUN.
    uint traits;
    uint colour;
    // Along the normal, over the whole of the last step.
    float impulse;
};

const uint RESTITUTION_BITS = 0xFFFu;
const float RESTITUTION_UNITS = 4000.0;
// An event has said that it touches.
const uint CONTACT_BEGUN = 0x1000u;
const uint ARRIVAL_SHIFT = 16u;
const float ARRIVAL_UNITS = 65536.0;

// What a sweep makes of a pair. Between these two lie the times at which it meets, in ARRIVAL_UNITS.
const uint NO_ARRIVAL = 0u;
const uint NEAR_MISS = 0x10000u;

float restitution_of(Contact contact) { return float(contact.traits & RESTITUTION_BITS) * (1.0 / RESTITUTION_UNITS); }

float arrival_time(uint arrival) { return float(arrival) * (1.0 / ARRIVAL_UNITS); }

// The share of the step after which its colliders stand as its manifold says. Zero unless a sweep found it.
float arrival_of(Contact contact) { return arrival_time(contact.traits >> ARRIVAL_SHIFT); }

// A contact of the last step, as this one takes it over.
Contact carried_over(Contact old) {
    Contact contact = old;
    contact.traits &= (1u << ARRIVAL_SHIFT) - 1u;
    return contact;
}

Contact new_contact(uint slot_a, Collider a, uint slot_b, Collider b, uint arrival) {
    float friction = a.friction;
    if (a.friction != b.friction) {
        friction = root(a.friction * b.friction);
    }
    uint restitution = uint(greater(a.restitution, b.restitution) * RESTITUTION_UNITS + 0.5);
    return Contact(slot_a, slot_b, a.body, b.body, friction, restitution | arrival << ARRIVAL_SHIFT, CROWDED, 0.0);
}

// Whether the surfaces really meet, rather than only lie within the margin.
bool is_touching(Contact contact, float separation) { return contact.impulse > 0.0 || separation <= 0.0; }

uint count_colours(uint colours) {
    colours -= (colours >> 1u) & 0x5555u;
    colours = (colours & 0x3333u) + ((colours >> 2u) & 0x3333u);
    colours = (colours + (colours >> 4u)) & 0x0F0Fu;
    return (colours + (colours >> 8u)) & 0x1Fu;
}

// The colour that a contact bids for in one round, or CROWDED if none is free. It keeps the colour
// unless another contact of one of its bodies bids for the same. Early rounds choose among the
// first few free colours, which keeps colours few and full; later ones spread out to avoid clashes.
uint proposed_colour(Contact contact, uint triangle, uint taken, bool both_dynamic, uint step_number, uint round_number) {
    uint free_colours = ~taken & (both_dynamic ? DYNAMIC_COLOURS : 0xFFFFu);
    uint window = (both_dynamic ? 2u : 1u) << round_number;
    uint choices = count_colours(free_colours);
    choices = window < choices ? window : choices;
    uint salt = scrambled(contact.collider_b + scrambled(step_number * COLOURING_ROUNDS + round_number + scrambled(triangle)));
    uint skipped = ((scrambled(contact.collider_a ^ salt) & 0xFFFFu) * choices) >> 16u;
    for (uint i = 0u; i < COLOURS; i++) {
        uint colour = both_dynamic ? i : COLOURS - 1u - i;
        if (has_bits(free_colours, 1u << colour)) {
            if (skipped == 0u) {
                return colour;
            }
            skipped--;
        }
    }
    return CROWDED;
}

// Mass splitting (Tonge, Benevolenski and Voroshilov, 2012): each of a body's crowded contacts acts
// on its own share of the body, and the shares' velocities are averaged.
Mobility split_mobility(Mobility mobility, uint shares) {
    float scale = float(shares);
    return Mobility(
        mobility.diagonal * scale, mobility.inverse_mass * scale, mobility.off_diagonal * scale, mobility.locks);
}

// What one share's change of velocity adds to the whole body's.
Velocity share_of_change(Velocity before, Velocity after, uint shares) {
    float scale = reciprocal(float(shares));
    return velocity_of(
        clamped3(snapped3(after.linear - before.linear, TINY), 4.0 * MAX_SPEED) * scale,
        clamped3(snapped3(after.angular - before.angular, TINY), 4.0 * MAX_SPEED) * scale);
}

Velocity changed_by(Velocity velocity, Velocity change) {
    return velocity_of(velocity.linear + change.linear, velocity.angular + change.angular);
}
