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
    JointFrames frames = joint_frames[slot];
    Pose pose_a = poses[frames.body_a];
    Pose pose_b = poses[frames.body_b];
    float scale = fitting_scale(push.tick, pose_a, pose_b);
    fitting_rows[at].fitting = prepare_fitting(
        joint_constraints[at], frames.rotation_a, joint_fittings[slot], fitting_states[slot].impulses, scale,
        center_of_mass(pose_a, body_properties[frames.body_a]), center_of_mass(pose_b, body_properties[frames.body_b]));
    for (uint axis = 0u; axis < axis_count(at); axis++) {
        AxisSettings settings = joint_axes[slot].at[axis];
        fitting_rows[at].axes.at[axis] = settings;
        fitting_rows[at].impulses[axis] = warm_axis(settings, fitting_states[slot].axes[axis], scale);
    }

    bool is_overflow = joint_colours[slot] == OVERFLOW_COLOUR;
    InverseMasses a = load_body(frames.body_a, is_overflow).inverse_masses;
    InverseMasses b = load_body(frames.body_b, is_overflow).inverse_masses;
    LockedRows rows = locked_rows(joint_constraints[at], a, b);
    FittingConstraint fitting = fitting_rows[at].fitting;
    if (axis_count(at) != 0u) {
        add_all_axes(at, rows, a, b, fitting.given);
    } else {
        warm_drive(joint_constraints[at].settings.kind, rows, fitting, a, b);
    }
    fitting_rows[at].fitting.given = fitting.given;
}
