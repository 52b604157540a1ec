// Gives the proxy of each body that is a star its pull for a substep.
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"

void main() {
    uint slot = item_index();
    uint number = star_totals.particles + slot;
    if (number < star_totals.numbers && numbered_stars[number].charge > 0.0 && is_awake(poses[slot])) {
        add_change(slot, body_kick(push.tick, cosmoses[0], proxies[slot].inverse_masses, star_pulls[number].xyz));
        proxies[slot].touches += 1u;
    }
}
