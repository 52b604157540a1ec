// Writes the debug lines of the first `count` figures of one kind. Triangles are numbered through the `runs` of hulls
// and meshes.
#define ARGUMENTS Figure figure; uint count; uint runs;
#include "kernels/kernel.glsl"

uint own_slot;
uint own_triangle;

Stroke own_stroke(DebugView view, uint index) {
    return figure_stroke(view, push.figure, own_slot, own_triangle, index);
}

#include "kernels/draw/tracing.glsl"

TriangleRun run_of(uint triangle) {
    uvec2 range = uvec2(0u, push.runs);
    while (range.y - range.x > 1u) {
        uint middle = (range.x + range.y) >> 1u;
        range = triangle_runs[middle].first <= triangle ? uvec2(middle, range.y) : uvec2(range.x, middle);
    }
    return triangle_runs[range.x];
}

void main() {
    own_slot = item_index();
    own_triangle = 0u;
    if (push.figure == FIGURE_TRIANGLE) {
        TriangleRun run = run_of(item_index());
        own_slot = run.collider;
        own_triangle = item_index() - run.first;
    }
    trace_strokes(item_index() < push.count ? strokes_of(push.figure) : 0u);
}
