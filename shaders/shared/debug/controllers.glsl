// The debug lines of wheels and characters.

#include "shared/controllers/controller.glsl"
#include "shared/controllers/wheel.glsl"
#include "shared/debug/shapes.glsl"
#include "shared/debug/stroke.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/tables/scene.glsl"

const uint WHEEL_STROKES = 6u;
const uint CHARACTER_STROKES = 13u;
// A character's arrow shows how far it means to walk in this many seconds.
const float WALK_PREVIEW = 0.25;

bool is_controller_shown(uint slot, ControllerType kind) {
    if (controllers[slot].kind != kind) {
        return false;
    }
    return is_shown(poses[controllers[slot].body]);
}

// The normal of a controller's ground. It goes back with the body, when that is drawn between two steps.
Stroke ground_stroke(DebugView view, uint slot) {
    uint body = controllers[slot].body;
    Ground ground = controller_states[slot].ground;
    if (ground.collider == 0u) {
        return no_stroke();
    }
    vec3 point = ground.point + (drawn_pose(view, body).position - poses[body].position);
    return straight(point, point + ground.normal * (2.0 * view.marker), INK_RED);
}

// Two rims, the axle, a spoke, the suspension's travel and the ground's normal.
Stroke wheel_stroke(DebugView view, uint slot, uint index) {
    if (!is_controller_shown(slot, CONTROLLER_WHEEL)) {
        return no_stroke();
    }
    WheelSettings wheel = controllers[slot].wheel;
    ControllerState state = controller_states[slot];
    Pose chassis = drawn_pose(view, controllers[slot].body);
    vec3 center = point_on_body(chassis, wheel_center(wheel, state.wheel));
    Axes axes = axes_of(compose(chassis.rotation, wheel_rotation(state.wheel)));
    axes = scaled_axes(axes, vec3(wheel.radius, wheel.half_width, wheel.radius));
    uint colour = state.ground.collider != 0u ? INK_GREEN : INK_WHITE;
    if (index < 2u) {
        return circle(center + (index == 0u ? axes.y : -axes.y), axes.x, axes.z, colour);
    }
    if (index < 4u) {
        return straight(center - (index == 2u ? axes.y : vec3(0.0)), center + (index == 2u ? axes.y : axes.x), colour);
    }
    if (index == 4u) {
        vec3 lowest = wheel.anchor - vec3(0.0, wheel.travel, 0.0);
        return straight(point_on_body(chassis, wheel.anchor), point_on_body(chassis, lowest), INK_YELLOW);
    }
    return ground_stroke(view, slot);
}

// Its capsule, a ring at the height of the steps that it climbs, the way that it means to walk, and its ground's
// normal.
Stroke character_stroke(DebugView view, uint slot, uint index) {
    if (!is_controller_shown(slot, CONTROLLER_CHARACTER)) {
        return no_stroke();
    }
    CharacterSettings character = controllers[slot].character;
    CharacterState state = controller_states[slot].character;
    WorldCollider capsule = drawn_collider(view, character.collider);
    if (index < 10u) {
        return round_stroke(capsule, index, state.footing == FOOTING_AIRBORNE ? INK_WHITE : INK_GREEN);
    }
    if (index == 10u) {
        Axes axes = axes_of(capsule.rotation);
        vec3 center = capsule.position + axes.y * (character.step_height - (capsule.half_extents.y + capsule.radius));
        return circle(center, axes.x * capsule.radius, axes.z * capsule.radius, INK_YELLOW);
    }
    if (index == 11u) {
        vec3 walk = controller_inputs[slot].character.walk;
        return straight(capsule.position, capsule.position + walk * WALK_PREVIEW, INK_BLUE);
    }
    return ground_stroke(view, slot);
}
