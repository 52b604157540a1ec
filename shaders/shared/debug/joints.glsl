// The debug lines of joints and of their limits.

#include "shared/body/body.glsl"
#include "shared/debug/stroke.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/fitting.glsl"
#include "shared/solver/joint.glsl"
#include "shared/tables/scene.glsl"

const uint JOINT_STROKES = 11u;
// A joint has up to six ranges, of up to six strokes each.
const uint RANGE_STROKES = 6u;
const uint LIMIT_STROKES = 36u;
// Metres. A limit that is farther than this is drawn there.
const float FARTHEST_LIMIT = 1e4;

// A joint's frame on one of its bodies, in world space.
struct DrawnFrame {
    vec3 anchor;
    Axes axes;
};

// The bounds on the travel or the turn of some LockedAxes together; of none if there is no such range.
struct JointRange {
    uint axes;
    float lower;
    float upper;
};

DrawnFrame drawn_frame(DebugView view, uint body, vec3 anchor, vec4 rotation) {
    Pose pose = drawn_pose(view, body);
    return DrawnFrame(point_on_body(pose, anchor), axes_of(compose(pose.rotation, rotation)));
}

bool is_joint_shown(uint slot) {
    if (joint_settings[slot].kind == JOINT_NONE) {
        return false;
    }
    return is_shown(poses[joint_frames[slot].body_a]) && is_shown(poses[joint_frames[slot].body_b]);
}

// For each body, its frame's axes and a line from its centre of mass. Then the way from one anchor to the other.
Stroke joint_stroke(DebugView view, uint slot, uint index) {
    if (!is_joint_shown(slot)) {
        return no_stroke();
    }
    JointFrames frames = joint_frames[slot];
    DrawnFrame a = drawn_frame(view, frames.body_a, frames.anchor_a, frames.rotation_a);
    DrawnFrame b = drawn_frame(view, frames.body_b, frames.anchor_b, frames.rotation_b);
    bool is_broken = joint_states[slot].broken != 0u;
    uint colour = is_broken ? INK_GREY : INK_CYAN;
    Stroke stroke = no_stroke();
    if (index < 3u) {
        stroke = straight(a.anchor, a.anchor + nth_axis(a.axes, index) * view.marker, axis_colour(index));
    } else if (index < 6u) {
        // These reach the limits' arcs, and so show the angles.
        stroke = straight(b.anchor, b.anchor + nth_axis(b.axes, index) * (2.0 * view.marker), axis_colour(index));
    } else if (index < 8u) {
        uint body = index == 6u ? frames.body_a : frames.body_b;
        if (body_type_of(poses[body]) != BODY_FIXED) {
            vec3 center = point_on_body(drawn_pose(view, body), body_properties[body].local_center);
            stroke = straight(center, index == 6u ? a.anchor : b.anchor, colour);
        }
    } else if (joint_settings[slot].kind == JOINT_PULLEY && !is_broken) {
        JointCoupling rope = joint_fittings[slot].coupling;
        vec3 start = index == 8u ? a.anchor : index == 9u ? rope.pulley_a : rope.pulley_b;
        stroke = straight(start, index == 8u ? rope.pulley_a : index == 9u ? rope.pulley_b : b.anchor, colour);
    } else if (index == 8u && !is_broken) {
        stroke = straight(a.anchor, b.anchor, colour);
    }
    return stroke;
}

JointRange joint_range(uint slot, uint index) {
    JointSettings settings = joint_settings[slot];
    JointRange range = JointRange(0u, 0.0, 0.0);
    if (settings.kind == JOINT_SIX_AXIS && has_bits(settings.flags, JOINT_FITTED)) {
        AxisSettings axis = joint_axes[slot].at[index];
        range = JointRange(axis.range_axes, axis.lower, axis.upper);
    } else if (index == 0u && has_bits(settings.flags, JOINT_LIMITED) && settings.kind < JOINT_SIX_AXIS) {
        uint axes = settings.kind <= JOINT_HINGE ? LOCK_ROTATION_X : LOCK_TRANSLATION_X;
        range = JointRange(axes, settings.lower, settings.upper);
    } else if (index == 1u && has_bits(settings.flags, JOINT_CONED)) {
        range = JointRange(LOCK_ROTATION_Y | LOCK_ROTATION_Z, 0.0, settings.cone);
    }
    range.lower = clamped(range.lower, -FARTHEST_LIMIT, FARTHEST_LIMIT);
    range.upper = clamped(range.upper, -FARTHEST_LIMIT, FARTHEST_LIMIT);
    return range;
}

