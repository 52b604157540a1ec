// Runs the translator's three test functions for each of `seeds` seeds.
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
