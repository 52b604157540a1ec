// Writes out the debug lines of one figure for each invocation. Define `own_stroke` before including this.

#include "kernels/common/append.glsl"

// The count of lines stops growing about here, and so never wraps.
const uint MOST_COUNTED_LINES = 0x40000000u;

// The whole workgroup must come here together. The first pass counts the lines, and the second writes them.
void trace_strokes(uint strokes) {
    DebugView view = debug_views[0];
    uint place = 0u;
    for (int pass = 0; pass < 2; pass++) {
        for (uint index = 0u; index < strokes && (pass == 0 || place < view.capacity); index++) {
            Stroke stroke = own_stroke(view, index);
            uint lines = lines_in_view(view, stroke);
            uint written = pass == 0 ? 0u : min_word(lines, view.capacity - place);
            for (uint end = 0u; end < 2u * written; end++) {
                debug_vertices[2u * place + end] = stroke_vertex(stroke, (end + 1u) >> 1u);
            }
            place += lines;
        }
        if (pass == 0) {
            uint count = relaxed_load(debug_commands[0].lines) < MOST_COUNTED_LINES ? place : 0u;
            APPEND(debug_commands[0].lines, count, place);
            if (gl_LocalInvocationID.x == 0u && appended != 0u) {
                atomicMax(debug_commands[0].vertex_count, 2u * min_word(append_base + appended, view.capacity));
            }
            strokes = count == 0u ? 0u : strokes;
        }
    }
}
