// Whether a pair of the last step is one of this step.

bool survives(Pair pair) {
    uint changed = changes[pair.a] | changes[pair.b];
    return changed == BOUNDS_KEPT || (changed == BOUNDS_MOVED && is_pair(next_bounds[pair.a], next_bounds[pair.b]));
}
