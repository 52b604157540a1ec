// One pass of a fine step over the particles' contacts with faces.
#define ARGUMENTS uint fine_step;
#include "kernels/kernel.glsl"
#include "kernels/matter/own.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/pass_touch.glsl"

layout(constant_id = 1) const bool PUSHES = false;

void main() {
    uint count = has_particle() ? matter_contact_counts[item_index()] : 0u;
    if (count == 0u) {
        return;
    }
    SoftPace pace = soft_pace_of(push.tick, push.fine_step);
    MatterPoint predicted = matter_points[item_index()];
    vec3 start = sorted_points[item_index()].position;
    Substance own = substance_at(predicted);
    MatterPoint point = predicted;
    vec3 lift = vec3(0.0);
    for (uint row = 0u; row < count; row++) {
        MatterContact contact = matter_contacts[list_entry(row)];
        uvec4 nodes = contact.nodes.xyzz;
        FourNodes moves = moves_at(nodes);
        MatterTouch found = matter_touch(contact, predicted, own, start, float(count), befores_at(nodes), moves, pace);
        push_matter(point, lift, own, contact, pass_touch(PUSHES, found.touch, nodes, moves, pace), found.sunk, pace);
    }
    if (PUSHES) {
        matter_points[item_index()] = point;
    }
}
