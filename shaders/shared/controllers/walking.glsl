// A character's velocity for a step.
//
// A character is a dynamic capsule that cannot turn and has no friction, so the solver gives it its weight, its
// collisions and its events. Before the solver, its level velocity is set outright, and is turned aside by the walls
// that it would walk into. Afterwards `footing.glsl` lifts it onto steps, and keeps it on its ground.

#include "shared/body/body.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/controllers/ground.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/controllers/probe_collider.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/step/step.glsl"
#include "shared/tables/scene.glsl"
#include "shared/tables/step.glsl"

// What a character has met on its way.
#define Encounters FLAGS
// Anything that it would overlap.
const Encounters MET_ANY = 1u;
// Something that it may be able to step onto.
const Encounters MET_STEP = 2u;
// Walls that leave it no way down.
const Encounters MET_WEDGE = 4u;
// A step whose edge is at the capsule's side.
const Encounters MET_RISER = 8u;
// A dynamic body, such as another character.
const Encounters MET_DYNAMIC = 16u;

// A character's part in one step. Vectors are in world space, and the level ones are at right angles to `up`.
struct CharacterMotion {
    vec3 start;
    Footing footing;
    vec3 up;
    // The height above `start` of the highest step that it can take.
    float step_limit;
    // Its velocity before the step, and that of its ground.
    vec3 before;
    float mass;
    vec3 carried;
    // The dynamic body that it stands on, or NONE.
    uint ground_body;
    // Level: the velocity that it has, and that it would have if it could take every step in its way.
    vec3 level;
    Encounters met;
    vec3 wish;
    // It moves along `up` at `rise`, plus its level velocity along `slope`.
    float rise;
    vec3 slope;
    // What gravity and loads add to `rise` by the middle of the step.
    float fall;
    // What is left of the speed at which it has landed.
    vec3 landing;
    float half_height;
    // What its feet take, in each substep, of the velocity that gravity and loads add.
    vec3 held;
    // That which it is to have.
    float wanted_half_height;
    // The part of `level` that a dynamic body will take from it. It gains that evenly over the step, as from a force.
    vec3 push;
    uint jumps;
    vec3 drift;
    // Not zero if it is asked to walk.
    uint walks;
    // From its ground's centre of mass to its feet.
    vec3 arm;
    // Not zero if `carried` is a forecast of just where `ground_body` takes it.
    uint rides;
    // The greatest speeds of anything that it has met: level, and upward.
    vec2 fastest_met;
    float unused_0;
    float unused_1;
};

bool is_standing(Footing footing) { return footing >= FOOTING_PERCHED; }

vec3 velocity_at_level(CharacterMotion motion, vec3 level) {
    return level + motion.up * (motion.rise + dot3(motion.slope, level));
}

// Whether a collider is another character's, or is made like one: a smooth capsule that cannot turn. Its speed would add
// to a character's own, so it neither carries nor throws one.
bool is_walker(uint slot) {
    return colliders[slot].shape == SHAPE_CAPSULE && colliders[slot].friction == 0.0
        && (body_properties[colliders[slot].body].locks & LOCK_ROTATION) == LOCK_ROTATION;
}

// The velocity that takes a point to where a body will have carried it by the end of the step.
vec3 carrying_velocity(Step tick, uint body, vec3 point) {
    Pose pose = poses[body];
    if (!is_awake(pose)) {
        return vec3(0.0);
    }
    Load load;
    if (has_bits(pose.status, STATUS_TARGETED)) {
        load = loads[body];
    }
    Velocity velocity = entry_velocity(tick, pose, velocities[body], body_properties[body], load);
    vec3 arm = point - center_of_mass(pose, body_properties[body]);
    vec4 turn = rotation_by(flush_to_zero3(velocity.angular * tick.dt, TINY));
    vec3 twice = 2.0 * cross3(turn.xyz, arm);
    return velocity.linear + (turn.w * twice + cross3(turn.xyz, twice)) * reciprocal(tick.dt);
}

// Has a character stand on a ground with this normal. `kick` is what gravity and loads add in a substep.
void stand_on(inout CharacterMotion motion, vec3 normal, vec3 kick) {
    bool is_perched = motion.footing == FOOTING_PERCHED;
    vec3 level = flattened(motion.carried, motion.up);
    motion.slope = is_perched ? vec3(0.0) : flattened(normal, motion.up) * -reciprocal(dot3(normal, motion.up));
    motion.rise = dot3(motion.carried, motion.up) - dot3(motion.slope, level);
    motion.fall = 0.0;
    motion.wish += level;
    motion.held = is_perched ? kick : flattened(kick, normal);
    if (motion.footing == FOOTING_LANDED) {
        motion.landing = normal * exact_min(dot3(motion.before - motion.carried, normal), 0.0);
    }
}

