// Builds the nodes on either side of each split between two sorted stars, unless that lies within a leaf.
//
// Each side extends as far as keys share more bits with its star than the two do with each other. So no split depends
// on another, as in Tero Karras's "Maximizing Parallelism in the Construction of BVHs, Octrees, and k-d Trees" (2012).
#include "kernels/kernel.glsl"

// The number of leading bits that two sorted keys share; -1 if `j` is past either end.
int common_prefix(int i, int j) {
    if (j < 0 || j >= int(star_totals.stars)) {
        return -1;
    }
    uvec4 difference = star_keys[i] ^ star_keys[j];
    ivec4 prefixes = ivec4(31, 63, 95, 127) - findMSB(difference);
    int low_prefix = difference.z != 0u ? prefixes.z : prefixes.w;
    return difference.x != 0u ? prefixes.x : difference.y != 0u ? prefixes.y : low_prefix;
}

#include "kernels/common/tree/run_length.glsl"

void build_node(uint index, int first, int last, bool may_be_group) {
    uint count = uint(last - first) + 1u;
    StarNode node = star_node_of(uint(first), count, star_totals.stars, cosmoses[0], star_totals.extent);
    if (count > LEAF_STARS) {
        node.link = 2u * uint(first + run_length(first, 1, common_prefix(first, last)));
    }
    star_nodes[index] = node;
    for (int star = first; star <= last && may_be_group && count <= GROUP_STARS; star++) {
        star_groups[star] = uvec2(first, count);
    }
}

void main() {
    if (star_totals.stars <= FEW_STARS || item_index() + 1u >= star_totals.stars) {
        return;
    }
    int split = int(item_index());
    int prefix = common_prefix(split, split + 1);
    int first = split - run_length(split, -1, prefix);
    int last = split + 1 + run_length(split + 1, 1, prefix);
    uint count = uint(last - first) + 1u;
    for (int side = 0; side < 2 && count > LEAF_STARS; side++) {
        ivec2 range = side == 0 ? ivec2(first, split) : ivec2(split + 1, last);
        build_node(uint(2 * split + side), range.x, range.y, count > GROUP_STARS);
    }
    if (count == star_totals.stars) {
        star_totals.first_node = 2u * item_index();
    }
}
