// The physics: pure functions that kernels call, and that the build translates to Rust.
//
// The translation runs a function over SIMD lanes. `float`, `uint` and `bool` differ by lane, and
// `int` is the same in all, so count loops and index arrays with `int`. An `if` on lanes becomes a
// mask. A function that loops, returns early or indexes by lane is translated for one lane only.
// Names cannot be overloaded, and a parameter that is not `out` or `inout` is the caller's copy.

// The one buffer that shared functions read. In Rust, those that do take it as their first argument.
#ifdef KERNEL
layout(std430, binding = 0) buffer geometry_block { uvec4 geometry[]; };
uvec4 geometry_at(uint row) { return geometry[row]; }
#else
uvec4 geometry_at(uint row) { return uvec4(row); }
#endif

#include "physics/constants.glsl"
#include "physics/math.glsl"
#include "physics/rotation.glsl"
#include "physics/step.glsl"
#include "physics/body.glsl"
#include "physics/integrate.glsl"
#include "physics/sleep.glsl"
#include "physics/collider.glsl"
#include "physics/contact.glsl"
#include "physics/joint.glsl"
#include "physics/edit.glsl"
#include "physics/mesh.glsl"
#include "physics/convex.glsl"
#include "physics/separation.glsl"
#include "physics/sphere_collision.glsl"
#include "physics/patch_manifold.glsl"
#include "physics/face_clipping.glsl"
#include "physics/box_collision.glsl"
#include "physics/convex_collision.glsl"
#include "physics/meeting.glsl"
#include "physics/ray.glsl"
#include "physics/continuous.glsl"
#include "physics/event.glsl"
#include "physics/constraint.glsl"
#include "physics/point_constraint.glsl"
#include "physics/patch_constraint.glsl"
#include "physics/joint_constraint.glsl"
#include "physics/particle.glsl"
#include "physics/force_field.glsl"
#include "physics/flake.glsl"
#include "physics/emitter.glsl"
#include "physics/particle_collision.glsl"
