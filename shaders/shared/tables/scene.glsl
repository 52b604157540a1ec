// The rigid bodies, colliders, joints and controllers. All zeros is an empty slot.

#include "shared/body/body.glsl"
#include "shared/body/sleep.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/declare.glsl"
#include "shared/shape/collider.glsl"
#include "shared/shape/material.glsl"
#include "shared/solver/fitting.glsl"
#include "shared/solver/joint.glsl"

HOST_STRUCT(Scene)

TABLE(Identity, identities, PER_BODY, SAVED)
TABLE(Properties, body_properties, PER_BODY, SAVED)
TABLE(Load, loads, PER_BODY, SAVED)
// Read only for a body with STATUS_PROPELLED.
TABLE(Wrench, constant_loads, PER_BODY, SAVED)
TABLE(Velocity, velocities, PER_BODY, SAVED)
TABLE(Pose, poses, PER_BODY, SAVED)
// Where the last step, or its last stretch, found each body.
TABLE(Pose, previous_poses, PER_BODY, CACHED)
// If that pose has STATUS_MID_STEP, where the whole step found the body. It is only drawn.
TABLE(Pose, long_step_poses, PER_BODY, CACHED)
TABLE(SleepTimer, sleep_timers, PER_BODY, CACHED)
// For a sleeper, the slot of its island's root, plus one.
TABLE(uint, islands, PER_BODY, CACHED)

TABLE(Collider, colliders, PER_COLLIDER, SAVED)
TABLE(ColliderFilter, collider_filters, PER_COLLIDER, SAVED)
TABLE(ColliderMaterial, collider_materials, PER_COLLIDER, SAVED)

TABLE(JointFrames, joint_frames, PER_JOINT, SAVED)
TABLE(JointSettings, joint_settings, PER_JOINT, SAVED)
TABLE(JointState, joint_states, PER_JOINT, CACHED)
// By joint slot too.
TABLE(JointFitting, joint_fittings, PER_FITTING, SAVED)
TABLE(SixAxes, joint_axes, PER_FITTING, SAVED)
TABLE(FittingState, fitting_states, PER_FITTING, CACHED)

TABLE(Controller, controllers, PER_CONTROLLER, SAVED)
TABLE(ControllerInput, controller_inputs, PER_CONTROLLER, SAVED)
TABLE(ControllerState, controller_states, PER_CONTROLLER, SAVED)

// The slots that the CPU's next step cannot skip. No result depends on these.
HOST_TABLE(DirtySet, dirty_bodies, PER_BODY)
HOST_TABLE(DirtySet, dirty_colliders, PER_COLLIDER)
HOST_TABLE(DirtySet, dirty_joints, PER_JOINT)
HOST_TABLE(DirtySet, dirty_controllers, PER_CONTROLLER)
