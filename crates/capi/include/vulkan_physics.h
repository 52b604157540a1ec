/*
 * vulkan-physics: rigid bodies, soft bodies and particles, in Vulkan compute shaders or on the CPU. For C11 and C++11.
 * docs/c.md is the guide. scripts/renew-header makes this file, so do not edit it.
 *
 * Results      Every call returns a VphResult, and writes through its last arguments only if that is VPH_OK. Bad input
 *              changes nothing, and vph_last_error_text says what was wrong.
 * Pointers     A null pointer is an error, unless a comment allows it or it is an array of no elements. Any other must
 *              be valid for its type and its count. The library keeps none of yours, but for the log's `user`.
 * Definitions  A struct that starts with `size` must come from its vph_default_ function. A setting of VPH_UNSET is left
 *              out. An array that is unset by default must be set whole, and a field that depends on an unset one must
 *              keep its default.
 * Lists        A call that "lists" writes up to `capacity` elements, and sets `count` to how many there are in all.
 * Ids          They are passed by value, and zero is none. The low 32 bits are the slot in the buffers that shaders
 *              read. The id of a thing that was removed stays stale. But in another world it may name something else,
 *              and so it may after vph_world_restore, if it was made since the snapshot.
 * Units        Metres, kilograms, seconds and radians. Y is up, and rotations are quaternions: x, y, z, w.
 * Threads      Calls that take a const pointer to an object may run together. Any other needs that object to itself.
 * The queue    A lent queue is used by vph_create_lent_gpu, and by the calls that say "Uses the queue". They wait for
 *              what they submit, and no other thread may use the queue meanwhile. Nothing else touches it.
 */

#ifndef VULKAN_PHYSICS_H
#define VULKAN_PHYSICS_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A program that lends no device needs no Vulkan header. One that does may include it before this one or after. */
#ifndef VK_VERSION_1_0
#if UINTPTR_MAX != UINT64_MAX
#error "On a 32-bit system, include vulkan/vulkan.h before vulkan_physics.h"
#endif
typedef struct VkInstance_T *VkInstance;
typedef struct VkPhysicalDevice_T *VkPhysicalDevice;
typedef struct VkDevice_T *VkDevice;
typedef struct VkQueue_T *VkQueue;
typedef struct VkCommandBuffer_T *VkCommandBuffer;
typedef struct VkBuffer_T *VkBuffer;
typedef struct VkPipelineCache_T *VkPipelineCache;
typedef struct VkDescriptorSet_T *VkDescriptorSet;
typedef struct VkDescriptorSetLayout_T *VkDescriptorSetLayout;
typedef void (*PFN_vkVoidFunction)(void);
typedef PFN_vkVoidFunction (*PFN_vkGetInstanceProcAddr)(VkInstance instance, const char *name);
#endif

/* The version of this header. */
#define VPH_VERSION_MAJOR 0
#define VPH_VERSION_MINOR 1
#define VPH_VERSION_PATCH 0

/* Each enum is 32 bits wide. */
#ifdef __cplusplus
#define VPH_ENUM(name) enum name : uint32_t
#else
#define VPH_ENUM(name) typedef uint32_t name; enum name
#endif

/* A float that is not set, and a uint32_t that is not. */
#define VPH_UNSET (-FLT_MAX)
#define VPH_NONE UINT32_MAX

/* VphAxes: translation along an axis, and rotation about one. */
#define VPH_AXES_TRANSLATION_X 0x01u
#define VPH_AXES_TRANSLATION_Y 0x02u
#define VPH_AXES_TRANSLATION_Z 0x04u
#define VPH_AXES_TRANSLATION 0x07u
#define VPH_AXES_ROTATION_X 0x08u
#define VPH_AXES_ROTATION_Y 0x10u
#define VPH_AXES_ROTATION_Z 0x20u
#define VPH_AXES_ROTATION 0x38u

/* VphDebugLayers. docs/debugging.md says what each draws. */
#define VPH_DEBUG_OUTLINES 0x01u
#define VPH_DEBUG_AABBS 0x02u
#define VPH_DEBUG_CONTACTS 0x04u
#define VPH_DEBUG_JOINTS 0x08u
#define VPH_DEBUG_JOINT_LIMITS 0x10u
#define VPH_DEBUG_SLEEP 0x20u
#define VPH_DEBUG_WHEELS 0x40u
#define VPH_DEBUG_CHARACTERS 0x80u

// What became of a call. After an error, `vph_last_error_text` says more. Unless it is said here, the call changed
// nothing.
VPH_ENUM(VphResult) {
    // The call succeeded.
    VPH_OK,
    // A pointer that is needed is null.
    VPH_ERROR_NULL_POINTER,
    // A definition's `size` is not that of its type in this or an earlier release.
    VPH_ERROR_STRUCT_SIZE,
    // An enum or a set of flags has an unknown value, or the arguments do not go together.
    VPH_ERROR_BAD_ARGUMENT,
    // A number is not finite, or lies outside its limits.
    VPH_ERROR_OUT_OF_RANGE,
    // A count lies outside its limits.
    VPH_ERROR_COUNT_OUT_OF_RANGE,
    // The body was removed, or the id names none.
    VPH_ERROR_STALE_BODY,
    // The collider was removed, or the id names none.
    VPH_ERROR_STALE_COLLIDER,
    // The joint was removed, or the id names none.
    VPH_ERROR_STALE_JOINT,
    // The character was removed, or the id names none.
    VPH_ERROR_STALE_CHARACTER,
    // The vehicle or its chassis was removed, or the id names none.
    VPH_ERROR_STALE_VEHICLE,
    // The particle system was removed, or the id names none.
    VPH_ERROR_STALE_PARTICLE_SYSTEM,
    // The soft body was removed, or the id names none.
    VPH_ERROR_STALE_SOFT_BODY,
    // The frame is of another world, or has been completed or discarded.
    VPH_ERROR_UNKNOWN_FRAME,
    // A joint was given one body twice.
    VPH_ERROR_SAME_BODY,
    // A body, joint, particle system, soft body or vertex of this kind has no such setting.
    VPH_ERROR_WRONG_KIND,
    // The call would change what a character decides of its own body or collider.
    VPH_ERROR_ON_CHARACTER,
    // Points or triangles make no shape, or one that cannot serve here.
    VPH_ERROR_BAD_GEOMETRY,
    // A liquid's or grains' particles are too small for this gravity and step.
    VPH_ERROR_SPACING_TOO_FINE,
    // An index names no wheel, field, emitter, vertex or query.
    VPH_ERROR_NO_SUCH_PART,
    // A step found too many colliders close together, and was not taken. Earlier steps and all edits stand.
    VPH_ERROR_TOO_MANY_PAIRS,
    // Frames must be completed or discarded before this call.
    VPH_ERROR_FRAMES_IN_FLIGHT,
    // An edit was meant for a step that has been taken or recorded already.
    VPH_ERROR_STEP_RECORDED,
    // What was asked for cannot be done in this way. The text says what to do instead.
    VPH_ERROR_UNAVAILABLE,
    // There is no Vulkan loader, driver or suitable device, or the world was made without one.
    VPH_ERROR_NO_GPU,
    // The device lacks something.
    VPH_ERROR_UNSUPPORTED,
    // Device memory, or room that was asked for in advance, could not be had. Any other lack of memory ends the
    // program.
    VPH_ERROR_OUT_OF_MEMORY,
    // The device was lost. The world goes on on the CPU; see `docs/limits.md`.
    VPH_ERROR_DEVICE_LOST,
    // The driver could not compile one of the engine's kernels.
    VPH_ERROR_KERNEL_REFUSED,
    // A Vulkan call failed in another way.
    VPH_ERROR_VULKAN,
    // The bytes are not a snapshot, or have been cut short or altered.
    VPH_ERROR_BAD_SNAPSHOT,
    // The snapshot was written by a later release.
    VPH_ERROR_NEWER_SNAPSHOT,
    // The engine has a bug. Destroy the world, and please report the text.
    VPH_ERROR_INTERNAL,
};

// How much a message matters.
VPH_ENUM(VphLogLevel) {
    // Something has failed. The validation layer's errors have this level.
    VPH_LOG_LEVEL_ERROR = 1,
    // Something may surprise you, such as a move to the CPU.
    VPH_LOG_LEVEL_WARNING,
    // Something is worth knowing.
    VPH_LOG_LEVEL_INFO,
    // For finding faults in the engine.
    VPH_LOG_LEVEL_DEBUG,
};

// Where a world runs that is given no device.
VPH_ENUM(VphPlacement) {
    // On the best hardware GPU that passes a trial, or else on the CPU. The trial takes seconds until the driver
    // has cached its pipelines.
    VPH_PLACEMENT_BEST,
    // On the CPU. Vulkan is never loaded.
    VPH_PLACEMENT_CPU,
};

// How many lanes the CPU backend works on at once. No result depends on it.
VPH_ENUM(VphSimdWidth) {
    // Scalar code.
    VPH_SIMD_WIDTH_ONE = 1,
    // SSE2 or NEON.
    VPH_SIMD_WIDTH_FOUR = 4,
    // AVX2.
    VPH_SIMD_WIDTH_EIGHT = 8,
    // AVX-512.
    VPH_SIMD_WIDTH_SIXTEEN = 16,
};

// Where a world is stepped.
VPH_ENUM(VphBackend) {
    // In Vulkan compute shaders.
    VPH_BACKEND_GPU,
    // On the library's threads.
    VPH_BACKEND_CPU,
};

// Why a world that was meant for a GPU is on the CPU.
VPH_ENUM(VphFallbackReason) {
    // It is on its GPU, or was never meant for one.
    VPH_FALLBACK_REASON_NONE,
    // No Vulkan loader or driver could be started.
    VPH_FALLBACK_REASON_NO_VULKAN,
    // Vulkan offers only software drivers, or devices that lack something.
    VPH_FALLBACK_REASON_NO_HARDWARE_GPU,
    // The GPU was switched off with `vph_world_set_gpu_enabled`.
    VPH_FALLBACK_REASON_DISABLED,
    // The world outgrew the GPU's capacity. It returns once at half of that or less.
    VPH_FALLBACK_REASON_TOO_MANY_BODIES,
    // Device memory ran out. The world returns once it is half as large as it was then.
    VPH_FALLBACK_REASON_OUT_OF_MEMORY,
    // The device was lost.
    VPH_FALLBACK_REASON_DEVICE_LOST,
    // The driver could not compile one of the engine's kernels.
    VPH_FALLBACK_REASON_KERNEL_REFUSED,
    // In the trial of `VPH_PLACEMENT_BEST`, the GPU's results differed from the CPU's.
    VPH_FALLBACK_REASON_FAILED_TRIAL,
    // The driver is expected to be slower than the CPU: MoltenVK.
    VPH_FALLBACK_REASON_SLOW_DRIVER,
};

// A kind of collider. The numbers are those of `PHYSICS_SPHERE` and the rest in shaders.
VPH_ENUM(VphShape) {
    // A sphere.
    VPH_SHAPE_SPHERE = 1,
    // A box.
    VPH_SHAPE_CUBOID,
    // A cylinder along Y with a hemisphere on each end.
    VPH_SHAPE_CAPSULE,
    // A cylinder along Y.
    VPH_SHAPE_CYLINDER,
    // A convex hull or a cone.
    VPH_SHAPE_CONVEX_HULL,
    // A triangle mesh or a heightfield.
    VPH_SHAPE_MESH,
};

// How two colliders' frictions, or their restitutions, make that of their contact. Of two rules, the earlier here
// wins.
VPH_ENUM(VphCombine) {
    // No rule. Two such take the geometric mean of their frictions, and the larger restitution.
    VPH_COMBINE_NONE,
    // Half their sum.
    VPH_COMBINE_AVERAGE,
    // The lesser.
    VPH_COMBINE_MIN,
    // The greater.
    VPH_COMBINE_MAX,
    // Their product.
    VPH_COMBINE_MULTIPLY,
    // Half their sum, as glTF has by default.
    VPH_COMBINE_WEAK_AVERAGE,
};

// How a body moves.
VPH_ENUM(VphBodyKind) {
    // Moved by gravity, forces and contacts.
    VPH_BODY_KIND_DYNAMIC,
    // Moved only by the user. It pushes dynamic bodies, and nothing pushes it.
    VPH_BODY_KIND_KINEMATIC,
    // Never moved by the simulation.
    VPH_BODY_KIND_FIXED,
};

// A change for `vph_world_edit_bodies`. Each takes three floats for a body, unless it says otherwise.
VPH_ENUM(VphBulkEdit) {
    // As `vph_body_set_position`.
    VPH_BULK_EDIT_POSITIONS,
    // As `vph_body_set_rotation`, with four floats.
    VPH_BULK_EDIT_ROTATIONS,
    // As `vph_body_set_linear_velocity`.
    VPH_BULK_EDIT_LINEAR_VELOCITIES,
    // As `vph_body_set_angular_velocity`.
    VPH_BULK_EDIT_ANGULAR_VELOCITIES,
    // As `vph_body_apply_force`.
    VPH_BULK_EDIT_FORCES,
    // As `vph_body_apply_torque`.
    VPH_BULK_EDIT_TORQUES,
    // As `vph_body_apply_impulse`.
    VPH_BULK_EDIT_IMPULSES,
    // As `vph_body_apply_angular_impulse`.
    VPH_BULK_EDIT_ANGULAR_IMPULSES,
    // As `vph_body_move_to`, with seven floats: the position, and then the rotation.
    VPH_BULK_EDIT_TARGETS,
};

// What becomes of some axes of a six-axis joint.
VPH_ENUM(VphAxisMode) {
    // They are free, with no drive and no range.
    VPH_AXIS_MODE_FREE,
    // They stay from `min` to `max`, and are locked if both are zero. Several axes are bounded together.
    VPH_AXIS_MODE_RANGE,
    // They can pass that range, against the spring.
    VPH_AXIS_MODE_SOFT_RANGE,
    // The spring drives each toward `position` and `speed`, with at most `max_effort`.
    VPH_AXIS_MODE_DRIVE,
};

// What a spring's two numbers mean.
VPH_ENUM(VphSpringKind) {
    // A frequency and a damping ratio, whatever the masses.
    VPH_SPRING_KIND_HERTZ,
    // An acceleration for each unit of error in position, in 1/s², and in speed, in 1/s.
    VPH_SPRING_KIND_ACCELERATION,
    // A force or a torque for each unit of error in position, and in speed.
    VPH_SPRING_KIND_FORCE,
};

// A kind of joint, which says what relative motion it leaves free.
VPH_ENUM(VphJointKind) {
    // Free rotation about `anchor`.
    VPH_JOINT_KIND_BALL,
    // Rotation about `axis` through `anchor`.
    VPH_JOINT_KIND_HINGE,
    // Translation along `axis`.
    VPH_JOINT_KIND_SLIDER,
    // A weld: no relative motion.
    VPH_JOINT_KIND_FIXED,
    // A rod from `anchor` to `anchor_b`. Limits, a motor or a spring let its length change.
    VPH_JOINT_KIND_DISTANCE,
    // Six axes at `anchor`, which are locked until `axes` says otherwise.
    VPH_JOINT_KIND_SIX_AXIS,
    // Body `b` turns about `axis_b` by `ratio` radians for each that `a` turns about `axis`. Each needs a hinge of
    // its own.
    VPH_JOINT_KIND_GEAR,
    // Body `b` moves along `axis_b` by `ratio` metres for each radian that `a` turns about `axis`. They need a
    // slider and a hinge of their own.
    VPH_JOINT_KIND_RACK,
    // A rope from `anchor`, over both `pulleys`, to `anchor_b`. The length on a's side, plus `ratio` times that on
    // b's, stays at or below `rest`.
    VPH_JOINT_KIND_PULLEY,
};

// Whether the handbrake holds a wheel.
VPH_ENUM(VphHandbrake) {
    // It does, unless the wheel steers.
    VPH_HANDBRAKE_UNLESS_IT_STEERS,
    // It does.
    VPH_HANDBRAKE_YES,
    // It does not.
    VPH_HANDBRAKE_NO,
};

