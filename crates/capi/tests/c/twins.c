/* Builds what twins.rs does, with every field of every definition, and prints the hashes. */

#include "check.h"

static void bodies(VphWorld *world) {
    VphGeometry *hull, *cone, *field, *mesh;
    const float heights[] = {0, 0.1f, 0.2f, 0.3f, 0.4f, 0.5f};
    OK(vph_create_convex_hull(CORNERS, 4, &hull));
    OK(vph_create_cone(0.3f, 0.2f, &cone));
    OK(vph_create_heightfield(3, 2, heights, 20, 30, false, &field));
    OK(vph_create_mesh(CORNERS, 4, FACES, 4, true, &mesh));
    VphColliderDef parts[8];
    for (int index = 0; index < 8; index++) {
        parts[index] = vph_default_collider_def();
    }
    VphColliderDef *rich = &parts[0];
    rich->shape = VPH_SHAPE_CAPSULE, rich->half_height = 0.2f, rich->radius = 0.3f;
    set(rich->offset, 0.1f, 0.2f, 0.3f), COPY(rich->rotation, TURN);
    rich->density = 700, rich->friction = 0.7f, rich->restitution = 0.2f, rich->rolling_resistance = 0.02f;
    rich->friction_combine = VPH_COMBINE_MIN, rich->restitution_combine = VPH_COMBINE_MULTIPLY;
    COPY(rich->surface_velocity, X), COPY(rich->one_way, Y);
    rich->impact_events = 3, rich->memberships = 5, rich->filter = 7, rich->draw_key = 9, rich->events = true;
    parts[1].shape = VPH_SHAPE_CYLINDER, parts[1].half_height = 0.4f, parts[1].radius = 0.1f;
    parts[2].geometry = hull, parts[2].scale[1] = 2;
    parts[3].geometry = cone;
    parts[4].radius = 2, parts[4].sensor = true;
    parts[5].geometry = field;
    parts[6].geometry = mesh;
    parts[7].shape = VPH_SHAPE_CUBOID, parts[7].water_density = 900, parts[7].water_drag = 2;

    VphBodyDef def = vph_default_body_def();
    set(def.position, 1, 2, 3), COPY(def.rotation, TILT), COPY(def.linear_velocity, X), COPY(def.angular_velocity, Z);
    def.colliders = parts, def.collider_count = 5;
    def.mass = 12, set(def.center_of_mass, 0, 0.1f, 0), set(def.inertia, 2, 3, 4), COPY(def.inertia_frame, TURN);
    def.constant_force[1] = 5, def.constant_torque[2] = 2;
    def.linear_damping = 0.1f, def.angular_damping = 0.3f, def.gravity_scale = 0.8f;
    def.locked_axes = VPH_AXES_TRANSLATION_Z | VPH_AXES_ROTATION_X, def.user_data = 77;
    VphBodyId ids[2];
    OK(vph_world_add_body(world, &def, ids));
    VphBodyDef others[2] = {vph_default_body_def(), vph_default_body_def()};
    others[0].kind = VPH_BODY_KIND_FIXED, others[0].colliders = parts + 5, others[0].collider_count = 3;
    others[1].kind = VPH_BODY_KIND_KINEMATIC, others[1].enabled = false;
    OK(vph_world_add_bodies(world, others, 2, ids));
    CHECK((uint32_t)ids[0].bits == 1 && (uint32_t)ids[1].bits == 2);
    VphGeometry *all[] = {hull, cone, field, mesh};
    for (int index = 0; index < 4; index++) {
        OK(vph_destroy_geometry(all[index]));
    }
}

