// Every tolerance and limit of the simulation, each with its unit and reason.

// Metres. Surfaces this close get a contact that lets them meet but not cross. A wider margin
// deflects bodies that would have missed each other.
const float CONTACT_MARGIN = 0.02;

// Metres. Room around a moving collider's bounds, so that most steps need no search for its pairs.
const float BOUNDS_SLACK = 0.04;
// Further steps of travel that new bounds anticipate.
const float BOUNDS_LOOKAHEAD = 3.0;

// Metres. A patch is reused until its boxes have moved this far against each other. Half the
// margin, so a corner that the patch left out cannot have come into contact.
const float RECYCLE_DISTANCE = 0.01;
// Share of the smaller box's radius that takes the place of RECYCLE_DISTANCE for small boxes.
const float RECYCLE_SHARE = 0.02;
// Cosine. Impulses carry over to a rebuilt patch only if its normal turned less than this.
const float SAME_NORMAL = 0.9;

// Share of a box's least half extent, up to a metre, by which another feature must beat the
// preferred one. Without it, rounding would pick among equals anew at every step.
const float FEATURE_BIAS = 0.001;
// Squared sine. Edges closer to parallel than this give no usable axis.
const float PARALLEL_EDGES = 1e-5;
// Share of a box's least half extent within which two contact points count as one.
const float SAME_POINT = 0.01;

// Share of the smaller shape's size to which the gap between two convex shapes is found.
const float SEPARATION_TOLERANCE = 2e-5;
// The same share, below which the direction of a gap is too uncertain, and cores count as touching.
const float TOUCHING_CORES = 1e-3;
const int APPROACH_TURNS = 32;
// Cosine. A face that looks this nearly along the normal may give its own.
const float SAME_FACE = 0.999;
// Cosine. A face that looks less along the normal than this gives no points.
const float STEEP_FEATURE = 0.3;
// Squared sine. A cylinder's cap that tilts less has no lowest point, and keeps its corners still.
const float LEVEL_CAP = 1e-7;
// Sine by which a normal may lean past a triangle's edge further than the surface does.
const float EDGE_TOLERANCE = 0.002;
// Cosine. A surface that falls away more steeply beyond an edge makes that edge a sharp one.
const float SHARP_FOLD = 0.7;
// A hidden edge's push to the front may be this many times the true depth. More would be a shape
// that is beside or behind the triangle.
const float HIDDEN_DEPTH = 4.0;

// Cycles a substep. Joints act as stiff springs too.
const float JOINT_CYCLES_PER_SUBSTEP = 0.3;
const float JOINT_DAMPING_RATIO = 2.0;
// Metres or radians a second at which a joint that has been pulled apart closes, at most.
const float MAX_JOINT_CORRECTION = 100.0;

// Hertz. Contacts act as stiff, heavily damped springs; twice this against immovable bodies.
const float CONTACT_HERTZ = 30.0;
// Cycles a substep. A spring faster than this is unstable.
const float MAX_CYCLES_PER_SUBSTEP = 0.125;
const float CONTACT_DAMPING_RATIO = 10.0;
// Metres a second. Overlapping bodies part no faster, so that they are not flung out.
const float MAX_PUSH_SPEED = 3.0;
// Metres a second. Slower impacts do not bounce, so that bouncing ends.
const float MIN_BOUNCE_SPEED = 1.0;

// Sweeps over a patch's points in each pass. With one, the first point takes more than its share
// and sets towers swaying.
const int PATCH_SWEEPS = 2;
// The same for a bounce, where any imbalance sends a box that lands flat away spinning.
const int BOUNCE_SWEEPS = 8;

// Seconds between the steps that look for islands to put to sleep.
const float REST_CHECK_INTERVAL = 0.12;
// An island sleeps once each of its bodies has stayed this many seconds within REST_DRIFT of one pose.
const float REST_TIME = 0.7;
// Metres, or this share of a small body's radius of gyration. A speed limit alone would freeze slow motion.
const float REST_DRIFT = 0.003;
const float REST_DRIFT_SHARE = 0.05;
// Metres a second. A faster body is trembling on the spot, not resting.
const float REST_SPEED = 0.05;
// Metres a second. Nothing would stop a body that touches nothing, so it rests only below this.
const float FREE_REST_SPEED = 1e-5;

// Share of a collider's inner radius. That is its core, and it is swift if it moves further in a step.
const float CORE_SHARE = 0.5;
// Metres of a step's travel that bounds cover at most, so that swift colliders do not pair with everything.
const float MAX_SWEEP = 20.0;
// Metres, or a quarter of the core. A sweep that goes less deep has grazed, as at a seam in a floor.
const float GRAZE_DEPTH = 0.002;
// Share of the smaller shape's size, up to a metre, within which a sweep has arrived.
const float ARRIVAL_TOLERANCE = 1e-4;
// Radians of turning over which one axis is trusted to keep two shapes apart.
const float TRUSTED_TURN = 0.5;
const int SWEEP_TURNS = 24;
const int ROOT_TURNS = 8;
// Metres. A contact that has begun ends only at this gap, so that its events do not chatter.
const float PARTING_GAP = 0.002;

// A particle stays where it is after this many impacts in one step.
const int PARTICLE_IMPACTS = 4;
// Advances toward one collider, after which a particle that is still closing counts as having hit.
const int PARTICLE_ADVANCES = 8;
// Nodes of one mesh that a particle looks at in one flight: those along some hundreds of triangles.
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

// Drivers flush denormals and CPUs do not, so stored values below these become zero.
const float TINY = 1e-12;
const float TINY_IMPULSE = 1e-15;
// Below this, a reciprocal or inverse root is taken to be zero.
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
