// The stages of a pass of the solver, in their order: the overflow colour, the merging of its bodies' shares, and then
// the other colours from zero up.
#include "kernels/resolve/types.glsl"

const uint STAGE_OVERFLOW = 0u;
const uint STAGE_MERGE = 1u;

uint colour_of_stage(uint stage) { return stage == STAGE_OVERFLOW ? OVERFLOW_COLOUR : stage - STAGE_MERGE - 1u; }

uint stage_of_colour(uint colour) { return colour == OVERFLOW_COLOUR ? STAGE_OVERFLOW : colour + STAGE_MERGE + 1u; }

// The constraints of a stage, or the bodies that it merges.
uint stage_size(uint stage) {
    return stage == STAGE_MERGE ? control.overflow_bodies : colour_size(colour_of_stage(stage));
}
