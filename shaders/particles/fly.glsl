// Finding what a particle hits, through both of the broad phase's trees.
#include "broad_phase/nodes.glsl"

void search_tree(inout Impact best, Leg leg, bool fixed_tree) {
    Sweep sweep = sweep_of(leg);
    uint link = root_link(fixed_tree);
    while (link != NONE) {
        uint slot = descend(sweep, fixed_tree, link);
        if (slot != NONE && !has_bits(collider_traits[slot].flags, COLLIDER_SENSOR)) {
            Properties unused;
            try_impact(best, leg, slot, placements[slot], place(colliders[slot], poses[colliders[slot].body], unused));
        }
    }
}

// Moves the particle from `time` to the end of the step.
void fly(ParticleSystem system, inout Particle particle, vec3 earlier, float time) {
    for (int impacts = 0; impacts < PARTICLE_IMPACTS && is_alive(particle.life); impacts++) {
        Leg leg = leg_of(push.tick, system, particle, time, impacts);
        Impact impact = no_impact();
        for (uint tree = TREE_MOVING; tree <= TREE_FIXED; tree++) {
            search_tree(impact, leg, tree == TREE_FIXED);
        }
        if (impact.collider == NONE) {
            particle.position = leg.end;
            return;
        }
        rebound_from(impact, system, colliders[impact.collider], particle, earlier);
        earlier = particle.velocity;
        time = impact.time;
    }
}
