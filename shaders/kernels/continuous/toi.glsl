// The time of impact of the pair at this index among the next pairs, or NO_TOI.
uint toi_at(uint index, Pair pair) { return is_fast_pair(pair) ? times_of_impact[index] : NO_TOI; }