// What a frame's query asks.
VPH_ENUM(VphQueryKind) {
    // What `vph_world_cast_shape` does.
    VPH_QUERY_KIND_CAST_SHAPE,
    // What `vph_world_get_overlaps` does.
    VPH_QUERY_KIND_OVERLAPS,
    // What `vph_world_find_nearest` does.
    VPH_QUERY_KIND_NEAREST,
};

// What happened; see `docs/events.md`. Pass over any kind that a later release adds.
VPH_ENUM(VphEventKind) {
    // Two colliders have come to touch, and one of them asks for events.
    VPH_EVENT_KIND_CONTACT_BEGAN,
    // Two colliders whose contact had begun no longer touch.
    VPH_EVENT_KIND_CONTACT_ENDED,
    // The collider of `b` has come to overlap the sensor of `a`, or has passed through it.
    VPH_EVENT_KIND_SENSOR_ENTERED,
    // The collider of `b` has left the sensor of `a`.
    VPH_EVENT_KIND_SENSOR_EXITED,
    // Two colliders have struck each other, and one of them asks for blows of that size.
    VPH_EVENT_KIND_IMPACT,
    // `joint` has passed its breaking force or torque.
    VPH_EVENT_KIND_JOINT_BROKE,
    // Body `a` went farther than 1,000 km, or its numbers overflowed. It touches nothing until it is given a
    // position.
    VPH_EVENT_KIND_BODY_SET_ASIDE,
};

// A kind of force on particles.
VPH_ENUM(VphFieldKind) {
    // Attracts to `center` with `strength / distance²` newtons, or repels if that is negative.
    VPH_FIELD_KIND_POINT,
    // Air with the velocity `vector`, which pulls with `strength` newtons for each m/s by which a particle
    // differs.
    VPH_FIELD_KIND_WIND,
    // Pushes around the axis `vector` through `center`, counter-clockwise from its tip, with `strength / distance`
    // newtons.
    VPH_FIELD_KIND_VORTEX,
    // Slowly changing eddies, `eddy_size` across, that push with up to `strength` newtons along each axis.
    VPH_FIELD_KIND_TURBULENCE,
};

// What a system's particles are.
VPH_ENUM(VphMatter) {
    // Sparks, smoke, flakes or stars, which neither hit each other nor push bodies.
    VPH_MATTER_NONE,
    // A liquid; see `docs/liquids.md`.
    VPH_MATTER_LIQUID,
    // Sand or gravel; see `docs/grains.md`.
    VPH_MATTER_GRAINS,
};

// One of a frame's buffers. The numbers are the bindings in `vulkan_physics.glsl`, which declares the layouts.
VPH_ENUM(VphBinding) {
    // A `PhysicsBody` for each body slot.
    VPH_BINDING_BODIES,
    // A `PhysicsInstance` for each collider slot.
    VPH_BINDING_INSTANCES,
    // `PhysicsLists`, then each shape's collider slots.
    VPH_BINDING_LISTS,
    // A `PhysicsForce` for each body slot, if the renderer has asked for `forces`.
    VPH_BINDING_FORCES,
    // Each system's living `PhysicsParticle`s, if there is a particle mesh.
    VPH_BINDING_PARTICLES,
    // A `PhysicsParticleSystem` for each system slot, if there is a particle mesh.
    VPH_BINDING_PARTICLE_SYSTEMS,
    // A `PhysicsRayHit` for each of the frame's rays.
    VPH_BINDING_RAY_HITS,
    // A `PhysicsKey` for each draw key.
    VPH_BINDING_KEYS,
    // Each key's collider slots.
    VPH_BINDING_KEY_ENTRIES,
    // A word of flags for each body slot.
    VPH_BINDING_BODY_FLAGS,
    // A word of flags for each collider slot.
    VPH_BINDING_INSTANCE_FLAGS,
    // A `PhysicsQueryResult` for each of the frame's queries.
    VPH_BINDING_QUERY_RESULTS,
    // The `PhysicsOverlap`s that those list.
    VPH_BINDING_OVERLAPS,
    // A `PhysicsInstance` for each vehicle's wheel.
    VPH_BINDING_WHEELS,
    // Each soft body's `PhysicsSoftVertex`es.
    VPH_BINDING_SOFT_VERTICES,
    // A `PhysicsSoftBody` for each soft body slot.
    VPH_BINDING_SOFT_BODIES,
    // Each soft body's 32-bit indices. This is the index buffer of their draws.
    VPH_BINDING_SOFT_INDICES,
    // Two `PhysicsDebugVertex`es for each of the frame's debug lines.
    VPH_BINDING_DEBUG_VERTICES,
};

// A part of the step.
VPH_ENUM(VphStage) {
    // Finding the pairs of nearby colliders.
    VPH_STAGE_BROAD_PHASE,
    // Finding where those pairs touch.
    VPH_STAGE_NARROW_PHASE,
    // Colouring and solving contacts.
    VPH_STAGE_RESOLVE,
    // Applying forces and moving bodies.
    VPH_STAGE_INTEGRATE,
    // All the work on particles.
    VPH_STAGE_PARTICLES,
    // All the work on soft bodies.
    VPH_STAGE_SOFT_BODIES,
};

// A prepared hull or mesh. Any number of colliders in any worlds can share it, and each keeps it alive.
typedef struct VphGeometry VphGeometry;

// A Vulkan device, ready to step worlds. Several worlds can use one, and each keeps it alive.
typedef struct VphGpu VphGpu;

// All of a world at one moment; see `docs/snapshots.md`.
typedef struct VphSnapshot VphSnapshot;

// The prepared shape at rest of cloth, a rope, strands or a solid, in world space. Any number of soft bodies can share
// it. Its faults show when one is added. Each vertex or point is three floats, and keeps its number.
typedef struct VphSoftMesh VphSoftMesh;

// A clock for stepping at a fixed rate under frames of any length.
typedef struct VphTimestep VphTimestep;

// Bodies, joints, characters, vehicles, particles and soft bodies, and the backend that steps them.
typedef struct VphWorld VphWorld;

// Takes a message in UTF-8, which lasts for the call alone. It may be called on any thread, and on several at once. It
// must not throw, nor call this library.
typedef void (*VphLogCallback)(VphLogLevel level, const char *message, void *user);

// Settings for a `VphGpu`. None of them changes a result.
typedef struct VphGpuDef {
    // `sizeof(VphGpuDef)`, which `vph_default_gpu_def` sets.
    size_t size;
    // The most bodies to step on the device; a larger world moves to the CPU. Default: zero, for as many as its
    // memory holds.
    uint32_t max_bodies;
    // How many contacts to make room for in advance, for each moving collider. Default: 4.
    uint32_t contacts_per_collider;
    // Whether to time each stage on the device, for `vph_world_get_profile`. Default: no.
    bool timestamps;
    // Whether a headless device has Vulkan's validation layer, whose messages go to the log. Default: no.
    bool validation;
    // What `vph_gpu_get_pipeline_cache_data` gave in an earlier run. Damaged or foreign bytes are ignored.
    const uint8_t *pipeline_cache_data;
    // The number of those bytes.
    size_t pipeline_cache_size;
} VphGpuDef;

// One of the devices that Vulkan offers.
typedef struct VphGpuOffer {
    // The name that the driver gives it.
    char name[256];
    // Its `deviceUUID`, by which a renderer can find it in its own instance.
    uint8_t uuid[16];
    // Its `VkPhysicalDeviceType`.
    int32_t device_type;
    // The size of its largest heap of device memory.
    uint64_t memory_bytes;
    // What it lacks, or an empty string if the engine can use it.
    char refusal[256];
} VphGpuOffer;

// What a `VphGpu` is like.
typedef struct VphGpuInfo {
    // The name that the driver gives the device.
    char name[256];
    // The layout of a frame's descriptor set, for the renderer's pipeline layouts. It lasts as long as any handle
    // or world has the device.
    VkDescriptorSetLayout descriptor_set_layout;
    // The most bodies that a world steps here before it moves to the CPU.
    uint32_t max_bodies;
    // Whether it is a CPU driver such as lavapipe, whose timings say nothing about GPUs.
    bool is_software;
    // Whether it reproduced a sample of the engine's arithmetic exactly. If not, worlds on it drift from the
    // CPU's.
    bool is_bit_exact;
} VphGpuInfo;

// What a renderer's instance, device and queue must offer. No extension or optional feature is needed.
typedef struct VphRequirements {
    // The least Vulkan version of both the instance and the device.
    uint32_t api_version;
    // The `VkQueueFlags` that the queue family must have.
    uint32_t queue_flags;
    // The least number of storage buffers that a compute shader must be able to bind.
    uint32_t storage_buffers;
} VphRequirements;

// A renderer's Vulkan objects. They stay the renderer's to destroy, after every `VphGpu` and world that has them.
// The engine allocates its own device memory.
typedef struct VphLentDevice {
    // `sizeof(VphLentDevice)`, which `vph_default_lent_device` sets.
    size_t size;
    // The renderer's `vkGetInstanceProcAddr`, through which the engine finds every other function.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    // The instance.
    VkInstance instance;
    // The Vulkan version that the instance was created with.
    uint32_t api_version;
    // The physical device.
    VkPhysicalDevice physical_device;
    // The device.
    VkDevice device;
    // The family of `queue`, and of the command buffers that frames are recorded into.
    uint32_t queue_family;
    // The queue that frames are submitted to. The header's preamble says when the engine uses it.
    VkQueue queue;
    // The family that draws, if it is not the one that is lent. Default: `VPH_NONE`.
    uint32_t draw_queue_family;
    // A cache to compile pipelines through, which must be internally synchronized. Default: none.
    VkPipelineCache pipeline_cache;
    // Whether to name buffers and pipelines for debuggers, which needs `VK_EXT_debug_utils`. Default: no.
    bool debug_names;
} VphLentDevice;

// The settings that a world starts with.
typedef struct VphWorldDef {
    // `sizeof(VphWorldDef)`, which `vph_default_world_def` sets.
    size_t size;
    // The device to run on, with the CPU as its fallback. Default: null.
    const VphGpu *gpu;
    // Where it runs if `gpu` is null. Default: the best.
    VphPlacement placement;
    // The acceleration of gravity, in m/s². Default: 9.81 down the Y axis.
    float gravity[3];
    // How many solver substeps each step takes, from 1 to 64. Default: 4.
    uint32_t substeps;
    // How many fine steps liquids, grains and soft bodies take in each substep, from 1 to 16. Default: 4.
    uint32_t fine_steps;
    // Whether bodies that have come to rest fall asleep. Default: yes.
    bool sleeping;
    // Whether fast bodies get continuous collision detection. Default: yes.
    bool continuous;
    // The most pairs of nearby colliders in a step. Default: zero, for 500,000 and 64 for each collider.
    uint32_t max_pairs;
    // The speed, in m/s, below which impacts do not bounce. Default: unset, for 5 cm/s plus what gravity gives in
    // 0.1 s.
    float bounce_threshold;
    // The widest SIMD that the CPU backend may use. Default: the widest.
    VphSimdWidth max_simd_width;
} VphWorldDef;

// Totals over a world, the same on every backend.
typedef struct VphStats {
    // The number of bodies of every kind.
    size_t bodies;
    // The number of dynamic and kinematic bodies that are not asleep.
    size_t awake_bodies;
    // The number of pairs of colliders that touched in the last step.
    size_t contacts;
    // The kinetic energy of the dynamic bodies, rotation included, in joules.
    double kinetic_energy;
    // The speed of the fastest body's centre of mass, in m/s.
    float max_speed;
} VphStats;

// Running totals since the world was made, and its present size. Subtract two to measure a span.
typedef struct VphProfile {
    // The time in each `VphStage`. Steps on a GPU count only if it has `timestamps`.
    double stage_seconds[16];
    // Steps known to have run.
    uint64_t steps;
    // Compute dispatches recorded, empty ones included.
    uint64_t dispatches;
    // The engine's own submissions to the queue.
    uint64_t submissions;
    // Pipelines that this world had to compile.
    uint64_t pipelines;
    // Times that a step outgrew its buffers and was run again.
    uint64_t overflows;
    // Bytes written by the host for the device to read.
    uint64_t uploaded_bytes;
    // Bytes written by the device for the host to read.
    uint64_t downloaded_bytes;
    // The size of the simulation's buffers on the device now.
    uint64_t device_bytes;
    // Pairs of nearby colliders in the last step.
    size_t pairs;
    // Contacts of one point that the last step solved.
    size_t point_manifolds;
    // Contact manifolds of up to four points that the last step solved.
    size_t patch_manifolds;
} VphProfile;

// Words for a log or a bug report.
typedef struct VphText {
    // UTF-8 with a terminating zero.
    char text[1024];
} VphText;

// A world's settings, and where it runs.
typedef struct VphWorldInfo {
    // How many steps have been taken or recorded, which is the number of the next.
    uint64_t next_step;
    // Where the last step ran or was recorded; before any step, where the first would run.
    VphBackend backend;
    // Why that is the CPU.
    VphFallbackReason fallback_reason;
    // Whether the world may use its GPU.
    bool gpu_enabled;
    // Whether bodies at rest may fall asleep.
    bool sleeping;
    // Whether continuous collision detection is on.
    bool continuous;
    // The most bodies that the world steps on its GPU.
    uint32_t max_gpu_bodies;
    // The acceleration of gravity, in m/s².
    float gravity[3];
    // The number of solver substeps in each step.
    uint32_t substeps;
    // The number of fine steps in each substep.
    uint32_t fine_steps;
    // The limit on pairs for the next step.
    uint32_t max_pairs;
    // The speed below which impacts do not bounce, in m/s, or `VPH_UNSET`.
    float bounce_threshold;
} VphWorldInfo;

// A triangle of a hull or a mesh.
typedef struct VphTriangle {
    // Its corners, counter-clockwise from the front.
    float corners[3][3];
} VphTriangle;

// A shape and its material; see `docs/shapes.md` and `docs/materials.md`. Sizes are from 0.0001 to 10,000 metres.
typedef struct VphColliderDef {
    // `sizeof(VphColliderDef)`, which `vph_default_collider_def` sets.
    size_t size;
    // A hull or a mesh, in place of `shape` and the three sizes. Default: null.
    const VphGeometry *geometry;
    // The shape, if there is no `geometry`. Default: a sphere.
    VphShape shape;
    // The radius of a sphere, a capsule or a cylinder. Default: 0.5.
    float radius;
    // Half the height of a cylinder, or of a capsule without its caps. Default: 0.5.
    float half_height;
    // How far a cuboid reaches from its centre along each axis. Default: 0.5.
    float half_extents[3];
    // Scales `geometry` along its own axes. A negative component mirrors it. Default: 1.
    float scale[3];
    // Its position in its body's frame. Default: zero.
    float offset[3];
    // Its rotation in its body's frame. Default: none.
    float rotation[4];
    // Its density, in kg/m³. Zero adds a shape and no mass. Default: 1,000.
    float density;
    // Its coefficient of friction, from 0 to 1,000. Default: 0.5.
    float friction;
    // Its coefficient of restitution, from 0 (no bounce) to 1. Default: 0.
    float restitution;
    // Its rule for friction. Default: none.
    VphCombine friction_combine;
    // Its rule for restitution. Default: none.
    VphCombine restitution_combine;
    // A length: a torque of up to this times the normal force resists rolling and spinning. Default: 0.
    float rolling_resistance;
    // The velocity of a conveyor's surface or of water's current, in m/s and in its frame. Default: zero.
    float surface_velocity[3];
    // A normal in its frame: it stops only the bodies that come from that side. Default: unset.
    float one_way[3];
    // Makes a convex collider a sensor that buoys bodies, with this density in kg/m³. Default: unset.
    float water_density;
    // The rate, per second, at which what floats in it loses speed. Default: 1.
    float water_drag;
    // The least impulse, in newton seconds, of the blows that give an event. Default: unset, for none.
    float impact_events;
    // The collision groups that it is in. Default: all.
    uint32_t memberships;
    // The groups that it collides with. Both colliders must agree. Default: all.
    uint32_t filter;
    // A key up to 65,535, whose draw command lists it too. Default: `VPH_NONE`.
    uint32_t draw_key;
    // Whether it has no mass, stops nothing, and reports what comes into it. Default: no.
    bool sensor;
    // Whether its contacts give events. It is enough that one of two colliders asks. Default: no.
    bool events;
} VphColliderDef;

