// Where a character ends a step, once the solver has moved every body: on a step that stopped it, on its ground, out
// of any wall that it was pressed into, and at its full height if there is room. Each of these takes a probe or a few.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/controllers/ground.glsl"
#include "shared/controllers/probe.glsl"
#include "shared/controllers/probe_collider.glsl"
#include "shared/controllers/walking.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/step/step.glsl"
#include "shared/step/touching.glsl"
#include "shared/tables/scene.glsl"

// What a character's probe is asking.
#define Question ENUM
// What is beneath it?
const Question QUESTION_GROUND = 0u;
// These three tell the edge of a step from a slope, both of which meet the capsule steeply. Is there a floor before it
// that is near enough below? Is the way over it clear? And is there nothing steep beyond it?
const Question QUESTION_FLOOR = 1u;
const Question QUESTION_CLEARANCE = 2u;
const Question QUESTION_TREAD = 3u;
// Is there room for it on the step?
const Question QUESTION_ROOM = 4u;
// Has it been pressed into a wall?
const Question QUESTION_PRESSED = 5u;
// Is there room for it to stand up?
const Question QUESTION_HEADROOM = 6u;

struct FootingSearch {
    CharacterMotion motion;
    Probe capsule;
    Probe probe;
    Question question;
    float step_height;
    // Not zero while it tries the place that a step has kept it from.
    uint climbs;
    // Where the solver has left it, and where it is being tried.
    vec3 solved;
    vec3 position;
    // What it would stand on there, how far up that would move it, and the height above `motion.start` of the highest
    // step that counts.
    Ground ground;
    float lift;
    float step_limit;
    Footing footing;
    uint pushes_out;
    // Not zero if it is in the air, just over what it cannot stand on.
    uint is_grazing;
    CharacterState state;
};

// Metres by which the sphere that feels for ground is slimmer than the capsule, so that it passes the walls beside it.
float skin_of(FootingSearch search) { return PROBE_SKIN * search.capsule.radius; }

float height_of(FootingSearch search, vec3 point) { return dot3(point - search.motion.start, search.motion.up); }

// How far up a cast for ground starts.
float raised_by(FootingSearch search) {
    float feet = height_of(search, search.position) - (search.motion.half_height + search.capsule.radius);
    return exact_max(search.climbs != 0u ? search.motion.step_limit - feet + skin_of(search) : 0.0,
        search.capsule.radius);
}

// The most that the ground may lift a character: by what it has sunk into it in this step.
float most_lift(Step tick, FootingSearch search) {
    vec3 travel = search.solved - search.motion.start - search.motion.carried * tick.dt;
    return exact_max(-dot3(travel, search.motion.up), 0.0) + length3(flattened(travel, search.motion.up))
        + skin_of(search);
}

// A standing character keeps to ground that is a step below, and as much as its steepest slope falls on its way.
float most_drop(FootingSearch search) {
    float cosine = exact_max(search.capsule.slope_cosine, STEEP_FEATURE);
    float run = length3(flattened(search.position - search.motion.start, search.motion.up));
    float steps = search.step_height + STEP_TOLERANCE + run * exact_sqrt(1.0 - cosine * cosine) * reciprocal(cosine);
    return skin_of(search) + (is_standing(search.motion.footing) ? steps : 0.0);
}

void ask_for_ground(Step tick, inout FootingSearch search) {
    float raised = raised_by(search);
    Probe probe = search.capsule;
    probe.kind = PROBE_GROUND;
    probe.shape = SHAPE_SPHERE;
    probe.half_extents = vec3(0.0);
    probe.radius -= skin_of(search);
    probe.center = search.position + probe.up * (raised - search.motion.half_height);
    probe.direction = -probe.up;
    probe.reach = raised + most_drop(search) + 4.0 * skin_of(search);
    probe.steep_limit = search.climbs != 0u ? search.motion.step_limit - height_of(search, probe.center) : -raised;
    probe.walkable_limit = exact_max(probe.steep_limit, -raised);
    probe.steep_handicap = search.climbs != 0u ? 0.0 : STEEP_HANDICAP * probe.radius;
    probe.one_way_from = search.climbs != 0u ? 0.0 : raised - most_lift(tick, search);
    search.probe = probe;
    search.question = QUESTION_GROUND;
}

void ask_of_capsule(inout FootingSearch search, Question question, ProbeType kind, vec3 center, float half_height) {
    search.probe = search.capsule;
    search.probe.kind = kind;
    search.probe.center = center;
    search.probe.half_extents.y = half_height;
    search.probe.reach = -skin_of(search);
    search.question = question;
}

