// When a body is ready to sleep. Its island sleeps once all of its bodies are.

// The pose near which a body has stayed, and for how many seconds. It counts while the body is calm.
struct Rest {
    vec3 position;
    float time;
    vec4 rotation;
};

// Brings an awake body's rest up to date after `span` seconds, and says whether it may sleep.
// It is `supported` if it has a contact or a joint.
bool is_drowsy(float span, inout Pose pose, inout Rest rest, Velocity velocity, Properties properties, bool supported) {
    float radius = root(greatest_of(properties.inertia) * reciprocal(properties.mass));
    float speed = length3(velocity.linear) + radius * length3(velocity.angular);
    vec4 turn = pose.rotation - rest.rotation;
    float drift = length3(pose.position - rest.position) + 2.0 * radius * root(dot4(turn, turn));
    bool is_slow = speed <= (supported ? REST_SPEED : FREE_REST_SPEED) && drift <= lesser(REST_DRIFT, REST_DRIFT_SHARE * radius);
    if (kind_of(pose) == KIND_KINEMATIC) {
        is_slow = greatest_of(abs(velocity.linear) + abs(velocity.angular)) == 0.0;
    }
    rest.time = lesser(rest.time + span, REST_TIME);
    if (!(is_slow && has_bits(pose.status, STATUS_CALM))) {
        rest = Rest(pose.position, 0.0, pose.rotation);
    }
    pose.status |= STATUS_CALM;
    return rest.time >= REST_TIME;
}

// Islands are sets in a union-find forest. NONE stands for all that must stay awake, and wins over
// any body; between bodies a hash decides, which keeps trees shallow and is the same in any order.
bool outranks(uint a, uint b) { return a == NONE || (b != NONE && scrambled(a) < scrambled(b)); }
