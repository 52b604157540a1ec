// The elements of soft bodies. Each has rows, and a row C with the compliance a has the energy C^2 / (2 a).
//
// XPBD gives a row the impulse -C / (a / h^2 + D), where D is its response: its squared gradient, weighted by inverse
// masses. But one pass over all rows solves only the lower triangle of their matrix, whose symmetric part has half the
// diagonal too much. So at rest each row is softer than asked by D h^2 / 2, and that is taken off its compliance here.
// Where none is left to take, the row is at its ceiling.

#include "shared/constants.glsl"
#include "shared/math/arithmetic.glsl"
#include "shared/math/rotation.glsl"
#include "shared/soft/node.glsl"
#include "shared/soft/soft_body.glsl"
#include "shared/step/step.glsl"

// An element with its material.
struct ElementRows {
    float compliances[2];
    float rest[9];
};

// The edges from an element's first node at the substep's start. A rod has its two frames in place of the last two.
struct ElementStart {
    vec4 x;
    vec4 y;
    vec4 z;
};

uint element_member(SoftElement element, int corner) {
    uint word = corner < 2 ? element.members[0] : element.members[1];
    return (word >> uint(16 * (corner % 2))) & 0xFFFFu;
}

// The stiffnesses of a type's first and second rows. Elements whose first is zero are not solved.
vec2 element_moduli(ElementType kind, SoftMaterial material) {
    vec2 moduli = vec2(material.stretch, kind == ELEMENT_ROD ? material.bend : 0.5 * material.shear);
    if (kind == ELEMENT_BEND || kind == ELEMENT_HINGE) {
        moduli.x = material.bend;
    } else if (kind == ELEMENT_TETRAHEDRON) {
        moduli.x = material.young_modulus * reciprocal(2.0 + 2.0 * material.poisson_ratio);
    }
    return moduli;
}

// Whether a type's elements are so soft that one impulse will do for a whole substep, as most cloth's hinges are.
bool is_slight(ElementType kind, SoftLayout body, SoftMaterial material) {
    float edge = body.edge_length;
    return kind == ELEMENT_HINGE && material.bend <= (SLIGHT_BENDING * material.density) * (edge * edge * edge);
}

// The pace at which those are solved, in a substep's first fine step.
SoftPace slight_pace_of(Step tick) {
    SoftPace pace = soft_pace_of(tick, 0u);
    pace.inverse_squared_span *= fine_share_of(tick);
    pace.squared_reference *= float(tick.fine_steps);
    return pace;
}

ElementRows element_rows(ElementType kind, SoftElement element, SoftMaterial material) {
    vec2 stiffnesses = element_moduli(kind, material) * element.size;
    ElementRows rows;
    rows.compliances[0] = unguarded_reciprocal(exact_max(stiffnesses.x, TINY));
    rows.compliances[1] = unguarded_reciprocal(exact_max(stiffnesses.y, TINY));
    if (kind == ELEMENT_TETRAHEDRON) {
        rows.compliances[1] = 1.0 - 2.0 * material.poisson_ratio;
    }
    for (int i = 0; i < 9; i++) {
        rows.rest[i] = element.rest[i];
    }
    return rows;
}

ElementStart element_start(ElementType kind, FourNodes places) {
    Axes edges = edges_between(places);
    ElementStart start = ElementStart(vec4(edges.x, 0.0), vec4(edges.y, 0.0), vec4(edges.z, 0.0));
    if (kind == ELEMENT_ROD) {
        start.y = places.c;
        start.z = places.d;
    }
    return start;
}

Axes element_edges(ElementStart start, FourNodes moves) {
    return moved_edges(Axes(start.x.xyz, start.y.xyz, start.z.xyz), moves);
}

// A row's impulse, times the fine step, for each unit of -C.
float row_gain(float compliance, float response, SoftPace pace) {
    float half_response = 0.5 * response;
    float possible = exact_max(compliance, half_response * pace.squared_reference);
    return rough_reciprocal(possible * pace.inverse_squared_span + half_response);
}

void push_node(inout vec4 move, vec3 impulse) { move.xyz += impulse * move.w; }

// The impulse of a row that brings a vector's length to `rest`.
vec3 length_impulse(vec3 vector, float rest, float gain) {
    float squared = squared_length(vector);
    float inverse = unguarded_inverse_sqrt(exact_max(squared, LEAST_DIVISOR));
    return vector * ((rest - squared * inverse) * (inverse * gain));
}

// A rope's segment. `rest` has its length, and its size is one over that.
void solve_segment(inout FourNodes moves, ElementStart start, ElementRows rows, SoftPace pace) {
    float gain = row_gain(rows.compliances[0], moves.a.w + moves.b.w, pace);
    vec3 impulse = length_impulse(element_edges(start, moves).x, rows.rest[0], gain);
    push_node(moves.a, -impulse);
    push_node(moves.b, impulse);
}

