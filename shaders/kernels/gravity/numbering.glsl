// Gives a star its number, and widens the extent for it.
void number_star(uint number, Star star, float softening) {
    numbered_stars[number] = star;
    star_pulls[number] = vec4(vec3(0.0), softening);
    if (star.charge > 0.0 && extent_of(star) > relaxed_load(star_totals.extent)) {
        atomicMax(star_totals.extent, extent_of(star));
    }
}
