// A ray's way through both of the broad phase's trees. The includer says what `is_target`.
#include "broad_phase/nodes.glsl"

// Each node costs one of `budget`, and the search stops short if that runs out.
RayHit trace(Ray ray, bool one_way, inout uint budget) {
    RayHit best = no_hit(ray);
    Sweep sweep = ray_sweep(ray.origin, ray.direction, ray.reach);
    for (uint turn = 0u; turn < 2u; turn++) {
        bool fixed_tree = turn == 0u;
        uint link = root_link(fixed_tree);
        while (link != NONE && budget != 0u) {
            budget -= 1u;
            uint slot = descend(sweep, fixed_tree, link);
            if (slot != NONE && ray_sees(ray, placements[slot].body, collider_traits[slot]) && is_target(ray, slot)) {
                try_ray(best, ray, slot, placements[slot], one_way, budget);
                sweep = ray_sweep(ray.origin, ray.direction, best.distance);
            }
        }
    }
    return best;
}
