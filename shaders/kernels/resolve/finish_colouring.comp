// The rounds of graph colouring from `first_round` on, in a single workgroup. It takes those who lost the round before,
// if there was one, and ends once nobody has lost.
#define ARGUMENTS uint first_round;
#include "kernels/kernel.glsl"
#include "kernels/resolve/bids.glsl"

// By round, not zero if anybody has lost it.
shared uint has_losers[COLOURING_ROUNDS];

uint bidder(uint nth) { return push.first_round == 0u ? nth : losing_bidders[nth]; }

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint count = push.first_round == 0u ? control.uncoloured : control.losing_bidders;
    if (lane < COLOURING_ROUNDS) {
        has_losers[lane] = 0u;
    }
    bool goes_on = count != 0u;
    for (uint round = push.first_round; round < COLOURING_ROUNDS && goes_on; round++) {
        for (uint nth = lane; nth < count; nth += GROUP_SIZE) {
            bid_for_colour(bidder(nth), round);
        }
        meet();
        for (uint nth = lane; nth < count; nth += GROUP_SIZE) {
            if (award_colour(bidder(nth), round)) {
                atomicOr(has_losers[round], 1u);
            }
        }
        meet();
        goes_on = has_losers[round] != 0u;
    }
}
