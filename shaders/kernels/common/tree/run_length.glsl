// For a kernel that has defined `common_prefix` of two sorted keys.

// How far from `start`, in `direction`, keys share more than `prefix` bits with its key. Doubling finds a bound, and a
// binary search the end.
int run_length(int start, int direction, int prefix) {
    int bound = 1;
    while (common_prefix(start, start + bound * direction) > prefix) {
        bound *= 2;
    }
    int run = bound / 2;
    for (int stride = bound / 4; stride > 0; stride /= 2) {
        run += common_prefix(start, start + (run + stride) * direction) > prefix ? stride : 0;
    }
    return run;
}
