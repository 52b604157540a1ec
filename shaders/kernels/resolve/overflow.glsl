// Mass splitting for the overflow colour, whose constraints each act on a share of a body; see `split_masses`.
#include "kernels/common/velocity_sums.glsl"
#include "kernels/integrate/solver_body.glsl"

// Adds to a dynamic body's velocity sums what a constraint has done to its share.
void add_share(uint slot, Velocity before, Velocity after) {
    add_change(slot, share_of_change(before, after, body_colours[slot].overflow_constraints));
}

// Adds to a body what the overflow colour's constraints have just done to its shares.
void merge_shares(uint body) { set_solver_velocity(body, changed_by(solver_velocity(body), take_change(body))); }
