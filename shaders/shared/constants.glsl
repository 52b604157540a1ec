// Every tolerance and limit of the simulation, each with its unit and reason.

// Metres. Surfaces this close get a speculative contact, which lets them meet but not cross. A wider margin deflects
// bodies that would have missed each other.
const float SPECULATIVE_DISTANCE = 0.02;

// Metres. The margin of a moving collider's fat AABB, so that most steps need no search for its pairs.
const float AABB_MARGIN = 0.04;
// A hull with more vertices gets its AABB from its box and its reach, which bounds the cost in each step.
const uint BOUNDED_VERTICES = 32u;
// Further steps of travel that a new fat AABB anticipates.
const float AABB_LOOKAHEAD = 3.0;

// Metres. A manifold is recycled until its colliders have moved this far against each other. Half of
// SPECULATIVE_DISTANCE, so a corner that the manifold left out cannot have come into contact.
const float RECYCLE_DISTANCE = 0.01;
// Share of the smaller collider's radius that takes the place of RECYCLE_DISTANCE for small colliders.
const float RECYCLE_SHARE = 0.02;
// Times as far for a triangle's manifold that was not needed, for which those around it stand in.
const float SPARE_RECYCLING = 2.0;
// Cosine. Impulses carry over to a rebuilt manifold only if its normal turned less than this.
const float SAME_NORMAL = 0.9;

// Share of a box's least half extent, up to a metre, by which another feature must beat the
// preferred one. Without it, rounding would pick among equals anew at every step.
const float FEATURE_BIAS = 0.001;
// Squared sine. Edges closer to parallel than this give the SAT no usable axis.
const float PARALLEL_EDGES = 1e-5;
// Share of a box's least half extent within which two contact points count as one.
const float SAME_POINT = 0.01;
// For other shapes it is of their size, up to this many times their width, so that a needle stands on more than a line.
const float MAX_POINT_ASPECT = 4.0;
// Share of the smaller shape's size within which overlaps count as equally deep, when a manifold chooses its points.
const float SAME_DEPTH = 0.01;
// A point that is apart must add this many times as much to a manifold's span as one that overlaps, to take its place.
const float OVERLAP_WEIGHT = 5.0;

// Share of the smaller shape's size to which GJK and EPA find a separation.
const float SEPARATION_TOLERANCE = 2e-5;
// Share of the smaller shape's size. Below this distance GJK's normal is too uncertain, so EPA takes over.
const float TOUCHING_CORES = 1e-3;
// Share of that size. Shapes that rest on each other are lifted to this gap, where GJK can serve them, this many times.
const float LIFTED_GAP = 5e-3;
const int LIFTS = 2;
// Cosines. What GJK then finds stands if its normal is this close to the lift: if it is a face's, and if not.
const float LIFTED_FACE = 0.98;
const float SETTLED_NORMAL = 0.9999;
// Share of the thinner core's half thickness, up to which an overlap is lifted. A deeper one may have another way out.
const float SHALLOW_OVERLAP = 0.25;
// Metres beyond the contact margin, up to which GJK refines the gap of a pair that is apart. It is then left alone
// until its colliders have moved that far.
const float REFINED_CLEARANCE = 0.01;
// Projections from one shape onto the other, in a search for an axis that spares a pair GJK.
const int PROJECTIONS = 2;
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
// The same for a shape that comes from behind: its centre must be within a third of its radius of the face.
const float BACKFACE_DEPTH = 2.0;
// Share of the depth along the best face axis that an edge axis must save, if two boxes go on overlapping. An edge
// gives one point, about which they would only pivot, and never part.
const float EDGE_AXIS_SAVING = 0.5;
// Cosine. Two boxes whose edges cross with a normal this close to a face's, 11 degrees, meet in that face's points.
const float FLAT_CROSSING = 0.98;
// A curved surface whose radius is this many times that of the other shape meets it in a flat facet, not in a point.
const float VAST_RADIUS = 4.0;
// Share of the other shape's size by which that facet's rim stands off the true surface.
const float FACET_SAG = 0.002;
// Cosine. Contacts whose normals are closer than this, a fifth of a degree, are with one plane.
const float SAME_PLANE = 0.999995;
// A point that a hull keeps from its last manifold counts as higher by this share of how far it has slid.
const float KEPT_POINT_SLOPE = 0.25;
// Share of the smaller shape's size that it must be from every other point, to be worth a place.
const float KEPT_POINT_SPACING = 0.05;
// The same for one that carries a load, whose lever would change with its place.
const float LOADED_POINT_SPACING = 0.015;
// Share of that size by which another point must be deeper than all that a hull is seated on, to displace one.
const float SEAT_SLOP = 0.003;
// Cosine. Capsules and cylinders whose axes are closer than this, 26 degrees, keep their points as hulls do.
const float SIDE_BY_SIDE = 0.9;
// A collider that has no more contacts with triangles than this has them all solved.
const uint FEW_TRIANGLES = 8u;
// Metres, or this share of a small collider's radius. A trial motion moves its surface this far: about as far as the
// solver may in a step that foresaw none of it.
const float TRIAL_SHIFT = 0.005;
const float TRIAL_SHIFT_SHARE = 0.1;
// Share of its gap that a triangle whose nearest edge is hidden must move, before it is tested again.
const float HIDDEN_CLEARANCE = 0.25;
// Tangent by which a normal is tilted to find one end of its feature: well above a normal's error.
const float FEATURE_TILT = 0.05;