// Feels before, over or beyond the edge that `search.ground` may be.
void ask_of_edge(inout FootingSearch search, Question question) {
    vec3 up = search.motion.up;
    vec3 tread = unit_or_zero(flattened(-search.ground.normal, up)) * (LEAST_TREAD * search.capsule.radius);
    Probe probe = search.capsule;
    probe.kind = PROBE_FEELER;
    probe.shape = SHAPE_SPHERE;
    probe.half_extents = vec3(0.0);
    probe.radius = skin_of(search);
    float above = search.step_limit + probe.radius - height_of(search, search.ground.point);
    probe.center = search.ground.point + tread + up * above;
    probe.direction = -up;
    probe.reach = above + search.step_height;
    if (question == QUESTION_FLOOR) {
        probe.center = search.ground.point - tread + up * probe.radius;
        probe.reach = search.step_height + STEP_TOLERANCE;
    } else if (question == QUESTION_CLEARANCE) {
        probe.center -= 2.0 * tread;
        probe.direction = unit_or_zero(tread);
        probe.reach = 2.0 * length3(tread);
    }
    search.probe = probe;
    search.question = question;
}

// Has it crouch, or asks whether it can stand up. Its feet stay where they are.
void ask_for_height(inout FootingSearch search) {
    float growth = search.motion.wanted_half_height - search.motion.half_height;
    search.probe.kind = PROBE_NONE;
    if (growth > 0.0) {
        // Its head, on the way up.
        vec3 center = search.position + search.motion.up * (search.motion.half_height + growth + skin_of(search));
        ask_of_capsule(search, QUESTION_HEADROOM, PROBE_ROOM, center, growth);
    } else if (growth < 0.0) {
        search.position += search.motion.up * growth;
        search.state.half_height = search.motion.wanted_half_height;
    }
}

// Goes on once its ground is known. Only what has met a wall, or been put off its course, can be in one.
void ask_for_walls(Step tick, inout FootingSearch search) {
    CharacterMotion motion = search.motion;
    vec3 course = velocity_at_level(motion, motion.level) + motion.up * motion.fall;
    vec3 error = (search.position - motion.start) - course * tick.dt;
    float tolerance = PROBE_TOLERANCE * search.capsule.radius + 2e-7 * max_component(abs(motion.start));
    if (motion.met != 0u || squared_length(error) > tolerance * tolerance) {
        ask_of_capsule(search, QUESTION_PRESSED, PROBE_SCENERY, search.position, motion.half_height);
    } else {
        ask_for_height(search);
    }
}

// How much further a dynamic ground has gone than was forecast, as it does on every bend.
vec3 unforeseen_ride(Step tick, CharacterMotion motion) {
    Pose from = previous_poses[motion.ground_body];
    Pose to = poses[motion.ground_body];
    vec3 arm = (motion.start - from.position) - motion.up * motion.half_height;
    vec3 travel = (to.position - from.position) + (rotate(to.rotation, unrotate(from.rotation, arm)) - arm);
    return flush_to_zero3(flattened(travel - motion.carried * tick.dt, motion.up), TINY);
}

FootingSearch begin_footing(Step tick, uint slot, CharacterMotion motion) {
    uint body = controllers[slot].body;
    FootingSearch search;
    search.motion = motion;
    search.capsule = capsule_probe(slot, motion);
    search.step_height = controllers[slot].character.step_height;
    search.solved = poses[body].position;
    search.state = CharacterState(
        vec3(0.0), FOOTING_AIRBORNE, velocities[body].linear, motion.half_height, motion.drift, motion.jumps);
    // A contact's normal may differ slightly from the ground's, which would let it creep.
    vec3 error = flattened(search.solved - (motion.start + motion.level * tick.dt), motion.up);
    if (is_standing(motion.footing) && length3(error) < CREEP_SPEED * tick.dt) {
        search.solved -= error;
    }
    if (motion.rides != 0u) {
        search.solved += shortened(unforeseen_ride(tick, motion), LOOK_AHEAD * search.capsule.radius);
    }
    search.position = search.solved;
    if (has_bits(motion.met, MET_STEP)) {
        // However slow it is, it must get its sphere over the edge.
        vec3 shortfall = (motion.wish - motion.level) * tick.dt;
        float least = has_bits(motion.met, MET_RISER) ? 2.0 * skin_of(search) : 0.0;
        search.position +=
            unit_or_zero(shortfall) * clamped(length3(shortfall), least, LOOK_AHEAD * search.capsule.radius);
        search.climbs = 1u;
    }
    ask_for_ground(tick, search);
    return search;
}

