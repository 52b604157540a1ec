// The passes over a substep's impacts; see `shared/solver/impact.glsl`.
#include "kernels/impacts/iterate.glsl"

shared uint pass_size;

// For a pass of an iteration, twice the iteration's number, plus one if the pass is over the bodies.
uint half_iteration(uint pass) { return pass - IMPACT_PASS_ITERATIONS - uint(pass > IMPACT_PASS_HOLDS); }
bool is_iteration(uint pass) { return pass >= IMPACT_PASS_ITERATIONS && pass != IMPACT_PASS_HOLDS; }

uint size_of_pass(uint pass) {
    if (pass == IMPACT_PASS_FIND) {
        return control.bouncy_rows;
    } else if (pass == IMPACT_PASS_LIST) {
        return search_size(relaxed_load(control.impacts[totals].hit_bodies));
    } else if (is_iteration(pass) && half_iteration(pass) % 2u == 1u) {
        return relaxed_load(control.impacts[totals].bodies);
    }
    return relaxed_load(control.impacts[totals].constraints);
}

// What one invocation does before a pass of this size: it readies the next substep, and advises the host.
void begin_pass(uint pass, uint size) {
    if (pass == IMPACT_PASS_FIND) {
        relaxed_store(control.impacts[1u - totals].hit_bodies, 0u);
        relaxed_store(control.impacts[1u - totals].bodies, 0u);
        relaxed_store(control.impacts[1u - totals].constraints, 0u);
    }
    // Most items of the search find nothing.
    if (pass <= IMPACT_PASS_GOALS && size > (pass == IMPACT_PASS_LIST ? 4u : 1u) * FEW_IMPACTS) {
        atomicOr(control.report.touching, pass == IMPACT_PASS_GOALS ? MANY_IMPACTS : MANY_SEARCHED);
    }
}

void run_pass(uint pass, uint index) {
    if (pass == IMPACT_PASS_FIND) {
        find_hit(row_bounces[index].listed_row);
    } else if (pass == IMPACT_PASS_LIST) {
        uint row = searched_row(index);
        if (row != NONE) {
            list_constraint(row);
        }
    } else if (pass == IMPACT_PASS_GOALS) {
        set_goal(index);
    } else if (pass == IMPACT_PASS_HOLDS) {
        set_holding_goal(index);
    } else if (half_iteration(pass) % 2u == 0u) {
        iterate_constraint(index, half_iteration(pass) / 2u);
    } else {
        merge_changes(impact_bodies[index], half_iteration(pass) / 2u);
    }
}

// Takes the passes from `first_pass` to before `end_pass`, or until one has no items. Only a dispatch of a single
// workgroup may take several.
void take_impact_passes(uint substep, uint first_pass, uint end_pass) {
    totals = substep % 2u;
    uint first = group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    uint invocations = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_WorkGroupSize.x;
    bool goes_on = true;
    for (uint pass = first_pass; pass < end_pass && goes_on; pass++) {
        if (gl_LocalInvocationID.x == 0u) {
            pass_size = size_of_pass(pass);
        }
        barrier();
        uint size = pass_size;
        if (first == 0u) {
            begin_pass(pass, size);
        }
        for (uint index = first; index < size; index += invocations) {
            run_pass(pass, index);
        }
        meet();
        goes_on = size != 0u;
    }
}
