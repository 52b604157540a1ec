// How a soft body's nodes and faces are kept out of colliders, and what it has in common with their pairs.
//
// A contact is a plane that moves with its body's proxy through a substep. In each fine step it becomes a touch: a row
// on up to four nodes. A node solves its own in turn, last of all. Those of faces and pairs are solved at once, with
// each node's mass split among them, and are summed in whole units so that their order does not matter.

#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/soft/node.glsl"

// A node's pushes are summed in units of this share of a metre a second. So are the claims that make up its burden.
const float PUSH_UNITS = 65536.0;
const float MAX_CLAIM = 16.0 * PUSH_UNITS;

struct SoftContact {
    vec3 normal;
    // At the substep's start.
    float gap;
    // From the centre of mass of its `body`, which is NONE unless it is awake.
    vec3 arm;
    uint body;
    // The blend of a face's corners that it acts on.
    vec3 weights;
    float friction;
    // The body's inverse effective mass there: along the normal, and the most in any direction.
    vec2 responses;
    // The mass that it acts on, over the body's.
    float give;
    // The share of its depth that a face's contact undoes. It fades out towards a corner, where the node takes over.
    float strength;
};

// How a point of a body moves.
struct SurfaceMotion {
    // From the substep's start to the fine step's.
    vec3 before;
    // The body's responses are multiplied by this, since all that touches it shares its mass.
    float sharing;
    vec3 stride;
    float unused;
};

struct SoftTouch {
    vec4 weights;
    vec3 normal;
    // How far it pushes. It does nothing unless that is more than TINY.
    float depth;
    vec3 slip;
    float friction;
    // Those of what it touches, unless that is among its nodes.
    vec2 responses;
    float unused_0;
    float unused_1;
};

// No direction's response at the end of an arm is greater than this.
float greatest_response(InverseMasses inverse_masses, vec3 arm) {
    vec3 squares = arm * arm;
    float turning = dot3(inverse_masses.diagonal, squares.yzx + squares.zxy)
        - 2.0 * dot3(inverse_masses.off_diagonal, arm.yzx * arm.zxy);
    return flush_to_zero(inverse_masses.inverse_mass + exact_max(turning, 0.0), TINY * TINY);
}

// What a thing of this inverse mass adds to the burden of a body; see `mass_share_of`.
float give_against(float inverse_mass, float response) {
    return clamped(flush_to_zero(response * reciprocal(inverse_mass), TINY * TINY), 0.0, 1e12);
}

SurfaceMotion surface_motion_of(uint body, vec3 arm, SoftPace pace) {
    SurfaceMotion motion;
    if (body != NONE) {
        BodyProxy proxy = proxies[body];
        motion.before = at_arm(proxy.moved, arm);
        motion.sharing = touches_of(proxy) * mass_share_of(proxy);
        motion.stride = at_arm(coming_velocity(proxy), arm) * pace.span;
    }
    return motion;
}

// What a push on a soft body does to the body that gives it. A push is an impulse times the fine step.
Velocity soft_reaction(uint body, vec3 arm, vec3 push, SoftPace pace) {
    return proxy_response(body, arm, clamped3(push * -pace.inverse_span, MAX_LOAD));
}

// How much of its depth a row undoes, if a fine step starts with this gap and closes it by `approach`. It may undo the
// approach `firmness` times over, but an older overlap only slowly.
float depth_to_undo(float gap, float approach, float firmness, SoftPace pace) {
    float recovery = clamped(-gap * SOFT_RECOVERY_RATE, 0.0, SOFT_RECOVERY_SPEED) * pace.span;
    return exact_max(exact_min(approach - gap, exact_max(approach, approach * firmness) + recovery), 0.0);
}

SoftTouch touch_of(vec4 weights, vec3 normal, float gap, vec3 stride, float friction, float firmness, SoftPace pace) {
    float approach = -dot3(normal, stride);
    return SoftTouch(
        weights, normal, depth_to_undo(gap, approach, firmness, pace), stride + normal * approach, friction, vec2(0.0),
        0.0, 0.0);
}

// `before` and `moved` are those of the point that the contact acts on.
SoftTouch contact_touch(
    SoftContact contact, SurfaceMotion surface, vec3 before, vec3 moved, float firmness, SoftPace pace) {
    float gap = contact.gap + dot3(contact.normal, before - surface.before);
    vec3 stride = (moved - before) - surface.stride;
    SoftTouch touch =
        touch_of(vec4(contact.weights, 0.0), contact.normal, gap, stride, contact.friction, firmness, pace);
    touch.responses = contact.responses * surface.sharing;
    return touch;
}

