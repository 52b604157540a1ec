// Changes that the user makes between steps, applied to a body as it then is.

const uint EDIT_DESCRIBE = 0u; // payload: Properties
const uint EDIT_SPAWN = 1u; // position, rotation, linear, angular; see spawn_body
const uint EDIT_REMOVE = 2u;
const uint EDIT_KIND = 3u;
const uint EDIT_POSITION = 4u;
const uint EDIT_ROTATION = 5u;
const uint EDIT_LINEAR_VELOCITY = 6u;
const uint EDIT_ANGULAR_VELOCITY = 7u;
const uint EDIT_FORCE = 8u; // force, torque
const uint EDIT_FORCE_AT = 9u; // force, point
const uint EDIT_IMPULSE = 10u; // linear, angular
const uint EDIT_IMPULSE_AT = 11u; // impulse, point
const uint EDIT_TARGET = 12u; // position, rotation
const uint EDIT_REFRESH = 13u;
const uint EDIT_WAKE = 14u;
// The rest replace a record in a table of their own.
const uint EDIT_COLLIDER = 15u; // payload: Collider; `words`: its traits
const uint EDIT_JOINT_FRAMES = 16u;
const uint EDIT_JOINT_SETTINGS = 17u;
const uint EDIT_JOINT_STATE = 18u; // no payload: it becomes a new joint's

struct Edit {
    uint slot;
    uint action;
    // For the actions that take one.
    uint kind;
    uint unused;
    uvec4 words;
    // Bits, not floats: a driver may flush an integer that it takes for a denormal.
    uvec4 payload[4];
};

// Every part of a body that an edit can change.
struct EditedBody {
    Pose pose;
    Velocity velocity;
    Properties properties;
    Load load;
    Identity identity;
};

vec4 operand(Edit edit, int index) { return uintBitsToFloat(edit.payload[index]); }

Collider edited_collider(Edit edit) {
    return Collider(
        operand(edit, 0).xyz, edit.payload[0].w, operand(edit, 1), operand(edit, 2).xyz, operand(edit, 2).w,
        edit.payload[3].x, operand(edit, 3).y, operand(edit, 3).z, edit.payload[3].w);
}

ColliderTraits edited_traits(Edit edit) { return ColliderTraits(edit.words.x, edit.words.y, edit.words.z, uintBitsToFloat(edit.words.w)); }

JointFrames edited_frames(Edit edit) {
    return JointFrames(operand(edit, 0).xyz, edit.payload[0].w, operand(edit, 1), operand(edit, 2).xyz, edit.payload[2].w, operand(edit, 3));
}

JointSettings edited_settings(Edit edit) {
    vec4 drive = operand(edit, 1);
    vec4 rest = operand(edit, 2);
    return JointSettings(
        edit.payload[0].x, edit.payload[0].y, operand(edit, 0).z, operand(edit, 0).w, drive.x, drive.y, drive.z, drive.w,
        rest.x, rest.y, rest.z, rest.w, edit.payload[3].x, edit.payload[3].y, edit.payload[3].z, 0u);
}

void spawn_body(inout EditedBody body, Edit edit) {
    body.pose = Pose(operand(edit, 0).xyz, edit.kind | STATUS_FRESH | STATUS_TELEPORTED, operand(edit, 1));
    body.velocity = velocity_of(operand(edit, 2).xyz, operand(edit, 3).xyz);
    body.identity = Identity(edit.payload[2].w, edit.payload[3].w, edit.payload[0].w, 0u);
}

void change_kind(inout EditedBody body, uint kind) {
    if (kind == KIND_FIXED) {
        body.velocity = velocity_of(vec3(0.0), vec3(0.0));
    }
    body.pose.status = kind | STATUS_FRESH | (body.pose.status & (STATUS_TELEPORTED | STATUS_RAN_AWAY | STATUS_ASLEEP | STATUS_ASIDE));
}

