// Wakes the sleepers that a restless soft body is attached to, or whose fat AABBs its faces may reach in this step.
// After the workgroups for those comes one for each slot, which wakes all that lay by a soft body that has gone.
#define ARGUMENTS uint nodes; uint faces;
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/swept_search.glsl"
#include "kernels/sleep/wake_flags.glsl"
#include "kernels/soft/own.glsl"

// `owner` is NONE to wake whatever the groups are.
void wake_along(SweptAabb swept, uint owner) {
    SweptSearch search = swept_search(COLLIDERS_MOVING, owner == NONE);
    while (!is_over(search)) {
        uint slot = search_on(swept, search);
        if (slot != NONE && (owner == NONE || meets_collider(soft_materials[owner], collider_filters[slot]))) {
            uint body = world_colliders[slot].body;
            if (is_sleeping_dynamic(poses[body])) {
                flag_island(body);
            }
        }
    }
}

void main() {
    if (is_halted() || !steps_with(STEP_SLEEPING)) {
        return;
    }
    uint slot = group_index() - divide_up(max(push.nodes, push.faces), GROUP_SIZE);
    if (slot < sizes.soft_body_slots && is_vacated(soft_footprints[slot], soft_layouts[slot], soft_states[slot])) {
        if (gl_LocalInvocationID.x == 0u) {
            vacated_slots[atomicAdd(soft_control.vacancies, 1u)] = slot;
        }
        wake_along(footprint_aabb(soft_footprints[slot]), NONE);
    }
    uint owner = node_owner(item_index(), push.nodes);
    if (owner != NONE && is_restless(soft_states[owner])) {
        uint body = attached_body(item_index());
        if (body != NONE && is_sleeping_dynamic(poses[body])) {
            flag_island(body);
        }
    }
    owner = face_owner(item_index(), push.faces);
    if (owner != NONE && is_restless(soft_states[owner]) && has_partners(soft_materials[owner])) {
        SoftProbe probe = probe_of_face(soft_faces[item_index()], push.tick.dt);
        wake_along(wall_aabb(world_probe(probe, soft_states[owner].origin)), owner);
    }
}
