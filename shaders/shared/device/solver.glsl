// The solver's bodies and constraints on the device. Each table holds what the same passes need, so that a pass moves
// few bytes that it does not use.

#include "shared/body/body.glsl"
#include "shared/body/gyration.glsl"
#include "shared/body/integrate.glsl"
#include "shared/declare.glsl"
#include "shared/solver/fitting.glsl"
#include "shared/solver/fitting_constraint.glsl"
#include "shared/solver/impact.glsl"
#include "shared/solver/joint_rows.glsl"
#include "shared/solver/manifold_constraint.glsl"
#include "shared/solver/surface.glsl"

// A kernel whose invocations read each other's writes defines these as `coherent`: the first for the bodies'
// velocities, and the second for all else that a substep changes.
#ifndef SOLVER_MEMORY
#define SOLVER_MEMORY
#endif
#ifndef SUBSTEP_MEMORY
#define SUBSTEP_MEMORY
#endif

// All that a contact reads of most bodies, in half the bytes of a SolverBody.
struct SolverMotion {
    vec3 linear;
    float inverse_mass;
    vec3 angular;
    // About every axis alike, or ANISOTROPIC if the body's entry in `anisotropic_masses` must be read.
    float inverse_inertia;
};

const float ANISOTROPIC = -1.0;

// What the substeps must read of a body.
#define IntegrationFlags FLAGS
// Nothing at all.
const IntegrationFlags INTEGRATION_ASLEEP = 1u;
// Its SubstepForces, since they are not just gravity.
const IntegrationFlags INTEGRATION_FORCES = 2u;
// Its rotation and its inertia, for the gyroscopic term.
const IntegrationFlags INTEGRATION_GYRATES = 4u;
// Its island is refined, and so takes no part in the usual passes.
const IntegrationFlags INTEGRATION_REFINED = 8u;

// What few bodies' substeps read, a sector each.
struct BodyExtras {
    SubstepForces forces;
    // Only for the bodies with GYRATION_SWINGING.
    SolverFrame frame;
};

SOLVER_MEMORY TABLE(SolverMotion, solver_motions, PER_BODY, SCRATCH)
TABLE(InverseMasses, anisotropic_masses, PER_BODY, SCRATCH)
TABLE(IntegrationFlags, integration_flags, PER_BODY, SCRATCH)
TABLE(BodyExtras, body_extras, PER_BODY, SCRATCH)
SUBSTEP_MEMORY TABLE(Velocity, unconstrained_velocities, PER_BODY, SCRATCH)
SUBSTEP_MEMORY TABLE(Velocity, travels, PER_BODY, SCRATCH)
TABLE(BodyDelta, body_deltas, PER_BODY, SCRATCH)

// Each constraint that is solved has a row. They are numbered by type, and within that by colour. A contact of either
// type is packed into the records below, as a ManifoldConstraint; see `kernels/resolve/rows.glsl`.

#define RowFlags FLAGS
// It has an entry in `row_bounces`.
const RowFlags ROW_BOUNCES = 1u;
// Its warm start is not zero.
const RowFlags ROW_WARM = 2u;
// It has an entry in `row_surfaces`.
const RowFlags ROW_SURFACE = 4u;

struct RowAxis {
    vec3 normal;
    // Tagged with the number of points.
    uint body_a;
    vec3 arm_a;
    // Tagged with the RowFlags.
    uint body_b;
};

struct RowArm {
    vec3 arm_b;
    // Of the first point.
    float normal_mass;
};

// The normal constraints of two points.
struct RowNormals {
    vec2 impulses;
    vec2 separations;
};

struct RowFriction {
    vec3 impulse;
    float twist;
    float total_impulse;
    float friction;
    float tangent_mass;
    float twist_mass;
};

struct RowBounce {
    float restitution;
    float load;
    // Not of this row: the first `control.bouncy_rows` entries list the rows that bounce.
    uint listed_row;
};

// A manifold of one point needs none of this, and one of two only the first 32 bytes.
struct RowPoints {
    vec3 first_lever;
    // Of the first point with the second.
    float coupling;
    ManifoldAnchor second;
    ManifoldAnchor third;
    ManifoldAnchor fourth;
    // Of the first with the third and the fourth, and then of the second with those.
    vec4 couplings;
    RowNormals normals;
};

TABLE(RowAxis, row_axes, PER_CONSTRAINT, SCRATCH)
SUBSTEP_MEMORY TABLE(RowArm, row_arms, PER_CONSTRAINT, SCRATCH)
SUBSTEP_MEMORY TABLE(RowNormals, row_normals, PER_CONSTRAINT, SCRATCH)
SUBSTEP_MEMORY TABLE(RowFriction, row_frictions, PER_CONSTRAINT, SCRATCH)
SUBSTEP_MEMORY TABLE(RowBounce, row_bounces, PER_IMPACT_CONSTRAINT, SCRATCH)
SUBSTEP_MEMORY TABLE(SurfaceConstraint, row_surfaces, PER_SURFACE_CONSTRAINT, SCRATCH)
// These two are indexed from the first row of their type.
SUBSTEP_MEMORY TABLE(RowPoints, row_points, PER_MANIFOLD, SCRATCH)
SUBSTEP_MEMORY TABLE(JointConstraint, joint_constraints, PER_JOINT, SCRATCH)

struct FittingRow {
    FittingConstraint fitting;
    SixAxes axes;
    AxisImpulses impulses[6];
};

// Beside `joint_constraints`. Only a world with fittings has room for these.
SUBSTEP_MEMORY TABLE(FittingRow, fitting_rows, PER_FITTING_ROW, SCRATCH)

// The row of each contact, tagged with its number of points, or else NONE.
TABLE(uint, contact_rows, PER_CONSTRAINT, SCRATCH)
// The row of each joint that has one.
TABLE(uint, joint_rows, PER_JOINT, SCRATCH)

struct ImpactState {
    ImpactCounts counts;
    ImpactVelocities velocities;
};

// A substep's impacts. Only a world that may have any has room for these. Counts are zero between substeps.
coherent TABLE(ImpactState, impact_states, PER_IMPACT_BODY, ZEROED)
// The bodies and the constraints that take part. The bodies that are hit come first.
coherent TABLE(uint, impact_bodies, PER_IMPACT_BODY, SCRATCH)
coherent TABLE(ImpactGoal, impact_goals, PER_IMPACT_CONSTRAINT, SCRATCH)
// For each goal, its impulses so far, and their leads; see `with_momentum`.
TABLE(ImpactImpulses, impact_impulses, PER_IMPACT_CONSTRAINT, SCRATCH)
TABLE(ImpactImpulses, impact_leads, PER_IMPACT_CONSTRAINT, SCRATCH)
