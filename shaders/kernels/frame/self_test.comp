// Computes the known answer for each of `seeds` seeds, by which the host checks that a driver is bit-exact.
#define ARGUMENTS uint seeds;
#include "kernels/kernel.glsl"

void main() {
    if (item_index() < push.seeds) {
        answers[item_index()] = known_answer(item_index());
    }
}
