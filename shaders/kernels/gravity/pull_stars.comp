// Finds each star's pull, by its group's walk of the tree. A group's stars are neighbours, so they read the same nodes.
#include "kernels/kernel.glsl"

void add_stars(inout vec3 pull, uint first, uint count, vec3 position, float softening_squared) {
    for (uint star = first; star < first + count; star++) {
        pull += pull_of_star(sorted_stars[star], position, softening_squared);
    }
}

vec3 walk(vec3 position, float softening_squared) {
    uvec2 group = star_groups[item_index()];
    vec3 low = position;
    vec3 high = position;
    for (uint star = group.x; star < group.x + group.y; star++) {
        low = exact_min3(low, sorted_stars[star].position);
        high = exact_max3(high, sorted_stars[star].position);
    }
    // Two sums, so that the CPU can take each without a branch.
    vec3 of_nodes = vec3(0.0);
    vec3 of_stars = vec3(0.0);
    uint terms = 0u;
    uint link = star_totals.first_node;
    while (link != 2u * star_totals.stars - 1u) {
        StarNode node = star_nodes[link];
        link = 2u * (node.first + node.count) - 1u;
        if (!opens_node(node, low, high, terms)) {
            of_nodes += pull_of_node(node, position, softening_squared);
        } else if (node.count > LEAF_STARS) {
            link = node.link;
        } else {
            add_stars(of_stars, node.first, node.count, position, softening_squared);
            terms += node.count;
        }
        terms += 1u;
    }
    return of_nodes + of_stars;
}

void main() {
    if (item_index() >= star_totals.stars) {
        return;
    }
    uint number = sort_items[item_index()].y;
    vec3 position = sorted_stars[item_index()].position;
    float softening_squared = squared_softening(cosmoses[0].softening, star_totals.extent);
    vec3 pull = vec3(0.0);
    if (star_totals.stars <= FEW_STARS) {
        add_stars(pull, 0u, star_totals.stars, position, softening_squared);
    } else {
        pull = walk(position, softening_squared);
    }
    star_pulls[number] = vec4(pull, 0.0);
}
