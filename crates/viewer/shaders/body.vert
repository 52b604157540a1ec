#include "scene.glsl"

layout(location = 0) in vec3 vertex;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 on_shape;
layout(location = 2) flat out vec4 rotation;
layout(location = 3) flat out vec3 dimensions;
// The colour, and in `w` 1 for a fixed body and -1 for water.
layout(location = 4) flat out vec4 paint;

// Scenes put a body's starting height in its user data.
vec3 paint_of(PhysicsBody body, uint slot) {
    return ramp(float(body.user_data_low & 0xFFFFu) / 65535.0) * (0.75 + 0.25 * speckle(slot));
}

void main() {
    PhysicsInstance instance;
    bool is_drawn = find_instance(gl_InstanceIndex, instance);
    PhysicsBody body = physics_bodies[instance.body];
    vec4 turn = physics_rotation(body, blend);
    vec4 local = instance.rotation;
    position = physics_world_position(instance, blend, vertex);
    on_shape = vertex;
    rotation = vec4(
        turn.w * local.xyz + local.w * turn.xyz + cross(turn.xyz, local.xyz),
        turn.w * local.w - dot(turn.xyz, local.xyz));
    dimensions = instance.dimensions;

    bool is_fixed = body.kind == PHYSICS_FIXED;
    paint = is_fixed ? vec4(0.52, 0.52, 0.52, 1.0) : vec4(paint_of(body, instance.body), 0.0);
    paint.rgb *= shape == WHEELS ? 0.1 : 1.0;
    uint flags = physics_flags(instance);
    if ((flags & PHYSICS_WATER) != 0u) {
        paint = vec4(0.1, 0.4, 0.9, -1.0);
    }
    bool is_unseen = (flags & PHYSICS_DISABLED) != 0u || (flags & (PHYSICS_SENSOR | PHYSICS_WATER)) == PHYSICS_SENSOR;
    bool is_wall = is_fixed && instance.dimensions.y > 5.0;
    bool blocks_the_view = is_wall && dot(body.position.xz, eye.xz - body.position.xz) > 0.0;
    bool is_hidden = is_unseen || blocks_the_view || !is_drawn;
    gl_Position = is_hidden ? vec4(2.0, 2.0, 2.0, 1.0) : projection * vec4(position, 1.0);
}
