// The types of constraint that a kernel is specialized for.

// The code for manifolds or joints is left out for a world that can have none.
layout(constant_id = 1) const bool HAS_MANIFOLDS = true;
layout(constant_id = 3) const bool HAS_JOINTS = true;

bool has_type(ConstraintType type) {
    return (type != CONSTRAINT_MANIFOLD || HAS_MANIFOLDS) && (type != CONSTRAINT_JOINT || HAS_JOINTS);
}

uint bin_size(ConstraintType type, uint colour) {
    return has_type(type) ? control.bin_sizes[bin_of(type, colour)] : 0u;
}

bool is_joint(ConstraintType type) { return has_type(CONSTRAINT_JOINT) && type == CONSTRAINT_JOINT; }
bool is_manifold(ConstraintType type) { return has_type(CONSTRAINT_MANIFOLD) && type == CONSTRAINT_MANIFOLD; }

// The two bodies of the constraint at this place among those of its type.
uvec2 constraint_bodies(ConstraintType type, uint at) {
    if (is_joint(type)) {
        return uvec2(joint_constraints[at].a.body, joint_constraints[at].b.body);
    } else if (is_manifold(type)) {
        return uvec2(manifold_frames[at].body_a, manifold_frames[at].body_b);
    }
    return uvec2(point_axes[at].body_a, point_axes[at].body_b);
}
