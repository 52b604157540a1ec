// Copies rows into the geometry buffer; unlike a copy command, not if the device is halted.
// Arguments: the first word to write, and how many.
#include "kernel.glsl"

void main() {
    if (item_index() < push.arguments.y && control.report.halted_at == 0u) {
        words[push.arguments.x + item_index()] = indices[item_index()];
    }
}
