// The rows of a joint. Unlike a contact's, its Jacobian follows the bodies in every substep, without which a taut
// chain of light links would shake itself apart.
//
// A joint has up to three linear and three angular rows that are locked, a row for its free axis (limits, motor and
// spring), and one for its cone. The locked rows are solved exactly, by block elimination: see `factor_block` and
// `add_reactions`.

#include "shared/body/body.glsl"
#include "shared/body/gyration.glsl"
#include "shared/body/integrate.glsl"
#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/solver/constraint.glsl"
#include "shared/solver/joint.glsl"

// A linear impulse on b, and the angular impulses about each body's centre of mass that go with it. Body a gets the
// opposites of `linear` and `angular_a`.
struct BodyImpulses {
    vec3 linear;
    float unused_0;
    vec3 angular_a;
    float unused_1;
    vec3 angular_b;
    float unused_2;
};

// A joint's frame on one of its bodies.
struct JointSide {
    // Its rotation in the body's SolverFrame, and that frame's swing and axis.
    vec4 rotation;
    vec4 swing;
    vec3 axis;
    Gyration gyration;
    // From the body's centre of mass to the anchor, in the axes of the joint's frame.
    vec3 arm;
    uint body;
};

struct JointConstraint {
    JointSide a;
    JointSide b;
    // From a's centre of mass to b's.
    vec3 between;
    // The share of the stored impulses that outlasts this step.
    float impulse_carry;
    // All that the joint has applied to the bodies in this substep, which warm starts the next.
    BodyImpulses given;
    // Its impulse on b, and its angular impulse about b's anchor, so far in this step and in world space.
    Wrench load;
    JointSettings settings;
    JointImpulses impulses;
    float spring_inverse_mass;
    // The joint's. Only a GPU notes it here.
    uint slot;
    float unused_0;
    float unused_1;
};

// Up to three rows that are solved at once, with the LDL^T factors of their inverse effective mass. A row that is not
// in use is zero, and one along which the bodies cannot move has no mass.
struct Block {
    Jacobian along[3];
    // Each row's position error, in metres or radians.
    vec3 error;
    // The diagonal of D^-1.
    vec3 masses;
    // The entries of L D below its diagonal: yx, zx and zy.
    vec3 couplings;
};

// A joint's rows, as its bodies stand. Each carries the reactions that it calls up in the blocks before it, and so
// disturbs none of them. Otherwise a small body far from its anchor would only spin on the spot when a limit or a motor
// turned it.
struct JointAxes {
    Block linear;
    Block angular;
    Jacobian free;
    float free_mass;
    // The free coordinate, in metres or radians.
    float measure;
    // What its reactions add to that. Springs and limits must count it, or they would push along one row for an error
    // along another, and flutter.
    float reaction_error;
    Jacobian cone;
    float cone_mass;
    // The row that leads round the cone, without reactions.
    Jacobian round_cone;
    // Radians between the two frames' X axes, with what the cone's reactions add.
    float swing;
    // From b's centre of mass to its anchor, in world space.
    vec3 arm_b;
};

// A joint as it is seen from one body's SolverFrame: the axes of its frame on a, and the arm to where it acts.
struct JointView {
    Axes axes;
    vec3 arm;
};

// The row along a world direction, which is `in_a` and `in_b` to the two views.
Jacobian row_along(vec3 direction, vec3 in_a, vec3 in_b, JointView a, JointView b) {
    return Jacobian(direction, cross3(a.arm, in_a), cross3(b.arm, in_b));
}

// The rows along and about a vector that is given in the joint's frame on a, whose world axes are `frame`.
Jacobian along_local(vec3 local, Axes frame, JointView a, JointView b) {
    return row_along(from_axes(frame, local), from_axes(a.axes, local), from_axes(b.axes, local), a, b);
}

Jacobian about_local(vec3 local, JointView a, JointView b) {
    return Jacobian(vec3(0.0), from_axes(a.axes, local), from_axes(b.axes, local));
}