// What a character would do if nothing were in its way. `coasting` is its velocity after one substep of gravity and
// loads.
CharacterMotion aim_character(Step tick, uint slot, vec3 coasting, uint collider_slots) {
    Controller controller = controllers[slot];
    CharacterInput asked = controller_inputs[slot].character;
    CharacterState state = controller_states[slot].character;
    Ground ground = controller_states[slot].ground;
    Pose pose = poses[controller.body];
    vec3 up = flush_to_zero3(axes_of(pose.rotation).y, TINY);

    CharacterMotion motion;
    motion.start = pose.position;
    motion.up = up;
    motion.before = velocities[controller.body].linear;
    motion.mass = body_properties[controller.body].mass;
    motion.half_height = state.half_height;
    motion.wanted_half_height = asked.half_height;
    motion.jumps = asked.jumps;
    motion.ground_body = NONE;

    bool is_moved = max_component(abs(pose.position - state.position)) > 0.0;
    vec3 knock = motion.before - state.velocity;
    bool is_knocked = squared_length(knock) > LEAST_KNOCK * LEAST_KNOCK;
    float skid = state.footing != FOOTING_AIRBORNE ? SKID_DECELERATION * tick.dt : 0.0;
    motion.drift = shortened(state.drift, exact_max(length3(state.drift) - skid, 0.0));
    if (is_knocked) {
        motion.drift = flattened(is_moved ? motion.before : motion.drift + knock, up);
    }

    uint under = is_moved ? NONE : ground_body(ground, collider_slots);
    float floor_height = -(state.half_height + colliders[controller.character.collider].radius);
    bool is_fastened = false;
    if (under != NONE) {
        motion.footing = state.footing;
        motion.carried = carrying_velocity(tick, under, pose.position - up * state.half_height)
            + flattened(belt_velocity(ground.collider - 1u), ground.normal);
        bool is_head = is_walker(ground.collider - 1u);
        is_fastened = !is_head && !has_bits(collider_filters[ground.collider - 1u].flags, COLLIDER_SURFACE);
        motion.carried = is_head ? up * dot3(motion.carried, up) : motion.carried;
        floor_height = dot3(ground.point - pose.position + motion.carried * tick.dt, up);
    }
    motion.step_limit = floor_height + controller.character.step_height + STEP_TOLERANCE;

    vec3 kick = coasting - motion.before;
    bool jumps = asked.jumps != state.jumps && asked.jump_speed > 0.0 && motion.footing != FOOTING_AIRBORNE;
    motion.rise = jumps ? dot3(motion.carried, up) + asked.jump_speed : dot3(motion.before, up);
    motion.fall = dot3(kick, up) * (0.5 * (tick.dt * tick.inverse_substep + 1.0));
    if (jumps || dot3(kick, up) > 0.0 || dot3(knock, up) > LEAST_KNOCK) {
        motion.drift += flattened(motion.carried, up);
        motion.footing = FOOTING_AIRBORNE;
    }

    vec3 walk = flattened(asked.walk, up);
    motion.walks = squared_length(walk) > TINY ? 1u : 0u;
    motion.wish = walk + flattened(motion.drift, up);
    if (is_standing(motion.footing)) {
        stand_on(motion, ground.normal, kick);
        motion.ground_body = is_awake_dynamic(poses[under]) ? under : NONE;
        motion.rides = is_fastened && motion.ground_body != NONE ? 1u : 0u;
        motion.arm = ground.point - center_of_mass(poses[under], body_properties[under]);
    }
    motion.level = motion.wish;
    return motion;
}

// A character's capsule, as a probe of no type yet.
Probe capsule_probe(uint slot, CharacterMotion motion) {
    Controller controller = controllers[slot];
    Collider collider = colliders[controller.character.collider];
    ColliderFilter filtering = collider_filters[controller.character.collider];
    return Probe(
        PROBE_NONE, motion.start, poses[controller.body].rotation, SHAPE_CAPSULE, vec3(0.0, motion.half_height, 0.0),
        collider.radius, vec3(0.0), 0.0, motion.up, controller.character.slope_cosine, HUGE, HUGE, 0.0, 0.0,
        controller.body, filtering.memberships, filtering.partners);
}

