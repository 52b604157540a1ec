// Stirs the soft bodies that a particle of a liquid or a grain may touch in this step.
#include "kernels/kernel.glsl"
#include "kernels/matter/own.glsl"
#include "kernels/soft/own.glsl"
#include "kernels/soft/faces_near_matter.glsl"

void main() {
    if (!has_particle() || !steps_with(STEP_SLEEPING)) {
        return;
    }
    MatterPoint point = matter_points[item_index()];
    Aabb aabb = soft_probe_aabb(soft_probe_of(point, substance_at(point), push.tick.dt), point.position);
    uint link = root_link(soft_control.leaves);
    uint near = 0u;
    uint face = next_face_in(aabb, link);
    for (; face != NONE && near < CROWDED_FACES; face = next_face_in(aabb, link)) {
        relaxed_store(soft_works[soft_faces[face].owner].is_stirred, 1u);
        near++;
    }
    if (face != NONE) {
        relaxed_store(soft_control.stirs_all, 1u);
    }
}
