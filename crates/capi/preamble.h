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
@VERSION@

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
