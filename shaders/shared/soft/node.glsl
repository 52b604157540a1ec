// How a soft body's nodes move: by XPBD with one pass in each fine step (Macklin and others, "Small Steps in Physics
// Simulation", 2019).
//
// A node keeps its place through a substep. What the fine steps change is its move from there, which is small, and so
// exact enough to take velocities from. A fine step predicts the move, lets elements, holds and contacts correct it,
// and adds the correction to the velocity. A move is kept as a `vec4`, with the node's inverse mass last.

#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/soft/soft_body.glsl"
#include "shared/step/step.glsl"

// The times of one fine step, in seconds.
struct SoftPace {
    float span;
    float inverse_span;
    float inverse_squared_span;
    // From the substep's start to the fine step's.
    float elapsed;
    // Stiffness goes by the reference fine step, so that a single short step snaps nothing; see `Step`.
    float squared_reference;
    // The fine step over that.
    float shortening;
    float unused_0;
    float unused_1;
};

// That of a substep's fine step, counted from zero.
SoftPace soft_pace_of(Step tick, uint index) {
    float span = fine_span_of(tick);
    float inverse_span = tick.inverse_substep * float(tick.fine_steps);
    float reference = fine_share_of(tick) * reciprocal(tick.inverse_reference);
    return SoftPace(
        span, inverse_span, inverse_span * inverse_span, span * float(index), reference * reference,
        tick.substep * tick.inverse_reference, 0.0, 0.0);
}

// The greatest stretching stiffness or Young's modulus that a body can have.
float stiffness_ceiling(SoftLayout body, SoftMaterial material, float squared_reference) {
    return body.ceiling * material.density * reciprocal(squared_reference);
}

// Zero for a pin. An attached point keeps its mass, and an attached frame follows its body.
float node_inverse_mass(SoftNode node, SoftMaterial material, SoftHold hold) {
    float mass = node.share * material.density;
    if (is_frame(node)) {
        float own = mass * node.share * node.share;
        float needed = material.bend * (USUAL_FINE_STEP * USUAL_FINE_STEP) * reciprocal(node.share);
        mass = clamped(needed, LEAST_FRAME_INERTIA * own, MOST_FRAME_INERTIA * own);
    }
    return hold.kind == HOLD_FREE || (is_attached(hold) && !is_frame(node)) ? reciprocal(mass) : 0.0;
}

// Readies a node for a step, in which its body's origin has moved by `shift`.
void begin_node(inout SoftMotion motion, inout SoftMemory memory, vec3 shift, bool is_first_stretch, bool restless) {
    motion.place.xyz = flush_to_zero3(motion.place.xyz - shift, TINY);
    memory.previous_place = is_first_stretch ? motion.place.xyz : flush_to_zero3(memory.previous_place - shift, TINY);
    memory.calm_place = restless ? motion.place.xyz : flush_to_zero3(memory.calm_place - shift, TINY);
}

// A node's acceleration for a substep, and the share of its velocity that damping leaves in each fine step.
vec4 node_drive(vec3 acceleration, float damping, float inverse_mass, SoftPace pace) {
    vec4 drive = vec4(0.0, 0.0, 0.0, 1.0);
    if (inverse_mass > 0.0) {
        drive = vec4(acceleration, damping > 0.0 ? reciprocal(1.0 + damping * pace.span) : 1.0);
    }
    return drive;
}

// Starts a fine step from the move `before`, and returns the predicted move.
vec3 predict_node(inout vec3 velocity, vec3 before, vec4 drive, SoftPace pace) {
    velocity = (velocity + drive.xyz * pace.span) * drive.w;
    return before + velocity * pace.span;
}

// Ends a fine step whose prediction was corrected to `moved`, and returns the move that it leaves. The node goes only
// its `allowance` of the way; see `shared/soft/pairs.glsl`.
vec3 finish_node(inout vec3 velocity, vec3 before, vec3 moved, float allowance, SoftPace pace) {
    vec3 correction = moved - (before + velocity * pace.span);
    velocity = clamped3(flush_to_zero3(velocity + correction * pace.inverse_span, TINY), MAX_SPEED) * allowance;
    return before + velocity * pace.span;
}

vec4 moved_frame(vec4 place, vec3 moved) {
    vec4 frame = compose(vec4(0.5 * moved, 1.0), place);
    return frame * unguarded_inverse_sqrt(exact_max(dot4(frame, frame), LEAST_DIVISOR));
}

// A node's place at the end of a substep.
vec4 moved_place(vec4 place, vec3 moved, bool of_frame) {
    vec4 result = vec4(clamped3(place.xyz + moved, 2.0 * MAX_COORDINATE), 0.0);
    if (of_frame) {
        result = moved_frame(place, moved);
    }
    return flush_to_zero4(result, TINY);
}

// The places or the moves of the nodes of an element or of a contact.
struct FourNodes {
    vec4 a;
    vec4 b;
    vec4 c;
    vec4 d;
};

vec4 inverse_masses_in(FourNodes moves) { return vec4(moves.a.w, moves.b.w, moves.c.w, moves.d.w); }

vec3 blend_of(FourNodes nodes, vec4 weights) {
    return (nodes.a.xyz * weights.x + nodes.b.xyz * weights.y) + (nodes.c.xyz * weights.z + nodes.d.xyz * weights.w);
}

// From the first node to each of the others.
Axes edges_between(FourNodes nodes) {
    return Axes(nodes.b.xyz - nodes.a.xyz, nodes.c.xyz - nodes.a.xyz, nodes.d.xyz - nodes.a.xyz);
}

Axes moved_edges(Axes edges, FourNodes moves) {
    Axes changes = edges_between(moves);
    return Axes(edges.x + changes.x, edges.y + changes.y, edges.z + changes.z);
}
