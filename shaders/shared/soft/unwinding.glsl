// Keeping a taut balloon from turning by itself.
//
// Each element meets its nodes where the earlier ones have left them, so a pass has a small net torque, which goes with
// the square of the tension. On a balloon it never changes, and would spin it up. So it is measured in a substep's
// first fine step, and as much as all of them will give is taken off as a rigid rotation.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/soft/soft_body.glsl"
#include "shared/step/step.glsl"

// A body's nodes are summed in this many parts, each in order.
const uint WINDING_PARTS = 64u;

// Share of the fine step at which arms are measured. Elements pull from its end, which brakes a spin, and the gas
// pushes from its middle, which drives one. So a half would leave a spin as it is, and any less would feed it.
const float UNWINDING_LEAD = 0.6;

// Sums over nodes, by their shares of the body's mass.
struct Winding {
    vec3 center;
    // A pin takes up torque that is not measured, so a body that has one is left alone.
    float pins;
    vec3 squares;
    float unused_0;
    // Of yz, zx and xy.
    vec3 products;
    float unused_1;
    // Of each arm across the correction that the pass has made.
    vec3 moment;
    float unused_2;
};

Winding no_winding() { return Winding(vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), 0.0); }

Winding both_windings(Winding a, Winding b) {
    return Winding(
        a.center + b.center, a.pins + b.pins, a.squares + b.squares, 0.0, a.products + b.products, 0.0,
        a.moment + b.moment, 0.0);
}

// `weight` is the node's share of the mass, and `arm` is from any point that all nodes have in common.
Winding winding_of(float weight, vec3 arm, vec3 predicted, vec4 move) {
    vec3 weighted = flush_to_zero3(arm * weight, TINY);
    vec3 lever = flush_to_zero3((arm + predicted * UNWINDING_LEAD) * weight, TINY);
    return Winding(
        weighted, move.w > 0.0 ? 0.0 : 1.0, weighted * arm, 0.0, weighted.yzx * arm.zxy, 0.0,
        cross3(lever, flush_to_zero3(move.xyz - predicted, TINY)), 0.0);
}

// The rotation vector about the winding's centre that undoes it, by Cramer's rule on the inertia tensor over its trace.
vec3 unwinding_turn(Winding winding, Step tick) {
    vec3 squares = winding.squares - winding.center * winding.center;
    float scale = reciprocal(squares.x + squares.y + squares.z);
    vec3 diagonal = (squares.yzx + squares.zxy) * scale;
    vec3 mixed = flush_to_zero3((winding.center.yzx * winding.center.zxy - winding.products) * scale, 1e-6);
    vec3 x = vec3(diagonal.x, mixed.z, mixed.y);
    vec3 y = vec3(mixed.z, diagonal.y, mixed.x);
    vec3 z = vec3(mixed.y, mixed.x, diagonal.z);
    float determinant = dot3(x, cross3(y, z));
    vec3 moment = flush_to_zero3(winding.moment * scale, TINY);
    vec3 turn = onto_axes(Axes(cross3(y, z), cross3(z, x), cross3(x, y)), moment) * reciprocal(determinant);
    bool is_known = winding.pins == 0.0 && determinant > 1e-4;
    return is_known ? clamped3(flush_to_zero3(turn * -float(tick.fine_steps), TINY), MOST_UNWINDING) : vec3(0.0);
}

vec3 unwound_move(vec3 move, vec3 arm, Winding winding, vec3 turn) { return move + cross3(turn, arm - winding.center); }
