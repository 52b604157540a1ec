// The passes from `first_pass` to before `end_pass` that find the strained islands; see `shared/step/strain.glsl`. Only
// a dispatch of a single workgroup may take several.
#define ARGUMENTS uint first_pass; uint end_pass;
#define PASSES_MEET_AT_BARRIERS
#define HAS_MANIFOLDS true
#define HAS_JOINTS true
#include "kernels/kernel.glsl"
#include "kernels/activity/own.glsl"
#include "kernels/common/growing.glsl"
#include "kernels/resolve/types.glsl"
#include "kernels/sleep/unite.glsl"

uint contact_count() { return control.report.kept.points + control.report.kept.manifolds; }

uint constraint_count() {
    uint last = bin_of(CONSTRAINT_JOINT, OVERFLOW_COLOUR);
    return contact_count() + joint_index(control.bin_starts[last] + control.bin_sizes[last]);
}

// A constraint as the islands see it.
struct Link {
    // NONE unless it is solved.
    uint row;
    uint colour;
    uvec2 bodies;
};

// `index` counts the point contacts, then the manifolds, and then the joints that are solved.
Link link_at(uint index) {
    uint points = control.report.kept.points;
    if (index < contact_count()) {
        Contact contact;
        if (index < points) {
            contact = next_point_contacts[index];
        } else {
            contact = next_manifold_headers[index - points].contact;
        }
        uint row = contact_rows[index];
        return Link(row == NONE ? NONE : index_of(row), contact.colour, uvec2(contact.body_a, contact.body_b));
    }
    uint at = index - contact_count();
    uvec2 bodies = uvec2(joint_constraints[at].a.body, joint_constraints[at].b.body);
    return Link(first_row(CONSTRAINT_JOINT) + at, joint_colours[joint_constraints[at].slot], bodies);
}

bool is_member(uint body) { return is_awake_dynamic(poses[body]); }

uint demand_of(uint index, Link link) {
    Pose a = poses[link.bodies.x];
    Pose b = poses[link.bodies.y];
    Properties of_a = body_properties[link.bodies.x];
    Properties of_b = body_properties[link.bodies.y];
    if (index >= contact_count()) {
        uint at = joint_index(link.row);
        JointState state = joint_states[joint_constraints[at].slot];
        return joint_demand(push.tick, joint_constraints[at].settings, state, a, of_a, b, of_b);
    }
    if (!is_uneven(measured_mass(a, of_a), measured_mass(b, of_b))) {
        return 0u;
    }
    float impulse = 0.0;
    vec3 normal = vec3(0.0);
    if (index < control.report.kept.points) {
        impulse = next_point_manifolds[index].normal_impulse;
    } else {
        uint manifold = index - control.report.kept.points;
        impulse = sum_of(next_manifold_headers[manifold].impulses.normal);
        normal = rotate(next_manifold_origins[manifold].frame, next_manifold_origins[manifold].normal);
    }
    return contact_demand(
        push.tick, impulse, normal, of_a.mass, velocities[link.bodies.x].linear, of_b.mass,
        velocities[link.bodies.y].linear);
}

void take_constraint(StrainPass pass, uint index, Link link) {
    bvec2 are_members = bvec2(is_member(link.bodies.x), is_member(link.bodies.y));
    if (pass == STRAIN_MEASURE) {
        uint demand = demand_of(index, link);
        for (uint side = 0u; side < 2u; side++) {
            if (demand != 0u && are_members[side]) {
                atomicMax(strain_tallies[link.bodies[side]].demand, demand);
            }
        }
    } else if (pass == STRAIN_LINK) {
        if (are_members.x && are_members.y) {
            unite(link.bodies.x, link.bodies.y);
        }
    } else if (are_members.x || are_members.y) {
        uint root = island_root(are_members.x ? link.bodies.x : link.bodies.y);
        if (pass == STRAIN_COUNT && relaxed_load(strain_tallies[root].constraints) <= MAX_REFINED_CONSTRAINTS) {
            atomicAdd(strain_tallies[root].constraints, 1u);
        } else if (pass == STRAIN_LIST && strain_tallies[root].row_cursor != 0u) {
            refined_lists[atomicAdd(strain_tallies[root].row_cursor, 1u)] = link.row << ROW_COLOUR_BITS | link.colour;
        }
    }
}

