// How light cloth bears a heavy load.
//
// A node of cloth weighs about a hundredth of a particle of water, and its stiffness has a ceiling that goes with its
// mass. So for each substep, cloth that is held takes on inertia from what lies on it, as a proxy does. Its weight
// stays, so forces balance as they should. A body that nothing holds has its own mass, so momentum is exact.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/matter/matter.glsl"
#include "shared/soft/contact.glsl"
#include "shared/soft/matter_contact.glsl"
#include "shared/soft/node.glsl"
#include "shared/soft/soft_body.glsl"

// A body's added mass is counted in units of this share of its own. It is the most that any rigid body gives, plus all
// that particles give.
const float ADDED_MASS_UNITS = 4096.0;

bool takes_added_mass(SoftLayout body) { return body.kind == SOFT_TYPE_CLOTH && has_bits(body.traits, TRAIT_HELD); }

// What a particle's first contact gives. It fades out with the gap.
uint mass_added_by_matter(MatterContact contact, Substance own, SoftLayout body, SoftMaterial material) {
    float nearness = clamped(1.0 - contact.gap * own.inverse_spacing * (1.0 / MATTER_SOFT_MARGIN), 0.0, 1.0);
    float share = own.mass * own.inverse_spacing * ADDED_MASS_DEPTH * reciprocal(body.measure * material.density);
    return takes_added_mass(body) ? uint(exact_min(share, 16.0) * nearness * ADDED_MASS_UNITS + 0.5) : 0u;
}

// What a face's contact gives. It soon reaches its most, since a stiffness that went on changing would do work.
uint mass_added_by_body(SoftContact contact, SoftFeature face, SoftLayout body, SoftMaterial material) {
    if (!takes_added_mass(body) || contact.responses.x == 0.0) {
        return 0u;
    }
    uvec3 nodes = face.nodes + uvec3(body.nodes.first);
    vec3 first = soft_motions[nodes.x].place.xyz;
    vec3 across = cross3(soft_motions[nodes.y].place.xyz - first, soft_motions[nodes.z].place.xyz - first);
    float stretch = 0.5 * length3(clamped3(across * reciprocal(face.area), MAX_SOFT_STRETCH));
    float most = MOST_ADDED_LOAD * reciprocal(contact.responses.x * (body.measure * material.density));
    float added = ADDED_MASS_PER_STRETCH * (stretch - OVERSTRETCH);
    return uint(clamped(added, 0.0, exact_min(most, 1000.0)) * ADDED_MASS_UNITS);
}

// A body's own mass over its inertia. It takes no more than lets it be as stiff as was asked.
float own_mass_share(SoftLayout body, SoftMaterial material, uint added_units, SoftPace pace) {
    float needed = material.stretch * reciprocal(stiffness_ceiling(body, material, pace.squared_reference));
    float inertia = exact_min(1.0 + float(min_word(added_units, 1u << 24u)) * (1.0 / ADDED_MASS_UNITS), needed);
    return inertia > 1.0 ? reciprocal(inertia) : 1.0;
}
