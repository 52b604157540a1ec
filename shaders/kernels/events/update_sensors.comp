// Tests each sensor's pair that has an awake or edited body, and emits a raw event if its overlap has begun or ended.
#include "kernels/kernel.glsl"
#include "kernels/events/emit.glsl"

bool was_awake(uint slot) { return is_awake_or_edited(previous_poses[colliders[slot].body]); }

void main() {
    uint index = item_index();
    if (index >= control.report.kept.pairs) {
        return;
    }
    Pair pair = pairs[index];
    if (!is_sensing(pair) || !(was_awake(pair.a) || was_awake(pair.b))) {
        return;
    }
    RawEvent event;
    if (update_sensor(push.tick, pair, event)) {
        pairs[index] = pair;
        emit_event(event);
    }
}
