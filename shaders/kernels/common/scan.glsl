// A prefix sum over one workgroup, for any subgroup size.

shared uint scanned[GROUP_SIZE];

// The sum of `value` over the invocations before this one. The whole workgroup must call it.
uint sum_before(uint value, out uint total) {
    uint lane = gl_LocalInvocationID.x;
    uint sum = value;
    for (uint stride = 1u; stride < GROUP_SIZE; stride *= 2u) {
        scanned[lane] = sum;
        barrier();
        sum += lane >= stride ? scanned[lane - stride] : 0u;
        barrier();
    }
    scanned[lane] = sum;
    barrier();
    total = scanned[GROUP_SIZE - 1u];
    barrier();
    return sum - value;
}
