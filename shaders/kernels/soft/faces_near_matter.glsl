// A particle's walk over the faces whose AABBs it may reach.

// Moves `link` past the next face that overlaps the box and meets matter, and returns that face, or NONE at the end.
uint next_face_in(Aabb aabb, inout uint link) {
    uint face = NONE;
    while (link != NONE && face == NONE) {
        TreeNode node = face_node_at(link);
        bool overlaps = aabbs_overlap(aabb.low, aabb.high, node.low, node.high);
        if (overlaps && has_bits(link, NODE_LEAF)) {
            uint found = node.content & NODE_INDEX;
            face = has_partners(soft_materials[soft_faces[found].owner]) ? found : NONE;
        }
        link = next_link(link, node, overlaps);
    }
    return face;
}
