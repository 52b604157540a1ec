// What kernels and the host that records them agree on. The build translates this file too.

#define PHYSICS_TYPES_ONLY
#include "include/vulkan_physics.glsl"

const uint GROUP_SIZE = 128u;
// Items that one workgroup sorts or scans.
const uint TILE_SIZE = 1024u;
const uint DIGITS = 256u;
const uint PYRAMID_FAN = 16u;
const uint PYRAMID_LEVELS = 6u;
// Dispatches wider than this wrap onto the second axis.
const uint GROUPS_PER_ROW = 32768u;

const uint TREE_MOVING = 0u;
const uint TREE_FIXED = 1u;

// The points of a step at which `plan` turns counts into dispatches.
const uint PLAN_BEGIN = 0u;
const uint PLAN_TREES = 1u;
const uint PLAN_LONG_QUERIES = 2u;
const uint PLAN_PAIRS = 3u;
const uint PLAN_BOXES = 4u;
const uint PLAN_COMMIT = 5u;
const uint PLAN_COLOURS = 6u;
const uint PLAN_TRIANGLES = 7u;
const uint PLAN_LONG_MESH_QUERIES = 8u;
// Before and after the trees are built for rays.
const uint PLAN_SURVEY = 9u;
const uint PLAN_SURVEYED = 10u;

// Which trees must be built even if no bounds have changed.
const uint STALE_NONE = 0u;
const uint STALE_MOVING = 1u;
const uint STALE_BOTH = 2u;

// Entries of the dispatch buffer. All are empty while the device is halted.
const uint LAUNCH_BODIES = 0u;
const uint LAUNCH_COLLIDERS = 1u;
const uint LAUNCH_OLD_PAIRS = 2u;
const uint LAUNCH_ALL_PAIRS = 3u;
const uint LAUNCH_NEXT_PAIRS = 4u;
const uint LAUNCH_BOX_PAIRS = 5u;
const uint LAUNCH_UNCOLOURED = 6u;
const uint LAUNCH_CONTACTS = 7u;
const uint LAUNCH_BROAD_STATE = 8u;
const uint LAUNCH_CROWDED_BODIES = 9u;
const uint LAUNCH_FUSED = 10u;
const uint LAUNCH_CONVEX_PAIRS = 11u;
const uint LAUNCH_JOINTS = 12u;
const uint LAUNCH_LONG_MESH_QUERIES = 13u;
const uint LAUNCH_SWIFT_PAIRS = 14u;
const uint LAUNCH_LINKS = 15u;
// One for each colour, and one for the crowded contacts.
const uint LAUNCH_COLOURS = 16u;
// Then a run of these for each tree.
const uint LAUNCH_TREES = LAUNCH_COLOURS + COLOURS + 1u;
const uint TREE_SINGLE = 0u;
const uint TREE_LEAVES = 1u;
const uint TREE_TILES = 2u;
const uint TREE_DIGITS = 3u;
const uint TREE_QUERIES = 4u;
const uint TREE_LONG_QUERIES = 5u;
const uint TREE_PYRAMID = 6u;
const uint LAUNCHES_PER_TREE = TREE_PYRAMID + PYRAMID_LEVELS;
const uint LAUNCHES = LAUNCH_TREES + 2u * LAUNCHES_PER_TREE;

const uint PASS_WARM_START = 0u;
const uint PASS_PUSH = 1u;
const uint PASS_RELAX = 2u;
const uint PASS_BOUNCE = 3u;
// Those over particles.
const uint PASS_FLY = 0u;
const uint PASS_SPAWN = 1u;

struct Sizes {
    uint body_slots;
    uint collider_slots;
    uint pair_capacity;
    uint point_capacity;
    uint patch_capacity;
    uint system_slots;
    uint particle_pages;
    uint particle_segments;
    uint joint_slots;
    uint geometry_rows;
    uint notice_capacity;
    uint unused;
};

struct Push {
    Step tick;
    Sizes sizes;
    // Each kernel says what it takes these for.
    uvec4 arguments;
};

struct Counts {
    uint pairs;
    uint points;
    uint patches;
};

// What the host reads after every frame.
struct Report {
    // Not zero once a step has cancelled itself: its place in its frame, counted from one.
    uint halted_at;
    // As of the last step that ran.
    Counts kept;
    // Of the latest step, as far as it got.
    Counts wanted;
    uint touching;
    // Written since the frame began; those of them from before the latest step; and the room that it asked for.
    uint notices;
    uint kept_notices;
    uint wanted_notices;
};

// Each colour has a bin for its points, for its patches and for its joints.
const uint PATCH_BINS = COLOURS + 1u;
const uint JOINT_BINS = 2u * PATCH_BINS;
const uint BINS = 3u * PATCH_BINS;

