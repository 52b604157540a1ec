// The device's linear BVH (Karras, 2012) over any AABBs. Any kind may declare the three tables for one.
//
// It is traversed without a stack, through escape links. A branch takes its box from a pyramid of unions, in
// which level 0 is the leaves and a cell of each level above covers PYRAMID_FAN cells below.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/device/sort.glsl"
#include "shared/device/workgroups.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"

const uint PYRAMID_FAN = 16u;
const uint PYRAMID_LEVELS = 6u;

// A link is an index, with NODE_LEAF if it is among the leaves.
const uint NODE_MARKED = 0x80000000u;
const uint NODE_LEAF = 0x40000000u;
const uint NODE_SOLE = 0x20000000u;
const uint NODE_INDEX = 0x1FFFFFFFu;

// A leaf, a branch, or a cell of the pyramid.
struct TreeNode {
    vec3 low;
    // A leaf's item or a link to a branch's first child, with NODE_MARKED if any item below is marked. A branch has
    // NODE_SOLE if the AABBs of all its items have one `body`, and so that of the leaf with the branch's own index.
    uint content;
    vec3 high;
    // Where a traversal goes on after this node's subtree, or NONE. A cell of the pyramid has instead the `body` that
    // all its items share, or NONE.
    uint escape;
};

uint root_link(uint leaf_count) { return leaf_count == 0u ? NONE : leaf_count == 1u ? NODE_LEAF : 0u; }

uint first_child(TreeNode branch) { return branch.content & (NODE_LEAF | NODE_INDEX); }

// Where a traversal goes from the node at `link`: into it if the query overlaps a branch, and else past it.
uint next_link(uint link, TreeNode node, bool overlaps) {
    return overlaps && !has_bits(link, NODE_LEAF) ? first_child(node) : node.escape;
}

uint level_size(uint leaf_count, uint level) { return divide_up(leaf_count, 1u << (4u * level)); }

// Where a level above the leaves starts in the pyramid's table.
uint level_start(uint leaf_count, uint level) {
    uint start = 0u;
    for (uint below = 1u; below < level; below++) {
        start += level_size(leaf_count, below);
    }
    return start;
}

// The indirect dispatches of one tree lie together: its sort's, then these.
#define TreeDispatch ENUM
const TreeDispatch TREE_MORTON_FRAME = DISPATCHES_PER_SORT;
const TreeDispatch TREE_LEAVES = TREE_MORTON_FRAME + 1u;
// One for each level above those that are built with the leaves.
const TreeDispatch TREE_PYRAMID = TREE_LEAVES + 1u;
const uint LEVELS_WITH_LEAVES = 2u;
const uint DISPATCHES_PER_TREE = TREE_PYRAMID + PYRAMID_LEVELS - LEVELS_WITH_LEAVES;

const uint SAMPLES = 128u;

// A map from world coordinates to the cube that Morton codes divide, piecewise linear on each axis.
struct MortonFrame {
    float knots[3u * SAMPLES];
    float images[3u * SAMPLES];
    float longest_gap;
    float scale;
    float usual_size;
};

SINGLE(MortonFrame, morton_frame, SCRATCH)

// What a tree is built from: a list of items, and by item, its box and whether it is marked. A box of the kind
// BODY_NONE overlaps nothing.
EXTERNAL(uint, tree_items)
EXTERNAL(Aabb, item_aabbs)
EXTERNAL(uint, item_marks)
// The tree that is being built or searched, and its items' keys and numbers in the order of its leaves.
EXTERNAL(uvec2, leaf_order)
EXTERNAL(TreeNode, leaves)
EXTERNAL(TreeNode, branches)
EXTERNAL(TreeNode, pyramid)
