// One `slot` of a pass of the solver: a stage with an invocation for each of its items, or else several small stages in
// turn, in a single workgroup. `plan` decides which, and that changes no result.
#define ARGUMENTS uint slot;
#define FUSED_GROUP
#define SOLVER_MEMORY coherent
#include "kernels/kernel.glsl"
#include "kernels/resolve/solve.glsl"

layout(constant_id = 2) const bool RELAXES = false;

void main() {
    uint stages = control.solver_slots[push.slot];
    solve_stages(stages, RELAXES, bitCount(stages) > 1);
}
