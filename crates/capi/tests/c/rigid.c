/* Bodies, colliders, queries and events. */

#include "check.h"

static void body_settings_read_back(VphWorld *world) {
    const VphBodyId ball = add_ball(world, 0);
    const float moments[3] = {2, 3, 4};
    OK(vph_body_set_mass(world, ball, 3));
    OK(vph_body_set_center_of_mass(world, ball, Z));
    OK(vph_body_set_inertia(world, ball, moments, TURN));
    OK(vph_body_set_constant_force(world, ball, X));
    OK(vph_body_set_constant_torque(world, ball, Y));
    OK(vph_body_set_linear_damping(world, ball, 0.1f));
    OK(vph_body_set_angular_damping(world, ball, 0.2f));
    OK(vph_body_set_gravity_scale(world, ball, 0.3f));
    OK(vph_body_set_locked_axes(world, ball, VPH_AXES_ROTATION | VPH_AXES_TRANSLATION_Y));
    OK(vph_body_set_user_data(world, ball, UINT64_MAX));
    OK(vph_body_set_kind(world, ball, VPH_BODY_KIND_KINEMATIC));
    OK(vph_body_set_enabled(world, ball, false));
    VphBodyInfo info;
    OK(vph_body_get_info(world, ball, &info));
    CHECK(info.mass == 3 && info.linear_damping == 0.1f && info.angular_damping == 0.2f && info.gravity_scale == 0.3f);
    SAME(info.center_of_mass, Z), SAME(info.inertia, moments), SAME(info.inertia_frame, TURN);
    SAME(info.constant_force, X), SAME(info.constant_torque, Y);
    CHECK(info.locked_axes == 0x3a && info.user_data == UINT64_MAX);
    CHECK(info.kind == VPH_BODY_KIND_KINEMATIC && !info.enabled);
    OK(vph_body_reset_mass(world, ball));
    OK(vph_body_get_info(world, ball, &info));
    NEAR(info.mass, 1000 * 3.14159265 / 6, 0.01);

    FAILS(OUT_OF_RANGE, vph_body_set_mass(world, ball, NAN));
    CHECK(strstr(vph_last_error_text(), "mass"));
    OK(vph_world_remove_body(world, ball));
    add_ball(world, 0);
    FAILS(STALE_BODY, vph_body_wake(world, ball));
}

/* With a mass and moments of 1, each impulse adds itself to a velocity. */
static VphBodyId add_unit_body(VphWorld *world) {
    VphBodyDef def = vph_default_body_def();
    def.mass = 1, set(def.inertia, 1, 1, 1), def.gravity_scale = 0;
    VphBodyId body;
    OK(vph_world_add_body(world, &def, &body));
    return body;
}

static void pushes_move_bodies(VphWorld *world) {
    VphBodyId bodies[9];
    for (int index = 0; index < 9; index++) {
        bodies[index] = add_unit_body(world);
    }
    const float strong[3] = {0, 1000, 0};
    OK(vph_body_apply_impulse(world, bodies[0], Y));
    OK(vph_body_apply_angular_impulse(world, bodies[0], Z));
    OK(vph_body_apply_impulse_at(world, bodies[1], Y, X));
    OK(vph_body_apply_impulse_at_local(world, bodies[2], Y, X));
    OK(vph_body_apply_force(world, bodies[3], strong));
    OK(vph_body_apply_torque(world, bodies[3], (float[]){0, 0, 1000}));
    OK(vph_body_apply_force_at(world, bodies[4], strong, X));
    OK(vph_body_set_linear_velocity(world, bodies[5], Y));
    OK(vph_body_set_angular_velocity(world, bodies[5], Z));
    OK(vph_body_set_linear_velocity_along(world, bodies[6], VPH_AXES_TRANSLATION_Y, (float[]){5, 1, 5}));
    OK(vph_world_edit_bodies(world, &bodies[6], 1, VPH_BULK_EDIT_ANGULAR_VELOCITIES, Z));
    OK(vph_world_edit_bodies(world, &bodies[7], 2, VPH_BULK_EDIT_IMPULSES, (float[]){0, 1, 0, 0, 1, 0}));
    OK(vph_world_edit_bodies(world, &bodies[7], 2, VPH_BULK_EDIT_TORQUES, (float[]){0, 0, 1000, 0, 0, 1000}));
    OK(vph_world_step(world, 0.001f, 1));
    for (int index = 0; index < 9; index++) {
        const VphBodyState state = state_of(world, bodies[index]);
        SAME(state.linear_velocity, Y), SAME(state.angular_velocity, Z);
        CHECK(state.step == 1 && !state.is_sleeping && !state.is_set_aside);
    }

    OK(vph_body_set_position(world, bodies[0], X));
    OK(vph_body_set_rotation(world, bodies[0], TURN));
    OK(vph_world_edit_bodies(world, bodies + 1, 1, VPH_BULK_EDIT_ROTATIONS, TILT));
    OK(vph_world_apply_radial_impulse(world, (float[]){1.25f, 0, 0}, 0.5f, 2));
    const VphBodyState moved = state_of(world, bodies[0]), turned = state_of(world, bodies[1]);
    SAME(moved.position, X), SAME(moved.center_of_mass, X), SAME(moved.rotation, TURN), SAME(turned.rotation, TILT);
    NEAR(moved.linear_velocity[0], -1, 1e-5);
}

