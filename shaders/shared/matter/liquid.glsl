// Liquids, by weakly compressible SPH in steps so small that one pass for pressure and one for forces are enough
// (Macklin and others, "Small Steps in Physics Simulation", 2019).
//
// A particle sums its neighbours' volumes, not their masses (Solenthaler and Pajarola, "Density Contrast SPH
// Interfaces", 2008). So liquids of any densities meet without a gap, and grains take room in a liquid too.
//
// The kernel is the cubic spline whose support is two spacings. At q spacings, with u = max(2 - q, 0) and
// t = max(1 - q, 0), it is (u^3 / 4 - t^3) / pi.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/matter.glsl"

// A particle's neighbours fill it once they sum to this many units.
const float FILLING_UNITS = 1048576.0;

float pair_scale(Substance own, Substance other) { return 0.5 * (own.inverse_spacing + other.inverse_spacing); }

float spacings_in(vec3 offset, Substance own, Substance other) {
    return coarse_roots(squared_length(offset)).x * (COARSE_ROOT_FACTOR * pair_scale(own, other));
}

// The units with which a neighbour at `q` spacings fills a particle. A particle is its own neighbour too.
uint filling_by(Substance own, Substance other, float q) {
    float scale = pair_scale(own, other);
    float u = exact_max(2.0 - q, 0.0);
    float t = exact_max(1.0 - q, 0.0);
    float weight = other.volume * scale * (scale * scale) * (FILLING_UNITS / 3.1415927);
    return uint((u * (0.25 * weight)) * (u * u) - (t * weight) * (t * t));
}

// How much of a fine step's `compression` comes not from motion, but from walls that have swollen: from a light float
// that has bumped into something, or that an edit has made heavier, and so is softened no longer.
float sudden_compression(
    MatterPoint point, MatterRecord record, Substance own, float compression, float opening, FinePace pace
) {
    float last_pressure = -1.0 - record.opening;
    float rise = record.opening < 0.0 ? compression - last_pressure * reciprocal(pace.bulk_modulus)
                                      : record.opening - opening;
    float moved = rough_sqrt(squared_length(point.velocity)) * (pace.span * own.inverse_spacing);
    return clamped(rise - (2.0 * moved + CALM_COMPRESSION_STEP), 0.0, 1.0 - opening);
}

// Gives a liquid's particle the pressure that its neighbours' `filling` and its walls' `opening` call for.
//
// It is forgiven whatever it is too dense by at birth or by swollen walls, and must then give that up slowly.
// Otherwise it would burst. Walls may swell between steps, and where any has `swelling`.
void press(
    inout MatterPoint point, inout MatterRecord record, Substance own, uint filling, float opening, float swelling,
    FinePace pace
) {
    if (!is_grain(point)) {
        float compression = exact_max(float(min_word(filling, 1u << 24u)) * (1.0 / FILLING_UNITS) - opening, 0.0);
        float left = exact_min(less_forgiven(record.excess, pace.span), compression);
        if (rarely((record.opening < 0.0 || swelling > 0.0) && opening < 1.0)) {
            left += sudden_compression(point, record, own, compression - left, opening, pace);
            left = exact_min(left, compression);
        }
        record.excess = is_newborn(record.excess) ? compression : left;
        record.opening = opening;
        point.bulk = pace.bulk_modulus * exact_min(compression - record.excess, MAX_COMPRESSION);
    }
}

float viscosity_of(float given, FinePace pace) { return exact_min(given + pace.least_viscosity, pace.most_viscosity); }

// Two particles, as the kernel's gradient weighs them. Constant factors are left out, so that a loop over neighbours of
// one substance multiplies them once.
struct LiquidPair {
    // From the second to the first.
    vec3 offset;
    // One over their distance, and over COARSE_ROOT_FACTOR.
    float inverse;
    // The speed at which they part, over the same.
    float parting;
    // Times the derivative and a stress, the units of impulse in a fine step.
    float units_per_stress;
    // Their distance.
    float spacings;
    float pressures;
};

const float SLOPE_FACTOR = 0.75 / 3.1415927;

LiquidPair liquid_pair(MatterPoint a, Substance own, MatterPoint b, Substance other, FinePace pace) {
    float scale = pair_scale(own, other);
    vec3 offset = a.position - b.position;
    vec2 roots = coarse_roots(exact_max(squared_length(offset), TINY * TINY));
    float q = roots.x * (COARSE_ROOT_FACTOR * scale);
    float area = (own.volume * other.volume) * ((scale * scale) * (scale * scale));
    return LiquidPair(
        offset, roots.y, dot3(a.velocity - b.velocity, offset) * roots.y, area * (pace.span * pace.units_per_impulse),
        q, pressure_of(a) + pressure_of(b));
}

// Minus the kernel's derivative in spacings, over SLOPE_FACTOR.
float steepness_of(LiquidPair pair) {
    float u = exact_max(2.0 - pair.spacings, 0.0);
    float twice_t = exact_max(u - pair.spacings, 0.0);
    return u * u - twice_t * twice_t;
}

float inverse_distance_of(LiquidPair pair) { return COARSE_ROOT_FACTOR * pair.inverse; }
float slope_of(LiquidPair pair) { return SLOPE_FACTOR * steepness_of(pair); }
vec3 normal_of(LiquidPair pair) { return pair.offset * inverse_distance_of(pair); }

// The impulse on a pair's first in a fine step, in whole units. It lies along the line between them, since viscosity is
// Monaghan's, which resists only their approach.
uvec3 liquid_impulse(LiquidPair pair, Substance own, Substance other, FinePace pace) {
    float most = COARSE_ROOT_FACTOR * MAX_IMPULSE_UNITS;
    float viscosity = viscosity_of(0.5 * (own.viscosity + other.viscosity), pace);
    float drag = (10.0 * COARSE_ROOT_FACTOR * COARSE_ROOT_FACTOR * viscosity) * pair.inverse;
    float stress = pair.pressures - drag * pair.parting;
    float units = (steepness_of(pair) * (SLOPE_FACTOR * COARSE_ROOT_FACTOR * pair.units_per_stress)) * stress;
    return whole_units(pair.offset * (pair.inverse * clamped(units, -most, most)));
}