// Names one collider of a body.
typedef struct VphColliderId {
    // The slot in the low half, and its generation in the high half. Zero is no collider.
    uint64_t bits;
} VphColliderId;

// Names a body.
typedef struct VphBodyId {
    // The slot in the low half, and its generation in the high half. Zero is no body.
    uint64_t bits;
} VphBodyId;

// A collider in a world. Fields that `VphColliderDef` has too mean the same.
typedef struct VphColliderInfo {
    // The body that it belongs to.
    VphBodyId body;
    // Its kind of shape.
    VphShape shape;
    // For a hull or a mesh, the number that shaders find in its `PhysicsInstance`; otherwise `VPH_NONE`.
    uint32_t geometry_id;
    // How far it reaches along each of its axes. A capsule's includes its caps, and a hull's is from its centroid.
    float half_extents[3];
    // The scale of a hull or a mesh, and one for other shapes.
    float scale[3];
    // Its position in its body's frame.
    float offset[3];
    // Its rotation in its body's frame.
    float rotation[4];
    // Its density, in kg/m³.
    float density;
    // Its coefficient of friction.
    float friction;
    // Its coefficient of restitution.
    float restitution;
    // Its rule for friction.
    VphCombine friction_combine;
    // Its rule for restitution.
    VphCombine restitution_combine;
    // Its rolling resistance, in metres.
    float rolling_resistance;
    // The velocity of its surface, in m/s and in its frame.
    float surface_velocity[3];
    // The unit normal of a one-way collider, or unset.
    float one_way[3];
    // Its density as water, or `VPH_UNSET`.
    float water_density;
    // Its drag as water, or `VPH_UNSET`.
    float water_drag;
    // The least impulse of the blows that give an event, or `VPH_UNSET`.
    float impact_events;
    // The collision groups that it is in.
    uint32_t memberships;
    // The groups that it collides with.
    uint32_t filter;
    // Its draw key, or `VPH_NONE`.
    uint32_t draw_key;
    // Whether it is a sensor.
    bool sensor;
    // Whether its contacts give events.
    bool events;
    // Whether it is a mesh that stops bodies from behind too.
    bool two_sided;
} VphColliderInfo;

// A set of ways to move: `VPH_AXES_TRANSLATION_X` and the rest, combined with `|`.
typedef uint32_t VphAxes;

// A body to be added.
typedef struct VphBodyDef {
    // `sizeof(VphBodyDef)`, which `vph_default_body_def` sets.
    size_t size;
    // How it moves. Default: dynamic.
    VphBodyKind kind;
    // The position of its origin in world space. Default: zero.
    float position[3];
    // Its rotation in world space. Default: none.
    float rotation[4];
    // The velocity of its centre of mass, in m/s. Default: zero.
    float linear_velocity[3];
    // Its angular velocity about the world's axes, in rad/s. Default: zero.
    float angular_velocity[3];
    // Its colliders. A body with none touches nothing, and moves like a ball of 1 kg, 1 m across.
    const VphColliderDef *colliders;
    // The number of its colliders.
    size_t collider_count;
    // Its mass in kilograms, with which its inertia scales. Default: unset, for what its colliders' densities
    // give.
    float mass;
    // Its centre of mass in its own frame. Default: unset, for that of its colliders.
    float center_of_mass[3];
    // Its principal moments of inertia, in kg·m². Default: unset, for those of its colliders.
    float inertia[3];
    // The rotation from the axes of `inertia` to the body's. Default: none.
    float inertia_frame[4];
    // A force at its centre of mass that acts in every step, in newtons and world space. Default: zero.
    float constant_force[3];
    // A torque that acts in every step, in newton metres and world space. Default: zero.
    float constant_torque[3];
    // Its speed decays as `exp(-linear_damping * seconds)`. Default: 0.
    float linear_damping;
    // Its angular speed decays as `exp(-angular_damping * seconds)`. Default: 0.
    float angular_damping;
    // Multiplies the world's gravity for this body. Default: 1.
    float gravity_scale;
    // The world axes along or about which it may not move. Default: none.
    VphAxes locked_axes;
    // Whether it starts enabled. Default: yes.
    bool enabled;
    // A value of yours, which shaders can read too. Default: 0.
    uint64_t user_data;
} VphBodyDef;

// What steps change of a body, as it was last read, with every edit made since.
typedef struct VphBodyState {
    // The position of its origin in world space.
    float position[3];
    // Its rotation in world space.
    float rotation[4];
    // The velocity of its centre of mass, in m/s.
    float linear_velocity[3];
    // Its angular velocity about the world's axes, in rad/s.
    float angular_velocity[3];
    // Its centre of mass in world space.
    float center_of_mass[3];
    // How many steps the world had taken when this was read.
    uint64_t step;
    // Whether it is asleep. A fixed or a disabled body never is.
    bool is_sleeping;
    // Whether it has gone too far, and been set aside.
    bool is_set_aside;
} VphBodyState;

// A body's settings.
typedef struct VphBodyInfo {
    // How it moves.
    VphBodyKind kind;
    // The mass that it has, or would have if it were dynamic, in kilograms.
    float mass;
    // Its centre of mass in its own frame.
    float center_of_mass[3];
    // Its principal moments of inertia, in kg·m².
    float inertia[3];
    // The rotation from the axes of `inertia` to the body's.
    float inertia_frame[4];
    // The force that acts in every step, in newtons.
    float constant_force[3];
    // The torque that acts in every step, in newton metres.
    float constant_torque[3];
    // Its linear damping, per second.
    float linear_damping;
    // Its angular damping, per second.
    float angular_damping;
    // The factor on the world's gravity for this body.
    float gravity_scale;
    // The world axes along or about which it may not move.
    VphAxes locked_axes;
    // Whether it is enabled.
    bool enabled;
    // The value of yours that it was given.
    uint64_t user_data;
} VphBodyInfo;

// One setting of a six-axis joint; see `docs/joints.md`.
typedef struct VphAxisDef {
    // `sizeof(VphAxisDef)`, which `vph_default_axis_def` sets.
    size_t size;
    // The axes that it is for. Default: none.
    VphAxes axes;
    // What becomes of them. Default: they are free.
    VphAxisMode mode;
    // The least of a range, in metres or radians. Default: 0.
    float min;
    // The greatest of a range. Default: 0.
    float max;
    // The position that a drive pulls toward, in metres or radians. Default: 0.
    float position;
    // The speed that a drive pulls toward. Default: 0.
    float speed;
    // A drive's greatest force or torque. Default: no limit.
    float max_effort;
    // What `stiffness` and `damping` mean. Default: a frequency and a damping ratio.
    VphSpringKind spring_kind;
    // The spring's first number. Default: 5.
    float stiffness;
    // The spring's second number. Default: 1.
    float damping;
} VphAxisDef;

// A joint's frame on each of its bodies, in that body's own space. X is the joint's axis.
typedef struct VphJointFrames {
    // The anchor on body `a`.
    float anchor_a[3];
    // The rotation on body `a`.
    float rotation_a[4];
    // The anchor on body `b`.
    float anchor_b[3];
    // The rotation on body `b`.
    float rotation_b[4];
} VphJointFrames;

// A joint to be added; see `docs/joints.md`. Anchors and axes are in world space, as the bodies stand then.
// `VphJointKind` says which of them each kind reads.
typedef struct VphJointDef {
    // `sizeof(VphJointDef)`, which `vph_default_joint_def` sets.
    size_t size;
    // Its kind. Default: a ball joint.
    VphJointKind kind;
    // The first body.
    VphBodyId a;
    // The second body.
    VphBodyId b;
    // The anchor, or that on body `a` if there are two. Default: zero.
    float anchor[3];
    // The anchor on body `b`. Default: zero.
    float anchor_b[3];
    // The axis. Default: zero, for which a ball joint takes that to b's centre of mass, and a six-axis joint the
    // world's X.
    float axis[3];
    // The axis of body `b` in gears or a rack. Default: zero.
    float axis_b[3];
    // The two pulleys, which are fixed in the world. Default: zero.
    float pulleys[2][3];
    // The ratio of gears, a rack or a pulley. Default: 1.
    float ratio;
    // Frames in place of the anchors and the axis. Default: null.
    const VphJointFrames *local_frames;
    // The least and the greatest angle of a hinge, travel of a slider or length of a distance joint. Default:
    // unset.
    float limits[2];
    // The greatest angle by which a ball joint swings from its axis. Default: unset.
    float cone_limit;
    // The least and the greatest angle by which a ball joint turns about its axis. Default: unset.
    float twist_limits[2];
    // The speed of its motor, in rad/s or m/s. At zero, a motor is friction. Default: 0.
    float motor_speed;
    // The greatest torque or force of its motor. Default: unset, for no motor.
    float motor_max_effort;
    // Where its spring rests, or the length of a rod or a rope. Default: unset, for as the bodies stand.
    float rest;
    // The frequency of a spring that pulls it back to `rest`. Default: unset, for no spring.
    float spring_hertz;
    // The damping ratio of that spring. Default: 1.
    float spring_damping_ratio;
    // The rotation of `b` relative to `a` that a ball joint or a hinge is driven toward. Default: none.
    float drive_target[4];
    // The frequency of that drive. Default: unset, for no drive.
    float drive_hertz;
    // The damping ratio of that drive. Default: 1.
    float drive_damping_ratio;
    // The greatest torque of that drive, in newton metres. Default: no limit.
    float drive_max_torque;
    // The settings of a six-axis joint, which apply in their order.
    const VphAxisDef *axes;
    // The number of those settings.
    size_t axis_count;
    // The mean force over a step, in newtons, above which it breaks for good. Default: unset.
    float break_force;
    // The mean torque over a step, in newton metres, above which it breaks for good. Default: unset.
    float break_torque;
    // Whether its two bodies collide with each other. Default: no.
    bool collide_connected;
} VphJointDef;

// Names a joint.
typedef struct VphJointId {
    // The slot in the low half, and its generation in the high half. Zero is no joint.
    uint64_t bits;
} VphJointId;

// What steps change of a joint, as it and its bodies were last read.
typedef struct VphJointState {
    // The angle of body `b` relative to `a` about the axis, in radians from -π to π.
    float angle;
    // How far b's anchor lies from a's along the axis; for a distance joint, its length.
    float travel;
    // The position of the frame on `b`, as the frame on `a` sees it.
    float offset[3];
    // The rotation of the frame on `b`, as the frame on `a` sees it.
    float rotation[4];
    // Its mean force on body `b` over the last step, in newtons and world space.
    float force[3];
    // Its mean torque on body `b` about its anchor over the last step, in newton metres and world space.
    float torque[3];
    // Whether it has broken. It then does nothing, and keeps its id until it is removed.
    bool is_broken;
} VphJointState;

// A joint's settings, as in `VphJointDef`. Those that it lacks are `VPH_UNSET`.
typedef struct VphJointInfo {
    // Its kind.
    VphJointKind kind;
    // The first body.
    VphBodyId a;
    // The second body.
    VphBodyId b;
    // Its frame on each body.
    VphJointFrames local_frames;
    // The ratio of gears, a rack or a pulley.
    float ratio;
    // Its least and greatest angle, travel or length.
    float limits[2];
    // A ball joint's greatest swing.
    float cone_limit;
    // A ball joint's least and greatest twist.
    float twist_limits[2];
    // The speed of its motor.
    float motor_speed;
    // The greatest torque or force of its motor.
    float motor_max_effort;
    // Its rest angle, travel or length.
    float rest;
    // The frequency of its spring.
    float spring_hertz;
    // The damping ratio of its spring.
    float spring_damping_ratio;
    // The rotation that its drive pulls toward.
    float drive_target[4];
    // The frequency of its drive.
    float drive_hertz;
    // The damping ratio of its drive.
    float drive_damping_ratio;
    // The greatest torque of its drive.
    float drive_max_torque;
    // The force above which it breaks.
    float break_force;
    // The torque above which it breaks.
    float break_torque;
    // Whether its two bodies collide with each other.
    bool collide_connected;
} VphJointInfo;

// A capsule that walks, climbs steps and jumps; see `docs/characters.md`.
typedef struct VphCharacterDef {
    // `sizeof(VphCharacterDef)`, which `vph_default_character_def` sets.
    size_t size;
    // Half the capsule's height without its caps. Default: 0.6.
    float half_height;
    // The capsule's radius. Default: 0.3.
    float radius;
    // The position of the capsule's centre in world space. Default: zero.
    float position[3];
    // The rotation of its body, whose Y axis is its up. Default: none.
    float rotation[4];
    // The highest step that it climbs, and the deepest that it goes down without falling. Default: unset, for 0.3.
    float step_height;
    // The steepest slope that it can stand on, in radians. Default: unset, for π/4.
    float max_slope;
    // Its mass, in kilograms. Default: unset, for 80.
    float mass;
    // The greatest force with which it pushes or resists a body, in newtons. Default: unset, for 7.5 for each
    // kilogram.
    float strength;
    // The collision groups that it is in. Default: all.
    uint32_t memberships;
    // The groups that it collides with. Default: all.
    uint32_t filter;
    // Whether its contacts give events. Default: no.
    bool events;
    // The user data of its body. Default: 0.
    uint64_t user_data;
} VphCharacterDef;

// Names a character.
typedef struct VphCharacterId {
    // The slot in the low half, and its generation in the high half. Zero is no character.
    uint64_t bits;
} VphCharacterId;

// The nearest thing that a query found. If it found nothing, all is zero.
typedef struct VphHit {
    // The body of the collider that was found.
    VphBodyId body;
    // The collider that was found.
    VphColliderId collider;
    // If the collider is a mesh, the number of its triangle; otherwise `VPH_NONE`.
    uint32_t triangle;
    // The distance to the hit; zero if the query starts inside the collider.
    float distance;
    // The point that was hit, in world space.
    float point[3];
    // The same point in the body's frame, for `vph_body_apply_impulse_at_local`.
    float local_point[3];
    // The unit normal, pointing out of the collider.
    float normal[3];
} VphHit;

// A character as it was last read. Between recorded frames, it is read whenever its body is.
typedef struct VphCharacterState {
    // Its body, by which it is drawn, hit and read back.
    VphBodyId body;
    // Its capsule, as events and queries name it.
    VphColliderId collider;
    // The position of the capsule's centre in world space.
    float position[3];
    // Its velocity in world space, in m/s, its ground's included.
    float velocity[3];
    // The velocity that it was asked to walk at.
    float walk_velocity[3];
    // Its whole height. Under a ceiling that is less than was asked for.
    float height;
    // Whether it stands on something, and so can jump.
    bool is_grounded;
    // Where it touches its ground.
    VphHit ground;
} VphCharacterState;

// One wheel of a vehicle. It hangs along the chassis's -Y, and rolls along its +X.
typedef struct VphWheelDef {
    // `sizeof(VphWheelDef)`, which `vph_default_wheel_def` sets.
    size_t size;
    // Its centre in the chassis's frame when its suspension is fully compressed. Default: zero.
    float anchor[3];
    // Its radius. Default: 0.3.
    float radius;
    // The tyre's width. Default: unset, for 0.6 of its radius.
    float width;
    // How far below its anchor it can hang. Default: unset, for its radius, with a spring that sags by a third of
    // that on Earth.
    float suspension_length;
    // With a length, the frequency at which the mass that it carries swings. Default: 1.5.
    float suspension_hertz;
    // With a length, the damping ratio of that swing. Default: 0.5.
    float suspension_damping_ratio;
    // The tyre's coefficient of friction. Default: 1.
    float friction;
    // The mass of the disc that it spins as, which adds no weight. Default: unset, for a twentieth of what it
    // carries.
    float mass;
    // The force that resists its rolling, over its load. Default: 0.01.
    float rolling_resistance;
    // Whether the steering turns it. Default: no.
    bool steers;
    // Whether the drive torque turns it. Default: no.
    bool driven;
    // Whether the handbrake holds it. Default: unless it steers.
    VphHandbrake handbrake;
} VphWheelDef;

