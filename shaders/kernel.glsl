// The start of every kernel. It declares all buffers; the build keeps those that a kernel uses,
// numbers them, and marks the ones it only reads. The host binds them by name.

#define KERNEL
#include "physics/all.glsl"
#include "interface.glsl"

layout(local_size_x_id = 0) in;
layout(push_constant) uniform PushBlock { Push push; };

#ifndef SOLVER_MEMORY
#define SOLVER_MEMORY
#endif
#define ARRAY(Type, name) layout(std430, binding = 0) buffer name##_block { Type name[]; }
#define SINGLE(Type, name) layout(std430, binding = 0) buffer name##_block { Type name; }

// The state. A step writes none of it until it knows that everything fits.
ARRAY(Pose, poses);
ARRAY(Pose, previous_poses);
ARRAY(Velocity, velocities);
ARRAY(Properties, body_properties);
ARRAY(Load, loads);
ARRAY(Identity, identities);
ARRAY(Rest, rests);
ARRAY(uint, islands); // for a sleeper, the slot of one body of its island, plus one
ARRAY(Collider, colliders);
ARRAY(ColliderTraits, collider_traits);
ARRAY(JointFrames, joint_frames);
ARRAY(JointSettings, joint_settings);
ARRAY(JointState, joint_states);
ARRAY(Bounds, collider_bounds);
ARRAY(Pair, pairs);
ARRAY(Contact, point_contacts);
ARRAY(PointManifold, point_manifolds);
ARRAY(Contact, patch_contacts);
ARRAY(PatchOrigin, patch_origins);
ARRAY(PatchPoints, patch_points);
ARRAY(PatchImpulses, patch_impulses);

SINGLE(Control, control);
ARRAY(uvec4, launches);

// The broad phase.
ARRAY(Placed, placements);
ARRAY(Bounds, next_bounds);
ARRAY(uint, changes);
ARRAY(uint, activities);
ARRAY(Course, courses);
ARRAY(uint, members); // moving colliders from the front, fixed ones from the back
SINGLE(SortingFrame, sorting_frame);
ARRAY(uvec2, sort_source); // key and collider
ARRAY(uvec2, sort_target);
ARRAY(uint, digit_counts);
ARRAY(Node, leaves);
ARRAY(Node, branches);
ARRAY(Node, pyramid);
ARRAY(Node, queries); // the moving tree's leaves
ARRAY(uvec2, long_queries); // query, and the first leaf that it has yet to see
ARRAY(Pair, new_pairs);
ARRAY(uint, pair_cursors); // for each collider, the pairs that it comes first in
ARRAY(Pair, next_pairs);
ARRAY(uint, heirs); // for each old pair, its place among the next, or NONE
ARRAY(uint, arrivals); // for each of the next pairs, if it is swift

// The narrow phase.
ARRAY(uint, box_pairs); // cuboids from the front, other shapes from the back
ARRAY(Contact, next_point_contacts);
ARRAY(PointManifold, next_point_manifolds);
ARRAY(Contact, next_patch_contacts);
ARRAY(PatchOrigin, next_patch_origins);
ARRAY(PatchPoints, next_patch_points);
ARRAY(PatchImpulses, next_patch_impulses);

// The solver.
ARRAY(BodyColours, body_colours);
ARRAY(uvec2, uncoloured); // contact and bid
ARRAY(uint, crowded_bodies);
ARRAY(VelocitySum, velocity_sums);
ARRAY(uint, contact_rows);
SOLVER_MEMORY ARRAY(SolverMotion, solver_motions);
ARRAY(Mobility, mobilities); // of uneven bodies only
ARRAY(Velocity, coasting_velocities);
ARRAY(Velocity, travels);
ARRAY(Drive, drives);
ARRAY(Progress, progresses);
ARRAY(PointAxis, point_axes);
ARRAY(PointArms, point_arms);
ARRAY(PointPush, point_pushes);
ARRAY(PointGrip, point_grips);
ARRAY(PatchFrame, patch_frames);
ARRAY(PatchSpokes, patch_spokes);
ARRAY(PatchCouplings, patch_couplings);
ARRAY(PatchExtras, patch_extras);
ARRAY(PatchState, patch_states);
ARRAY(uint, joint_colours);
ARRAY(uint, joint_places);
ARRAY(JointRow, joint_rows);

// After the solver.
ARRAY(uvec2, stopping_times); // floats' bits, which sort as they do
ARRAY(uint, alarms); // by island, the last attempt at a step that woke it
coherent ARRAY(uint, parents);
ARRAY(Notice, notices);
ARRAY(Ray, rays);
ARRAY(PhysicsRayHit, ray_hits);

// Particles.
ARRAY(float, particle_columns); // one chunk of pages
ARRAY(ParticleGroup, particle_pages);
ARRAY(ParticleGroup, particle_segments);
ARRAY(ParticleSystem, particle_systems);
ARRAY(SystemState, system_states);
ARRAY(Field, fields);
ARRAY(Emitter, emitters);
ARRAY(EmitterState, emitter_states);
ARRAY(Particle, spawns);
ARRAY(Node, moving_branches);
ARRAY(Node, fixed_leaves);
ARRAY(Node, fixed_branches);

// To and from the host and the renderer.
ARRAY(Edit, edits);
ARRAY(uint, indices);
ARRAY(Wrench, wrenches);
ARRAY(Motion, motions);
ARRAY(Tally, tally_source);
ARRAY(Tally, tally_target);
ARRAY(PhysicsBody, drawn_bodies);
ARRAY(PhysicsInstance, drawn_instances);
ARRAY(PhysicsParticle, drawn_particles);
ARRAY(PhysicsParticleSystem, drawn_systems);
ARRAY(uint, words);

uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint item_index() { return group_index() * GROUP_SIZE + gl_LocalInvocationID.x; }
bool steps_with(uint traits) { return has_bits(push.tick.traits, traits); }

uint divide_up(uint count, uint size) { return (count + size - 1u) / size; }

// Whether a contact or a joint has no awake body to push, and so is carried over unsolved.
bool is_dormant(uint body_a, uint body_b) {
    return steps_with(STEP_SLEEPING) && (body_colours[body_a].taken & body_colours[body_b].taken) == NONE;
}
