// Has a body's island woken in this step, if it is a sleeper that can be pushed.
void alarm(uint body) {
    uint island = islands[body];
    if (island != 0u && body_colours[body].taken != NONE) {
        alarms[island - 1u] = control.attempt;
    }
}
