// One pass over all colours in a single workgroup, in the same order, for worlds so small that
// dispatches would cost more than the work.
#define SOLVER_MEMORY coherent
#include "kernel.glsl"
#include "resolve/sweep.glsl"

uint colour_of_turn(uint turn) { return turn == 0u ? CROWDED : turn - 1u; }

void main() {
    uint turns = 0u;
    for (uint turn = 0u; turn <= COLOURS; turn++) {
        turns |= colour_size(colour_of_turn(turn)) > 0u ? 1u << turn : 0u;
    }
    for (; turns != 0u; turns &= turns - 1u) {
        uint colour = colour_of_turn(uint(findLSB(turns)));
        uint size = colour_size(colour);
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
