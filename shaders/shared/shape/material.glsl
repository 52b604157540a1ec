// The settings that few colliders have. A step reads them only where a collider's flags say that there are any.

#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/tagged.glsl"

// How two colliders' coefficients make a contact's. Of two rules that are set, the earlier here wins.
#define CombineRule ENUM
const CombineRule COMBINE_UNSET = 0u;
const CombineRule COMBINE_AVERAGE = 1u;
const CombineRule COMBINE_MIN = 2u;
const CombineRule COMBINE_MAX = 3u;
const CombineRule COMBINE_MULTIPLY = 4u;
const CombineRule COMBINE_WEAK_AVERAGE = 5u;

// All zeros for a plain collider. Vectors are in the collider's frame.
struct ColliderMaterial {
    vec3 surface_velocity;
    // Metres.
    float rolling_resistance;
    // Of unit length. It points to the side from which the collider stops things.
    vec3 one_way_normal;
    // The least impulse of a blow that is reported.
    float least_impact;
    float water_density;
    float water_drag;
    // The CombineRule for friction, tagged onto that for restitution.
    uint combine_rules;
    // The renderer's key plus one, or zero.
    uint draw_key;
    // For a scaled copy of a hull or a mesh, its scale and the original's `shape`. Zeros otherwise.
    vec3 scale;
    uint source;
};

// Two coefficients by the rule that wins, or `usual` if neither is set.
float combined_by(CombineRule rule_a, float a, CombineRule rule_b, float b, float usual) {
    // Taking one makes COMBINE_UNSET the greatest.
    CombineRule rule = min_word(rule_a - 1u, rule_b - 1u) + 1u;
    return rule == COMBINE_AVERAGE || rule == COMBINE_WEAK_AVERAGE ? 0.5 * (a + b)
        : rule == COMBINE_MIN ? exact_min(a, b)
        : rule == COMBINE_MAX ? exact_max(a, b)
        : rule == COMBINE_MULTIPLY ? a * b : usual;
}
