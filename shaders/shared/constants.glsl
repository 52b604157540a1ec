// Every tolerance and limit of the simulation, each with its unit and reason.

// Metres. Surfaces this close get a speculative contact, which lets them meet but not cross. A wider margin deflects
// bodies that would have missed each other.
const float SPECULATIVE_DISTANCE = 0.02;

// Metres. The margin of a moving collider's fat AABB, so that most steps need no search for its pairs.
const float AABB_MARGIN = 0.04;
// Further steps of travel that a new fat AABB anticipates.
const float AABB_LOOKAHEAD = 3.0;

// Metres. A manifold is recycled until its colliders have moved this far against each other. Half of
// SPECULATIVE_DISTANCE, so a corner that the manifold left out cannot have come into contact.
const float RECYCLE_DISTANCE = 0.01;
// Share of the smaller collider's radius that takes the place of RECYCLE_DISTANCE for small colliders.
const float RECYCLE_SHARE = 0.02;
// Cosine. Impulses carry over to a rebuilt manifold only if its normal turned less than this.
const float SAME_NORMAL = 0.9;

// Share of a box's least half extent, up to a metre, by which another feature must beat the
// preferred one. Without it, rounding would pick among equals anew at every step.
const float FEATURE_BIAS = 0.001;
// Squared sine. Edges closer to parallel than this give the SAT no usable axis.
const float PARALLEL_EDGES = 1e-5;
// Share of a box's least half extent within which two contact points count as one.
const float SAME_POINT = 0.01;

// Share of the smaller shape's size to which GJK and EPA find a separation.
const float SEPARATION_TOLERANCE = 2e-5;
// Share of the smaller shape's size. Below this distance GJK's normal is too uncertain, so EPA takes over.
const float TOUCHING_CORES = 1e-3;
// The most support points that GJK takes.
const int GJK_ITERATIONS = 32;
// Cosine. A face whose normal is this close to that of GJK or EPA may replace it with its own.
const float SAME_FACE = 0.999;
// Cosine. A face whose normal is less aligned than this with the contact normal gives no contact points.
const float STEEP_FEATURE = 0.3;
// Squared sine. A cylinder's cap that tilts less has no lowest point, and keeps its corners still.
const float LEVEL_CAP = 1e-7;
// Sine by which a contact normal may lean further over a triangle's edge than the neighbouring face's normal does.
const float EDGE_TOLERANCE = 0.002;
// Cosine. A triangle's edge is sharp if its convexity is no more than this: the surface falls away steeply beyond it.
const float SHARP_EDGE = 0.7;
// At a hidden (internal) edge, the depth along the face normal may be this many times the true depth. More would mean a
// shape that is beside or behind the triangle.
const float HIDDEN_DEPTH = 4.0;

// Cycles a substep. Joints are soft constraints: stiff, damped springs.
const float JOINT_CYCLES_PER_SUBSTEP = 0.3;
const float JOINT_DAMPING_RATIO = 2.0;
// Metres or radians a second at which a joint that has been pulled apart closes, at most.
const float MAX_JOINT_CORRECTION = 100.0;

// Hertz. Contacts are soft constraints: stiff, heavily damped springs; twice this frequency against immovable bodies.
const float CONTACT_HERTZ = 30.0;
// Cycles a substep. A spring faster than this is unstable.
const float MAX_CYCLES_PER_SUBSTEP = 0.125;
const float CONTACT_DAMPING_RATIO = 10.0;
// Metres a second. Overlapping bodies part no faster, so that they are not flung out.
const float MAX_PUSH_SPEED = 3.0;
// Metres a second. Slower impacts get no restitution, so that bouncing ends.
const float RESTITUTION_THRESHOLD = 1.0;

// Iterations over a manifold's points in each solver pass. With one, the first point takes more than its share and sets
// towers swaying.
const int MANIFOLD_ITERATIONS = 2;
// Iterations over a manifold's points for restitution, where any imbalance sends a box that lands flat away spinning.
const int RESTITUTION_ITERATIONS = 8;

