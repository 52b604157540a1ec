//! A mesh's BVH, read with a node's four children in lanes.

use crate::physics::{self, Axes, MeshNode, Quadword};
use crate::simd::{Four, Lanes, Scalar, each_lane, first_lanes, gather_quadwords, mask_of, prefetch, words_from};

pub struct MeshTree<'a> {
    geometry: &'a [Quadword],
    /// That of the mesh that has the triangles.
    shape: u32,
    scale: Option<[f32; 3]>,
    triangles: u32,
}

impl<'a> MeshTree<'a> {
    pub fn new(geometry: &'a [Quadword], shape: u32) -> Self {
        Self {
            geometry,
            shape: physics::mesh_source(geometry, shape),
            scale: physics::is_scaled::<Scalar>(shape).then(|| physics::mesh_scale(geometry, shape)),
            triangles: physics::triangle_count(geometry, shape),
        }
    }

    /// Calls `found` with each triangle that passes `test`, beneath nodes that all do, in their order. `test` is given four nodes and their level, and returns the lanes that pass.
    pub fn search(&self, test: &mut impl FnMut(&MeshNode<Four>, u32) -> u32, found: &mut impl FnMut(u32)) {
        let top = physics::top_level(self.geometry, self.shape);
        (0..self.triangles).step_by(4 << (2 * top)).for_each(|first| self.visit(top, first, test, found));
    }

    /// Tests the four nodes of a level from the one that starts with the triangle `first`.
    fn visit(
        &self,
        level: u32,
        first: u32,
        test: &mut impl FnMut(&MeshNode<Four>, u32) -> u32,
        found: &mut impl FnMut(u32),
    ) {
        let present = first_lanes::<Four>((self.triangles - first).div_ceil(1 << (2 * level)) as usize);
        let nodes = self.nodes(level, first, present);
        let hits = present
            & test(&self.scale.map_or(nodes, |scale| physics::scaled_node(&nodes, scale.map(Four::splat))), level);
        let starts = || each_lane(hits).map(|lane| first + ((lane as u32) << (2 * level)));
        if level == 0 {
            return starts().for_each(found);
        }
        for start in starts() {
            let children = physics::node_start(self.geometry, self.shape, level - 1, start);
            // Four triangles, which may straddle one more cache line.
            prefetch(self.geometry.as_ptr().wrapping_add(children as usize).cast::<[Quadword; 13]>());
        }
        starts().for_each(|start| self.visit(level - 1, start, test, found));
    }

    #[inline(always)]
    fn nodes(&self, level: u32, first: u32, present: u32) -> MeshNode<Four> {
        let vectors = |start: u32, stride: u32| {
            let indices = words_from::<Four>(|lane| start + stride * lane as u32);
            let [x, y, z, _] = gather_quadwords::<Four>(self.geometry, mask_of::<Four>(present), indices);
            [x, y, z].map(Four::from_bits)
        };
        let start = physics::node_start(self.geometry, self.shape, level, first);
        if level == 0 {
            return physics::leaf_node(&Axes {
                x: vectors(start, 3),
                y: vectors(start + 1, 3),
                z: vectors(start + 2, 3),
            });
        }
        MeshNode { low: vectors(start, 2), high: vectors(start + 1, 2) }
    }
}
