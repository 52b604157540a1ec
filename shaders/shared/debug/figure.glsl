// The figures of debug lines that follow from the scene alone. Those of contacts are in `contacts.glsl`.

#include "shared/debug/controllers.glsl"
#include "shared/debug/joints.glsl"
#include "shared/debug/shapes.glsl"
#include "shared/debug/stroke.glsl"
#include "shared/declare.glsl"
#include "shared/public.glsl"

#define Figure ENUM
const Figure FIGURE_CHARACTER = 0u;
const Figure FIGURE_WHEEL = 1u;
const Figure FIGURE_JOINT = 2u;
const Figure FIGURE_LIMITS = 3u;
const Figure FIGURE_SLEEP = 4u;
const Figure FIGURE_OUTLINE = 5u;
const Figure FIGURE_AABB = 6u;
// One triangle of a hull or a mesh.
const Figure FIGURE_TRIANGLE = 7u;

// A hull or a mesh, and the number of its first triangle among those of all.
struct TriangleRun {
    uint collider;
    uint first;
};

// A VkDrawIndirectCommand, and the number of lines with those that had no room.
struct DebugCommand {
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
    uint lines;
};

EXTERNAL(DebugView, debug_views)
EXTERNAL(TriangleRun, triangle_runs)
EXTERNAL(DebugCommand, debug_commands)
EXTERNAL(PhysicsDebugVertex, debug_vertices)

uint strokes_of(Figure figure) {
    uint of_controller = figure == FIGURE_CHARACTER ? CHARACTER_STROKES : WHEEL_STROKES;
    uint of_joint = figure == FIGURE_JOINT ? JOINT_STROKES : LIMIT_STROKES;
    uint of_shape = figure == FIGURE_OUTLINE || figure == FIGURE_AABB ? OUTLINE_STROKES : 3u;
    return figure <= FIGURE_WHEEL ? of_controller : figure <= FIGURE_LIMITS ? of_joint : of_shape;
}

// One stroke of the figure of whatever is in a slot. Only FIGURE_TRIANGLE has a use for `triangle`.
Stroke figure_stroke(DebugView view, Figure figure, uint slot, uint triangle, uint index) {
    if (figure == FIGURE_CHARACTER) {
        return character_stroke(view, slot, index);
    }
    if (figure == FIGURE_WHEEL) {
        return wheel_stroke(view, slot, index);
    }
    if (figure == FIGURE_JOINT) {
        return joint_stroke(view, slot, index);
    }
    if (figure == FIGURE_LIMITS) {
        return limit_stroke(view, slot, index);
    }
    if (figure == FIGURE_SLEEP) {
        return sleep_stroke(view, slot, index);
    }
    if (figure == FIGURE_OUTLINE) {
        return outline_stroke(view, slot, index);
    }
    if (figure == FIGURE_AABB) {
        return aabb_stroke(view, slot, index);
    }
    return edge_stroke(view, slot, triangle, index);
}
