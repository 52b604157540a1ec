// Gives a face its AABB for the BVH, over the next `span` seconds. `owner` is NONE for one that is to have none.
void bound_face(uint face, uint owner, float span, bool is_marked) {
    Aabb aabb = Aabb(vec3(0.0), NONE, vec3(0.0), BODY_NONE);
    if (owner != NONE && can_pair(soft_materials[owner])) {
        aabb = aabb_of_feature(soft_faces[face], span);
    }
    face_aabbs[face] = aabb;
    face_marks[face] = aabb.kind != BODY_NONE && is_marked ? 1u : 0u;
}
