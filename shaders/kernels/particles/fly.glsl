// Finding what a particle hits, through both of the broad phase's BVHs.
#include "kernels/broad_phase/traversal.glsl"

Impact first_impact(Leg leg) {
    Impact impact = no_impact();
    SweptAabb swept = leg_aabb(leg);
    for (ColliderTree tree = COLLIDERS_MOVING; tree <= COLLIDERS_FIXED; tree++) {
        uint link = root_link(control.leaves[tree]);
        while (link != NONE) {
            uint slot = descend(swept, tree, link);
            if (slot != NONE) {
                try_collider(impact, leg, slot);
            }
        }
    }
    return impact;
}

// Moves the particle from `time`, a share of the step, to the step's end. It entered with `earlier_velocity`.
void fly(ParticleSystem system, inout Particle particle, vec3 earlier_velocity, float time) {
    Flight flight = Flight(earlier_velocity, time, 0u);
    while (is_flying(flight, particle)) {
        Leg leg = next_leg(push.tick, system, particle, flight);
        end_leg(flight, system, particle, leg, first_impact(leg));
    }
}
