// Builds the constraints of the fittings of the joints that have just been prepared.
#define HAS_MANIFOLDS false
#define HAS_JOINTS true
#define HAS_FITTINGS true
#include "kernels/kernel.glsl"
#include "kernels/integrate/solver_body.glsl"
#include "kernels/resolve/fittings.glsl"
#include "kernels/resolve/types.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.joint_slots || joint_colours[slot] >= COLOUR_IDLE
        || !has_fittings(joint_index(joint_rows[slot]))) {
        return;
    }
    uint at = joint_index(joint_rows[slot]);
    JointConstraint joint = joint_constraints[at];
    bool is_overflow = joint_colours[slot] == OVERFLOW_COLOUR;
    InverseMasses a = load_body(joint.a.body, is_overflow).inverse_masses;
    InverseMasses b = load_body(joint.b.body, is_overflow).inverse_masses;
    float scale = fitting_scale(push.tick, poses[joint.a.body], poses[joint.b.body]);
    LockedRows rows = locked_rows(joint, a, b);
    FittingConstraint fitting = prepare_fitting(
        joint, rows, joint_frames[slot].rotation_a, joint_fittings[slot], fitting_states[slot].impulses, scale,
        center_of_mass(poses[joint.a.body], body_properties[joint.a.body]),
        center_of_mass(poses[joint.b.body], body_properties[joint.b.body]), a, b);
    for (uint axis = 0u; axis < axis_count(joint); axis++) {
        AxisSettings settings = joint_axes[slot].at[axis];
        fitting_rows[at].axes.at[axis] = settings;
        fitting_rows[at].impulses[axis] = warm_axis(settings, fitting_states[slot].axes[axis], scale);
    }
    add_all_axes(at, axis_count(joint), rows, a, b, fitting.given);
    fitting_rows[at].fitting = fitting;
}
