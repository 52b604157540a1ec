// Solves the elements of each patch of one `layer`, with a workgroup for each patch.
// `is_first` says so of the fine step.
#define ARGUMENTS uint patches; uint layer; bool is_first;
#include "kernels/kernel.glsl"
#include "kernels/soft/own.glsl"

// Together they fill the shared memory that every device has.
shared vec4 patch_places[PATCH_MEMBERS];
shared vec4 patch_moves[PATCH_MEMBERS];

void solve_element(ElementType kind, SoftElement element, SoftMaterial material, SoftPace pace) {
    uvec4 at = uvec4(
        element_member(element, 0), element_member(element, 1), element_member(element, 2), element_member(element, 3));
    ElementStart start =
        element_start(kind, FourNodes(patch_places[at.x], patch_places[at.y], patch_places[at.z], patch_places[at.w]));
    ElementRows rows = element_rows(kind, element, material);
    FourNodes moves = FourNodes(patch_moves[at.x], patch_moves[at.y], patch_moves[at.z], patch_moves[at.w]);
    if (kind == ELEMENT_SEGMENT) {
        solve_segment(moves, start, rows, pace);
    } else if (kind == ELEMENT_BEND) {
        solve_bend(moves, start, rows, pace);
    } else if (kind == ELEMENT_ROD) {
        solve_rod(moves, start, rows, pace);
    } else if (kind == ELEMENT_TRIANGLE) {
        solve_triangle(moves, start, rows, pace);
    } else if (kind == ELEMENT_HINGE) {
        solve_hinge(moves, start, rows, pace);
    } else {
        solve_tetrahedron(moves, start, rows, pace);
    }
    // Where a node is repeated, the first counts.
    patch_moves[at.w] = moves.d;
    patch_moves[at.z] = moves.c;
    patch_moves[at.y] = moves.b;
    patch_moves[at.x] = moves.a;
}

void main() {
    uint owner = patch_owner(group_index(), push.patches);
    if (!is_stepped(owner) || soft_patches[group_index()].layer != push.layer) {
        return;
    }
    SoftPatch own = soft_patches[group_index()];
    SoftLayout body = soft_layouts[owner];
    SoftMaterial material = soft_materials[owner];
    uint first_member = body.members.first + own.members.first;
    for (uint member = gl_LocalInvocationID.x; member < own.members.count; member += GROUP_SIZE) {
        uint node = body.nodes.first + soft_members[first_member + member];
        patch_places[member] = soft_motions[node].place;
        patch_moves[member] = soft_moves[node];
    }
    barrier();
    for (uint colour = 0u; colour < own.runs.count; colour++) {
        SoftRun run = soft_runs[body.runs.first + own.runs.first + colour];
        bool is_once = is_slight(run.kind, body, material);
        if (element_moduli(run.kind, material).x == 0.0 || (is_once && !push.is_first)) {
            continue;
        }
        SoftPace pace = is_once ? slight_pace_of(push.tick) : soft_pace_of(push.tick, 0u);
        for (uint index = gl_LocalInvocationID.x; index < run.elements.count; index += GROUP_SIZE) {
            solve_element(run.kind, soft_elements[body.elements.first + run.elements.first + index], material, pace);
        }
        barrier();
    }
    for (uint member = gl_LocalInvocationID.x; member < own.members.count; member += GROUP_SIZE) {
        soft_moves[body.nodes.first + soft_members[first_member + member]] = patch_moves[member];
    }
}
