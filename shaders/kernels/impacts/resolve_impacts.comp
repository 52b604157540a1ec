// The passes from `first_pass` to before `end_pass` over the impacts of one `substep`, counted from zero.
#define ARGUMENTS uint substep; uint first_pass; uint end_pass;
#define PASSES_MEET_AT_BARRIERS
#include "kernels/kernel.glsl"
#include "kernels/impacts/passes.glsl"

void main() { take_impact_passes(push.substep, push.first_pass, push.end_pass); }
