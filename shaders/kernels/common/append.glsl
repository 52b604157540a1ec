// Appending to a list with one global atomic for each workgroup. A workgroup's items stay
// together; the order of the workgroups is arbitrary, and no result may depend on it.

shared uint appended;
shared uint append_base;

// Sets `index` to the first of `count` places. The whole workgroup must come here together.
#define APPEND(counter, count, index) { \
    if (gl_LocalInvocationID.x == 0u) { appended = 0u; } \
    barrier(); \
    index = atomicAdd(appended, count); \
    barrier(); \
    if (gl_LocalInvocationID.x == 0u && appended != 0u) { append_base = atomicAdd(counter, appended); } \
    barrier(); \
    index += append_base; \
}