// Seconds. A step that is longer than usual gets more substeps than were asked for, so that it is no softer.
const float USUAL_STEP = 1.0 / 60.0;
// Seconds. A longer step is taken in stretches, each of which finds its own contacts. Steps at 45 Hz stay whole.
const float MAX_STRETCH = 1.0 / 44.0;
// Seconds in which constraints stiffen by a factor of e squared once substeps have become shorter; see `Step`.
const float STIFFENING_TIME = 0.25;
// The reference substep is at least the usual one over this. Stiffer joints would only amplify rounding.
const float MAX_STIFFENING = 16.0;
// Stored impulses grow by at most this factor with the reference substep, since they may be those of a blow.
const float MAX_WARM_START_GROWTH = 2.0;

// Cycles a substep. Joints are soft constraints: stiff, damped springs.
const float JOINT_CYCLES_PER_SUBSTEP = 0.3;
const float JOINT_DAMPING_RATIO = 2.0;
// Share of its neighbours' moment that a slender link between two joints has about its length; see `least_moment`.
const float LENT_INERTIA = 0.025;
// Share of a neighbour's moment about the link's centre that counts. For equal rods end to end, that is a rod's own.
const float LEVER_SHARE = 1.0 / 13.0;
// A link whose least moment is above this share of its greatest is stout enough as it is.
const float LINK_MOMENT_RATIO = 0.1;
// The same for a body with one joint. Below it, rounding would spoil the factoring of that joint's rows.
const float LEAST_LENT_INERTIA = 0.004;
// Squared radians a substep, below which the swing across a distance joint is left undamped; see `damp_whip`.
const float WHIP_STIFFNESS = 0.1;
// The same, below which a cone is spared the work: it would take a thousandth of the swing round it.
const float LEAST_CONE_STIFFNESS = 0.01;
// Metres or radians a second at which a joint that has been pulled apart closes, at most.
const float MAX_JOINT_CORRECTION = 100.0;

// Hertz. Contacts are soft constraints: stiff, heavily damped springs; twice this frequency against immovable bodies.
const float CONTACT_HERTZ = 30.0;
// Cycles a substep. A spring faster than this is unstable, so a contact's or a joint's acts as if it had this many.
const float MAX_CYCLES_PER_SUBSTEP = 0.125;
const float CONTACT_DAMPING_RATIO = 10.0;
// Metres a second. Overlapping bodies part no faster, so that they are not flung out.
const float MAX_PUSH_SPEED = 3.0;

