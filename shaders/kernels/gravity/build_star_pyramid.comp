// Fills a `level` of the pyramid of moments from the level below.
#define ARGUMENTS uint level;
#include "kernels/kernel.glsl"

void main() {
    uint stars = star_totals.stars;
    if (stars > FEW_STARS && item_index() < whole_cells(stars, push.level)) {
        star_pyramid[level_start(stars, push.level) + item_index()] = pyramid_cell_of(push.level, item_index(), stars);
    }
}
