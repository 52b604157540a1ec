// A stable radix sort of a tree's keys, eight bits a pass: count, scan, scatter.
// Arguments: the tree, and the digit's lowest bit.

uint key_count() { return control.leaves[push.arguments.x]; }
uint digit_of(uvec2 item) { return (item.x >> push.arguments.y) & (DIGITS - 1u); }

// `digit_counts` has each digit's total, and then a row for each digit with a column for each tile.
uint count_index(uint digit, uint tile) { return DIGITS + digit * divide_up(key_count(), TILE_SIZE) + tile; }
