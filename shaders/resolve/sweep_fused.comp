// One pass over all colours in a single workgroup, in the same order, for worlds so small that
// dispatches would cost more than the work.
#define SOLVER_MEMORY coherent
#include "kernel.glsl"
#include "resolve/sweep.glsl"

void main() {
    for (uint turn = 0u; turn <= COLOURS; turn++) {
        uint colour = turn == 0u ? CROWDED : turn - 1u;
        uint size = colour_size(colour);
        if (size == 0u) {
            continue;
        }
        for (uint index = gl_LocalInvocationID.x; index < size; index += gl_WorkGroupSize.x) {
            solve_row(colour, index);
        }
        groupMemoryBarrier();
        barrier();
        if (colour == CROWDED) {
            for (uint index = gl_LocalInvocationID.x; index < control.crowded_bodies; index += gl_WorkGroupSize.x) {
                merge_shares(crowded_bodies[index]);
            }
            groupMemoryBarrier();
            barrier();
        }
    }
}
