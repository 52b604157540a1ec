// Counts one more crowded contact or joint on a body.
void crowd(uint body) {
    if (body_colours[body].taken != NONE && atomicAdd(body_colours[body].crowded_contacts, 1u) == 0u) {
        crowded_bodies[atomicAdd(control.crowded_bodies, 1u)] = body;
    }
}