// Seconds between the steps that look for islands to put to sleep.
const float SLEEP_CHECK_INTERVAL = 0.12;
// An island sleeps once each of its bodies has stayed this many seconds within SLEEP_DRIFT of one pose.
const float TIME_TO_SLEEP = 0.7;
// Metres, or this share of a small body's radius of gyration. A speed limit alone would freeze slow motion.
const float SLEEP_DRIFT = 0.003;
const float SLEEP_DRIFT_SHARE = 0.05;
// Metres a second. A faster body is trembling on the spot, not resting.
const float SLEEP_SPEED = 0.05;
// Metres a second. Nothing would stop a body that touches nothing, so it sleeps only below this.
const float FREE_SLEEP_SPEED = 1e-5;

// Share of a collider's inner radius that is its core radius. A collider is fast if it moves further in a step.
const float CORE_SHARE = 0.5;
// Metres of a step's travel that a fat AABB covers at most, so that fast colliders do not pair with everything.
const float MAX_AABB_TRAVEL = 20.0;
// Metres, or a quarter of the core radius if that is less. A fast pair that would overlap less deeply has only grazed,
// as at a seam in a floor, and gets no time of impact.
const float GRAZE_DEPTH = 0.002;
// Share of the smaller shape's size, up to a metre. A search for a time of impact ends within this separation.
const float TOI_TOLERANCE = 1e-4;
// Radians of rotation over which one separating axis is trusted to keep two shapes apart.
const float TOI_MAX_ROTATION = 0.5;
// The most separating axes that a search for a time of impact tries.
const int TOI_ITERATIONS = 24;
// The most evaluations of the separation along each of those axes.
const int TOI_ROOT_ITERATIONS = 8;
// Metres. A contact that has begun ends only at this separation, so that its events do not chatter.
const float END_TOUCH_GAP = 0.002;

// A particle stays where it is after this many impacts in one step.
const int PARTICLE_IMPACTS = 4;
// Conservative advancements toward one collider, after which a particle that is still closing counts as having hit.
const int PARTICLE_ADVANCES = 8;
// Nodes of one mesh that a particle visits in one flight: those along some hundreds of triangles.
const uint PARTICLE_MESH_NODES = 2048u;
// Metres that a sliding particle may sink in.
const float PARTICLE_SLOP = 0.001;
// Share of a step. A life no longer than this ends with the step, whatever rounding has left of it.
const float LAST_MOMENT = 1.01;
// Seconds after which turbulence repeats.
const float TURBULENCE_PERIOD = 16.0;

// Share of a flake's radius by which it keeps clear of surfaces.
const float FLAKE_THICKNESS = 0.1;
// Radians a second, for each radian, at which a flake that has landed turns flat.
const float FLAKE_SETTLING_RATE = 15.0;
// A flake's aerodynamic coefficients. The first is a flat plate's; the rest are chosen so that paper
// flutters and card tumbles.
const float FLAKE_FACE_DRAG = 1.2;
const float FLAKE_EDGE_DRAG = 0.06;
const float FLAKE_TUMBLE_LIFT = 1.0;
const float FLAKE_LEVER = 0.5;
const float FLAKE_SPIN_DRAG = 3.0;

// Drivers flush denormals and CPUs do not, so stored values and impulses below these limits become zero.
const float TINY = 1e-12;
const float TINY_IMPULSE = 1e-15;
// Below this, a reciprocal or inverse square root is taken to be zero.
const float LEAST_DIVISOR = 1e-30;
// Stands for infinity, which is kept out of the state.
const float HUGE = 1e30;

// Limits that keep every product in the solver finite.
const float MAX_COORDINATE = 1e6; // metres
const float MAX_SPEED = 1e4; // metres a second
const float MAX_SPIN = 1e3; // radians a second
const float MAX_LOAD = 1e18; // newtons, newton metres or newton seconds

// Marks an index that points at nothing.
const uint NONE = 0xFFFFFFFFu;
