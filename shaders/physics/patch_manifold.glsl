// Contacts of up to four points, and their reuse from step to step.
//
// A patch is kept while its colliders have barely moved against each other, and only its
// separations follow them. This is Box3D's contact recycling. It saves most of the narrow phase,
// and it is why tall stacks stand: soft contacts whose normals and arms followed every slight lean
// would buckle under a column of about 15 cubes.

// Collider a as seen from collider b.
struct Relative {
    vec3 position;
    vec4 rotation;
    // b's own rotation.
    vec4 frame;
};

struct PatchOrigin {
    // Where a was, seen from b, when the points were found.
    vec3 position;
    // See `point_count` and `patch_triangle`.
    uint count_and_triangle;
    vec4 rotation;
    vec4 frame;
    // From a to b, in b's frame.
    vec3 normal;
    // The least of the points' separations after the last step.
    float separation;
};

struct PatchPoint {
    // From a's centre to midway between the surfaces, in b's frame.
    vec3 position;
    float separation;
};

struct PatchPoints {
    PatchPoint at[4];
};

// The last substep's impulses on b, in world space.
struct PatchImpulses {
    vec4 normal;
    vec3 friction;
    float twist;
};

struct PatchManifold {
    PatchOrigin origin;
    PatchPoints points;
    PatchImpulses impulses;
};

struct PatchContact {
    Contact contact;
    PatchManifold manifold;
};

struct PatchCollision {
    PatchOrigin origin;
    PatchPoints points;
    // What the pair keeps as its `axis` if there are no points.
    uint axis;
};

uint point_count(PatchOrigin origin) { return origin.count_and_triangle & 7u; }
// Counted from one; zero unless b is a mesh.
uint patch_triangle(PatchOrigin origin) { return origin.count_and_triangle >> 3u; }

PatchCollision patch_collision(Relative pose, vec3 normal, PatchPoints points, uint count, uint triangle, uint axis) {
    PatchCollision found;
    found.origin = PatchOrigin(
        snapped3(pose.position, TINY), count | triangle << 3u, snapped4(pose.rotation, TINY), snapped4(pose.frame, TINY),
        snapped3(normal, TINY), 0.0);
    for (int i = 0; i < 4; i++) {
        if (uint(i) < count) {
            found.points.at[i] = PatchPoint(snapped3(points.at[i].position, TINY), snapped(points.at[i].separation, TINY));
        }
    }
    found.axis = axis;
    return found;
}

Relative relative_pose(Placed a, Placed b) {
    return Relative(
        unrotate(b.rotation, a.position - b.position), compose(conjugate(b.rotation), a.rotation), b.rotation);
}

bool can_recycle(PatchOrigin origin, Relative now, Placed a) {
    vec3 shift = now.position - origin.position;
    vec4 turn = now.rotation - origin.rotation;
    vec4 common_turn = now.frame - origin.frame;
    float radius_squared = squared_length(a.half_extents + vec3(a.radius));
    // (x + y)^2 <= 2 x^2 + 2 y^2, and a point at radius r moves by at most 2 r |turn|.
    float turn_squared = greater(dot4(turn, turn), 0.25 * dot4(common_turn, common_turn));
    float moved_squared = 2.0 * dot3(shift, shift) + 8.0 * radius_squared * turn_squared;
    return moved_squared < lesser(RECYCLE_DISTANCE * RECYCLE_DISTANCE, RECYCLE_SHARE * RECYCLE_SHARE * radius_squared);
}

// Each point's separation at the pose `now`.
vec4 patch_separations(PatchOrigin origin, PatchPoints points, Relative now) {
    float closing = dot3(origin.normal, now.position - origin.position);
    vec3 tilt = rotate(origin.rotation, unrotate(now.rotation, origin.normal)) - origin.normal;
    vec4 separations = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        separations[i] = points.at[i].separation - closing - dot3(tilt, points.at[i].position);
    }
    return separations;
}

// Hands each old point's impulse to the nearest new point. Unlike matching by feature, this loses
// nothing when exactly aligned boxes trade corners for edge crossings.
PatchImpulses inherited_impulses(PatchManifold old, PatchOrigin origin, PatchPoints points) {
    PatchImpulses impulses = PatchImpulses(vec4(0.0), vec3(0.0), 0.0);
    if (dot3(old.origin.normal, origin.normal) > SAME_NORMAL) {
        impulses.friction = old.impulses.friction;
        impulses.twist = old.impulses.twist;
        for (int i = 0; i < 4; i++) {
            float nearest = HUGE;
            uint heir = 0u;
            for (int j = 0; j < 4; j++) {
                vec3 gap = points.at[j].position - old.points.at[i].position;
                float squared = uint(j) < point_count(origin) ? snapped(dot3(gap, gap), TINY) : HUGE;
                if (squared < nearest) {
                    nearest = squared;
                    heir = uint(j);
                }
            }
            for (int j = 0; j < 4; j++) {
                impulses.normal[j] += heir == uint(j) ? old.impulses.normal[i] : 0.0;
            }
        }
    }
    return impulses;
}

// Where friction acts, from a's centre and in b's frame. Points that are still well apart have little say.
vec3 patch_center(PatchManifold manifold, vec4 separations) {
    vec3 sum = vec3(0.0);
    float weights = 0.0;
    for (int i = 0; i < 4; i++) {
        float weight = clamped(2.0 - separations[i] * (4.0 / CONTACT_MARGIN), 0.001, 1.0);
        weight = uint(i) < point_count(manifold.origin) ? weight : 0.0;
        sum += manifold.points.at[i].position * weight;
        weights += weight;
    }
    return sum * reciprocal(weights);
}
