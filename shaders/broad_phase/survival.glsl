// Whether a pair of the last step is one of this step.

bool survives(Pair pair) {
    uint changed = changes[pair.a] | changes[pair.b];
    if (changed != BOUNDS_MOVED || !is_pair(next_bounds[pair.a], next_bounds[pair.b])) {
        return changed == BOUNDS_KEPT;
    }
    return push.sizes.geometry_rows == 0u || keeps_triangle(placements[pair.b], next_bounds[pair.a], pair.axis);
}
