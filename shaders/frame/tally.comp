// One level of the statistics' reduction, in the fixed order that the host also uses.
// Arguments: the number of inputs, and whether they are bodies rather than tallies.
#include "kernel.glsl"

shared Tally tallies[GROUP_SIZE];

void main() {
    uint i = item_index();
    uint lane = gl_LocalInvocationID.x;
    tallies[lane] = Tally(0.0, 0.0, 0u);
    if (i < push.arguments.x) {
        tallies[lane] = push.arguments.y != 0u ? tally_of(poses[i], velocities[i], body_properties[i]) : tally_source[i];
    }
    for (uint stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
        barrier();
        if (lane < stride) {
            tallies[lane] = combined(tallies[lane], tallies[lane + stride]);
        }
    }
    if (lane == 0u && i < push.arguments.x) {
        tally_target[group_index()] = tallies[0];
    }
}
