// Debug lines. Each thing that is drawn is a figure of a few numbered strokes, and a stroke is a straight line or an
// arc. Both backends go through the same figures; see `figure.glsl`.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/public.glsl"
#include "shared/shape/collider.glsl"
#include "shared/tables/scene.glsl"

struct DebugView {
    // Strokes that do not come within `reach` of here are left out.
    vec3 focus;
    float reach;
    // The length of normals and of frames' axes.
    float marker;
    // From 0 at the previous step to 1 at the current one.
    float blend;
    // In lines.
    uint capacity;
    uint unused;
};

// All zeros is no stroke.
struct Stroke {
    // A straight stroke leads from `origin` to `u`. An arc is `origin + u cos(angle) + v sin(angle)`.
    vec3 origin;
    uint colour;
    vec3 u;
    uint lines;
    vec3 v;
    // How far an arc goes, in whole turns. Zero for a straight stroke.
    float turns;
};

// The lines of a whole circle.
const float CIRCLE_LINES = 24.0;
const float TURNS_PER_RADIAN = 0.15915494;

// Red is in the lowest byte. `docs/debugging.md` has the legend.
const uint INK_RED = 0xFF3030F0u;
const uint INK_GREEN = 0xFF30C030u;
const uint INK_BLUE = 0xFFF06030u;
const uint INK_ORANGE = 0xFF1080FFu;
const uint INK_YELLOW = 0xFF20E0F0u;
const uint INK_CYAN = 0xFFE0D020u;
const uint INK_MAGENTA = 0xFFD040E0u;
const uint INK_PURPLE = 0xFFE04090u;
const uint INK_GREY = 0xFF707070u;
const uint INK_WHITE = 0xFFFFFFFFu;

Stroke no_stroke() { return Stroke(vec3(0.0), 0u, vec3(0.0), 0u, vec3(0.0), 0.0); }

Stroke straight(vec3 start, vec3 end, uint colour) { return Stroke(start, colour, end, 1u, vec3(0.0), 0.0); }

// `u cos(angle) + v sin(angle)`, for an angle in whole turns.
vec3 around(vec3 u, vec3 v, float turns) { return u * sine(turns + 0.25) + v * sine(turns); }

Stroke arc(vec3 center, vec3 u, vec3 v, float turns, uint colour) {
    float bounded = clamped(turns, 0.0, 1.0);
    return Stroke(center, colour, u, uint(bounded * CIRCLE_LINES + 0.99), v, bounded);
}

Stroke circle(vec3 center, vec3 u, vec3 v, uint colour) { return arc(center, u, v, 1.0, colour); }

// The axis with this index, counted round and round from X.
vec3 nth_axis(Axes axes, uint index) { return index % 3u == 0u ? axes.x : index % 3u == 1u ? axes.y : axes.z; }

Axes scaled_axes(Axes axes, vec3 scale) { return Axes(axes.x * scale.x, axes.y * scale.y, axes.z * scale.z); }

uint axis_colour(uint index) { return index % 3u == 0u ? INK_RED : index % 3u == 1u ? INK_GREEN : INK_BLUE; }

// How many lines of a stroke are drawn: all or none.
uint lines_in_view(DebugView view, Stroke stroke) {
    vec3 offset = view.focus - stroke.origin;
    float reach = view.reach;
    if (stroke.turns == 0.0) {
        vec3 path = stroke.u - stroke.origin;
        offset -= path * clamped(dot3(offset, path) * reciprocal(exact_max(squared_length(path), TINY)), 0.0, 1.0);
    } else {
        reach += length3(stroke.u);
    }
    return squared_length(offset) <= reach * reach ? stroke.lines : 0u;
}

// Line `n` of a stroke leads from its vertex `n` to the next.
PhysicsDebugVertex stroke_vertex(Stroke stroke, uint index) {
    vec3 position = index == 0u ? stroke.origin : stroke.u;
    if (stroke.turns != 0.0) {
        float turns = stroke.turns * float(index) * reciprocal(float(stroke.lines));
        position = stroke.origin + around(stroke.u, stroke.v, turns);
    }
    return PhysicsDebugVertex(flush_to_zero3(position, TINY), stroke.colour);
}

// Where a body is drawn one step before its pose: in the same place, after a teleport.
Pose previous_drawn_pose(uint body) {
    Pose previous = previous_poses[body];
    if (has_bits(poses[body].status, STATUS_TELEPORTED)) {
        previous = poses[body];
    } else if (has_bits(previous.status, STATUS_MID_STEP)) {
        previous = long_step_poses[body];
    }
    return previous;
}

// A body's pose as a renderer blends it.
Pose drawn_pose(DebugView view, uint body) {
    Pose pose = poses[body];
    if (view.blend < 1.0) {
        Pose previous = previous_drawn_pose(body);
        vec4 start = previous.rotation * sign_of(dot4(previous.rotation, pose.rotation));
        vec4 between = start + (pose.rotation - start) * view.blend;
        pose.position = previous.position + (pose.position - previous.position) * view.blend;
        pose.rotation = between * exact_inverse_sqrt(dot4(between, between));
    }
    return pose;
}

bool is_shown(Pose pose) { return body_type_of(pose) != BODY_NONE && !has_bits(pose.status, STATUS_DISABLED); }

vec3 point_on_body(Pose pose, vec3 local) { return pose.position + rotate(pose.rotation, local); }

WorldCollider drawn_collider(DebugView view, uint slot) {
    Collider collider = colliders[slot];
    return world_collider_of(collider, drawn_pose(view, collider.body), body_properties[collider.body]);
}