// A bar that resists a difference in the compression of two wheels. A wheel may have one.
typedef struct VphAntiRollBar {
    // The two wheels, counted from zero.
    uint32_t wheels[2];
    // Its stiffness in units of their springs', so 0.5 halves a car's roll.
    float stiffness;
} VphAntiRollBar;

// Wheels on a dynamic body; see `docs/vehicles.md`.
typedef struct VphVehicleDef {
    // `sizeof(VphVehicleDef)`, which `vph_default_vehicle_def` sets.
    size_t size;
    // The body.
    VphBodyId chassis;
    // The wheels, which are numbered from zero in this order.
    const VphWheelDef *wheels;
    // The number of wheels.
    size_t wheel_count;
    // The anti-roll bars.
    const VphAntiRollBar *anti_roll_bars;
    // The number of anti-roll bars.
    size_t anti_roll_bar_count;
    // The collision groups that the wheels are in, when they choose their ground. Default: all.
    uint32_t memberships;
    // The groups that they can stand on. Default: all.
    uint32_t filter;
    // The speed of a wheel's rim above which it is not driven, in m/s. Default: 100.
    float top_speed;
} VphVehicleDef;

// Names a vehicle.
typedef struct VphVehicleId {
    // The slot in the low half, and its generation in the high half. Zero is no vehicle.
    uint64_t bits;
} VphVehicleId;

// A wheel as it was last read. Between recorded frames, it is read whenever its chassis is.
typedef struct VphWheelState {
    // The position of its centre in world space.
    float position[3];
    // The rotation in world space of a cylinder that shows it, whose Y axis points to its right.
    float rotation[4];
    // How far it hangs below its anchor: zero on its bump stop.
    float suspension_length;
    // How fast it turns, in rad/s. Forward is positive.
    float spin;
    // The mean force with which it pressed on its ground in the last step, in newtons.
    float load;
    // The velocity of its tread over the ground, in m/s: along its heading, and to its right.
    float slip[2];
    // Where it presses on its ground.
    VphHit ground;
} VphWheelState;

// Which colliders a query sees. Wherever one is asked for, null means the default.
typedef struct VphQueryFilter {
    // `sizeof(VphQueryFilter)`, which `vph_default_query_filter` sets.
    size_t size;
    // The collision groups that the query is in. Default: all.
    uint32_t memberships;
    // The groups that it sees. Default: all.
    uint32_t filter;
    // A body that it ignores, such as the one that casts it. Default: none.
    VphBodyId exclude;
    // Whether it sees sensors. Default: no.
    bool sensors;
} VphQueryFilter;

// A half line in world space; see `docs/queries.md`.
typedef struct VphRay {
    // `sizeof(VphRay)`, which `vph_default_ray` sets.
    size_t size;
    // Where it starts. Default: zero.
    float origin[3];
    // Its direction, of any length. Default: down the Y axis.
    float direction[3];
    // How far it reaches. Default: infinity.
    float max_distance;
    // Whether a shape cast may leave or slide along what it touches at its start. Default: no.
    bool ignore_touching;
    // Which colliders it sees. Default: null.
    const VphQueryFilter *filter;
} VphRay;

// A collider that a shape touches.
typedef struct VphOverlap {
    // The collider's body.
    VphBodyId body;
    // The collider.
    VphColliderId collider;
} VphOverlap;

// A question that a frame answers after its steps.
typedef struct VphQueryDef {
    // `sizeof(VphQueryDef)`, which `vph_default_query_def` sets.
    size_t size;
    // What it asks. Default: a shape cast.
    VphQueryKind kind;
    // The convex shape that is cast, or whose overlaps are listed.
    const VphColliderDef *shape;
    // The shape's position, or the point whose nearest is found. Default: zero.
    float position[3];
    // The shape's rotation. Default: none.
    float rotation[4];
    // The direction of a cast. Default: down the Y axis.
    float direction[3];
    // How far a cast, or the search for the nearest, reaches. Default: infinity.
    float max_distance;
    // The most overlaps that are listed, up to 1,024. Default: 16.
    uint32_t max_overlaps;
    // Which colliders it sees. Default: null.
    const VphQueryFilter *filter;
} VphQueryDef;

// Something that happened in a step. Fields that its kind lacks are zero, and its ids may have gone stale.
typedef struct VphEvent {
    // What happened.
    VphEventKind kind;
    // If a contact began or a blow fell on a mesh, the triangle that was hit hardest; otherwise `VPH_NONE`.
    uint32_t triangle;
    // The number of steps that the world had taken once the event's step was done.
    uint64_t step;
    // The sensor's body, or else the body with the lower slot.
    VphBodyId a;
    // The other body.
    VphBodyId b;
    // The collider of `a`.
    VphColliderId collider_a;
    // The collider of `b`.
    VphColliderId collider_b;
    // The joint that broke.
    VphJointId joint;
    // The point of a new contact or a blow, in world space.
    float point[3];
    // Its normal: a unit vector from `a` to `b`.
    float normal[3];
    // Its impulse along the normal over the step, in newton seconds.
    float impulse;
    // How fast the surfaces of a blow were closing, in m/s.
    float speed;
} VphEvent;

// An array of events, which the world owns.
typedef struct VphEvents {
    // The events, oldest first. They last until the next are drained, or the world is destroyed.
    const VphEvent *events;
    // The number of events.
    size_t count;
} VphEvents;

// Two colliders that touched in the last step.
typedef struct VphContact {
    // The body with the lower slot.
    VphBodyId a;
    // The other body.
    VphBodyId b;
    // The collider of `a`.
    VphColliderId collider_a;
    // The collider of `b`.
    VphColliderId collider_b;
    // If one collider is a mesh, the number of its triangle; otherwise `VPH_NONE`.
    uint32_t triangle;
    // The centre of the contact manifold, in world space.
    float point[3];
    // The contact normal: a unit vector from `a` to `b`.
    float normal[3];
    // The deepest penetration at the end of the step.
    float depth;
    // The impulse along the normal over the whole step, in newton seconds.
    float impulse;
} VphContact;

// A particle to be spawned, or an emitter's template. A liquid or grains give their own mass and radius.
typedef struct VphParticleDef {
    // `sizeof(VphParticleDef)`, which `vph_default_particle_def` sets.
    size_t size;
    // The position of its centre in world space. Default: zero.
    float position[3];
    // Its velocity, in m/s. Default: zero.
    float velocity[3];
    // Its mass, in kilograms. Default: 1.
    float mass;
    // Its radius. Default: 0.1.
    float radius;
    // Seconds until it dies, up to a day. Default: unset, for never.
    float lifetime;
    // The rotation of a flake, whose face looks along its Y axis. Default: none.
    float rotation[4];
    // The angular velocity of a flake, in rad/s. Default: zero.
    float angular_velocity[3];
} VphParticleDef;

// A source of particles.
typedef struct VphEmitterDef {
    // `sizeof(VphEmitterDef)`, which `vph_default_emitter_def` sets.
    size_t size;
    // The template that it copies.
    const VphParticleDef *particle;
    // How many particles it emits each second, spread evenly over time. Default: 0.
    float per_second;
    // How many more it emits at once, in its first step. Default: 0.
    uint32_t burst;
    // Starts particles anywhere within this distance of the template. Default: unset.
    float sphere_radius;
    // Starts them anywhere in a box about the template instead. Default: unset.
    float half_extents[3];
    // Sends them in any direction within this angle of the template's velocity. Default: unset.
    float cone_half_angle;
    // Gives each a random speed in this range, in place of the template's. Default: unset.
    float speed_range[2];
    // Gives each a random radius in this range. Default: unset.
    float radius_range[2];
    // Gives each a random lifetime in this range. Default: unset.
    float lifetime_range[2];
    // The seed of its random choices. Default: `VPH_NONE`, for a different one for each emitter.
    uint32_t seed;
    // A body in whose frame the template is, and whose motion the particles take on. Default: none.
    VphBodyId body;
} VphEmitterDef;

// A force on the particles of a system.
typedef struct VphFieldDef {
    // `sizeof(VphFieldDef)`, which `vph_default_field_def` sets.
    size_t size;
    // Its kind. Default: a point.
    VphFieldKind kind;
    // Where a point, a vortex or the pattern of turbulence is. Default: zero.
    float center[3];
    // The velocity of a wind, or the axis of a vortex. Default: zero.
    float vector[3];
    // How hard it pushes. Default: 1.
    float strength;
    // The size of turbulence's eddies. Default: 1.
    float eddy_size;
    // Within this distance of a point or a vortex's axis, the force falls again. Default: unset, for 0.1.
    float softening;
} VphFieldDef;

// Particles that follow the same rules; see `docs/particles.md`.
typedef struct VphParticleSystemDef {
    // `sizeof(VphParticleSystemDef)`, which `vph_default_particle_system_def` sets.
    size_t size;
    // How many living particles it has room for, up to 67,108,864. Default: 1,024.
    uint32_t capacity;
    // What the particles are. Default: none.
    VphMatter matter;
    // The distance between a liquid's particles at rest, or the diameter of grains. Default: 0.1.
    float spacing;
    // The density of a liquid or of one grain, in kg/m³. Default: unset, for that of water or of sand.
    float density;
    // A liquid's dynamic viscosity, in pascal seconds. Default: unset, for that of water.
    float viscosity;
    // A liquid's surface tension, in N/m. Any at all doubles its cost. Default: unset.
    float surface_tension;
    // The slope at which grains heap, in radians up to π/4. Default: unset, for 31°.
    float angle_of_repose;
    // Speeds decay as `exp(-damping * seconds)`. Default: 0.
    float damping;
    // Multiplies the world's gravity. Default: 1.
    float gravity_scale;
    // The lowest corner of a box that keeps the particles in. Default: unset, for no box.
    float bounds_min[3];
    // The highest corner of that box. Default: zero.
    float bounds_max[3];
    // The restitution of its walls. Default: 0.
    float bounds_restitution;
    // Up to 64 fields, which are numbered from zero in this order.
    const VphFieldDef *fields;
    // The number of fields.
    size_t field_count;
    // Up to 1,024 emitters, which are numbered from zero in this order.
    const VphEmitterDef *emitters;
    // The number of emitters.
    size_t emitter_count;
    // Whether particles hit colliders, as liquids and grains always do. Default: no.
    bool collide_with_bodies;
    // Whether a particle dies when it hits a collider. Default: no.
    bool die_on_impact;
    // The particles' restitution against colliders. Default: unset, for 0.
    float restitution;
    // The particles' friction against colliders. Default: unset, for 0.5.
    float friction;
    // Makes them thin discs that flutter in air of this density, which on Earth is 1.2 kg/m³. Default: unset.
    float flake_air_density;
    // Makes them hot, and lifts each by this many m/s² times its heat, which starts at 1. Default: unset.
    float heat_lift;
    // Their heat falls as `exp(-heat_cooling * seconds)`. Default: 1.
    float heat_cooling;
    // How many metres a second each radius grows by. Default: unset, for none.
    float growth;
    // Has them attract each other with this gravitational constant; see `docs/gravity.md`. Default: unset.
    float gravitation;
    // The distance within which that attraction weakens again. Default: unset, for 0.
    float gravitation_softening;
    // The radius over the distance below which a far crowd acts as one. Default: unset, for 0.7.
    float gravitation_opening_angle;
    // Whether dynamic bodies take part in that attraction. Default: no.
    bool gravitation_with_bodies;
} VphParticleSystemDef;

// Names a particle system.
typedef struct VphParticleSystemId {
    // The slot in the low half, and its generation in the high half. Zero is no system.
    uint64_t bits;
} VphParticleSystemId;

// A living particle.
typedef struct VphParticleState {
    // Its slot within its system, which it keeps for life.
    uint32_t slot;
    // The position of its centre in world space.
    float position[3];
    // Its velocity, in m/s.
    float velocity[3];
    // Its mass, in kilograms.
    float mass;
    // Its radius.
    float radius;
    // The seconds that it has left, or infinity.
    float life_left;
    // A flake's rotation.
    float rotation[4];
    // A flake's angular velocity, in rad/s.
    float angular_velocity[3];
    // A liquid's pressure there, in pascals above that of the air.
    float pressure;
    // The heat that it has left, from 1 down to 0.
    float heat;
} VphParticleState;

// Totals over one particle system.
typedef struct VphParticleStats {
    // How many particles live.
    size_t alive;
    // The speed of the fastest particle, in m/s.
    float max_speed;
    // The particles' kinetic energy in joules, without flakes' spin.
    double kinetic_energy;
    // The steps so far in which an emitter had to wait because the system was full.
    uint64_t emitter_waits;
    // Particles that were spawned while frames were in flight, and found the system full.
    uint64_t dropped_spawns;
} VphParticleStats;

// A vertex of a soft body that is fixed to a body.
typedef struct VphAttachment {
    // The vertex.
    uint32_t vertex;
    // The body, which the vertex pulls on.
    VphBodyId body;
} VphAttachment;

// A soft body to be added; see `docs/soft_bodies.md`, which has the default of each kind for what is unset.
typedef struct VphSoftBodyDef {
    // `sizeof(VphSoftBodyDef)`, which `vph_default_soft_body_def` sets.
    size_t size;
    // Its shape at rest.
    const VphSoftMesh *mesh;
    // Moves all its vertices. Default: zero.
    float offset[3];
    // The velocity that it starts with, in m/s. Default: zero.
    float linear_velocity[3];
    // The spin that it starts with about its centre of mass, in rad/s. Default: zero.
    float angular_velocity[3];
    // Kilograms for each metre of a rope or a strand, square metre of cloth, or cubic metre of a solid. Default:
    // unset.
    float density;
    // The tension that would double its length: in N/m for cloth, and newtons for a rope or a strand. Default:
    // unset.
    float stretch;
    // Cloth's stiffness on the bias, in N/m. Default: unset.
    float shear;
    // Its bending stiffness: in N·m for cloth, and N·m² for a rope or a strand. Default: unset.
    float bend;
    // Blows up closed cloth to this many pascals above the air's. Default: unset.
    float pressure;
    // A solid's Young's modulus, in pascals. Default: unset.
    float young_modulus;
    // A solid's Poisson's ratio, from 0 to 0.499. Default: unset.
    float poisson_ratio;
    // How thick it is for collisions. Default: unset, for 0.01.
    float thickness;
    // Its coefficient of friction. Default: unset, for 0.5.
    float friction;
    // Its velocity decays as `exp(-damping * seconds)`. Default: 0.
    float damping;
    // The velocity of air that gives it lift and drag, in m/s. Default: unset, for no air.
    float wind[3];
    // The collision groups that it is in. Default: all.
    uint32_t memberships;
    // The groups that it collides with. Default: all.
    uint32_t filter;
    // Whether it collides with itself. Default: no.
    bool self_collision;
    // The vertices that are held where they are.
    const uint32_t *pins;
    // The number of pins.
    size_t pin_count;
    // The vertices that are fixed to bodies.
    const VphAttachment *attachments;
    // The number of attachments.
    size_t attachment_count;
    // A value of yours. Default: 0.
    uint64_t user_data;
} VphSoftBodyDef;

// Names a soft body.
typedef struct VphSoftBodyId {
    // The slot in the low half, and its generation in the high half. Zero is no soft body.
    uint64_t bits;
} VphSoftBodyId;

