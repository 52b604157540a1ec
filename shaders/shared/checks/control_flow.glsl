// Functions that exist to test the translator. Each is run as a shader and as Rust, and the results
// must agree; those that can be are also run at every SIMD width.

#include "shared/checks/known_answer.glsl"
#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"

struct FlowPair {
    vec3 vector;
    uint count;
};

void flow_swap(inout float a, inout float b) {
    float kept = a;
    a = b;
    b = kept;
}

// Changes its own copy of the argument, which the caller must not see.
float flow_consume(FlowPair pair) {
    pair.vector.y += 3.0;
    return pair.vector.y;
}

// Reads `before` after it has changed `pair`, which may be the same variable.
float flow_shift(inout FlowPair pair, FlowPair before) {
    pair.vector = vec3(pair.vector.yz, before.vector.x);
    return before.vector.x - before.vector.y;
}

bool flow_bump(inout uint count) {
    count += 1u;
    return count > 2u;
}

// Nested conditions, short circuits with side effects, out parameters and a constant table.
uint flow_masked(uint seed) {
    const float TABLE[4] = float[4](0.5, -2.0, 8.0, 0.125);
    FlowPair pair = FlowPair(vec3(known_input(seed), known_input(seed + 99u), known_input(~seed)), seed & 3u);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        if (i == 2) {
            continue;
        }
        if (pair.vector.x > pair.vector.y) {
            flow_swap(pair.vector.x, pair.vector.z);
            for (int j = i; j >= 0; j--) {
                sum += TABLE[j] * pair.vector[j % 3];
            }
        } else if (pair.vector.z < 0.0 || flow_bump(pair.count)) {
            pair.vector.zx = pair.vector.yz * TABLE[i];
            sum -= flow_consume(pair);
            sum += flow_shift(pair, pair);
        } else {
            pair = sum < 0.0 && flow_bump(pair.count) ? FlowPair(-pair.vector, 7u) : pair;
        }
    }
    uvec4 bits = floatBitsToUint(flush_to_zero4(vec4(pair.vector, sum), TINY));
    return hash(bits.x + hash(bits.y + hash(bits.z + hash(bits.w + pair.count))));
}

// Loops that end by lane, early returns, and indexing by lane.
uint flow_branching(uint seed) {
    const uint PRIMES[5] = uint[5](2u, 3u, 5u, 7u, 11u);
    uint value = hash(seed);
    uint history[4] = uint[4](0u, 0u, 0u, 0u);
    int iterations = 0;
    while (value > 9u && iterations < 40) {
        iterations++;
        if (value % 3u == 0u) {
            value /= 3u;
            continue;
        }
        // The table is read here, since FastShader loses what a lane has loaded in a loop that others go on with.
        uint prime = PRIMES[value % 5u];
        do {
            value = (value >> 1u) + prime;
            history[value & 3u] += uint(iterations);
            if (value % 11u == 0u) {
                break;
            }
        } while ((value & 1u) != 0u && value > 40u);
        if (value % 29u == 0u) {
            return history[0] + 1000u;
        }
    }
    return value + 16u * history[uint(-iterations) & 3u] + uint(int(known_input(seed) * 100.0) + 100);
}

// Only one lane at a time can run this.
bool flow_divide(inout FlowPair pair, bool is_halved) {
    pair.count /= is_halved ? 2u : 3u;
    return pair.count % 5u == 0u;
}

// Nested loops that end by lane, returns from within them, and a call that lanes make one by one.
IN_LANES(flow_diverging)
uint flow_diverging(uint seed) {
    FlowPair pair = FlowPair(vec3(known_input(seed)), hash(seed));
    if ((seed & 15u) == 3u) {
        return seed;
    }
    uint sum = 0u;
    for (int i = 0; i < 6 && pair.count > 5000000u; i++) {
        for (uint bit = pair.count & 7u; bit > 2u; bit--) {
            sum = hash(sum + bit + uint(i));
            if ((sum & 31u) == 0u) {
                return sum + pair.count;
            }
        }
        if (pair.vector.x < 0.0 || (sum & 1u) == 0u) {
            sum += flow_divide(pair, (sum & 2u) == 0u) ? 7u : 1u;
        }
    }
    if (sum < 0x80000000u) {
        return sum ^ pair.count;
    } else {
        return sum - pair.count;
    }
}
