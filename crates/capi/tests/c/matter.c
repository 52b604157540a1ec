/* Particles and soft bodies. */

#include "check.h"

static void emitter_and_field_can_be_replaced(VphWorld *world) {
    VphParticleDef particle = vph_default_particle_def();
    VphEmitterDef emitter = vph_default_emitter_def();
    VphFieldDef field = vph_default_field_def();
    VphParticleSystemDef def = vph_default_particle_system_def();
    emitter.particle = &particle, def.gravity_scale = 0;
    def.emitters = &emitter, def.emitter_count = 1, def.fields = &field, def.field_count = 1;
    VphParticleSystemId system, listed;
    OK(vph_world_add_particle_system(world, &def, &system));
    emitter.burst = 3, field.kind = VPH_FIELD_KIND_WIND, field.strength = 100, COPY(field.vector, Z);
    OK(vph_particles_set_emitter(world, system, 0, &emitter));
    OK(vph_particles_set_field(world, system, 0, &field));
    FAILS(NO_SUCH_PART, vph_particles_set_field(world, system, 1, &field));
    OK(vph_world_step(world, DT, 30));

    VphParticleState states[3];
    VphParticleStats stats;
    size_t count;
    OK(vph_particles_read(world, system, states, 3, &count));
    CHECK(count == 3 && states[2].slot == 2 && states[2].mass == 1 && states[2].radius == 0.1f);
    SAME(states[2].velocity, Z), CHECK(isinf(states[2].life_left));
    OK(vph_particles_get_stats(world, system, &stats));
    CHECK(stats.alive == 3), NEAR(stats.max_speed, 1, 1e-3), NEAR(stats.kinetic_energy, 1.5, 1e-2);
    OK(vph_world_get_particle_systems(world, &listed, 1, &count));
    CHECK(count == 1 && listed.bits == system.bits);
    OK(vph_world_remove_particle_system(world, system));
    FAILS(STALE_PARTICLE_SYSTEM, vph_particles_get_stats(world, system, &stats));
}

static void liquid_is_filled_and_drained(VphWorld *world) {
    VphParticleSystemDef def = vph_default_particle_system_def();
    def.matter = VPH_MATTER_LIQUID;
    VphColliderDef cube = vph_default_collider_def();
    cube.shape = VPH_SHAPE_CUBOID;
    VphParticleSystemId water;
    size_t added, removed;
    OK(vph_world_add_particle_system(world, &def, &water));
    OK(vph_particles_fill(world, water, &cube, ZERO, &added));
    OK(vph_particles_drain(world, water, &cube, (float[]){0.5f, 0, 0}, &removed));
    CHECK(added == 1000 && removed == 500);
}

static VphSoftBodyId add_soft_body(VphWorld *world, VphSoftMesh *mesh) {
    VphSoftBodyDef def = vph_default_soft_body_def();
    def.mesh = mesh;
    VphSoftBodyId id;
    OK(vph_world_add_soft_body(world, &def, &id));
    OK(vph_destroy_soft_mesh(mesh));
    return id;
}