// Only a contact between masses that differ by this factor can strain an island.
const float UNEVEN_MASS_RATIO = 8.0;
// Metres by which such a contact may give under a load, and under a blow.
const float CONTACT_GIVE = 0.005;
const float BLOW_GIVE = 0.02;
// Metres and radians by which a joint may give under its load, and one that is meant to hold a pose.
const float JOINT_GIVE = 0.004;
const float JOINT_BEND = 0.03;
const float FIRM_JOINT_GIVE = 0.0005;
const float FIRM_JOINT_BEND = 0.0002;
// Less for a joint between uneven masses, which speaks for any chain behind it, whose links give twice as much.
const float UNEVEN_JOINT_GIVE = 0.0015;
// The share of its gap that a joint of a refined island closes in a second, at least.
const float REFINED_CLOSING_RATE = 10.0;

// Turns that rolling resistance and friction take in a substep. Each leaves 5/7 of a ball's error.
const int ROLLING_ITERATIONS = 8;

// Cosine. A one-way collider stops what meets it within 75 degrees of its direction.
const float ONE_WAY_CONE = 0.25;
// Metres, or the body's core radius if that is less. A body that was deeper a step ago is part of the way through.
const float ONE_WAY_SLOP = 0.01;
// Metres. The separation that a contact is given while its body passes through.
const float PASSING_GAP = 1000.0;

// Metres a second. A contact that closes more slowly is resting, and no blow.
const float MIN_BLOW_SPEED = 0.1;

// A move with at most this many steps left arrives in the next, so that rounding adds no step to it.
const float LAST_MOVE_STEPS = 1.05;

// Metres a second. Unless the world has a threshold of its own, slower impacts do not bounce, so that bouncing ends.
const float MIN_BOUNCE_SPEED = 0.05;
// Seconds. Nor do those whose speed gravity would give in this time. On Earth that is a
// drop of 5 cm, while pool balls still bounce off each other at a crawl.
const float MIN_BOUNCE_TIME = 0.1;
// Metres, or this share of a small body's size. A bouncy contact that stays deeper is being crushed.
const float MAX_BOUNCE_DEPTH = 0.01;
const float BOUNCE_DEPTH_SHARE = 0.25;
// Metres a second. A faster landing on several level surfaces is resolved as one impact, with this restitution. A
// slower one is thrown aside so little that friction stops it within a millimetre or two.
const float LANDING_SPEED = 1.0;
const float LANDING_RESTITUTION = 1e-6;
// Share of a step within which a body must reach those surfaces: far above the error of a time of impact.
const float LANDING_SPREAD = 0.02;
// Metres a second squared. A bouncy contact whose load gives its bodies more than this passes a blow on at once.
const float SUPPORT_ACCELERATION = 4.0;
// Metres. Points that are this near when the first one hits are part of the same impact.
const float SIMULTANEOUS_GAP = 0.002;
// Iterations over a substep's impacts, and the share of each one's progress that the next carries on with. They bring a
// flat landing on any number of triangles to within 0.1% of its true speed. With a greater share they overshoot.
const uint IMPACT_ITERATIONS = 20u;
const float IMPACT_MOMENTUM = 0.4;
// The share for a body with supports, through which a heavy one's blow passes slowly.
const float SUPPORTED_MOMENTUM = 0.55;
// Further iterations for their friction, and for holding bodies back from the next.
const uint IMPACT_FRICTION_ITERATIONS = 2u;
const uint IMPACT_HOLD_ITERATIONS = 2u;

// Iterations over a manifold's points in each solver pass. With one, the first point takes more than its share and sets
// towers swaying.
const int MANIFOLD_ITERATIONS = 2;
// Metres a second. A pass that changes a point's velocity by more is a blow, and solves the manifold's points in full.
const float BLOW_SPEED = 2.0;
const int BLOW_ITERATIONS = 8;
// Share by which each point's inverse effective mass is raised for a direct solve: far above rounding, and too small to
// leave a speed that shows.
const float POINT_REGULARISATION = 1e-4;
// Radians a step. Anchors are moved ahead on a body that turns faster; below this a rider drifts by under a ten
// thousandth of its radius in a second.
const float MIN_RIDING_TURN = 1e-3;
// A collider can balance on a curve whose radius is this many times its own half thickness. Equal logs cannot.
const float BALANCING_RADIUS = 1.05;
// Tangent. A body that meets a surface more steeply has struck it, and not glided into it.
const float MAX_RAMP_SLOPE = 0.25;