void meet_demand(uint slot) {
    Status status = strained(poses[slot].status, strain_tallies[slot].demand);
    if (status != poses[slot].status) {
        poses[slot].status = status;
    }
    strain_tallies[slot] = StrainTally(0u, 0u, 0u, 0u, 0u, 0u);
    island_parents[slot] = slot;
    if (own_strain(status) != 0u && relaxed_load(control.has_strain) == 0u) {
        relaxed_store(control.has_strain, 1u);
        grow_dispatch(DISPATCH_STRAINED, divide_up(constraint_count() + active_body_count(), GROUP_SIZE));
    }
}

void allot_island(uint root) {
    StrainTally tally = strain_tallies[root];
    uint strain = affordable_strain(tally.strain, tally.constraints);
    if (strain != 0u) {
        uint number = atomicAdd(control.refined_islands, 1u);
        uint first = REFINED_ISLAND_WORDS * sizes.body_slots
            + atomicAdd(control.refined_words, tally.constraints + tally.bodies);
        uvec4 words = uvec4(strain, first, tally.constraints, tally.bodies);
        for (uint word = 0u; word < REFINED_ISLAND_WORDS; word++) {
            refined_lists[REFINED_ISLAND_WORDS * number + word] = words[word];
        }
        strain_tallies[root].row_cursor = first;
        strain_tallies[root].body_cursor = first + tally.constraints;
        grow_dispatch(DISPATCH_REFINED_ISLANDS, number + 1u);
    }
}

void take_body(StrainPass pass, uint slot) {
    if (pass == STRAIN_MEET) {
        meet_demand(slot);
        return;
    }
    uint root = island_root(slot);
    if (pass == STRAIN_COUNT) {
        uint strain = own_strain(poses[slot].status);
        if (strain > relaxed_load(strain_tallies[root].strain)) {
            atomicMax(strain_tallies[root].strain, strain);
        }
        if (relaxed_load(strain_tallies[root].constraints) <= MAX_REFINED_CONSTRAINTS) {
            atomicAdd(strain_tallies[root].bodies, 1u);
        }
    } else if (pass == STRAIN_ALLOT) {
        if (root == slot) {
            allot_island(root);
        }
    } else if (strain_tallies[root].body_cursor != 0u) {
        refined_lists[atomicAdd(strain_tallies[root].body_cursor, 1u)] = slot;
        integration_flags[slot] |= INTEGRATION_REFINED;
    } else if (strain_tallies[root].strain != 0u && strain_tallies[root].constraints > MAX_REFINED_CONSTRAINTS) {
        poses[slot].status = with_strain(poses[slot].status, LAST_CROWDED);
    }
}

void main() {
    uint first = item_index();
    uint invocations = gl_NumWorkGroups.x * gl_NumWorkGroups.y * GROUP_SIZE;
    for (StrainPass pass = push.first_pass; pass < push.end_pass; pass++) {
        uint constraints = pass == STRAIN_MEET || pass == STRAIN_ALLOT ? 0u : constraint_count();
        uint bodies = pass == STRAIN_MEASURE || pass == STRAIN_LINK ? 0u : active_body_count();
        uint size = pass > STRAIN_MEET && relaxed_load(control.has_strain) == 0u ? 0u : constraints + bodies;
        for (uint index = first; index < size; index += invocations) {
            if (index < constraints) {
                Link link = link_at(index);
                if (link.row != NONE) {
                    take_constraint(pass, index, link);
                }
            } else if (is_member(active_body(index - constraints))) {
                take_body(pass, active_body(index - constraints));
            }
        }
        meet();
    }
}