struct Control {
    Report report;
    uint leaves[2];
    uint long_queries[2];
    uint moved;
    uint swift;
    // Counts the steps that were begun, so that no alarm is taken for a later step's.
    uint attempt;
    // The contacts and sensors' pairs that may yet write a notice in this step.
    uint reporters;
    uint new_pairs;
    // Those of them that were found before any triangles were.
    uint new_collider_pairs;
    uint long_mesh_queries;
    uint box_pairs;
    uint convex_pairs;
    uint uncoloured;
    uint crowded_bodies;
    uint bin_sizes[BINS];
    uint bin_starts[BINS];
    uint bin_cursors[BINS];
};

struct Pair {
    uint a;
    uint b;
    // Among the point contacts, or with PATCH_TAG among the patches; NONE; or a sensor's SENSED or UNSENSED.
    uint contact;
    // For two cuboids with no contact, the axis that last parted them. With a mesh, the triangle, counted
    // from one; the pair with none stands for the whole mesh.
    uint axis;
};

const uint UNSENSED = NONE - 1u;
const uint SENSED = NONE - 2u;
// These mark an index as a patch's, or a joint's.
const uint PATCH_TAG = 0x80000000u;
const uint JOINT_TAG = 0x40000000u;

bool has_contact(Pair pair) { return pair.contact < SENSED; }

bool is_sensing(Pair pair) { return pair.contact == SENSED || pair.contact == UNSENSED; }

const uint NODE_MOVED = 0x80000000u;
const uint NODE_LEAF = 0x40000000u;
const uint NODE_INDEX = 0x3FFFFFFFu;

// A tree node, or a cell of the pyramid that gives nodes their boxes.
struct Node {
    vec3 low;
    // A leaf's collider or a branch's first child, with NODE_MOVED if anything below has moved.
    uint content;
    vec3 high;
    // Where a traversal goes on after this node's subtree, or NONE.
    uint escape;
};

const uint SAMPLES = 128u;

// A map from world coordinates to the cube that Morton codes divide, piecewise linear on each axis.
struct SortingFrame {
    float knots[3u * SAMPLES];
    float images[3u * SAMPLES];
    float longest_gap;
    float scale;
    float usual_size;
};

// All that a contact reads of most bodies, in half the bytes of a SolverBody.
struct SolverMotion {
    vec3 linear;
    float inverse_mass;
    vec3 angular;
    // About every axis alike, or UNEVEN if the body's Mobility must be read.
    float inverse_inertia;
};

const float UNEVEN = -1.0;

struct BodyColours {
    // The colours of its contacts, or NONE if it is not dynamic, or turns out to stay asleep.
    uint taken;
    uint crowded_contacts;
    // For each round, the colours bid for, and sixteen bits up, those bid for twice.
    uint bids[COLOURING_ROUNDS];
};

// Six 32.32 fixed-point sums, low word first.
struct VelocitySum {
    uint words[12];
};

// An element of `islands`, as the state's hash sees it.
struct Island {
    uint root;
};

struct Motion {
    Pose pose;
    Velocity velocity;
};

struct Tally {
    float kinetic_energy;
    float top_speed_squared;
    uint awake;
};

Tally tally_of(Pose pose, Velocity velocity, Properties properties) {
    return Tally(kinetic_energy(pose, velocity, properties), dot3(velocity.linear, velocity.linear), is_awake(pose) ? 1u : 0u);
}

Tally combined(Tally a, Tally b) {
    return Tally(a.kinetic_energy + b.kinetic_energy, greater(a.top_speed_squared, b.top_speed_squared), a.awake + b.awake);
}

// `collider` and `identity` matter only if it hit something.
PhysicsRayHit published_hit(Ray ray, RayHit hit, Collider collider, Identity identity, uint triangle) {
    PhysicsRayHit published;
    if (hit.collider != NONE) {
        published = PhysicsRayHit(
            snapped3(ray.origin + ray.direction * hit.distance, TINY), hit.distance, snapped3(hit.normal, TINY), PHYSICS_RAY_HIT,
            collider.body, identity.generation, hit.collider, collider.generation, triangle, 0u, 0u, 0u);
    }
    return published;
}

const uint NO_SYSTEM = 0u;

// A page of particles, or a segment of up to GROUP_SIZE pages.
struct ParticleGroup {
    // Its system's slot plus one, or NO_SYSTEM.
    uint system;
    ParticleTotal total;
    // In the earlier pages of its segment, or the earlier segments of its system.
    uint alive_before;
};

PhysicsParticle drawn_particle(Particle particle, float lifetime, uint slot) {
    uvec4 turn = uvec4(particle.rotation * 32767.0 + vec4(32768.5)) ^ 0x8000u;
    return PhysicsParticle(
        particle.position, particle.radius, particle.velocity, (lifetime - particle.life) * reciprocal(lifetime),
        uvec2(turn.x | turn.y << 16u, turn.z | turn.w << 16u), slot, 0u);
}

PhysicsParticleSystem drawn_system(ParticleSystem system, SystemState state, uvec3 mesh, uint first) {
    return PhysicsParticleSystem(mesh.x, state.total.alive, mesh.y, mesh.z, 0u, first, state.dt, system.generation);
}
