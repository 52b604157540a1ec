//! The vertices and triangles of one of a mesh's primitives.

use std::sync::Arc;

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::{self, validation::Checked};
use serde_json::Value;
use vulkan_physics::glam::{Vec2, Vec3, Vec4};

use super::accessor::{Accessor, Budget};
use super::buffers::Buffers;
use super::document::unsupported_extension;
use super::material::Material;
use crate::error::{Result, malformed, pick};

/// Triangles of one material, in the space of their node. It has only the vertices that it uses, with any morph targets
/// applied. A list that the file lacks is empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Primitive {
    /// The vertices' positions.
    pub positions: Vec<Vec3>,
    /// Counter-clockwise from the front. Points and lines have none.
    pub triangles: Vec<[u32; 3]>,
    /// The vertices' normals.
    pub normals: Vec<Vec3>,
    /// The vertices' linear colours, with alpha.
    pub colors: Vec<Vec4>,
    /// The vertices' places in the [`texture`](Self::texture).
    pub tex_coords: Vec<Vec2>,
    /// For each vertex of a skinned mesh, four of its node's [bones](crate::Node::bones), with weights that sum to one.
    pub influences: Vec<[(u16, f32); 4]>,
    /// The material's linear base colour. Its alpha is one unless the material blends.
    pub base_color: Vec4,
    /// The material's base colour texture as it is stored, mostly a PNG or a JPEG, unless that is missing.
    pub texture: Option<Arc<Vec<u8>>>,
    /// Whether the material is seen from behind too.
    pub double_sided: bool,
}

/// Reads a primitive's accessors.
pub struct PrimitiveReader<'a> {
    pub buffers: &'a Buffers<'a>,
    pub budget: &'a Budget,
    pub described: &'a json::mesh::Primitive,
}

/// Which of their accessors' vertices are used.
struct Vertices {
    used: Vec<usize>,
    of: usize,
}

impl<'a> PrimitiveReader<'a> {
    /// With `weights` for its morph targets, and what is only drawn if it `is_drawn`. `renumbering` is all zeros before
    /// and after: many primitives may each use a little of one great accessor.
    pub fn read(&self, weights: &[f32], is_drawn: bool, renumbering: &mut Vec<u32>) -> Result<Primitive> {
        let document = self.buffers.document;
        let material = self.described.material.map(|index| pick(&document.materials, index.value(), "material"));
        let material = Material(material.transpose()?.unwrap_or(&Value::Null));
        let mut primitive = Primitive {
            base_color: material.base_color(),
            double_sided: material.is_double_sided(),
            ..Primitive::default()
        };
        let Some(positions) = self.attribute(Semantic::Positions, &[3])? else { return Ok(primitive) };
        let mut extensions = self.described.extensions.iter().flat_map(|extensions| extensions.others.keys());
        if let Some(name) = extensions.find(|name| positions.is_blank() && name.ends_with("compression")) {
            return Err(unsupported_extension(name));
        }

        let mut corners = self.indices(positions.count)?;
        let vertices = renumber(&mut corners, positions.count, renumbering);
        primitive.triangles = self.triangles(&corners)?;
        primitive.positions = self.gather(Some(positions), &vertices)?;
        self.morph(&mut primitive.positions, weights, &vertices)?;
        if let Some(vertex) = primitive.positions.iter().position(|position| !position.is_finite()) {
            return Err(malformed(format_args!("the position of vertex {} is not finite", vertices.used[vertex])));
        }
        primitive.influences = self.influences(&vertices)?;
        if is_drawn {
            primitive.normals = self.gather(self.attribute(Semantic::Normals, &[3])?, &vertices)?;
            primitive.colors = self.gather(self.attribute(Semantic::Colors(0), &[4, 3])?, &vertices)?;
            if material.texture().is_some() {
                let (set, transform) = material.texture_mapping();
                primitive.tex_coords = self.gather(self.attribute(Semantic::TexCoords(set), &[2])?, &vertices)?;
                primitive.tex_coords.iter_mut().for_each(|place| *place = transform.transform_point2(*place));
            }
        }
        Ok(primitive)
    }

