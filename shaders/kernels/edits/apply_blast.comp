// Applies a radial impulse to every body that it reaches.

#define ARGUMENTS float x; float y; float z; float radius; float impulse;
#include "kernels/kernel.glsl"
#include "kernels/edits/edited.glsl"

void main() {
    uint slot = item_index();
    if (slot >= sizes.body_slots || is_halted()) {
        return;
    }
    EditedBody body;
    body.pose = poses[slot];
    body.properties = body_properties[slot];
    Blast blast = Blast(vec3(push.x, push.y, push.z), push.radius, push.impulse, 0.0, 0.0, 0.0);
    vec3 impulse = blast_impulse(blast, body.pose, body.properties);
    if (impulse != vec3(0.0)) {
        body.velocity = velocities[slot];
        strike(body, impulse);
        store_edited_motion(slot, body);
    }
}
