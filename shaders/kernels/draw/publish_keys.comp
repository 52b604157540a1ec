// One `pass` of listing the first `colliders` slots by their draw keys, of which `keys` have a place. Those of disabled
// bodies are left out.

#define ARGUMENTS KeyPass pass; uint colliders; uint keys;
#include "kernels/kernel.glsl"

// NONE for a collider that is in no list.
uint key_of_collider(uint slot) {
    uint key = slot < push.colliders ? collider_materials[slot].draw_key - 1u : NONE;
    return key < push.keys && !has_bits(poses[colliders[slot].body].status, STATUS_DISABLED) ? key : NONE;
}

void main() {
    uint index = item_index();
    uint key = push.pass != KEYS_PLACE ? key_of_collider(index) : index < push.keys ? index : NONE;
    if (key == NONE) {
        return;
    }
    if (push.pass == KEYS_PLACE) {
        uint count = relaxed_load(key_cursors[key]);
        uint first = atomicAdd(key_cursors[push.keys], count);
        relaxed_store(key_cursors[key], first);
        drawn_keys[key].instance_count = count;
        drawn_keys[key].first_entry = first;
    } else {
        uint place = atomicAdd(key_cursors[key], 1u);
        if (push.pass == KEYS_FILL) {
            key_entries[place] = index;
        }
    }
}
