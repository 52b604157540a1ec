// Sets the wake flag of each sleeper that a particle of a liquid or a grain may touch in this step.
#include "kernels/kernel.glsl"
#include "kernels/broad_phase/swept_search.glsl"
#include "kernels/matter/own.glsl"
#include "kernels/sleep/wake_flags.glsl"

void main() {
    if (!has_particle() || !steps_with(STEP_SLEEPING)) {
        return;
    }
    MatterPoint point = matter_points[item_index()];
    WallProbe probe = wall_probe_of(point, substance_at(point), push.tick.dt);
    SweptAabb swept = wall_aabb(probe);
    SweptSearch search = swept_search(COLLIDERS_MOVING, false);
    while (!is_over(search)) {
        uint slot = search_on(swept, search);
        uint body = slot != NONE ? sleeper_touched_by(probe, slot) : NONE;
        if (body != NONE) {
            flag_island(body);
        }
    }
}
