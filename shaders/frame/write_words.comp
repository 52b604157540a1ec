// Writes words into a table; unlike a copy command, not if the device is halted. `indices` holds
// pairs of a place and a value. Argument: how many.
#include "kernel.glsl"

void main() {
    uint i = item_index();
    if (i < push.arguments.x && control.report.halted_at == 0u) {
        words[indices[2u * i]] = indices[2u * i + 1u];
    }
}
