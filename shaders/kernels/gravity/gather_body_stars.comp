// Makes a star of each dynamic body, and wakes it.
#include "kernels/kernel.glsl"
#include "kernels/common/append.glsl"
#include "kernels/gravity/numbering.glsl"
#include "kernels/sleep/wake_flags.glsl"

void main() {
    uint slot = item_index();
    uint number = star_totals.particles + slot;
    Star star;
    if (number < star_totals.numbers) {
        star = body_star(push.tick, cosmoses[0], poses[slot], body_properties[slot], velocities[slot]);
        number_star(number, star);
    }
    if (star.charge > 0.0) {
        flag_island(slot);
    }
    uint place;
    APPEND(star_totals.stars, uint(star.charge > 0.0), place);
}
