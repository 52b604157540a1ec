// The second pass of a fine step: neighbours and walls push each particle, and it pushes their bodies. After a
// substep's last fine step grains remember their grips, and after any other the next is predicted.
#define ARGUMENTS bool is_last;
#include "kernels/kernel.glsl"
#include "kernels/common/velocity_sums.glsl"
#include "kernels/matter/search.glsl"

uvec3 sum_contacts(MatterPoint point, Substance own, uint count, FinePace pace) {
    uvec3 sum = uvec3(0u);
    bool is_listed = count <= GRAIN_CONTACTS;
    GridSearch search;
    if (!is_listed) {
        search = grid_search();
    }
    for (uint row = 0u; row < count || !is_listed; row++) {
        Grip grip = is_listed ? contact_lists[list_entry(row)] : Grip(vec3(0.0), next_of_kind(search, true));
        if (grip.partner == NONE) {
            break;
        }
        MatterPoint other = pressed_points[grip.partner];
        sum += grain_impulse(grip.stretch, point, own, other, substance_at(other), pace);
        if (is_listed) {
            contact_lists[list_entry(row)].stretch = grip.stretch;
        }
    }
    return sum;
}

uvec3 sum_tension(MatterPoint point, Substance own, uint count, FinePace pace) {
    uvec3 sum = uvec3(0u);
    vec3 tension = tensions[item_index()].xyz;
    FOR_EACH_NEIGHBOUR(count, {
        MatterPoint neighbour = pressed_points[other];
        if (neighbour.tag == point.tag) {
            sum += tension_impulse(point, tension, own, neighbour, tensions[other].xyz, pace);
        }
    });
    return sum;
}

void push_body(MatterWall wall, Substance own, vec3 change) {
    if (pushes_body(wall, change)) {
        add_change(wall.body, wall_reaction(wall, own.mass, change));
    }
}

vec3 sum_walls(MatterPoint point, MatterRecord record, Substance own, uint count, FinePace pace) {
    vec3 sum = vec3(0.0);
    for (uint row = 0u; row < count; row++) {
        MatterWall wall = wall_lists[list_entry(row)];
        vec3 stretch = is_grain(point) ? contact_lists[list_entry(GRAIN_CONTACTS + row)].stretch : vec3(0.0);
        vec3 change = wall_push(stretch, point, record, own, wall, wall_motion_of(wall, pace), pace);
        if (is_grain(point)) {
            contact_lists[list_entry(GRAIN_CONTACTS + row)].stretch = stretch;
        }
        push_body(wall, own, change);
        sum += change;
    }
    return sum;
}

void keep_out_of_walls(inout MatterPoint point, Substance own, uint count, FinePace pace) {
    for (uint row = 0u; row < count; row++) {
        MatterWall wall = wall_lists[list_entry(row)];
        push_body(wall, own, hold_off(point, own, wall, wall_motion_of(wall, pace), pace));
    }
    for (uint row = 0u; row < count; row++) {
        MatterWall wall = wall_lists[list_entry(row)];
        hold_off_again(point, own, wall, wall_motion_of(wall, pace));
    }
}

void remember_grips(uint first_grip, MatterCounts counts) {
    for (uint row = 0u; row < GRIPS_PER_GRAIN; row++) {
        Grip grip = Grip(vec3(0.0), 0u);
        if (row < counts.contacts && counts.contacts <= GRAIN_CONTACTS) {
            grip = contact_lists[list_entry(row)];
            grip.partner = matter_records[grip.partner].identity;
        } else if (row >= GRAIN_CONTACTS && row < GRAIN_CONTACTS + counts.walls) {
            grip = contact_lists[list_entry(row)];
        }
        grips[first_grip + row] = grip;
    }
}

void main() {
    if (!has_particle()) {
        return;
    }
    MatterPoint point = pressed_points[item_index()];
    MatterRecord record = matter_records[item_index()];
    MatterCounts counts = own_counts();
    Substance own = substance_at(point);
    FinePace pace = own_pace();
    uvec3 sum = sum_contacts(point, own, counts.contacts, pace);
    FOR_EACH_NEIGHBOUR(counts.neighbours, {
        MatterPoint neighbour = pressed_points[other];
        Substance substance = substance_at(neighbour);
        sum += liquid_impulse(liquid_pair(point, own, neighbour, substance, pace), own, substance, pace);
    });
    if (has_tension(own)) {
        sum += sum_tension(point, own, counts.neighbours, pace);
    }
    correct_matter(point, change_by_units(sum, own, pace) + sum_walls(point, record, own, counts.walls, pace), pace);
    keep_out_of_walls(point, own, counts.walls, pace);
    end_fine_step(point);
    if (!push.is_last) {
        predict_matter(point, record, pace);
    } else if (is_grain(point)) {
        remember_grips(first_grip_of(particle_systems[system_slot_of(point)], record), counts);
    }
    matter_points[item_index()] = point;
}
