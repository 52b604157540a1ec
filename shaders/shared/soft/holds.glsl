// Pins and attachments, and the tethers and links that keep a rope's length.
//
// A node is light, so a chain of them cannot be stiff enough for a heavy load, or for a long rope's own weight. So each
// is also kept within its length along the rope of the nearest that are held, if nothing can move those (Kim and
// others, "Long Range Attachments", 2012). And two held nodes in a row have a link, which acts on their bodies alone.

#include "shared/body/body.glsl"
#include "shared/constants.glsl"
#include "shared/coupling/proxy.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/soft/contact.glsl"
#include "shared/soft/node.glsl"
#include "shared/soft/soft_body.glsl"
#include "shared/tables/scene.glsl"

// What holds a node, at a substep's start.
struct SoftAnchor {
    // From the soft body's origin.
    vec3 point;
    // NONE unless it is on a body that is awake.
    uint body;
    vec3 arm;
    // See `greatest_response`.
    float response;
    vec3 velocity;
    float unused;
};

// What tethers need of their body, and of an anchor.
struct TetherBody {
    float missing_stretch;
    // The most that its own weight stretches the rope, for each metre of its length.
    float sag;
    uint first_node;
    uint unused[5];
};

struct TetherEnd {
    vec3 point;
    float response;
    vec3 velocity;
    float unused;
};

// A tether for a substep.
struct TetherRow {
    // From the holder to the node.
    vec3 offset;
    // HUGE if there is none.
    float limit;
    // The holder's.
    vec3 velocity;
    float unused;
};

// Readies a held node for a step.
void begin_hold(inout SoftHold hold, inout SoftMotion motion, SoftNode node, vec3 origin, Step tick) {
    if (hold.kind == HOLD_ATTACHING) {
        Pose pose = poses[hold.body];
        hold.point = is_frame(node)
            ? compose(conjugate(pose.rotation), motion.place)
            : vec4(unrotate(pose.rotation, (origin - pose.position) + motion.place.xyz), 0.0);
        hold.point = flush_to_zero4(hold.point, TINY);
        hold.kind = HOLD_ATTACHED;
    } else if (hold.kind == HOLD_PINNED) {
        motion.velocity = vec3(0.0);
    } else if (hold.kind == HOLD_MOVING) {
        vec3 way = (hold.point.xyz - origin) - motion.place.xyz;
        motion.velocity = clamped3(flush_to_zero3(way * reciprocal(tick.time_left), TINY), MAX_SPEED);
        if (!has_bits(tick.flags, STEP_GOES_ON)) {
            hold.point = vec4(0.0);
            hold.kind = HOLD_PINNED;
        }
    }
}

// Finds a held node's anchor for a substep, and sets an attached frame turning with its body.
SoftAnchor anchor_of(SoftHold hold, inout SoftMotion motion, SoftNode node, vec3 origin, Step tick) {
    SoftAnchor anchor = SoftAnchor(motion.place.xyz, NONE, vec3(0.0), 0.0, motion.velocity, 0.0);
    if (!is_attached(hold)) {
        return anchor;
    }
    Pose pose = poses[hold.body];
    Velocity travelled = no_velocity();
    Velocity velocity = no_velocity();
    if (is_awake(pose)) {
        travelled = proxies[hold.body].travelled;
        velocity = proxies[hold.body].velocity;
    }
    vec4 rotation = compose(rotation_by(travelled.angular), pose.rotation);
    if (is_frame(node)) {
        vec3 lag = rotation_vector_between(motion.place, compose(rotation, hold.point));
        motion.velocity = flush_to_zero3(velocity.angular + lag * tick.inverse_reference, TINY);
        return anchor;
    }
    vec3 center = body_properties[hold.body].local_center;
    anchor.arm = rotate(rotation, hold.point.xyz - center);
    anchor.point = (pose.position - origin) + (rotate(pose.rotation, center) + travelled.linear + anchor.arm);
    anchor.velocity = at_arm(velocity, anchor.arm);
    if (is_awake(pose)) {
        anchor.body = hold.body;
        anchor.response = greatest_response(proxies[hold.body].inverse_masses, anchor.arm);
    }
    return anchor;
}

SurfaceMotion anchor_motion(SoftAnchor anchor, SoftPace pace) {
    SurfaceMotion still = SurfaceMotion(anchor.velocity * pace.elapsed, 0.0, anchor.velocity * pace.span, 0.0);
    return anchor.body == NONE ? still : surface_motion_of(anchor.body, anchor.arm, pace);
}

