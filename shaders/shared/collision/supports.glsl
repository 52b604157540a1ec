// The few of a collider's contacts with triangles that are solved.
//
// On a fine mesh a collider is near hundreds of triangles. Solving them all would be slow, and soft too, since those
// that find no colour split the body's mass between them. But only a contact that some small motion closes first can
// matter. So each of a fixed set of trial motions elects the contact that it would bring deepest: the motion that is
// foreseen, alone and with a small shift along each axis or a small tilt about each diagonal. For a face that lies flat
// those are its corners. A contact that pushed in the last step is solved too, so that a load stays where it is. So is
// every one within the travel of a fast collider, which a slope may turn in any direction. The rest are idle for the
// step: they keep their manifolds, and have no colour and no constraint. One that is buried at a seam elects nothing.

#include "shared/collision/contact.glsl"
#include "shared/collision/manifold.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/shape/collider.glsl"

const int TRIAL_MOTIONS = 15;

// A contact's claim to be elected by each trial motion. The greatest wins, and none is zero.
struct Claims {
    uint at[TRIAL_MOTIONS];
    // Its least separation, now or after the foreseen motion, whichever is greater.
    float separation;
    // Positive if the collider is fast, and the contact within its travel.
    float exposure;
};

// Whether a contact takes part in its first collider's election.
bool is_candidate(ManifoldOrigin origin) { return manifold_triangle(origin) != 0u; }

// The depth, in micrometres from half a metre apart, above 11 bits that break ties.
uint claim_of(float separation, uint tie_break) {
    return (1u + uint(clamped(0.5 - separation, 0.0, 1.0) * 1e6)) << 11u | tie_break;
}

Claims claims_of(
    Contact contact, ManifoldOrigin origin, ManifoldPoints points, WorldCollider a, Trajectory trajectory_a,
    WorldCollider b, Trajectory trajectory_b
) {
    // In a's axes, from here on.
    RelativePose pose = relative_pose(a, b);
    Axes axes = axes_of(pose.rotation);
    vec3 normal = onto_axes(axes, origin.normal);
    vec3 carried = trajectory_b.travel + cross3(trajectory_b.turn, a.position - b.position + b.arm);
    vec3 travel = unrotate(a.rotation, trajectory_a.travel + cross3(trajectory_a.turn, a.arm) - carried);
    vec3 turn = unrotate(a.rotation, trajectory_a.turn - trajectory_b.turn);
    float shift = exact_min(TRIAL_SHIFT, TRIAL_SHIFT_SHARE * outer_radius(a));
    float tilt = shift * reciprocal(outer_radius(a));

    vec4 now = manifold_separations(origin, points, pose);
    float foreseen = HUGE;
    vec4 tilted = vec4(HUGE);
    vec4 tilted_back = vec4(HUGE);
    for (int i = 0; i < 4; i++) {
        vec3 lever = cross3(onto_axes(axes, points.at[i].position), normal);
        float separation = uint(i) < point_count(origin) ? now[i] - dot3(normal, travel) - dot3(lever, turn) : HUGE;
        vec4 closing = (lever.xxxx + vec4(lever.yy, -lever.yy) + vec4(lever.z, -lever.z, lever.z, -lever.z)) * tilt;
        foreseen = exact_min(foreseen, separation);
        for (int j = 0; j < 4; j++) {
            tilted[j] = exact_min(tilted[j], separation - closing[j]);
            tilted_back[j] = exact_min(tilted_back[j], separation + closing[j]);
        }
    }

    uint tie_break = hash(manifold_triangle(origin) + (contact.collider_b << 20u)) >> 21u;
    Claims claims;
    float least = least_separation(now, point_count(origin));
    claims.separation = flush_to_zero(exact_max(foreseen, least), TINY);
    float slow = exact_max(least, TRIAL_SHIFT_SHARE * outer_radius(a));
    claims.exposure = flush_to_zero(dot3(travel, travel) - slow * slow, TINY);
    claims.at[0] = claim_of(foreseen, tie_break);
    for (int i = 0; i < 3; i++) {
        claims.at[1 + i] = claim_of(foreseen - shift * normal[i], tie_break);
        claims.at[4 + i] = claim_of(foreseen + shift * normal[i], tie_break);
    }
    for (int i = 0; i < 4; i++) {
        claims.at[7 + i] = claim_of(tilted[i], tie_break);
        claims.at[11 + i] = claim_of(tilted_back[i], tie_break);
    }
    return claims;
}

// The greatest claims on a collider.
struct Election {
    uint winners[TRIAL_MOTIONS];
    uint candidates;
};

bool is_idle(Contact contact, Claims claims, Election election) {
    bool is_elected = claims.exposure > 0.0;
    for (int i = 0; i < TRIAL_MOTIONS; i++) {
        is_elected = is_elected || claims.at[i] == election.winners[i];
    }
    return election.candidates > FEW_TRIANGLES && !is_elected && contact.impulse <= 0.0;
}

// The separation that an idle contact is stored with. It does not count as touching, unless an event may depend on it.
float idle_separation(Claims claims, bool is_reported) {
    return is_reported ? claims.separation : SPECULATIVE_DISTANCE;
}
