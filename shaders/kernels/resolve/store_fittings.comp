// Stores the impulses of the fittings of the joints that were solved.
#define HAS_MANIFOLDS false
#define HAS_JOINTS true
#define HAS_FITTINGS true
#include "kernels/kernel.glsl"
#include "kernels/resolve/fittings.glsl"
#include "kernels/resolve/types.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.joint_slots || joint_colours[slot] >= COLOUR_IDLE
        || !has_fittings(joint_index(joint_rows[slot]))) {
        return;
    }
    uint at = joint_index(joint_rows[slot]);
    float carry = joint_constraints[at].impulse_carry;
    fitting_states[slot].impulses =
        stored_fitting(fitting_rows[at].fitting.impulses, fitting_states[slot].impulses, carry);
    for (uint axis = 0u; axis < axis_count(at); axis++) {
        fitting_states[slot].axes[axis] =
            stored_axis(fitting_rows[at].impulses[axis], fitting_states[slot].axes[axis], carry);
    }
}
