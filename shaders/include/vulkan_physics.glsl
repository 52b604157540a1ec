// The buffers of vulkan-physics, for a renderer's own shaders. This layout is stable.
//
// Define before including:
//   PHYSICS_SET     the set number at which the frame's descriptor set is bound; 0 by default
//   PHYSICS_FORCES  to declare `physics_forces`, in a shader that writes forces

#ifndef VULKAN_PHYSICS_GLSL
#define VULKAN_PHYSICS_GLSL

// A slot that holds no body.
const uint PHYSICS_EMPTY = 0u;
const uint PHYSICS_FIXED = 1u;
const uint PHYSICS_KINEMATIC = 2u;
const uint PHYSICS_DYNAMIC = 3u;

const uint PHYSICS_SPHERE = 1u;
const uint PHYSICS_CUBOID = 2u;
const uint PHYSICS_CAPSULE = 3u;
const uint PHYSICS_CYLINDER = 4u;
const uint PHYSICS_HULL = 5u;
const uint PHYSICS_MESH = 6u;

// One for each body slot; 96 bytes. Rotations are quaternions, (x, y, z, w).
struct PhysicsBody {
    vec3 position;
    uint kind;
    vec4 rotation;
    // The pose one step earlier. It equals the current one after a teleport.
    vec3 previous_position;
    // Tells apart the bodies that have held this slot: the high half of `BodyId::to_bits`.
    uint generation;
    vec4 previous_rotation;
    vec3 linear_velocity;
    uint user_data_low;
    vec3 angular_velocity;
    uint user_data_high;
};

// One for each collider slot; 64 bytes.
struct PhysicsInstance {
    // Its pose on its body.
    vec3 offset;
    uint body;
    vec4 rotation;
    // What scales the unit shape: a sphere's radius three times; a cuboid's half extents; a capsule's or
    // a cylinder's radius, half height and radius; a hull's or a mesh's scale.
    vec3 dimensions;
    // PHYSICS_EMPTY for a slot that holds no collider.
    uint shape;
    // The two halves of `ColliderId::to_bits`.
    uint slot;
    uint generation;
    // For a hull or a mesh, `ColliderRef::geometry_id`.
    uint geometry;
    uint reserved;
};

// One for each body slot; 32 bytes. In world space, at the centre of mass.
struct PhysicsForce {
    vec3 force;
    float reserved_0;
    vec3 torque;
    float reserved_1;
};

// The start of the lists' buffer; 256 bytes.
struct PhysicsLists {
    // Where each shape's list starts among the entries, and how long it is.
    uint starts[31];
    uint body_slots;
    uint counts[31];
    uint collider_slots;
};

// One for each living particle, in the order of their slots; 48 bytes.
struct PhysicsParticle {
    vec3 position;
    float radius;
    vec3 velocity;
    // From 0 at birth to 1 at the end of its lifetime; always 0 if that has no limit.
    float age;
    // See `physics_particle_rotation`.
    uvec2 packed_rotation;
    // Within its system. It stays the same for life, so it can seed a colour.
    uint slot;
    // See `physics_particle_heat`.
    uint reserved;
};

// One for each particle system slot; 32 bytes, which start with a VkDrawIndexedIndirectCommand.
struct PhysicsParticleSystem {
    uint index_count;
    uint alive;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
    uint first_particle;
    // The length of the last step.
    float dt;
    // The high half of `ParticleSystemId::to_bits`; 0 for a slot that holds no system.
    uint generation;
};

const uint PHYSICS_RAY_MISSED = 0u;
const uint PHYSICS_RAY_HIT = 1u;
// The ray passed close by too much for one invocation to test; see `docs/limits.md`.
const uint PHYSICS_RAY_UNFINISHED = 2u;

// One for each of the frame's rays, in their order; 64 bytes. The rest counts only if it hit.
struct PhysicsRayHit {
    vec3 point;
    float distance;
    vec3 normal;
    uint outcome;
    // The halves of `BodyId::to_bits` and of `ColliderId::to_bits`.
    uint body;
    uint body_generation;
    uint collider;
    uint collider_generation;
    // All ones unless it hit a mesh.
    uint triangle;
    // See `physics_local_point`.
    uint reserved_0;
    uint reserved_1;
    uint reserved_2;
};

// One for each of the frame's queries, in their order; 80 bytes.
struct PhysicsQueryResult {
    // Of a shape cast or a nearest point. Any query's outcome may be PHYSICS_RAY_UNFINISHED.
    PhysicsRayHit hit;
    // Where an overlap query's colliders start in `physics_overlaps`, how many are there, and how many it touches.
    uint first_overlap;
    uint overlaps_listed;
    uint overlaps_found;
    uint reserved;
};

// The halves of `BodyId::to_bits` and of `ColliderId::to_bits`; 16 bytes.
struct PhysicsOverlap {
    uint body;
    uint body_generation;
    uint collider;
    uint collider_generation;
};

