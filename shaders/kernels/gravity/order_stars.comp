// Copies the stars into their sorted order, with their whole keys.
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index < star_totals.stars) {
        Star star = numbered_stars[sort_items[index].y];
        uint extent = star_totals.extent;
        sorted_stars[index] = star;
        star_keys[index] = uvec4(sort_items[index].x, star_key(star, extent, 1u), star_key(star, extent, 0u), index);
    }
}
