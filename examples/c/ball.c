/* The README's program in C: a ball falls on the ground. */

#include <stdio.h>
#include <stdlib.h>
#include <vulkan_physics.h>

static void check(VphResult result) {
    if (result != VPH_OK) {
        fprintf(stderr, "%s\n", vph_last_error_text());
        exit(1);
    }
}

int main(void) {
    /* On a hardware GPU if there is one, else on the CPU. */
    VphWorldDef world_def = vph_default_world_def();
    VphWorld *world;
    check(vph_create_world(&world_def, &world));

    VphColliderDef slab = vph_default_collider_def();
    slab.shape = VPH_SHAPE_CUBOID;
    slab.half_extents[0] = slab.half_extents[2] = 50.0f;
    slab.half_extents[1] = 0.5f;
    VphBodyDef def = vph_default_body_def();
    def.kind = VPH_BODY_KIND_FIXED;
    def.position[1] = -0.5f;
    def.colliders = &slab;
    def.collider_count = 1;
    VphBodyId ground, ball;
    check(vph_world_add_body(world, &def, &ground));

    VphColliderDef sphere = vph_default_collider_def();
    sphere.radius = 0.5f;
    def.kind = VPH_BODY_KIND_DYNAMIC;
    def.position[1] = 5.0f;
    def.colliders = &sphere;
    check(vph_world_add_body(world, &def, &ball));

    check(vph_world_step(world, 1.0f / 60.0f, 120));
    VphBodyState state;
    uint64_t hash;
    check(vph_body_get_state(world, ball, &state));
    check(vph_world_hash_state(world, &hash));
    printf("The ball rests at %.2f m.\n", state.position[1]);
    printf("The hash of the world: %016llx\n", (unsigned long long)hash);
    check(vph_destroy_world(world));
    return state.position[1] > 0.49f && state.position[1] < 0.51f ? 0 : 1;
}
