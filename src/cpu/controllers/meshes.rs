//! What `physics::probe_collider` finds of a mesh, with one descent of its BVH in lanes for both passes.

use crate::cpu::mesh_tree::MeshTree;
use crate::physics::{self, HUGE, PROBE_MESH_NODES, Probe, ProbeHit, ProbePath, Quadword, WorldCollider};
use crate::simd::{Four, Lanes, Scalar, splat};

const MOST_LISTED: usize = 128;

/// The triangles that are near a path, in their order. None if they do not fit in `room`, or if the shared search
/// might run out of its budget.
#[inline]
pub fn list_near<'a>(geometry: &[Quadword], shape: u32, path: &ProbePath, room: &'a mut [u32]) -> Option<&'a [u32]> {
    let path = splat::<Four, _>(path);
    let (mut count, mut nodes) = (0, 0);
    MeshTree::new(geometry, shape).search(
        &mut |children, _| {
            nodes += 4;
            if nodes < PROBE_MESH_NODES { Four::bits(physics::is_near_path(&path, children)) } else { 0 }
        },
        &mut |index| {
            room.get_mut(count).into_iter().for_each(|place| *place = index);
            count += 1;
        },
    );
    room.get(..count).filter(|_| nodes < PROBE_MESH_NODES)
}

/// The hit in the mesh's axes. None if too many triangles are near.
pub fn probe_mesh(geometry: &[Quadword], probe: &Probe, target: &WorldCollider) -> Option<ProbeHit> {
    let local = physics::local_probe::<Scalar>(probe, target);
    let mut room = [0; MOST_LISTED];
    let mut listed = list_near(geometry, target.shape, &physics::probe_path::<Scalar>(probe, &local, HUGE), &mut room)?;
    let count = listed.len();

    let is_cast = physics::is_cast::<Scalar>(probe);
    let near_corners = |index: u32, best: &ProbeHit| {
        let is_near = !is_cast || best.rank >= probe.reach || {
            let node = physics::mesh_node(geometry, target.shape, 0, index);
            physics::is_near_path(&physics::probe_path::<Scalar>(probe, &local, best.rank), &node)
        };
        let mut front = [0.0; 3];
        is_near.then(|| (physics::corners_from(geometry, &local, target.shape, index, &mut front), front))
    };
    let mut best = physics::no_probe_hit::<Scalar>();
    if is_cast {
        let (mut first, mut end) = (count, 0);
        for (at, &index) in listed.iter().enumerate() {
            if near_corners(index, &best).is_some_and(|(corners, front)| {
                let plane = physics::cast_at_plane::<Scalar>(&local, front, corners.x, index + 1);
                physics::take_face_hit::<Scalar>(probe, &local, &corners, &plane, &mut best)
            }) {
                (first, end) = (first.min(at), at + 1);
            }
        }
        listed = &listed[first.min(end)..end];
    }
    let mut part = physics::convex_part(probe, &local, target);
    for &index in listed {
        let Some((corners, front)) = near_corners(index, &best) else { continue };
        let mut start = 0.0;
        if physics::needs_full_test::<Scalar>(probe, &local, &best, &corners, front, &mut start) {
            part.axes = corners;
            physics::probe_part(geometry, probe, &local, &part, front, start, index + 1, &mut best);
        }
    }
    Some(best)
}
