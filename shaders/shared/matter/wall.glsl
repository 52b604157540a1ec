// How matter meets colliders: through a few planes, its walls, which it keeps for a substep.
//
// A wall stands for liquid that fills the half space behind it, and pushes back with the particle's own pressure. To a
// grain it is another contact. Either is also held off at a least distance, so that nothing leaks.

#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/grain.glsl"
#include "shared/matter/liquid.glsl"
#include "shared/matter/matter.glsl"

struct MatterWall {
    // The nearest point of the surface at the substep's start.
    vec3 point;
    // How much of the wall's half space nearer walls have not taken already.
    float weight;
    vec3 normal;
    // The particle's mass over the body's effective mass there.
    float give;
    // The body, if it is awake, or NONE.
    uint body;
    float friction;
    // What a grip knows the wall by.
    uint identity;
    uint unused;
};

// How a wall moves in a fine step. All zeros for one that has no body.
struct WallMotion {
    vec3 velocity;
    // How far it has come along its normal by the fine step's end.
    float advance;
    // In the fine step before.
    vec3 last_velocity;
    // The wall's `give`, with the body's mass shared among all that touches it.
    float yielding;
    // The share of a liquid's push that a light body is spared. It takes that much less room too, or it could compress
    // the liquid for nothing.
    float softening;
    // 1 in a substep's first fine step, if the body is softened less because it is held. It may have been free until
    // now, and then takes more room at once.
    float swelling;
    float unused_0;
    float unused_1;
};

WallMotion wall_motion_of(MatterWall wall, FinePace pace) {
    WallMotion motion;
    if (wall.body != NONE) {
        BodyProxy proxy = proxies[wall.body];
        vec3 arm = wall.point - proxy.center;
        motion.velocity = at_arm(coming_velocity(proxy), arm);
        motion.last_velocity = at_arm(proxy.velocity, arm);
        motion.advance = dot3(at_arm(proxy.moved, arm) + motion.velocity * pace.span, wall.normal);
        motion.yielding = wall.give * touches_of(proxy) * mass_share_of(proxy);
        if (LIQUID_WALL_STIFFNESS * motion.yielding > 1.0) {
            motion.softening = 1.0 - exact_inverse_sqrt(LIQUID_WALL_STIFFNESS * motion.yielding);
        }
        bool is_first = max_component(abs(proxy.moved.linear) + abs(proxy.moved.angular)) == 0.0;
        bool is_light = LIQUID_WALL_STIFFNESS * wall.give * touches_of(proxy) > 1.0;
        motion.swelling = is_first && is_light && proxy.is_held != 0u ? 1.0 : 0.0;
    }
    return motion;
}

float wall_distance(MatterPoint point, MatterWall wall, WallMotion motion) {
    return dot3(point.position - wall.point, wall.normal) - motion.advance;
}

// The share of the kernel that lies beyond a plane at `z` spacings, and minus its derivative. Over the plane the kernel
// sums to 2 pi times the integral of q W(q) from z on, which is the second, and the first is the integral of that.
vec2 kernel_beyond(float z) {
    float u = clamped(2.0 - z, 0.0, 2.0);
    float t = clamped(1.0 - z, 0.0, 1.0);
    float u4 = (u * u) * (u * u);
    float t4 = (t * t) * (t * t);
    return vec2(
        u4 * u * (0.05 - u * (1.0 / 60.0)) - t4 * t * (0.1 - t * (1.0 / 15.0)),
        u4 * (0.25 - 0.1 * u) - t4 * (0.5 - 0.4 * t));
}

vec2 wall_share(MatterPoint point, Substance own, MatterWall wall, WallMotion motion) {
    float weight = wall.weight * (1.0 - motion.softening);
    return kernel_beyond(wall_distance(point, wall, motion) * own.inverse_spacing + WALL_SETBACK) * weight;
}

// The share of a liquid's kernel that a wall leaves. That of several walls is the product.
float wall_opening(MatterPoint point, Substance own, MatterWall wall, WallMotion motion) {
    return 1.0 - wall_share(point, own, wall, motion).x;
}