static void soft_settings_read_back(VphWorld *world) {
    VphSoftMesh *mesh;
    VphSoftBodyInfo info;
    OK(vph_create_cloth(CORNERS, 4, FACES, 4, &mesh));
    const VphSoftBodyId balloon = add_soft_body(world, mesh);
    OK(vph_soft_body_set_density(world, balloon, 1));
    OK(vph_soft_body_set_stretch(world, balloon, 3));
    OK(vph_soft_body_set_shear(world, balloon, 2));
    OK(vph_soft_body_set_bend(world, balloon, 4));
    OK(vph_soft_body_set_pressure(world, balloon, 5));
    OK(vph_soft_body_set_thickness(world, balloon, 0.06f));
    OK(vph_soft_body_set_friction(world, balloon, 0.7f));
    OK(vph_soft_body_set_damping(world, balloon, 0.8f));
    OK(vph_soft_body_set_wind(world, balloon, Z));
    OK(vph_soft_body_set_groups(world, balloon, 9, 10));
    OK(vph_soft_body_set_self_collision(world, balloon, true));
    OK(vph_soft_body_set_user_data(world, balloon, 11));
    OK(vph_soft_body_get_info(world, balloon, &info));
    CHECK(info.density == 1 && info.stretch == 3 && info.shear == 2 && info.bend == 4 && info.pressure == 5);
    CHECK(info.thickness == 0.06f && info.friction == 0.7f && info.damping == 0.8f && info.self_collision);
    CHECK(info.memberships == 9 && info.filter == 10 && info.user_data == 11 && info.vertex_count == 4);
    SAME(info.wind, Z), NEAR(info.volume, 1.0 / 6, 1e-4), NEAR(info.mass, 1.5 + sqrt(0.75), 1e-4);
    FAILS(WRONG_KIND, vph_soft_body_set_young_modulus(world, balloon, 1000));

    OK(vph_create_solid(CORNERS, 4, (uint32_t[]){0, 1, 2, 3}, 1, &mesh));
    const VphSoftBodyId jelly = add_soft_body(world, mesh);
    OK(vph_soft_body_set_young_modulus(world, jelly, 1000));
    OK(vph_soft_body_set_poisson_ratio(world, jelly, 0.25f));
    OK(vph_soft_body_get_info(world, jelly, &info));
    CHECK(info.young_modulus == 1000 && info.poisson_ratio == 0.25f && info.wind[0] == VPH_UNSET && !info.is_thread);
    OK(vph_world_remove_soft_body(world, balloon));
    VphSoftBodyId left;
    size_t count;
    OK(vph_world_get_soft_bodies(world, &left, 1, &count));
    CHECK(count == 1 && left.bits == jelly.bits);
}

static void cloth_is_moved_held_and_hit(VphWorld *world) {
    VphSoftMesh *mesh;
    OK(vph_create_cloth_grid(ZERO, X, Z, 1, 1, &mesh));
    const VphSoftBodyId cloth = add_soft_body(world, mesh);
    const uint32_t all[4] = {0, 1, 2, 3};
    VphSoftVertex vertices[4];
    uint32_t indices[6];
    size_t count;
    OK(vph_soft_body_rotate_about(world, cloth, ZERO, (float[]){0, 1, 0, 0}));
    OK(vph_soft_body_teleport(world, cloth, (float[]){1, 1, 1}));
    OK(vph_soft_body_apply_impulse(world, cloth, (float[]){0.3f, 0, 0}));
    OK(vph_soft_body_apply_vertex_impulses(world, cloth, all, 1, Y));
    OK(vph_soft_body_read_vertices(world, cloth, vertices, 4, &count));
    CHECK(count == 4 && vertices[0].velocity[1] > 0), SAME(vertices[3].position, Y), SAME(vertices[3].velocity, X);
    OK(vph_soft_body_read_indices(world, cloth, indices, 6, &count));
    CHECK(count == 6 && indices[5] < 4);
    VphRay ray = vph_default_ray();
    set(ray.origin, 0.1f, 3, 0.2f);
    VphSoftHit hit;
    OK(vph_world_cast_soft_ray(world, &ray, &hit));
    CHECK(hit.body.bits == cloth.bits && hit.vertex == 3), NEAR(hit.distance, 2, 1e-4);

    const VphBodyId ball = add_ball(world, 3);
    VphVertexHold holds[3];
    OK(vph_soft_body_pin(world, cloth, all, 3));
    OK(vph_soft_body_attach(world, cloth, all + 1, 1, ball));
    OK(vph_soft_body_release(world, cloth, all + 2, 1));
    for (uint32_t vertex = 0; vertex < 3; vertex++) {
        OK(vph_soft_body_get_hold(world, cloth, vertex, &holds[vertex]));
    }
    CHECK(holds[0].is_pinned && holds[1].body.bits == ball.bits && !holds[2].is_pinned && holds[2].body.bits == 0);
    const float target[3] = {1, 1.1f, 1};
    OK(vph_soft_body_move_pins(world, cloth, all, 1, target));
    OK(vph_world_step(world, DT, 1));
    OK(vph_soft_body_read_vertices(world, cloth, vertices, 1, &count));
    SAME(vertices[0].position, target);
}

RUN_TESTS(emitter_and_field_can_be_replaced, liquid_is_filled_and_drained, soft_settings_read_back,
    cloth_is_moved_held_and_hit)
