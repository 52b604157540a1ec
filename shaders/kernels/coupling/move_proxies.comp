// Gives each proxy that is touched what a fine step has summed for it. After a substep's last, its body gets the total,
// and may be kept awake.
#define ARGUMENTS bool is_last;
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/integrate/solver_body.glsl"

void main() {
    uint slot = own_body();
    if (slot == NONE || !is_awake(poses[slot]) || proxies[slot].touches == 0u) {
        return;
    }
    BodyProxy proxy = proxies[slot];
    move_proxy(proxy, push.tick, take_change(slot));
    if (!push.is_last) {
        proxies[slot] = proxy;
    } else if (is_awake_dynamic(poses[slot])) {
        set_solver_velocity(slot, changed_by(solver_velocity(slot), proxy.kick));
        unconstrained_velocities[slot] = changed_by(unconstrained_velocities[slot], proxy.kick);
        poses[slot].status = touched_status(poses[slot].status, proxy);
    }
}
