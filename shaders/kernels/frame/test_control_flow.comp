// Runs the translator's two test functions for each of `seeds` seeds.
#define ARGUMENTS uint seeds;
#include "kernels/kernel.glsl"

void main() {
    uint seed = item_index();
    if (seed < push.seeds) {
        answers[2u * seed] = flow_masked(seed);
        answers[2u * seed + 1u] = flow_branching(seed);
    }
}