// Share of the greater by which two moments of inertia may differ and count as equal in the choice of a SolverFrame. It
// bounds the error in an impulse's work, and lets the hull of a wheel pass for round.
const float SAME_MOMENT = 0.03;
// A body is slender if the moment about its length is below this share of the others: a rod of five times its
// thickness.
const float SLENDER_MOMENT_RATIO = 0.08;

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
// as at a seam in a floor, and gets no time of impact. A lower step in a floor is only a seam.
const float GRAZE_DEPTH = 0.002;
// Share of that depth by which a surface at a collider's rim counts as farther than one beneath its centre.
const float OFFSIDE_SHARE = 0.25;
// Metres. After the solver, a sweep lets two solids sink this much further into each other, if they are thick enough.
const float SWEEP_SLOP = 0.005;
// Share of the depth that a sweep allows, to within which it measures overlaps. Round shapes would take EPA far longer.
const float SWEEP_SLACK = 0.1;
// Radians a step. A contact cannot follow a faster turn, so a body that a sweep stops keeps only this share of one.
const float MAX_FOLLOWED_TURN = 1.0;
const float STOPPED_SPIN_SHARE = 0.5;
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

// Share of a probe's radius to within which its cast finds a surface, in at most this many advances.
const float PROBE_TOLERANCE = 5e-4;
const int PROBE_ADVANCES = 12;
// The normal at a triangle's edge is found once its slope changes by less than this, in at most this many steps.
const float LEAN_TOLERANCE = 2e-3;
const int LEAN_ITERATIONS = 6;
// Cosine. A cast passes a surface that it meets more nearly edge on than this.
const float GLANCING_CAST = 0.05;
// Nodes of one mesh that a probe visits in each of its two passes: those around about a thousand triangles.
const uint PROBE_MESH_NODES = 4096u;
// Share of a character's radius by which it may overlap what it is not standing on.
const float PROBE_SKIN = 0.02;
// Cosine, and metres. A slope or a step that is exactly at a character's limit is within it.
const float SLOPE_TOLERANCE = 1e-4;
const float STEP_TOLERANCE = 0.002;
// Share of a character's radius. It is on the floor at the foot of a steep slope, if that floor is this near.
const float STEEP_HANDICAP = 0.05;
// Share of its radius that a step's tread must be deep.
const float LEAST_TREAD = 1.0 / 3.0;
// Share of its radius by which it looks ahead for walls, at most. The solver stops what is faster.
const float LOOK_AHEAD = 0.75;
// Share of its radius by which it leans into a wall, so that their contact has events.
const float WALL_OVERLAP = 5e-4;
// The walls that it is turned aside by in one step, and the metres a second by which it may break one.
const int MOST_WALLS = 4;
const float WALL_TOLERANCE = 1e-3;
// Sine. A ceiling that is more nearly parallel to a character's ground is left to the solver.
const float LEVEL_CEILING = 0.02;
// Metres a second. A slower departure from its course is rounding, or the error of a contact's normal.
const float CREEP_SPEED = 0.01;
// Metres a second. A smaller change of a character's velocity is no knock, and does not take it off its ground. It is
// above SLEEP_SPEED, which falling asleep takes away.
const float LEAST_KNOCK = 0.1;
// Metres a second squared, at which a character's feet stop a knock.
const float SKID_DECELERATION = 10.0;
// A body is light to a character that is over this many times as heavy.
const float LIGHT_MASS_RATIO = 4.0;

