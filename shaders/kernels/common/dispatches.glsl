// Indirect dispatches: each is a VkDispatchIndirectCommand, padded to four words.

uvec4 dispatch_of_groups(uint groups) {
    return uvec4(min(groups, GROUPS_PER_ROW), max(divide_up(groups, GROUPS_PER_ROW), 1u), 1u, 0u);
}

uvec4 dispatch_of_items(uint items) { return dispatch_of_groups(divide_up(items, GROUP_SIZE)); }

uvec4 sort_dispatch(SortDispatch which, uint items) {
    uint tiles = divide_up(items, TILE_SIZE);
    uint scanners = tiles > TILES_FOR_GROUP_SCAN ? DIGITS : min(tiles, 1u) * (DIGITS / GROUP_SIZE);
    if (which == SORT_ITEMS) {
        return dispatch_of_items(items);
    }
    return dispatch_of_groups(which == SORT_TILES ? tiles : scanners);
}

uvec4 tree_dispatch(uint which, uint leaf_count) {
    if (which < DISPATCHES_PER_SORT) {
        return sort_dispatch(which, leaf_count);
    } else if (which == TREE_MORTON_FRAME) {
        return dispatch_of_groups(min(leaf_count, 1u));
    } else if (which == TREE_LEAVES) {
        return dispatch_of_groups(level_size(leaf_count, LEVELS_WITH_LEAVES));
    }
    return dispatch_of_items(level_size(leaf_count, which - TREE_PYRAMID + LEVELS_WITH_LEAVES + 1u));
}
