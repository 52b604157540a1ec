// Applies edits to bodies. An invocation takes all the edits of one body, in their order. `bodies` is the number of
// bodies that have edits. The invocations after theirs write `runs` runs of words to other tables, to save a dispatch.
#define ARGUMENTS uint bodies; uint runs;
#include "kernels/kernel.glsl"
#include "kernels/edits/word_runs.glsl"

void edit_body(uint index) {
    uint slot = body_edits[edit_starts[index]].slot;
    EditedBody body = EditedBody(poses[slot], velocities[slot], body_properties[slot], loads[slot]);
    for (uint i = edit_starts[index]; i < edit_starts[index + 1u]; i++) {
        apply_edit(body, body_edits[i]);
    }
    poses[slot] = body.pose;
    velocities[slot] = body.velocity;
    body_properties[slot] = body.properties;
    loads[slot] = body.load;
    unread_bodies[slot] = 1u;
    if (sizes.tracks_activity != 0u) {
        inactive_bodies[slot] = 0u;
    }
}

void main() {
    uint index = item_index();
    if (index >= push.bodies + push.runs || is_halted()) {
        return;
    }
    if (index < push.bodies) {
        edit_body(index);
    } else {
        write_run(word_runs[index - push.bodies]);
    }
}
