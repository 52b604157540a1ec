// The start of every kernel.
//
// A kernel that takes arguments first defines ARGUMENTS as their declarations: up to 8 of `uint`,
// `float`, `bool` or an enum. With its specialization constants, they are the fields of its Rust struct.
//
// Its own constants have the ids 1 to 4, and are each a `bool` or an enum. A kernel that defines FUSED_GROUP has
// workgroups of the size that suits one that works alone; the others have GROUP_SIZE invocations, unless they define
// OWN_GROUP_SIZE. One that defines OPTIONAL_KERNEL is only a speed-up, and may bind more buffers than a device is
// required to.
#extension GL_KHR_memory_scope_semantics : require

// For a word that other invocations may write meanwhile.
#define relaxed_load(word) atomicLoad(word, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed)
#define relaxed_store(word, value) \
    atomicStore(word, value, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed)

#include "shared.glsl"

#ifndef ARGUMENTS
#define ARGUMENTS
#endif

#ifdef FUSED_GROUP
layout(local_size_x_id = 5) in;
#elif defined(OWN_GROUP_SIZE)
layout(local_size_x = OWN_GROUP_SIZE) in;
#else
layout(local_size_x_id = 0) in;
#endif
// The device's `Tuning`. A dispatch wider than a row wraps, and its last row may have workgroups to spare.
layout(constant_id = 6) const uint GROUPS_PER_ROW = 1u;
layout(constant_id = 7) const bool REVERSES_GROUPS = false;

layout(push_constant) uniform Push { Step tick; ARGUMENTS } push;
layout(std140, binding = 0) uniform sizes_block { Sizes sizes; };

// The workgroup's and the invocation's index in a dispatch that may wrap onto the second axis.
uint group_index() {
    uint index = gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x;
    return REVERSES_GROUPS ? gl_NumWorkGroups.x * gl_NumWorkGroups.y - 1u - index : index;
}
uint item_index() { return group_index() * GROUP_SIZE + gl_LocalInvocationID.x; }

bool steps_with(StepFlags flags) { return has_bits(push.tick.flags, flags); }

// Whether a step of this frame or an earlier one was cancelled, so that nothing may change the state.
bool is_halted() { return control.report.halted_at != 0u; }

// Waits for the whole workgroup, whose writes to `coherent` tables can then be read.
void meet() {
    groupMemoryBarrier();
    barrier();
}

// Takes a workgroup that works alone through `count` items, and has it meet afterwards.
#define FOR_EACH(count, statement) { \
    for (uint index = gl_LocalInvocationID.x; index < count; index += gl_WorkGroupSize.x) { statement; } \
    meet(); \
}
