// The first pass of a fine step: finds the pressure and the surface tension of each particle of a liquid.
#include "kernels/kernel.glsl"
#include "kernels/matter/search.glsl"

vec3 find_tension(MatterPoint point, Substance own, MatterCounts counts, FinePace pace) {
    uvec3 sum = uvec3(0u);
    FOR_EACH_NEIGHBOUR(counts.neighbours, sum += gradient_by(point, own, matter_points[other], pace));
    for (uint row = 0u; row < counts.walls; row++) {
        MatterWall wall = wall_lists[list_entry(row)];
        sum += gradient_by_wall(point, own, wall, wall_motion_of(wall, pace));
    }
    return tension_of(sum, own, pace);
}

void main() {
    if (!has_particle()) {
        return;
    }
    MatterPoint point = matter_points[item_index()];
    if (!is_grain(point)) {
        Substance own = substance_at(point);
        MatterCounts counts = own_counts();
        uint filling = filling_by(own, own, 0.0);
        FOR_EACH_NEIGHBOUR(counts.neighbours, {
            MatterPoint neighbour = matter_points[other];
            Substance substance = substance_at(neighbour);
            filling += filling_by(own, substance, spacings_in(point.position - neighbour.position, own, substance));
        });
        float opening = 1.0;
        float swelling = 0.0;
        for (uint row = 0u; row < counts.walls; row++) {
            MatterWall wall = wall_lists[list_entry(row)];
            WallMotion motion = wall_motion_of(wall, own_pace());
            opening *= wall_opening(point, own, wall, motion);
            swelling = exact_max(swelling, motion.swelling);
        }
        MatterRecord record = matter_records[item_index()];
        press(point, record, own, filling, opening, swelling, own_pace());
        matter_records[item_index()].excess = record.excess;
        matter_records[item_index()].opening = record.opening;
        if (has_tension(own)) {
            tensions[item_index()] = vec4(find_tension(point, own, counts, own_pace()), 0.0);
        }
    }
    pressed_points[item_index()] = point;
}
