// When a body is ready to sleep. Its island sleeps once all of its bodies are.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"

// The pose near which a body has stayed, and for how many seconds. Valid while the body has STATUS_SLEEP_TIMER_VALID.
struct SleepTimer {
    vec3 position;
    float time;
    vec4 rotation;
};

// Advances an awake body's sleep timer by `elapsed` seconds, and says whether the body can sleep. A body is `supported`
// if it has a contact or a joint. So do water, and the ground of a controller.
bool update_sleep_timer(
    float elapsed, inout Pose pose, inout SleepTimer timer, Velocity velocity, Properties properties, bool supported
) {
    // The radius of gyration, which turns angles into distances.
    float radius = exact_sqrt(max_component(properties.inertia) * reciprocal(properties.mass));
    float speed = length3(velocity.linear) + radius * length3(velocity.angular);
    // Two close unit quaternions differ by about half the angle between them.
    vec4 rotation_change = pose.rotation - timer.rotation;
    float drift = length3(pose.position - timer.position)
        + 2.0 * radius * exact_sqrt(dot4(rotation_change, rotation_change));
    bool is_held = supported || has_bits(pose.status, STATUS_FLOATING | STATUS_GROUNDED);
    bool is_slow = speed <= (is_held ? SLEEP_SPEED : FREE_SLEEP_SPEED)
        && drift <= exact_min(SLEEP_DRIFT, SLEEP_DRIFT_SHARE * radius);
    if (body_type_of(pose) == BODY_KINEMATIC) {
        is_slow = max_component(abs(velocity.linear) + abs(velocity.angular)) == 0.0;
    }
    timer.time = exact_min(timer.time + elapsed, TIME_TO_SLEEP);
    if (!(is_slow && has_bits(pose.status, STATUS_SLEEP_TIMER_VALID))) {
        timer = SleepTimer(pose.position, 0.0, pose.rotation);
    }
    pose.status |= STATUS_SLEEP_TIMER_VALID;
    return timer.time >= TIME_TO_SLEEP;
}
