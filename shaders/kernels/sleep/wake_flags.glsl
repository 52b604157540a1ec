// Sets the wake flag of a sleeping dynamic body's island, which then wakes in this step.
void flag_island(uint body) {
    uint island = islands[body];
    if (island != 0u && relaxed_load(body_colours[body].taken) != NONE) {
        relaxed_store(wake_flags[island - 1u], control.attempt);
    }
}
