// The types of constraint that a kernel is specialized for, and where their rows lie.
#define SPECIALIZES_TYPES

// The code for manifolds or joints is left out for a world that can have none, which saves many registers.
// A kernel that treats them alike, or has only some, defines these instead.
#ifndef HAS_MANIFOLDS
layout(constant_id = 1) const bool HAS_MANIFOLDS = true;
#endif
#ifndef HAS_JOINTS
layout(constant_id = 3) const bool HAS_JOINTS = true;
#endif

bool has_type(ConstraintType type) {
    return (type != CONSTRAINT_MANIFOLD || HAS_MANIFOLDS) && (type != CONSTRAINT_JOINT || HAS_JOINTS);
}

uint first_row(ConstraintType type) { return control.bin_starts[bin_of(type, 0u)]; }

bool is_joint(uint row) { return HAS_JOINTS && row >= first_row(CONSTRAINT_JOINT); }
// Of a row that is a contact's.
bool is_manifold(uint row) { return HAS_MANIFOLDS && row >= first_row(CONSTRAINT_MANIFOLD); }

uint joint_index(uint row) { return row - first_row(CONSTRAINT_JOINT); }
uint manifold_index(uint row) { return row - first_row(CONSTRAINT_MANIFOLD); }

uint bin_size(ConstraintType type, uint colour) {
    return has_type(type) ? control.bin_sizes[bin_of(type, colour)] : 0u;
}

uint colour_size(uint colour) {
    uint size = 0u;
    for (ConstraintType type = 0u; type < CONSTRAINT_TYPES; type++) {
        size += bin_size(type, colour);
    }
    return size;
}

// The row of one of a colour's constraints, which `index` counts type by type.
uint row_in_colour(uint colour, uint index) {
    ConstraintType type = 0u;
    for (ConstraintType earlier = 0u; earlier + 1u < CONSTRAINT_TYPES; earlier++) {
        if (type == earlier && index >= bin_size(earlier, colour)) {
            index -= bin_size(earlier, colour);
            type += 1u;
        }
    }
    return control.bin_starts[bin_of(type, colour)] + index;
}

uvec2 constraint_bodies(uint row) {
    if (is_joint(row)) {
        return uvec2(joint_constraints[joint_index(row)].a.body, joint_constraints[joint_index(row)].b.body);
    }
    return uvec2(index_of(row_axes[row].body_a), index_of(row_axes[row].body_b));
}