// A range of `count` axes of translation. `frame.axes.x` is its only one, or else the one that it lacks.
Stroke travel_stroke(DrawnFrame frame, JointRange range, uint count, float marker, uint index) {
    Axes axes = frame.axes;
    float bound = has_bits(index, 1u) ? range.upper : range.lower;
    Stroke stroke = no_stroke();
    if (count == 1u && index < 2u) {
        stroke = circle(frame.anchor + axes.x * bound, axes.y * (0.5 * marker), axes.z * (0.5 * marker), INK_YELLOW);
    } else if (count == 1u && index == 2u) {
        stroke = straight(frame.anchor + axes.x * range.lower, frame.anchor + axes.x * range.upper, INK_YELLOW);
    } else if (count > 1u && (count == 3u || index < 2u) && bound > 0.0) {
        uint normal = index >> 1u;
        vec3 u = nth_axis(axes, normal + 1u) * bound;
        stroke = circle(frame.anchor, u, nth_axis(axes, normal + 2u) * bound, INK_YELLOW);
    }
    return stroke;
}

// Likewise of rotation: a sector for a twist, a cone for a swing, and a ring round each axis for a whole angle.
Stroke turn_stroke(DrawnFrame frame, JointRange range, uint count, float marker, uint index) {
    Axes axes = scaled_axes(frame.axes, vec3(2.0 * marker));
    float lower = range.lower * TURNS_PER_RADIAN;
    float upper = range.upper * TURNS_PER_RADIAN;
    Stroke stroke = no_stroke();
    if (count == 1u && index < 2u) {
        stroke = straight(frame.anchor, frame.anchor + around(axes.y, axes.z, index == 0u ? lower : upper), INK_YELLOW);
    } else if (count == 1u && index == 2u) {
        vec3 u = around(axes.y, axes.z, lower);
        stroke = arc(frame.anchor, u, around(axes.y, axes.z, lower + 0.25), upper - lower, INK_YELLOW);
    } else if (count > 1u && index < (count == 3u ? 3u : 1u)) {
        vec3 center = frame.anchor + nth_axis(axes, index) * sine(upper + 0.25);
        vec3 u = nth_axis(axes, index + 1u) * sine(upper);
        stroke = circle(center, u, nth_axis(axes, index + 2u) * sine(upper), INK_YELLOW);
    } else if (count == 2u && index < 5u) {
        vec3 across = around(axes.y, axes.z, 0.25 * float(index));
        stroke = straight(frame.anchor, frame.anchor + around(axes.x, across, upper), INK_YELLOW);
    }
    return stroke;
}

Stroke limit_stroke(DebugView view, uint slot, uint index) {
    if (!is_joint_shown(slot)) {
        return no_stroke();
    }
    JointRange range = joint_range(slot, index / RANGE_STROKES);
    if (range.axes == 0u || joint_states[slot].broken != 0u) {
        return no_stroke();
    }
    JointFrames frames = joint_frames[slot];
    DrawnFrame frame = drawn_frame(view, frames.body_a, frames.anchor_a, frames.rotation_a);
    if (joint_settings[slot].kind == JOINT_DISTANCE) {
        vec3 gap = drawn_frame(view, frames.body_b, frames.anchor_b, frames.rotation_b).anchor - frame.anchor;
        vec3 along = squared_length(gap) > TINY ? unit_or_zero(gap) : frame.axes.x;
        frame.axes = Axes(along, perpendicular(along), cross3(along, perpendicular(along)));
    }
    uint chosen = (range.axes | range.axes >> 3u) & 7u;
    uint count = (chosen & 1u) + (chosen >> 1u & 1u) + (chosen >> 2u);
    uint odd_one = count == 2u ? chosen ^ 7u : chosen;
    uint first = odd_one == 2u ? 1u : odd_one == 4u ? 2u : 0u;
    frame.axes = Axes(nth_axis(frame.axes, first), nth_axis(frame.axes, first + 1u), nth_axis(frame.axes, first + 2u));
    if (has_bits(range.axes, LOCK_ROTATION)) {
        return turn_stroke(frame, range, count, view.marker, index % RANGE_STROKES);
    }
    return travel_stroke(frame, range, count, view.marker, index % RANGE_STROKES);
}
