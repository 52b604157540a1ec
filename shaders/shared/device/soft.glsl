// The tables in which soft bodies take a step on the device. Lists lie row by row: an item's entry in each is the
// table's count of items after the last.

#include "shared/declare.glsl"
#include "shared/device/tree.glsl"
#include "shared/shape/collider.glsl"
#include "shared/soft/added_mass.glsl"
#include "shared/soft/air.glsl"
#include "shared/soft/contact.glsl"
#include "shared/soft/holds.glsl"
#include "shared/soft/matter_contact.glsl"
#include "shared/soft/totals.glsl"

// Each step starts with these at zero, and a halted one leaves them so.
struct SoftWork {
    // How far the body's origin has moved.
    vec3 shift;
    uint is_awake;
    uint is_stirred;
    uint is_jammed;
    // See `NodeAir`.
    uint volume_units;
    uint added_mass_units;
};

// What the search for contacts needs of a node, in one table so that its kernel binds fewer.
struct SoftSeeker {
    // NONE unless its body takes the step.
    uint owner;
    // The most contacts that it may have.
    uint room;
    float inverse_mass;
    // See `Exemptions`.
    uint attached;
    uvec2 holders;
};

struct SoftControl {
    uint leaves;
    uint vacancies;
    // Not zero if a particle is near too many faces to tell whose they are.
    uint stirs_all;
};

// What a pass over the faces' contacts and the pairs does.
#define TouchPass ENUM
const TouchPass TOUCH_PASS_BURDEN = 0u;
const TouchPass TOUCH_PASS_PUSH = 1u;
// Over the pairs alone.
const TouchPass TOUCH_PASS_TRUNCATE = 2u;

SINGLE(SoftControl, soft_control, SCRATCH)
TABLE(SoftWork, soft_works, PER_SOFT_BODY, SCRATCH)
// The slots whose footprints have been vacated.
TABLE(uint, vacated_slots, PER_SOFT_BODY, SCRATCH)
TABLE(SoftTotal, soft_totals, PER_SOFT_PATCH, SCRATCH)

TABLE(vec4, soft_moves, PER_SOFT_NODE, SCRATCH)
// A node's move at the fine step's start.
TABLE(vec4, soft_befores, PER_SOFT_NODE, SCRATCH)
TABLE(vec4, soft_drives, PER_SOFT_NODE, SCRATCH)
// Valid for the nodes that are held.
TABLE(SoftAnchor, soft_anchors, PER_SOFT_NODE, SCRATCH)
TABLE(SoftSeeker, soft_seekers, PER_SOFT_NODE, SCRATCH)
TABLE(NodeAir, soft_airs, PER_SOFT_NODE, SCRATCH)
// The sum of its pushes, and last its burden.
TABLE(uvec4, soft_sums, PER_SOFT_NODE, SCRATCH)
// The bits of its least allowance.
TABLE(uint, soft_allowances, PER_SOFT_NODE, SCRATCH)
// The nodes', and then the faces'.
TABLE(uint, soft_contact_counts, PER_SOFT_PROBE, SCRATCH)
TABLE(SoftContact, soft_contacts, PER_SOFT_CONTACT, SCRATCH)

// These two are empty unless soft bodies can meet liquids or grains. They go by the particles' sorted order.
TABLE(uint, matter_contact_counts, PER_MATTER_PROBE, SCRATCH)
TABLE(MatterContact, matter_contacts, PER_MATTER_CONTACT, SCRATCH)

// These two are empty unless soft bodies can meet each other.
TABLE(uint, soft_pair_counts, PER_PAIRED_FEELER, SCRATCH)
// A corner's faces, or an edge's feelers.
TABLE(uint, soft_partners, PER_SOFT_PAIR, SCRATCH)

// The BVH of the faces, for either.
TABLE(uint, face_numbers, PER_PAIRED_FACE, SCRATCH)
TABLE(Aabb, face_aabbs, PER_PAIRED_FACE, SCRATCH)
TABLE(uint, face_marks, PER_PAIRED_FACE, SCRATCH)
TABLE(uvec2, face_order, PER_PAIRED_FACE, SCRATCH)
TABLE(TreeNode, face_leaves, PER_PAIRED_FACE, SCRATCH)
TABLE(TreeNode, face_branches, PER_PAIRED_FACE, SCRATCH)
TABLE(TreeNode, face_pyramid, PER_FACE_CELL, SCRATCH)
TABLE(uvec4, face_dispatches, PER_FACE_DISPATCH, SCRATCH)
