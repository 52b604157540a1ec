// The next pairs and contacts become the state after every step that the host has recorded, even one that is
// cancelled. So on a halted device the state's are copied into them, one of each by each invocation.
void carry_over(uint index) {
    ContactCounts kept = control.report.kept;
    if (index < kept.pairs) {
        next_pairs[index] = pairs[index];
    }
    if (index < kept.points) {
        next_point_contacts[index] = point_contacts[index];
        next_point_manifolds[index] = point_manifolds[index];
    }
    if (index < kept.manifolds) {
        next_manifold_headers[index] = manifold_headers[index];
        next_manifold_origins[index] = manifold_origins[index];
        next_manifold_points[index] = manifold_points[index];
    }
}
