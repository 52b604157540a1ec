// Stages 1 and 2 of a substep's impacts: which constraints and bodies take part, and with what goals.

// The number of constraints of a type that the solver has.
uint type_size(ConstraintType type) {
    return has_type(type) ? control.bin_starts[bin_of(type, OVERFLOW_COLOUR)] + bin_size(type, OVERFLOW_COLOUR) : 0u;
}

// The tagged index of a constraint, counted through all the solver's, type by type.
uint nth_constraint(uint index) {
    uint points = type_size(CONSTRAINT_POINT);
    uint contacts = points + type_size(CONSTRAINT_MANIFOLD);
    return index < points ? tagged(CONSTRAINT_POINT, index)
        : index < contacts ? tagged(CONSTRAINT_MANIFOLD, index - points) : tagged(CONSTRAINT_JOINT, index - contacts);
}

uvec2 bodies_of(uint constraint) { return constraint_bodies(tag_of(constraint), index_of(constraint)); }

ImpactContact impact_contact(uint constraint) {
    uint at = index_of(constraint);
    if (is_manifold(tag_of(constraint))) {
        return manifold_impact_contact(manifold_frames[at], manifold_anchors[at], manifold_solver_states[at]);
    }
    return point_impact_contact(point_axes[at], point_arms[at], point_normal_impulses[at]);
}

bool is_dynamic(uint body) { return solver_motions[body].inverse_mass > 0.0; }

// A body as the impacts find it.
SolverBody body_before(uint body) {
    return SolverBody(unconstrained_velocities[body], solver_body(body).inverse_masses);
}

// Marks the bodies of a bouncy hit, and says whether this constraint is one.
bool find_hit(uint constraint) {
    uint at = index_of(constraint);
    if (is_joint(tag_of(constraint))
        || (is_manifold(tag_of(constraint)) ? manifold_frames[at].restitution : point_arms[at].restitution) == 0.0) {
        return false;
    }
    uvec2 bodies = bodies_of(constraint);
    bool is_hit = is_bouncy_hit(push.tick, impact_contact(constraint), body_before(bodies.x), body_before(bodies.y));
    for (uint side = 0u; side < 2u; side++) {
        if (is_hit && is_dynamic(bodies[side])) {
            atomicOr(impact_counts[bodies[side]].is_hit, 1u);
        }
    }
    return is_hit;
}

// Lists a constraint and its bodies, if one of them is in a bouncy hit.
void list_constraint(uint constraint) {
    uvec2 bodies = bodies_of(constraint);
    if ((impact_counts[bodies.x].is_hit | impact_counts[bodies.y].is_hit) == 0u) {
        return;
    }
    impact_goals[atomicAdd(control.impact_constraints, 1u)].constraint = constraint;
    uint earliness = 0u;
    bool crushes = false;
    if (!is_joint(tag_of(constraint))) {
        ImpactContact contact = impact_contact(constraint);
        earliness = hit_earliness(push.tick, contact, body_before(bodies.x), body_before(bodies.y));
        crushes = is_crushing(push.tick, contact);
    }
    for (uint side = 0u; side < 2u; side++) {
        uint body = bodies[side];
        if (is_dynamic(body)) {
            atomicMax(impact_counts[body].earliest, earliness);
            atomicOr(impact_counts[body].is_crushed, uint(crushes));
            if (atomicOr(impact_counts[body].is_listed, 1u) == 0u) {
                impact_bodies[atomicAdd(control.impact_bodies, 1u)] = body;
                impact_velocities[body].after = unconstrained_velocities[body];
            }
        }
    }
}

void store_goal(uint index, ImpactGoal goal) {
    ImpactImpulses none;
    impact_goals[index] = goal;
    impact_impulses[index] = none;
    impact_leads[index] = none;
}

// Gives a listed constraint its goal, and counts it on its bodies.
void set_goal(uint index) {
    uint constraint = impact_goals[index].constraint;
    uvec2 bodies = bodies_of(constraint);
    ImpactBody a = ImpactBody(body_before(bodies.x), impact_counts[bodies.x]);
    ImpactBody b = ImpactBody(body_before(bodies.y), impact_counts[bodies.y]);
    ImpactGoal goal = joint_goal(constraint, a.counts, b.counts);
    if (!is_joint(tag_of(constraint))) {
        vec3 kick = substep_forces[bodies.y].linear_kick - substep_forces[bodies.x].linear_kick;
        goal = contact_goal(push.tick, constraint, impact_contact(constraint), a, b, kick);
    }
    store_goal(index, goal);
    for (uint side = 0u; side < 2u; side++) {
        uint body = bodies[side];
        if (goal.role != ROLE_NONE && is_dynamic(body)) {
            atomicMax(impact_counts[body].resolved, goal.earliness);
            atomicAdd(impact_counts[body].hits, uint(goal.role == ROLE_HIT));
            atomicAdd(impact_counts[body].supports, uint(goal.role == ROLE_SUPPORT));
        }
    }
}
