// Gives a star its number, and widens the extent for it.
void number_star(uint number, Star star) {
    numbered_stars[number] = star;
    if (star.charge > 0.0 && extent_of(star) > relaxed_load(star_totals.extent)) {
        atomicMax(star_totals.extent, extent_of(star));
    }
}
