// The tables of soft bodies: cloth, ropes, strands and solids.
//
// A soft body is point masses, its nodes, joined by elements. It has a span of each table, and the indices in its
// records count from the starts of its spans. A record's `owner` is its body's slot. Removing a body leaves its records
// as they are, so one counts only while it lies within its owner's span.

#include "shared/constants.glsl"
#include "shared/declare.glsl"
#include "shared/math/arithmetic.glsl"

#define SoftType ENUM
const SoftType SOFT_TYPE_NONE = 0u;
const SoftType SOFT_TYPE_CLOTH = 1u;
const SoftType SOFT_TYPE_ROPE = 2u;
const SoftType SOFT_TYPE_STRANDS = 3u;
const SoftType SOFT_TYPE_SOLID = 4u;

#define SoftOptions FLAGS
const SoftOptions SOFT_SELF_COLLISION = 1u;
// The air acts on it.
const SoftOptions SOFT_IN_AIR = 2u;

// The user's settings, in the units of `SoftBody`. Those that its type lacks are zero.
struct SoftMaterial {
    vec3 wind;
    SoftOptions options;
    float density;
    float stretch;
    float shear;
    float bend;
    float young_modulus;
    float poisson_ratio;
    float pressure;
    float thickness;
    float friction;
    float damping;
    uint memberships;
    uint partners;
};

struct Span {
    uint first;
    uint count;
};

#define SoftTraits FLAGS
// Its faces enclose a volume, and face outward.
const SoftTraits TRAIT_CLOSED = 1u;
// Its vertices lie within its tetrahedra, and are not its nodes.
const SoftTraits TRAIT_SKINNED = 2u;
const SoftTraits TRAIT_ATTACHED = 4u;
// It has a pin or an attachment.
const SoftTraits TRAIT_HELD = 8u;

// Where a soft body's records lie, and what follows from its shape. All zeros is an empty slot.
struct SoftLayout {
    SoftType kind;
    uint generation;
    // It differs whenever the shape, the material or the kind of any hold does. No result depends on it.
    uint serial;
    SoftTraits traits;
    Span nodes;
    Span patches;
    Span members;
    Span runs;
    Span elements;
    Span faces;
    Span feelers;
    Span rings;
    Span vertices;
    Span indices;
    // Its length, area or volume at rest, and its mean edge.
    float measure;
    float edge_length;
    // The greatest stiffness that it can have is this times its density, over the squared fine step.
    float ceiling;
    // The volume of its skin over that of its tetrahedra; otherwise 1.
    float volume_scale;
    // The volume at which a balloon has the pressure that was set.
    float gas_volume;
    uint layers;
};

#define SoftStatus FLAGS
const SoftStatus SOFT_STATUS_ASLEEP = 1u;
// Since the last step it has been teleported, or may have ceased to hold up what lay on it.
const SoftStatus SOFT_STATUS_VACATED = 2u;

// A soft body as a whole. Its other positions are counted from its `origin`, which follows it.
struct SoftState {
    vec3 origin;
    SoftStatus status;
    vec3 center;
    float volume;
    vec3 low;
    // The seconds for which its nodes have stayed near their `calm_place`. It is restless while this is zero.
    float calm_time;
    vec3 high;
    // The last `SoftSurroundings.sum`.
    uint surroundings;
};

// Where the last step left the body in a slot, in world space. Edits leave it, so the next step can wake what lay
// there.
struct SoftFootprint {
    vec3 low;
    // Zero if there was none.
    uint generation;
    vec3 high;
    uint unused;
};

#define NodeType ENUM
const NodeType NODE_TYPE_POINT = 0u;
// The orientation of a strand's segment. Its place is a quaternion, and its velocity and its moves are angular.
const NodeType NODE_TYPE_FRAME = 1u;

