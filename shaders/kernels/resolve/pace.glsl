// What the solver's passes go by: the step itself, or in a kernel that REFINES, the pace of its workgroup's island.

#ifdef REFINES
// Every invocation would otherwise keep its own copy in registers.
shared Pace island_pace;

Pace pace() { return island_pace; }
bool is_left_out(uvec2 bodies) { return false; }
// `travels` always holds a whole substep's.
Velocity travel_of(uint body) { return scaled_velocity(travels[body], island_pace.share); }
#else
Pace pace() { return usual_pace(push.tick); }

// Whether a constraint is that of a refined island.
bool is_left_out(uvec2 bodies) {
    if (control.refined_islands == 0u) {
        return false;
    }
    return has_bits(integration_flags[bodies.x] | integration_flags[bodies.y], INTEGRATION_REFINED);
}

Velocity travel_of(uint body) { return travels[body]; }
#endif
