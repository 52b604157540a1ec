// Runs the translator's test functions. Argument: the number of seeds.
#include "kernel.glsl"
#include "known_answer.glsl"
#include "control_flow.glsl"

void main() {
    uint seed = item_index();
    if (seed < push.arguments.x) {
        words[2u * seed] = flow_masked(seed);
        words[2u * seed + 1u] = flow_branching(seed);
    }
}
