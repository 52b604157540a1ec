/*
 * What programs that are already built rely on, on 64-bit systems: each struct's size and the place of its last field,
 * and each enum's last value. Only a definition's size may change, and then its old one must still be accepted.
 */

#include <stdio.h>
#include <vulkan_physics.h>

#define STRUCT(type, size, field, offset) _Static_assert(sizeof(type) == size && offsetof(type, field) == offset, #type)
#define VALUE(name, value) _Static_assert(name == value, #name)

STRUCT(VphGpuDef, 40, pipeline_cache_size, 32);
STRUCT(VphGpuOffer, 544, refusal, 288);
STRUCT(VphGpuInfo, 272, is_bit_exact, 269);
STRUCT(VphRequirements, 12, storage_buffers, 8);
STRUCT(VphLentDevice, 88, debug_names, 80);
STRUCT(VphWorldDef, 56, max_simd_width, 52);
STRUCT(VphStats, 40, max_speed, 32);
STRUCT(VphProfile, 216, patch_manifolds, 208);
STRUCT(VphText, 1024, text, 0);
STRUCT(VphWorldInfo, 56, bounce_threshold, 48);
STRUCT(VphTriangle, 36, corners, 0);
STRUCT(VphColliderDef, 160, events, 153);
STRUCT(VphColliderInfo, 144, two_sided, 142);
STRUCT(VphBodyDef, 176, user_data, 168);
STRUCT(VphBodyState, 80, is_set_aside, 73);
STRUCT(VphBodyInfo, 104, user_data, 96);
STRUCT(VphAxisDef, 48, damping, 44);
STRUCT(VphJointFrames, 56, rotation_b, 40);
STRUCT(VphJointDef, 224, collide_connected, 216);
STRUCT(VphJointState, 64, is_broken, 60);
STRUCT(VphJointInfo, 168, collide_connected, 160);
STRUCT(VphCharacterDef, 80, user_data, 72);
STRUCT(VphHit, 64, normal, 48);
STRUCT(VphCharacterState, 128, ground, 64);
STRUCT(VphWheelDef, 64, handbrake, 56);
STRUCT(VphAntiRollBar, 12, stiffness, 8);
STRUCT(VphVehicleDef, 64, top_speed, 56);
STRUCT(VphWheelState, 112, ground, 48);
STRUCT(VphQueryFilter, 32, sensors, 24);
STRUCT(VphRay, 48, filter, 40);
STRUCT(VphOverlap, 16, collider, 8);
STRUCT(VphQueryDef, 80, filter, 72);
STRUCT(VphEvent, 88, speed, 84);
STRUCT(VphEvents, 16, count, 8);
STRUCT(VphContact, 72, impulse, 64);
STRUCT(VphParticleDef, 72, angular_velocity, 60);
STRUCT(VphEmitterDef, 80, body, 72);
STRUCT(VphFieldDef, 48, softening, 44);
STRUCT(VphParticleSystemDef, 152, gravitation_with_bodies, 144);
STRUCT(VphParticleState, 76, heat, 72);
STRUCT(VphParticleStats, 40, dropped_spawns, 32);
STRUCT(VphAttachment, 16, body, 8);
STRUCT(VphSoftBodyDef, 160, user_data, 152);
STRUCT(VphSoftBodyInfo, 112, user_data, 104);
STRUCT(VphVertexHold, 16, body, 8);
STRUCT(VphSoftVertex, 36, normal, 24);
STRUCT(VphSoftHit, 48, vertex, 40);
STRUCT(VphDebugLinesDef, 40, max_lines, 32);
STRUCT(VphDebugVertex, 16, colour, 12);
STRUCT(VphFrameDef, 104, snapshot, 96);
STRUCT(VphFrame, 32, steps_owed, 24);
STRUCT(VphReadback, 64, stats, 24);
STRUCT(VphQueryResult, 72, overlaps_found, 64);
STRUCT(VphTicks, 8, blend, 4);
STRUCT(VphMeshRange, 12, vertex_offset, 8);
STRUCT(VphRenderDef, 240, forces, 236);
STRUCT(VphBufferRange, 24, size, 16);

VALUE(VPH_ERROR_INTERNAL, 32);
VALUE(VPH_LOG_LEVEL_DEBUG, 4);
VALUE(VPH_PLACEMENT_CPU, 1);
VALUE(VPH_SIMD_WIDTH_SIXTEEN, 16);
VALUE(VPH_BACKEND_CPU, 1);
VALUE(VPH_FALLBACK_REASON_SLOW_DRIVER, 9);
VALUE(VPH_SHAPE_MESH, 6);
VALUE(VPH_COMBINE_WEAK_AVERAGE, 5);
VALUE(VPH_BODY_KIND_FIXED, 2);
VALUE(VPH_BULK_EDIT_TARGETS, 8);
VALUE(VPH_AXIS_MODE_DRIVE, 3);
VALUE(VPH_SPRING_KIND_FORCE, 2);
VALUE(VPH_JOINT_KIND_PULLEY, 8);
VALUE(VPH_HANDBRAKE_NO, 2);
VALUE(VPH_QUERY_KIND_NEAREST, 2);
VALUE(VPH_EVENT_KIND_BODY_SET_ASIDE, 6);
VALUE(VPH_FIELD_KIND_TURBULENCE, 3);
VALUE(VPH_MATTER_GRAINS, 2);
VALUE(VPH_BINDING_DEBUG_VERTICES, 17);
VALUE(VPH_STAGE_SOFT_BODIES, 5);

int main(void) { puts("passed"); }
