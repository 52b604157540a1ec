// Devices, and frames on a lent one.

// It comes before Vulkan's header here, and after it in the example.
#include "check.h"

#include "renderer.hpp"

static void count_message(VphLogLevel, const char *message, void *count) {
    CHECK(message[0] != 0);
    ++*static_cast<std::atomic<int> *>(count);
}

static void headless_device_is_chosen_and_left() {
    std::vector<VphGpuOffer> offers(16);
    size_t count;
    OK(vph_list_gpus(offers.data(), offers.size(), &count));
    CHECK(count > 0 && offers[0].refusal[0] == 0);
    VphGpuDef def = vph_default_gpu_def();
    def.max_bodies = 100;
    VphGpu *gpu;
    VphGpuInfo info;
    // A damaged cache is ignored, with a message.
    const uint8_t damaged[64] = {1};
    def.pipeline_cache_data = damaged, def.pipeline_cache_size = sizeof damaged;
    std::atomic<int> messages{0};
    OK(vph_set_log_callback(count_message, &messages, VPH_LOG_LEVEL_INFO));
    OK(vph_create_headless_gpu(&offers[0], &def, &gpu));
    OK(vph_set_log_callback(nullptr, nullptr, VPH_LOG_LEVEL_ERROR));
    CHECK(messages > 0);
    VphWorld *world = world_on(nullptr);
    OK(vph_world_set_gpu(world, gpu));
    OK(vph_destroy_gpu(gpu));
    OK(vph_world_get_gpu(world, &gpu));
    OK(vph_gpu_get_info(gpu, &info));
    CHECK(strcmp(info.name, offers[0].name) == 0 && info.max_bodies == 100 && info.descriptor_set_layout);
    OK(vph_gpu_get_pipeline_cache_data(gpu, nullptr, 0, &count));
    CHECK(count > 0);
    if (getenv("VALIDATE_ALL")) {
        OK(vph_gpu_compile_pipelines(gpu));
    }
    OK(vph_destroy_gpu(gpu));

    add_ground(world), add_ball(world, 0);
    OK(vph_world_step(world, DT, 1));
    OK(vph_world_set_max_gpu_bodies(world, 1));
    OK(vph_world_step(world, DT, 1));
    VphWorldInfo where;
    VphText details;
    OK(vph_world_get_info(world, &where));
    OK(vph_world_get_fallback_details(world, &details));
    CHECK(where.fallback_reason == VPH_FALLBACK_REASON_TOO_MANY_BODIES && details.text[0] != 0);
    OK(vph_world_set_gpu_enabled(world, false));
    OK(vph_world_get_info(world, &where));
    CHECK(!where.gpu_enabled && where.max_gpu_bodies == 1);
    OK(vph_destroy_world(world));
}

// Runs a frame that has been recorded into slot 0, and returns the first two words of a draw command.
static std::pair<uint32_t, uint32_t> run_and_read(Renderer &renderer, const VphBufferRange &command) {
    renderer.copy_to_host(0, command.buffer, command.offset, command.size);
    renderer.submit(0);
    renderer.wait(0);
    auto words = static_cast<const uint32_t *>(renderer.host_memory(0));
    return {words[0], words[1]};
}

