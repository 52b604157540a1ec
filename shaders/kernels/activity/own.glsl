// An invocation's body or collider, in a dispatch over those that are active, or NONE.

uint own_body() {
    uint index = item_index();
    if (sizes.tracks_activity == 0u) {
        return index < sizes.body_slots ? index : NONE;
    }
    return index < control.active_bodies ? active_bodies[index] : NONE;
}

uint own_collider() {
    uint index = item_index();
    if (sizes.tracks_activity == 0u) {
        return index < sizes.collider_slots ? index : NONE;
    }
    return index < control.active_colliders ? active_colliders[index] : NONE;
}
