// Wakes each body whose island has had its alarm, and integrates velocities for the first substep.
// Argument: the number of slots that `wrenches` covers.
#include "kernel.glsl"
#include "integrate/solver_body.glsl"

void main() {
    uint slot = item_index();
    if (slot >= push.sizes.body_slots) {
        return;
    }
    Pose pose = poses[slot];
    Properties properties = body_properties[slot];
    Load load;
    if (has_bits(pose.status, STATUS_LOADED | STATUS_TARGETED)) {
        load = loads[slot];
    }
    Wrench extra;
    if (slot < push.arguments.x) {
        extra = wrenches[slot];
    }

    uint island = islands[slot];
    bool wakes = island != 0u && (alarms[island - 1u] == control.attempt || steps_with(STEP_WAKES_ALL));
    if (wakes || feels(pose, extra)) {
        pose.status = disturbed(pose.status);
        poses[slot].status = pose.status;
        islands[slot] = 0u;
    }
    if (has_bits(pose.status, STATUS_ASLEEP)) {
        body_colours[slot].taken = NONE;
        travels[slot] = velocity_of(vec3(0.0), vec3(0.0));
    }
    Mobility mobility = mobility_of(pose, properties);
    Drive drive = drive_of(push.tick, pose, properties, mobility, load, extra);
    Progress progress = no_progress(pose, properties);
    Velocity velocity = entry_velocity(push.tick, pose, velocities[slot], properties, load);
    velocity = coasted(push.tick, velocity, drive, progress, properties);

    begin_solver_body(slot, velocity, mobility);
    coasting_velocities[slot] = velocity;
    drives[slot] = drive;
    progresses[slot] = progress;
}