static void frame_brings_back_what_it_asks_for(Renderer &renderer, VphWorld *world) {
    const VphBodyId ground = add_ground(world);
    const VphBodyId ball = add_body(world, VPH_BODY_KIND_DYNAMIC, vph_default_collider_def(), 0, 0.5f);
    VphRay ray = vph_default_ray();
    ray.origin[1] = 5;
    const VphColliderDef sphere = vph_default_collider_def();
    VphQueryDef queries[3];
    for (uint32_t kind = 0; kind < 3; kind++) {
        queries[kind] = vph_default_query_def();
        queries[kind].kind = static_cast<VphQueryKind>(kind);
        queries[kind].shape = &sphere;
        queries[kind].position[1] = kind == VPH_QUERY_KIND_OVERLAPS ? 0.25f : 5;
    }
    VphDebugLinesDef lines = vph_default_debug_lines_def();
    lines.layers = VPH_DEBUG_AABBS, lines.max_lines = 20;
    VphFrameDef def = vph_default_frame_def();
    def.steps = 3, def.read_bodies = def.read_contacts = &ball, def.read_body_count = def.read_contact_count = 1;
    def.rays = &ray, def.ray_count = 1, def.queries = queries, def.query_count = 3, def.debug_lines = &lines;
    def.read_hits = def.read_stats = def.snapshot = true;
    VphFrame frame;
    VphBufferRange command;
    OK(vph_world_record_frame(world, renderer.begin(0), &def, &frame));
    CHECK(frame.descriptor_set && frame.steps_owed == 0);
    FAILS(FRAMES_IN_FLIGHT, vph_world_step(world, DT, 1));
    FAILS(NULL_POINTER, vph_frame_get_debug_line_draw(world, frame.id, nullptr));
    FAILS(BAD_ARGUMENT, vph_frame_get_buffer(world, frame.id, static_cast<VphBinding>(99), &command));
    FAILS(STALE_SOFT_BODY, vph_frame_get_soft_body_draw(world, frame.id, VphSoftBodyId{}, &command));
    FAILS(STALE_PARTICLE_SYSTEM, vph_frame_get_particle_draw(world, frame.id, VphParticleSystemId{}, &command));
    OK(vph_frame_get_wheel_draw(world, frame.id, &command));
    CHECK(command.buffer == VK_NULL_HANDLE);
    OK(vph_frame_get_debug_line_draw(world, frame.id, &command));
    CHECK(run_and_read(renderer, command).first == 40);

    VphReadback readback;
    OK(vph_world_complete_frame(world, frame.id, &readback));
    FAILS(UNKNOWN_FRAME, vph_world_complete_frame(world, frame.id, &readback));
    CHECK(readback.step == 3 && readback.has_stats && readback.stats.bodies == 2 && readback.debug_lines_left_out == 4);
    CHECK(state_of(world, ball).step == 3);
    VphContact contact;
    VphHit hit;
    VphQueryResult results[3];
    VphOverlap overlaps[2];
    size_t counts[4];
    OK(vph_world_get_frame_contacts(world, &contact, 1, &counts[0]));
    OK(vph_world_get_frame_hits(world, &hit, 1, &counts[1]));
    OK(vph_world_get_frame_queries(world, results, 3, &counts[2]));
    OK(vph_world_get_frame_overlaps(world, 1, overlaps, 2, &counts[3]));
    CHECK(counts[0] == 1 && counts[1] == 1 && counts[2] == 3 && counts[3] == 2 && contact.a.bits == ground.bits);
    NEAR(hit.distance, 4, 0.01), NEAR(results[0].hit.distance, 3.5, 0.01), NEAR(results[2].hit.distance, 4, 0.01);
    CHECK(results[1].overlaps_found == 2 && overlaps[1].body.bits == ball.bits);

    VphSnapshot *snapshot;
    OK(vph_world_take_frame_snapshot(world, &snapshot));
    VphWorld *other = world_on(nullptr);
    OK(vph_world_restore(other, snapshot));
    CHECK(hash_of(other) == hash_of(world));
    OK(vph_destroy_world(other));
    OK(vph_destroy_snapshot(snapshot));
    OK(vph_world_take_frame_snapshot(world, &snapshot));
    CHECK(snapshot == nullptr);
}

