// What a grain remembers of a partner, among `count` of its grips.
vec3 remembered_stretch(uint first_grip, uint count, uint partner) {
    vec3 stretch = vec3(0.0);
    for (uint grip = first_grip; grip < first_grip + count; grip++) {
        if (grips[grip].partner == partner) {
            stretch += grips[grip].stretch;
        }
    }
    return stretch;
}
