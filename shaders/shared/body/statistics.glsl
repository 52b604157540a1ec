// Totals over bodies, which both backends combine in the same order.

#include "shared/body/body.glsl"
#include "shared/math/arithmetic.glsl"

struct Statistics {
    float kinetic_energy;
    float top_speed_squared;
    uint awake;
};

Statistics statistics_of(Pose pose, Velocity velocity, Properties properties) {
    float speed_squared = dot3(velocity.linear, velocity.linear);
    return Statistics(kinetic_energy(pose, velocity, properties), speed_squared, is_awake(pose) ? 1u : 0u);
}

Statistics combined(Statistics a, Statistics b) {
    float top_speed_squared = exact_max(a.top_speed_squared, b.top_speed_squared);
    return Statistics(a.kinetic_energy + b.kinetic_energy, top_speed_squared, a.awake + b.awake);
}
