// Counts one more constraint of the overflow colour on a dynamic body, and lists the body at its first.
void count_overflow(uint body) {
    if (body_colours[body].taken != NONE && atomicAdd(body_colours[body].overflow_constraints, 1u) == 0u) {
        overflow_bodies[atomicAdd(control.overflow_bodies, 1u)] = body;
    }
}
