// Adds to each body what its crowded contacts have just done to its shares.
#include "kernel.glsl"
#include "resolve/crowd.glsl"

void main() {
    if (item_index() < control.crowded_bodies) {
        merge_shares(crowded_bodies[item_index()]);
    }
}
