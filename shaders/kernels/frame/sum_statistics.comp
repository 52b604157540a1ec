// One level of the statistics' reduction over `count` items, in the fixed order that the host also uses. The first
// level is `of_bodies`, and each later one reads the sums of the level before.
#define ARGUMENTS uint count; bool of_bodies;
#include "kernels/kernel.glsl"

shared Statistics partial_statistics[GROUP_SIZE];

void main() {
    uint i = item_index();
    uint lane = gl_LocalInvocationID.x;
    partial_statistics[lane] = Statistics(0.0, 0.0, 0u);
    if (i < push.count) {
        partial_statistics[lane] = push.of_bodies
            ? statistics_of(poses[i], velocities[i], body_properties[i])
            : statistics_source[i];
    }
    for (uint stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
        barrier();
        if (lane < stride) {
            partial_statistics[lane] = combined(partial_statistics[lane], partial_statistics[lane + stride]);
        }
    }
    if (lane == 0u && i < push.count) {
        statistics_target[group_index()] = partial_statistics[0];
    }
}
