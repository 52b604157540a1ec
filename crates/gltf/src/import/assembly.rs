//! The meshes that make up one collider.

use std::hash::{DefaultHasher, Hash, Hasher};

use vulkan_physics::glam::{DAffine3, DMat3, Vec3};

use crate::error::Result;
use crate::file::{Hierarchy, Mesh, Meshes};

/// Meshes, each with its transform into a collider's space.
#[derive(Clone, Default)]
pub struct Assembly(pub Vec<(Mesh, DAffine3)>);

/// A mesh's id, and the bits of its transform.
pub type AssemblyKey = Vec<(usize, [u64; 12])>;

impl Assembly {
    /// A node's own mesh, in the node's space.
    pub fn of_node(meshes: &mut Meshes, hierarchy: &Hierarchy, node: usize) -> Result<Self> {
        let Some(mesh) = meshes.of_node(hierarchy, node)? else { return Ok(Self::default()) };
        Ok(Self(vec![match meshes.posed(hierarchy, node, &mesh)? {
            Some(posed) => (posed, hierarchy.nodes[node].global.inverse()),
            None => (mesh, DAffine3::IDENTITY),
        }]))
    }

    /// The meshes of a node and its descendants, in the node's space.
    pub fn under(meshes: &mut Meshes, hierarchy: &Hierarchy, top: usize) -> Result<Self> {
        let first = hierarchy.nodes[top].span.start;
        let (mut assembly, mut transforms) = (Self::default(), Vec::<DAffine3>::new());
        for &node in hierarchy.subtree(top) {
            let parent = hierarchy.nodes[node].parent.filter(|_| node != top);
            let above = parent.map(|parent| transforms[hierarchy.nodes[parent].span.start - first]);
            let transform = above.map_or(DAffine3::IDENTITY, |above| above * hierarchy.nodes[node].local);
            assembly.0.extend(Self::of_node(meshes, hierarchy, node)?.transformed(transform).0);
            transforms.push(transform);
        }
        Ok(assembly)
    }

    /// The meshes that a geometry takes from `other`, in the space of `owner`. A descendant's stay where they are. The
    /// transform of a node outside the scene counts from the owner, and that of any other is only its own place.
    pub fn lent(meshes: &mut Meshes, hierarchy: &Hierarchy, owner: usize, other: usize) -> Result<Self> {
        let node = &hierarchy.nodes[other];
        let mut transform = if node.is_in_scene { DAffine3::IDENTITY } else { node.local };
        if hierarchy.is_under(other, owner) {
            let path = std::iter::successors(Some(other), |node| hierarchy.nodes[*node].parent);
            let path = path.take_while(|step| *step != owner);
            transform = path.fold(DAffine3::IDENTITY, |below, step| hierarchy.nodes[step].local * below);
        }
        Ok(Self::under(meshes, hierarchy, other)?.transformed(transform))
    }

    pub fn key(&self) -> AssemblyKey {
        self.0.iter().map(|(mesh, transform)| (mesh.id, transform.to_cols_array().map(f64::to_bits))).collect()
    }

    /// Without any mesh that this scales to nothing.
    pub fn transformed(mut self, by: DAffine3) -> Self {
        self.0.iter_mut().for_each(|(_, transform)| *transform = by * *transform);
        self.0.retain(|(_, transform)| transform.is_finite() && transform.matrix3 != DMat3::ZERO);
        self
    }

    pub fn flattened(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (mesh, transform) in &self.0 {
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            for primitive in mesh.primitives.iter() {
                let first = vertices.len() as u32;
                let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
                triangles.extend(primitive.triangles.iter().map(|corners| wound(corners).map(|corner| first + corner)));
                vertices.extend(
                    primitive.positions.iter().map(|each| transform.transform_point3(each.as_dvec3()).as_vec3()),
                );
            }
        }
        (vertices, triangles)
    }
}

/// Whether a surface has each edge as often one way as the other, and its front outside.
///
/// An edge adds a hash of its ends in their order, and subtracts that of the reverse. So opposite edges cancel, and any
/// that is left over all but surely shows in the sum. That takes no welding.
pub fn is_closed_solid(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
    let hash_of = |vertex: &Vec3| {
        let mut hasher = DefaultHasher::new();
        // Adding zero makes the two zeros one.
        (*vertex + 0.0).to_array().map(f32::to_bits).hash(&mut hasher);
        hasher.finish()
    };
    let hashes: Vec<u64> = vertices.iter().map(hash_of).collect();
    let directed = |from: u32, to: u32| hashes[from as usize].wrapping_mul(hashes[to as usize].rotate_left(32) | 1);
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let balance = edges.fold(0u64, |sum, (a, b)| sum.wrapping_add(directed(a, b)).wrapping_sub(directed(b, a)));
    let volume = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].as_dvec3());
        a.dot(b.cross(c))
    };
    balance == 0 && triangles.iter().map(volume).sum::<f64>() > 0.0
}
