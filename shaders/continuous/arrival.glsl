// What the sweeps made of one of the next pairs.
uint arrival_at(uint index, Pair pair) {
    return has_bits(activities[pair.a] | activities[pair.b], SWIFT) && !is_sensing(pair) ? arrivals[index] : NO_ARRIVAL;
}

Placed placed_on_arrival(uint slot, uint arrival) {
    Placed placed = placements[slot];
    if (arrival != NO_ARRIVAL) {
        placed = placed_at(placed, courses[slot], arrival_time(arrival));
    }
    return placed;
}
