// Contacts on which a body rolls, rocks or glides.
//
// The solver keeps a contact's arms and normal for a step, and a recycled manifold keeps them for longer. Whatever lags
// behind its body does work: it would drive a limb round and round, swing a roly-poly or a see-saw ever higher, and
// lift a marble out of its bowl.

#include "shared/body/integrate.glsl"
#include "shared/collision/contact.glsl"
#include "shared/collision/curves.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/shape/collider.glsl"
#include "shared/step/step.glsl"

// Where a contact acts for a step.
struct ContactArms {
    vec3 normal;
    // From each body's centre of mass.
    vec3 a;
    vec3 b;
    // What to add to each separation.
    float lift;
};

// Whether `rocking_lead` can be anything but zero. On a flat, a convex shape about its own centre of mass only
// topples, unless it stands on a rim.
bool may_rock(ContactSide own, ContactSide other, SolverBody body) {
    return body.inverse_masses.inverse_mass > 0.0
        && (squared_length(own.collider.arm) > TINY || is_on_rim(own) || may_balance(own, other));
}

// What to add to the arm of a body that hangs, rocks or balances. `impulse` is its contact's in the last step.
//
// Under a load N, a tilt x meets the torque -N d x, where d is the hub's height above the centre of mass, plus the
// radius of what a flat face lies on. An arm that is a time t old turns this into -N d (x - t x'), which damps what
// topples, with d < 0, and drives what rocks, with d > 0. There the arm is taken from the middle of the step. Its mean
// age is half a substep less, so a little damping is left.
vec3 rocking_lead(Step tick, ContactSide own, ContactSide other, float impulse, SolverBody body) {
    vec3 hub = own.collider.arm + hub_of(own);
    vec3 turn = flush_to_zero3(body.velocity.angular * (0.5 * tick.dt), TINY);
    vec3 shift = vec3(0.0);
    // The direction in which a cylinder on its rim topples. It rocks only along the rim.
    vec3 toppling = vec3(0.0);
    bool has_rim = is_on_rim(own);
    if (has_rim) {
        shift = rim_shift(own, turn);
        toppling = dot3(own.outward, hub) > 0.0 ? unit_or_zero(cross3(along_rim(own), own.outward)) : toppling;
    } else if (may_balance(own, other)) {
        shift = balancing_shift(own, other, turn);
    }
    vec3 tilt = flattened(cross3(turn, own.outward), toppling);
    vec3 lead = vec3(0.0);
    if (dot3(shift + tilt * dot3(own.outward, hub), tilt) < -TINY * TINY) {
        // A slender body's thin axis stays where it is for the solver, and a load beside that would spin it up.
        vec3 along = unit_or_zero(hub);
        vec3 sideways = unit_or_zero(cross3(hub, own.outward));
        bool is_slender = dot3(sideways, angular_response(body.inverse_masses, sideways))
            < SLENDER_MOMENT_RATIO * dot3(along, angular_response(body.inverse_masses, along));
        lead = flattened(cross3(turn, hub), own.outward);
        lead = shift + flattened(is_slender ? flattened(lead, sideways) : lead, toppling);
        lead = is_slender && has_rim ? vec3(0.0) : lead;
        // It fades where the body turns too far for a straight line to follow, and where its torque would do more in a
        // step than stop the tilt.
        vec3 response = angular_response(body.inverse_masses, cross3(lead, own.outward) * impulse);
        float stopped = length3(clamped3(response, MAX_SUBSTEP_SPIN)) * reciprocal(length3(body.velocity.angular));
        lead = flush_to_zero3(lead * reciprocal(exact_max(stopped, 1.0 + squared_length(tilt))), TINY);
    }
    return lead;
}

// Whether a contact with an immovable body overlaps, though it carried no load in the last step.
bool has_new_overlap(Contact contact, float separation, SolverBody a, SolverBody b) {
    float least_inverse_mass = exact_min(a.inverse_masses.inverse_mass, b.inverse_masses.inverse_mass);
    return least_inverse_mass == 0.0 && contact.impulse == 0.0 && separation < 0.0;
}

// Turns the overlap of a new contact into a ramp, if its bodies have glided into it.
//
// A body that runs through a bowl keeps to one facet for a step, and so ends a little inside the next. Pushing it out
// would lift it for nothing, at every facet. Instead the surface is taken to begin where the body is, and to rise to
// its true place over this step's travel, so that the body pays for the lift with its speed. Only as much of the
// overlap counts as one step's closing explains: none on a level floor.
void ramp_out(
    Step tick, float depth, ContactSide side_a, ContactSide side_b, SolverBody a, SolverBody b, inout ContactArms arms
) {
    vec3 hub_a = side_a.collider.arm + hub_of(side_a);
    vec3 hub_b = side_b.collider.arm + hub_of(side_b);
    vec3 turning = cross3(b.velocity.angular, hub_b) - cross3(a.velocity.angular, hub_a);
    vec3 travel = flush_to_zero3(((b.velocity.linear - a.velocity.linear) + turning) * tick.dt, TINY);
    float closing = -dot3(travel, arms.normal);
    vec3 along = flattened(travel, arms.normal);
    if (closing > TINY && closing < MAX_RAMP_SLOPE * length3(along)) {
        arms.lift = exact_min(depth, closing);
        vec3 tilted = unit_or_zero(arms.normal - along * (arms.lift * reciprocal(squared_length(along))));
        vec3 tilt = flush_to_zero3(tilted - arms.normal, TINY);
        // The force still goes through each hub.
        arms.a += tilt * dot3(arms.a - hub_a, arms.normal);
        arms.b += tilt * dot3(arms.b - hub_b, arms.normal);
        arms.normal += tilt;
    }
}

// Where a contact acts for this step. `separation` is its least. One with a time of impact acts where it is then.
ContactArms contact_arms(
    Step tick, Contact contact, float separation, ContactSide side_a, ContactSide side_b, SolverBody a, SolverBody b
) {
    ContactArms arms =
        ContactArms(side_a.outward, side_a.collider.arm + side_a.point, side_b.collider.arm + side_b.point, 0.0);
    bool is_present = toi_of(contact) == 0.0;
    if (rarely(is_present && has_new_overlap(contact, separation, a, b))) {
        ramp_out(tick, -separation, side_a, side_b, a, b, arms);
    }
    if (rarely(is_present && may_rock(side_a, side_b, a))) {
        arms.a += rocking_lead(tick, side_a, side_b, contact.impulse, a);
    }
    if (rarely(is_present && may_rock(side_b, side_a, b))) {
        arms.b += rocking_lead(tick, side_b, side_a, contact.impulse, b);
    }
    return arms;
}
