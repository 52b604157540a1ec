// Applies `count` edits to bodies. Each body's lie together, and the invocation of its first takes them in their order:
// up to EDITS_PER_INVOCATION, after the `skipped` that earlier dispatches have taken. The bound properties start with
// those that edits know as `first_properties`.
//
// The invocations after theirs write `runs` runs of words to other tables, to save a dispatch.
#define ARGUMENTS uint count; uint skipped; uint first_properties; uint runs;
#include "kernels/kernel.glsl"
#include "kernels/edits/edited.glsl"
#include "kernels/edits/word_runs.glsl"

bool is_edit_of(uint slot, uint index) { return index < push.count && body_edits[index].slot == slot; }

void edit_body(uint index) {
    uint slot = body_edits[index].slot;
    uint first = index + push.skipped;
    if ((index != 0u && is_edit_of(slot, index - 1u)) || !is_edit_of(slot, first)) {
        return;
    }
    EditedBody body = EditedBody(poses[slot], velocities[slot], body_properties[slot], loads[slot]);
    for (uint i = first; i < first + EDITS_PER_INVOCATION && is_edit_of(slot, i); i++) {
        BodyEdit edit = body_edits[i];
        edit.properties -= push.first_properties;
        apply_edit(body, edit);
    }
    store_edited_motion(slot, body);
    body_properties[slot] = body.properties;
    loads[slot] = body.load;
}

void main() {
    uint index = item_index();
    if (index >= push.count + push.runs || is_halted()) {
        return;
    }
    if (index < push.count) {
        edit_body(index);
    } else {
        write_run(word_runs[index - push.count]);
    }
}