// One for each draw key up to the highest that has a mesh; 32 bytes, which start with a VkDrawIndexedIndirectCommand.
struct PhysicsKey {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
    // Where its colliders' slots start in `physics_key_entries`.
    uint first_entry;
    uint reserved_0;
    uint reserved_1;
};

// One for each vertex of a soft body, in the user's order; 64 bytes.
struct PhysicsSoftVertex {
    vec3 position;
    float reserved_0;
    // One step earlier. It equals the current one after a teleport.
    vec3 previous_position;
    float reserved_1;
    // On a rope or a strand, the direction along it. Zero for a vertex that is on no surface.
    vec3 normal;
    float reserved_2;
    vec3 velocity;
    float reserved_3;
};

// One for each soft body slot; 48 bytes, which start with a VkDrawIndexedIndirectCommand for `physics_soft_indices`.
struct PhysicsSoftBody {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
    uint first_vertex;
    uint vertex_count;
    // The high half of `SoftBodyId::to_bits`; 0 for a slot that holds no soft body.
    uint generation;
    // PHYSICS_SLEEPING and PHYSICS_LINES.
    uint flags;
    float thickness;
    uint reserved_0;
    uint reserved_1;
};

// One end of a debug line; 16 bytes. The colour is sRGB with red in its lowest byte, for `unpackUnorm4x8`.
struct PhysicsDebugVertex {
    vec3 position;
    uint colour;
};

// Flags of bodies.
const uint PHYSICS_SLEEPING = 1u;
const uint PHYSICS_DISABLED = 2u;
// Flags of colliders. Water is a sensor too.
const uint PHYSICS_SENSOR = 4u;
const uint PHYSICS_WATER = 8u;
// A soft body is a rope or strands, whose indices are a list of lines and not of triangles.
const uint PHYSICS_LINES = 16u;

#ifndef PHYSICS_TYPES_ONLY

#ifndef PHYSICS_SET
#define PHYSICS_SET 0
#endif

layout(std430, set = PHYSICS_SET, binding = 0) readonly buffer PhysicsBodyBlock { PhysicsBody physics_bodies[]; };
layout(std430, set = PHYSICS_SET, binding = 1) readonly buffer PhysicsInstanceBlock {
    PhysicsInstance physics_instances[];
};
layout(std430, set = PHYSICS_SET, binding = 2) readonly buffer PhysicsListBlock {
    PhysicsLists physics_lists;
    // Collider slots, in no particular order.
    uint physics_list_entries[];
};
#ifdef PHYSICS_FORCES
layout(std430, set = PHYSICS_SET, binding = 3) buffer PhysicsForceBlock { PhysicsForce physics_forces[]; };
#endif
layout(std430, set = PHYSICS_SET, binding = 4) readonly buffer PhysicsParticleBlock {
    PhysicsParticle physics_particles[];
};
layout(std430, set = PHYSICS_SET, binding = 5) readonly buffer PhysicsParticleSystemBlock {
    PhysicsParticleSystem physics_particle_systems[];
};

layout(std430, set = PHYSICS_SET, binding = 6) readonly buffer PhysicsRayHitBlock { PhysicsRayHit physics_ray_hits[]; };

layout(std430, set = PHYSICS_SET, binding = 7) readonly buffer PhysicsKeyBlock { PhysicsKey physics_keys[]; };
layout(std430, set = PHYSICS_SET, binding = 8) readonly buffer PhysicsKeyEntryBlock { uint physics_key_entries[]; };
layout(std430, set = PHYSICS_SET, binding = 9) readonly buffer PhysicsBodyFlagBlock { uint physics_body_flags[]; };
layout(std430, set = PHYSICS_SET, binding = 10) readonly buffer PhysicsInstanceFlagBlock {
    uint physics_instance_flags[];
};
layout(std430, set = PHYSICS_SET, binding = 11) readonly buffer PhysicsQueryBlock {
    PhysicsQueryResult physics_query_results[];
};
layout(std430, set = PHYSICS_SET, binding = 12) readonly buffer PhysicsOverlapBlock {
    PhysicsOverlap physics_overlaps[];
};

// Vehicles' wheels, in no particular order, for `gl_InstanceIndex` in their draw. Each is a cylinder on its chassis,
// whose Y axis points to the wheel's right. Its `slot` and `generation` are the halves of `VehicleId::to_bits`, and its
// `geometry` is its place among the vehicle's wheels. It has no flags.
layout(std430, set = PHYSICS_SET, binding = 13) readonly buffer PhysicsWheelBlock { PhysicsInstance physics_wheels[]; };

