// Handing a contact to the solver.

// Marks an entry of `uncoloured` as a patch's, or a joint's.
const uint PATCH_TAG = 0x80000000u;
const uint JOINT_TAG = 0x40000000u;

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

Contact first_contact(Pair pair) { return new_contact(pair.a, colliders[pair.a], pair.b, colliders[pair.b]); }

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

PatchManifold old_patch(uint index) { return PatchManifold(patch_origins[index], patch_points[index], patch_impulses[index]); }