static void kinematic_bodies_reach_their_targets(VphWorld *world) {
    VphBodyId bodies[3];
    for (int index = 0; index < 3; index++) {
        bodies[index] = add_body(world, VPH_BODY_KIND_KINEMATIC, vph_default_collider_def(), 0, 0);
    }
    OK(vph_body_move_to(world, bodies[0], X, TILT));
    OK(vph_body_move_over(world, bodies[1], X, TILT, 0.1f));
    OK(vph_world_edit_bodies(world, &bodies[2], 1, VPH_BULK_EDIT_TARGETS, (float[]){1, 0, 0, 0.28f, 0, 0, 0.96f}));
    OK(vph_world_step(world, DT, 10));
    for (int index = 0; index < 3; index++) {
        const VphBodyState state = state_of(world, bodies[index]);
        SAME(state.position, X), SAME(state.rotation, TILT);
    }
    FAILS(WRONG_KIND, vph_body_move_to(world, add_ball(world, 9), X, TILT));

    /* A list writes no more than fits, and counts the rest. */
    VphBodyId two[2];
    size_t count;
    OK(vph_world_get_bodies(world, two, 2, &count));
    CHECK(count == 4 && two[1].bits == bodies[1].bits);
    OK(vph_world_get_bodies(world, NULL, 0, &count));
    CHECK(count == 4);
}

static void collider_settings_read_back(VphWorld *world) {
    const VphBodyId body = add_ground(world);
    VphColliderDef def = vph_default_collider_def();
    VphColliderId id;
    VphColliderInfo info;
    OK(vph_body_add_collider(world, body, &def, &id));
    OK(vph_collider_set_offset(world, id, X));
    OK(vph_collider_set_rotation(world, id, TURN));
    OK(vph_collider_set_density(world, id, 5));
    OK(vph_collider_set_friction(world, id, 0.1f));
    OK(vph_collider_set_restitution(world, id, 0.2f));
    OK(vph_collider_set_friction_combine(world, id, VPH_COMBINE_MAX));
    OK(vph_collider_set_restitution_combine(world, id, VPH_COMBINE_AVERAGE));
    OK(vph_collider_set_rolling_resistance(world, id, 0.3f));
    OK(vph_collider_set_surface_velocity(world, id, Z));
    OK(vph_collider_set_one_way(world, id, Y));
    OK(vph_collider_set_water(world, id, 800, 2));
    OK(vph_collider_set_impact_events(world, id, 4));
    OK(vph_collider_set_groups(world, id, 5, 6));
    OK(vph_collider_set_events(world, id, true));
    OK(vph_collider_set_draw_key(world, id, 7));
    OK(vph_collider_get_info(world, id, &info));
    CHECK(info.body.bits == body.bits && info.shape == VPH_SHAPE_SPHERE && info.geometry_id == VPH_NONE);
    SAME(info.offset, X), SAME(info.rotation, TURN), SAME(info.surface_velocity, Z), SAME(info.one_way, Y);
    CHECK(info.density == 5 && info.friction == 0.1f && info.restitution == 0.2f && info.rolling_resistance == 0.3f);
    CHECK(info.friction_combine == VPH_COMBINE_MAX && info.restitution_combine == VPH_COMBINE_AVERAGE);
    CHECK(info.water_density == 800 && info.water_drag == 2 && info.sensor && info.impact_events == 4);
    CHECK(info.memberships == 5 && info.filter == 6 && info.events && info.draw_key == 7);
    FAILS(COUNT_OUT_OF_RANGE, vph_collider_set_draw_key(world, id, 65536));

    VphGeometry *mesh;
    FAILS(BAD_GEOMETRY, vph_create_convex_hull(CORNERS, 3, &mesh));
    OK(vph_create_mesh(CORNERS, 4, FACES, 4, false, &mesh));
    def.geometry = mesh;
    OK(vph_collider_clear_water(world, id));
    OK(vph_collider_set_sensor(world, id, false));
    OK(vph_collider_set_one_way(world, id, NULL));
    OK(vph_collider_set_impact_events(world, id, VPH_UNSET));
    OK(vph_collider_set_friction_combine(world, id, VPH_COMBINE_NONE));
    OK(vph_collider_set_draw_key(world, id, VPH_NONE));
    OK(vph_collider_set_shape(world, id, &def));
    VphTriangle given[4], kept[4];
    size_t counts[2];
    OK(vph_geometry_get_triangles(mesh, given, 4, &counts[0]));
    OK(vph_destroy_geometry(mesh));
    OK(vph_collider_get_triangles(world, id, kept, 4, &counts[1]));
    CHECK(counts[0] == 4 && counts[1] == 4 && memcmp(given, kept, sizeof given) == 0);
    OK(vph_collider_set_scale(world, id, (float[]){1, 2, 3}));
    OK(vph_collider_set_two_sided(world, id, true));
    OK(vph_body_set_groups(world, body, 8, 9));
    OK(vph_collider_get_info(world, id, &info));
    CHECK(info.shape == VPH_SHAPE_MESH && info.geometry_id != VPH_NONE && info.two_sided && info.scale[2] == 3);
    CHECK(info.water_density == VPH_UNSET && info.one_way[0] == VPH_UNSET && info.impact_events == VPH_UNSET);
    CHECK(!info.sensor && info.friction_combine == VPH_COMBINE_NONE && info.draw_key == VPH_NONE && info.filter == 9);
    OK(vph_world_remove_collider(world, id));
    FAILS(STALE_COLLIDER, vph_collider_get_info(world, id, &info));
}

