// A linear BVH (Karras, 2012), traversed without a stack through escape links.
// The first argument of each kernel that includes this is the tree.

uint leaf_count() { return control.leaves[push.arguments.x]; }

uint member(uint index) {
    return members[push.arguments.x == TREE_MOVING ? index : push.sizes.collider_slots - 1u - index];
}

// The leading bits that two sorted keys share, ties broken by position; -1 past either end.
int common_prefix(int i, int j) {
    if (j < 0 || j >= int(leaf_count())) {
        return -1;
    }
    uint difference = sort_source[i].x ^ sort_source[j].x;
    return difference != 0u ? 31 - findMSB(difference) : 63 - findMSB(uint(i ^ j));
}

// The largest node that starts right after leaf `last`.
uint node_after(int last) {
    int next = last + 1;
    if (next == int(leaf_count())) {
        return NONE;
    }
    return common_prefix(next, next + 1) > common_prefix(next, last) ? uint(next) : uint(next) | NODE_LEAF;
}

// Level 0 is the leaves, and a cell of each level above covers PYRAMID_FAN cells below.
uint level_size(uint level) { return divide_up(leaf_count(), 1u << (4u * level)); }

uint level_start(uint level) {
    uint start = 0u;
    for (uint below = 1u; below < level; below++) {
        start += level_size(below);
    }
    return start;
}

Node empty_node() { return Node(vec3(HUGE), 0u, vec3(-HUGE), NONE); }

void enclose(inout Node node, Node part) {
    node.low = lesser3(node.low, part.low);
    node.high = greater3(node.high, part.high);
    node.content |= part.content & NODE_MOVED;
}
