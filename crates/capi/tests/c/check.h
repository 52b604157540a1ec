/* What the tests share. */

#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan_physics.h>

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == VPH_OK)
#define FAILS(code, call) CHECK((call) == VPH_ERROR_##code)
#define NEAR(value, expected, tolerance) CHECK(fabs((double)(value) - (double)(expected)) <= (tolerance))
#define SAME(array, expected) CHECK(are_near(array, expected, sizeof(expected) / sizeof(float)))
#define COPY(array, values) memcpy(array, values, sizeof(values))

static const float DT = 1.0f / 60.0f;
static const float ZERO[3] = {0, 0, 0}, X[3] = {1, 0, 0}, Y[3] = {0, 1, 0}, Z[3] = {0, 0, 1};
static const float UPRIGHT[4] = {0, 0, 0, 1}, TURN[4] = {0, 0.6f, 0, 0.8f}, TILT[4] = {0.28f, 0, 0, 0.96f};
/* A tetrahedron. */
static const float CORNERS[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
static const uint32_t FACES[12] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static inline void check_that(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: not so: %s\nThe last error: %s\n", file, line, text, vph_last_error_text());
        _Exit(1);
    }
}

static inline bool are_near(const float *values, const float *expected, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (!(fabsf(values[index] - expected[index]) < 1e-4f)) {
            return false;
        }
    }
    return true;
}

static inline void set(float vector[3], float x, float y, float z) {
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
}

/* Without a GPU, it is on the CPU. */
static inline VphWorld *world_on(const VphGpu *gpu) {
    VphWorldDef def = vph_default_world_def();
    def.gpu = gpu;
    def.placement = VPH_PLACEMENT_CPU;
    VphWorld *world;
    OK(vph_create_world(&def, &world));
    return world;
}

static inline VphBodyId add_body(VphWorld *world, VphBodyKind kind, VphColliderDef collider, float x, float y) {
    VphBodyDef def = vph_default_body_def();
    def.kind = kind;
    set(def.position, x, y, 0);
    def.colliders = &collider;
    def.collider_count = 1;
    VphBodyId body;
    OK(vph_world_add_body(world, &def, &body));
    return body;
}

/* It is a metre across, and its centre is a metre up. */
static inline VphBodyId add_ball(VphWorld *world, float x) {
    return add_body(world, VPH_BODY_KIND_DYNAMIC, vph_default_collider_def(), x, 1);
}

/* Its top is at a height of zero. */
static inline VphBodyId add_ground(VphWorld *world) {
    VphColliderDef slab = vph_default_collider_def();
    slab.shape = VPH_SHAPE_CUBOID;
    set(slab.half_extents, 50, 0.5f, 50);
    return add_body(world, VPH_BODY_KIND_FIXED, slab, 0, -0.5f);
}

static inline VphColliderId collider_of(const VphWorld *world, VphBodyId body) {
    VphColliderId first;
    size_t count;
    OK(vph_body_get_colliders(world, body, &first, 1, &count));
    return first;
}

static inline VphBodyState state_of(const VphWorld *world, VphBodyId body) {
    VphBodyState state;
    OK(vph_body_get_state(world, body, &state));
    return state;
}

static inline uint64_t hash_of(VphWorld *world) {
    uint64_t hash;
    OK(vph_world_hash_state(world, &hash));
    return hash;
}

/* Gives each test an empty world on the CPU. */
static inline int run_tests(void (*const tests[])(VphWorld *), size_t count) {
    for (size_t index = 0; index < count; index++) {
        VphWorld *world = world_on(NULL);
        tests[index](world);
        OK(vph_destroy_world(world));
    }
    puts("passed");
    return 0;
}

#define RUN_TESTS(...) \
    int main(void) { \
        static void (*const tests[])(VphWorld *) = {__VA_ARGS__}; \
        return run_tests(tests, sizeof tests / sizeof *tests); \
    }
