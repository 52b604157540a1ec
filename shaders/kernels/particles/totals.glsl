// Summing over a workgroup, in the fixed order that the host also uses.

shared ParticleTotal totals[GROUP_SIZE];

// The total of the invocations' own. The whole workgroup must call it, and only its first invocation gets the result.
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
