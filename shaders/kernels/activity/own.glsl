// An invocation's body or collider, in a dispatch over those that are active, or NONE.

uint active_body_count() { return sizes.tracks_activity == 0u ? sizes.body_slots : control.active_bodies; }
uint active_body(uint index) { return sizes.tracks_activity == 0u ? index : active_bodies[index]; }

uint own_body() { return item_index() < active_body_count() ? active_body(item_index()) : NONE; }

uint own_collider() {
    uint index = item_index();
    if (sizes.tracks_activity == 0u) {
        return index < sizes.collider_slots ? index : NONE;
    }
    return index < control.active_colliders ? active_colliders[index] : NONE;
}