Jacobian no_row() { return Jacobian(vec3(0.0), vec3(0.0), vec3(0.0)); }

bool locks_rotation(uint kind) { return kind != JOINT_BALL && kind != JOINT_DISTANCE; }

bool has_no_extra_rows(JointSettings settings) {
    return !has_bits(settings.flags, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG | JOINT_CONED);
}

// The least inverse effective mass of a row that is more than rounding error, where axes are locked.
float least_inverse_mass(bool is_angular, InverseMasses a, InverseMasses b) {
    return 1e-6 * (is_angular ? max_component(a.diagonal + b.diagonal) : a.inverse_mass + b.inverse_mass);
}

float mass_above(float k, float least) { return k > least ? reciprocal(k) : 0.0; }

// Factors a block's inverse effective mass K = J M^-1 J^T as L D L^T, by Gaussian elimination:
//
//   Dx = Kxx
//   Dy = Kyy - Kxy^2 / Dx
//   Dz = Kzz - Kxz^2 / Dx - yz^2 / Dy,  where yz = Kyz - Kxy Kxz / Dx.
//
// Below its unit diagonal, L has Kxy / Dx, Kxz / Dx and yz / Dy. A pivot that is only rounding error belongs to a row
// that is unused, immovable or dependent on those before it. Its reciprocal is taken as zero, which drops the row.
// The caller gives K's diagonal, which a spring raises.
void factor_with_diagonal(inout Block block, vec3 diagonal, bool is_angular, InverseMasses a, InverseMasses b) {
    Jacobian x = block.along[0];
    Jacobian y = block.along[1];
    Jacobian z = block.along[2];
    float least = exact_max(1e-6 * max_component(diagonal), least_inverse_mass(is_angular, a, b));
    float xy = inverse_effective_mass(y, x, a, b);
    float xz = inverse_effective_mass(z, x, a, b);
    float mass_x = mass_above(diagonal.x, least);
    float mass_y = mass_above(diagonal.y - xy * mass_x * xy, least);
    float yz = inverse_effective_mass(z, y, a, b) - xy * mass_x * xz;
    float mass_z = mass_above(diagonal.z - xz * mass_x * xz - yz * mass_y * yz, least);
    block.masses = vec3(mass_x, mass_y, mass_z);
    block.couplings = vec3(xy, xz, yz);
}

vec3 block_diagonal(Block block, InverseMasses a, InverseMasses b) {
    return vec3(
        inverse_effective_mass(block.along[0], block.along[0], a, b),
        inverse_effective_mass(block.along[1], block.along[1], a, b),
        inverse_effective_mass(block.along[2], block.along[2], a, b));
}

void factor_block(inout Block block, bool is_angular, InverseMasses a, InverseMasses b) {
    factor_with_diagonal(block, block_diagonal(block, a, b), is_angular, a, b);
}

// K^-1 velocity: the impulses that change the velocity along a block's rows by this much. Forward substitution through
// L, then back substitution through D L^T.
vec3 block_impulses(Block block, vec3 velocity) {
    vec3 masses = block.masses;
    vec3 couplings = block.couplings;
    velocity.y -= couplings.x * masses.x * velocity.x;
    velocity.z -= couplings.y * masses.x * velocity.x + couplings.z * masses.y * velocity.y;
    vec3 impulses = vec3(0.0, 0.0, velocity.z * masses.z);
    impulses.y = (velocity.y - couplings.z * impulses.z) * masses.y;
    impulses.x = (velocity.x - couplings.x * impulses.y - couplings.y * impulses.z) * masses.x;
    return impulses;
}

