// One `slot` of a pass of the solver: a stage with an invocation for each of its items, or else several small stages in
// turn, in a single workgroup. `plan` decides which, and that changes no result.
#define ARGUMENTS uint slot;
#define FUSED_GROUP
#define SOLVER_MEMORY coherent
#include "kernels/kernel.glsl"
#include "kernels/resolve/solve.glsl"
#include "kernels/resolve/stages.glsl"

void main() {
    uint pending = control.solver_slots[push.slot];
    bool is_alone = bitCount(pending) > 1;
    while (pending != 0u) {
        uint stage = uint(findLSB(pending));
        uint size = stage_size(stage);
        uint first = group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
        for (uint index = first; index < size; index += is_alone ? gl_WorkGroupSize.x : size) {
            if (stage == STAGE_MERGE) {
                merge_shares(overflow_bodies[index]);
            } else {
                solve_constraint(colour_of_stage(stage), index);
            }
        }
        pending &= pending - 1u;
        if (pending != 0u) {
            groupMemoryBarrier();
            barrier();
        }
    }
}
