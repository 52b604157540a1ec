// Finding what particles hit, through both of the broad phase's BVHs.
//
// In round 0 each invocation follows its own particle, as far as `push.node_budget` nodes of a BVH go. Each later round
// takes one leg of a flight that is unfinished, and the whole workgroup shares its search.
#include "kernels/broad_phase/swept_search.glsl"

// The invocation whose leg is shared, or NONE.
shared uint leg_owner;
shared Leg shared_leg;
// The bits of the time of that leg's first impact, and the lowest collider that is hit then.
shared uint first_time;
shared uint first_collider;
shared Impact shared_impact;

// The leg's first impact, or that of this invocation's part of the search. It is void if no budget is left.
Impact first_impact(Leg leg, bool is_shared, inout uint budget) {
    Impact impact = no_impact();
    SweptAabb swept = leg_aabb(leg);
    SweptSearch search = swept_search(COLLIDERS_MOVING, is_shared);
    for (; !is_over(search) && budget != 0u; budget--) {
        uint slot = search_on(swept, search);
        if (slot != NONE) {
            try_collider(impact, leg, slot);
        }
    }
    return impact;
}

// The first of the impacts that the invocations have found. The whole workgroup must call it.
Impact first_of_group(Impact own) {
    uint time = floatBitsToUint(abs(own.time));
    atomicMin(first_time, time);
    barrier();
    if (time == first_time) {
        atomicMin(first_collider, own.collider);
    }
    barrier();
    if (own.collider == first_collider && (own.collider != NONE || gl_LocalInvocationID.x == 0u)) {
        shared_impact = own;
    }
    barrier();
    return shared_impact;
}

// Chooses a flight that is unfinished, if there is any, and shares its next leg. The whole workgroup must call it.
uint share_leg(ParticleSystem system, Particle particle, Flight flight) {
    if (gl_LocalInvocationID.x == 0u) {
        leg_owner = NONE;
        first_time = NONE;
        first_collider = NONE;
    }
    barrier();
    if (is_flying(flight, particle)) {
        atomicMin(leg_owner, gl_LocalInvocationID.x);
    }
    barrier();
    uint owner = leg_owner;
    if (owner == gl_LocalInvocationID.x) {
        shared_leg = next_leg(push.tick, system, particle, flight);
    }
    barrier();
    return owner;
}

// Moves a particle that is alive from `time`, a share of the step, to the step's end. It entered with
// `earlier_velocity`. The whole workgroup must call it.
void fly(ParticleSystem system, inout Particle particle, vec3 earlier_velocity, float time) {
    Flight flight = Flight(earlier_velocity, time, 0u);
    uint owner = NONE;
    do {
        bool is_shared = owner != NONE;
        uint budget = is_shared ? NONE : push.node_budget;
        Leg leg;
        Impact impact;
        bool searches = is_shared || is_flying(flight, particle);
        while (searches) {
            leg = is_shared ? shared_leg : next_leg(push.tick, system, particle, flight);
            impact = first_impact(leg, is_shared, budget);
            searches = !is_shared && budget != 0u;
            if (searches) {
                end_leg(flight, system, particle, leg, impact);
                searches = is_flying(flight, particle);
            }
        }
        if (is_shared) {
            impact = first_of_group(impact);
        }
        if (owner == gl_LocalInvocationID.x) {
            end_leg(flight, system, particle, leg, impact);
        }
        owner = share_leg(system, particle, flight);
    } while (owner != NONE);
}
