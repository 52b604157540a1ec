// Joins the islands of the two bodies of each contact and joint that was solved.
#include "kernel.glsl"
#include "resolve/bins.glsl"
#include "sleep/forest.glsl"

void unite(uint a, uint b) {
    uvec2 roots = uvec2(a, b);
    bool united = false;
    while (!united) {
        roots = uvec2(root_of(roots.x), root_of(roots.y));
        roots = outranks(roots.x, roots.y) ? roots : roots.yx;
        united = roots.x == roots.y;
        if (!united) {
            uint parent = atomicCompSwap(parents[roots.y], roots.y, roots.x);
            united = parent == roots.y;
            roots.y = parent;
        }
    }
}

void main() {
    uvec2 bodies = uvec2(0u);
    bool restless = false;
    uint joint = item_index() - (control.report.kept.points + control.report.kept.patches);
    if (has_own_contact()) {
        bodies = uvec2(own_contact().body_a, own_contact().body_b);
    } else if (joint < push.sizes.joint_slots && joint_colours[joint] < IDLE) {
        bodies = uvec2(joint_frames[joint].body_a, joint_frames[joint].body_b);
        restless = keeps_awake(joint_settings[joint], joint_states[joint]);
    } else {
        return;
    }
    bodies = body_colours[bodies.x].taken != NONE ? bodies : bodies.yx;
    if (body_colours[bodies.x].taken == NONE) {
        return;
    }
    // What cannot be pushed joins no island, but keeps awake what it touches unless it may sleep too.
    bool can_join = body_colours[bodies.y].taken != NONE;
    for (uint turn = 0u; turn < 2u; turn++) {
        if (turn == 0u ? can_join : restless || (!can_join && parents[bodies.y] == NONE)) {
            unite(bodies.x, turn == 0u ? bodies.y : NONE);
        }
    }
}
