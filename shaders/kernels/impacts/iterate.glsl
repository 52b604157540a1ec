// Stages 3 to 5 of a substep's impacts: the iterations over the constraints that have been gathered.
#include "kernels/common/velocity_sums.glsl"
#include "kernels/impacts/gather.glsl"

// A listed constraint's body so far, at its mean velocity or at its true one.
SolverBody body_so_far(uint slot, bool is_mean) {
    SolverBody body = body_before(slot);
    if (is_pushable(slot)) {
        body.velocity = is_mean ? impact_states[slot].velocities.mean : impact_states[slot].velocities.after;
    }
    return body;
}

// Adds to its bodies' sums what one iteration over a constraint does to them.
void iterate_constraint(uint index, uint number) {
    ImpactGoal goal = impact_goals[index];
    uvec2 bodies = constraint_bodies(goal.constraint);
    ImpactCounts counts_a = impact_states[bodies.x].counts;
    ImpactCounts counts_b = impact_states[bodies.y].counts;
    uvec2 shares = impact_shares(goal.role, counts_a, counts_b);
    float momentum = 0.0;
    ImpactIteration iteration = impact_iteration(number, goal.role, counts_a, counts_b, momentum);
    if (iteration == ITERATE_NOTHING) {
        return;
    }
    SolverBody before_a = body_so_far(bodies.x, goal.role == ROLE_HOLD);
    SolverBody before_b = body_so_far(bodies.y, goal.role == ROLE_HOLD);
    SolverBody a = SolverBody(before_a.velocity, impact_masses(goal.role, before_a.inverse_masses, shares.x));
    SolverBody b = SolverBody(before_b.velocity, impact_masses(goal.role, before_b.inverse_masses, shares.y));
    ImpactImpulses leads = impact_leads[index];
    if (is_joint(goal.constraint)) {
        JointConstraint joint = joint_constraints[joint_index(goal.constraint)];
        iterate_joint_impact(
            momentum, unconstrained_velocities[bodies.x], unconstrained_velocities[bodies.y], joint, leads, a, b);
        joint_constraints[joint_index(goal.constraint)].load = joint.load;
    } else {
        ImpactImpulses impulses = impact_impulses[index];
        ImpactContact contact = impact_contact(goal.constraint);
        if (row_has(goal.constraint, ROW_SURFACE)) {
            contact.drift = row_surfaces[goal.constraint].drift;
        }
        iterate_contact_impact(iteration, momentum, contact, goal, impulses, leads, a, b);
        impact_impulses[index] = impulses;
    }
    impact_leads[index] = leads;
    if (shares.x != 0u) {
        add_change(bodies.x, share_of_change(before_a.velocity, a.velocity, shares.x));
    }
    if (shares.y != 0u) {
        add_change(bodies.y, share_of_change(before_b.velocity, b.velocity, shares.y));
    }
}

// Ends an iteration for a listed body. After the last, the solver has the body at its mean velocity.
void merge_changes(uint body, uint number) {
    ImpactVelocities impact = impact_states[body].velocities;
    Velocity before = unconstrained_velocities[body];
    if (number < FIRST_HOLD_ITERATION) {
        impact.after = changed_by(impact.after, take_change(body));
        impact.mean = mean_velocity(before, impact.after, impact_states[body].counts);
    } else {
        impact.mean = changed_by(impact.mean, take_change(body));
    }
    impact_states[body].velocities = impact;
    if (number + 1u == ALL_IMPACT_ITERATIONS) {
        Velocity change = change_between(before, impact.mean);
        set_solver_velocity(body, changed_by(solver_velocity(body), change));
        unconstrained_velocities[body] = changed_by(before, change);
    }
}

// Counts a contact's impulse toward the step's, stores its `restitution_left`, and gives it its goal for stage 5.
void set_holding_goal(uint index) {
    uint constraint = impact_goals[index].constraint;
    ImpactGoal goal = no_goal(constraint);
    uvec2 bodies = constraint_bodies(constraint);
    if (!is_joint(constraint)) {
        float impulse = sum_of(impact_impulses[index].first);
        float restitution = restitution_left(
            impact_contact(constraint), impact_states[bodies.x].counts, impact_states[bodies.y].counts);
        row_frictions[constraint].total_impulse += impulse;
        if (row_has(constraint, ROW_BOUNCES)) {
            row_bounces[constraint].restitution = restitution;
        }
        goal = holding_goal(
            push.tick, constraint, impact_contact(constraint), body_so_far(bodies.x, true), body_so_far(bodies.y, true),
            body_so_far(bodies.x, false).velocity, body_so_far(bodies.y, false).velocity);
    }
    store_goal(index, goal);
    for (uint side = 0u; side < 2u; side++) {
        uint body = bodies[side];
        if (goal.role == ROLE_HOLD && is_pushable(body)
            && is_held(impact_states[body].counts, impact_states[bodies[1u - side]].counts)) {
            atomicAdd(impact_states[body].counts.holds, 1u);
        }
    }
}
