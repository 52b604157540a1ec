// All of a small world's substeps from `first_substep` to before `end_substep`, in a single workgroup, and its warm
// start if they begin the step. It takes the same phases as `src/state/schedule.rs` lists, with the same bits.
//
// It binds more buffers than every device allows. The others have a dispatch for each phase, as larger worlds do.
#define ARGUMENTS uint first_substep; uint end_substep;
#define OPTIONAL_KERNEL
#define PASSES_MEET_AT_BARRIERS
#define HAS_FITTINGS false
#define FUSED_GROUP
#define SOLVER_MEMORY coherent
#define SUBSTEP_MEMORY coherent
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/impacts/passes.glsl"
#include "kernels/integrate/substep.glsl"
#include "kernels/resolve/solve.glsl"
#include "kernels/resolve/warm_start.glsl"

void solve_pass(bool relaxes) {
    solve_stages(control.solver_slots[0], relaxes, true);
    meet();
}

void main() {
    if (push.first_substep == 0u) {
        FOR_EACH(colour_size(OVERFLOW_COLOUR), warm_start_overflow(index));
        FOR_EACH(active_body_count(), warm_start_body(active_body(index)));
    }
    for (uint substep = push.first_substep; substep < push.end_substep; substep++) {
        if (substep != 0u) {
            FOR_EACH(active_body_count(), integrate_velocity_of(active_body(index)));
        }
        if (control.bouncy_rows != 0u) {
            take_impact_passes(substep, 0u, IMPACT_PASSES);
        }
        solve_pass(false);
        FOR_EACH(active_body_count(), integrate_position_of(active_body(index), substep));
        solve_pass(true);
    }
}