static void queries_find_what_is_there(VphWorld *world) {
    const VphBodyId ground = add_ground(world), ball = add_ball(world, 0);
    VphQueryFilter filter = vph_default_query_filter();
    filter.exclude = ball;
    VphRay rays[3] = {vph_default_ray(), vph_default_ray(), vph_default_ray()};
    rays[0].origin[1] = rays[1].origin[1] = rays[2].origin[1] = 5;
    rays[1].filter = &filter, rays[2].max_distance = 1;
    VphHit hit, hits[3];
    OK(vph_world_cast_ray(world, rays, &hit));
    CHECK(hit.body.bits == ball.bits && hit.collider.bits == collider_of(world, ball).bits && hit.triangle == VPH_NONE);
    NEAR(hit.distance, 3.5, 1e-5), NEAR(hit.point[1], 1.5, 1e-5), NEAR(hit.local_point[1], 0.5, 1e-5);
    SAME(hit.normal, Y);
    OK(vph_world_cast_rays(world, rays, 3, hits));
    CHECK(hits[0].body.bits == ball.bits && hits[1].body.bits == ground.bits && hits[2].body.bits == 0);

    const VphColliderDef sphere = vph_default_collider_def();
    OK(vph_world_cast_shape(world, &sphere, UPRIGHT, rays, &hit));
    NEAR(hit.distance, 3, 1e-3);
    OK(vph_world_find_nearest(world, rays[0].origin, INFINITY, &filter, &hit));
    NEAR(hit.distance, 5, 1e-4);
    VphOverlap overlaps[2];
    size_t count;
    OK(vph_world_get_overlaps(world, &sphere, (float[]){0, 0.25f, 0}, UPRIGHT, NULL, overlaps, 2, &count));
    CHECK(count == 2 && overlaps[0].body.bits == ground.bits && overlaps[1].body.bits == ball.bits);
}

static void a_fall_gives_events_and_a_contact(VphWorld *world) {
    const VphBodyId ground = add_ground(world);
    VphColliderDef def = vph_default_collider_def();
    def.events = true, def.impact_events = 100;
    const VphBodyId ball = add_body(world, VPH_BODY_KIND_DYNAMIC, def, 0, 5);
    def = vph_default_collider_def(), def.sensor = true;
    const VphBodyId sensor = add_body(world, VPH_BODY_KIND_FIXED, def, 0, 3);
    OK(vph_world_step(world, DT, 120));
    VphEvents drained;
    OK(vph_world_drain_events(world, &drained));
    const VphEvent *events = drained.events;
    CHECK(drained.count == 4 && events[0].kind == VPH_EVENT_KIND_SENSOR_ENTERED && events[0].a.bits == sensor.bits);
    CHECK(events[1].kind == VPH_EVENT_KIND_SENSOR_EXITED && events[1].b.bits == ball.bits);
    CHECK(events[2].kind == VPH_EVENT_KIND_CONTACT_BEGAN && events[2].step > events[1].step);
    CHECK(events[3].kind == VPH_EVENT_KIND_IMPACT && events[3].collider_a.bits == collider_of(world, ground).bits);
    SAME(events[3].normal, Y), NEAR(events[3].speed, sqrt(2 * 9.81 * 4.5), 0.2);

    VphContact contact;
    size_t count;
    OK(vph_world_get_contacts(world, &contact, 1, &count));
    CHECK(count == 1 && contact.a.bits == ground.bits && contact.b.bits == ball.bits);
    NEAR(contact.impulse, 523.6 * 9.81 / 60, 1);
    CHECK(state_of(world, ball).is_sleeping);
    OK(vph_body_wake(world, ball));
    CHECK(!state_of(world, ball).is_sleeping);
    OK(vph_world_remove_body(world, ball));
    OK(vph_world_step(world, DT, 1));
    OK(vph_world_drain_events(world, &drained));
    CHECK(drained.count == 1 && drained.events[0].kind == VPH_EVENT_KIND_CONTACT_ENDED);
}

RUN_TESTS(body_settings_read_back, pushes_move_bodies, kinematic_bodies_reach_their_targets,
    collider_settings_read_back, queries_find_what_is_there, a_fall_gives_events_and_a_contact)
