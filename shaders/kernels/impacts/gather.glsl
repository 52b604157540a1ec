// Stages 1 and 2 of a substep's impacts: which constraints and bodies take part, and with what goals.
#include "kernels/integrate/solver_body.glsl"
#include "kernels/resolve/rows.glsl"

// The entry of `control.impacts` that this substep has.
uint totals = 0u;

ImpactContact impact_contact(uint row) {
    ManifoldConstraint constraint;
    load_row(row, constraint);
    constraint.frame.friction = row_frictions[row].friction;
    constraint.frame.restitution = row_has(row, ROW_BOUNCES) ? row_bounces[row].restitution : 0.0;
    return manifold_impact_contact(constraint.frame, constraint.anchors, constraint.state);
}

// A body as the impacts find it.
SolverBody body_before(uint body) {
    return SolverBody(unconstrained_velocities[body], solver_body(body).inverse_masses);
}

// Has a dynamic body take part, and says whether it is new to that.
bool list_body(uint body) {
    bool is_new = atomicOr(impact_states[body].counts.is_listed, 1u) == 0u;
    if (is_new) {
        impact_bodies[atomicAdd(control.impacts[totals].bodies, 1u)] = body;
        impact_states[body].velocities.after = unconstrained_velocities[body];
    }
    return is_new;
}

// Marks and lists the bodies of a contact, if it is a bouncy hit.
void find_hit(uint row) {
    uvec2 bodies = constraint_bodies(row);
    bool is_hit = is_bouncy_hit(push.tick, impact_contact(row), body_before(bodies.x), body_before(bodies.y));
    for (uint side = 0u; side < 2u; side++) {
        if (is_hit && is_pushable(bodies[side]) && list_body(bodies[side])) {
            atomicOr(impact_states[bodies[side]].counts.is_hit, 1u);
            atomicAdd(control.impacts[totals].hit_bodies, 1u);
        }
    }
}

// Lists a constraint and its bodies.
void list_constraint(uint constraint) {
    uvec2 bodies = constraint_bodies(constraint);
    impact_goals[atomicAdd(control.impacts[totals].constraints, 1u)].constraint = constraint;
    uint earliness = 0u;
    bool crushes = false;
    if (!is_joint(constraint)) {
        ImpactContact contact = impact_contact(constraint);
        earliness = hit_earliness(push.tick, contact, body_before(bodies.x), body_before(bodies.y));
        crushes = is_crushing(push.tick, contact);
    }
    for (uint side = 0u; side < 2u; side++) {
        uint body = bodies[side];
        if (is_pushable(body)) {
            atomicMax(impact_states[body].counts.earliest, earliness);
            atomicOr(impact_states[body].counts.is_crushed, uint(crushes));
            list_body(body);
        }
    }
}

// The constraints of the bodies that are hit are found through this many items: each colour of each such body, and then
// each constraint of the overflow colour.
uint search_size(uint hit_bodies) {
    return hit_bodies == 0u ? 0u : hit_bodies * COLOURS + colour_size(OVERFLOW_COLOUR);
}

// The row that an item of that search finds, or NONE. One between two bodies that are hit is found through the first.
uint searched_row(uint index) {
    uint coloured = relaxed_load(control.impacts[totals].hit_bodies) * COLOURS;
    if (index >= coloured) {
        uint row = row_in_colour(OVERFLOW_COLOUR, index - coloured);
        uvec2 bodies = constraint_bodies(row);
        return (impact_states[bodies.x].counts.is_hit | impact_states[bodies.y].counts.is_hit) != 0u ? row : NONE;
    }
    uint body = impact_bodies[index / COLOURS];
    uint colour = index % COLOURS;
    uint row = has_bits(body_colours[body].taken, 1u << colour) ? body_colours[body].rows[colour] : NONE;
    uint first_body = row != NONE ? constraint_bodies(row).x : body;
    return first_body == body || impact_states[first_body].counts.is_hit == 0u ? row : NONE;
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
    uvec2 bodies = constraint_bodies(constraint);
    ImpactBody a = ImpactBody(body_before(bodies.x), impact_states[bodies.x].counts);
    ImpactBody b = ImpactBody(body_before(bodies.y), impact_states[bodies.y].counts);
    ImpactGoal goal = joint_goal(constraint, a.counts, b.counts);
    if (!is_joint(constraint)) {
        vec3 kick = body_extras[bodies.y].forces.linear_kick - body_extras[bodies.x].forces.linear_kick;
        goal = contact_goal(push.tick, constraint, impact_contact(constraint), a, b, kick);
    }
    store_goal(index, goal);
    for (uint side = 0u; side < 2u; side++) {
        uint body = bodies[side];
        if (goal.role != ROLE_NONE && is_pushable(body)) {
            atomicMax(impact_states[body].counts.resolved, goal.earliness);
            atomicAdd(impact_states[body].counts.hits, uint(goal.role == ROLE_HIT));
            atomicAdd(impact_states[body].counts.supports, uint(goal.role == ROLE_SUPPORT));
        }
    }
}
