// Runs the translator's three test functions for each of `seeds` seeds.
//
// It keeps every argument's copy, and so also checks the build's choice of those that can be left out.
#define KEEPS_COPIES
#define ARGUMENTS uint seeds;
#include "kernels/kernel.glsl"

void main() {
    uint seed = item_index();
    if (seed < push.seeds) {
        answers[3u * seed] = flow_masked(seed);
        answers[3u * seed + 1u] = flow_branching(seed);
        answers[3u * seed + 2u] = flow_diverging(seed);
    }
}