// Adds a block's reactions to a later row J, and returns what they add to that row's position error.
//
// A unit impulse along J changes the velocity along the block's rows B by B M^-1 J^T. The block would answer with the
// impulses -r, where r = K^-1 B M^-1 J^T. The row that includes this answer,
//
//   J' = J - r^T B,  has  B M^-1 J'^T = 0,
//
// so neither disturbs the other, and solving them one after the other solves them together. The inverse effective mass
// of J' is the Schur complement of K, and its position error is that of J less r . (the block's errors).
float add_reactions(Block block, inout Jacobian along, InverseMasses a, InverseMasses b) {
    vec3 disturbance = vec3(
        inverse_effective_mass(block.along[0], along, a, b), inverse_effective_mass(block.along[1], along, a, b),
        inverse_effective_mass(block.along[2], along, a, b));
    vec3 reactions = flush_to_zero3(block_impulses(block, disturbance), TINY);
    for (int i = 0; i < 3; i++) {
        along.direction -= block.along[i].direction * reactions[i];
        along.lever_a -= block.along[i].lever_a * reactions[i];
        along.lever_b -= block.along[i].lever_b * reactions[i];
    }
    return -dot3(reactions, block.error);
}

// The angle within half a turn of which a joint's is taken to be. Between limits that is where it last was, so that one
// at half a turn is not passed unseen. A spring without limits pulls the short way round.
float expected_angle(JointSettings settings, JointImpulses impulses) {
    bool is_limited = has_bits(settings.flags, JOINT_LIMITED);
    return is_limited ? clamped(impulses.angle, settings.lower, settings.upper) : settings.rest;
}

// How a joint's bodies stand.
struct JointGeometry {
    // The world axes of its frame on a, in which the next three are given.
    Axes frame;
    // The rotation and the offset of its frame on b.
    vec4 relative;
    vec3 gap;
    vec3 arm_b;
    JointView a;
    JointView b;
};

JointGeometry geometry_of_joint(uint kind, JointConstraint constraint) {
    vec4 rotation_a = compose(constraint.a.swing, constraint.a.rotation);
    vec4 a_in_b = compose(conjugate(constraint.b.swing), rotation_a);
    Axes frame = axes_of(rotation_a);
    JointView view_a = JointView(axes_of(constraint.a.rotation), vec3(0.0));
    JointView view_b = JointView(axes_of(a_in_b), rotate(constraint.b.rotation, constraint.b.arm));
    vec3 arm_b = onto_axes(view_b.axes, view_b.arm);
    vec3 gap = onto_axes(frame, constraint.between) + (arm_b - constraint.a.arm);
    // The rows act on both bodies at b's anchor, wherever that has got to. Forces at two points would be a couple,
    // which can spin a free chain ever faster. A distance joint's force is along the line between its two.
    view_a.arm = from_axes(view_a.axes, constraint.a.arm + (kind == JOINT_DISTANCE ? vec3(0.0) : gap));
    return JointGeometry(frame, compose(conjugate(a_in_b), constraint.b.rotation), gap, arm_b, view_a, view_b);
}

// A six-axis joint's axle, or zero: the axis of rotation that spins without end, if it has just one. Its other turns
// are then measured by where b's axle points, so that spinning changes none of them.
vec3 axle_of(JointFlags flags) {
    vec3 spins = without_axes(vec3(1.0), ~flags >> SPINS_SHIFT);
    return spins.x + spins.y + spins.z == 1.0 ? spins : vec3(0.0);
}

