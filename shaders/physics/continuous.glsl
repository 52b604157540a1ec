// Continuous collision, in two parts. Before the solver, a swift pair is swept, and gets its contact
// from where it will meet. That cannot foresee what the solver then does, so afterwards a body whose
// collider's centre would still pass into something that stands still is stopped short of it.

// NO_ARRIVAL leaves the pair to the usual tests, and NEAR_MISS keeps it from having any contact.
uint arrival_between(Placed a, Course of_a, Placed b, Course of_b, uint axis) {
    if (is_whole_mesh(b, axis) || !outruns(of_a.travel - of_b.travel, of_a.swing + of_b.swing, of_a.core)) {
        return NO_ARRIVAL;
    }
    uint triangle = shape_of(b.shape) == SHAPE_MESH ? axis : 0u;
    Meeting meeting = first_meeting(a, of_a, b, of_b, triangle, lesser(GRAZE_DEPTH, 0.25 * of_a.core));
    if (meeting.outcome == MEETING_HIT) {
        return lesser_word(uint(meeting.time * ARRIVAL_UNITS), NEAR_MISS - 1u);
    }
    return meeting.outcome == MEETING_MISSED ? NEAR_MISS : NO_ARRIVAL;
}

vec3 center_of(Collider collider, Pose pose) { return pose.position + rotate(pose.rotation, collider.offset); }

bool has_gone_far(Placed start, vec3 end, float core) { return outruns(end - start.position, 0.0, core); }

// Whether a collider needs the second part, once its body's step is known.
bool may_tunnel(Placed start, vec3 end, ColliderTraits traits, Pose pose) {
    return is_free(pose) && start.shape != SHAPE_NONE && !has_bits(traits.flags, COLLIDER_SENSOR)
        && has_gone_far(start, end, traits.core);
}

Ray path_of(Placed start, vec3 end, ColliderTraits traits) {
    vec3 travel = end - start.position;
    return Ray(start.position, length3(travel), unit_or_zero(travel), start.body, traits.memberships, traits.partners, 0u, 0u);
}

bool stands_still(Bounds bounds, Course course) {
    return bounds.kind != KIND_DYNAMIC && greatest_of(abs(course.travel) + abs(course.turn)) == 0.0;
}

// The share of its step that leaves the core clear of what the path hit.
float stopping_time(Ray path, RayHit hit, float core) {
    float spare = lesser(core * reciprocal(greater(-dot3(hit.normal, path.direction), 1e-3)), 0.5 * hit.distance);
    return hit.collider == NONE ? 1.0 : abs(snapped((hit.distance - spare) * reciprocal(path.reach), TINY));
}

// It keeps its velocity, for the next step's contact to deal with.
Pose stopped_at(Pose start, Pose end, Properties properties, float time) {
    vec4 rotation = start.rotation + (end.rotation * sign_of(dot4(start.rotation, end.rotation)) - start.rotation) * time;
    rotation = snapped4(rotation * inverse_root(dot4(rotation, rotation)), TINY);
    vec3 center = center_of_mass(start, properties);
    center += (center_of_mass(end, properties) - center) * time;
    return Pose(clamped3(snapped3(center - rotate(rotation, properties.local_center), TINY), MAX_COORDINATE), end.status, rotation);
}
