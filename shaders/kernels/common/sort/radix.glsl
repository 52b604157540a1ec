// One pass of the radix sort takes eight bits of the keys, from `push.shift` up: count, scan, scatter.

uint key_count() { return item_counts[push.count_word]; }
uint tile_count() { return divide_up(key_count(), TILE_SIZE); }
uint digit_of(uvec2 item) { return (item.x >> push.shift) & (DIGITS - 1u); }

// An index in `digit_counts`, which has each digit's total, and then for each digit a count for each tile.
uint count_index(uint digit, uint tile) { return DIGITS + digit * tile_count() + tile; }
