// Handing a contact to the solver.

void take_colour(uint body, uint colour) {
    if (body_colours[body].taken != NONE) {
        atomicOr(body_colours[body].taken, 1u << colour);
    }
}

// A contact keeps its colour from the last step, or waits for one.
void enlist(Contact contact, uint tagged_index) {
    if (contact.colour == CROWDED) {
        uncoloured[atomicAdd(control.uncoloured, 1u)] = uvec2(tagged_index, CROWDED);
    } else {
        take_colour(contact.body_a, contact.colour);
        take_colour(contact.body_b, contact.colour);
    }
}

Contact first_contact(Pair pair, uint arrival) { return new_contact(pair.a, colliders[pair.a], pair.b, colliders[pair.b], arrival); }

// Past the capacity nothing is written, and the step will be cancelled.
void store_patch(uint index, Contact contact, PatchManifold manifold) {
    if (index < push.sizes.patch_capacity) {
        next_patch_contacts[index] = contact;
        next_patch_origins[index] = manifold.origin;
        next_patch_points[index] = manifold.points;
        next_patch_impulses[index] = manifold.impulses;
        enlist(contact, index | PATCH_TAG);
    }
}

uint patch_of(Pair pair) { return pair.contact & ~PATCH_TAG; }

PatchManifold old_patch(Pair pair) {
    return PatchManifold(patch_origins[patch_of(pair)], patch_points[patch_of(pair)], patch_impulses[patch_of(pair)]);
}