// Brings an attached point to its anchor, and returns the push.
vec3 solve_attachment(inout vec4 move, vec3 place, vec3 before, SoftAnchor anchor, SoftPace pace) {
    SurfaceMotion surface = anchor_motion(anchor, pace);
    vec3 error = (anchor.point - place) + (surface.before - before);
    vec3 recovery = shortened(error * (ATTACHMENT_RECOVERY * pace.shortening), ATTACHMENT_SPEED * pace.span);
    vec3 push =
        (surface.stride - (move.xyz - before) + recovery) * reciprocal(move.w + anchor.response * surface.sharing);
    move.xyz += push * move.w;
    return push;
}

// The stretching stiffness that a rope's segments cannot give, which is left to its tethers and links.
float missing_stretch(SoftLayout body, SoftMaterial material, SoftPace pace) {
    float missing = material.stretch - stiffness_ceiling(body, material, pace.squared_reference);
    return is_thread(body) ? exact_max(missing, 0.0) : 0.0;
}

TetherBody tether_body_of(SoftLayout body, SoftMaterial material, Step tick, SoftPace pace) {
    float sag = material.density * length3(tick.gravity) * reciprocal(material.stretch);
    return TetherBody(missing_stretch(body, material, pace), sag, body.nodes.first, uint[5](0u, 0u, 0u, 0u, 0u));
}

TetherEnd tether_end_of(SoftAnchor anchor) { return TetherEnd(anchor.point, anchor.response, anchor.velocity, 0.0); }

// The nodes that hold a tether, which has at least one. That one stands in for any other.
uvec2 tether_holders(SoftTether tether, uint first_node) {
    uvec2 holders = tether.holders;
    return uvec2(holders.x != 0u ? holders.x : holders.y, holders.y != 0u ? holders.y : holders.x)
        + uvec2(first_node - 1u);
}

// One of a free node's two tethers. Its anchors count only where it has holders.
// A rope between two anchors that are too far apart stretches evenly.
TetherRow tether_row(SoftTether tether, int side, vec3 place, TetherEnd own, TetherEnd other, float sag) {
    float whole = tether.lengths.x + tether.lengths.y;
    float stretch = 1.0 + sag * whole;
    if (tether.holders[1 - side] != 0u) {
        stretch = exact_max(stretch, length3(own.point - other.point) * reciprocal(whole));
    }
    bool is_firm = tether.holders[side] != 0u && own.response == 0.0;
    return TetherRow(place - own.point, is_firm ? tether.lengths[side] * stretch : HUGE, own.velocity, 0.0);
}

void solve_tether(inout vec4 move, vec3 before, TetherRow row, SoftPace pace) {
    vec3 offset = row.offset + (move.xyz - row.velocity * (pace.elapsed + pace.span));
    float squared = squared_length(offset);
    if (row.limit < HUGE && squared > exact_min(row.limit, MAX_COORDINATE) * exact_min(row.limit, MAX_COORDINATE)) {
        vec3 direction = offset * unguarded_inverse_sqrt(squared);
        float parting = dot3(direction, (move.xyz - before) - row.velocity * pace.span);
        move.xyz -= direction * depth_to_undo(row.limit - dot3(direction, offset) + parting, parting, 1.0, pace);
    }
}

// Whether two held nodes' link has any body to act on.
bool is_link(SoftAnchor earlier, SoftAnchor later) {
    return earlier.body != later.body && earlier.response + later.response > 0.0;
}

// The push of a link on its later anchor's body. The earlier one's gets the opposite.
vec3 link_push(SoftAnchor earlier, SoftAnchor later, float length, float stiffness, SoftPace pace) {
    SurfaceMotion from = anchor_motion(earlier, pace);
    SurfaceMotion to = anchor_motion(later, pace);
    vec3 stride = to.stride - from.stride;
    vec3 offset = (later.point - earlier.point) + ((to.before - from.before) + stride);
    vec3 direction = unit_or_zero(offset);
    float excess = dot3(direction, offset) - length;
    float response = earlier.response * from.sharing + later.response * to.sharing;
    float compliance = exact_max(length * reciprocal(stiffness), response * pace.squared_reference);
    float pull = excess * reciprocal(compliance * pace.inverse_squared_span + response);
    float most = (dot3(direction, stride) + ATTACHMENT_SPEED * pace.span) * reciprocal(response);
    return direction * -exact_max(exact_min(pull, most), 0.0);
}
