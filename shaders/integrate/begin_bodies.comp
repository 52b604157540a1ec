// Readies each body for the step, and integrates its velocity for the first substep.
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

    Mobility mobility = mobility_of(pose, properties);
    Drive drive = drive_of(push.tick, pose, properties, mobility, load, extra);
    Progress progress = no_progress(pose, properties);
    Velocity velocity = entry_velocity(push.tick, pose, velocities[slot], properties, load);
    velocity = coasted(push.tick, velocity, drive, progress, properties);

    begin_solver_body(slot, velocity, mobility);
    coasting_velocities[slot] = velocity;
    drives[slot] = drive;
    progresses[slot] = progress;
    BodyColours colours;
    colours.taken = kind_of(pose) == KIND_DYNAMIC ? 0u : NONE;
    body_colours[slot] = colours;
}
