// Decides which soft bodies sleep through the step.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/swept_search.glsl"
#include "kernels/soft/own.glsl"

SoftSurroundings surroundings_of(SoftFootprint footprint, SoftMaterial material) {
    SoftSurroundings around = SoftSurroundings(0u, 0u, 0u);
    SweptAabb swept = footprint_aabb(footprint);
    SweptSearch search = swept_search(COLLIDERS_MOVING, false);
    while (!is_over(search) && around.count <= MAX_SURROUNDINGS) {
        uint slot = search_on(swept, search);
        if (slot != NONE) {
            note_surrounding(around, material, slot);
        }
    }
    return around;
}

bool is_near_restless_face(SoftFootprint footprint) {
    uint link = root_link(soft_control.leaves);
    while (link != NONE) {
        TreeNode node = face_node_at(link);
        bool overlaps =
            has_bits(node.content, NODE_MARKED) && aabbs_overlap(footprint.low, footprint.high, node.low, node.high);
        if (overlaps && has_bits(link, NODE_LEAF)) {
            return true;
        }
        link = next_link(link, node, overlaps);
    }
    return false;
}

void main() {
    uint slot = item_index();
    if (slot >= sizes.soft_body_slots || is_halted() || soft_layouts[slot].kind == SOFT_TYPE_NONE) {
        return;
    }
    SoftState state = soft_states[slot];
    SoftSurroundings around = SoftSurroundings(0u, 0u, 0u);
    bool is_stirred =
        soft_works[slot].is_stirred != 0u || soft_control.stirs_all != 0u || soft_control.vacancies > MAX_VACANCIES;
    if (watches_surroundings(state, push.tick)) {
        SoftMaterial material = soft_materials[slot];
        around = surroundings_of(soft_footprints[slot], material);
        is_stirred = is_stirred || (has_partners(material) && is_near_restless_face(soft_footprints[slot]));
        for (uint vacancy = 0u; vacancy < soft_control.vacancies && !is_stirred; vacancy++) {
            is_stirred = footprints_overlap(soft_footprints[slot], soft_footprints[vacated_slots[vacancy]]);
        }
    }
    soft_works[slot].shift = begin_soft_step(state, around, is_stirred, push.tick);
    soft_works[slot].is_awake = is_soft_asleep(state) ? 0u : 1u;
    soft_states[slot] = state;
}
