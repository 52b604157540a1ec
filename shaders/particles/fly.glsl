// Finding what a particle hits, through both of the broad phase's trees.

void search_tree(inout Impact best, Leg leg, bool fixed_tree) {
    Sweep sweep = sweep_of(leg);
    uint count = control.leaves[fixed_tree ? TREE_FIXED : TREE_MOVING];
    uint link = count == 0u ? NONE : count == 1u ? NODE_LEAF : 0u;
    while (link != NONE) {
        bool is_leaf = has_bits(link, NODE_LEAF);
        uint index = link & NODE_INDEX;
        Node node = fixed_tree ? (is_leaf ? fixed_leaves[index] : fixed_branches[index]) : (is_leaf ? queries[index] : moving_branches[index]);
        bool met = sweep_meets(sweep, node.low, node.high);
        link = met && !is_leaf ? node.content & ~NODE_MOVED : node.escape;
        if (met && is_leaf) {
            uint slot = node.content & NODE_INDEX;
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