// Two segments of a rope, whose tangents would be equal. `rest` has one over each length, and its size is one over
// their mean.
void solve_bend(inout FourNodes moves, ElementStart start, ElementRows rows, SoftPace pace) {
    Axes edges = element_edges(start, moves);
    vec3 slopes = vec3(rows.rest[0], -(rows.rest[0] + rows.rest[1]), rows.rest[1]);
    float gain = row_gain(rows.compliances[0], dot3(slopes * slopes, inverse_masses_in(moves).xyz), pace);
    vec3 impulse = (edges.x * slopes.y + edges.y * slopes.z) * -gain;
    push_node(moves.a, impulse * slopes.x);
    push_node(moves.b, impulse * slopes.y);
    push_node(moves.c, impulse * slopes.z);
}

// A strand's segment, as a Cosserat rod (Kugelstadt and Schoemer, 2016). Its nodes are its two ends, its frame, and the
// frame before. One row lays it along its frame's z axis, and one keeps the rotation between the frames. `rest` has its
// length, that rotation, and the weight of the second row, which is zero at a root. Its size is one over its length.
void solve_rod(inout FourNodes moves, ElementStart start, ElementRows rows, SoftPace pace) {
    vec4 frame = moved_frame(start.y, moves.c.xyz);
    vec4 rest = vec4(rows.rest[1], rows.rest[2], rows.rest[3], rows.rest[4]);
    vec4 bend = compose(frame, conjugate(compose(moved_frame(start.z, moves.d.xyz), rest)));
    float bend_gain = rows.rest[5] * row_gain(rows.compliances[1], moves.c.w + moves.d.w, pace);
    vec3 torque = bend.xyz * (-2.0 * sign_of(bend.w) * bend_gain);
    push_node(moves.c, torque);
    push_node(moves.d, -torque);

    vec3 axis = axes_of(moved_frame(start.y, moves.c.xyz)).z;
    vec3 arm = axis * rows.rest[0];
    vec3 error = arm - element_edges(start, moves).x;
    float response = moves.a.w + moves.b.w;
    float along = row_gain(rows.compliances[0], response, pace);
    float across = row_gain(rows.compliances[0], response + moves.c.w * (rows.rest[0] * rows.rest[0]), pace);
    vec3 impulse = error * across + axis * (dot3(error, axis) * (along - across));
    push_node(moves.a, -impulse);
    push_node(moves.b, impulse);
    push_node(moves.c, cross3(impulse, arm));
}

// A triangle of cloth, with rows for the lengths of its warp and its weft, and for the angle between them. `rest` has
// the blends of its two edges that give those. Its size is its area.
void solve_triangle(inout FourNodes moves, ElementStart start, ElementRows rows, SoftPace pace) {
    Axes edges = element_edges(start, moves);
    vec3 of_warp = vec3(-(rows.rest[0] + rows.rest[1]), rows.rest[0], rows.rest[1]);
    vec3 of_weft = vec3(-(rows.rest[2] + rows.rest[3]), rows.rest[2], rows.rest[3]);
    vec3 warp = clamped3(edges.x * of_warp.y + edges.y * of_warp.z, MAX_SOFT_STRETCH);
    vec3 weft = clamped3(edges.x * of_weft.y + edges.y * of_weft.z, MAX_SOFT_STRETCH);
    vec3 inverse_masses = inverse_masses_in(moves).xyz;
    float warp_response = dot3(of_warp * inverse_masses, of_warp);
    float weft_response = dot3(of_weft * inverse_masses, of_weft);
    float cross_response = dot3(of_warp * inverse_masses, of_weft);

    vec3 on_warp = length_impulse(warp, 1.0, row_gain(rows.compliances[0], warp_response, pace));
    weft += on_warp * cross_response;
    vec3 on_weft = length_impulse(weft, 1.0, row_gain(rows.compliances[0], weft_response, pace));
    warp += on_warp * warp_response + on_weft * cross_response;
    weft += on_weft * weft_response;

    float shear = dot3(warp, weft);
    float response = warp_response * squared_length(weft) + weft_response * squared_length(warp);
    float impulse = -shear * row_gain(rows.compliances[1], response + 2.0 * cross_response * shear, pace);
    on_warp += weft * impulse;
    on_weft += warp * impulse;
    push_node(moves.a, on_warp * of_warp.x + on_weft * of_weft.x);
    push_node(moves.b, on_warp * of_warp.y + on_weft * of_weft.y);
    push_node(moves.c, on_warp * of_warp.z + on_weft * of_weft.z);
}

