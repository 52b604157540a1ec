// One pass of the solver over all colours in a single workgroup, for worlds so small that a dispatch of `solve_colour`
// for each would cost more than the work. The order is the same.
#define SOLVER_MEMORY coherent
#include "kernels/kernel.glsl"
#include "kernels/resolve/solve.glsl"

// The order in which colours are solved: the overflow colour, and then the others from zero up.
uint colour_at(uint position) { return position == 0u ? OVERFLOW_COLOUR : position - 1u; }

void main() {
    // A bit for each position in the order whose colour has constraints.
    uint pending = 0u;
    for (uint position = 0u; position <= COLOURS; position++) {
        pending |= colour_size(colour_at(position)) > 0u ? 1u << position : 0u;
    }
    for (; pending != 0u; pending &= pending - 1u) {
        uint colour = colour_at(uint(findLSB(pending)));
        uint size = colour_size(colour);
        for (uint index = gl_LocalInvocationID.x; index < size; index += gl_WorkGroupSize.x) {
            solve_constraint(colour, index);
        }
        groupMemoryBarrier();
        barrier();
        if (colour == OVERFLOW_COLOUR) {
            for (uint index = gl_LocalInvocationID.x; index < control.overflow_bodies; index += gl_WorkGroupSize.x) {
                merge_shares(overflow_bodies[index]);
            }
            groupMemoryBarrier();
            barrier();
        }
    }
}
