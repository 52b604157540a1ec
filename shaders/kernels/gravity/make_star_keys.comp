// Readies the stars for a sort by one `word` of their keys. After the first, `sort_items` has them in order so far.
// They go back there, or `to_spare`.
#define ARGUMENTS uint word; bool to_spare;
#include "kernels/kernel.glsl"

void main() {
    uint index = item_index();
    if (index >= star_totals.numbers) {
        return;
    }
    uint number = push.word == 0u ? index : sort_items[index].y;
    uvec2 item = uvec2(star_key(numbered_stars[number], star_totals.extent, push.word), number);
    if (push.to_spare) {
        sort_spare[index] = item;
    } else {
        sort_items[index] = item;
    }
}