// Cosine. A wheel does not feel a surface that is steeper than this, 75 degrees, against its suspension.
const float GLANCING_WHEEL = 0.25;
// Share of its radius by which a wheel looks beyond its full extension.
const float WHEEL_MARGIN = 0.05;
// A wheel carries at least this much of an even share of its chassis, and by default has this share of that mass.
const float LEAST_SPRUNG_SHARE = 0.1;
const float WHEEL_MASS_SHARE = 0.05;
// A tyre's force over its load, for each radian of slip angle or each unit of slip ratio. A road tyre has 10 to 20.
const float TYRE_STIFFNESS = 15.0;
// Steps of Newton's method toward the direction in which a tyre slides.
const int GRIP_ITERATIONS = 2;
// Per second. A wheel in the air slows at this rate, so that an overturned vehicle comes to sleep.
const float BEARING_DRAG = 0.5;
// Per second, and metres a second at most, at which a bump stop lifts a chassis that has sunk past it.
const float BUMP_STOP_RATE = 20.0;
const float BUMP_STOP_SPEED = 0.3;
// Iterations over the wheels of a vehicle that is on a bump stop. With one, the first wheel takes the blow and rolls
// it.
const int BUMP_STOP_ITERATIONS = 6;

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

// Metres between which a particle's radius stays as it grows or shrinks.
const float MIN_PARTICLE_RADIUS = 1e-4;
const float MAX_PARTICLE_RADIUS = 1e4;

// Lengths of liquids and grains are in spacings, unless they say otherwise.
// The distance within which a pair is listed for a substep: one with a liquid, and one of two grains.
const float LIQUID_REACH = 2.0;
const float GRAIN_REACH = 1.2;
// The same for a wall, beyond what the particle closes on it in the substep.
const float LIQUID_WALL_REACH = 1.75;
const float GRAIN_WALL_REACH = 0.8;
// The farthest that a particle looks ahead for walls.
const float MAX_WALL_TRAVEL = 64.0;
// The distance that sound travels in a fine step. From about 1 on, a liquid is unstable.
const float COURANT_NUMBER = 0.8;
// Share of its volume beyond which compressing a liquid raises its pressure no further.
const float MAX_COMPRESSION = 0.3;
// The viscosity that every liquid has, which calms its particles, and the most that is stable. Both are shares of the
// bulk modulus times the fine step.
const float LEAST_VISCOSITY = 0.0008;
const float MOST_VISCOSITY = 0.04;
// The two parts of surface tension, which together give a drop Rayleigh's period. With less cohesion it sheds spray.
const float GRADIENT_TENSION = 2.3;
const float COHESION = 0.5;
// For each spacing. From this gradient on, the surface's energy grows in proportion.
const float FULL_GRADIENT = 0.3;
// The greatest surface tension that is stable, as a share of the bulk modulus times the spacing.
const float MOST_TENSION = 0.02;
// How far behind a collider's surface the liquid that it stands for begins. It makes a tank hold its own volume.
const float WALL_SETBACK = -0.045;
// The least distance from a particle's centre to a wall. With more, a liquid would rest on it, which damps waves.
const float LIQUID_CLEARANCE = 0.2;
const float GRAIN_CLEARANCE = 0.3;
// A wall that a nearer one hides is still listed if the particle will come this close to it.
const float LIQUID_WALL_THREAT = 0.4;
const float GRAIN_WALL_THREAT = 0.55;
// The share of its travel by which neighbours may knock a particle off its path.
const float WALL_SCATTER = 0.5;
// A point this close to a wall's plane lies in it.
const float WALL_FLATNESS = 0.02;
// The most walls of a particle, or of a soft body's node.
const uint MAX_WALLS = 4u;
// Cosine. Walls as nearly parallel as this are one surface.
const float PARALLEL_WALLS = 0.9;
// Below this cosine they face each other.
const float OPPOSED_WALLS = -0.1;
// The coefficient of a liquid's skin friction, and the most of its slip that a wall takes in a fine step.
const float SKIN_FRICTION = 0.01;
const float MOST_WALL_DRAG = 0.2;
// The share of a particle's mass that its push on a wall has behind it. A body that is lighter than all that touches it
// by this measure would not be stable, and is made softer.
const float LIQUID_WALL_STIFFNESS = 0.15;
const float GRAIN_WALL_STIFFNESS = 0.3;
// The most that the mass of all that touches a body may be of its proxy's, if constraints hold the body. They do if
// they change its velocity by more than the second in a substep, in metres or radians a second.
const float MAX_HELD_BURDEN = 3.0;
const float LEAST_HOLD = 1e-5;
// What a fine step changes two grains' relative velocity by: along their normal, for their overlap and their speed of
// approach; and across it, for their stretch and their slip.
const float GRAIN_STIFFNESS = 0.2;
const float GRAIN_DAMPING = 0.2;
const float GRIP_STIFFNESS = 0.1;
const float GRIP_DAMPING = 0.1;
// A grain's diameter is at least this share of the spacing. Equal ones would crystallise.
const float SMALLEST_GRAIN = 0.9;
// Per second. What a particle was forgiven at birth is withdrawn by this much, and by this share of itself.
const float FORGIVENESS_RATE = 0.1;
const float FORGIVENESS_DECAY = 2.0;
// Share of its volume by which a liquid at rest may be compressed further in one fine step. Noise is a fifth of it.
const float CALM_COMPRESSION_STEP = 0.002;
// The most by which a newborn grain shrinks to fit.
const float MAX_GRAIN_EXCESS = 0.9;
// With a greater excess than these, a particle is jammed.
const float JAMMED_LIQUID = 2.0;
const float JAMMED_GRAIN = 0.6;
// The most that a particle is displaced along each axis: at birth, and in each substep while it is jammed.
const float BIRTH_JITTER = 0.01;
const float JAMMED_HOP = 0.15;

