// What passes between the rigid bodies' kernels and the host or the renderer.

#include "shared/body/body.glsl"
#include "shared/body/edit.glsl"
#include "shared/body/statistics.glsl"
#include "shared/collision/event.glsl"
#include "shared/controllers/controller.glsl"
#include "shared/declare.glsl"
#include "shared/public.glsl"
#include "shared/shape/query.glsl"
#include "shared/shape/ray.glsl"
#include "shared/solver/joint.glsl"
#include "shared/step/reports.glsl"

// Consecutive words to copy from `staged_words` into one of the targets.
struct WordRun {
    uint target;
    uint first_word;
    uint source;
    uint count;
};

struct BodyMotion {
    Pose pose;
    Velocity velocity;
};

// The passes that list colliders by their draw keys.
#define KeyPass ENUM
const KeyPass KEYS_COUNT = 0u;
const KeyPass KEYS_PLACE = 1u;
const KeyPass KEYS_FILL = 2u;

struct ChangeCounts {
    uint bodies;
    uint joints;
    uint controllers;
};

// Not zero for a body, a joint or a controller that a step has changed, or a body that has been edited, since
// `gather_changes` last took it.
TABLE(uint, unread_bodies, PER_BODY, RESIDENT)
TABLE(uint, unread_joints, PER_JOINT, RESIDENT)
TABLE(uint, unread_controllers, PER_CONTROLLER, RESIDENT)

// This bounds one invocation's loop, for the sake of watchdogs and of drivers that cut loops short.
const uint EDITS_PER_INVOCATION = 1024u;

EXTERNAL(BodyEdit, body_edits)
EXTERNAL(WordRun, word_runs)
EXTERNAL(uint, staged_words)
EXTERNAL(uint, target_0)
EXTERNAL(uint, target_1)
EXTERNAL(uint, target_2)
EXTERNAL(uint, target_3)
EXTERNAL(uint, target_4)
EXTERNAL(uint, target_5)
EXTERNAL(uint, target_6)
EXTERNAL(uint, target_7)

// The forces that the renderer's shaders wrote.
EXTERNAL(Wrench, wrenches)
EXTERNAL(RawEvent, events)
EXTERNAL(Ray, rays)
EXTERNAL(PhysicsRayHit, ray_hits)
EXTERNAL(ShapeQuery, shape_queries)
EXTERNAL(PhysicsQueryResult, query_results)
EXTERNAL(PhysicsOverlap, query_overlaps)
EXTERNAL(uint, gathered_slots)
EXTERNAL(BodyMotion, gathered_motions)
EXTERNAL(ContactReport, gathered_contacts)
EXTERNAL(uint, gathered_count)
EXTERNAL(ChangeCounts, change_counts)
EXTERNAL(uint, changed_bodies)
EXTERNAL(uint, changed_joints)
EXTERNAL(JointState, gathered_joint_states)
EXTERNAL(uint, changed_controllers)
EXTERNAL(ControllerState, gathered_controller_states)
EXTERNAL(Statistics, statistics_source)
EXTERNAL(Statistics, statistics_target)

EXTERNAL(PhysicsBody, drawn_bodies)
EXTERNAL(PhysicsInstance, drawn_instances)
// A VkDrawIndexedIndirectCommand for each shape, five words each.
EXTERNAL(uint, draw_commands)
// A PhysicsLists, and then its entries.
EXTERNAL(uint, draw_lists)
EXTERNAL(uint, drawn_body_flags)
EXTERNAL(uint, drawn_instance_flags)
EXTERNAL(PhysicsKey, drawn_keys)
EXTERNAL(uint, key_entries)
EXTERNAL(PhysicsInstance, drawn_wheels)
// The five words of their VkDrawIndexedIndirectCommand.
EXTERNAL(uint, wheel_command)
// For each key, the next place among the entries; and after those, how many places have been given out.
EXTERNAL(uint, key_cursors)

// The results of the checks of a driver's arithmetic.
EXTERNAL(uint, answers)
