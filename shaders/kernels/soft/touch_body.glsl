// Counting a soft body's touches of bodies.

void touch_body(uint body, float give, uint owner) {
    if (body != NONE) {
        atomicAdd(proxies[body].touches, 1u);
        atomicMax(proxies[body].most_give, floatBitsToUint(give));
        if (!is_restless(soft_states[owner])) {
            atomicAdd(proxies[body].calm_touches, 1u);
        }
    }
}
