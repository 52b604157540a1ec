// Tells a constraint's bodies which row, if any, has its colour.
void note_row(uvec2 bodies, uint colour, uint row) {
    for (uint side = 0u; side < 2u; side++) {
        if (colour < COLOURS && is_pushable(bodies[side])) {
            body_colours[bodies[side]].rows[colour] = row;
        }
    }
}