// A bound on a level velocity v: normal . v >= least.
struct Wall {
    vec3 normal;
    float least;
};

// The wall that a character's velocity breaks worst, and the hardest push that it gives.
struct WallHit {
    Wall wall;
    // The part of its surface's normal that is up.
    float tilt;
    float rank;
    uint collider;
    // What that wall is, with MET_ANY and MET_DYNAMIC for any overlap at all.
    Encounters met;
    vec2 fastest_met;
    vec3 push;
    float push_rank;
    uint pushed;
};

WallHit no_wall_hit() { return WallHit(Wall(vec3(0.0), 0.0), 0.0, HUGE, NONE, 0u, vec2(0.0), vec3(0.0), 0.0, NONE); }

vec2 faster_of(vec2 a, vec2 b) { return vec2(exact_max(a.x, b.x), exact_max(a.y, b.y)); }

// The search for a character's walls. Each round puts the capsule where its velocity so far would take it, and adds
// the wall that it is deepest in there. So a seam in a wall or a floor is never found: the surface itself is deeper.
struct Steering {
    CharacterMotion motion;
    Probe probe;
    float strength;
    // The seconds by which the probe looks ahead: the step, unless that would take its core into a wall.
    float ahead;
    Wall walls[MOST_WALLS];
    uint count;
};

void look_ahead(Step tick, inout Steering steering) {
    CharacterMotion motion = steering.motion;
    vec3 velocity = velocity_at_level(motion, motion.level) + motion.up * motion.fall;
    float reach = LOOK_AHEAD * steering.probe.radius;
    steering.ahead = tick.dt * exact_min(reach * reciprocal(length3(velocity) * tick.dt + TINY), 1.0);
    steering.probe.center = motion.start + velocity * steering.ahead;
    steering.probe.steep_limit =
        is_standing(motion.footing) ? motion.step_limit - dot3(velocity, motion.up) * steering.ahead : -HUGE;
}

// How deep a character may lean into a wall, so that the two count as touching.
float wall_overlap(Steering steering) {
    return is_standing(steering.motion.footing) ? WALL_OVERLAP * steering.probe.radius : 0.0;
}

Steering begin_steering(Step tick, uint slot, CharacterMotion motion) {
    Steering steering;
    steering.motion = motion;
    steering.probe = capsule_probe(slot, motion);
    steering.probe.kind = PROBE_WALLS;
    steering.probe.reach = -2.0 * wall_overlap(steering);
    steering.strength = controllers[slot].character.strength;
    look_ahead(tick, steering);
    return steering;
}

// The wall that keeps a character's whole velocity along a surface's normal from falling below `least`. It asks for
// no more speed than `most`, and has no normal if the surface is a ceiling that a level velocity cannot avoid.
Wall wall_of(CharacterMotion motion, vec3 normal, float least, float most) {
    float tilt = dot3(normal, motion.up);
    float rise = motion.rise + motion.fall;
    vec3 level = flattened(normal, motion.up) + motion.slope * tilt;
    float scale =
        squared_length(level) > LEVEL_CEILING * LEVEL_CEILING ? exact_inverse_sqrt(squared_length(level)) : 0.0;
    float sliding = exact_max(-rise, 0.0) * exact_max(tilt, 0.0) * scale;
    return Wall(level * scale, exact_min((least - tilt * rise) * scale, most + sliding));
}

float excess_over(Wall wall, vec3 level) { return flush_to_zero(wall.least - dot3(wall.normal, level), TINY); }

// A collider as it will stand when the character has come to its probe.
WorldCollider wall_target(Step tick, Steering steering, uint slot) {
    return collider_ahead(slot, steering.ahead * reciprocal(tick.dt));
}

