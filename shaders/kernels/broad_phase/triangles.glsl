// Finding a collider's new pairs with a mesh's triangles.
#include "kernels/broad_phase/new_pair.glsl"

// Lists the new pairs with the triangles from index `pair.axis` to `end`, as far as the budget of BVH nodes goes, and
// returns the index that it got to.
uint list_triangles(Pair pair, uint end, uint budget) {
    TriangleSearch search = begin_triangle_search(pair);
    while (find_new_triangle(search, end, budget)) {
        if (!list_pair(search.found)) {
            return end;
        }
    }
    return search.found.axis;
}
