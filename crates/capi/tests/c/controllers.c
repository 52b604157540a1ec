/* Characters and vehicles. */

#include "check.h"

static void character_walks_crouches_and_jumps(VphWorld *world) {
    const VphBodyId ground = add_ground(world);
    const VphCharacterDef def = vph_default_character_def();
    VphCharacterId id, listed;
    VphCharacterState state;
    OK(vph_world_add_character(world, &def, &id));
    OK(vph_character_teleport(world, id, (float[]){5, 0.9f, 0}));
    OK(vph_character_set_walk_velocity(world, id, X));
    OK(vph_character_set_height(world, id, 1.2f));
    OK(vph_world_step(world, DT, 60));
    OK(vph_character_get_state(world, id, &state));
    NEAR(state.position[0], 6, 0.05), NEAR(state.height, 1.2, 1e-5), NEAR(state.velocity[0], 1, 1e-3);
    SAME(state.walk_velocity, X), SAME(state.ground.normal, Y);
    CHECK(state.is_grounded && state.ground.body.bits == ground.bits);
    CHECK(state.collider.bits == collider_of(world, state.body).bits);
    FAILS(ON_CHARACTER, vph_body_set_kind(world, state.body, VPH_BODY_KIND_FIXED));

    OK(vph_character_jump(world, id, 4));
    OK(vph_world_step(world, DT, 10));
    OK(vph_character_get_state(world, id, &state));
    CHECK(!state.is_grounded && state.ground.body.bits == 0);
    size_t count;
    OK(vph_world_get_characters(world, &listed, 1, &count));
    CHECK(count == 1 && listed.bits == id.bits);
    OK(vph_world_remove_character(world, id));
    FAILS(STALE_CHARACTER, vph_character_get_state(world, id, &state));
}

static void car_drives_and_stops(VphWorld *world) {
    const VphBodyId ground = add_ground(world);
    VphColliderDef shell = vph_default_collider_def();
    shell.shape = VPH_SHAPE_CUBOID, set(shell.half_extents, 2, 0.125f, 0.5f);
    VphWheelDef wheels[4];
    for (int index = 0; index < 4; index++) {
        wheels[index] = vph_default_wheel_def(), wheels[index].driven = true;
        set(wheels[index].anchor, index < 2 ? 1.5f : -1.5f, 0, index % 2 ? 0.8f : -0.8f);
    }
    VphVehicleDef def = vph_default_vehicle_def();
    def.chassis = add_body(world, VPH_BODY_KIND_DYNAMIC, shell, 0, 0.5f), def.wheels = wheels, def.wheel_count = 4;
    VphVehicleId car, listed;
    VphBodyId chassis;
    OK(vph_world_add_vehicle(world, &def, &car));
    OK(vph_vehicle_get_chassis(world, car, &chassis));
    CHECK(chassis.bits == def.chassis.bits);
    OK(vph_vehicle_set_controls(world, car, 150, 0, 0));
    OK(vph_world_step(world, DT, 120));

    VphWheelState states[4];
    size_t count;
    OK(vph_vehicle_get_wheels(world, car, states, 4, &count));
    const float speed = state_of(world, chassis).linear_velocity[0];
    CHECK(count == 4 && speed > 3 && states[3].ground.body.bits == ground.bits);
    NEAR(states[0].load + states[1].load + states[2].load + states[3].load, 1000 * 9.81, 100);
    NEAR(states[0].spin * 0.3, speed, 0.2), NEAR(states[0].position[1], 0.3, 0.01);
    for (size_t wheel = 0; wheel < 4; wheel++) {
        OK(vph_vehicle_set_wheel_controls(world, car, wheel, 0, 0, 0));
    }
    FAILS(NO_SUCH_PART, vph_vehicle_set_wheel_controls(world, car, 4, 0, 0, 0));
    OK(vph_vehicle_set_handbrake(world, car, 2000));
    OK(vph_world_step(world, DT, 180));
    NEAR(state_of(world, chassis).linear_velocity[0], 0, 0.05);

    OK(vph_world_get_vehicles(world, &listed, 1, &count));
    CHECK(count == 1 && listed.bits == car.bits);
    OK(vph_world_remove_vehicle(world, car));
    FAILS(STALE_VEHICLE, vph_vehicle_get_chassis(world, car, &chassis));
}

RUN_TESTS(character_walks_crouches_and_jumps, car_drives_and_stops)
