// What the steps so far have learnt about pairs and contacts. The order of pairs and contacts means nothing.

#include "shared/collision/manifold.glsl"
#include "shared/collision/pair.glsl"
#include "shared/collision/spheres.glsl"
#include "shared/declare.glsl"
#include "shared/shape/collider.glsl"

HOST_STRUCT(ContactCache)

// On the host, colliders that no step has seen may be missing from the end.
TABLE(Aabb, fat_aabbs, PER_COLLIDER, CACHED)
TABLE(Pair, pairs, PER_PAIR, CACHED)
// Two tables, so that a buffer of 128 MiB holds the contacts of a million spheres.
TABLE(Contact, point_contacts, PER_POINT_CONTACT, CACHED)
TABLE(PointManifold, point_manifolds, PER_POINT_CONTACT, CACHED)
TABLE(ManifoldHeader, manifold_headers, PER_MANIFOLD, CACHED)
TABLE(ManifoldOrigin, manifold_origins, PER_MANIFOLD, CACHED)
TABLE(ManifoldPoints, manifold_points, PER_MANIFOLD, CACHED)
