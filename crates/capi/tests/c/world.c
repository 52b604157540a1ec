/* A world's settings, edits at a step, snapshots, debug lines and the clock. */

#define _GNU_SOURCE
#include <fenv.h>

#include "check.h"

/* It comes first, before anything has started the threads. */
static void thread_count_is_set_once(VphWorld *world) {
    FAILS(COUNT_OUT_OF_RANGE, vph_set_thread_count(0));
    OK(vph_set_thread_count(3));
    add_ball(world, 0);
    OK(vph_world_step(world, DT, 1));
    FAILS(UNAVAILABLE, vph_set_thread_count(2));
    char version[32];
    sprintf(version, "%d.%d.%d", VPH_VERSION_MAJOR, VPH_VERSION_MINOR, VPH_VERSION_PATCH);
    CHECK(strcmp(vph_version(), version) == 0);
}

static void settings_read_back(VphWorld *world) {
    OK(vph_world_set_gravity(world, Z));
    OK(vph_world_set_substeps(world, 2));
    OK(vph_world_set_fine_steps(world, 3));
    OK(vph_world_set_continuous(world, false));
    OK(vph_world_set_max_pairs(world, 4));
    OK(vph_world_set_bounce_threshold(world, 5));
    OK(vph_world_reserve(world, 10, 10));
    add_ball(world, 0);
    OK(vph_world_step(world, DT, 60));
    VphWorldInfo info;
    OK(vph_world_get_info(world, &info));
    CHECK(info.substeps == 2 && info.fine_steps == 3 && !info.continuous && info.sleeping && info.max_pairs == 4);
    CHECK(info.bounce_threshold == 5 && info.next_step == 60), SAME(info.gravity, Z);
    CHECK(info.backend == VPH_BACKEND_CPU && info.fallback_reason == VPH_FALLBACK_REASON_NONE);
    VphStats stats;
    VphProfile profile;
    OK(vph_world_get_stats(world, &stats));
    OK(vph_world_get_profile(world, &profile));
    CHECK(stats.bodies == 1 && stats.awake_bodies == 1), NEAR(stats.max_speed, 1, 1e-3);
    CHECK(profile.steps == 60 && profile.dispatches == 0 && profile.stage_seconds[VPH_STAGE_INTEGRATE] > 0);
    VphGpu *gpu;
    FAILS(NO_GPU, vph_world_get_gpu(world, &gpu));

    for (int ball = 0; ball < 5; ball++) {
        add_ball(world, 9);
    }
    FAILS(TOO_MANY_PAIRS, vph_world_step(world, DT, 1));
}

static void edits_wait_for_their_step(VphWorld *world) {
    const VphBodyId ball = add_ball(world, 0);
    OK(vph_world_edit_at_step(world, 10));
    OK(vph_body_set_linear_velocity(world, ball, X));
    OK(vph_world_set_gravity(world, ZERO));
    FAILS(UNAVAILABLE, vph_world_step(world, DT, 1));
    FAILS(UNAVAILABLE, vph_world_set_substeps(world, 1));
    OK(vph_world_edit_now(world));
    OK(vph_world_step(world, DT, 40));
    const VphBodyState state = state_of(world, ball);
    NEAR(state.position[0], 0.5, 1e-4), SAME(state.linear_velocity, X);
    FAILS(STEP_RECORDED, vph_world_edit_at_step(world, 10));
    OK(vph_world_step(world, DT, 1));
}

static void snapshot_goes_through_bytes_into_another_world(VphWorld *world) {
    add_ground(world), add_ball(world, 0);
    OK(vph_world_step(world, DT, 20));
    VphSnapshot *saved, *loaded;
    size_t count;
    OK(vph_world_create_snapshot(world, &saved));
    OK(vph_snapshot_get_bytes(saved, NULL, 0, &count));
    uint8_t *bytes = malloc(count);
    OK(vph_snapshot_get_bytes(saved, bytes, count, &count));
    FAILS(BAD_SNAPSHOT, vph_create_snapshot_from_bytes(bytes, count - 1, &loaded));
    OK(vph_create_snapshot_from_bytes(bytes, count, &loaded));
    free(bytes);
    uint64_t step;
    OK(vph_snapshot_get_step(loaded, &step));
    CHECK(step == 20);

    VphWorld *other = world_on(NULL);
    VphText difference;
    OK(vph_world_find_difference(world, other, &difference));
    CHECK(difference.text[0] != 0);
    OK(vph_world_restore(other, loaded));
    OK(vph_world_find_difference(world, other, &difference));
    CHECK(difference.text[0] == 0 && hash_of(world) == hash_of(other));
    FAILS(BAD_ARGUMENT, vph_world_find_difference(world, world, &difference));
    OK(vph_destroy_snapshot(saved));
    OK(vph_destroy_snapshot(loaded));
    OK(vph_destroy_world(other));
}

