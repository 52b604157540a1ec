// Has a sleeping island wake in this step. `island` is its bodies' entry in `islands`.
void set_wake_flag(uint island) {
    relaxed_store(wake_flags[island - 1u], control.attempt);
    relaxed_store(control.has_wake_flags, 1u);
}

// Sets the wake flag of a body's island, if the body is dynamic and asleep.
void flag_island(uint body) {
    uint island = islands[body];
    if (island != 0u && body_type_of(poses[body]) == BODY_DYNAMIC) {
        set_wake_flag(island);
    }
}