// The rows and errors that lock some of a joint's turns, which are 1 in `locked`.
//
// With two, the third axis must stay on its own line, as a hinge's does. With one, the relative rotation q must have no
// twist about it, q . e = 0, which changes at half the relative spin along q.w e + q x e. Or else, if
// there is an axle, that must stay square to the axis which steers it.
void lock_turns(JointGeometry geometry, vec3 locked, vec3 axle, inout Block block) {
    vec4 relative = geometry.relative;
    float count = locked.x + locked.y + locked.z;
    vec3 free = vec3(1.0) - locked;
    vec3 error = relative.xyz * (count == 1.0 ? 2.0 : 2.0 * sign_of(relative.w));
    vec3 only_row = locked * relative.w + cross3(relative.xyz, locked);
    vec3 turned_axle = rotate(relative, count == 2.0 ? free : axle);
    if (count == 1.0 && max_component(axle) > 0.0) {
        vec3 steering = cross3(locked, axle);
        only_row = cross3(turned_axle, steering);
        error = vec3(dot3(turned_axle, steering));
    }
    block.error = (count == 2.0 ? cross3(free, turned_axle) : error) * locked;
    for (int i = 0; i < 3; i++) {
        vec3 axis = vec3(0.0);
        axis[i] = locked[i];
        block.along[i] = about_local(count == 1.0 ? only_row * locked[i] : axis, geometry.a, geometry.b);
    }
}

// Builds a joint's rows, with their position errors and effective masses.
JointAxes axes_of_joint(JointSettings settings, JointConstraint constraint, InverseMasses a, InverseMasses b) {
    uint kind = settings.kind;
    JointGeometry geometry = geometry_of_joint(kind, constraint);
    Axes frame = geometry.frame;
    JointView view_a = geometry.a;
    JointView view_b = geometry.b;
    vec4 relative = geometry.relative;
    vec3 gap = geometry.gap;
    vec3 axis_b = axes_of(relative).x;
    uint locks = settings.flags >> LOCKS_SHIFT;

    JointAxes axes;
    axes.arm_b = from_axes(frame, geometry.arm_b);
    if (kind == JOINT_DISTANCE) {
        axes.measure = length3(gap);
        vec3 direction = axes.measure > TINY ? unit_or_zero(gap) : vec3(1.0, 0.0, 0.0);
        axes.free = along_local(direction, frame, view_a, view_b);
        // Two rows across it, for `damp_whip`. They have no masses, and so hold nothing.
        vec3 across = perpendicular(direction);
        axes.linear.along[0] = along_local(across, frame, view_a, view_b);
        axes.linear.along[1] = along_local(cross3(direction, across), frame, view_a, view_b);
    } else {
        axes.linear.along[0] = row_along(frame.x, view_a.axes.x, view_b.axes.x, view_a, view_b);
        axes.linear.along[1] = row_along(frame.y, view_a.axes.y, view_b.axes.y, view_a, view_b);
        axes.linear.along[2] = row_along(frame.z, view_a.axes.z, view_b.axes.z, view_a, view_b);
        axes.linear.error = gap;
        if (kind == JOINT_SLIDER) {
            axes.free = axes.linear.along[0];
            axes.measure = axes.linear.error.x;
            axes.linear.along[0] = no_row();
        }
        if (kind >= JOINT_SIX_AXIS) {
            for (int i = 0; i < 3; i++) {
                axes.linear.along[i] = has_bits(locks, 1u << uint(i)) ? axes.linear.along[i] : no_row();
            }
        }
        factor_block(axes.linear, false, a, b);
    }

    vec3 bend = vec3(0.0, -axis_b.z, axis_b.y);
    if (locks_rotation(kind)) {
        axes.angular.along[1] = Jacobian(vec3(0.0), view_a.axes.y, view_b.axes.y);
        axes.angular.along[2] = Jacobian(vec3(0.0), view_a.axes.z, view_b.axes.z);
        // To first order, both errors are the rotation vector from a's frame to b's, in a's axes. A hinge's leaves out
        // the twist.
        axes.angular.error = kind == JOINT_HINGE ? bend : relative.xyz * (2.0 * sign_of(relative.w));
        if (kind != JOINT_HINGE) {
            axes.angular.along[0] = Jacobian(vec3(0.0), view_a.axes.x, view_b.axes.x);
            if (kind >= JOINT_SIX_AXIS) {
                lock_turns(geometry, without_axes(vec3(1.0), ~locks >> 3u), axle_of(settings.flags), axes.angular);
            }
            axes.angular.error.x += add_reactions(axes.linear, axes.angular.along[0], a, b);
        }
        // Written out, since a loop would keep all the rows in memory on the CPU.
        axes.angular.error.y += add_reactions(axes.linear, axes.angular.along[1], a, b);
        axes.angular.error.z += add_reactions(axes.linear, axes.angular.along[2], a, b);
        factor_block(axes.angular, true, a, b);
    }
    if (has_bits(settings.flags, JOINT_LIMITED | JOINT_MOTORED | JOINT_SPRUNG)) {
        if (kind <= JOINT_HINGE) {
            // The twist changes at the relative angular velocity along (xa + xb) / (1 + xa . xb), for the frames' X
            // axes. The divisor is bounded, since it vanishes at a swing of half a turn.
            vec3 axis = vec3(1.0 + axis_b.x, axis_b.yz) * reciprocal(exact_max(1.0 + axis_b.x, 0.2));
            axes.free = about_local(axis, view_a, view_b);
            axes.measure = twist_of(relative, expected_angle(settings, constraint.impulses));
        }
        if (kind != JOINT_DISTANCE) {
            axes.reaction_error = add_reactions(axes.linear, axes.free, a, b);
        }
        if (locks_rotation(kind)) {
            axes.reaction_error += add_reactions(axes.angular, axes.free, a, b);
        }
        float k = inverse_effective_mass(axes.free, axes.free, a, b);
        axes.free_mass = mass_above(k, least_inverse_mass(kind <= JOINT_HINGE, a, b));
    }
    if (has_bits(settings.flags, JOINT_CONED)) {
        // The sine and cosine of half the swing, as a rotation about X.
        vec4 swing = vec4(
            exact_sqrt(relative.y * relative.y + relative.z * relative.z), 0.0, 0.0,
            exact_sqrt(relative.x * relative.x + relative.w * relative.w));
        axes.swing = rotation_vector_between(no_rotation(), swing).x;
        vec3 swing_axis = unit_or_zero(bend);
        axes.cone = about_local(swing_axis, view_a, view_b);
        axes.round_cone = about_local(vec3(0.0, -swing_axis.z, swing_axis.y), view_a, view_b);
        axes.swing += add_reactions(axes.linear, axes.cone, a, b);
        axes.cone_mass = mass_above(inverse_effective_mass(axes.cone, axes.cone, a, b), least_inverse_mass(true, a, b));
    }
    return axes;
}