static void joints(VphWorld *world) {
    VphJointDef base = vph_default_joint_def(), defs[11];
    base.a = add_ball(world, 0);
    base.b = add_ball(world, 2);
    set(base.anchor, 0.5f, 1, 0), set(base.anchor_b, 1.5f, 1, 0), COPY(base.axis, Y), COPY(base.axis_b, Z);
    base.ratio = 2, set(base.pulleys[0], 0, 5, 0), set(base.pulleys[1], 2, 6, 0);
    const VphJointKind kinds[11] = {VPH_JOINT_KIND_BALL, VPH_JOINT_KIND_BALL, VPH_JOINT_KIND_HINGE,
        VPH_JOINT_KIND_SLIDER, VPH_JOINT_KIND_HINGE, VPH_JOINT_KIND_FIXED, VPH_JOINT_KIND_DISTANCE,
        VPH_JOINT_KIND_SIX_AXIS, VPH_JOINT_KIND_GEAR, VPH_JOINT_KIND_RACK, VPH_JOINT_KIND_PULLEY};
    for (int index = 0; index < 11; index++) {
        defs[index] = base, defs[index].kind = kinds[index];
    }
    COPY(defs[0].axis, ZERO);
    VphJointDef *ball = &defs[1], *hinge = &defs[2];
    ball->cone_limit = 0.5f, ball->twist_limits[0] = -0.2f, ball->twist_limits[1] = 0.3f;
    COPY(ball->drive_target, TILT), ball->drive_hertz = 2, ball->drive_damping_ratio = 0.7f;
    ball->drive_max_torque = 40;
    hinge->limits[0] = -0.4f, hinge->limits[1] = 0.6f, hinge->motor_speed = 1, hinge->motor_max_effort = 20;
    hinge->rest = 0.1f, hinge->spring_hertz = 3, hinge->spring_damping_ratio = 0.4f;
    defs[3].break_force = 1e7f, defs[3].break_torque = 2e7f, defs[3].collide_connected = true;
    const VphJointFrames frames = {{1, 0, 0}, {0, 0.6f, 0, 0.8f}, {-1, 0, 0}, {0.28f, 0, 0, 0.96f}};
    defs[4].local_frames = &frames, COPY(defs[4].anchor, ZERO), COPY(defs[4].axis, ZERO);

    VphAxisDef axis = vph_default_axis_def(), axes[5];
    axes[4] = axis, axes[4].axes = VPH_AXES_ROTATION_Z, axes[4].mode = VPH_AXIS_MODE_DRIVE;
    axis.min = -0.1f, axis.max = 0.2f, axis.position = 0.3f, axis.speed = 0.4f, axis.max_effort = 50;
    axis.stiffness = 30, axis.damping = 2;
    axes[0] = axes[1] = axes[2] = axes[3] = axis;
    axes[0].axes = VPH_AXES_ROTATION_X;
    axes[1].axes = VPH_AXES_TRANSLATION_X, axes[1].mode = VPH_AXIS_MODE_RANGE;
    axes[2].axes = VPH_AXES_TRANSLATION_Y, axes[2].mode = VPH_AXIS_MODE_SOFT_RANGE;
    axes[2].spring_kind = VPH_SPRING_KIND_FORCE;
    axes[3].axes = VPH_AXES_ROTATION_Y, axes[3].mode = VPH_AXIS_MODE_DRIVE;
    axes[3].spring_kind = VPH_SPRING_KIND_ACCELERATION;
    defs[7].axes = axes, defs[7].axis_count = 5, COPY(defs[7].axis, ZERO);
    for (int index = 0; index < 11; index++) {
        VphJointId joint;
        OK(vph_world_add_joint(world, &defs[index], &joint));
    }
}

static void controllers(VphWorld *world) {
    VphCharacterDef def = vph_default_character_def();
    VphCharacterId character;
    OK(vph_world_add_character(world, &def, &character));
    def.half_height = 0.5f, def.radius = 0.2f, def.position[0] = 5, COPY(def.rotation, TURN);
    def.step_height = 0.25f, def.max_slope = 0.6f, def.mass = 60, def.strength = 300;
    def.memberships = 3, def.filter = 6, def.events = true, def.user_data = 8;
    OK(vph_world_add_character(world, &def, &character));

    VphWheelDef wheels[2] = {vph_default_wheel_def(), vph_default_wheel_def()}, *wheel = &wheels[1];
    wheel->anchor[0] = 1, wheel->radius = 0.4f, wheel->width = 0.2f;
    wheel->suspension_length = 0.35f, wheel->suspension_hertz = 2, wheel->suspension_damping_ratio = 0.6f;
    wheel->friction = 1.2f, wheel->mass = 9, wheel->rolling_resistance = 0.02f;
    wheel->steers = wheel->driven = true, wheel->handbrake = VPH_HANDBRAKE_YES;
    const VphAntiRollBar bar = {{0, 1}, 0.5f};
    VphVehicleDef car = vph_default_vehicle_def();
    car.chassis = add_ball(world, 10), car.wheels = wheels, car.wheel_count = 2;
    car.anti_roll_bars = &bar, car.anti_roll_bar_count = 1, car.memberships = 3, car.filter = 6, car.top_speed = 30;
    VphVehicleId vehicle;
    OK(vph_world_add_vehicle(world, &car, &vehicle));
}

