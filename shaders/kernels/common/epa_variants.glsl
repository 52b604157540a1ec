// Two variants of a kernel, for work that seldom needs EPA. Most waves would have an item that does, and EPA needs
// scratch memory. So the variant without it lists those items, for the variant with it. Include this first.

layout(constant_id = 1) const bool WITH_EPA = false;

// Once set, the invocation's result is void.
bool needs_epa = false;

#define RUN_EPA(call) if (WITH_EPA) { call; } else { needs_epa = true; }
