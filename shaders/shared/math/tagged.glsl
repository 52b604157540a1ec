// A small enum and an index in one word. The index may be up to 2^29 - 1.

const uint TAG_BITS = 3u;

uint tagged(uint tag, uint index) { return index << TAG_BITS | tag; }
uint tag_of(uint word) { return word & ((1u << TAG_BITS) - 1u); }
uint index_of(uint word) { return word >> TAG_BITS; }
