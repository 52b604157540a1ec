// What the kernels of liquids and grains share. Each invocation has the particle of its `item_index`.

bool has_particle() { return item_index() < matter_totals.particles; }

// The index of the particle's entry in a row of a list.
uint list_entry(uint row) { return row * matter_totals.particles + item_index(); }

Substance substance_at(MatterPoint point) { return substances[system_slot_of(point)]; }
FinePace own_pace() { return fine_pace_of(push.tick, media[0]); }
uint bucket_bits() { return bucket_bits_for(matter_totals.particles); }

struct MatterCounts {
    // Those with which the particle is a pair of a liquid, and those with which it is a pair of grains.
    uint neighbours;
    uint contacts;
    uint walls;
};

// Each has a byte. A count that does not fit is far too many to list.
uint packed_counts(MatterCounts counts) {
    return min_word(counts.neighbours, 0xFFu) | min_word(counts.contacts, 0xFFu) << 8u | counts.walls << 16u;
}

MatterCounts own_counts() {
    uint bytes = matter_counts[item_index()];
    return MatterCounts(bytes & 0xFFu, (bytes >> 8u) & 0xFFu, bytes >> 16u);
}