void add_along(inout BodyImpulses sum, Jacobian along, float impulse) {
    sum.linear += along.direction * impulse;
    sum.angular_a += along.lever_a * impulse;
    sum.angular_b += along.lever_b * impulse;
}

// J^T P: what the accumulated impulses of all a joint's rows do to its bodies.
BodyImpulses body_impulses_of(JointSettings settings, JointAxes axes, JointImpulses impulses) {
    BodyImpulses sum;
    for (int i = 0; i < 3; i++) {
        add_along(sum, axes.linear.along[i], impulses.linear[i]);
    }
    if (locks_rotation(settings.kind)) {
        for (int i = 0; i < 3; i++) {
            add_along(sum, axes.angular.along[i], impulses.angular[i]);
        }
    }
    if (!has_no_extra_rows(settings)) {
        add_along(sum, axes.free, (impulses.motor + impulses.spring) + (impulses.lower - impulses.upper));
        add_along(sum, axes.cone, -impulses.cone);
    }
    return sum;
}

void apply_body_impulses(BodyImpulses impulses, inout SolverBody a, inout SolverBody b) {
    apply_along(Jacobian(impulses.linear, impulses.angular_a, impulses.angular_b), 1.0, a, b);
}

// Counts impulses toward the force and torque that a joint reports.
void add_to_load(inout JointConstraint constraint, JointAxes axes, BodyImpulses impulses) {
    constraint.load.force += impulses.linear;
    constraint.load.torque += rotate(constraint.b.swing, impulses.angular_b) - cross3(axes.arm_b, impulses.linear);
}
