// What the kernels of soft bodies share. An owner is NONE for a record that is past the `count` in use, or left over.

uint node_owner(uint node, uint count) {
    uint owner = node < count ? soft_nodes[node].owner : NONE;
    return owner < sizes.soft_body_slots && is_in_span(node, soft_layouts[owner].nodes) ? owner : NONE;
}

uint patch_owner(uint patch_index, uint count) {
    uint owner = patch_index < count ? soft_patches[patch_index].owner : NONE;
    return owner < sizes.soft_body_slots && is_in_span(patch_index, soft_layouts[owner].patches) ? owner : NONE;
}

uint face_owner(uint face, uint count) {
    uint owner = face < count ? soft_faces[face].owner : NONE;
    return owner < sizes.soft_body_slots && is_in_span(face, soft_layouts[owner].faces) ? owner : NONE;
}

uint feeler_owner(uint feeler, uint count) {
    uint owner = feeler < count ? soft_feelers[feeler].owner : NONE;
    return owner < sizes.soft_body_slots && is_in_span(feeler, soft_layouts[owner].feelers) ? owner : NONE;
}

bool is_stepped(uint owner) { return owner != NONE && soft_works[owner].is_awake != 0u; }

FourNodes moves_at(uvec4 nodes) {
    return FourNodes(soft_moves[nodes.x], soft_moves[nodes.y], soft_moves[nodes.z], soft_moves[nodes.w]);
}

FourNodes befores_at(uvec4 nodes) {
    return FourNodes(soft_befores[nodes.x], soft_befores[nodes.y], soft_befores[nodes.z], soft_befores[nodes.w]);
}

FourNodes places_at(uvec4 nodes) {
    return FourNodes(
        soft_motions[nodes.x].place, soft_motions[nodes.y].place, soft_motions[nodes.z].place,
        soft_motions[nodes.w].place);
}

// A feature's nodes in the tables.
uvec3 nodes_of(SoftFeature feature) { return feature.nodes + soft_layouts[feature.owner].nodes.first; }

SoftProbe probe_of_face(SoftFeature face, float span) {
    uvec3 nodes = nodes_of(face);
    float radius = soft_radius(soft_materials[face.owner]);
    return face_probe(soft_motions[nodes.x], soft_motions[nodes.y], soft_motions[nodes.z], radius, span);
}

PairBody pair_body_at(uint slot, float span) {
    return pair_body_of(soft_layouts[slot], soft_materials[slot], soft_states[slot], span);
}

Aabb aabb_of_feature(SoftFeature feature, float span) {
    uvec3 nodes = nodes_of(feature);
    return feature_aabb(
        soft_motions[nodes.x], soft_motions[nodes.y], soft_motions[nodes.z], pair_body_at(feature.owner, span),
        feature.owner);
}

TreeNode face_node_at(uint link) {
    return has_bits(link, NODE_LEAF) ? face_leaves[link & NODE_INDEX] : face_branches[link & NODE_INDEX];
}

// Where a node's or a face's contact lies in `soft_contacts`, of so many nodes and faces.
uint contact_entry(bool of_face, uint index, uint row, uint nodes, uint faces) {
    return of_face ? MAX_WALLS * nodes + row * faces + index : row * nodes + index;
}

// The held node before this held one on its rope, if the two have a link, and else NONE.
uint linked_node(uint node, uint owner, SoftPace pace) {
    uint holder = soft_tethers[node].holders.x;
    uint earlier = soft_layouts[owner].nodes.first + holder - 1u;
    bool has_link = holder != 0u && missing_stretch(soft_layouts[owner], soft_materials[owner], pace) > 0.0
        && is_link(soft_anchors[earlier], soft_anchors[node]);
    return has_link ? earlier : NONE;
}