layout(std430, set = PHYSICS_SET, binding = 14) readonly buffer PhysicsSoftVertexBlock {
    PhysicsSoftVertex physics_soft_vertices[];
};
layout(std430, set = PHYSICS_SET, binding = 15) readonly buffer PhysicsSoftBodyBlock {
    PhysicsSoftBody physics_soft_bodies[];
};
layout(std430, set = PHYSICS_SET, binding = 16) readonly buffer PhysicsSoftIndexBlock { uint physics_soft_indices[]; };

// Two for each line, for `gl_VertexIndex` in the draw of debug lines.
layout(std430, set = PHYSICS_SET, binding = 17) readonly buffer PhysicsDebugBlock {
    PhysicsDebugVertex physics_debug_vertices[];
};

// The vertex that `gl_VertexIndex` stands for in a soft body's draw, with its position moved back as `blend` says.
PhysicsSoftVertex physics_soft_vertex(uint body_slot, uint index, float blend) {
    PhysicsSoftVertex vertex = physics_soft_vertices[physics_soft_bodies[body_slot].first_vertex + index];
    vertex.position = mix(vertex.previous_position, vertex.position, blend);
    return vertex;
}

// The collider that `gl_InstanceIndex` stands for in a key's draw.
PhysicsInstance physics_keyed_instance(uint key, uint index) {
    return physics_instances[physics_key_entries[physics_keys[key].first_entry + index]];
}

// A collider's flags, with those of its body.
uint physics_flags(PhysicsInstance instance) {
    return physics_instance_flags[instance.slot] | physics_body_flags[instance.body];
}

// The point of a hit in the frame of its body.
vec3 physics_local_point(PhysicsRayHit hit) {
    return uintBitsToFloat(uvec3(hit.reserved_0, hit.reserved_1, hit.reserved_2));
}

// The collider that `gl_InstanceIndex` stands for in a shape's draw.
PhysicsInstance physics_instance(uint shape, uint index) {
    return physics_instances[physics_list_entries[physics_lists.starts[shape] + index]];
}

vec3 physics_rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// `blend` runs from 0 at the previous step to 1 at the current one.
vec3 physics_position(PhysicsBody body, float blend) { return mix(body.previous_position, body.position, blend); }

vec4 physics_rotation(PhysicsBody body, float blend) {
    vec4 previous = dot(body.previous_rotation, body.rotation) < 0.0 ? -body.previous_rotation : body.previous_rotation;
    return normalize(mix(previous, body.rotation, blend));
}

// Takes a vertex of a model that is made in its body's frame to world space.
vec3 physics_model_position(PhysicsInstance instance, float blend, vec3 vertex) {
    PhysicsBody body = physics_bodies[instance.body];
    return physics_position(body, blend) + physics_rotate(physics_rotation(body, blend), vertex);
}

vec3 physics_model_normal(PhysicsInstance instance, float blend, vec3 normal) {
    return physics_rotate(physics_rotation(physics_bodies[instance.body], blend), normal);
}

// Takes a vertex of the unit shape (radius 1, or corners at plus and minus 1) to world space. The
// unit capsule has a half height of 1 too, and so reaches to plus and minus 2.
vec3 physics_world_position(PhysicsInstance instance, float blend, vec3 vertex) {
    PhysicsBody body = physics_bodies[instance.body];
    vec3 scaled = vertex * instance.dimensions;
    if (instance.shape == PHYSICS_CAPSULE) {
        float shaft = clamp(vertex.y, -1.0, 1.0);
        scaled.y = shaft * instance.dimensions.y + (vertex.y - shaft) * instance.dimensions.x;
    }
    vec3 on_body = instance.offset + physics_rotate(instance.rotation, scaled);
    return physics_position(body, blend) + physics_rotate(physics_rotation(body, blend), on_body);
}

vec3 physics_world_normal(PhysicsInstance instance, float blend, vec3 normal) {
    vec3 on_body = physics_rotate(
        instance.rotation, instance.shape == PHYSICS_CAPSULE ? normal : normalize(normal / instance.dimensions));
    return physics_rotate(physics_rotation(physics_bodies[instance.body], blend), on_body);
}

// The particle that `gl_InstanceIndex` stands for in a system's draw, moved back as `blend` says.
PhysicsParticle physics_particle(uint system_slot, uint index, float blend) {
    PhysicsParticleSystem system = physics_particle_systems[system_slot];
    PhysicsParticle particle = physics_particles[system.first_particle + index];
    particle.position -= particle.velocity * (system.dt * (1.0 - blend));
    return particle;
}

// From 1 at birth down to 0; always 0 in a system without heat.
float physics_particle_heat(PhysicsParticle particle) { return uintBitsToFloat(particle.reserved); }

// A flake's face looks along its Y axis. Other particles are never turned.
vec4 physics_particle_rotation(PhysicsParticle particle) {
    return normalize(vec4(unpackSnorm2x16(particle.packed_rotation.x), unpackSnorm2x16(particle.packed_rotation.y)));
}

#endif
#endif