// Metres. The least softening of mutual gravity, which keeps it finite.
const float MIN_SOFTENING = 1e-4;
// The softening is also at least this many of the cells that the tree's keys tell apart.
const float SOFTENING_CELLS = 4.0;
// The most nodes and stars that one walk of the tree takes in detail. It opens no node after that.
const uint MAX_GRAVITY_TERMS = 24000u;
// With more stars than this, a narrower opening angle could take a walk past that.
const uint STARS_AT_ANY_ANGLE = 16384u;
const float LEAST_ANGLE_FOR_MANY = 0.3;

// Metres. A soft body's origin moves to the middle of its AABB once that is this far away.
const float SOFT_ORIGIN_RANGE = 1.0;
// The most that an element is taken to be stretched, which keeps its rows finite.
const float MAX_SOFT_STRETCH = 1000.0;
// m/s^2. Cloth whose bending accelerates a crease by about this, or less, has its hinges solved once in a substep.
const float SLIGHT_BENDING = 1.0;
// Seconds. The inertia of a strand's frames is chosen for this fine step.
const float USUAL_FINE_STEP = USUAL_STEP / 16.0;
// Times a segment's mass and its squared length. More inertia lets a strand be stiffer, and makes it slower to turn.
const float LEAST_FRAME_INERTIA = 0.125;
const float MOST_FRAME_INERTIA = 4.0;
// Metres. A node or a face gets a contact within this distance, besides its travel.
const float SOFT_CONTACT_MARGIN = 0.01;
// Metres. It stands for a particle's spacing in a soft body's search for walls.
const float SOFT_PROBE_SPACING = 0.02;
// The most contacts of a face, of its inside or one side, and the most nodes of a mesh's BVH that it visits for each.
const uint FACE_CONTACTS = 4u;
const uint SIDE_CONTACTS = 2u;
const uint FACE_MESH_NODES = 256u;
// Share of a soft body's radius by which a sphere may bulge into a face. Where the mesh is that fine it rests on its
// nodes alone. A face would rock, since the point that it touches rolls, and is found only once in a substep.
const float SPHERE_SLACK = 0.5;
// Share of the way from a face's corner over which its contacts fade in.
const float CORNER_FADE = 0.1;
// Tangents. A face looks this far aside for a collider's corner, and an edge that rises less may be about to touch.
const float CORNER_BIAS = 0.1;
const float EDGE_TILT = 0.1;
// Cosine. A mesh's edge that folds less cannot poke into a face.
const float BLUNT_EDGE = 0.999;
// Per second, and m/s. An overlap that a fine step starts with is undone no faster, so that nothing is thrown.
const float SOFT_RECOVERY_RATE = 20.0;
const float SOFT_RECOVERY_SPEED = 2.0;
// A row that shares its masses undoes only a part of its depth. So it may undo this many times the fine step's
// approach.
const float SHARED_ROW_FIRMNESS = 4.0;
// Share of its lightest node's inverse mass that a row has at least, so that one beside a pin moves nothing far.
const float LEAST_ROW_RESPONSE = 0.1;
// Share of an attachment's error that a fine step undoes, and the most speed at which it does, in m/s.
const float ATTACHMENT_RECOVERY = 0.2;
const float ATTACHMENT_SPEED = 50.0;
// Share of a soft body's mean edge: the least and the most margin of its features for pairs, which is otherwise its
// radius; the most travel that their AABBs cover; and the most that a pair allows for one side being stopped.
const float LEAST_PAIR_MARGIN = 0.03;
const float MOST_PAIR_MARGIN = 0.1;
const float MAX_PAIR_TRAVEL = 8.0;
const float PAIR_STOPPING = 0.5;
// Share of a pair's thickness that truncation keeps clear.
const float PAIR_CLEARANCE = 0.1;
// A corner or an edge keeps this many of its pairs, the nearest. One that is near more than CROWDED_FACES keeps none.
const uint FEELER_PAIRS = 16u;
const uint CROWDED_FACES = 1024u;
// Spacings from a soft body's surface: where a particle of a liquid rests, and a grain; the margin within which either
// gets a contact; and the least distance, which is kept whatever the cost in momentum.
const float LIQUID_SOFT_CLEARANCE = 0.6;
const float GRAIN_SOFT_CLEARANCE = 0.475;
const float MATTER_SOFT_MARGIN = 0.25;
const float LEAST_SOFT_CLEARANCE = 0.2;
// Metres. Cloth that is held takes on the inertia of a layer this deep of the matter that touches it.
const float ADDED_MASS_DEPTH = 0.02;
// It takes on inertia from a rigid body that has stretched a face to this many times its area.
const float OVERSTRETCH = 1.1;
// Times its own mass, for each further area; and the most, as a share of the rigid body's mass.
const float ADDED_MASS_PER_STRETCH = 40.0;
const float MOST_ADDED_LOAD = 0.15;
// kg/m^3; and the drag coefficients of a flat plate or a rope across the wind, and along it.
const float SOFT_AIR_DENSITY = 1.2;
const float CROSS_DRAG = 1.2;
const float SKIN_DRAG = 0.02;
// The most by which squeezing multiplies a balloon's pressure.
const float MAX_SQUEEZE = 4.0;
// Radians in a fine step. The most by which a balloon is turned back; more is a blow, and no steady torque.
const float MOST_UNWINDING = 1e-3;
// The strain to which pressure may take cloth that is softer than was asked, and any cloth.
const float MAX_INFLATION = 0.1;
const float MAX_ASKED_INFLATION = 2.0;
// Share of its mean edge. A soft body is calm while each node stays this near to one place, or within SLEEP_DRIFT.
const float SOFT_SLEEP_DRIFT = 0.01;
// Seconds. One that is woken, and then stays calm, sleeps again after this.
const float SOFT_WAKE_TIME = 0.1;
// A soft body whose AABB overlaps more colliders stays awake.
const uint MAX_SURROUNDINGS = 1024u;
// If more soft bodies than this leave their places at once, all the others wake.
const uint MAX_VACANCIES = 1024u;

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
const float MAX_SUBSTEP_SPIN = 1e5; // radians a second, within a step
const float MAX_SUMMED_SPIN = 1e9; // radians a second, in fixed point; a needle's twist must not be cut by component
const float MAX_LOAD = 1e18; // newtons, newton metres or newton seconds

// Marks an index that points at nothing.
const uint NONE = 0xFFFFFFFFu;
