// Gives the proxy of each body that is a star its pull for a substep.
#include "kernels/kernel.glsl"

void main() {
    uint slot = item_index();
    uint number = star_totals.particles + slot;
    if (number < star_totals.numbers && numbered_stars[number].charge > 0.0 && is_awake(poses[slot])) {
        BodyProxy proxy = proxies[slot];
        pull_proxy(proxy, push.tick, cosmoses[0], star_pulls[number].xyz);
        proxy.touches += 1u;
        proxies[slot] = proxy;
    }
}
