// Summing over a workgroup, in the fixed order that the host also uses.

shared ParticleTotal totals[GROUP_SIZE];

// The whole workgroup must call it. The result is only for its first invocation.
ParticleTotal group_total(ParticleTotal own) {
    uint lane = gl_LocalInvocationID.x;
    ParticleTotal sum = own;
    totals[lane] = sum;
    for (uint stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
        barrier();
        if (lane < stride) {
            sum = total_of_both(sum, totals[lane + stride]);
            totals[lane] = sum;
        }
    }
    return sum;
}
