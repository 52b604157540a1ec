// Lock-free union: hangs the lower-ranking root under the other, and tries again if it has ceased to be a root.
void unite(uint a, uint b) {
    uvec2 roots = uvec2(a, b);
    bool united = false;
    while (!united) {
        roots = uvec2(island_root(roots.x), island_root(roots.y));
        roots = outranks(roots.x, roots.y) ? roots : roots.yx;
        united = roots.x == roots.y;
        if (!united) {
            uint parent = atomicCompSwap(island_parents[roots.y], roots.y, roots.x);
            united = parent == roots.y;
            roots.y = parent;
        }
    }
}

// Joins a dynamic body's island to another body's; see `island_links`.
void link_bodies(uint own, uint other, bool other_is_dynamic, bool keeps_moving) {
    uvec2 links = island_links(own, other, other_is_dynamic, keeps_moving);
    for (uint i = 0u; i < 2u; i++) {
        if (links[i] != own) {
            unite(own, links[i]);
        }
    }
}
