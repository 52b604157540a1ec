// How constraints are grouped for the solver: by constraint type, and by graph colour.

#include "shared/collision/contact.glsl"
#include "shared/declare.glsl"

// The type of a constraint. Tagged onto an index, it names any constraint. A tag has room for seven types.
#define ConstraintType ENUM
const ConstraintType CONSTRAINT_POINT = 0u;
const ConstraintType CONSTRAINT_MANIFOLD = 1u;
const ConstraintType CONSTRAINT_JOINT = 2u;
const uint CONSTRAINT_TYPES = 3u;

// One iteration of the solver over all constraints.
#define SolverPass ENUM
// Applies the impulses of the previous substep.
const SolverPass PASS_WARM_START = 0u;
// Solves with soft constraints, whose bias pushes overlaps apart.
const SolverPass PASS_BIASED = 1u;
// Solves rigidly once the bodies have moved, which takes back the bias's velocity, and applies friction.
const SolverPass PASS_RELAX = 2u;

// A bin holds the constraints of one type and one colour, the overflow colour included.
const uint BINS = CONSTRAINT_TYPES * (COLOURS + 1u);

uint bin_of(ConstraintType type, uint colour) { return type * (COLOURS + 1u) + colour; }