static void draw_commands_have_their_meshes_and_counts(Renderer &renderer, VphWorld *world) {
    const VphMeshRange keyed[2] = {{0, 0, 0}, {9, 0, 0}};
    VphRenderDef render = vph_default_render_def();
    render.meshes[VPH_SHAPE_SPHERE] = {6, 0, 0}, render.particle_mesh = {12, 0, 0};
    render.keyed_meshes = keyed, render.keyed_mesh_count = 2;
    OK(vph_world_set_render_def(world, &render));
    OK(vph_collider_set_draw_key(world, collider_of(world, add_ball(world, 0)), 1));
    add_ball(world, 2);
    const VphParticleSystemDef system_def = vph_default_particle_system_def();
    const VphParticleDef particle = vph_default_particle_def();
    VphParticleSystemId system;
    OK(vph_world_add_particle_system(world, &system_def, &system));
    OK(vph_particles_spawn(world, system, &particle, 1));
    VphSoftMesh *mesh;
    OK(vph_create_cloth_grid(ZERO, X, Z, 2, 2, &mesh));
    VphSoftBodyDef cloth_def = vph_default_soft_body_def();
    cloth_def.mesh = mesh;
    VphSoftBodyId cloth;
    OK(vph_world_add_soft_body(world, &cloth_def, &cloth));
    OK(vph_destroy_soft_mesh(mesh));

    const std::pair<uint32_t, uint32_t> expected[4] = {{6, 2}, {9, 1}, {12, 1}, {24, 1}};
    for (int which = 0; which < 4; which++) {
        VphFrameDef def = vph_default_frame_def();
        def.steps = 0;
        VphFrame frame;
        VphBufferRange commands[4];
        VphReadback readback;
        OK(vph_world_record_frame(world, renderer.begin(0), &def, &frame));
        OK(vph_frame_get_shape_draw(world, frame.id, VPH_SHAPE_SPHERE, &commands[0]));
        OK(vph_frame_get_keyed_draw(world, frame.id, 1, &commands[1]));
        OK(vph_frame_get_particle_draw(world, frame.id, system, &commands[2]));
        OK(vph_frame_get_soft_body_draw(world, frame.id, cloth, &commands[3]));
        CHECK(run_and_read(renderer, commands[which]) == expected[which]);
        OK(vph_world_complete_frame(world, frame.id, &readback));
    }
}

static void frames_are_discarded_split_and_lost(Renderer &renderer, VphWorld *world) {
    add_ball(world, 0);
    const VphFrameDef def = vph_default_frame_def();
    VphFrame first, second;
    VphReadback readback;
    OK(vph_world_record_frame(world, renderer.begin(0), &def, &first));
    OK(vph_world_record_frame(world, renderer.begin(1), &def, &second));
    OK(vph_world_discard_frame(world, first.id));
    FAILS(UNKNOWN_FRAME, vph_world_discard_frame(world, second.id));

    OK(vph_world_record_split_frame(world, renderer.begin(0), renderer.begin(1), &def, &first));
    renderer.submit(0), renderer.submit(1), renderer.wait(0), renderer.wait(1);
    OK(vph_world_complete_frame(world, first.id, &readback));
    CHECK(readback.step == 3 && !readback.has_stats);

    uint64_t steps_lost;
    VphWorldInfo info;
    OK(vph_world_record_frame(world, renderer.begin(0), &def, &first));
    OK(vph_world_device_lost(world, &steps_lost));
    OK(vph_world_step(world, DT, 1));
    OK(vph_world_get_info(world, &info));
    CHECK(steps_lost > 0 && info.fallback_reason == VPH_FALLBACK_REASON_DEVICE_LOST);
}

int main() {
    headless_device_is_chosen_and_left();
    VphRequirements needs;
    OK(vph_get_requirements(&needs));
    CHECK(needs.api_version == VK_API_VERSION_1_2 && needs.queue_flags == VK_QUEUE_COMPUTE_BIT);
    {
        Renderer renderer;
        CHECK(renderer.validates());
        VphLentDevice lent = renderer.lent_device();
        lent.debug_names = true;
        const VphGpuDef def = vph_default_gpu_def();
        VphGpu *gpu;
        OK(vph_create_lent_gpu(&lent, &def, &gpu));
        for (auto test : {frame_brings_back_what_it_asks_for, draw_commands_have_their_meshes_and_counts,
                 frames_are_discarded_split_and_lost}) {
            VphWorld *world = world_on(gpu);
            test(renderer, world);
            OK(vph_destroy_world(world));
        }
        OK(vph_destroy_gpu(gpu));
        lent.queue_family = 99;
        FAILS(UNSUPPORTED, vph_create_lent_gpu(&lent, &def, &gpu));
    }
    CHECK(validation_messages == 0);
    puts("passed");
}