// Whether a collider is of the sort that a probe asks about.
bool is_asked_about(Probe probe, uint slot) {
    uint body = colliders[slot].body;
    Velocity velocity = velocities[body];
    bool is_scenery = body_type_of(poses[body]) != BODY_DYNAMIC
        && max_component(abs(velocity.linear) + abs(velocity.angular)) == 0.0;
    return is_scenery || probe.kind != PROBE_SCENERY;
}

// Offers a collider to the search's probe, as the step has left it.
void try_footing(FootingSearch search, uint slot, inout ProbeHit best) {
    if (is_asked_about(search.probe, slot)) {
        try_probe(search.probe, collider_now(slot), slot, best);
    }
}

// Leaves a character no faster than it set out, or than what it has met, along the level or upward. Else a wall or a
// steep slope would turn its run into height. And a shove from the side would add to its walk, which in a crowd each
// walker would pass on to the next.
void undo_gains(Step tick, inout FootingSearch search) {
    CharacterMotion motion = search.motion;
    vec3 level = flattened(search.state.velocity, motion.up);
    float most = exact_max(exact_max(length3(motion.wish), length3(motion.level)), motion.fastest_met.x);
    bool is_jostled = has_bits(motion.met, MET_DYNAMIC) || search.footing != FOOTING_AIRBORNE;
    if (is_jostled && squared_length(level) > most * most) {
        search.state.velocity += shortened(level, most) - level;
    }
    if ((motion.met | search.pushes_out | search.is_grazing) != 0u && !is_standing(search.footing)) {
        float coasting = motion.rise + 2.0 * motion.fall * tick.dt * reciprocal(tick.dt + tick.substep);
        float allowed = exact_max(coasting, exact_max(motion.fastest_met.y, dot3(motion.carried, motion.up)));
        search.state.velocity -= motion.up * exact_max(dot3(search.state.velocity, motion.up) - allowed, 0.0);
    }
}

// The place that was tried has no ground that a character can stand on.
void refuse_ground(Step tick, inout FootingSearch search) {
    CharacterMotion motion = search.motion;
    if (search.climbs != 0u) {
        search.climbs = 0u;
        search.position = search.solved;
        ask_for_ground(tick, search);
        return;
    }
    if (is_standing(motion.footing)) {
        search.state.drift += flattened(motion.carried, motion.up);
        search.state.velocity += motion.up * dot3(motion.carried - search.state.velocity, motion.up);
    } else if (search.ground.collider != 0u) {
        search.is_grazing = 1u;
    }
    if (has_bits(motion.met, MET_WEDGE) && search.ground.collider != 0u && search.lift > -skin_of(search)) {
        search.footing = FOOTING_WEDGED;
    } else {
        Ground none;
        search.ground = none;
        search.footing = FOOTING_AIRBORNE;
    }
    ask_for_walls(tick, search);
}

void accept_ground(Step tick, inout FootingSearch search, Footing footing) {
    CharacterMotion motion = search.motion;
    search.footing = footing;
    if (search.climbs != 0u) {
        search.position += motion.up * search.lift;
        ask_of_capsule(search, QUESTION_ROOM, PROBE_ROOM, search.position, motion.half_height);
        return;
    }
    // Its weight keeps it a little way into its ground. The solver alone gets it out of a dynamic one.
    bool is_dynamic = body_type_of(poses[colliders[search.ground.collider - 1u].body]) == BODY_DYNAMIC;
    float sunk = footing == FOOTING_PERCHED ? 0.0 : is_dynamic ? HUGE : 0.5 * skin_of(search);
    float tolerance = PROBE_TOLERANCE * search.capsule.radius;
    if (search.lift < -tolerance || search.lift > sunk + tolerance) {
        search.position += motion.up * exact_min(search.lift, most_lift(tick, search));
    }
    if (!is_standing(motion.footing)) {
        search.state.drift = vec3(0.0);
        search.footing = footing == FOOTING_STANDING ? FOOTING_LANDED : footing;
    }
    ask_for_walls(tick, search);
}

// Whether a character in the air is moving away from what is beneath it.
bool is_leaving(FootingSearch search) {
    uint body = colliders[search.ground.collider - 1u].body;
    vec3 arm = search.ground.point - center_of_mass(poses[body], body_properties[body]);
    vec3 relative = search.state.velocity - at_arm(velocities[body], arm);
    // Over an edge, rising is leaving, even if it closes on that.
    vec3 away = is_walkable(search.capsule, search.ground.normal) ? search.ground.normal : search.motion.up;
    return !is_standing(search.motion.footing) && dot3(relative, away) > LEAST_KNOCK;
}

