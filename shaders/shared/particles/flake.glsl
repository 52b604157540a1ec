// The aerodynamics of a flake: a thin disc whose normal n is its Y axis. The forces are quasi-steady, in the manner of
// Andersen, Pesavento and Wang's falling cards (2005).
//
// With radius r, mass m, spin w and velocity u through air of density rho, let k = rho pi r^2 / 2m: half the air in a
// metre's column of the disc's area, over its mass. The accelerations are
//
//   face pressure  -FLAKE_FACE_DRAG k |u| (u . n) n, which is both drag and, at a slant, lift
//   edge drag      -FLAKE_EDGE_DRAG k |u| (u in the disc's plane)
//   tumbling lift  FLAKE_TUMBLE_LIFT k r (w in the disc's plane) x u
//   spin drag      -FLAKE_SPIN_DRAG k r |w| w, an angular acceleration.
//
// Each drag is implicit in the velocity that it slows, so any amount of it is stable.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/particles/particle.glsl"

// Applies the air's forces to a flake for `span` seconds, and turns it by its spin.
void flutter(inout Particle flake, ParticleSystem system, ParticleEnvironment drift, float span) {
    vec3 wind = drift.weighted_wind * reciprocal(drift.drag);
    vec3 flow = flake.velocity - wind;
    vec3 normal = axes_of(flake.rotation).y;
    float speed = length3(flow);
    float k = exact_min(1.5707964 * system.air_density * flake.radius * flake.radius * reciprocal(flake.mass), 1e6);
    float air = k * span;

    // The pressure acts at an offset d ahead of the centre, and so turns the face into the flow. `lead` limits d so
    // that, however small the flake, it does not turn past that in one step.
    //
    // A disc's inertia about a diameter is m r^2 / 4. With lever = 4 (d x n) / r, a change dv of velocity along n
    // therefore adds lever dv / r to the spin. The velocity along n at d is V = u . n + r (w . lever) / 4, and it
    // changes by dv (1 + |lever|^2 / 4). With p for `face_drag`, implicit drag on that velocity is
    //
    //   dv = -p (V + dv (1 + |lever|^2 / 4)),  so  dv = -p V / (1 + p (1 + |lever|^2 / 4)).
    float across = dot3(flow, normal);
    vec3 along = flow - normal * across;
    float lead = exact_min(FLAKE_LEVER, flake.radius * reciprocal(speed * span));
    vec3 lever = cross3(along, normal) * (reciprocal(speed) * lead);
    float face_drag = FLAKE_FACE_DRAG * air * speed;
    float across_at_pressure = across + 0.25 * flake.radius * dot3(flake.spin, lever);
    float change = -across_at_pressure * (face_drag * reciprocal(1.0 + face_drag * (1.0 + 0.25 * dot3(lever, lever))));
    flow = normal * (across + change) + along * reciprocal(1.0 + FLAKE_EDGE_DRAG * air * speed);

    // Tumbling lift is normal to the flow and does no work, so it is applied as a rotation, of at most a radian.
    vec3 tumble = flattened(flake.spin, normal);
    vec3 turn = shortened(tumble * (FLAKE_TUMBLE_LIFT * air * flake.radius), 1.0);
    vec4 lift_turn = turned(no_rotation(), turn);
    flake.velocity = wind + rotate(lift_turn, flow);

    vec3 spin_change = lever * (change * reciprocal(flake.radius));
    float spin_drag = FLAKE_SPIN_DRAG * air * flake.radius * length3(flake.spin);
    flake.spin = shortened(flush_to_zero3((flake.spin + spin_change) * reciprocal(1.0 + spin_drag), TINY), MAX_SPIN);
    flake.rotation = flush_to_zero4(turned(flake.rotation, flake.spin * span), TINY);
}
