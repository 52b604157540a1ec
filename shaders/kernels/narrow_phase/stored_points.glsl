// A manifold's points in a table. Most have one or two, and the others are then neither read nor written.

#define LOAD_POINTS(stored, origin, points) { \
    points.at[0] = stored.at[0]; \
    points.at[1] = stored.at[1]; \
    if (point_count(origin) > 2u) { \
        points.at[2] = stored.at[2]; \
        points.at[3] = stored.at[3]; \
    } \
}

ManifoldPoints old_points(uint index, ManifoldOrigin origin) {
    ManifoldPoints points;
    LOAD_POINTS(manifold_points[index], origin, points);
    return points;
}

ManifoldPoints next_points(uint index, ManifoldOrigin origin) {
    ManifoldPoints points;
    LOAD_POINTS(next_manifold_points[index], origin, points);
    return points;
}

void store_points(uint index, ManifoldOrigin origin, ManifoldPoints points) {
    next_manifold_points[index].at[0] = points.at[0];
    next_manifold_points[index].at[1] = points.at[1];
    if (point_count(origin) > 2u) {
        next_manifold_points[index].at[2] = points.at[2];
        next_manifold_points[index].at[3] = points.at[3];
    }
}

Manifold next_manifold(uint index) {
    ManifoldOrigin origin = next_manifold_origins[index];
    return Manifold(origin, next_points(index, origin), next_manifold_headers[index].impulses);
}
