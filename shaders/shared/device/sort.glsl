// The device's stable radix sort of 32-bit keys, each with a 32-bit value. Any kind may use it.

#include "shared/declare.glsl"
#include "shared/device/workgroups.glsl"

// Items that one workgroup sorts.
const uint TILE_SIZE = 1024u;
const uint DIGITS = 256u;

// The indirect dispatches of one sort, which lie together in this order.
#define SortDispatch ENUM
const SortDispatch SORT_ITEMS = 0u;
const SortDispatch SORT_TILES = 1u;
const SortDispatch SORT_DIGITS = 2u;
const uint DISPATCHES_PER_SORT = 3u;

// With more tiles than this, a whole workgroup scans each digit's counts.
const uint TILES_FOR_GROUP_SCAN = 32u;

// The keys and values, before and after. All sorts share these, one after another.
TABLE(uvec2, sort_items, PER_SORT_ITEM, SCRATCH)
TABLE(uvec2, sort_spare, PER_SORT_ITEM, SCRATCH)
TABLE(uint, digit_counts, PER_DIGIT_COUNT, SCRATCH)

// The buffer in which an earlier kernel has left the number of items, and the one for indirect dispatches.
EXTERNAL(uint, item_counts)
EXTERNAL(uvec4, planned_dispatches)
// One pass's input and output: the two tables above, in turn.
EXTERNAL(uvec2, sort_source)
EXTERNAL(uvec2, sort_target)
