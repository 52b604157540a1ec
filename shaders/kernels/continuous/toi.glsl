// The time of impact of the pair at this index among the next pairs, or NO_TOI.
uint toi_at(uint index, Pair pair) { return is_fast_pair(pair) ? times_of_impact[index] : NO_TOI; }

// Whether a pair's contact of the last step goes on. One that is made at a time of impact starts afresh.
bool keeps_contact(Pair pair, uint toi) { return has_contact(pair) && toi == NO_TOI; }