// A soft body's totals as they were last read, and its settings. Those that its kind lacks are zero.
typedef struct VphSoftBodyInfo {
    // The number of vertices that it was given.
    size_t vertex_count;
    // Its whole mass, in kilograms.
    float mass;
    // Its centre of mass, in world space.
    float center_of_mass[3];
    // The cubic metres within a solid or closed cloth. It is negative while the body is inside out.
    float volume;
    // The greatest `stretch` or `young_modulus` that its mesh, its density and the step allow.
    float stiffness_limit;
    // The greatest `bend` that they allow.
    float bend_limit;
    // Its density, by length, area or volume.
    float density;
    // Its stretching stiffness.
    float stretch;
    // Its stiffness on the bias.
    float shear;
    // Its bending stiffness.
    float bend;
    // Its pressure at its volume at rest, in pascals.
    float pressure;
    // Its Young's modulus, in pascals.
    float young_modulus;
    // Its Poisson's ratio.
    float poisson_ratio;
    // Its thickness.
    float thickness;
    // Its coefficient of friction.
    float friction;
    // Its damping, per second.
    float damping;
    // The velocity of the air that it is in, or unset.
    float wind[3];
    // The collision groups that it is in.
    uint32_t memberships;
    // The groups that it collides with.
    uint32_t filter;
    // Whether it collides with itself.
    bool self_collision;
    // Whether it is a rope or strands, and so is drawn as lines.
    bool is_thread;
    // Whether it sleeps, and so costs next to nothing.
    bool is_sleeping;
    // The value of yours that it was given.
    uint64_t user_data;
} VphSoftBodyInfo;

// What holds a vertex of a soft body.
typedef struct VphVertexHold {
    // Whether it is pinned.
    bool is_pinned;
    // The body that it is attached to, or zero.
    VphBodyId body;
} VphVertexHold;

// A vertex of a soft body, in world space.
typedef struct VphSoftVertex {
    // Its position.
    float position[3];
    // Its velocity, in m/s.
    float velocity[3];
    // Its unit normal; on a rope or a strand, the direction along it.
    float normal[3];
} VphSoftVertex;

// Where a ray first meets a soft body. If it meets none, all is zero.
typedef struct VphSoftHit {
    // The soft body that was hit.
    VphSoftBodyId body;
    // The distance from the ray's origin.
    float distance;
    // The point that was hit, in world space.
    float point[3];
    // The surface's unit normal, on the side that the ray came from.
    float normal[3];
    // The triangle that was hit, or on a rope or a strand `VPH_NONE`.
    uint32_t triangle;
    // That triangle's or segment's vertex which is nearest to the point.
    uint32_t vertex;
} VphSoftHit;

// A set of things to draw as debug lines: `VPH_DEBUG_OUTLINES` and the rest, combined with `|`.
typedef uint32_t VphDebugLayers;

// Which debug lines to draw; see `docs/debugging.md`.
typedef struct VphDebugLinesDef {
    // `sizeof(VphDebugLinesDef)`, which `vph_default_debug_lines_def` sets.
    size_t size;
    // What to draw. Default: everything.
    VphDebugLayers layers;
    // A point, such as the camera's. Default: zero.
    float center[3];
    // Draws only what comes this near to `center`. Default: unset, for the whole world.
    float radius;
    // The length of normals and of frames' axes. Default: unset, for 0.1.
    float marker_size;
    // The most lines, up to 4,000,000. Default: zero, for 524,288.
    uint32_t max_lines;
} VphDebugLinesDef;

// One end of a debug line. It has the layout of a `PhysicsDebugVertex`.
typedef struct VphDebugVertex {
    // Its position in world space.
    float position[3];
    // Its red, green, blue and alpha, in sRGB.
    uint8_t colour[4];
} VphDebugVertex;

// What one frame is to do; see `docs/embedding.md`. All is read after its steps.
typedef struct VphFrameDef {
    // `sizeof(VphFrameDef)`, which `vph_default_frame_def` sets.
    size_t size;
    // The length of each step, in seconds. Default: 1/60.
    float dt;
    // How many steps to take, up to 1,024. With none, the frame still applies edits and can be drawn. Default: 1.
    uint32_t steps;
    // The bodies to read back.
    const VphBodyId *read_bodies;
    // The number of those bodies.
    size_t read_body_count;
    // The bodies whose contacts to read back, for `vph_world_get_frame_contacts`.
    const VphBodyId *read_contacts;
    // The number of those bodies.
    size_t read_contact_count;
    // Rays to cast, whose hits the renderer's shaders can read.
    const VphRay *rays;
    // The number of rays, up to 1,048,576.
    size_t ray_count;
    // Queries to answer, whose results the renderer's shaders can read.
    const VphQueryDef *queries;
    // The number of queries, up to 1,048,576.
    size_t query_count;
    // The debug lines to write. Default: null, for none.
    const VphDebugLinesDef *debug_lines;
    // Where those lines show the bodies, from 0 at the previous step to 1 at the current one. Default: 1.
    float blend;
    // Whether to read back what the rays and the queries find. Default: no.
    bool read_hits;
    // Whether to read back every body and joint that has changed. Default: no.
    bool read_awake;
    // Whether to read back every joint's force and torque. Default: no.
    bool read_joints;
    // Whether to read back the totals of the world, its particles and its soft bodies. Default: no.
    bool read_stats;
    // Whether to take a snapshot, for `vph_world_take_frame_snapshot`. Default: no.
    bool snapshot;
} VphFrameDef;

// Names a frame that is in flight.
typedef struct VphFrameId {
    // Zero is no frame.
    uint64_t bits;
} VphFrameId;

// A recorded frame. Complete it or discard it; its Vulkan objects last until then.
typedef struct VphFrame {
    // Its id.
    VphFrameId id;
    // A set of its buffers, as `vulkan_physics.glsl` declares them.
    VkDescriptorSet descriptor_set;
    // A number that differs from an earlier frame's if any of the buffers does.
    uint64_t buffer_generation;
    // Steps that have been asked for and that its draws will not show. Later frames take them.
    uint32_t steps_owed;
} VphFrame;

// What a completed frame brought back.
typedef struct VphReadback {
    // How many steps the world had taken in what the frame drew and read.
    uint64_t step;
    // The steps asked for up to this frame that it did not show.
    uint32_t steps_owed;
    // How many of the contacts that were asked for had no room.
    uint32_t contacts_left_out;
    // How many debug lines there were beyond `max_lines`.
    uint32_t debug_lines_left_out;
    // Whether the frame read the totals.
    bool has_stats;
    // The world's totals, if it did.
    VphStats stats;
} VphReadback;

// What one of a frame's queries found.
typedef struct VphQueryResult {
    // What a shape cast hit, or the nearest point.
    VphHit hit;
    // How many colliders an overlap query touches, listed or not.
    uint32_t overlaps_found;
} VphQueryResult;

// What one frame should do.
typedef struct VphTicks {
    // How many steps to take.
    uint32_t steps;
    // How far to draw bodies from their previous pose to their current one, from 0 to 1.
    float blend;
} VphTicks;

// Where a mesh lies in the renderer's index and vertex buffers. With no indices, it is no mesh.
typedef struct VphMeshRange {
    // The number of its indices.
    uint32_t index_count;
    // The place of its first index.
    uint32_t first_index;
    // What is added to each index. With zero, its command also serves `vkCmdDrawIndirect`.
    int32_t vertex_offset;
} VphMeshRange;

// How a renderer uses a world; see `docs/embedding.md`.
typedef struct VphRenderDef {
    // `sizeof(VphRenderDef)`, which `vph_default_render_def` sets.
    size_t size;
    // How many frames may be recorded and not yet completed, from 1 to 3. Default: 3.
    uint32_t frames_in_flight;
    // How many owed steps a frame may take on top of its own, from 1 to 1,024. Default: 4.
    uint32_t catch_up_steps;
    // The unit mesh of each `VphShape`, by its number. Default: none.
    VphMeshRange meshes[16];
    // The mesh of each draw key, by its number.
    const VphMeshRange *keyed_meshes;
    // The number of those meshes, up to 65,536.
    size_t keyed_mesh_count;
    // The mesh of a particle. Without one, frames do not write the particles out. Default: none.
    VphMeshRange particle_mesh;
    // Whether there is a buffer into which the renderer's shaders can write forces. Default: no.
    bool forces;
} VphRenderDef;

// Part of a Vulkan buffer. If there is no such thing in the frame, all is zero.
typedef struct VphBufferRange {
    // The buffer. It serves as storage, for vertices, indices and indirect commands, and as the source of a copy.
    VkBuffer buffer;
    // The start of the range, in bytes.
    uint64_t offset;
    // The length of the range, in bytes.
    uint64_t size;
} VphBufferRange;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the last call that failed on this thread did, in UTF-8. It is never null, and lasts until the next one
// fails. Destroying null leaves it as it is. Calls and fields in it may have their Rust names, which lack the
// prefix.
const char *vph_last_error_text(void);

// The library's version, such as "0.1.0".
const char *vph_version(void);

// Sets how many worker threads the library has, from 1 to 1,024. All worlds share them, and they last until the
// program ends. Call it at most once, before anything is created. No result depends on it. Default: one for each
// core.
VphResult vph_set_thread_count(uint32_t threads);

// Sends the messages of all levels up to this one to a callback, with `user`. Both may be null, and without a
// callback nothing is logged.
VphResult vph_set_log_callback(VphLogCallback callback,
                               void *user,
                               VphLogLevel up_to);

// Sets a `VphGpuDef` of `size` bytes to its defaults.
VphResult vph_init_gpu_def(VphGpuDef *def, size_t size);

// Lists every device that Vulkan offers, usable or not: discrete GPUs first, and software drivers last.
VphResult vph_list_gpus(VphGpuOffer *offers,
                        size_t capacity,
                        size_t *count);

// Opens a device of the engine's own. `chosen` is one from `vph_list_gpus`, or may be null for the best that
// starts, software drivers included.
VphResult vph_create_headless_gpu(const VphGpuOffer *chosen,
                                  const VphGpuDef *def,
                                  VphGpu **gpu);

// Gives up this handle. Worlds that were given the device keep it.
VphResult vph_destroy_gpu(VphGpu *gpu);

// Describes a device.
VphResult vph_gpu_get_info(const VphGpu *gpu, VphGpuInfo *info);

// Compiles every pipeline that any world could need. Without it each is compiled when first needed, which can hold
// up a frame for seconds. It does not use the queue, so it can run on a thread of its own while worlds step.
VphResult vph_gpu_compile_pipelines(const VphGpu *gpu);

// Lists the bytes of the pipelines compiled so far, for `VphGpuDef` in a later run.
VphResult vph_gpu_get_pipeline_cache_data(const VphGpu *gpu,
                                          uint8_t *bytes,
                                          size_t capacity,
                                          size_t *count);

// Says what a lent device must offer. It does not load Vulkan.
VphResult vph_get_requirements(VphRequirements *requirements);

// Sets a `VphLentDevice` of `size` bytes to its defaults.
VphResult vph_init_lent_device(VphLentDevice *def, size_t size);

// Fails, naming what they lack, unless the physical device and the queue family will do. The device and the queue
// need not exist yet.
VphResult vph_check_requirements(const VphLentDevice *lent);

// Uses a renderer's device; see `docs/embedding.md`. It runs one small test on the queue, and waits for it.
VphResult vph_create_lent_gpu(const VphLentDevice *lent,
                              const VphGpuDef *def,
                              VphGpu **gpu);

// Sets a `VphWorldDef` of `size` bytes to its defaults.
VphResult vph_init_world_def(VphWorldDef *def, size_t size);

// Makes an empty world.
VphResult vph_create_world(const VphWorldDef *def, VphWorld **world);

// Destroys a world. None of its frames may still be executing.
VphResult vph_destroy_world(VphWorld *world);

// Takes this many steps of `dt` seconds and waits for them. `dt` is from a microsecond to a second, or zero, which
// changes nothing. No frame may be in flight. Uses the queue.
VphResult vph_world_step(VphWorld *world,
                         float dt,
                         uint32_t steps);

// Has the edits that follow wait until the world has taken this many steps, even in the middle of a frame. Each is
// checked at once. That holds for the calls on bodies, colliders, joints, characters and vehicles, for removing
// bodies, colliders, joints and vehicles, and for the world's gravity, explosions and bulk edits. Other changes,
// and steps, fail with `VPH_ERROR_UNAVAILABLE` until `vph_world_edit_now`.
VphResult vph_world_edit_at_step(VphWorld *world,
                                 uint64_t step);

// Has the edits that follow apply before the next step again, as they do in a new world.
VphResult vph_world_edit_now(VphWorld *world);

// Reads a world's totals. Between recorded frames, they are those last read back.
VphResult vph_world_get_stats(const VphWorld *world, VphStats *stats);

// Reads a world's counters and timings.
VphResult vph_world_get_profile(const VphWorld *world, VphProfile *profile);

// Hashes everything that affects later steps. Within one release the hash is the same on every backend and
// machine, and from Rust. It costs more than a step. Uses the queue.
VphResult vph_world_hash_state(VphWorld *world,
                               uint64_t *hash);

// Says where two worlds' states first differ: the stage, the body, the field and both values. The text is empty if
// they do not. Uses the queue.
VphResult vph_world_find_difference(VphWorld *world,
                                    VphWorld *other,
                                    VphText *difference);

// Reads a world's settings.
VphResult vph_world_get_info(const VphWorld *world, VphWorldInfo *info);

// Says why a world that was meant for a GPU is on the CPU, such as what each device lacked. The text is empty if
// it is not.
VphResult vph_world_get_fallback_details(const VphWorld *world,
                                         VphText *details);

// Sets the gravity, in m/s², of the steps asked for from now on.
VphResult vph_world_set_gravity(VphWorld *world, const float gravity[3]);

// Sets the number of substeps in each of the steps asked for from now on.
VphResult vph_world_set_substeps(VphWorld *world, uint32_t substeps);

// Sets the number of fine steps in each substep of the steps asked for from now on.
VphResult vph_world_set_fine_steps(VphWorld *world, uint32_t fine_steps);

// Turns continuous collision detection on or off, for the steps asked for from now on.
VphResult vph_world_set_continuous(VphWorld *world, bool enabled);

// Sets the limit on pairs for the steps asked for from now on.
VphResult vph_world_set_max_pairs(VphWorld *world, uint32_t pairs);

// Sets the speed below which impacts do not bounce, in m/s, or with `VPH_UNSET` goes back to the default rule.
VphResult vph_world_set_bounce_threshold(VphWorld *world,
                                         float speed);

// Makes room for this many bodies and contacts in all, so that buffers need not grow on the way there. That room
// stays when the world shrinks. It changes no result.
VphResult vph_world_reserve(VphWorld *world,
                            uint32_t bodies,
                            uint32_t contacts);

// Lets the world use its GPU, if it has one, or moves it to the CPU. This takes effect at the next step, and
// changes no result.
VphResult vph_world_set_gpu_enabled(VphWorld *world,
                                    bool enabled);

// Sets the most bodies that the world steps on its GPU, as far as the device's largest buffer allows.
VphResult vph_world_set_max_gpu_bodies(VphWorld *world,
                                       uint32_t bodies);

// Gives the world a GPU, in place of any that it has or has lost. No frame may be in flight. If the old device
// turns out to be lost, the error says so, and a second call succeeds. Uses the queue.
VphResult vph_world_set_gpu(VphWorld *world,
                            const VphGpu *gpu);

// Makes a new handle to the world's GPU, whether or not that is in use. Destroy it like any other.
VphResult vph_world_get_gpu(const VphWorld *world, VphGpu **gpu);

// Makes the convex hull of points, of three floats each, that do not lie in a plane. It keeps up to 128 of them.
VphResult vph_create_convex_hull(const float *points,
                                 size_t point_count,
                                 VphGeometry **geometry);

// Makes a cone along Y, with its tip at `half_height` and its base as far below. It is a hull of 48 sides.
VphResult vph_create_cone(float half_height,
                          float radius,
                          VphGeometry **geometry);

// Makes a triangle mesh, for a fixed or kinematic body. Each vertex is three floats, and each triangle three
// indices, counter-clockwise from the front. They need not be welded, distinct or well shaped. Unless it is
// `two_sided`, it stops bodies only from the front.
VphResult vph_create_mesh(const float *vertices,
                          size_t vertex_count,
                          const uint32_t *triangles,
                          size_t triangle_count,
                          bool two_sided,
                          VphGeometry **geometry);

