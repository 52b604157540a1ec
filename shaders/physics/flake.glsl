// A thin disc in air, whose face looks along its Y axis. The forces are quasi-steady, in the manner of
// Andersen, Pesavento and Wang's falling cards (2005).

void flutter(inout Particle flake, ParticleSystem system, Drift drift, float span) {
    vec3 wind = drift.dragging_wind * reciprocal(drift.drag);
    vec3 flow = flake.velocity - wind;
    vec3 facing = axes_of(flake.rotation).y;
    float speed = length3(flow);
    // Half the air in a metre's column of its area, over its mass.
    float grip = lesser(1.5707964 * system.air_density * flake.radius * flake.radius * reciprocal(flake.mass), 1e6) * span;

    // Pressure on the face is both drag and, at a slant, lift. It acts ahead of the centre, and so turns
    // the face into the flow; however small the flake, not past that in one step. `lever` is the turn
    // that goes with a change of speed across the face, times the radius.
    float across = dot3(flow, facing);
    vec3 along = flow - facing * across;
    vec3 lever = cross3(along, facing) * (reciprocal(speed) * lesser(FLAKE_LEVER, flake.radius * reciprocal(speed * span)));
    float pressing = FLAKE_FACE_DRAG * grip * speed;
    float met = across + 0.25 * flake.radius * dot3(flake.spin, lever);
    float change = -met * (pressing * reciprocal(1.0 + pressing * (1.0 + 0.25 * dot3(lever, lever))));
    flow = facing * (across + change) + along * reciprocal(1.0 + FLAKE_EDGE_DRAG * grip * speed);

    // Tumbling lifts it too, which bends its path and does no work.
    vec3 tumble = flattened(flake.spin, facing);
    vec4 bend = turned(vec4(0.0, 0.0, 0.0, 1.0), shortened(tumble * (FLAKE_TUMBLE_LIFT * grip * flake.radius), 1.0));
    flake.velocity = wind + rotate(bend, flow);

    vec3 torque = lever * (change * reciprocal(flake.radius));
    float braking = FLAKE_SPIN_DRAG * grip * flake.radius * length3(flake.spin);
    flake.spin = shortened(snapped3((flake.spin + torque) * reciprocal(1.0 + braking), TINY), MAX_SPIN);
    flake.rotation = snapped4(turned(flake.rotation, flake.spin * span), TINY);
}
