// Joins the islands of the two bodies of each contact and joint that was solved.
#include "kernels/kernel.glsl"
#include "kernels/resolve/own_contact.glsl"

// Lock-free union: hangs the lower-ranking root under the other, and tries again if it has ceased to be a root.
void unite(uint a, uint b) {
    uvec2 roots = uvec2(a, b);
    bool united = false;
    while (!united) {
        roots = uvec2(island_root(roots.x), island_root(roots.y));
        roots = outranks(roots.x, roots.y) ? roots : roots.yx;
        united = roots.x == roots.y;
        if (!united) {
            uint parent = atomicCompSwap(island_parents[roots.y], roots.y, roots.x);
            united = parent == roots.y;
            roots.y = parent;
        }
    }
}

void main() {
    uvec2 bodies = uvec2(0u);
    bool keeps_moving = false;
    uint joint = item_index() - (control.report.kept.points + control.report.kept.manifolds);
    if (has_own_contact()) {
        bodies = uvec2(own_contact().body_a, own_contact().body_b);
    } else if (joint < sizes.joint_slots && joint_colours[joint] < COLOUR_IDLE) {
        bodies = uvec2(joint_frames[joint].body_a, joint_frames[joint].body_b);
        keeps_moving = keeps_awake(joint_settings[joint], joint_states[joint]);
    } else {
        return;
    }
    bodies = body_colours[bodies.x].taken != NONE ? bodies : bodies.yx;
    if (body_colours[bodies.x].taken == NONE) {
        return;
    }
    uvec2 links = island_links(bodies.x, bodies.y, body_colours[bodies.y].taken != NONE, keeps_moving);
    for (uint i = 0u; i < 2u; i++) {
        if (links[i] != bodies.x) {
            unite(bodies.x, links[i]);
        }
    }
}