// Makes a mesh of `heights[row * columns + column]`, centred on the origin, with columns along X and rows along Z.
// The sizes are those of the whole, in metres.
VphResult vph_create_heightfield(uint32_t columns,
                                 uint32_t rows,
                                 const float *heights,
                                 float size_x,
                                 float size_z,
                                 bool two_sided,
                                 VphGeometry **geometry);

// Gives up this handle. Colliders that were made from it keep the geometry.
VphResult vph_destroy_geometry(VphGeometry *geometry);

// Lists the surface as it will collide, among the points that it was made from.
VphResult vph_geometry_get_triangles(const VphGeometry *geometry,
                                     VphTriangle *triangles,
                                     size_t capacity,
                                     size_t *count);

// Sets a `VphColliderDef` of `size` bytes to its defaults.
VphResult vph_init_collider_def(VphColliderDef *def, size_t size);

// Reads a collider.
VphResult vph_collider_get_info(const VphWorld *world,
                                VphColliderId collider,
                                VphColliderInfo *info);

// Lists a hull's or a mesh's surface as it collides, in the frame of its `PhysicsInstance` and before its scale.
// Other shapes have none.
VphResult vph_collider_get_triangles(const VphWorld *world,
                                     VphColliderId collider,
                                     VphTriangle *triangles,
                                     size_t capacity,
                                     size_t *count);

// Takes a collider off its body, whose mass follows unless that was set outright.
VphResult vph_world_remove_collider(VphWorld *world, VphColliderId collider);

// Gives the collider the shape and the scale of a definition, and keeps its id and all else. It cannot wait for a
// later step.
VphResult vph_collider_set_shape(VphWorld *world,
                                 VphColliderId collider,
                                 const VphColliderDef *shape);

// Sets the scale of a hull or a mesh.
VphResult vph_collider_set_scale(VphWorld *world,
                                 VphColliderId collider,
                                 const float scale[3]);

// Sets whether a mesh is two-sided. A change takes as long as making the mesh did.
VphResult vph_collider_set_two_sided(VphWorld *world,
                                     VphColliderId collider,
                                     bool two_sided);

// Sets the collider's position in its body's frame, in metres.
VphResult vph_collider_set_offset(VphWorld *world,
                                  VphColliderId collider,
                                  const float offset[3]);

// Sets the collider's rotation in its body's frame.
VphResult vph_collider_set_rotation(VphWorld *world,
                                    VphColliderId collider,
                                    const float rotation[4]);

// Sets the collider's density, in kg/m³. Its body's mass follows, unless that was set outright.
VphResult vph_collider_set_density(VphWorld *world,
                                   VphColliderId collider,
                                   float density);

// Sets the collider's coefficient of friction, from 0 to 1,000.
VphResult vph_collider_set_friction(VphWorld *world,
                                    VphColliderId collider,
                                    float friction);

// Sets the collider's restitution, from 0 to 1.
VphResult vph_collider_set_restitution(VphWorld *world,
                                       VphColliderId collider,
                                       float restitution);

// Sets the collider's rule for friction.
VphResult vph_collider_set_friction_combine(VphWorld *world,
                                            VphColliderId collider,
                                            VphCombine rule);

// Sets the collider's rule for restitution.
VphResult vph_collider_set_restitution_combine(VphWorld *world,
                                               VphColliderId collider,
                                               VphCombine rule);

// Sets the collider's rolling resistance, in metres.
VphResult vph_collider_set_rolling_resistance(VphWorld *world,
                                              VphColliderId collider,
                                              float metres);

// Sets the velocity of the collider's surface, in m/s and in its frame.
VphResult vph_collider_set_surface_velocity(VphWorld *world,
                                            VphColliderId collider,
                                            const float velocity[3]);

// Makes the collider stop only the bodies that come from one side. `normal` may be null or unset, for every side.
VphResult vph_collider_set_one_way(VphWorld *world,
                                   VphColliderId collider,
                                   const float normal[3]);

// Makes the collider water of this density, in kg/m³, and drag, per second.
VphResult vph_collider_set_water(VphWorld *world,
                                 VphColliderId collider,
                                 float density,
                                 float drag);

// Leaves a collider that was water a plain sensor.
VphResult vph_collider_clear_water(VphWorld *world, VphColliderId collider);

// Sets the least impulse of the blows that give an event, or with `VPH_UNSET` asks for none.
VphResult vph_collider_set_impact_events(VphWorld *world,
                                         VphColliderId collider,
                                         float least_impulse);

// Sets the collider's collision groups.
VphResult vph_collider_set_groups(VphWorld *world,
                                  VphColliderId collider,
                                  uint32_t memberships,
                                  uint32_t filter);

// Sets whether the collider is a sensor. One that ceases to be is no water either.
VphResult vph_collider_set_sensor(VphWorld *world,
                                  VphColliderId collider,
                                  bool sensor);

// Sets whether the collider asks for contact events. Contacts that it already has begin or end in the next step.
VphResult vph_collider_set_events(VphWorld *world,
                                  VphColliderId collider,
                                  bool events);

// Sets the collider's draw key, or with `VPH_NONE` takes it away. It wakes nothing.
VphResult vph_collider_set_draw_key(VphWorld *world,
                                    VphColliderId collider,
                                    uint32_t key);

// Sets a `VphBodyDef` of `size` bytes to its defaults.
VphResult vph_init_body_def(VphBodyDef *def, size_t size);

// Adds a body with its colliders.
VphResult vph_world_add_body(VphWorld *world,
                             const VphBodyDef *def,
                             VphBodyId *body);

// Adds all of these bodies in their order, or else none, and writes an id for each. They are checked and weighed
// in parallel.
VphResult vph_world_add_bodies(VphWorld *world,
                               const VphBodyDef *defs,
                               size_t count,
                               VphBodyId *bodies);

// Removes a body, with its colliders, its joints, and any character or vehicle that it is. Soft bodies that were
// attached to it are released.
VphResult vph_world_remove_body(VphWorld *world,
                                VphBodyId body);

// Lists every body, in the order of their slots.
VphResult vph_world_get_bodies(const VphWorld *world,
                               VphBodyId *bodies,
                               size_t capacity,
                               size_t *count);

// Reads where a body is, and how it moves.
VphResult vph_body_get_state(const VphWorld *world,
                             VphBodyId body,
                             VphBodyState *state);

// Reads a body's settings.
VphResult vph_body_get_info(const VphWorld *world,
                            VphBodyId body,
                            VphBodyInfo *info);

// Lists a body's colliders, in the order in which they were added.
VphResult vph_body_get_colliders(const VphWorld *world,
                                 VphBodyId body,
                                 VphColliderId *colliders,
                                 size_t capacity,
                                 size_t *count);

// Adds a collider. The body's mass follows, unless that was set outright. It cannot wait for a later step.
VphResult vph_body_add_collider(VphWorld *world,
                                VphBodyId body,
                                const VphColliderDef *def,
                                VphColliderId *collider);

// Wakes the body, and in the next step its island. Every other change does that too.
VphResult vph_body_wake(VphWorld *world, VphBodyId body);

// Teleports the body's origin to a position in world space, in metres. The body keeps its velocity.
VphResult vph_body_set_position(VphWorld *world, VphBodyId body, const float position[3]);

// Sets the body's rotation at once, turning it about its origin. The quaternion is normalised if need be.
VphResult vph_body_set_rotation(VphWorld *world,
                                VphBodyId body,
                                const float rotation[4]);

// Sets the velocity of the body's centre of mass, in m/s. A fixed body refuses any but zero.
VphResult vph_body_set_linear_velocity(VphWorld *world,
                                       VphBodyId body,
                                       const float velocity[3]);

// Sets the velocity of the body's centre of mass along the translation axes among `axes`, in m/s. The other axes
// keep what the simulation has by then, and go on being read back. Between recorded frames, use this to steer a
// body that must still fall: setting a velocity that was read would put back its old parts.
VphResult vph_body_set_linear_velocity_along(VphWorld *world,
                                             VphBodyId body,
                                             VphAxes axes,
                                             const float velocity[3]);

// Sets the body's angular velocity about the world's axes, in rad/s. A fixed body refuses any but zero.
VphResult vph_body_set_angular_velocity(VphWorld *world,
                                        VphBodyId body,
                                        const float velocity[3]);

// Adds a force, in newtons, at the body's centre of mass, for the next step alone.
VphResult vph_body_apply_force(VphWorld *world, VphBodyId body, const float force[3]);

// Adds a torque, in newton metres, for the next step alone.
VphResult vph_body_apply_torque(VphWorld *world, VphBodyId body, const float torque[3]);

// Adds a force, in newtons, at a point in world space, for the next step alone.
VphResult vph_body_apply_force_at(VphWorld *world,
                                  VphBodyId body,
                                  const float force[3],
                                  const float world_point[3]);

// Applies an impulse, in newton seconds, at the body's centre of mass.
VphResult vph_body_apply_impulse(VphWorld *world, VphBodyId body, const float impulse[3]);

// Applies an angular impulse, in newton metre seconds, about the world's axes.
VphResult vph_body_apply_angular_impulse(VphWorld *world,
                                         VphBodyId body,
                                         const float impulse[3]);

// Applies an impulse, in newton seconds, at a point in world space.
VphResult vph_body_apply_impulse_at(VphWorld *world,
                                    VphBodyId body,
                                    const float impulse[3],
                                    const float world_point[3]);

// Applies an impulse, in newton seconds and world space, at a point in the body's frame. The point goes with the
// body, so a hit that is some frames old still lands where it should.
VphResult vph_body_apply_impulse_at_local(VphWorld *world,
                                          VphBodyId body,
                                          const float impulse[3],
                                          const float local_point[3]);

// Sets a force at the centre of mass, in newtons and world space, that acts in every step until it is changed.
// Like gravity, it lets a body at rest sleep. Setting the same again wakes nothing.
VphResult vph_body_set_constant_force(VphWorld *world,
                                      VphBodyId body,
                                      const float force[3]);

// Sets a torque, in newton metres and world space, that acts in every step until it is changed.
VphResult vph_body_set_constant_torque(VphWorld *world,
                                       VphBodyId body,
                                       const float torque[3]);

// Sets a kinematic body's pose after the next step. It gets there with the velocity that this takes, carrying and
// pushing what it touches, and then stays.
VphResult vph_body_move_to(VphWorld *world,
                           VphBodyId body,
                           const float position[3],
                           const float rotation[4]);

// Has a kinematic body reach a pose evenly in up to 3,600 seconds, and stay there. Another target or a velocity
// replaces the move.
VphResult vph_body_move_over(VphWorld *world,
                             VphBodyId body,
                             const float position[3],
                             const float rotation[4],
                             float seconds);

// Makes the body dynamic, kinematic or fixed. It keeps its velocity unless it becomes fixed, and loses any force
// or target meant for the next step. Making a body dynamic fails if it has a mesh, or a mass out of range.
VphResult vph_body_set_kind(VphWorld *world,
                            VphBodyId body,
                            VphBodyKind kind);

// Switches the body off or on. A disabled body keeps its id, its pose and its velocity, which can all be set, and
// takes impulses. It touches nothing, no query finds it, its joints are idle, and steps pass over it and drop its
// forces and targets. Disabling a kinematic body on its way to a target stops it there.
VphResult vph_body_set_enabled(VphWorld *world,
                               VphBodyId body,
                               bool enabled);

// Sets the body's linear damping, per second.
VphResult vph_body_set_linear_damping(VphWorld *world, VphBodyId body, float damping);

// Sets the body's angular damping, per second.
VphResult vph_body_set_angular_damping(VphWorld *world,
                                       VphBodyId body,
                                       float damping);

// Sets the factor on the world's gravity for this body.
VphResult vph_body_set_gravity_scale(VphWorld *world, VphBodyId body, float scale);

// Sets the body's mass, in kilograms. The body keeps its velocity.
VphResult vph_body_set_mass(VphWorld *world, VphBodyId body, float mass);

// Sets the body's centre of mass in its own frame, in metres.
VphResult vph_body_set_center_of_mass(VphWorld *world, VphBodyId body, const float local[3]);

// Sets the body's inertia: its principal moments in kg·m², and their frame.
VphResult vph_body_set_inertia(VphWorld *world,
                               VphBodyId body,
                               const float principal[3],
                               const float frame[4]);

// Has the body's mass, centre of mass and inertia follow its colliders again.
VphResult vph_body_reset_mass(VphWorld *world, VphBodyId body);

// Replaces the set of the body's locked axes.
VphResult vph_body_set_locked_axes(VphWorld *world, VphBodyId body, VphAxes axes);

// Sets the groups of all the body's colliders.
VphResult vph_body_set_groups(VphWorld *world,
                              VphBodyId body,
                              uint32_t memberships,
                              uint32_t filter);

// Sets the body's user data. It wakes nothing.
VphResult vph_body_set_user_data(VphWorld *world, VphBodyId body, uint64_t user_data);

// Makes one kind of change to all of these bodies, in their order, or else to none. `values` has the floats for
// each in turn.
VphResult vph_world_edit_bodies(VphWorld *world,
                                const VphBodyId *bodies,
                                size_t count,
                                VphBulkEdit edit,
                                const float *values);

// An explosion: each dynamic body whose centre of mass is within `radius` of `center` is pushed straight away from
// there. The impulse, in newton seconds, falls evenly to nothing at the radius; a negative one pulls.
VphResult vph_world_apply_radial_impulse(VphWorld *world,
                                         const float center[3],
                                         float radius,
                                         float impulse);

// Sets a `VphAxisDef` of `size` bytes to its defaults.
VphResult vph_init_axis_def(VphAxisDef *def, size_t size);

// Sets a `VphJointDef` of `size` bytes to its defaults.
VphResult vph_init_joint_def(VphJointDef *def, size_t size);

// Adds a joint. Fails if a body is stale or given twice, or a setting is out of range or wrong for the joint's
// kind.
VphResult vph_world_add_joint(VphWorld *world,
                              const VphJointDef *def,
                              VphJointId *joint);

// Removes a joint. Removing a body removes its joints too.
VphResult vph_world_remove_joint(VphWorld *world, VphJointId joint);

// Lists every joint, in the order of their slots.
VphResult vph_world_get_joints(const VphWorld *world,
                               VphJointId *joints,
                               size_t capacity,
                               size_t *count);

// Reads a joint's coordinates and its load.
VphResult vph_joint_get_state(const VphWorld *world,
                              VphJointId joint,
                              VphJointState *state);

// Reads a joint's settings.
VphResult vph_joint_get_info(const VphWorld *world,
                             VphJointId joint,
                             VphJointInfo *info);

// Sets the limits of a hinge, in radians, or of a slider or a distance joint, in metres.
VphResult vph_joint_set_limits(VphWorld *world,
                               VphJointId joint,
                               float min,
                               float max);

// Sets a ball joint's cone limit, in radians.
VphResult vph_joint_set_cone_limit(VphWorld *world,
                                   VphJointId joint,
                                   float max_angle);

// Sets a ball joint's twist limits, in radians.
VphResult vph_joint_set_twist_limits(VphWorld *world,
                                     VphJointId joint,
                                     float min,
                                     float max);

// Removes all the joint's limits, cone and twist included.
VphResult vph_joint_clear_limits(VphWorld *world, VphJointId joint);

// Sets the motor's speed, in rad/s or m/s, and its greatest torque or force. An effort of zero lets the joint run
// free.
VphResult vph_joint_set_motor(VphWorld *world,
                              VphJointId joint,
                              float speed,
                              float max_effort);

// Removes the joint's motor.
VphResult vph_joint_clear_motor(VphWorld *world, VphJointId joint);

// Sets the frequency and damping ratio of the joint's spring. Zero hertz is no spring.
VphResult vph_joint_set_spring(VphWorld *world,
                               VphJointId joint,
                               float hertz,
                               float damping_ratio);

