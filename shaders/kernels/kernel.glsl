// The start of every kernel.
//
// A kernel that takes arguments first defines ARGUMENTS as their declarations, on one line: up to 12 of `uint`,
// `float`, `bool` or an enum. With its specialization constants, they are the fields of its Rust struct.
#include "shared.glsl"

#ifndef ARGUMENTS
#define ARGUMENTS
#endif

layout(local_size_x_id = 0) in;
layout(push_constant) uniform Push { Step tick; ARGUMENTS } push;
layout(std140, binding = 0) uniform sizes_block { Sizes sizes; };

// The workgroup's and the invocation's index in a dispatch that may wrap onto the second axis.
uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint item_index() { return group_index() * GROUP_SIZE + gl_LocalInvocationID.x; }

bool steps_with(StepFlags flags) { return has_bits(push.tick.flags, flags); }

// Whether a step of this frame or an earlier one was cancelled, so that nothing may change the state.
bool is_halted() { return control.report.halted_at != 0u; }