SoftTouch face_touch(SoftContact contact, SurfaceMotion surface, FourNodes befores, FourNodes moves, SoftPace pace) {
    vec4 weights = vec4(contact.weights, 0.0);
    vec3 moved = blend_of(moves, weights);
    SoftTouch touch = contact_touch(contact, surface, blend_of(befores, weights), moved, SHARED_ROW_FIRMNESS, pace);
    // It undoes only a part of its slip too, so the rest is carried through the substep.
    touch.slip = flattened(moved - (surface.before + surface.stride), contact.normal);
    touch.depth *= contact.strength;
    return touch;
}

bool is_pushing(SoftTouch touch) { return touch.depth > TINY; }

// The push of a touch whose nodes have this response together.
vec3 touch_push(SoftTouch touch, float response) {
    vec2 responses = touch.responses + vec2(response);
    float across = reciprocal(responses.x);
    vec3 grip = shortened(touch.slip, touch.friction * touch.depth * (responses.y * across));
    return touch.normal * (touch.depth * across) - grip * reciprocal(responses.y);
}

// Solves one of a node's own contacts, and returns its push.
vec3 solve_node_contact(inout vec4 move, vec3 before, SoftContact contact, SurfaceMotion surface, SoftPace pace) {
    float firmness = contact.responses.x > 0.0 ? SHARED_ROW_FIRMNESS : 1.0;
    SoftTouch touch = contact_touch(contact, surface, before, move.xyz, firmness, pace);
    vec3 push = vec3(0.0);
    if (is_pushing(touch)) {
        push = touch_push(touch, move.w);
        move.xyz += push * move.w;
    }
    return push;
}

// If a node has several contacts, those that do not give have the last word.
void hold_node_off(inout vec4 move, vec3 before, SoftContact contact, SurfaceMotion surface, SoftPace pace) {
    SoftTouch touch = contact_touch(contact, surface, before, move.xyz, 1.0, pace);
    if (is_pushing(touch) && contact.responses.x == 0.0 && move.w > 0.0) {
        move.xyz += touch.normal * touch.depth;
    }
}

// A touch's claim on the masses of its nodes. It goes by its depth, so that one which comes or goes disturbs no other.
float touch_claim(SoftTouch touch, SoftPace pace) {
    return exact_min(touch.depth * (pace.inverse_span * PUSH_UNITS), MAX_CLAIM);
}

// What a touch that `is_pushing` adds to each of its nodes' burdens.
uvec4 touch_burdens(SoftTouch touch, SoftPace pace) {
    return uvec4(abs(touch.weights) * touch_claim(touch, pace) + vec4(1.0));
}

// The push of a touch among others. Each has the share of a node's mass that its claim is of the node's burden, so that
// together they cannot overshoot (Tonge and others, 2012).
vec3 shared_push(SoftTouch touch, vec4 inverse_masses, uvec4 burdens, SoftPace pace) {
    float response = 0.0;
    float lightest = 0.0;
    for (int i = 0; i < 4; i++) {
        response += abs(touch.weights[i]) * inverse_masses[i] * abs(from_signed_word(burdens[i]));
        lightest = exact_max(lightest, abs(touch.weights[i]) > TINY ? inverse_masses[i] : 0.0);
    }
    response *= reciprocal(exact_max(touch_claim(touch, pace), 1e-3));
    return touch_push(touch, exact_max(response, LEAST_ROW_RESPONSE * lightest));
}

// What such a push adds to the sum of a node that has this weight in it.
uvec3 push_units(vec3 push, float weight, float inverse_mass, SoftPace pace) {
    vec3 units =
        clamped3(push * (weight * inverse_mass * (pace.inverse_span * PUSH_UNITS)), 0.25 * MAX_SPEED * PUSH_UNITS);
    uvec3 sizes = uvec3(abs(units) + vec3(0.5));
    return uvec3(
        units.x < 0.0 ? 0u - sizes.x : sizes.x, units.y < 0.0 ? 0u - sizes.y : sizes.y,
        units.z < 0.0 ? 0u - sizes.z : sizes.z);
}

vec3 summed_move(uvec3 units, SoftPace pace) { return from_signed_words(units) * (pace.span * (1.0 / PUSH_UNITS)); }
