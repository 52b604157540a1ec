// Writes `runs` runs of words, an invocation to each. Unlike a copy command, it does nothing if the device is halted.
#define ARGUMENTS uint runs;
#include "kernels/kernel.glsl"
#include "kernels/edits/word_runs.glsl"

void main() {
    if (item_index() < push.runs && !is_halted()) {
        write_run(word_runs[item_index()]);
    }
}
