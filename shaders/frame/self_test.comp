// Computes the known answers. Argument: how many.
#include "kernel.glsl"
#include "known_answer.glsl"

void main() {
    if (item_index() < push.arguments.x) {
        words[item_index()] = known_answer(item_index());
    }
}
