// Ends a fine step in a world whose soft bodies can meet.
#define ARGUMENTS uint nodes; uint fine_step;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/finish.glsl"

void main() {
    uint index = item_index();
    uint owner = node_owner(index, push.nodes);
    if (!is_stepped(owner)) {
        return;
    }
    vec4 move = soft_moves[index];
    float allowance = uintBitsToFloat(soft_allowances[index]);
    if (allowance < 1.0) {
        soft_allowances[index] = floatBitsToUint(1.0);
    }
    bool is_truncated = soft_works[owner].is_jammed != 0u && move.w > 0.0;
    finish_fine_step(index, move.xyz, is_truncated ? allowance : 1.0, soft_pace_of(push.tick, push.fine_step));
}
