// Finding a collider's new pairs with a mesh's triangles.

#include "broad_phase/new_pair.glsl"

// Lists those from `first` to `end`, as far as the budget goes, and returns where it got to.
uint list_triangles(uint a, uint b, uint first, uint end, uint budget) {
    Properties unused;
    uint shape = colliders[b].shape;
    Sweep now = region_in(placements[b], next_bounds[a]);
    Sweep before = region_in(place(colliders[b], previous_poses[colliders[b].body], unused), collider_bounds[a]);
    bool known = was_pair(a, b);
    uint index = first;
    while (find_triangle(now, shape, index, end, budget)) {
        index++;
        if (!(known && meets_triangle(before, shape, index - 1u)) && !list_pair(a, b, index)) {
            return end;
        }
    }
    return index;
}
