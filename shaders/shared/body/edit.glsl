// Edits whose result depends on the body as it then is. All other edits overwrite whole records of a table.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"

// What a BodyEdit does, with the meaning of its `first` and `second`.
#define EditAction ENUM
const EditAction EDIT_WAKE = 0u;
// Replaces the body's Properties.
const EditAction EDIT_PROPERTIES = 1u;
const EditAction EDIT_SPAWN = 2u; // position, rotation
const EditAction EDIT_REMOVE = 3u;
const EditAction EDIT_BODY_TYPE = 4u;
const EditAction EDIT_POSITION = 5u; // position
const EditAction EDIT_ROTATION = 6u; // rotation
const EditAction EDIT_LINEAR_VELOCITY = 7u; // velocity, 1 on each axis that keeps its own instead
const EditAction EDIT_ANGULAR_VELOCITY = 8u; // velocity
const EditAction EDIT_FORCE = 9u; // force, torque
const EditAction EDIT_FORCE_AT = 10u; // force, point
const EditAction EDIT_IMPULSE = 11u; // linear, angular
const EditAction EDIT_IMPULSE_AT = 12u; // impulse, point
const EditAction EDIT_TARGET = 13u; // position and seconds, rotation
// Has the body's pairs dropped and found again.
const EditAction EDIT_REFRESH = 14u;
const EditAction EDIT_IMPULSE_AT_LOCAL = 15u; // impulse, point in the body's frame
const EditAction EDIT_ENABLE = 16u;
const EditAction EDIT_DISABLE = 17u;
// Says whether the body's entry in `constant_loads` applies.
const EditAction EDIT_PROPEL = 18u; // 1 if it does

struct BodyEdit {
    uint slot;
    EditAction action;
    // For EDIT_SPAWN and EDIT_BODY_TYPE.
    BodyType body_type;
    // For EDIT_PROPERTIES, an index into `edited_properties`.
    uint properties;
    vec4 first;
    vec4 second;
};

// Every part of a body that a BodyEdit reads or changes.
struct EditedBody {
    Pose pose;
    Velocity velocity;
    Properties properties;
    Load load;
};

EXTERNAL(Properties, edited_properties)

void change_body_type(inout EditedBody body, BodyType body_type) {
    if (body_type == BODY_FIXED) {
        body.velocity = no_velocity();
    }
    Status kept = body.pose.status
        & (STATUS_TELEPORTED | STATUS_RAN_AWAY | STATUS_ASLEEP | STATUS_ASIDE | STATUS_DISABLED | STATUS_PROPELLED);
    body.pose.status = body_type | STATUS_FRESH | kept;
}

void set_properties(inout EditedBody body, Properties properties) {
    Properties old = body.properties;
    vec3 change = abs(properties.local_center - old.local_center) + abs(properties.inertia - old.inertia);
    bool weighs_alike = properties.mass == old.mass && properties.locks == old.locks
        && max_component(change) + sum_of(abs(properties.inertia_frame - old.inertia_frame)) == 0.0;
    body.pose.status |= !weighs_alike && is_awake_dynamic(body.pose) ? STATUS_REWEIGHED : 0u;
    body.properties = properties;
}

// Cancels a body's target and any velocity left from the last one, since a velocity that is set outright replaces both.
void drop_target(inout EditedBody body) {
    if (has_bits(body.pose.status, STATUS_REACHED_TARGET)) {
        body.velocity = no_velocity();
    }
    body.pose.status &= ~(STATUS_REACHED_TARGET | STATUS_TARGETED);
}

void add_load(inout EditedBody body, vec3 force, vec3 torque) {
    if (has_bits(body.pose.status, STATUS_LOADED)) {
        force += body.load.wrench.force;
        torque += body.load.wrench.torque;
    }
    body.load.wrench = Wrench(sanitized_load(force), 0.0, sanitized_load(torque), 0.0);
    body.pose.status |= STATUS_LOADED;
}

void add_impulse(inout EditedBody body, vec3 linear, vec3 angular) {
    // A disabled body counts as asleep, but keeps a velocity.
    Pose awake = Pose(body.pose.position, body.pose.status & ~STATUS_ASLEEP, body.pose.rotation);
    InverseMasses inverse_masses = inverse_masses_of(awake, body.properties, 0.0);
    body.velocity = sanitized_velocity(velocity_of(
        body.velocity.linear + linear_response(inverse_masses, linear),
        body.velocity.angular + angular_response(inverse_masses, sanitized_load(angular))));
}