// A velocity that is set outright replaces whatever a target gave or would give.
void stop_guiding(inout EditedBody body) {
    if (has_bits(body.pose.status, STATUS_ARRIVED)) {
        body.velocity = velocity_of(vec3(0.0), vec3(0.0));
    }
    body.pose.status &= ~(STATUS_ARRIVED | STATUS_TARGETED);
}

void add_load(inout EditedBody body, vec3 force, vec3 torque) {
    if (has_bits(body.pose.status, STATUS_LOADED)) {
        force += body.load.wrench.force;
        torque += body.load.wrench.torque;
    }
    body.load.wrench = Wrench(finite_load(force), 0.0, finite_load(torque), 0.0);
    body.pose.status |= STATUS_LOADED;
}

void add_impulse(inout EditedBody body, vec3 linear, vec3 angular) {
    Mobility mobility = mobility_of(body.pose, body.properties);
    body.velocity = storable(velocity_of(
        body.velocity.linear + linear_response(mobility, linear),
        body.velocity.angular + angular_response(mobility, finite_load(angular))));
}

void apply_edit(inout EditedBody body, Edit edit) {
    uint action = edit.action;
    if (action == EDIT_POSITION && has_bits(body.pose.status, STATUS_ASIDE)) {
        body.pose.status ^= STATUS_ASIDE;
        body.pose.status |= STATUS_FRESH;
    }
    body.pose.status = disturbed(body.pose.status);
    vec4 first = operand(edit, 0);
    vec4 second = operand(edit, 1);
    if (action == EDIT_FORCE_AT || action == EDIT_IMPULSE_AT) {
        second.xyz = cross3(second.xyz - center_of_mass(body.pose, body.properties), first.xyz);
    }

    if (action == EDIT_DESCRIBE) {
        body.properties = Properties(
            first.xyz, first.w, second.xyz, second.w, operand(edit, 2), operand(edit, 3).x, operand(edit, 3).y,
            edit.payload[3].z, edit.payload[3].w);
    } else if (action == EDIT_SPAWN) {
        spawn_body(body, edit);
    } else if (action == EDIT_REMOVE) {
        body.pose = Pose(vec3(0.0), KIND_NONE, vec4(0.0));
        body.velocity = velocity_of(vec3(0.0), vec3(0.0));
    } else if (action == EDIT_KIND) {
        change_kind(body, edit.kind);
    } else if (action == EDIT_POSITION) {
        body.pose.position = first.xyz;
        body.pose.status |= STATUS_TELEPORTED;
    } else if (action == EDIT_ROTATION) {
        body.pose.rotation = first;
        body.pose.status |= STATUS_TELEPORTED;
    } else if (action == EDIT_LINEAR_VELOCITY) {
        stop_guiding(body);
        body.velocity.linear = first.xyz;
    } else if (action == EDIT_ANGULAR_VELOCITY) {
        stop_guiding(body);
        body.velocity.angular = first.xyz;
    } else if (action == EDIT_FORCE || action == EDIT_FORCE_AT) {
        add_load(body, first.xyz, second.xyz);
    } else if (action == EDIT_IMPULSE || action == EDIT_IMPULSE_AT) {
        add_impulse(body, first.xyz, second.xyz);
    } else if (action == EDIT_REFRESH) {
        body.pose.status |= STATUS_FRESH;
    } else if (action == EDIT_TARGET) {
        body.load.target = Pose(first.xyz, 0u, second);
        body.pose.status |= STATUS_TARGETED;
    }

    if (has_bits(body.pose.status, STATUS_ASIDE)) {
        body.velocity = velocity_of(vec3(0.0), vec3(0.0));
    } else if (kind_of(body.pose) == KIND_DYNAMIC) {
        uint locks = body.properties.locks;
        body.velocity = velocity_of(
            without_axes(body.velocity.linear, locks), without_axes(body.velocity.angular, locks >> 3u));
    }
}
