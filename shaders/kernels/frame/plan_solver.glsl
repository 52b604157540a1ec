// Shares the stages of a solver's pass among the dispatches that the host has recorded for it, its slots.
//
// A slot with one stage has as many workgroups as that needs. One with several has a single workgroup, which takes as
// many rounds as their items fill. So stages share a slot only as far as they must, and then the smallest do.
#define HAS_MANIFOLDS true
#define HAS_JOINTS true
#include "kernels/resolve/stages.glsl"

layout(constant_id = 5) const uint FUSED_GROUP_SIZE = 1u;

// For each stage, the workgroups' worth of items that it has.
shared uint stage_rounds[SOLVER_STAGES];

// Fills the slots in order, giving none that is shared more than `most_rounds`. False if there are too few.
bool fill_slots(uint slots, uint most_rounds) {
    uint stage = 0u;
    for (uint slot = 0u; slot < slots; slot++) {
        uint stages = 0u;
        uint rounds = 0u;
        for (; stage < SOLVER_STAGES; stage++) {
            uint own = stage_rounds[stage];
            if (own != 0u && stages != 0u && rounds + own > most_rounds) {
                break;
            }
            stages |= own != 0u ? 1u << stage : 0u;
            rounds += own;
        }
        control.solver_slots[slot] = stages;
        dispatches[DISPATCH_SOLVER + slot] = dispatch_of_groups(bitCount(stages) > 1 ? 1u : rounds);
    }
    return stage == SOLVER_STAGES;
}

void plan_solver(uint slots) {
    for (uint stage = 0u; stage < SOLVER_STAGES; stage++) {
        stage_rounds[stage] = divide_up(stage_size(stage), FUSED_GROUP_SIZE);
    }
    dispatches[DISPATCH_OVERFLOW] = dispatch_of_items(stage_size(STAGE_OVERFLOW));
    uint most_rounds = slots == 1u ? NONE : 0u;
    while (!fill_slots(slots, most_rounds)) {
        most_rounds += most_rounds / 2u + 2u;
    }
}
