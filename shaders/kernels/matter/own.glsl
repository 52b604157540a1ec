// What the kernels of liquids and grains share. Each invocation has the particle of its `item_index`.

bool has_particle() { return item_index() < matter_totals.particles; }

// The index of the particle's entry in a row of a list.
uint list_entry(uint row) { return row * matter_totals.particles + item_index(); }

Substance substance_at(MatterPoint point) { return substances[system_slot_of(point)]; }
FinePace own_pace() { return fine_pace_of(push.tick, media[0]); }
uint bucket_bits() { return bucket_bits_for(matter_totals.particles); }