    fn accessor(&self, index: json::Index<json::Accessor>, widths: &[usize]) -> Result<Accessor<'a>> {
        Accessor::new(self.buffers, index.value(), widths, self.budget)
    }

    fn attribute(&self, semantic: Semantic, widths: &[usize]) -> Result<Option<Accessor<'a>>> {
        self.described.attributes.get(&Checked::Valid(semantic)).map(|index| self.accessor(*index, widths)).transpose()
    }

    fn indices(&self, vertices: usize) -> Result<Vec<u32>> {
        let Some(index) = self.described.indices else {
            self.budget.spend(vertices)?;
            return Ok((0..).take(vertices).collect());
        };
        let accessor = self.accessor(index, &[1])?;
        if !accessor.holds_indices() {
            return Err(malformed(format_args!("its indices, accessor {index}, are not unsigned integers")));
        }
        self.budget.spend(accessor.count)?;
        let indices: Vec<u32> = (0..accessor.count).map(|element| accessor.index(element)).collect();
        match indices.iter().find(|index| **index as usize >= vertices) {
            Some(index) => Err(malformed(format_args!("the index {index} is out of range of {vertices} vertices"))),
            None => Ok(indices),
        }
    }

    fn triangles(&self, corners: &[u32]) -> Result<Vec<[u32; 3]>> {
        let Checked::Valid(mode) = self.described.mode else { return Err(malformed("its mode is not one of glTF's")) };
        let runs = corners.windows(3);
        Ok(match mode {
            Mode::Triangles => corners.as_chunks().0.to_vec(),
            Mode::TriangleStrip => {
                runs.enumerate().map(|(nth, run)| [run[0], run[1 + nth % 2], run[2 - nth % 2]]).collect()
            }
            Mode::TriangleFan => runs.map(|run| [run[1], run[2], corners[0]]).collect(),
            _ => Vec::new(),
        })
    }

    fn gather<const N: usize, T: From<[f32; N]>>(&self, from: Option<Accessor>, vertices: &Vertices) -> Result<Vec<T>> {
        let Some(accessor) = from else { return Ok(Vec::new()) };
        if accessor.count < vertices.of {
            return Err(malformed(format_args!(
                "it has {} positions, but {} of another attribute",
                vertices.of, accessor.count
            )));
        }
        self.budget.spend(vertices.used.len())?;
        Ok(vertices.used.iter().map(|vertex| accessor.floats(*vertex).into()).collect())
    }

    fn morph(&self, positions: &mut [Vec3], weights: &[f32], vertices: &Vertices) -> Result<()> {
        let targets = self.described.targets.iter().flatten().zip(weights);
        for (target, weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            let accessor = target.positions.map(|index| self.accessor(index, &[3])).transpose()?;
            let moves: Vec<Vec3> = self.gather(accessor, vertices)?;
            positions.iter_mut().zip(moves).for_each(|(position, by)| *position += by * *weight);
        }
        Ok(())
    }

    fn influences(&self, vertices: &Vertices) -> Result<Vec<[(u16, f32); 4]>> {
        let bones: Vec<[f32; 4]> = self.gather(self.attribute(Semantic::Joints(0), &[4])?, vertices)?;
        let weights: Vec<[f32; 4]> = self.gather(self.attribute(Semantic::Weights(0), &[4])?, vertices)?;
        let influence = |(bones, weights): ([f32; 4], [f32; 4])| {
            let sum: f32 = weights.iter().sum();
            let weights = if sum.is_normal() { weights.map(|weight| weight / sum) } else { [1.0, 0.0, 0.0, 0.0] };
            // A bone without weight may be any number.
            std::array::from_fn(|nth| (if weights[nth] == 0.0 { 0 } else { bones[nth] as u16 }, weights[nth]))
        };
        Ok(bones.into_iter().zip(weights).map(influence).collect())
    }
}

/// Numbers vertices in the order of their first use.
fn renumber(corners: &mut [u32], vertices: usize, numbers_from_one: &mut Vec<u32>) -> Vertices {
    numbers_from_one.resize(numbers_from_one.len().max(vertices), 0);
    let mut used = Vec::new();
    for corner in corners {
        let number = &mut numbers_from_one[*corner as usize];
        if *number == 0 {
            used.push(*corner as usize);
            *number = used.len() as u32;
        }
        *corner = *number - 1;
    }
    used.iter().for_each(|vertex| numbers_from_one[*vertex] = 0);
    Vertices { used, of: vertices }
}
