// Joins the islands of the two bodies of each contact and joint that was solved.
#include "kernels/kernel.glsl"
#include "kernels/resolve/own_contact.glsl"
#include "kernels/sleep/unite.glsl"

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
    if (body_colours[bodies.x].taken != NONE) {
        link_bodies(bodies.x, bodies.y, body_colours[bodies.y].taken != NONE, keeps_moving);
    }
}
