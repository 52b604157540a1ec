// The one channel through which many invocations change one body's velocity. The sums are 32.32 fixed point,
// so the order of the additions does not matter; a carry takes the place of 64-bit atomics.

void add_to_sum(uint body, uint component, float value) {
    uint high = uint(abs(value));
    uint low = uint((abs(value) - float(high)) * 4294967296.0);
    if (value < 0.0) {
        high = ~high + uint(low == 0u);
        low = 0u - low;
    }
    if (low != 0u) {
        high += uint(atomicAdd(velocity_sums[body].words[2u * component], low) > ~low);
    }
    if (high != 0u) {
        atomicAdd(velocity_sums[body].words[2u * component + 1u], high);
    }
}

// Adds a change of velocity to a body's sums.
void add_change(uint body, Velocity change) {
    for (uint axis = 0u; axis < 3u; axis++) {
        add_to_sum(body, axis, change.linear[axis]);
        add_to_sum(body, 3u + axis, change.angular[axis]);
    }
}

float take_sum(uint body, uint component) {
    uint low = atomicExchange(velocity_sums[body].words[2u * component], 0u);
    return from_fixed_point(atomicExchange(velocity_sums[body].words[2u * component + 1u], 0u), low);
}

// Returns all that was added to a body, and leaves its sums at zero.
Velocity take_change(uint body) {
    Velocity change;
    for (uint axis = 0u; axis < 3u; axis++) {
        change.linear[axis] = take_sum(body, axis);
        change.angular[axis] = take_sum(body, 3u + axis);
    }
    return change;
}