// Removes the joint's spring. A distance joint with no motor or limits is then a rod again.
VphResult vph_joint_clear_spring(VphWorld *world, VphJointId joint);

// Sets the joint's rest angle, in radians, or its rest travel or length, in metres.
VphResult vph_joint_set_rest(VphWorld *world, VphJointId joint, float measure);

// Sets the drive of a ball joint or a hinge.
VphResult vph_joint_set_drive(VphWorld *world,
                              VphJointId joint,
                              const float target[4],
                              float hertz,
                              float damping_ratio,
                              float max_torque);

// Sets the rotation that the joint's drive pulls toward. Fails if it has none.
VphResult vph_joint_set_drive_target(VphWorld *world,
                                     VphJointId joint,
                                     const float target[4]);

// Removes the joint's drive, so that it goes limp.
VphResult vph_joint_clear_drive(VphWorld *world, VphJointId joint);

// Sets the ratio of gears, a rack or a pulley. Gears and racks go on from where they are.
VphResult vph_joint_set_ratio(VphWorld *world, VphJointId joint, float ratio);

// Sets the force, in newtons, above which the joint breaks.
VphResult vph_joint_set_break_force(VphWorld *world, VphJointId joint, float force);

// Sets the torque, in newton metres, above which the joint breaks.
VphResult vph_joint_set_break_torque(VphWorld *world, VphJointId joint, float torque);

// Lets no force or torque break the joint. One that has broken stays so.
VphResult vph_joint_clear_breaking(VphWorld *world, VphJointId joint);

// Sets whether the joint's two bodies collide.
VphResult vph_joint_set_collide_connected(VphWorld *world,
                                          VphJointId joint,
                                          bool collides);

// Changes one setting of a six-axis joint.
VphResult vph_joint_set_axes(VphWorld *world,
                             VphJointId joint,
                             const VphAxisDef *def);

// Sets the joint's frame on each body. The bodies are pulled into line with the new ones.
VphResult vph_joint_set_local_frames(VphWorld *world,
                                     VphJointId joint,
                                     const VphJointFrames *frames);

// Sets the drive's target of all of these joints, such as a ragdoll's, or else of none. `targets` has four floats
// for each.
VphResult vph_world_set_drive_targets(VphWorld *world,
                                      const VphJointId *joints,
                                      size_t count,
                                      const float *targets);

// Sets a `VphCharacterDef` of `size` bytes to its defaults.
VphResult vph_init_character_def(VphCharacterDef *def, size_t size);

// Adds a character, with a body and a collider of its own.
VphResult vph_world_add_character(VphWorld *world,
                                  const VphCharacterDef *def,
                                  VphCharacterId *character);

// Removes a character, with its body. Removing that body does the same.
VphResult vph_world_remove_character(VphWorld *world, VphCharacterId character);

// Lists every character, in the order of their slots.
VphResult vph_world_get_characters(const VphWorld *world,
                                   VphCharacterId *characters,
                                   size_t capacity,
                                   size_t *count);

// Reads a character.
VphResult vph_character_get_state(const VphWorld *world,
                                  VphCharacterId character,
                                  VphCharacterState *state);

// Sets the velocity at which it walks, in m/s and relative to its ground, until it is set again. Any part along
// its up is left out. It steers in the air too.
VphResult vph_character_set_walk_velocity(VphWorld *world,
                                          VphCharacterId character,
                                          const float velocity[3]);

// Has it leave its ground at this speed along its up, in m/s. It does nothing unless the character is grounded
// when the edit runs.
VphResult vph_character_jump(VphWorld *world,
                             VphCharacterId character,
                             float speed);

// Sets its whole height, in metres: at least twice its radius. Its feet stay where they are. It crouches in the
// next step, and stands up in the first one that has room for it.
VphResult vph_character_set_height(VphWorld *world,
                                   VphCharacterId character,
                                   float height);

// Puts the capsule's centre at a position in world space, at rest. It keeps its walk velocity.
VphResult vph_character_teleport(VphWorld *world,
                                 VphCharacterId character,
                                 const float position[3]);

// Sets a `VphWheelDef` of `size` bytes to its defaults.
VphResult vph_init_wheel_def(VphWheelDef *def, size_t size);

// Sets a `VphVehicleDef` of `size` bytes to its defaults.
VphResult vph_init_vehicle_def(VphVehicleDef *def, size_t size);

// Puts wheels on a dynamic body that is not yet a character or a chassis.
VphResult vph_world_add_vehicle(VphWorld *world,
                                const VphVehicleDef *def,
                                VphVehicleId *vehicle);

// Takes a vehicle's wheels off its chassis, which stays. Removing the chassis removes its vehicle too.
VphResult vph_world_remove_vehicle(VphWorld *world,
                                   VphVehicleId vehicle);

// Lists every vehicle, in the order of their slots.
VphResult vph_world_get_vehicles(const VphWorld *world,
                                 VphVehicleId *vehicles,
                                 size_t capacity,
                                 size_t *count);

// Finds the body that a vehicle's wheels are on.
VphResult vph_vehicle_get_chassis(const VphWorld *world,
                                  VphVehicleId vehicle,
                                  VphBodyId *chassis);

// Lists a vehicle's wheels, in the order in which they were given.
VphResult vph_vehicle_get_wheels(const VphWorld *world,
                                 VphVehicleId vehicle,
                                 VphWheelState *wheels,
                                 size_t capacity,
                                 size_t *count);

// Sets the torque on each driven wheel, which is negative in reverse, and the brake's on every wheel, both in
// newton metres; and the steering angle, in radians within ±π/2. A positive angle turns the wheels from +X toward
// -Z, which is to the left.
VphResult vph_vehicle_set_controls(VphWorld *world,
                                   VphVehicleId vehicle,
                                   float drive_torque,
                                   float brake_torque,
                                   float steer_angle);

// Sets the controls of one wheel, as skid steering or a differential needs.
VphResult vph_vehicle_set_wheel_controls(VphWorld *world,
                                         VphVehicleId vehicle,
                                         size_t wheel,
                                         float drive_torque,
                                         float brake_torque,
                                         float steer_angle);

// Sets a further braking torque on each wheel that has a handbrake, in newton metres.
VphResult vph_vehicle_set_handbrake(VphWorld *world,
                                    VphVehicleId vehicle,
                                    float torque);

// Sets a `VphQueryFilter` of `size` bytes to its defaults.
VphResult vph_init_query_filter(VphQueryFilter *def, size_t size);

// Sets a `VphRay` of `size` bytes to its defaults.
VphResult vph_init_ray(VphRay *def, size_t size);

// Finds the first collider in a ray's way. Like every query, it sees the bodies as they were last read, edits
// included.
VphResult vph_world_cast_ray(const VphWorld *world,
                             const VphRay *ray,
                             VphHit *hit);

// Casts rays in parallel, and writes a hit for each. From 1,024 rays on they run on the GPU, if the world is there
// and its last step was a blocking one. Uses the queue.
VphResult vph_world_cast_rays(VphWorld *world,
                              const VphRay *rays,
                              size_t count,
                              VphHit *hits);

// Finds the first collider that a convex shape touches as it moves along a ray without turning. It starts as if on
// a body at the ray's origin with this rotation.
VphResult vph_world_cast_shape(const VphWorld *world,
                               const VphColliderDef *shape,
                               const float rotation[4],
                               const VphRay *path,
                               VphHit *hit);

// Lists every collider that a convex shape with this pose touches, in the order of their ids. `filter` may be
// null.
VphResult vph_world_get_overlaps(const VphWorld *world,
                                 const VphColliderDef *shape,
                                 const float position[3],
                                 const float rotation[4],
                                 const VphQueryFilter *filter,
                                 VphOverlap *overlaps,
                                 size_t capacity,
                                 size_t *count);

// Finds the collider nearest to a point, within a distance that may be infinite, and its nearest point. `filter`
// may be null.
VphResult vph_world_find_nearest(const VphWorld *world,
                                 const float point[3],
                                 float max_distance,
                                 const VphQueryFilter *filter,
                                 VphHit *hit);

// Sets a `VphQueryDef` of `size` bytes to its defaults.
VphResult vph_init_query_def(VphQueryDef *def, size_t size);

// Takes the events since the last call, in the same order on every backend. Those of a recorded frame come once it
// has been completed.
VphResult vph_world_drain_events(VphWorld *world,
                                 VphEvents *events);

// Lists every pair of colliders that touched in the last step, in the order of their ids. No frame may be in
// flight. Uses the queue.
VphResult vph_world_get_contacts(VphWorld *world,
                                 VphContact *contacts,
                                 size_t capacity,
                                 size_t *count);

// Saves all that affects later steps. With frames in flight, ask a frame for one instead. Uses the queue.
VphResult vph_world_create_snapshot(VphWorld *world,
                                    VphSnapshot **snapshot);

// Takes the oldest snapshot that a frame has asked for and that is ready, or writes null if there is none. Destroy
// it like any other.
VphResult vph_world_take_frame_snapshot(VphWorld *world,
                                        VphSnapshot **snapshot);

// Makes this world what the snapshot's was, with its ids and settings. It keeps its own GPU, and waits for
// nothing. Events and snapshots not yet taken are dropped. Frames in flight must be given back as usual.
VphResult vph_world_restore(VphWorld *world,
                            const VphSnapshot *snapshot);

// Says how many steps the snapshot's world had taken.
VphResult vph_snapshot_get_step(const VphSnapshot *snapshot, uint64_t *step);

// Lists the bytes of a snapshot, which every later release can read, on any machine and from Rust. They are worked
// out once.
VphResult vph_snapshot_get_bytes(const VphSnapshot *snapshot,
                                 uint8_t *bytes,
                                 size_t capacity,
                                 size_t *count);

// Reads and checks the bytes of a snapshot.
VphResult vph_create_snapshot_from_bytes(const uint8_t *bytes,
                                         size_t count,
                                         VphSnapshot **snapshot);

// Destroys a snapshot.
VphResult vph_destroy_snapshot(VphSnapshot *snapshot);

// Sets a `VphParticleDef` of `size` bytes to its defaults.
VphResult vph_init_particle_def(VphParticleDef *def, size_t size);

// Sets a `VphEmitterDef` of `size` bytes to its defaults.
VphResult vph_init_emitter_def(VphEmitterDef *def, size_t size);

// Sets a `VphFieldDef` of `size` bytes to its defaults.
VphResult vph_init_field_def(VphFieldDef *def, size_t size);

// Sets a `VphParticleSystemDef` of `size` bytes to its defaults.
VphResult vph_init_particle_system_def(VphParticleSystemDef *def, size_t size);

// Adds a particle system, with no particle alive yet.
VphResult vph_world_add_particle_system(VphWorld *world,
                                        const VphParticleSystemDef *def,
                                        VphParticleSystemId *system);

// Removes a system and its particles.
VphResult vph_world_remove_particle_system(VphWorld *world,
                                           VphParticleSystemId system);

// Lists every particle system, in the order of their slots.
VphResult vph_world_get_particle_systems(const VphWorld *world,
                                         VphParticleSystemId *systems,
                                         size_t capacity,
                                         size_t *count);

// Puts particles into the system's lowest free slots, in this order. More than fit is an error.
VphResult vph_particles_spawn(VphWorld *world,
                              VphParticleSystemId system,
                              const VphParticleDef *particles,
                              size_t count);

// Fills a convex shape with a system's liquid or grains, at rest, skipping the places that are taken. More than
// the system has room for is an error. Uses the queue.
VphResult vph_particles_fill(VphWorld *world,
                             VphParticleSystemId system,
                             const VphColliderDef *shape,
                             const float position[3],
                             size_t *added);

// Removes those of a system's particles whose centres lie in a convex shape. Uses the queue.
VphResult vph_particles_drain(VphWorld *world,
                              VphParticleSystemId system,
                              const VphColliderDef *shape,
                              const float position[3],
                              size_t *removed);

// Replaces one of a system's fields, which is how a field is moved.
VphResult vph_particles_set_field(VphWorld *world,
                                  VphParticleSystemId system,
                                  size_t index,
                                  const VphFieldDef *def);

// Replaces one of a system's emitters. It keeps its place in time and in its random choices, and any burst comes
// in the next step.
VphResult vph_particles_set_emitter(VphWorld *world,
                                    VphParticleSystemId system,
                                    size_t index,
                                    const VphEmitterDef *def);

// Lists a system's living particles, in the order of their slots. No frame may be in flight. Uses the queue.
VphResult vph_particles_read(VphWorld *world,
                             VphParticleSystemId system,
                             VphParticleState *particles,
                             size_t capacity,
                             size_t *count);

// Reads a system's totals. Between recorded frames, they are those last read back.
VphResult vph_particles_get_stats(const VphWorld *world,
                                  VphParticleSystemId system,
                                  VphParticleStats *stats);

// Makes cloth of any mesh with at most two triangles at an edge, each of three indices. Vertices at one place are
// welded.
VphResult vph_create_cloth(const float *vertices,
                           size_t vertex_count,
                           const uint32_t *triangles,
                           size_t triangle_count,
                           VphSoftMesh **mesh);

// Makes a parallelogram of cloth, whose whole sides from `corner` are `across` and `down`. The counts are of
// cells. Its vertices go row by row, `columns + 1` in each.
VphResult vph_create_cloth_grid(const float corner[3],
                                const float across[3],
                                const float down[3],
                                uint32_t columns,
                                uint32_t rows,
                                VphSoftMesh **mesh);

// Makes a rope through these points. If it resists bending, it is straight at rest.
VphResult vph_create_rope(const float *points, size_t point_count, VphSoftMesh **mesh);

// Makes strands of hair that keep their curl, each of `points_each` points from its root.
VphResult vph_create_strands(const float *points,
                             size_t point_count,
                             uint32_t points_each,
                             VphSoftMesh **mesh);

// Makes an elastic solid of tetrahedra, each of four indices that may go either way round.
VphResult vph_create_solid(const float *vertices,
                           size_t vertex_count,
                           const uint32_t *tetrahedra,
                           size_t tetrahedron_count,
                           VphSoftMesh **mesh);

// Makes an elastic solid that fills a closed mesh with cells of at most about `cell` metres. The mesh is kept as
// its skin.
VphResult vph_create_solid_from_mesh(const float *vertices,
                                     size_t vertex_count,
                                     const uint32_t *triangles,
                                     size_t triangle_count,
                                     float cell,
                                     VphSoftMesh **mesh);

// Gives up this handle. Soft bodies that were made from it keep the shape.
VphResult vph_destroy_soft_mesh(VphSoftMesh *mesh);

// Sets a `VphSoftBodyDef` of `size` bytes to its defaults.
VphResult vph_init_soft_body_def(VphSoftBodyDef *def, size_t size);

// Adds a soft body. An error names the vertex, triangle, tetrahedron or setting that is at fault.
VphResult vph_world_add_soft_body(VphWorld *world,
                                  const VphSoftBodyDef *def,
                                  VphSoftBodyId *soft_body);

// Removes a soft body. What lay on it or hung from it wakes.
VphResult vph_world_remove_soft_body(VphWorld *world, VphSoftBodyId soft_body);

// Lists every soft body, in the order of their slots.
VphResult vph_world_get_soft_bodies(const VphWorld *world,
                                    VphSoftBodyId *soft_bodies,
                                    size_t capacity,
                                    size_t *count);

// Reads a soft body's totals and settings.
VphResult vph_soft_body_get_info(const VphWorld *world,
                                 VphSoftBodyId soft_body,
                                 VphSoftBodyInfo *info);

// Says what holds a vertex.
VphResult vph_soft_body_get_hold(const VphWorld *world,
                                 VphSoftBodyId soft_body,
                                 uint32_t vertex,
                                 VphVertexHold *hold);

// Lists a soft body's vertices, in the order in which they were given. No frame may be in flight. Uses the queue.
VphResult vph_soft_body_read_vertices(VphWorld *world,
                                      VphSoftBodyId soft_body,
                                      VphSoftVertex *vertices,
                                      size_t capacity,
                                      size_t *count);