// Takes a collider's wall for `best`, if the velocity so far breaks it worst.
//
// A character may close its gap to a wall, but stops a substep short, so that the solver sees no blow. It never dodges
// a dynamic body, which must push it. A light body is the exception: the character keeps as much of its speed
// as the impulse F dt gives that. Beyond all this it may gain F dt / m, as the force F of its strength would give it.
void take_wall(Step tick, Steering steering, WorldCollider target, ProbeHit hit, inout WallHit best) {
    uint slot = hit.collider;
    if (slot == NONE) {
        return;
    }
    CharacterMotion motion = steering.motion;
    Trajectory trajectory = trajectories[slot];
    float per_second = reciprocal(tick.dt);
    best.met |= MET_ANY;
    vec3 arm = (steering.probe.center - target.position) + hit.point + target.arm;
    vec3 own = velocity_at_level(motion, motion.level) + motion.up * motion.fall;
    vec3 other = (trajectory.travel + cross3(trajectory.turn, arm)) * per_second;
    float gap = exact_max(hit.distance - dot3(own - other, hit.normal) * steering.ahead + wall_overlap(steering), 0.0);
    float least = dot3(other, hit.normal) - gap * reciprocal(tick.dt + tick.substep);
    float lift = is_walker(slot) ? 0.0 : dot3(other, motion.up);
    best.fastest_met = faster_of(best.fastest_met, vec2(length3(flattened(other, motion.up)), lift));
    if (body_type_of(poses[target.body]) == BODY_DYNAMIC) {
        best.met |= MET_DYNAMIC;
        float yielding = exact_max(dot3(motion.before, hit.normal), dot3(motion.carried, hit.normal));
        least = exact_min(least, yielding);
        float impulse = steering.strength * tick.dt;
        float most_push = impulse * reciprocal(motion.mass);
        float kicking = impulse * reciprocal(body_properties[target.body].mass) - LIGHT_MASS_RATIO * most_push;
        least = clamped(dot3(motion.before, hit.normal), least - exact_max(kicking, 0.0), least);
        Wall touch = wall_of(motion, hit.normal, least, length3(other));
        float push = exact_min(excess_over(touch, motion.level), most_push);
        if (push > TINY && outranks_hit(-push, slot, best.push_rank, best.pushed)) {
            best.push = touch.normal * -push;
            best.push_rank = -push;
            best.pushed = slot;
        }
        least -= most_push;
    }
    Wall wall = wall_of(motion, hit.normal, least, length3(other));
    float excess = excess_over(wall, motion.level);
    float rank = hit.rank < hit.distance ? -excess : reciprocal(excess);
    if (excess > WALL_TOLERANCE && outranks_hit(rank, slot, best.rank, best.collider)) {
        bool is_riser = dot3(hit.normal, motion.up) < STEEP_FEATURE;
        best.wall = wall;
        best.tilt = dot3(hit.normal, motion.up);
        best.rank = rank;
        best.collider = slot;
        best.met = (best.met & (MET_ANY | MET_DYNAMIC))
            | (hit.is_high != 0u ? 0u : is_riser ? MET_STEP | MET_RISER : MET_STEP);
    }
}

void try_wall(Step tick, Steering steering, uint slot, inout WallHit best) {
    WorldCollider target = wall_target(tick, steering, slot);
    take_wall(tick, steering, target, probe_collider(steering.probe, target, slot), best);
}

// The velocity on a new wall's line that is nearest to `wish`, and keeps to the earlier walls: one step of Seidel's
// incremental linear programming. Says whether there is one.
bool slide_along(Steering steering, Wall wall, vec3 wish, out vec3 level) {
    vec3 along = cross3(steering.motion.up, wall.normal);
    vec3 foot = wall.normal * wall.least;
    vec2 range = vec2(-MAX_SPEED, MAX_SPEED);
    for (int i = 0; i < MOST_WALLS; i++) {
        Wall earlier = steering.walls[i];
        float rate = dot3(earlier.normal, along);
        float bound = (earlier.least - dot3(earlier.normal, foot) - WALL_TOLERANCE) * signed_reciprocal(rate);
        if (uint(i) < steering.count) {
            range = rate >= 0.0 ? vec2(exact_max(range.x, bound), range.y) : vec2(range.x, exact_min(range.y, bound));
        }
    }
    level = foot + along * clamped(dot3(wish, along), range.x, range.y);
    return range.x <= range.y;
}

// A steep slope that speeds a falling character outward must slow its fall as well, or it would give it energy.
void break_fall(inout CharacterMotion motion, inout Wall wall, float tilt) {
    float outward = exact_max(wall.least - exact_max(dot3(motion.before, wall.normal), 0.0), 0.0);
    float across = exact_sqrt(exact_max(1.0 - tilt * tilt, 0.0));
    float lift = exact_min(outward * across * tilt, -(motion.rise + motion.fall));
    if (!is_standing(motion.footing) && tilt > 0.0 && lift > TINY) {
        motion.rise += lift;
        wall.least -= lift * tilt * reciprocal(across);
    }
}

