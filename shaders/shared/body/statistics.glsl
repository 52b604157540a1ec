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
    // A disabled body has a velocity, but does not move.
    float share = is_awake(pose) ? 1.0 : 0.0;
    return Statistics(
        kinetic_energy(pose, velocity, properties) * share, speed_squared * share, is_awake(pose) ? 1u : 0u);
}

Statistics combined(Statistics a, Statistics b) {
    float top_speed_squared = exact_max(a.top_speed_squared, b.top_speed_squared);
    return Statistics(a.kinetic_energy + b.kinetic_energy, top_speed_squared, a.awake + b.awake);
}
