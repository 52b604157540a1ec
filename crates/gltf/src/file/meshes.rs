//! A file's meshes and skins, each read once.

use std::collections::HashMap;
use std::sync::Arc;

use vulkan_physics::glam::{Affine3A, DAffine3, DVec3, Mat4, Vec3};

use super::accessor::{Accessor, Budget};
use super::buffers::Buffers;
use super::hierarchy::Hierarchy;
use super::material::Material;
use super::primitive::{Primitive, PrimitiveReader};
use crate::error::{Error, Result, malformed, pick};

/// A node that moves the vertices of a skinned mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// The node's index.
    pub node: usize,
    /// Takes a vertex of the mesh into the node's space.
    pub inverse_bind: Affine3A,
}

#[derive(Clone)]
pub struct Mesh {
    /// Tells it from the file's other meshes, and from other poses of itself.
    pub id: usize,
    pub primitives: Arc<[Primitive]>,
    pub vertices: usize,
    pub triangles: usize,
    /// Whether any primitive has a double-sided material.
    pub is_double_sided: bool,
    /// Whether any primitive has weights for bones.
    is_weighted: bool,
}

pub struct Meshes<'a> {
    pub buffers: Buffers<'a>,
    pub budget: Budget,
    are_drawn: bool,
    /// By index, and the bits of the weights of its morph targets.
    read: HashMap<(usize, Vec<u32>), Mesh>,
    /// By the node that has the skin.
    posed: HashMap<usize, Mesh>,
    skins: HashMap<usize, Arc<[Bone]>>,
    images: HashMap<usize, Option<Arc<Vec<u8>>>>,
    renumbering: Vec<u32>,
}

impl<'a> Meshes<'a> {
    /// `bytes` is the size of the scene's own file. Meshes that `are_drawn` come with their normals and colours.
    pub fn new(buffers: Buffers<'a>, bytes: usize, are_drawn: bool) -> Self {
        Self {
            budget: Budget::for_bytes(bytes + buffers.external_bytes()),
            buffers,
            are_drawn,
            read: HashMap::new(),
            posed: HashMap::new(),
            skins: HashMap::new(),
            images: HashMap::new(),
            renumbering: Vec::new(),
        }
    }

    fn numbered(&self, primitives: Vec<Primitive>) -> Mesh {
        Mesh {
            id: self.read.len() + self.posed.len(),
            vertices: primitives.iter().map(|each| each.positions.len()).sum(),
            triangles: primitives.iter().map(|each| each.triangles.len()).sum(),
            is_double_sided: primitives.iter().any(|each| each.double_sided),
            is_weighted: primitives.iter().any(|each| !each.influences.is_empty()),
            primitives: primitives.into(),
        }
    }

    /// A mesh with these weights for its morph targets, or else with its own.
    pub fn get(&mut self, index: usize, weights: Option<&[f32]>) -> Result<Mesh> {
        let document = self.buffers.document;
        let described = pick(&document.meshes, index, "mesh")?;
        self.budget.spend(weights.map_or(0, <[f32]>::len))?;
        let key = (index, weights.into_iter().flatten().map(|weight| weight.to_bits()).collect());
        if let Some(mesh) = self.read.get(&key) {
            return Ok(mesh.clone());
        }
        let weights = weights.or(described.weights.as_deref()).unwrap_or_default();
        self.budget.spend(described.primitives.len())?;
        let mut primitives = Vec::new();
        for (nth, described) in described.primitives.iter().enumerate() {
            let reader = PrimitiveReader { buffers: &self.buffers, budget: &self.budget, described };
            let read = reader.read(weights, self.are_drawn, &mut self.renumbering);
            let mut primitive = read.map_err(|error| error.within(format_args!("mesh {index}, primitive {nth}")))?;
            if let Some(material) = described.material.filter(|_| !primitive.tex_coords.is_empty()) {
                primitive.texture = self.texture(material.value())?;
            }
            primitives.push(primitive);
        }
        let mesh = self.numbered(primitives);
        self.read.insert(key, mesh.clone());
        Ok(mesh)
    }

