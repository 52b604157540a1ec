// The edits to soft bodies that must read their state.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"
#include "shared/soft/soft_body.glsl"

// Each wakes its body.
#define SoftAction ENUM
const SoftAction SOFT_ACTION_WAKE = 0u;
// Adds `vector` to each point's velocity.
const SoftAction SOFT_ACTION_KICK = 1u;
// Turns the body about `pivot`, and then moves it by `vector`.
const SoftAction SOFT_ACTION_TELEPORT = 2u;
// Wakes what lay on the body, as a teleport does.
const SoftAction SOFT_ACTION_VACATE = 3u;

struct SoftEdit {
    vec4 rotation;
    vec3 pivot;
    uint slot;
    vec3 vector;
    SoftAction action;
};

// A change of one node's velocity.
struct NodeKick {
    vec3 change;
    uint node;
};

EXTERNAL(SoftEdit, soft_edits)
EXTERNAL(NodeKick, node_kicks)

vec3 kicked(vec3 velocity, vec3 change) { return clamped3(flush_to_zero3(velocity + change, TINY), MAX_SPEED); }
vec3 turned_by_edit(SoftEdit edit, vec3 vector) { return flush_to_zero3(rotate(edit.rotation, vector), TINY); }

vec3 teleported_point(SoftEdit edit, vec3 point) {
    vec3 moved = (edit.pivot + rotate(edit.rotation, point - edit.pivot)) + edit.vector;
    return clamped3(flush_to_zero3(moved, TINY), 2.0 * MAX_COORDINATE);
}

void edit_soft_state(inout SoftState state, SoftEdit edit) {
    state.status &= ~SOFT_STATUS_ASLEEP;
    state.status |= edit.action >= SOFT_ACTION_TELEPORT ? SOFT_STATUS_VACATED : 0u;
    state.calm_time = 0.0;
    if (edit.action == SOFT_ACTION_TELEPORT) {
        vec3 middle = turned_by_edit(edit, 0.5 * (state.low + state.high));
        vec3 extents =
            clamped3(turned_extents(axes_of(edit.rotation), 0.5 * (state.high - state.low)), 4.0 * MAX_COORDINATE);
        state.origin = teleported_point(edit, state.origin);
        state.center = turned_by_edit(edit, state.center);
        state.low = flush_to_zero3(middle - extents, TINY);
        state.high = flush_to_zero3(middle + extents, TINY);
    }
}

void edit_soft_node(
    inout SoftMotion motion, inout SoftMemory memory, inout SoftHold hold, SoftNode node, SoftEdit edit) {
    if (edit.action == SOFT_ACTION_KICK && !is_frame(node)) {
        motion.velocity = kicked(motion.velocity, edit.vector);
    } else if (edit.action == SOFT_ACTION_TELEPORT) {
        vec4 frame = compose(edit.rotation, motion.place);
        frame = flush_to_zero4(frame * exact_inverse_sqrt(dot4(frame, frame)), TINY);
        motion.place = is_frame(node) ? frame : vec4(turned_by_edit(edit, motion.place.xyz), 0.0);
        motion.velocity = kicked(vec3(0.0), turned_by_edit(edit, motion.velocity));
        memory.previous_place = motion.place.xyz;
        if (hold.kind == HOLD_MOVING) {
            hold.point.xyz = teleported_point(edit, hold.point.xyz);
        }
    }
}