static void box_has_twelve_debug_lines(VphWorld *world) {
    add_ground(world);
    VphDebugLinesDef def = vph_default_debug_lines_def();
    def.layers = VPH_DEBUG_OUTLINES;
    VphDebugVertex vertices[24];
    size_t count;
    OK(vph_world_get_debug_lines(world, &def, vertices, 24, &count));
    CHECK(count == 24 && fabsf(vertices[23].position[0]) == 50 && vertices[23].colour[3] == 255);
    def.center[1] = 10, def.radius = 1;
    OK(vph_world_get_debug_lines(world, &def, vertices, 24, &count));
    CHECK(count == 0);
}

static void clock_gives_whole_steps(VphWorld *world) {
    (void)world;
    VphTimestep *clock;
    VphTicks ticks;
    OK(vph_create_timestep(0.25f, 4, &clock));
    OK(vph_timestep_advance(clock, 0.625, &ticks));
    CHECK(ticks.steps == 2), NEAR(ticks.blend, 0.5, 1e-6);
    FAILS(OUT_OF_RANGE, vph_timestep_advance(clock, -1, &ticks));
    FAILS(OUT_OF_RANGE, vph_timestep_advance(clock, NAN, &ticks));
    OK(vph_timestep_advance(clock, 1e19, &ticks));
    CHECK(ticks.steps == 4);
    OK(vph_destroy_timestep(clock));
}

static void error_names_the_element_of_an_array(VphWorld *world) {
    VphColliderDef colliders[2] = {vph_default_collider_def(), vph_default_collider_def()};
    VphBodyDef def = vph_default_body_def();
    def.colliders = colliders, def.collider_count = 2;
    VphBodyId body;
    colliders[1].shape = 99;
    FAILS(BAD_ARGUMENT, vph_world_add_body(world, &def, &body));
    CHECK(strcmp(vph_last_error_text(), "colliders[1]: 99 is no VphShape") == 0);
    colliders[1].shape = VPH_SHAPE_MESH;
    FAILS(NULL_POINTER, vph_world_add_body(world, &def, &body));
    memset(&colliders[1], 0, sizeof *colliders);
    FAILS(STRUCT_SIZE, vph_world_add_body(world, &def, &body));
}

static void setting_that_would_do_nothing_is_refused(VphWorld *world) {
    VphBodyDef def = vph_default_body_def();
    VphBodyId body;
    def.center_of_mass[1] = -0.3f;
    FAILS(BAD_ARGUMENT, vph_world_add_body(world, &def, &body));
    FAILS(NULL_POINTER, vph_destroy_geometry(NULL));
    CHECK(strstr(vph_last_error_text(), "center_of_mass"));
    VphJointDef hinge = vph_default_joint_def();
    VphJointId joint;
    hinge.a = add_ball(world, 0);
    FAILS(STALE_BODY, vph_world_add_joint(world, &hinge, &joint));
    CHECK(strstr(vph_last_error_text(), "is zero"));
    hinge.motor_speed = 5;
    FAILS(BAD_ARGUMENT, vph_world_add_joint(world, &hinge, &joint));
    CHECK(strcmp(vph_last_error_text(), "`motor_speed` does nothing without `motor_max_effort`") == 0);
}

static void callers_traps_and_rounding_change_nothing(VphWorld *world) {
    VphWorld *worlds[2] = {world, world_on(NULL)};
    for (int index = 0; index < 2; index++) {
        if (index == 1) {
            fesetround(FE_TOWARDZERO), feenableexcept(FE_INVALID | FE_DIVBYZERO);
        }
        add_ground(worlds[index]), add_ball(worlds[index], 0);
        OK(vph_world_step(worlds[index], DT, 30));
    }
    volatile float one = 1, three = 3, third = one / three;
    fesetround(FE_TONEAREST), fedisableexcept(FE_ALL_EXCEPT);
    CHECK(third < one / three && hash_of(worlds[0]) == hash_of(worlds[1]));
    OK(vph_destroy_world(worlds[1]));
}

RUN_TESTS(thread_count_is_set_once, settings_read_back, edits_wait_for_their_step,
    snapshot_goes_through_bytes_into_another_world, box_has_twelve_debug_lines, clock_gives_whole_steps,
    error_names_the_element_of_an_array, setting_that_would_do_nothing_is_refused,
    callers_traps_and_rounding_change_nothing)
