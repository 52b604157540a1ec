// What the passes of a fine step do with a touch.

// Adds to its nodes' burdens, or if it `pushes`, to their sums. It then returns the push.
vec3 pass_touch(bool pushes, SoftTouch touch, uvec4 nodes, FourNodes moves, SoftPace pace) {
    vec3 push_of_touch = vec3(0.0);
    if (is_pushing(touch) && !pushes) {
        uvec4 burdens = touch_burdens(touch, pace);
        for (int i = 0; i < 4; i++) {
            atomicAdd(soft_sums[nodes[i]].w, burdens[i]);
        }
    } else if (is_pushing(touch)) {
        uvec4 burdens;
        for (int i = 0; i < 4; i++) {
            burdens[i] = relaxed_load(soft_sums[nodes[i]].w);
        }
        vec4 inverse_masses = inverse_masses_in(moves);
        push_of_touch = shared_push(touch, inverse_masses, burdens, pace);
        for (int i = 0; i < 4; i++) {
            uvec3 units = push_units(push_of_touch, touch.weights[i], inverse_masses[i], pace);
            for (int axis = 0; axis < 3; axis++) {
                if (units[axis] != 0u) {
                    atomicAdd(soft_sums[nodes[i]][axis], units[axis]);
                }
            }
        }
    }
    return push_of_touch;
}
