// Lists each feeler's pairs for a substep.
#define ARGUMENTS uint feelers;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

// The nearest so far, in no order. No pair is kept whose rank is that of one that was left out, or worse.
uint ranks[FEELER_PAIRS];
uint kept = 0u;
uint best_left_out = NONE;

uint pair_entry(uint row) { return row * push.feelers + item_index(); }

void keep(uint rank, uint partner) {
    if (rank >= best_left_out) {
        return;
    }
    uint row = kept;
    if (kept < FEELER_PAIRS) {
        kept++;
    } else {
        row = 0u;
        for (uint other = 1u; other < FEELER_PAIRS; other++) {
            row = ranks[other] > ranks[row] ? other : row;
        }
        best_left_out = min(best_left_out, max(rank, ranks[row]));
        if (rank >= ranks[row]) {
            return;
        }
    }
    ranks[row] = rank;
    soft_partners[pair_entry(row)] = partner;
}

void try_pair(SoftFeature feeler, PairBody own, SoftFeature other, uint partner) {
    PairBody of_other = pair_body_at(other.owner, push.tick.substep);
    uvec4 nodes = pair_nodes(feeler, own, other, of_other);
    FourNodes velocities = FourNodes(
        vec4(soft_motions[nodes.x].velocity, 0.0), vec4(soft_motions[nodes.y].velocity, 0.0),
        vec4(soft_motions[nodes.z].velocity, 0.0), vec4(soft_motions[nodes.w].velocity, 0.0));
    SoftPair pair = soft_pair_of(feeler, own, other, of_other, places_at(nodes));
    uint rank =
        pair_rank(pair, own, of_other, pair_travels(feeler, own, of_other, velocities), feature_identity(other));
    if (rank != NONE) {
        keep(rank, partner);
    }
}

// A corner tries the face itself, and an edge those of the face's edges whose pairs are its own.
void try_near_face(SoftFeature feeler, PairBody own, Aabb aabb, uint index) {
    SoftFeature face = soft_faces[index];
    uint own_number = item_index() - soft_layouts[feeler.owner].feelers.first;
    uint count = is_corner(feeler) ? uint(is_triangle(face)) : own_edges(face);
    for (uint edge = 0u; edge < count; edge++) {
        SoftFeature other = face;
        uint partner = index;
        bool is_wanted = true;
        if (!is_corner(feeler)) {
            uint number = face.first_edge + edge;
            partner = soft_layouts[face.owner].feelers.first + number;
            other = soft_feelers[partner];
            is_wanted = owns_edge_pair(feeler.owner, own_number, other.owner, number);
        }
        if (is_wanted && !features_adjoin(feeler, other)) {
            Aabb of_other = aabb_of_feature(other, push.tick.substep);
            if (aabbs_overlap(aabb.low, aabb.high, of_other.low, of_other.high)) {
                try_pair(feeler, own, other, partner);
            }
        }
    }
}

// Returns whether the feeler is crowded.
bool search_faces(SoftFeature feeler) {
    SoftMaterial material = soft_materials[feeler.owner];
    PairBody own = pair_body_at(feeler.owner, push.tick.substep);
    Aabb aabb = aabb_of_feature(feeler, push.tick.substep);
    uint skipped_owner = has_bits(material.options, SOFT_SELF_COLLISION) ? NONE : feeler.owner;
    uint near = 0u;
    for (uint link = root_link(soft_control.leaves); link != NONE && near <= CROWDED_FACES;) {
        TreeNode node = face_node_at(link);
        bool overlaps = aabbs_overlap(aabb.low, aabb.high, node.low, node.high)
            && (own.span > 0.0 || has_bits(node.content, NODE_MARKED));
        if (overlaps && has_bits(link, NODE_LEAF)) {
            uint face = node.content & NODE_INDEX;
            uint other = soft_faces[face].owner;
            PairBody of_other = pair_body_at(other, push.tick.substep);
            if (soft_bodies_pair(material, own, soft_materials[other], of_other, other == feeler.owner)) {
                near++;
                try_near_face(feeler, own, aabb, face);
            }
        } else if (overlaps && has_bits(node.content, NODE_SOLE)) {
            overlaps = face_aabbs[face_leaves[link].content & NODE_INDEX].body != skipped_owner;
        }
        link = next_link(link, node, overlaps);
    }
    return near > CROWDED_FACES;
}

void main() {
    if (item_index() >= push.feelers) {
        return;
    }
    uint owner = is_halted() ? NONE : feeler_owner(item_index(), push.feelers);
    uint count = 0u;
    if (owner != NONE && can_pair(soft_materials[owner]) && !search_faces(soft_feelers[item_index()])) {
        for (uint row = 0u; row < kept; row++) {
            if (ranks[row] < best_left_out) {
                soft_partners[pair_entry(count)] = soft_partners[pair_entry(row)];
                count++;
            }
        }
    }
    soft_pair_counts[item_index()] = count;
}
