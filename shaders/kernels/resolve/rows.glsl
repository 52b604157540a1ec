// Packing a contact's constraint into its row; see `shared/device/solver.glsl`. What a row leaves out comes back as
// zero, and has no effect.
#include "kernels/resolve/types.glsl"

bool row_has(uint row, RowFlags flags) { return has_bits(tag_of(row_axes[row].body_b), flags); }

ManifoldConstraint point_as_row(PointConstraint point) {
    ManifoldConstraint constraint;
    constraint.frame = point_frame(point.axis, point.arms);
    constraint.anchors.at[0].normal_mass = point.axis.normal_mass;
    constraint.state = ManifoldSolverState(
        ManifoldImpulses(vec4(point.normal.impulse, vec3(0.0)), point.friction.impulse, 0.0),
        vec4(point.normal.separation, vec3(0.0)), point.normal.total_impulse, point.normal.load, 0.0, 0.0);
    return constraint;
}

PointConstraint row_as_point(ManifoldConstraint constraint) {
    ManifoldFrame frame = constraint.frame;
    ManifoldSolverState state = constraint.state;
    return PointConstraint(
        PointAxis(frame.normal, constraint.anchors.at[0].normal_mass, frame.body_a, frame.body_b, frame.friction, 0u),
        PointArms(frame.arm_a, frame.tangent_mass, frame.arm_b, frame.restitution),
        PointNormalImpulse(state.impulses.normal.x, state.separations.x, state.total_impulse, state.load),
        PointFriction(state.impulses.friction, 0.0));
}

bool has_friction_impulse(ManifoldImpulses impulses) { return vec4(impulses.friction, impulses.twist) != vec4(0.0); }

// This and `load_points` need the constraint's `count`.
void load_normals(uint row, inout ManifoldConstraint constraint) {
    RowNormals first = row_normals[row];
    RowNormals others;
    if (constraint.frame.count > 2u) {
        others = row_points[manifold_index(row)].normals;
    }
    constraint.state.impulses.normal = vec4(first.impulses, others.impulses);
    constraint.state.separations = vec4(first.separations, others.separations);
    // That holds between substeps.
    constraint.state.load = sum_of(constraint.state.impulses.normal);
}

void load_friction(uint row, inout ManifoldConstraint constraint) {
    RowFriction friction = row_frictions[row];
    constraint.state.impulses.friction = friction.impulse;
    constraint.state.impulses.twist = friction.twist;
    constraint.state.total_impulse = friction.total_impulse;
    constraint.frame.friction = friction.friction;
    constraint.frame.tangent_mass = friction.tangent_mass;
    constraint.frame.twist_mass = friction.twist_mass;
}

void load_points(uint row, inout ManifoldConstraint constraint) {
    uint index = manifold_index(row);
    if (constraint.frame.count > 1u) {
        constraint.anchors.at[0].lever = row_points[index].first_lever;
        constraint.couplings.with_first.x = row_points[index].coupling;
        constraint.anchors.at[1] = row_points[index].second;
    }
    if (constraint.frame.count > 2u) {
        constraint.anchors.at[2] = row_points[index].third;
        constraint.anchors.at[3] = row_points[index].fourth;
        vec4 couplings = row_points[index].couplings;
        constraint.couplings.with_first.yz = couplings.xy;
        constraint.couplings.among_others.zy = couplings.zw;
    }
}

// Loads all but the constraint's friction and restitution, and what `complete_manifold` adds.
void load_row(uint row, inout ManifoldConstraint constraint) {
    RowAxis axis = row_axes[row];
    RowArm arm = row_arms[row];
    constraint.frame.normal = axis.normal;
    constraint.frame.body_a = index_of(axis.body_a);
    constraint.frame.arm_a = axis.arm_a;
    constraint.frame.body_b = index_of(axis.body_b);
    constraint.frame.arm_b = arm.arm_b;
    constraint.frame.count = HAS_MANIFOLDS ? tag_of(axis.body_a) : 1u;
    constraint.anchors.at[0].normal_mass = arm.normal_mass;
    load_normals(row, constraint);
    load_points(row, constraint);
}

// Works out again, as `prepare_manifold` did, the few values that would cost a row another sector.
void complete_manifold(inout ManifoldConstraint constraint, InverseMasses a, InverseMasses b) {
    constraint.couplings.among_others.x = couplings_of(constraint.frame, constraint.anchors, a, b).among_others.x;
    for (int i = 0; i < 4; i++) {
        constraint.radii[i] = length3(constraint.anchors.at[i].lever);
    }
}

void store_normals(uint row, ManifoldConstraint constraint) {
    vec4 impulses = constraint.state.impulses.normal;
    row_normals[row] = RowNormals(impulses.xy, constraint.state.separations.xy);
    if (constraint.frame.count > 2u) {
        row_points[manifold_index(row)].normals = RowNormals(impulses.zw, constraint.state.separations.zw);
    }
}

void store_friction(uint row, ManifoldConstraint constraint) {
    ManifoldFrame frame = constraint.frame;
    row_frictions[row] = RowFriction(
        constraint.state.impulses.friction, constraint.state.impulses.twist, constraint.state.total_impulse,
        frame.friction, frame.tangent_mass, frame.twist_mass);
}

void store_row(uint row, ManifoldConstraint constraint, SurfaceConstraint surface) {
    ManifoldFrame frame = constraint.frame;
    ManifoldImpulses impulses = constraint.state.impulses;
    bool is_warm = impulses.normal != vec4(0.0) || has_friction_impulse(impulses);
    RowFlags flags = (frame.restitution > 0.0 ? ROW_BOUNCES : 0u) | (is_warm ? ROW_WARM : 0u);
    if (has_surface(surface)) {
        flags |= ROW_SURFACE;
        row_surfaces[row] = surface;
    }
    row_axes[row] = RowAxis(frame.normal, tagged(frame.count, frame.body_a), frame.arm_a, tagged(flags, frame.body_b));
    row_arms[row] = RowArm(frame.arm_b, constraint.anchors.at[0].normal_mass);
    store_normals(row, constraint);
    store_friction(row, constraint);
    uint index = manifold_index(row);
    if (frame.count > 1u) {
        row_points[index].first_lever = constraint.anchors.at[0].lever;
        row_points[index].coupling = constraint.couplings.with_first.x;
        row_points[index].second = constraint.anchors.at[1];
    }
    if (frame.count > 2u) {
        row_points[index].third = constraint.anchors.at[2];
        row_points[index].fourth = constraint.anchors.at[3];
        row_points[index].couplings = vec4(constraint.couplings.with_first.yz, constraint.couplings.among_others.zy);
    }
    if (frame.restitution > 0.0) {
        row_bounces[row].restitution = frame.restitution;
        row_bounces[atomicAdd(control.bouncy_rows, 1u)].listed_row = row;
    }
}