// Wakes a body, and gives it an impulse at its centre of mass.
void strike(inout EditedBody body, vec3 impulse) {
    body.pose.status = disturbed(body.pose.status);
    add_impulse(body, impulse, vec3(0.0));
}

// Applies one edit. Any edit wakes the body, unless it is set aside: a new position brings back one that ran away, and
// EDIT_ENABLE one that is disabled.
void apply_edit(inout EditedBody body, BodyEdit edit) {
    EditAction action = edit.action;
    EditAction return_action = has_bits(body.pose.status, STATUS_DISABLED) ? EDIT_ENABLE : EDIT_POSITION;
    if (action == return_action && has_bits(body.pose.status, STATUS_ASIDE)) {
        body.pose.status = (body.pose.status & ~(STATUS_ASIDE | STATUS_DISABLED)) | STATUS_FRESH;
    }
    body.pose.status = disturbed(body.pose.status);
    vec4 first = edit.first;
    vec4 second = edit.second;
    if (action == EDIT_FORCE_AT || action == EDIT_IMPULSE_AT) {
        // The point of application becomes a moment about the centre of mass.
        second.xyz = cross3(second.xyz - center_of_mass(body.pose, body.properties), first.xyz);
    } else if (action == EDIT_IMPULSE_AT_LOCAL) {
        second.xyz = cross3(rotate(body.pose.rotation, second.xyz - body.properties.local_center), first.xyz);
    }

    if (action == EDIT_PROPERTIES) {
        set_properties(body, edited_properties[edit.properties]);
    } else if (action == EDIT_SPAWN) {
        body.pose = Pose(first.xyz, edit.body_type | STATUS_FRESH | STATUS_TELEPORTED, second);
        body.velocity = no_velocity();
    } else if (action == EDIT_REMOVE) {
        body.pose = Pose(vec3(0.0), BODY_NONE, vec4(0.0));
        body.velocity = no_velocity();
    } else if (action == EDIT_BODY_TYPE) {
        change_body_type(body, edit.body_type);
    } else if (action == EDIT_POSITION) {
        body.pose.position = first.xyz;
        body.pose.status |= STATUS_TELEPORTED;
    } else if (action == EDIT_ROTATION) {
        body.pose.rotation = first;
        body.pose.status |= STATUS_TELEPORTED;
    } else if (action == EDIT_LINEAR_VELOCITY) {
        drop_target(body);
        body.velocity.linear = first.xyz + body.velocity.linear * second.xyz;
    } else if (action == EDIT_ANGULAR_VELOCITY) {
        drop_target(body);
        body.velocity.angular = first.xyz;
    } else if (action == EDIT_FORCE || action == EDIT_FORCE_AT) {
        add_load(body, first.xyz, second.xyz);
    } else if (action == EDIT_IMPULSE || action == EDIT_IMPULSE_AT || action == EDIT_IMPULSE_AT_LOCAL) {
        add_impulse(body, first.xyz, second.xyz);
    } else if (action == EDIT_REFRESH) {
        body.pose.status |= STATUS_FRESH;
    } else if (action == EDIT_TARGET) {
        body.load.target = Target(first.xyz, first.w, second);
        body.pose.status |= STATUS_TARGETED;
    } else if (action == EDIT_DISABLE) {
        drop_target(body);
        body.pose.status |= STATUS_DISABLED | STATUS_ASIDE | STATUS_ASLEEP | STATUS_FRESH;
    } else if (action == EDIT_PROPEL) {
        body.pose.status = (body.pose.status & ~STATUS_PROPELLED) | (first.x > 0.0 ? STATUS_PROPELLED : 0u);
    }
    if ((body.pose.status & (STATUS_ASIDE | STATUS_DISABLED)) == STATUS_ASIDE) {
        body.velocity = no_velocity();
    } else if (body_type_of(body.pose) == BODY_DYNAMIC) {
        uint locks = body.properties.locks;
        body.velocity = velocity_of(
            without_axes(body.velocity.linear, locks), without_axes(body.velocity.angular, locks >> 3u));
    }
}
