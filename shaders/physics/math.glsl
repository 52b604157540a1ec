// Arithmetic built from + - *, comparisons and bit casts alone. Vulkan specifies those exactly,
// and leaves division, roots and its vector functions to the driver.

// The translation takes these two for the processor's own, which choose in the same way.
float lesser(float a, float b) { return a < b ? a : b; }
float greater(float a, float b) { return a > b ? a : b; }
float clamped(float x, float low, float high) { return lesser(greater(x, low), high); }
float sign_of(float x) { return x < 0.0 ? -1.0 : 1.0; }
uint lesser_word(uint a, uint b) { return a < b ? a : b; }
bool has_bits(uint bits, uint wanted) { return (bits & wanted) != 0u; }

// Zero for a value no larger than `least`, and for NaN.
float snapped(float x, float least) { return abs(x) > least ? x : 0.0; }

vec3 snapped3(vec3 v, float least) {
    return vec3(snapped(v.x, least), snapped(v.y, least), snapped(v.z, least));
}

vec4 snapped4(vec4 v, float least) { return vec4(snapped3(v.xyz, least), snapped(v.w, least)); }

vec3 clamped3(vec3 v, float limit) {
    return vec3(clamped(v.x, -limit, limit), clamped(v.y, -limit, limit), clamped(v.z, -limit, limit));
}

vec3 lesser3(vec3 a, vec3 b) { return vec3(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)); }
vec3 greater3(vec3 a, vec3 b) { return vec3(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)); }
vec3 signs_of(vec3 v) { return vec3(sign_of(v.x), sign_of(v.y), sign_of(v.z)); }
float sum_of(vec4 v) { return (v.x + v.y) + (v.z + v.w); }
float least_of(vec3 v) { return lesser(v.x, lesser(v.y, v.z)); }
float greatest_of(vec3 v) { return greater(v.x, greater(v.y, v.z)); }

// 1 / x, by Newton's method from a guess made on the exponent. x must be at least LEAST_DIVISOR.
float unguarded_reciprocal(float x) {
    float y = uintBitsToFloat(0x7EF311C7u - floatBitsToUint(x));
    y = y * (2.0 - x * y);
    y = y * (2.0 - x * y);
    return y + y * (1.0 - x * y);
}

// 1 / sqrt(x) in the same way. The constant is Chris Lomont's.
float unguarded_inverse_root(float x) {
    float halved = 0.5 * x;
    float y = uintBitsToFloat(0x5F375A86u - (floatBitsToUint(x) >> 1u));
    y = y * (1.5 - halved * y * y);
    y = y * (1.5 - halved * y * y);
    return y + y * (0.5 - halved * y * y);
}

// These two give 0 for anything less.
float reciprocal(float x) {
    float y = unguarded_reciprocal(greater(x, LEAST_DIVISOR));
    return x > LEAST_DIVISOR ? y : 0.0;
}

float inverse_root(float x) {
    float y = unguarded_inverse_root(greater(x, LEAST_DIVISOR));
    return x > LEAST_DIVISOR ? y : 0.0;
}

float root(float x) { return x * inverse_root(x); }

// The sine of `turns` whole turns, to within 4e-6.
float sine(float turns) {
    const float ROUNDER = 12582912.0;
    float limited = clamped(turns, -4e6, 4e6);
    float phase = limited - ((limited + ROUNDER) - ROUNDER);
    float x = 6.2831853 * lesser(abs(phase), 0.5 - abs(phase));
    float squared = x * x;
    return sign_of(phase) * x * (1.0 - squared * (1.0 / 6.0 - squared * (1.0 / 120.0 - squared * (1.0 / 5040.0 - squared * (1.0 / 362880.0)))));
}

float dot3(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float dot4(vec4 a, vec4 b) { return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w); }
float length3(vec3 v) { return root(dot3(v, v)); }
float squared_length(vec3 v) { return dot3(v, v); }
vec3 unit_or_zero(vec3 v) { return v * inverse_root(dot3(v, v)); }
vec3 cross3(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

// `v` without its component along the unit vector `axis`.
vec3 flattened(vec3 v, vec3 axis) { return v - axis * dot3(v, axis); }

// `v`, shortened if it is longer than `limit`.
vec3 shortened(vec3 v, float limit) {
    float squared = dot3(v, v);
    if (squared > limit * limit) {
        v *= limit * inverse_root(squared);
    }
    return v;
}

// A unit vector at right angles to the unit vector `v`.
vec3 perpendicular(vec3 v) {
    vec3 across = vec3(0.0, v.z, -v.y);
    if (abs(v.x) > 0.5) {
        across = vec3(v.y, -v.x, 0.0);
    }
    return across * inverse_root(dot3(across, across));
}

// Mixes the bits of a word. The constants are those of Chris Wellons's lowbias32.
uint scrambled(uint x) {
    x = (x ^ (x >> 16u)) * 0x7FEB352Du;
    x = (x ^ (x >> 15u)) * 0x846CA68Bu;
    return x ^ (x >> 16u);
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
