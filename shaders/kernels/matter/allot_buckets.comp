// Gives each bucket a range of the sorted particles, and leaves its count at zero. A workgroup's buckets stay in order.
#include "kernels/kernel.glsl"
#include "kernels/common/scan.glsl"
#include "kernels/matter/own.glsl"

shared uint first_of_group;

void main() {
    uint bucket = item_index();
    if (matter_totals.particles == 0u || group_index() * GROUP_SIZE >= 1u << bucket_bits()) {
        return;
    }
    uint count = bucket_counts[bucket];
    uint total = 0u;
    uint before = sum_before(count, total);
    if (gl_LocalInvocationID.x == 0u) {
        first_of_group = total == 0u ? 0u : atomicAdd(matter_totals.allotted, total);
    }
    barrier();
    buckets[bucket] = uvec2(first_of_group + before, count);
    if (count != 0u) {
        bucket_counts[bucket] = 0u;
    }
}
