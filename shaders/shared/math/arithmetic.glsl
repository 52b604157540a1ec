// Arithmetic built from + - *, comparisons and bit casts alone. Vulkan specifies those exactly,
// and leaves division, roots and its vector functions to the driver.

#include "shared/constants.glsl"

// The translation to Rust replaces `exact_min` and `exact_max` with the processor's own, which choose in the same way.
float exact_min(float a, float b) { return a < b ? a : b; }
float exact_max(float a, float b) { return a > b ? a : b; }
float clamped(float x, float low, float high) { return exact_min(exact_max(x, low), high); }
// -1 or 1, and 1 for zero.
float sign_of(float x) { return x < 0.0 ? -1.0 : 1.0; }
uint min_word(uint a, uint b) { return a < b ? a : b; }
// Whether any of the `wanted` bits is set.
bool has_bits(uint bits, uint wanted) { return (bits & wanted) != 0u; }

// `x`, or zero if it is NaN or its magnitude is no larger than `least`.
float flush_to_zero(float x, float least) { return abs(x) > least ? x : 0.0; }

vec3 flush_to_zero3(vec3 v, float least) {
    return vec3(flush_to_zero(v.x, least), flush_to_zero(v.y, least), flush_to_zero(v.z, least));
}

vec4 flush_to_zero4(vec4 v, float least) { return vec4(flush_to_zero3(v.xyz, least), flush_to_zero(v.w, least)); }

vec3 clamped3(vec3 v, float limit) {
    return vec3(clamped(v.x, -limit, limit), clamped(v.y, -limit, limit), clamped(v.z, -limit, limit));
}

vec3 exact_min3(vec3 a, vec3 b) { return vec3(exact_min(a.x, b.x), exact_min(a.y, b.y), exact_min(a.z, b.z)); }
vec3 exact_max3(vec3 a, vec3 b) { return vec3(exact_max(a.x, b.x), exact_max(a.y, b.y), exact_max(a.z, b.z)); }
vec3 signs_of(vec3 v) { return vec3(sign_of(v.x), sign_of(v.y), sign_of(v.z)); }
float sum_of(vec4 v) { return (v.x + v.y) + (v.z + v.w); }
float min_component(vec3 v) { return exact_min(v.x, exact_min(v.y, v.z)); }
float max_component(vec3 v) { return exact_max(v.x, exact_max(v.y, v.z)); }

// Read as an integer, a float's bits are nearly 2^23 (log2 x + 127), so subtracting them from a constant negates the
// logarithm. That is within about 5%.
float reciprocal_guess(float x) { return uintBitsToFloat(0x7EF311C7u - floatBitsToUint(x)); }

// This halves the logarithm too, and is within 3.5%. Its constant is from Chris Lomont, "Fast Inverse Square Root"
// (2003).
float inverse_sqrt_guess(float x) { return uintBitsToFloat(0x5F375A86u - (floatBitsToUint(x) >> 1u)); }

// 1 / x, for x of at least LEAST_DIVISOR, by Newton's method.
//
// If a guess y has the relative error e = 1 - x y, then y (2 - x y) has the error e^2, so three iterations leave only
// rounding. The last is written as a small correction to y, which rounds less.
float unguarded_reciprocal(float x) {
    float y = reciprocal_guess(x);
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    return y + y * (1.0 - x * y);
}

// 1 / sqrt(x), for x of at least LEAST_DIVISOR, by Newton's method.
//
// The step for 1 / y^2 - x = 0 is y (3/2 - x y^2 / 2), which needs no division and takes a relative error e to about
// 3/2 e^2. Two iterations come within 5e-6, which is enough for a term of a sum over neighbours.
float quick_inverse_sqrt(float x) {
    float halved = 0.5 * x;
    float y = inverse_sqrt_guess(x);
    y = y * (1.5 - halved * y * y);
    return y * (1.5 - halved * y * y);
}

// Three leave only rounding; the last is again written as a correction.
float unguarded_inverse_sqrt(float x) {
    float y = quick_inverse_sqrt(x);
    return y + y * (0.5 - (0.5 * x) * y * y);
}

// The square root and its inverse, both over COARSE_ROOT_FACTOR, which a caller can fold into its own constants. They
// are within 0.07%, by one step whose constants are fitted to its guess. Those are Jan Kadlec's (2010).
const float COARSE_ROOT_FACTOR = 0.703952253;
vec2 coarse_roots(float x) {
    float y = uintBitsToFloat(0x5F1FFFF9u - (floatBitsToUint(x) >> 1u));
    float root = x * y;
    return vec2(root, y) * (2.38924456 - root * y);
}

float coarse_inverse_sqrt(float x) { return COARSE_ROOT_FACTOR * coarse_roots(x).y; }

// These two are within 0.3%, which is enough for the size of a step in a search. They take x as at least LEAST_DIVISOR.
float rough_reciprocal(float x) {
    x = exact_max(x, LEAST_DIVISOR);
    float y = reciprocal_guess(x);
    return y * (2.0 - x * y);
}