    fn texture(&mut self, material: usize) -> Result<Option<Arc<Vec<u8>>>> {
        let document = self.buffers.document;
        let texture = Material(&document.materials[material]).texture();
        let Some(image) = texture.and_then(|texture| document.textures.get(texture)?["source"].as_u64()) else {
            return Ok(None);
        };
        let image = image as usize;
        if !self.images.contains_key(&image) {
            let bytes = self.buffers.image(image);
            // Images in a buffer are copied, and may overlap.
            if let (Some(bytes), None) = (&bytes, document.images.get(image).and_then(|each| each.uri.as_ref())) {
                self.budget.spend(bytes.len())?;
            }
            self.images.insert(image, bytes);
        }
        Ok(self.images[&image].clone())
    }

    /// A node's mesh, as the file has it.
    pub fn of_node(&mut self, hierarchy: &Hierarchy, node: usize) -> Result<Option<Mesh>> {
        let node = &hierarchy.nodes[node];
        node.mesh.map(|mesh| self.get(mesh, node.weights)).transpose()
    }

    /// The bones of a node's mesh, of which every vertex names only those that there are. None unless it is skinned.
    pub fn bones(&mut self, hierarchy: &Hierarchy, node: usize, mesh: &Mesh) -> Result<Option<Arc<[Bone]>>> {
        let Some(skin) = hierarchy.nodes[node].skin.filter(|_| mesh.is_weighted) else { return Ok(None) };
        let in_skin = |error: Error| error.within(format_args!("skin {skin}"));
        if !self.skins.contains_key(&skin) {
            let bones = self.read_skin(skin).map_err(in_skin)?;
            self.skins.insert(skin, bones);
        }
        let bones = self.skins[&skin].clone();
        self.budget.spend(mesh.vertices + mesh.primitives.len() + bones.len())?;
        let influences = mesh.primitives.iter().flat_map(|each| each.influences.as_flattened());
        pick(&bones, influences.map(|(bone, _)| usize::from(*bone)).max().unwrap_or(0), "joint").map_err(in_skin)?;
        Ok(Some(bones))
    }

    fn read_skin(&self, index: usize) -> Result<Arc<[Bone]>> {
        let document = self.buffers.document;
        let skin = pick(&document.skins, index, "skin")?;
        let matrices =
            skin.inverse_bind_matrices.map(|at| Accessor::new(&self.buffers, at.value(), &[16], &self.budget));
        let matrices = matrices.transpose()?;
        if matrices.as_ref().is_some_and(|matrices| matrices.count < skin.joints.len()) {
            return Err(malformed("it has more joints than inverse bind matrices"));
        }
        let bone = |(nth, node): (usize, usize)| {
            pick(&document.nodes, node, "node")?;
            let matrix = matrices.as_ref().map_or(Mat4::IDENTITY, |each| Mat4::from_cols_array(&each.floats(nth)));
            Ok(Bone { node, inverse_bind: Affine3A::from_mat4(matrix) })
        };
        skin.joints.iter().map(|node| node.value()).enumerate().map(bone).collect()
    }

    /// A node's mesh as its bones pose it, in the scene's space. None unless it is skinned.
    pub fn posed(&mut self, hierarchy: &Hierarchy, node: usize, mesh: &Mesh) -> Result<Option<Mesh>> {
        if let Some(posed) = self.posed.get(&node) {
            return Ok(Some(posed.clone()));
        }
        let Some(bones) = self.bones(hierarchy, node, mesh)? else { return Ok(None) };
        self.budget.spend(mesh.triangles)?;
        let matrices: Vec<DAffine3> =
            bones.iter().map(|bone| hierarchy.nodes[bone.node].global * bone.inverse_bind.as_daffine3()).collect();
        let pose = |primitive: &Primitive| {
            let position = |(vertex, position): (usize, &Vec3)| {
                let position = position.as_dvec3();
                let pull = |&(bone, weight): &(u16, f32)| {
                    matrices[usize::from(bone)].transform_point3(position) * f64::from(weight)
                };
                let unweighted = || hierarchy.nodes[node].global.transform_point3(position);
                let pulls = primitive.influences.get(vertex);
                pulls.map_or_else(unweighted, |pulls| pulls.iter().map(pull).sum::<DVec3>()).as_vec3()
            };
            Primitive {
                positions: primitive.positions.iter().enumerate().map(position).collect(),
                triangles: primitive.triangles.clone(),
                double_sided: primitive.double_sided,
                ..Primitive::default()
            }
        };
        let posed = self.numbered(mesh.primitives.iter().map(pose).collect());
        self.posed.insert(node, posed.clone());
        Ok(Some(posed))
    }
}
