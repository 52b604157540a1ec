// The islands, as a union-find forest. A parent that is out of date is still an ancestor.

uint root_of(uint body) {
    uint node = body;
    while (node != NONE && parents[node] != node) {
        node = parents[node];
    }
    return node;
}