static void particles(VphWorld *world) {
    VphParticleDef plain = vph_default_particle_def(), particle = plain;
    COPY(particle.position, Y), COPY(particle.velocity, X), COPY(particle.rotation, TURN);
    particle.mass = 0.2f, particle.radius = 0.05f, particle.lifetime = 3, COPY(particle.angular_velocity, Z);
    VphEmitterDef emitters[2] = {vph_default_emitter_def(), vph_default_emitter_def()}, *rich = &emitters[0];
    rich->particle = &particle, rich->per_second = 200, rich->burst = 3, rich->sphere_radius = 0.4f;
    rich->cone_half_angle = 0.5f, rich->speed_range[0] = 1, rich->speed_range[1] = 2;
    rich->radius_range[0] = 0.01f, rich->radius_range[1] = 0.02f;
    rich->lifetime_range[0] = 4, rich->lifetime_range[1] = 5, rich->seed = 6, rich->body = add_ball(world, 10);
    emitters[1].particle = &plain, emitters[1].per_second = 100, set(emitters[1].half_extents, 1, 2, 3);
    VphFieldDef fields[4];
    for (uint32_t kind = VPH_FIELD_KIND_POINT; kind <= VPH_FIELD_KIND_TURBULENCE; kind++) {
        fields[kind] = vph_default_field_def(), fields[kind].kind = kind;
        COPY(fields[kind].center, X), COPY(fields[kind].vector, Z);
        fields[kind].strength = 2, fields[kind].eddy_size = 3;
    }
    fields[0].softening = 0.2f;

    VphParticleSystemDef defs[7];
    for (int index = 0; index < 7; index++) {
        defs[index] = vph_default_particle_system_def(), defs[index].capacity = 64;
    }
    VphParticleSystemDef *flakes = &defs[0], *stars = &defs[3], *oil = &defs[5], *sand = &defs[6];
    flakes->damping = 0.1f, flakes->gravity_scale = 0.5f, flakes->bounds_restitution = 0.3f;
    set(flakes->bounds_min, -20, -20, -20), set(flakes->bounds_max, 30, 30, 30);
    flakes->fields = fields, flakes->field_count = 4, flakes->emitters = emitters, flakes->emitter_count = 2;
    flakes->collide_with_bodies = flakes->die_on_impact = true;
    flakes->restitution = 0.4f, flakes->friction = 0.6f, flakes->flake_air_density = 1.2f;
    defs[1] = vph_default_particle_system_def();
    defs[2].heat_lift = 2, defs[2].heat_cooling = 0.5f, defs[2].growth = 0.1f;
    stars->gravitation = 0.5f, stars->gravitation_softening = 0.3f, stars->gravitation_opening_angle = 0.6f;
    stars->gravitation_with_bodies = true;
    defs[4].matter = oil->matter = VPH_MATTER_LIQUID;
    oil->spacing = 0.2f, oil->density = 800, oil->viscosity = 2, oil->surface_tension = 3;
    sand->matter = VPH_MATTER_GRAINS, sand->spacing = 0.2f, sand->density = 2000, sand->angle_of_repose = 0.4f;
    for (int index = 0; index < 7; index++) {
        VphParticleSystemId system;
        OK(vph_world_add_particle_system(world, &defs[index], &system));
        if (index == 0) {
            OK(vph_particles_spawn(world, system, &particle, 1));
        }
    }
}

static void soft_bodies(VphWorld *world) {
    const VphBodyId body = add_ball(world, 10);
    const uint32_t tetrahedron[4] = {0, 1, 2, 3}, pin = 0;
    const VphAttachment attachments[2] = {{1, body}, {2, body}};
    VphSoftMesh *meshes[6];
    OK(vph_create_cloth(CORNERS, 4, FACES, 4, &meshes[0]));
    OK(vph_create_cloth_grid(Y, X, Z, 2, 3, &meshes[1]));
    OK(vph_create_rope(CORNERS, 4, &meshes[2]));
    OK(vph_create_strands(CORNERS, 4, 4, &meshes[3]));
    OK(vph_create_solid(CORNERS, 4, tetrahedron, 1, &meshes[4]));
    OK(vph_create_solid_from_mesh(CORNERS, 4, FACES, 4, 0.5f, &meshes[5]));
    for (int index = 0; index < 6; index++) {
        VphSoftBodyDef def = vph_default_soft_body_def();
        def.mesh = meshes[index];
        if (index == 0) {
            def.offset[0] = 5, COPY(def.linear_velocity, X), COPY(def.angular_velocity, Z), COPY(def.wind, Z);
            def.density = 0.5f, def.stretch = 900, def.shear = 400, def.bend = 0.01f, def.pressure = 20;
            def.thickness = 0.02f, def.friction = 0.3f, def.damping = 0.1f, def.memberships = 3, def.filter = 6;
            def.self_collision = true, def.user_data = 8;
            def.pins = &pin, def.pin_count = 1, def.attachments = attachments, def.attachment_count = 2;
        } else if (index == 4) {
            def.young_modulus = 5000, def.poisson_ratio = 0.3f;
        }
        VphSoftBodyId soft_body;
        OK(vph_world_add_soft_body(world, &def, &soft_body));
        OK(vph_destroy_soft_mesh(meshes[index]));
    }
}

int main(void) {
    void (*const builds[])(VphWorld *) = {bodies, joints, controllers, particles, soft_bodies};
    for (int index = 0; index < 5; index++) {
        VphWorldDef def = vph_default_world_def();
        def.placement = VPH_PLACEMENT_CPU;
        if (index == 0) {
            set(def.gravity, 1, -5, 0), def.substeps = 3, def.fine_steps = 2, def.sleeping = def.continuous = false;
            def.max_pairs = 999, def.bounce_threshold = 0.7f, def.max_simd_width = VPH_SIMD_WIDTH_FOUR;
        }
        VphWorld *world;
        OK(vph_create_world(&def, &world));
        builds[index](world);
        printf("%016llx ", (unsigned long long)hash_of(world));
        OK(vph_world_step(world, DT, 5));
        printf("%016llx\n", (unsigned long long)hash_of(world));
        OK(vph_destroy_world(world));
    }
}
