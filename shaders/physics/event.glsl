// What a step has to tell. It tells of manifolds and triangles, and the host counts those into events
// between colliders.

const uint NOTICE_PARTED = 0u;
const uint NOTICE_TOUCHED = 1u;
const uint NOTICE_ENTERED = 2u;
const uint NOTICE_BROKE = 3u;
const uint NOTICE_RAN_AWAY = 4u;

// Slots, each with its generation. A joint's or a runaway body's take the place of collider a's.
struct Party {
    uint collider;
    uint collider_generation;
    uint body;
    uint body_generation;
};

struct Notice {
    Party a;
    Party b;
    vec3 point;
    float impulse;
    // From a to b.
    vec3 normal;
    // The user's number for it, or NONE.
    uint triangle;
    uint kind;
    // The low bits of the number of steps taken before this one.
    uint number;
    // Not zero if b is the sensor.
    uint b_senses;
    uint unused;
};

Notice notice_of(Step tick, uint kind, uint slot, uint generation) {
    Notice notice;
    notice.a = Party(slot, generation, 0u, 0u);
    notice.kind = kind;
    notice.number = tick.number;
    return notice;
}

// Only the slots are known, since the colliders may be gone.
Notice parting(Step tick, uint a, uint b) {
    Notice notice = notice_of(tick, NOTICE_PARTED, a, 0u);
    notice.b.collider = b;
    return notice;
}

Party party_of(uint slot, Collider collider, Identity identity) { return Party(slot, collider.generation, collider.body, identity.generation); }

bool is_reported(ColliderTraits a, ColliderTraits b) { return has_bits(a.flags | b.flags, COLLIDER_REPORTS); }

// Whether the step has begun or ended a contact that is reported.
bool changes_touch(Contact contact, float separation) {
    bool has_begun = has_bits(contact.traits, CONTACT_BEGUN);
    return is_touching(contact, has_begun ? separation - PARTING_GAP : separation) != has_begun;
}

// `offset` leads from a's centre to the contact.
Notice touching(Step tick, Contact contact, Party a, Party b, Placed placed_a, Course of_a, vec3 offset, vec3 normal, uint triangle) {
    vec3 point = placed_at(placed_a, of_a, arrival_of(contact)).position + offset;
    return Notice(a, b, snapped3(point, TINY), contact.impulse, snapped3(normal, TINY), triangle, NOTICE_TOUCHED, tick.number, 0u, 0u);
}

Notice entering(Step tick, Party a, Party b, ColliderTraits of_b) {
    return Notice(a, b, vec3(0.0), 0.0, vec3(0.0), NONE, NOTICE_ENTERED, tick.number, of_b.flags & COLLIDER_SENSOR, 0u);
}

vec3 patch_offset(PatchManifold manifold) {
    PatchPoint points[4] = manifold.points.at;
    vec4 separations = vec4(points[0].separation, points[1].separation, points[2].separation, points[3].separation);
    return rotate(manifold.origin.frame, patch_center(manifold, separations));
}

// A collider's course as it turned out.
Course course_between(Placed start, Placed end, float core) {
    return course_along(start, core, (end.position - end.arm) - (start.position - start.arm), turn_between(start.rotation, end.rotation));
}

// Whether a sensor's pair overlaps after the step. One that passed right through counts, for that step.
bool is_sensed(Step tick, bool was_sensed, Placed start_a, Placed end_a, float core, Placed start_b, Placed end_b, uint triangle) {
    if (is_whole_mesh(end_b, triangle)) {
        return false;
    }
    if (end_b.shape < SHAPE_HULL) {
        float clearance = nearest_surface(end_b, unrotate(end_b.rotation, end_a.position - end_b.position)).w;
        if (clearance <= end_a.radius) {
            return true;
        }
    }
    Course of_a = course_between(start_a, end_a, core);
    Course of_b = course_between(start_b, end_b, 0.0);
    bool is_swift = has_bits(tick.traits, STEP_CONTINUOUS) && outruns(of_a.travel - of_b.travel, of_a.swing + of_b.swing, core);
    bool sensed = false;
    for (int pass = 0; pass < (is_swift && !was_sensed ? 2 : 1) && !sensed; pass++) {
        Course still;
        sensed = first_meeting(pass == 0 ? end_a : start_a, pass == 0 ? still : of_a, pass == 0 ? end_b : start_b, pass == 0 ? still : of_b, triangle, 0.0).outcome == MEETING_HIT;
    }
    return sensed;
}
