// The passes from `first_pass` to before `end_pass` over a substep's impacts; see `shared/solver/impact.glsl`. A
// dispatch has an invocation for each item of one pass, or else a single workgroup that `is_alone`.
#define ARGUMENTS uint first_pass; uint end_pass; bool is_alone;
#define PASSES_MEET_AT_BARRIERS
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/integrate/solver_body.glsl"
#include "kernels/resolve/types.glsl"
#include "kernels/impacts/iterate.glsl"

shared uint pass_size;
shared uint group_hits;

// For a pass of an iteration, twice the iteration's number, plus one if the pass is over the bodies.
uint half_iteration(uint pass) { return pass - IMPACT_PASS_ITERATIONS - uint(pass > IMPACT_PASS_HOLDS); }
bool is_iteration(uint pass) { return pass >= IMPACT_PASS_ITERATIONS && pass != IMPACT_PASS_HOLDS; }

uint size_of_pass(uint pass) {
    if (pass == IMPACT_PASS_FIND && group_index() == 0u) {
        atomicExchange(control.impact_bodies, 0u);
        atomicExchange(control.impact_constraints, 0u);
    } else if (pass == IMPACT_PASS_GOALS && group_index() == 0u) {
        atomicOr(control.report.touching, atomicOr(control.impact_constraints, 0u) > FEW_IMPACTS ? MANY_IMPACTS : 0u);
    }
    if (pass <= IMPACT_PASS_LIST) {
        return type_size(CONSTRAINT_POINT) + type_size(CONSTRAINT_MANIFOLD) + type_size(CONSTRAINT_JOINT);
    } else if (is_iteration(pass) && half_iteration(pass) % 2u == 1u) {
        return atomicOr(control.impact_bodies, 0u);
    }
    return atomicOr(control.impact_constraints, 0u);
}

void run_pass(uint pass, uint index) {
    if (pass == IMPACT_PASS_FIND) {
        if (find_hit(nth_constraint(index))) {
            atomicOr(group_hits, 1u);
        }
    } else if (pass == IMPACT_PASS_LIST) {
        list_constraint(nth_constraint(index));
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

void main() {
    bool goes_on = true;
    for (uint pass = push.first_pass; pass < push.end_pass && goes_on; pass++) {
        barrier();
        if (gl_LocalInvocationID.x == 0u) {
            pass_size = size_of_pass(pass);
            group_hits = 0u;
        }
        barrier();
        for (uint index = item_index(); index < pass_size; index += push.is_alone ? GROUP_SIZE : pass_size) {
            run_pass(pass, index);
        }
        groupMemoryBarrier();
        barrier();
        goes_on = pass == IMPACT_PASS_FIND ? group_hits != 0u : pass_size != 0u;
    }
}
