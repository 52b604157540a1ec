// Surface tension, as the gradient of an energy, so that it cannot stir a liquid.
//
// The gradient g of a liquid's share of space is zero inside it, and sums to one across its surface. So the tension
// times |g|, summed over the particles' volumes, is the surface's energy. That is rounded off to a parabola near zero,
// or the noise inside would hold particles in place. Each particle keeps the energy's derivative by its g.
//
// A lone particle has no gradient either, so that energy alone would let the liquid evaporate. A weak attraction
// between neighbours prevents it, and supplies part of the tension. One that supplied all would freeze the liquid.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/liquid.glsl"
#include "shared/matter/matter.glsl"
#include "shared/matter/wall.glsl"

bool has_tension(Substance own) { return own.surface_tension > 0.0; }

// What a neighbour adds to a particle's gradient, for each spacing and in FILLING_UNITS. Another liquid adds nothing,
// so two have a surface between them.
uvec3 gradient_by(MatterPoint a, Substance own, MatterPoint b, FinePace pace) {
    LiquidPair pair = liquid_pair(a, own, b, own, pace);
    return whole_units(normal_of(pair) * (a.tag == b.tag ? slope_of(pair) * FILLING_UNITS : 0.0));
}

// The same of a wall. It counts as more of the liquid, which so has no surface against it.
uvec3 gradient_by_wall(MatterPoint point, Substance own, MatterWall wall, WallMotion motion) {
    return whole_units(wall.normal * (wall_share(point, own, wall, motion).y * FILLING_UNITS));
}

// The tension over the spacing, in pascals.
float capillary_stress(Substance own, FinePace pace) {
    return exact_min(own.surface_tension * own.inverse_spacing, MOST_TENSION * pace.bulk_modulus);
}

// The energy's derivative, from the sum of those.
vec3 tension_of(uvec3 sum, Substance own, FinePace pace) {
    vec3 gradient = from_signed_words(sum) * (1.0 / FILLING_UNITS);
    float inverse_size = quick_inverse_sqrt(exact_max(squared_length(gradient), FULL_GRADIENT * FULL_GRADIENT));
    return gradient * (GRADIENT_TENSION * capillary_stress(own, pace) * inverse_size);
}

// The impulse on `a` from `b` in a fine step, in whole units. Moving them changes their gradients by the kernel's
// second derivative along the line between them, and by its slope over their distance across it.
uvec3 tension_impulse(MatterPoint a, vec3 tension_a, Substance own, MatterPoint b, vec3 tension_b, FinePace pace) {
    LiquidPair pair = liquid_pair(a, own, b, own, pace);
    float u = exact_max(2.0 - pair.spacings, 0.0);
    float bend = (6.0 / 3.1415927) * exact_max(1.0 - pair.spacings, 0.0) - (1.5 / 3.1415927) * u;
    float turn = exact_min(slope_of(pair) * inverse_distance_of(pair) * own.spacing, 1.0);
    float attraction = COHESION * capillary_stress(own, pace) * ((pair.spacings * u) * (pair.spacings * u));
    vec3 difference = tension_a - tension_b;
    vec3 normal = normal_of(pair);
    vec3 pull = difference * turn + normal * ((bend - turn) * dot3(difference, normal) + attraction);
    return whole_units(clamped3(pull * (a.tag == b.tag ? -pair.units_per_stress : 0.0), MAX_IMPULSE_UNITS));
}
