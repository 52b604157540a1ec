// The plans of a world that tracks what is active; see `shared/device/activity.glsl`.

ContactCounts sum_of_counts(ContactCounts a, ContactCounts b) {
    return ContactCounts(a.pairs + b.pairs, a.points + b.points, a.manifolds + b.manifolds);
}

bool has_room_for(ContactCounts counts) {
    return counts.pairs <= sizes.pair_capacity && counts.points <= sizes.point_capacity
        && counts.manifolds <= sizes.manifold_capacity;
}

// Once the active colliders are listed. The sleeping set is compacted if it is mostly gaps, or if it could not take
// every pair that is kept.
void plan_active_colliders() {
    plan_items(DISPATCH_ACTIVE_COLLIDERS, control.active_colliders);
    if (push.place == 0u) {
        return;
    }
    uint lingered = min(control.lingered + control.leaves[COLLIDERS_MOVING], 1u << 30u);
    control.lingered = push.stale >= STALE_BOTH ? 0u : lingered;
    SleepingCounts sleeping = control.sleeping;
    bool compacts = sleeping.ends.pairs > 2u * sleeping.held.pairs
        || !has_room_for(sum_of_counts(sleeping.ends, control.report.kept));
    control.compacts = uint(compacts);
    plan_items(DISPATCH_SLEEPING_PAIRS, compacts || control.has_activated != 0u ? sleeping.ends.pairs : 0u);
}

// Once the active bodies are listed.
void plan_active_bodies() {
    plan_items(DISPATCH_ACTIVE_BODIES, control.active_bodies);
    uint contacts = control.report.kept.points + control.report.kept.manifolds;
    bool has_woken = control.has_woken != 0u;
    plan_items(DISPATCH_WOKEN, has_woken ? max(max(sizes.collider_slots, sizes.joint_slots), contacts) : 0u);
    plan_items(DISPATCH_SLEEPING_PAIRS, has_woken ? control.sleeping.ends.pairs : 0u);
}

// What the host is told of the colliders that are fixed or asleep.
uint activity_advice() {
    if (sizes.tracks_activity == 0u) {
        return control.sleeping_colliders + control.leaves[COLLIDERS_FIXED] >= sizes.many_idle ? MANY_IDLE : 0u;
    }
    // By then, lingering has cost as much as building the fixed BVH would.
    return control.lingered > sizes.collider_slots ? MANY_LINGERING : 0u;
}
