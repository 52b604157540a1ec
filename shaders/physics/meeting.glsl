// When two moving convex shapes first meet. The axis that parts them now is followed until it no longer
// does, and then a new one is found, as in Erin Catto's bilateral advancement. All is in b's frame.

// The first axis that was tried kept them apart throughout.
const uint MEETING_CLEAR = 0u;
// They close in on each other, and pass.
const uint MEETING_MISSED = 1u;
const uint MEETING_HIT = 2u;

struct Meeting {
    // From a to b, in world space.
    vec3 normal;
    // As a share of the courses. Zero if they touch from the start.
    float time;
    // On b's surface, from where a's centre then is.
    vec3 offset;
    uint outcome;
};

// Both shapes, with the origin at a's centre.
struct Facing {
    Convex a;
    Convex b;
};

// b about its own origin. A cuboid or a triangle is cut down to what lies within `reach` of `near`.
Convex convex_of(Placed b, uint triangle, vec3 near, float reach) {
    Convex convex = Convex(vec3(0.0), axes_of(vec4(0.0, 0.0, 0.0, 1.0)), b.half_extents, b.radius, b.shape);
    if (triangle != 0u) {
        Axes corners = triangle_of(b.shape, triangle - 1u).corners;
        corners = trimmed_triangle(Axes(corners.x - near, corners.y - near, corners.z - near), reach);
        convex.axes = Axes(corners.x + near, corners.y + near, corners.z + near);
    } else if (b.shape == SHAPE_CUBOID) {
        vec3 limit = vec3(reach + greater(greatest_of(abs(near) - b.half_extents), 0.0));
        vec3 low = greater3(-b.half_extents, near - limit);
        vec3 high = lesser3(b.half_extents, near + limit);
        convex.center = 0.5 * (low + high);
        convex.half_extents = 0.5 * (high - low);
    }
    return convex;
}

Facing facing_at(Placed a, Relative pose, Convex b) {
    Facing facing = Facing(Convex(vec3(0.0), axes_of(pose.rotation), a.half_extents, a.radius, a.shape), b);
    facing.b.center -= pose.position;
    if (shape_of(b.shape) == SHAPE_MESH) {
        facing.b.axes = Axes(b.axes.x - pose.position, b.axes.y - pose.position, b.axes.z - pose.position);
    }
    return facing;
}

float outer_radius(Placed placed) { return length3(placed.half_extents) + placed.radius; }

// `triangle` is b's, counted from one. They meet once they overlap by `depth`.
Meeting first_meeting(Placed start_a, Course of_a, Placed start_b, Course of_b, uint triangle, float depth) {
    // From a's centre, so that nothing is lost to the distance from the world's origin.
    Placed a = start_a;
    Placed b = start_b;
    b.position -= a.position;
    a.position = vec3(0.0);
    float path = length3(of_a.travel - of_b.travel) + 2.0 * (of_a.swing + of_b.swing);
    Convex own_b = convex_of(b, triangle, relative_pose(a, b).position, 3.0 * outer_radius(a) + path + CONTACT_MARGIN);
    float size = lesser(greatest_of(a.half_extents) + a.radius, greatest_of(b.half_extents) + b.radius);
    float tolerance = ARRIVAL_TOLERANCE * lesser(size, 1.0) + 3e-7 * path;
    float radii = a.radius + b.radius;
    float turning = (of_a.swing > 0.0 ? length3(of_a.turn) : 0.0) + (of_b.swing > 0.0 ? length3(of_b.turn) : 0.0);
    float span = TRUSTED_TURN * reciprocal(greater(turning, 0.5 * TRUSTED_TURN));

    Meeting meeting = Meeting(vec3(0.0), 0.0, vec3(0.0), MEETING_CLEAR);
    vec3 axis = unit_or_zero(own_b.center - relative_pose(a, b).position);
    axis = squared_length(axis) > 0.5 ? axis : vec3(0.0, 1.0, 0.0);
    for (int turn = 0; turn < SWEEP_TURNS && meeting.time < 1.0 && meeting.outcome != MEETING_HIT; turn++) {
        Relative pose = relative_pose(placed_at(a, of_a, meeting.time), placed_at(b, of_b, meeting.time));
        Facing now = facing_at(a, pose, own_b);
        Separation found = separation_of(now.a, now.b, axis, size, HUGE);
        axis = found.normal;
        meeting.normal = rotate(pose.frame, axis);
        meeting.offset = rotate(pose.frame, found.witness + axis * (found.gap - b.radius));

        // Regula falsi, which keeps to the side where they are still apart.
        vec2 apart = vec2(meeting.time, found.gap - radii + depth);
        vec2 met = vec2(lesser(meeting.time + span, 1.0), 0.0);
        float time = met.x;
        bool arrived = turn == 0 && found.gap <= radii;
        bool settled = arrived;
        for (int refinement = 0; refinement < ROOT_TURNS && !settled; refinement++) {
            Facing then = facing_at(a, relative_pose(placed_at(a, of_a, time), placed_at(b, of_b, time)), own_b);
            float gap = dot3(axis, support(then.b, -axis) - support(then.a, axis)) - radii + depth;
            bool closes = refinement != 0 || gap < lesser(apart.y, 0.0);
            arrived = refinement == 0 && closes && (apart.y <= tolerance || (turn == SWEEP_TURNS - 1 && apart.y < CONTACT_MARGIN));
            meeting.outcome = closes ? MEETING_MISSED : meeting.outcome;
            if (!closes || (refinement != 0 && gap > -0.5 * tolerance)) {
                apart = vec2(time, gap);
            } else {
                met = vec2(time, gap);
            }
            settled = arrived || !closes || apart.y <= 0.5 * tolerance;
            float share = refinement % 3 == 2 ? 0.5 : apart.y * reciprocal(apart.y - met.y);
            time = apart.x + (met.x - apart.x) * share;
        }
        meeting.time = arrived ? meeting.time : apart.x;
        meeting.outcome = arrived ? MEETING_HIT : meeting.outcome;
    }
    return meeting;
}
