// The types of constraint that a kernel is specialized for.

// A bit for each ConstraintType that the world can have. The code for manifolds or joints is left out without theirs.
layout(constant_id = 1) const uint TYPES = 0u;

bool has_type(ConstraintType type) { return has_bits(TYPES, 1u << type); }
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
