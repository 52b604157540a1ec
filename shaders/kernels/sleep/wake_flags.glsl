// Sets the wake flag of a sleeping dynamic body's island, which then wakes in this step.
void flag_island(uint body) {
    uint island = islands[body];
    if (island != 0u && body_colours[body].taken != NONE) {
        wake_flags[island - 1u] = control.attempt;
    }
}