float rough_sqrt(float x) {
    float y = inverse_sqrt_guess(exact_max(x, LEAST_DIVISOR));
    float root = x * y;
    return root * (1.5 - root * (0.5 * y));
}

// 1 / x, or zero unless x exceeds LEAST_DIVISOR. So a negative x gives zero.
float reciprocal(float x) {
    float y = unguarded_reciprocal(exact_max(x, LEAST_DIVISOR));
    return x > LEAST_DIVISOR ? y : 0.0;
}

// 1 / sqrt(x), or zero unless x exceeds LEAST_DIVISOR.
float exact_inverse_sqrt(float x) {
    float y = unguarded_inverse_sqrt(exact_max(x, LEAST_DIVISOR));
    return x > LEAST_DIVISOR ? y : 0.0;
}

float exact_sqrt(float x) { return x * exact_inverse_sqrt(x); }

// The sine of `turns` whole turns, to within 4e-6.
float sine(float turns) {
    // 1.5 * 2^23. Adding and subtracting it rounds to a whole number.
    const float ROUNDER = 12582912.0;
    float limited = clamped(turns, -4e6, 4e6);
    float phase = limited - ((limited + ROUNDER) - ROUNDER);
    // Folded into the first quadrant, where the Taylor series is accurate.
    float x = 6.2831853 * exact_min(abs(phase), 0.5 - abs(phase));
    float squared = x * x;
    float tail = 1.0 / 120.0 - squared * (1.0 / 5040.0 - squared * (1.0 / 362880.0));
    return sign_of(phase) * x * (1.0 - squared * (1.0 / 6.0 - squared * tail));
}

float dot3(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float dot4(vec4 a, vec4 b) { return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w); }
float length3(vec3 v) { return exact_sqrt(dot3(v, v)); }
float squared_length(vec3 v) { return dot3(v, v); }
vec3 unit_or_zero(vec3 v) { return v * exact_inverse_sqrt(dot3(v, v)); }
vec3 cross3(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

// `v` without its component along the unit vector `axis`.
vec3 flattened(vec3 v, vec3 axis) { return v - axis * dot3(v, axis); }

// `v`, shortened if it is longer than `limit`.
vec3 shortened(vec3 v, float limit) {
    float squared = dot3(v, v);
    if (squared > limit * limit) {
        v *= limit * exact_inverse_sqrt(squared);
    }
    return v;
}

// A unit vector at right angles to the unit vector `v`.
vec3 perpendicular(vec3 v) {
    vec3 across = vec3(0.0, v.z, -v.y);
    if (abs(v.x) > 0.5) {
        across = vec3(v.y, -v.x, 0.0);
    }
    return across * exact_inverse_sqrt(dot3(across, across));
}

// Mixes the bits of a word. The constants are those of Chris Wellons's lowbias32.
uint hash(uint x) {
    x = (x ^ (x >> 16u)) * 0x7FEB352Du;
    x = (x ^ (x >> 15u)) * 0x846CA68Bu;
    return x ^ (x >> 16u);
}

// Moves each of ten bits to three times its position.
uint spread_bits(uint ten_bits) {
    uint bits = (ten_bits | (ten_bits << 16u)) & 0x030000FFu;
    bits = (bits | (bits << 8u)) & 0x0300F00Fu;
    bits = (bits | (bits << 4u)) & 0x030C30C3u;
    return (bits | (bits << 2u)) & 0x09249249u;
}

// Rounds each component, of up to 2^22, to a signed word. Adding 1.5 * 2^23 leaves it in the lowest bits.
uvec3 whole_units(vec3 units) { return floatBitsToUint(units + vec3(12582912.0)) - uvec3(0x4B400000u); }

float from_signed_word(uint word) {
    return (float((word ^ 0x80000000u) >> 8u) - 8388608.0) * 256.0 + float(word & 0xFFu);
}

vec3 from_signed_words(uvec3 words) {
    return vec3(from_signed_word(words.x), from_signed_word(words.y), from_signed_word(words.z));
}

// The value of a signed 32.32 fixed-point number below 2^24. Each part converts exactly.
float from_fixed_point(uint high_word, uint low_word) {
    bool negative = high_word >= 0x80000000u;
    uint high = negative ? ~high_word + (low_word == 0u ? 1u : 0u) : high_word;
    uint low = negative ? 0u - low_word : low_word;
    float fraction = (float(low >> 16u) + float(low & 0xFFFFu) * (1.0 / 65536.0)) * (1.0 / 65536.0);
    float magnitude = float(high & 0xFFFFFFu) + fraction;
    return negative ? -magnitude : magnitude;
}

// Its argument. As the whole condition of an `if`, it has the CPU keep that arm out of the way of the rest.
bool rarely(bool condition) { return condition; }
