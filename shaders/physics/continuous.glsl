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

// The shares of its travel and of its turn that a body may keep, for the core to stay clear of what the
// path hit. Turning does not move a collider that is at the body's centre.
vec2 stopping_time(Placed start, Ray path, RayHit hit, float core) {
    float spare = lesser(core * reciprocal(greater(-dot3(hit.normal, path.direction), 1e-3)), hit.distance);
    float time = hit.collider == NONE ? 1.0 : lesser(abs(snapped((hit.distance - spare) * reciprocal(path.reach), TINY)), 1.0);
    return vec2(time, squared_length(start.arm) > 0.25 * core * core ? time : 1.0);
}

// It keeps its speed, for the next step's contact to deal with. A turn that is cut short loses half its
// spin, or it could be cut short for ever.
void stop_body(Pose start, inout Pose end, inout Velocity velocity, Properties properties, vec2 times) {
    vec3 center = center_of_mass(start, properties);
    center += (center_of_mass(end, properties) - center) * times.x;
    if (times.y < 1.0) {
        vec4 rotation = start.rotation + (end.rotation * sign_of(dot4(start.rotation, end.rotation)) - start.rotation) * times.y;
        end.rotation = snapped4(rotation * inverse_root(dot4(rotation, rotation)), TINY);
        velocity.angular = snapped3(0.5 * velocity.angular, TINY);
    }
    end.position = clamped3(snapped3(center - rotate(end.rotation, properties.local_center), TINY), MAX_COORDINATE);
}
