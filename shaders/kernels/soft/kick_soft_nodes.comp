// Changes the velocities of `count` different nodes.
#define ARGUMENTS uint count;
#include "kernels/kernel.glsl"

void main() {
    if (item_index() < push.count && !is_halted()) {
        NodeKick kick = node_kicks[item_index()];
        soft_motions[kick.node].velocity = kicked(soft_motions[kick.node].velocity, kick.change);
    }
}