// Two triangles of cloth: their common edge, and the corner of each (Grinspun and others, "Discrete Shells", 2003).
// Its row is twice the sine of half the angle from rest, with the gradient of that angle. `rest` has the cosine and the
// sine at rest. Its size is the squared edge over both areas.
void solve_hinge(inout FourNodes moves, ElementStart start, ElementRows rows, SoftPace pace) {
    Axes edges = element_edges(start, moves);
    vec3 first = cross3(edges.x, edges.y);
    vec3 second = cross3(edges.z, edges.x);
    float squared_edge = exact_max(squared_length(edges.x), TINY);
    // No triangle is taken to be lower than a thousandth of the edge.
    float least = 1e-6 * squared_edge * squared_edge;
    float per_first = quick_inverse_sqrt(exact_max(squared_length(first), least));
    float per_second = quick_inverse_sqrt(exact_max(squared_length(second), least));
    float per_edge = quick_inverse_sqrt(squared_edge);
    float edge = squared_edge * per_edge;
    first *= per_first;
    second *= per_second;
    vec2 angle = vec2(dot3(first, second), dot3(first, edges.z) * (edge * per_second));
    float half_cosine = 1.0 + (angle.x * rows.rest[0] + angle.y * rows.rest[1]);
    float half_sine = angle.y * rows.rest[0] - angle.x * rows.rest[1];
    float bend = 2.0 * half_sine * coarse_inverse_sqrt(half_cosine * half_cosine + half_sine * half_sine + TINY);

    vec3 at_c = first * (edge * per_first);
    vec3 at_d = second * (edge * per_second);
    vec3 at_b = (at_c * dot3(edges.y, edges.x) + at_d * dot3(edges.z, edges.x)) * -(per_edge * per_edge);
    vec3 at_a = -(at_b + at_c + at_d);
    vec4 squares = vec4(squared_length(at_a), squared_length(at_b), squared_length(at_c), squared_length(at_d));
    float impulse = -bend * row_gain(rows.compliances[0], dot4(squares, inverse_masses_in(moves)), pace);
    moves.a.xyz += at_a * (impulse * moves.a.w);
    moves.b.xyz += at_b * (impulse * moves.b.w);
    moves.c.xyz += at_c * (impulse * moves.c.w);
    moves.d.xyz += at_d * (impulse * moves.d.w);
}

// A stable Neo-Hookean tetrahedron (Macklin and Mueller, 2021), which needs no rotation and recovers from inversion.
// With the deformation gradient F, one row is the root of tr(F^T F), and the other det F - 1 - r, where r = 1 - 2 nu is
// the ratio of their stiffnesses. They pull against each other at rest, so they are solved as one block. The first is
// multiplied through by its own value, which spares the root, and both by the first's stiffness times h^2.
//
// `rest` has the dot products of the gradients of its last three nodes' shape functions (xx, yy, zz, yz, zx, xy), one
// over six times its volume, and its longest edge. Its size is its volume.
void solve_tetrahedron(inout FourNodes moves, ElementStart start, ElementRows rows, SoftPace pace) {
    Axes edges = element_edges(start, moves);
    float longest = MAX_SOFT_STRETCH * rows.rest[7];
    edges = Axes(clamped3(edges.x, longest), clamped3(edges.y, longest), clamped3(edges.z, longest));
    vec3 squares = vec3(rows.rest[0], rows.rest[1], rows.rest[2]);
    vec3 mixed = vec3(rows.rest[3], rows.rest[4], rows.rest[5]);
    vec3 stretches[4];
    stretches[1] = from_axes(edges, vec3(squares.x, mixed.z, mixed.y));
    stretches[2] = from_axes(edges, vec3(mixed.z, squares.y, mixed.x));
    stretches[3] = from_axes(edges, vec3(mixed.y, mixed.x, squares.z));
    stretches[0] = -(stretches[1] + stretches[2] + stretches[3]);
    vec3 swells[4];
    swells[1] = cross3(edges.y, edges.z) * rows.rest[6];
    swells[2] = cross3(edges.z, edges.x) * rows.rest[6];
    swells[3] = cross3(edges.x, edges.y) * rows.rest[6];
    swells[0] = -(swells[1] + swells[2] + swells[3]);
    float trace = dot3(edges.x, stretches[1]) + dot3(edges.y, stretches[2]) + dot3(edges.z, stretches[3]);
    trace = exact_max(trace, 0.0);
    float swelling = dot3(edges.x, swells[1]) - (1.0 + rows.compliances[1]);

    // A stiffer one would explode. The block is the reference step's, lest a short step stiffen the volume.
    vec4 weights = inverse_masses_in(moves);
    float response = dot4(vec4(dot3(squares + 2.0 * mixed, vec3(1.0)), squares), weights);
    float possible = exact_max(rows.compliances[0], response * pace.squared_reference);
    weights *= rough_reciprocal(possible) * pace.squared_reference;

    vec3 block = vec3(trace, 0.0, rows.compliances[1]);
    for (int i = 0; i < 4; i++) {
        block += vec3(squared_length(stretches[i]), dot3(stretches[i], swells[i]), squared_length(swells[i]))
            * weights[i];
    }
    vec2 impulses = vec2(block.y * swelling - block.z * trace, block.y * trace - block.x * swelling)
        * (rough_reciprocal(exact_max(block.x * block.z - block.y * block.y, trace * block.z + TINY))
            * (pace.shortening * pace.shortening));
    moves.a.xyz += (stretches[0] * impulses.x + swells[0] * impulses.y) * weights.x;
    moves.b.xyz += (stretches[1] * impulses.x + swells[1] * impulses.y) * weights.y;
    moves.c.xyz += (stretches[2] * impulses.x + swells[2] * impulses.y) * weights.z;
    moves.d.xyz += (stretches[3] * impulses.x + swells[3] * impulses.y) * weights.w;
}