// Lists three indices for each triangle of a soft body's surface, which never change. A rope and strands have
// none. No frame may be in flight. Uses the queue.
VphResult vph_soft_body_read_indices(VphWorld *world,
                                     VphSoftBodyId soft_body,
                                     uint32_t *indices,
                                     size_t capacity,
                                     size_t *count);

// Finds the first soft body in a ray's way. Colliders do not stop it. No frame may be in flight. Uses the queue.
VphResult vph_world_cast_soft_ray(VphWorld *world,
                                  const VphRay *ray,
                                  VphSoftHit *hit);

// Holds these vertices where they are, in place of any attachment.
VphResult vph_soft_body_pin(VphWorld *world,
                            VphSoftBodyId soft_body,
                            const uint32_t *vertices,
                            size_t count);

// Has the next step take pinned vertices straight to points in world space, where they then stay. `targets` has
// three floats for each.
VphResult vph_soft_body_move_pins(VphWorld *world,
                                  VphSoftBodyId soft_body,
                                  const uint32_t *vertices,
                                  size_t count,
                                  const float *targets);

// Fixes these vertices to a body, where they are when the next step begins, in place of any pin.
VphResult vph_soft_body_attach(VphWorld *world,
                               VphSoftBodyId soft_body,
                               const uint32_t *vertices,
                               size_t count,
                               VphBodyId body);

// Frees these vertices from their pins and attachments. They keep their velocities.
VphResult vph_soft_body_release(VphWorld *world,
                                VphSoftBodyId soft_body,
                                const uint32_t *vertices,
                                size_t count);

// Applies an impulse, in newton seconds, to each of these vertices. `impulses` has three floats for each.
VphResult vph_soft_body_apply_vertex_impulses(VphWorld *world,
                                              VphSoftBodyId soft_body,
                                              const uint32_t *vertices,
                                              size_t count,
                                              const float *impulses);

// Applies an impulse, in newton seconds, evenly over the soft body's mass.
VphResult vph_soft_body_apply_impulse(VphWorld *world,
                                      VphSoftBodyId soft_body,
                                      const float impulse[3]);

// Moves the soft body by this much at once, with its pins. Bodies that it is attached to stay, so move those too.
VphResult vph_soft_body_teleport(VphWorld *world,
                                 VphSoftBodyId soft_body,
                                 const float translation[3]);

// Turns the soft body about a point in world space at once, with its pins and its velocities.
VphResult vph_soft_body_rotate_about(VphWorld *world,
                                     VphSoftBodyId soft_body,
                                     const float pivot[3],
                                     const float rotation[4]);

// Sets the soft body's density, by length, area or volume.
VphResult vph_soft_body_set_density(VphWorld *world,
                                    VphSoftBodyId soft_body,
                                    float density);

// Sets the stretching stiffness of cloth, a rope or strands.
VphResult vph_soft_body_set_stretch(VphWorld *world,
                                    VphSoftBodyId soft_body,
                                    float stretch);

// Sets cloth's stiffness on the bias, in N/m.
VphResult vph_soft_body_set_shear(VphWorld *world,
                                  VphSoftBodyId soft_body,
                                  float shear);

// Sets the bending stiffness of cloth, a rope or strands.
VphResult vph_soft_body_set_bend(VphWorld *world,
                                 VphSoftBodyId soft_body,
                                 float bend);

// Sets closed cloth's pressure at its volume at rest, in pascals.
VphResult vph_soft_body_set_pressure(VphWorld *world,
                                     VphSoftBodyId soft_body,
                                     float pressure);

// Sets a solid's Young's modulus, in pascals.
VphResult vph_soft_body_set_young_modulus(VphWorld *world,
                                          VphSoftBodyId soft_body,
                                          float young_modulus);

// Sets a solid's Poisson's ratio.
VphResult vph_soft_body_set_poisson_ratio(VphWorld *world,
                                          VphSoftBodyId soft_body,
                                          float poisson_ratio);

// Sets how thick the soft body is for collisions.
VphResult vph_soft_body_set_thickness(VphWorld *world,
                                      VphSoftBodyId soft_body,
                                      float thickness);

// Sets the soft body's coefficient of friction.
VphResult vph_soft_body_set_friction(VphWorld *world,
                                     VphSoftBodyId soft_body,
                                     float friction);

// Sets the soft body's damping, per second.
VphResult vph_soft_body_set_damping(VphWorld *world,
                                    VphSoftBodyId soft_body,
                                    float damping);

// Sets the velocity of the air that the soft body is in. `velocity` may be null or unset, for no air.
VphResult vph_soft_body_set_wind(VphWorld *world,
                                 VphSoftBodyId soft_body,
                                 const float velocity[3]);

// Sets the soft body's collision groups.
VphResult vph_soft_body_set_groups(VphWorld *world,
                                   VphSoftBodyId soft_body,
                                   uint32_t memberships,
                                   uint32_t filter);

// Sets whether the soft body collides with itself.
VphResult vph_soft_body_set_self_collision(VphWorld *world,
                                           VphSoftBodyId soft_body,
                                           bool collides);

// Sets the soft body's user data. It wakes nothing.
VphResult vph_soft_body_set_user_data(VphWorld *world,
                                      VphSoftBodyId soft_body,
                                      uint64_t user_data);

// Sets a `VphDebugLinesDef` of `size` bytes to its defaults.
VphResult vph_init_debug_lines_def(VphDebugLinesDef *def, size_t size);

// Lists two vertices for each debug line, for a renderer that does not record frames, or is not Vulkan's. No frame
// may be in flight. Uses the queue.
VphResult vph_world_get_debug_lines(VphWorld *world,
                                    const VphDebugLinesDef *def,
                                    VphDebugVertex *vertices,
                                    size_t capacity,
                                    size_t *count);

// Sets a `VphFrameDef` of `size` bytes to its defaults.
VphResult vph_init_frame_def(VphFrameDef *def, size_t size);

// Records the edits so far, the steps and the writing of the draw buffers, with the barriers on both sides. It
// submits nothing and waits for nothing. It disturbs the bound compute pipeline, its descriptor sets and the push
// constants. After an error nothing has been recorded.
//
// `commands` must be a primary command buffer of the lent family, which is recording and outside any render pass.
// Submit it at most once, to the lent queue, and a world's frames in the order in which they were recorded.
VphResult vph_world_record_frame(VphWorld *world,
                                 VkCommandBuffer commands,
                                 const VphFrameDef *def,
                                 VphFrame *frame);

// Records a frame in two parts, so that its steps can run while the frame before is drawn. Submit `stepping`
// first, and both or neither. "A queue of its own" in `docs/embedding.md` has the semaphores that they need.
VphResult vph_world_record_split_frame(VphWorld *world,
                                       VkCommandBuffer stepping,
                                       VkCommandBuffer publishing,
                                       const VphFrameDef *def,
                                       VphFrame *frame);

// Completes a frame, and with it any earlier ones, whose ids are then unknown. A fence or a semaphore must have
// shown that all that uses its buffers has finished. After `VPH_ERROR_TOO_MANY_PAIRS` or `VPH_ERROR_DEVICE_LOST`
// it is completed all the same.
VphResult vph_world_complete_frame(VphWorld *world,
                                   VphFrameId frame,
                                   VphReadback *readback);

// Discards a frame, and with it any later ones. None of them may have been submitted, or ever be. The next frames
// take their steps and edits. After `VPH_ERROR_TOO_MANY_PAIRS` it is discarded all the same.
VphResult vph_world_discard_frame(VphWorld *world,
                                  VphFrameId frame);

// Tells the world that the renderer has lost the device, and says how many steps went with it. The frames in
// flight count as completed, and the world goes on on the CPU until it is given another GPU.
VphResult vph_world_device_lost(VphWorld *world,
                                uint64_t *steps_lost);

// Lists the contacts that the last completed frame asked for.
VphResult vph_world_get_frame_contacts(const VphWorld *world,
                                       VphContact *contacts,
                                       size_t capacity,
                                       size_t *count);

// Lists what each of the last completed frame's rays hit, if it had `read_hits`.
VphResult vph_world_get_frame_hits(const VphWorld *world,
                                   VphHit *hits,
                                   size_t capacity,
                                   size_t *count);

// Lists what each of the last completed frame's queries found, if it had `read_hits`.
VphResult vph_world_get_frame_queries(const VphWorld *world,
                                      VphQueryResult *results,
                                      size_t capacity,
                                      size_t *count);

// Lists the colliders that one of those queries touches, up to its `max_overlaps`, in the order of their ids.
VphResult vph_world_get_frame_overlaps(const VphWorld *world,
                                       size_t query,
                                       VphOverlap *overlaps,
                                       size_t capacity,
                                       size_t *count);

// Makes a clock whose steps are `dt` seconds long. It gives a frame at most `max_steps`, such as 4, and drops the
// time beyond them, so that a stall does not make the next frame longer still.
VphResult vph_create_timestep(float dt,
                              uint32_t max_steps,
                              VphTimestep **timestep);

// Adds the time since the last frame, and says what is due.
VphResult vph_timestep_advance(VphTimestep *timestep,
                               double seconds,
                               VphTicks *ticks);

// Destroys a clock.
VphResult vph_destroy_timestep(VphTimestep *timestep);

// Sets a `VphRenderDef` of `size` bytes to its defaults.
VphResult vph_init_render_def(VphRenderDef *def, size_t size);

// Tells the world about the renderer that records its frames. It applies from the next frame on.
VphResult vph_world_set_render_def(VphWorld *world, const VphRenderDef *def);

// Finds one of a frame's buffers, for a renderer that makes its own descriptor sets.
VphResult vph_frame_get_buffer(const VphWorld *world,
                               VphFrameId frame,
                               VphBinding binding,
                               VphBufferRange *range);

// Finds the `VkDrawIndexedIndirectCommand` that draws every collider of a shape.
VphResult vph_frame_get_shape_draw(const VphWorld *world,
                                   VphFrameId frame,
                                   VphShape shape,
                                   VphBufferRange *command);

// Finds the `VkDrawIndexedIndirectCommand` that draws every collider with this key. Those of consecutive keys lie
// 32 bytes apart.
VphResult vph_frame_get_keyed_draw(const VphWorld *world,
                                   VphFrameId frame,
                                   uint32_t key,
                                   VphBufferRange *command);

// Finds the `VkDrawIndexedIndirectCommand` that draws every vehicle's wheels with the cylinder's mesh.
VphResult vph_frame_get_wheel_draw(const VphWorld *world,
                                   VphFrameId frame,
                                   VphBufferRange *command);

// Finds the `VkDrawIndexedIndirectCommand` that draws every living particle of a system.
VphResult vph_frame_get_particle_draw(const VphWorld *world,
                                      VphFrameId frame,
                                      VphParticleSystemId system,
                                      VphBufferRange *command);

// Finds the `VkDrawIndexedIndirectCommand` that draws a soft body from `VPH_BINDING_SOFT_INDICES`: as triangles,
// or for a rope or strands as lines.
VphResult vph_frame_get_soft_body_draw(const VphWorld *world,
                                       VphFrameId frame,
                                       VphSoftBodyId soft_body,
                                       VphBufferRange *command);

// Finds the `VkDrawIndirectCommand` that draws `VPH_BINDING_DEBUG_VERTICES` as a list of lines.
VphResult vph_frame_get_debug_line_draw(const VphWorld *world,
                                        VphFrameId frame,
                                        VphBufferRange *command);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// A `VphGpuDef` with its defaults.
static inline VphGpuDef vph_default_gpu_def(void) {
    VphGpuDef def;
    def.size = 0;
    vph_init_gpu_def(&def, sizeof def);
    return def;
}

// A `VphLentDevice` with its defaults.
static inline VphLentDevice vph_default_lent_device(void) {
    VphLentDevice def;
    def.size = 0;
    vph_init_lent_device(&def, sizeof def);
    return def;
}

// A `VphWorldDef` with its defaults.
static inline VphWorldDef vph_default_world_def(void) {
    VphWorldDef def;
    def.size = 0;
    vph_init_world_def(&def, sizeof def);
    return def;
}

// A `VphColliderDef` with its defaults.
static inline VphColliderDef vph_default_collider_def(void) {
    VphColliderDef def;
    def.size = 0;
    vph_init_collider_def(&def, sizeof def);
    return def;
}

// A `VphBodyDef` with its defaults.
static inline VphBodyDef vph_default_body_def(void) {
    VphBodyDef def;
    def.size = 0;
    vph_init_body_def(&def, sizeof def);
    return def;
}

// A `VphAxisDef` with its defaults.
static inline VphAxisDef vph_default_axis_def(void) {
    VphAxisDef def;
    def.size = 0;
    vph_init_axis_def(&def, sizeof def);
    return def;
}

// A `VphJointDef` with its defaults.
static inline VphJointDef vph_default_joint_def(void) {
    VphJointDef def;
    def.size = 0;
    vph_init_joint_def(&def, sizeof def);
    return def;
}

// A `VphCharacterDef` with its defaults.
static inline VphCharacterDef vph_default_character_def(void) {
    VphCharacterDef def;
    def.size = 0;
    vph_init_character_def(&def, sizeof def);
    return def;
}

// A `VphWheelDef` with its defaults.
static inline VphWheelDef vph_default_wheel_def(void) {
    VphWheelDef def;
    def.size = 0;
    vph_init_wheel_def(&def, sizeof def);
    return def;
}

// A `VphVehicleDef` with its defaults.
static inline VphVehicleDef vph_default_vehicle_def(void) {
    VphVehicleDef def;
    def.size = 0;
    vph_init_vehicle_def(&def, sizeof def);
    return def;
}

// A `VphQueryFilter` with its defaults.
static inline VphQueryFilter vph_default_query_filter(void) {
    VphQueryFilter def;
    def.size = 0;
    vph_init_query_filter(&def, sizeof def);
    return def;
}

// A `VphRay` with its defaults.
static inline VphRay vph_default_ray(void) {
    VphRay def;
    def.size = 0;
    vph_init_ray(&def, sizeof def);
    return def;
}

// A `VphQueryDef` with its defaults.
static inline VphQueryDef vph_default_query_def(void) {
    VphQueryDef def;
    def.size = 0;
    vph_init_query_def(&def, sizeof def);
    return def;
}

// A `VphParticleDef` with its defaults.
static inline VphParticleDef vph_default_particle_def(void) {
    VphParticleDef def;
    def.size = 0;
    vph_init_particle_def(&def, sizeof def);
    return def;
}

// A `VphEmitterDef` with its defaults.
static inline VphEmitterDef vph_default_emitter_def(void) {
    VphEmitterDef def;
    def.size = 0;
    vph_init_emitter_def(&def, sizeof def);
    return def;
}

// A `VphFieldDef` with its defaults.
static inline VphFieldDef vph_default_field_def(void) {
    VphFieldDef def;
    def.size = 0;
    vph_init_field_def(&def, sizeof def);
    return def;
}

// A `VphParticleSystemDef` with its defaults.
static inline VphParticleSystemDef vph_default_particle_system_def(void) {
    VphParticleSystemDef def;
    def.size = 0;
    vph_init_particle_system_def(&def, sizeof def);
    return def;
}

// A `VphSoftBodyDef` with its defaults.
static inline VphSoftBodyDef vph_default_soft_body_def(void) {
    VphSoftBodyDef def;
    def.size = 0;
    vph_init_soft_body_def(&def, sizeof def);
    return def;
}

// A `VphDebugLinesDef` with its defaults.
static inline VphDebugLinesDef vph_default_debug_lines_def(void) {
    VphDebugLinesDef def;
    def.size = 0;
    vph_init_debug_lines_def(&def, sizeof def);
    return def;
}

// A `VphFrameDef` with its defaults.
static inline VphFrameDef vph_default_frame_def(void) {
    VphFrameDef def;
    def.size = 0;
    vph_init_frame_def(&def, sizeof def);
    return def;
}

// A `VphRenderDef` with its defaults.
static inline VphRenderDef vph_default_render_def(void) {
    VphRenderDef def;
    def.size = 0;
    vph_init_render_def(&def, sizeof def);
    return def;
}

#endif