void answer_ground(Step tick, inout FootingSearch search, ProbeHit hit) {
    search.ground = ground_at(search.probe, hit, names_of_hit(hit.collider, hit.triangle));
    if (hit.collider == NONE) {
        refuse_ground(tick, search);
        return;
    }
    // The capsule stands higher than the slimmer sphere: on a plane, or else on an edge.
    bool is_level = is_walkable(search.capsule, hit.normal);
    float cosine = dot3(hit.normal, search.motion.up);
    float slim = search.probe.radius;
    float radius = search.capsule.radius;
    float on_edge = exact_sqrt(radius * radius - slim * slim * (1.0 - cosine * cosine)) - slim * cosine;
    search.lift = raised_by(search) - hit.distance + (is_level ? skin_of(search) * reciprocal(cosine) : on_edge);
    search.step_limit = search.motion.step_limit;
    if (search.lift < -most_drop(search) || is_leaving(search)) {
        refuse_ground(tick, search);
    } else if (is_level) {
        accept_ground(tick, search, FOOTING_STANDING);
    } else {
        ask_of_edge(search, search.climbs != 0u ? QUESTION_CLEARANCE : QUESTION_FLOOR);
    }
}

void answer_edge(Step tick, inout FootingSearch search, ProbeHit hit) {
    bool is_hit = hit.collider != NONE;
    bool is_level = is_hit && is_walkable(search.capsule, hit.normal);
    if (search.question == QUESTION_FLOOR && is_level) {
        search.step_limit = height_of(search, search.probe.center + hit.point) + search.step_height + STEP_TOLERANCE;
        ask_of_edge(search, QUESTION_CLEARANCE);
    } else if (search.question == QUESTION_CLEARANCE && !is_hit) {
        ask_of_edge(search, QUESTION_TREAD);
    } else if (search.question == QUESTION_TREAD && (is_level || !is_hit)) {
        accept_ground(tick, search, FOOTING_PERCHED);
    } else {
        refuse_ground(tick, search);
    }
}

// Takes what the search's probe has found, and readies the next.
void answer_footing(Step tick, inout FootingSearch search, ProbeHit hit) {
    bool is_hit = hit.collider != NONE;
    if (search.question == QUESTION_GROUND) {
        answer_ground(tick, search, hit);
    } else if (search.question < QUESTION_ROOM) {
        answer_edge(tick, search, hit);
    } else if (search.question == QUESTION_ROOM && is_hit) {
        refuse_ground(tick, search);
    } else if (search.question == QUESTION_ROOM) {
        search.state.velocity = velocity_at_level(search.motion, search.motion.wish);
        ask_for_height(search);
    } else if (search.question == QUESTION_PRESSED && is_hit && search.pushes_out < uint(MOST_WALLS)) {
        search.position -= hit.normal * (hit.distance + 0.5 * skin_of(search));
        search.state.velocity -= hit.normal * exact_min(dot3(search.state.velocity, hit.normal), 0.0);
        search.pushes_out += 1u;
        search.probe.center = search.position;
    } else if (search.question == QUESTION_PRESSED) {
        ask_for_height(search);
    } else {
        if (!is_hit) {
            search.position += search.motion.up * (search.motion.wanted_half_height - search.motion.half_height);
            search.state.half_height = search.motion.wanted_half_height;
        }
        search.probe.kind = PROBE_NONE;
    }
    if (search.probe.kind == PROBE_NONE) {
        undo_gains(tick, search);
    }
}

// The state that a search has come to.
ControllerState found_footing(FootingSearch search) {
    ControllerState state;
    state.ground = search.ground;
    state.character = CharacterState(
        clamped3(flush_to_zero3(search.position, TINY), MAX_COORDINATE), search.footing,
        sanitized_velocity(velocity_of(search.state.velocity, vec3(0.0))).linear, search.state.half_height,
        sanitized_velocity(velocity_of(search.state.drift, vec3(0.0))).linear, search.state.jumps);
    return state;
}

// Gives a character's body and its collider the state that it has come to.
void place_character(
    CharacterMotion motion, ControllerState state, inout Pose pose, inout Velocity velocity, inout Collider collider
) {
    bool is_resized = state.character.half_height != motion.half_height;
    bool keeps_moving = motion.walks != 0u || state.character.half_height != motion.wanted_half_height || is_resized;
    pose.position = state.character.position;
    pose.status = driven_status(pose.status, state.ground.collider != 0u, keeps_moving)
        | (is_resized ? STATUS_FRESH | STATUS_TELEPORTED : 0u);
    velocity.linear = state.character.velocity;
    collider.half_extents.y = state.character.half_height;
}
