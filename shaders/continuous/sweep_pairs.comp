// Finds when each swift pair meets.
#include "kernel.glsl"

void main() {
    uint index = item_index();
    if (index >= control.report.wanted.pairs) {
        return;
    }
    Pair pair = next_pairs[index];
    if (has_bits(activities[pair.a] | activities[pair.b], SWIFT) && !is_sensing(pair)) {
        arrivals[index] = arrival_between(placements[pair.a], courses[pair.a], placements[pair.b], courses[pair.b], pair.axis);
    }
}