// Slows a character that its walls would make faster than it is, asks to be, or is pushed. `unturned` is its motion
// before the last of them.
void gain_no_speed(CharacterMotion unturned, Wall wall, inout CharacterMotion motion, inout vec3 level) {
    bool is_falling = !is_standing(motion.footing) && motion.rise + motion.fall < -TINY;
    float fall = unturned.rise + unturned.fall;
    float push = flush_to_zero(exact_max(wall.least, 0.0), TINY);
    float descent = is_falling ? motion.rise + motion.fall : 0.0;
    float own = exact_max(squared_length(motion.wish), squared_length(flattened(motion.before, motion.up)));
    float allowed = is_falling ? own + fall * fall : exact_max(own, push * push);
    float found = squared_length(level) + descent * descent;
    if (found > allowed + WALL_TOLERANCE) {
        float share = exact_sqrt(allowed * reciprocal(found));
        level *= share;
        motion.rise -= descent * (1.0 - share);
    }
}

// Turns a character aside by the wall that a round has found, and readies the next round.
void steer_by(Step tick, inout Steering steering, WallHit hit) {
    steering.probe.kind = PROBE_NONE;
    steering.motion.met |= hit.met;
    steering.motion.fastest_met = faster_of(steering.motion.fastest_met, hit.fastest_met);
    steering.motion.push = hit.push;
    if (hit.collider == NONE) {
        return;
    }
    CharacterMotion motion = steering.motion;
    Wall wall = hit.wall;
    break_fall(motion, wall, hit.tilt);
    vec3 level = vec3(0.0);
    bool has_way = slide_along(steering, wall, motion.wish, level);
    // Where two walls meet at a sharp angle, the way out between them may be far faster than either moves.
    float slope_cosine = steering.probe.slope_cosine;
    float descent = is_standing(motion.footing) ? 0.0 : abs(motion.rise + motion.fall);
    float fastest = length3(motion.wish) + 2.0 * abs(wall.least) + length3(motion.level);
    float steepest = descent * slope_cosine * exact_inverse_sqrt(1.0 - slope_cosine * slope_cosine);
    if (!has_way || length3(level) > exact_max(fastest, length3(motion.wish) + steepest)) {
        motion.met |= MET_WEDGE;
        wall.least = exact_min(wall.least, 0.0);
        for (int i = 0; i < MOST_WALLS; i++) {
            steering.walls[i].least = exact_min(steering.walls[i].least, 0.0);
        }
        slide_along(steering, wall, motion.wish, level);
    }
    for (int i = 0; i < MOST_WALLS; i++) {
        steering.walls[i] = uint(i) == steering.count ? wall : steering.walls[i];
    }
    steering.count += 1u;
    gain_no_speed(steering.motion, wall, motion, level);

    motion.drift -= wall.normal * exact_min(dot3(motion.drift, wall.normal), 0.0);
    bool is_over = has_bits(motion.met, MET_STEP | MET_WEDGE) || steering.count == uint(MOST_WALLS);
    if (is_over) {
        motion.wish = has_bits(motion.met, MET_STEP) ? motion.level : level;
    }
    motion.level = level;
    steering.motion = motion;
    if (!is_over) {
        steering.probe.kind = PROBE_WALLS;
        look_ahead(tick, steering);
    }
}

// What a character's step changes at once of its velocity. No warm start may repeat it.
Velocity stride_change(CharacterMotion motion) {
    vec3 change = (velocity_at_level(motion, motion.level) + motion.landing) - (motion.before + motion.push);
    return velocity_of(clamped3(flush_to_zero3(change, TINY), 2.0 * MAX_SPEED), vec3(0.0));
}

// What its feet add to its velocity in each substep.
vec3 bracing(Step tick, CharacterMotion motion) {
    return motion.push * (tick.substep * reciprocal(tick.dt)) - motion.held;
}

// Both, for the first substep.
Velocity first_stride(Step tick, CharacterMotion motion) {
    vec3 change = stride_change(motion).linear + bracing(tick, motion);
    return velocity_of(clamped3(flush_to_zero3(change, TINY), 4.0 * MAX_SPEED), vec3(0.0));
}

// What a character's feet do to a dynamic ground in each substep, beyond what its contact does. A light one is spared
// most of it, since no mass of the character's holds it back.
Velocity tread_change(Step tick, CharacterMotion motion, InverseMasses ground) {
    vec3 impulse = bracing(tick, motion) * -exact_min(motion.mass, LIGHT_MASS_RATIO * reciprocal(ground.inverse_mass));
    Velocity still;
    Velocity after =
        velocity_of(linear_response(ground, impulse), angular_response(ground, cross3(motion.arm, impulse)));
    return share_of_change(still, after, 1u);
}
