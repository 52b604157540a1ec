// Takes a wheel through the substep that has just moved its bodies.
void advance_by_travel(inout WheelConstraint wheel, uint chassis) {
    Velocity ground_travel;
    if (wheel.ground_body != NONE) {
        ground_travel = travels[wheel.ground_body];
    }
    advance_wheel(push.tick, wheel, ground_travel, travels[chassis]);
}