vec3 wall_on_liquid(
    MatterPoint point, MatterRecord record, Substance own, MatterWall wall, WallMotion motion, FinePace pace
) {
    vec2 share = wall_share(point, own, wall, motion);
    float per_density = own.volume * own.inverse_mass;
    float slope = share.y * own.inverse_spacing * (record.opening * unguarded_reciprocal(1.0 - share.x));
    float push = point.bulk * per_density * slope * pace.span;

    // Viscous drag as if the liquid stuck to the wall, and turbulent drag. A smooth wall has less of both.
    vec3 slip = flattened(point.velocity - motion.velocity, wall.normal);
    float viscous = 2.0 * viscosity_of(own.viscosity, pace) * per_density * own.inverse_spacing;
    float rate = (viscous + SKIN_FRICTION * rough_sqrt(squared_length(slip))) * own.inverse_spacing;
    float wetting = exact_min(2.0 * wall.friction, 1.0) * exact_min(2.0 * share.y, 1.0) * (1.0 - motion.softening);
    return wall.normal * push - slip * (exact_min(rate * pace.span, MOST_WALL_DRAG) * wetting);
}

// The change of a particle's velocity by a wall's pressure or contact. `stretch` is a grain's grip on the wall.
vec3 wall_push(
    inout vec3 stretch, MatterPoint point, MatterRecord record, Substance own, MatterWall wall, WallMotion motion,
    FinePace pace
) {
    vec3 change = vec3(0.0);
    if (is_grain(point)) {
        // One that was born inside a collider is put out by `hold_off`, and must not be thrown.
        float overlap = -point.bulk - exact_max(wall_distance(point, wall, motion), GRAIN_CLEARANCE * own.spacing);
        vec3 velocity = point.velocity - motion.velocity;
        vec3 moved = (point.velocity - record.kick) - motion.last_velocity;
        change = contact_change(stretch, wall.normal, overlap, velocity, moved, wall.friction, pace);
        if (GRAIN_WALL_STIFFNESS * motion.yielding > 1.0) {
            change *= reciprocal(GRAIN_WALL_STIFFNESS * motion.yielding);
        }
    } else {
        change = wall_on_liquid(point, record, own, wall, motion, pace);
    }
    return change;
}

float wall_intrusion(MatterPoint point, Substance own, MatterWall wall, WallMotion motion) {
    float clearance = is_grain(point) ? GRAIN_CLEARANCE : LIQUID_CLEARANCE;
    return exact_max(clearance * own.spacing - wall_distance(point, wall, motion), 0.0);
}

// Stops the approach of a particle that is too near a wall, and returns the change of its velocity. It is moved out by
// its share of the way, the rest being the body's, and always as far as the surface.
vec3 hold_off(inout MatterPoint point, Substance own, MatterWall wall, WallMotion motion, FinePace pace) {
    float intrusion = wall_intrusion(point, own, wall, motion);
    vec3 change = vec3(0.0);
    if (intrusion > 0.0) {
        float share = reciprocal(1.0 + motion.yielding);
        float approach = dot3(motion.velocity - point.velocity, wall.normal);
        change = wall.normal * (clamped(approach, 0.0, intrusion * pace.inverse_span) * share);
        point.velocity += change;
        float sunk = 2.0 * WALL_FLATNESS * own.spacing - wall_distance(point, wall, motion);
        point.position += wall.normal * exact_max(intrusion * share, sunk);
    }
    return change;
}

// Walls that do not give have the last word, so that a body cannot press matter through the floor.
void hold_off_again(inout MatterPoint point, Substance own, MatterWall wall, WallMotion motion) {
    float intrusion = wall_intrusion(point, own, wall, motion);
    point.position += wall.normal * (wall.give == 0.0 ? intrusion : 0.0);
}

// Whether a change of a particle's velocity by a wall reaches a body.
bool pushes_body(MatterWall wall, vec3 change) { return wall.give > 0.0 && squared_length(change) > TINY * TINY; }

Velocity wall_reaction(MatterWall wall, float mass, vec3 change) {
    return proxy_response(wall.body, wall.point - proxies[wall.body].center, change * -mass);
}
