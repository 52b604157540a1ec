/* A good value for each type of argument, and the program around the calls that misuse.rs writes. */

#include "check.h"

static struct {
    VphWorld *world, *other;
    VphGpu *gpu;
    VphGeometry *geometry;
    VphSnapshot *snapshot;
    VphSoftMesh *soft_mesh;
    VphTimestep *timestep;
    VphBodyId body;
    VphColliderId collider;
    VphJointId joint;
    VphCharacterId character;
    VphVehicleId vehicle;
    VphParticleSystemId particle_system;
    VphSoftBodyId soft_body;
    /* There is no frame in flight, so this one is unknown too. frames.cpp has those that are not. */
    VphFrameId frame;
    VphGpuDef gpu_def;
    VphLentDevice lent_device;
    VphWorldDef world_def;
    VphColliderDef collider_def;
    VphBodyDef body_def;
    VphAxisDef axis_def;
    VphJointDef joint_def;
    VphCharacterDef character_def;
    VphWheelDef wheel_def;
    VphVehicleDef vehicle_def;
    VphQueryFilter query_filter;
    VphRay ray;
    VphParticleDef particle_def;
    VphEmitterDef emitter_def;
    VphFieldDef field_def;
    VphParticleSystemDef particle_system_def;
    VphSoftBodyDef soft_body_def;
    VphDebugLinesDef debug_lines_def;
    VphFrameDef frame_def;
    VphRenderDef render_def;
} fixture;

static const size_t short_size = sizeof(size_t), long_size = 4096;
static _Alignas(8) float ones[256];
static uint64_t output[512];
static int wrong_codes;

#define REFUSED(code, call) note(call, code, #call)

static void note(VphResult result, VphResult expected, const char *call) {
    const bool has_frame = strstr(call, "fixture.frame,") && result == VPH_ERROR_UNKNOWN_FRAME;
    if ((result != expected && !has_frame) || vph_last_error_text()[0] == 0) {
        fprintf(stderr, "%s gave %u, and not %u: %s\n", call, result, expected, vph_last_error_text());
        wrong_codes++;
    }
}

static void set_definitions(void) {
    fixture.gpu_def = vph_default_gpu_def();
    fixture.lent_device = vph_default_lent_device();
    fixture.world_def = vph_default_world_def();
    fixture.collider_def = vph_default_collider_def();
    fixture.body_def = vph_default_body_def();
    fixture.axis_def = vph_default_axis_def();
    fixture.joint_def = vph_default_joint_def();
    fixture.character_def = vph_default_character_def();
    fixture.wheel_def = vph_default_wheel_def();
    fixture.vehicle_def = vph_default_vehicle_def();
    fixture.query_filter = vph_default_query_filter();
    fixture.ray = vph_default_ray();
    fixture.particle_def = vph_default_particle_def();
    fixture.emitter_def = vph_default_emitter_def();
    fixture.emitter_def.particle = &fixture.particle_def;
    fixture.field_def = vph_default_field_def();
    fixture.particle_system_def = vph_default_particle_system_def();
    fixture.soft_body_def = vph_default_soft_body_def();
    fixture.debug_lines_def = vph_default_debug_lines_def();
    fixture.frame_def = vph_default_frame_def();
    fixture.render_def = vph_default_render_def();
}

static void create_objects(void) {
    VphWorld *world = fixture.world = world_on(NULL);
    fixture.other = world_on(NULL);
    OK(vph_create_headless_gpu(NULL, &fixture.gpu_def, &fixture.gpu));
    OK(vph_create_cone(1, 1, &fixture.geometry));
    OK(vph_create_rope(CORNERS, 4, &fixture.soft_mesh));
    OK(vph_create_timestep(DT, 4, &fixture.timestep));
    OK(vph_world_create_snapshot(world, &fixture.snapshot));
    fixture.body = fixture.joint_def.a = fixture.vehicle_def.chassis = add_ball(world, 0);
    fixture.collider = collider_of(world, fixture.body);
    fixture.joint_def.b = add_ball(world, 2);
    OK(vph_world_add_joint(world, &fixture.joint_def, &fixture.joint));
    OK(vph_world_add_character(world, &fixture.character_def, &fixture.character));
    fixture.vehicle_def.wheels = &fixture.wheel_def, fixture.vehicle_def.wheel_count = 1;
    OK(vph_world_add_vehicle(world, &fixture.vehicle_def, &fixture.vehicle));
    fixture.particle_system_def.matter = VPH_MATTER_LIQUID;
    OK(vph_world_add_particle_system(world, &fixture.particle_system_def, &fixture.particle_system));
    fixture.soft_body_def.mesh = fixture.soft_mesh;
    OK(vph_world_add_soft_body(world, &fixture.soft_body_def, &fixture.soft_body));
}

static void misuse(void);

int main(void) {
    for (size_t index = 0; index < 256; index++) {
        ones[index] = 1;
    }
    set_definitions();
    create_objects();
    const uint64_t before = hash_of(fixture.world);
    misuse();
    CHECK(wrong_codes == 0 && hash_of(fixture.world) == before);
    for (size_t index = 0; index < 512; index++) {
        CHECK(output[index] == 0);
    }
    OK(vph_destroy_world(fixture.world));
    OK(vph_destroy_world(fixture.other));
    OK(vph_destroy_gpu(fixture.gpu));
    OK(vph_destroy_geometry(fixture.geometry));
    OK(vph_destroy_soft_mesh(fixture.soft_mesh));
    OK(vph_destroy_timestep(fixture.timestep));
    OK(vph_destroy_snapshot(fixture.snapshot));
    puts("passed");
}