struct SoftNode {
    uint owner;
    // Its part of the body's measure; for a frame, its segment's length.
    float share;
    NodeType kind;
    // Its entries in `soft_rings`.
    Span ring;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

struct SoftMotion {
    vec4 place;
    vec3 velocity;
    float unused;
};

struct SoftMemory {
    // Where the last step found the node. It is only drawn.
    vec3 previous_place;
    float unused_0;
    vec3 calm_place;
    float unused_1;
};

#define HoldType ENUM
const HoldType HOLD_FREE = 0u;
const HoldType HOLD_PINNED = 1u;
// A pin that the next step takes to its `point`, in world space.
const HoldType HOLD_MOVING = 2u;
// The next step attaches the node to `body` where it then is.
const HoldType HOLD_ATTACHING = 3u;
// Its `point` is its place in the body's frame.
const HoldType HOLD_ATTACHED = 4u;

struct SoftHold {
    vec4 point;
    HoldType kind;
    uint body;
    uint unused_0;
    uint unused_1;
};

// For a node of a rope or a strand: the nearest that are held, before it and after it, plus one. The lengths at rest
// are to those, or else to the ends.
struct SoftTether {
    uvec2 holders;
    vec2 lengths;
};

#define ElementType ENUM
const ElementType ELEMENT_SEGMENT = 0u;
const ElementType ELEMENT_BEND = 1u;
const ElementType ELEMENT_ROD = 2u;
const ElementType ELEMENT_TRIANGLE = 3u;
const ElementType ELEMENT_HINGE = 4u;
const ElementType ELEMENT_TETRAHEDRON = 5u;

// See `shared/soft/elements.glsl` for what each type makes of it.
struct SoftElement {
    // Its nodes' places among its patch's members, 16 bits each. One with fewer than four repeats its last.
    uint members[2];
    // Its energy is proportional to this.
    float size;
    float rest[9];
};

// Elements of one type that share no node: a colour of a patch.
struct SoftRun {
    Span elements;
    ElementType kind;
};

const uint PATCH_MEMBERS = 512u;

// Elements that one workgroup solves, run by run. The patches of a layer share no node, and layers go in order.
struct SoftPatch {
    uint owner;
    uint layer;
    Span members;
    Span runs;
};

// What collides. A face is a triangle of a surface, or a segment with its last node repeated. A feeler is what looks
// for faces of soft bodies: an edge, which repeats its last node too, or a corner, which has one node three times.
struct SoftFeature {
    uvec3 nodes;
    uint owner;
    // The first of the feelers of a face's edges, where no earlier face has them.
    uint first_edge;
    // A face's, at rest.
    float area;
    // The most radius that it has against its own body, so that its neighbours are clear of it at rest.
    float self_radius;
    // A bit for each of those edges, by the corner that it starts from.
    uint sides;
};

// One of the user's vertices: a blend of nodes. One that nothing uses has the node NONE, and its position for weights.
struct SoftVertex {
    uvec4 nodes;
    vec4 weights;
    uint owner;
    Span ring;
    uint unused;
};

HOST_STRUCT(KindTables)

TABLE(SoftLayout, soft_layouts, PER_SOFT_BODY, CACHED)
TABLE(SoftMaterial, soft_materials, PER_SOFT_BODY, SAVED)
TABLE(SoftState, soft_states, PER_SOFT_BODY, SAVED)
TABLE(SoftFootprint, soft_footprints, PER_SOFT_BODY, SAVED)

TABLE(SoftMotion, soft_motions, PER_SOFT_NODE, SAVED)
TABLE(SoftMemory, soft_memories, PER_SOFT_NODE, SAVED)
TABLE(SoftHold, soft_holds, PER_SOFT_NODE, SAVED)
TABLE(SoftTether, soft_tethers, PER_SOFT_NODE, CACHED)

// The host works these out from a body's shape, and no step changes them.
TABLE(SoftNode, soft_nodes, PER_SOFT_NODE, CACHED)
TABLE(SoftPatch, soft_patches, PER_SOFT_PATCH, CACHED)
TABLE(uint, soft_members, PER_SOFT_MEMBER, CACHED)
TABLE(SoftRun, soft_runs, PER_SOFT_RUN, CACHED)
TABLE(SoftElement, soft_elements, PER_SOFT_ELEMENT, CACHED)
TABLE(SoftFeature, soft_faces, PER_SOFT_FACE, CACHED)
TABLE(SoftFeature, soft_feelers, PER_SOFT_FEELER, CACHED)
// The other two corners of each triangle at a node, or at a vertex of a skin; on a rope, its two neighbours.
TABLE(uvec2, soft_rings, PER_SOFT_RING, CACHED)
TABLE(SoftVertex, soft_vertices, PER_SOFT_VERTEX, CACHED)
// Three vertices for each triangle that is drawn, or two for each segment.
TABLE(uint, soft_indices, PER_SOFT_INDEX, CACHED)

bool is_in_span(uint index, Span span) { return index - span.first < span.count; }
uint own_edges(SoftFeature face) { return (face.sides & 1u) + (face.sides >> 1u & 1u) + (face.sides >> 2u); }
bool is_thread(SoftLayout body) { return body.kind == SOFT_TYPE_ROPE || body.kind == SOFT_TYPE_STRANDS; }
bool is_frame(SoftNode node) { return node.kind == NODE_TYPE_FRAME; }
bool is_attached(SoftHold hold) { return hold.kind >= HOLD_ATTACHING; }
bool is_soft_asleep(SoftState state) { return has_bits(state.status, SOFT_STATUS_ASLEEP); }
bool is_restless(SoftState state) { return state.calm_time == 0.0 && !is_soft_asleep(state); }
bool has_partners(SoftMaterial material) { return material.memberships != 0u && material.partners != 0u; }
float soft_radius(SoftMaterial material) { return 0.5 * material.thickness; }
