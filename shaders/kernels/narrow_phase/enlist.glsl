// Handing a contact to the solver.
#include "kernels/narrow_phase/stored_points.glsl"

// Marks a colour as taken on a body, if the body is dynamic.
void take_colour(uint body, uint colour) {
    if (relaxed_load(body_colours[body].taken) != NONE) {
        atomicOr(body_colours[body].taken, 1u << colour);
    }
}

void take_on_both(Contact contact, uint colour) {
    take_colour(contact.body_a, colour);
    take_colour(contact.body_b, colour);
}

// A constraint keeps its colour from the last step, or is listed for graph colouring. `constraint` is its tagged index.
void enlist(Contact contact, uint constraint) {
    if (contact.colour == OVERFLOW_COLOUR) {
        uncoloured[atomicAdd(control.uncoloured, 1u)] = uvec2(constraint, OVERFLOW_COLOUR);
    } else {
        take_on_both(contact, contact.colour);
    }
}

Contact first_contact(Pair pair, uint toi) {
    return new_contact(pair.a, colliders[pair.a], pair.b, colliders[pair.b], toi);
}

// Stores and enlists a manifold. Past the capacity nothing is written, and the step will be cancelled.
void store_manifold(uint index, Contact contact, Manifold manifold) {
    if (index < sizes.manifold_capacity) {
        next_manifold_headers[index] = ManifoldHeader(contact, manifold.impulses);
        next_manifold_origins[index] = manifold.origin;
        store_points(index, manifold.origin, manifold.points);
        enlist(contact, tagged(CONSTRAINT_MANIFOLD, index));
    }
}

// The manifold that a pair had in the last step.
Manifold old_manifold(Pair pair) {
    uint index = contact_of(pair);
    ManifoldOrigin origin = manifold_origins[index];
    return Manifold(origin, old_points(index, origin), manifold_headers[index].impulses);
}
