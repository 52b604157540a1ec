// What the air does to a soft body, and the gas in a balloon. Both are found once a substep, for the shape in its
// middle: any earlier or later, and pressure would feed some of a balloon's ways of wobbling. The volume is that at its
// end, which damps the balloon's breathing.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/soft/node.glsl"
#include "shared/soft/soft_body.glsl"
#include "shared/step/step.glsl"

// A balloon's volume is summed in units of this share of its `gas_volume`.
const float VOLUME_UNITS = 4000000.0;

struct NodeAir {
    vec3 acceleration;
    // The node's part of its body's volume.
    uint volume_units;
    // Its acceleration for each pascal.
    vec3 per_pascal;
    float unused;
};

bool feels_air(SoftMaterial material) { return has_bits(material.options, SOFT_IN_AIR) || material.pressure > 0.0; }

vec3 coming_place(uint node, Step tick) {
    return soft_motions[node].place.xyz + soft_motions[node].velocity * (0.5 * tick.substep);
}

// The outward area that a node has of the triangles about it; or on a rope, a vector along it.
vec3 node_facing(SoftLayout body, SoftNode node, vec3 place, Step tick) {
    vec3 sum = vec3(0.0);
    for (uint entry = 0u; entry < node.ring.count; entry++) {
        uvec2 others = soft_rings[body.rings.first + node.ring.first + entry];
        vec3 first = coming_place(body.nodes.first + others.x, tick) - place;
        vec3 second = coming_place(body.nodes.first + others.y, tick) - place;
        sum += is_thread(body) ? second - first : cross3(first, second) * (1.0 / 6.0);
    }
    return flush_to_zero3(sum, TINY);
}

// The wind presses across a surface by its speed times its speed across, which gives both lift and drag. A closed
// surface has half of that on either side. It is implicit, so that no node outruns the wind.
NodeAir node_air(SoftLayout body, SoftMaterial material, vec3 center, uint index, float inverse_mass, Step tick) {
    SoftNode node = soft_nodes[index];
    vec3 place = coming_place(index, tick);
    vec3 facing = node_facing(body, node, place, tick);
    NodeAir air;
    if (has_bits(material.options, SOFT_IN_AIR) && node.ring.count != 0u) {
        vec3 direction = unit_or_zero(facing);
        vec3 wind = material.wind - soft_motions[index].velocity;
        vec3 along = direction * dot3(direction, wind);
        vec3 across = is_thread(body) ? wind - along : along;
        float area = is_thread(body) ? node.share * material.thickness : dot3(direction, facing);
        area *= has_bits(body.traits, TRAIT_CLOSED) ? 0.5 : 1.0;
        vec2 rates = vec2(CROSS_DRAG, SKIN_DRAG) * exact_min(
            0.5 * SOFT_AIR_DENSITY * length3(wind) * area * inverse_mass, 1.0 / TINY);
        air.acceleration = across * (rates.x * reciprocal(1.0 + rates.x * tick.substep))
            + (wind - across) * (rates.y * reciprocal(1.0 + rates.y * tick.substep));
    }
    if (material.pressure > 0.0) {
        float share = dot3((place - center) * (1.0 / 3.0) + soft_motions[index].velocity * (0.5 * tick.substep), facing)
            * reciprocal(body.gas_volume);
        air.volume_units = whole_units(vec3(clamped(share, -1.0, 1.0) * VOLUME_UNITS)).x;
        air.per_pascal = facing * inverse_mass;
    }
    return air;
}

// The pressure goes inversely with the volume. It is held to what a substep can follow: the whole skin must not breathe
// faster than a radian in each. And cloth that cannot be as stiff as was asked is not blown up for that.
float gas_pressure(SoftLayout body, SoftMaterial material, uint volume_units, Step tick, SoftPace pace) {
    float third_of_radius = body.gas_volume * reciprocal(body.measure);
    float breathing = third_of_radius * material.density * (tick.inverse_reference * tick.inverse_reference);
    // A ball's strain is its pressure times its radius, over twice its stiffness.
    float per_strain = reciprocal(1.5 * third_of_radius);
    float strain =
        clamped(material.pressure * reciprocal(material.stretch * per_strain), MAX_INFLATION, MAX_ASKED_INFLATION);
    float holding =
        strain * per_strain * exact_min(material.stretch, stiffness_ceiling(body, material, pace.squared_reference));
    float volume = from_signed_word(volume_units) * (1.0 / VOLUME_UNITS);
    // One that is this far below zero has wrapped round.
    volume = volume < -MAX_SQUEEZE ? HUGE : exact_max(volume, 1.0 / MAX_SQUEEZE);
    return exact_min(material.pressure, exact_min(breathing, holding)) * reciprocal(volume);
}

vec3 air_acceleration(NodeAir air, float pressure) {
    return clamped3(air.acceleration + air.per_pascal * pressure, 1.0 / TINY);
}
