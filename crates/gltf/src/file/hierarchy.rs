//! A file's nodes as a forest, with their transforms.

use std::collections::HashMap;
use std::ops::Range;

use gltf::json;
use serde::Deserialize;
use vulkan_physics::glam::{DAffine3, DQuat, Mat4, Quat, Vec3};

use super::accessor::{Accessor, Budget};
use super::buffers::Buffers;
use super::document::Document;
use crate::error::{Error, ErrorKind, NodeLabel, Result, malformed, out_of_range, pick};

/// An instance is a whole node, and counts as this many elements: what four of a file's bytes allow.
const ELEMENTS_PER_INSTANCE: usize = 128;
const MAX_NODES: usize = 1 << 22;

#[derive(Clone, Default)]
pub struct TreeNode<'a> {
    pub name: Option<&'a str>,
    pub parent: Option<usize>,
    children: Vec<usize>,
    pub local: DAffine3,
    /// Into the scene's space.
    pub global: DAffine3,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<&'a [f32]>,
    /// Whether its mesh has gone to children that stand for its instances.
    pub has_instances: bool,
    pub is_in_scene: bool,
    /// Where it and its descendants are in `Hierarchy::order`.
    pub span: Range<usize>,
}

/// The file's nodes, and after them one for each instance of `EXT_mesh_gpu_instancing`.
pub struct Hierarchy<'a> {
    pub nodes: Vec<TreeNode<'a>>,
    /// Each node, followed by its descendants.
    pub order: Vec<usize>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: HashMap<String, usize>,
}

fn transform_of(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> DAffine3 {
    let rotation = Quat::from_array(rotation).as_dquat();
    let rotation = if rotation.length_squared() == 0.0 { DQuat::IDENTITY } else { rotation / rotation.length() };
    DAffine3::from_scale_rotation_translation(
        Vec3::from(scale).as_dvec3(),
        rotation,
        Vec3::from(translation).as_dvec3(),
    )
}

fn check_count(nodes: usize) -> Result<()> {
    if nodes > MAX_NODES {
        return Err(Error::new(ErrorKind::TooLarge, format_args!("it has {nodes} nodes; the limit is {MAX_NODES}")));
    }
    Ok(())
}

fn local_transform(node: &json::Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(Mat4::from_cols_array(&matrix).as_dmat4()),
        None => {
            let rotation = node.rotation.unwrap_or_default().0;
            transform_of(node.translation.unwrap_or_default(), rotation, node.scale.unwrap_or([1.0; 3]))
        }
    }
}

impl<'a> Hierarchy<'a> {
    /// With the nodes of this scene marked, or else those of the file's default.
    pub fn new(document: &'a Document, buffers: &Buffers, budget: &Budget, scene: Option<usize>) -> Result<Self> {
        check_count(document.nodes.len())?;
        let node_of = |node: &'a json::Node| TreeNode {
            name: node.name.as_deref(),
            local: local_transform(node),
            mesh: node.mesh.map(|mesh| mesh.value()),
            skin: node.skin.map(|skin| skin.value()),
            weights: node.weights.as_deref(),
            ..TreeNode::default()
        };
        let mut hierarchy = Self { nodes: document.nodes.iter().map(node_of).collect(), order: Vec::new() };
        for (index, node) in document.nodes.iter().enumerate() {
            let linked = hierarchy.link(document, index).and_then(|()| {
                let instancing = node.extensions.as_ref().and_then(|each| each.others.get("EXT_mesh_gpu_instancing"));
                instancing.map_or(Ok(()), |instancing| hierarchy.add_instances(index, instancing, buffers, budget))
            });
            linked.map_err(|error| hierarchy.at(index, error))?;
        }
        hierarchy.mark_scene(document, scene)?;
        hierarchy.walk()?;
        Ok(hierarchy)
    }

    pub fn label(&self, node: usize) -> NodeLabel<'a> {
        NodeLabel(node, self.nodes[node].name)
    }

    /// Names the node in which an error lies.
    pub fn at(&self, node: usize, error: Error) -> Error {
        error.within(self.label(node))
    }

    /// A node, and then its descendants.
    pub fn subtree(&self, node: usize) -> &[usize] {
        &self.order[self.nodes[node].span.clone()]
    }

    /// For each node, whether it or any descendant is so.
    pub fn any_under(&self, is_so: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.nodes.len()];
        for &node in self.order.iter().rev() {
            found[node] |= is_so(node);
            if let Some(parent) = self.nodes[node].parent {
                found[parent] |= found[node];
            }
        }
        found
    }

    pub fn is_under(&self, node: usize, ancestor: usize) -> bool {
        node != ancestor && self.nodes[ancestor].span.contains(&self.nodes[node].span.start)
    }

    /// The scene's nodes, each before its descendants.
    pub fn scene(&self) -> impl Iterator<Item = usize> {
        self.order.iter().copied().filter(|node| self.nodes[*node].is_in_scene)
    }

    fn link(&mut self, document: &Document, parent: usize) -> Result<()> {
        self.nodes[parent].mesh.map(|mesh| pick(&document.meshes, mesh, "mesh")).transpose()?;
        for child in document.nodes[parent].children.iter().flatten().map(|child| child.value()) {
            pick(&document.nodes, child, "node")?;
            if let Some(other) = self.nodes[child].parent.replace(parent) {
                let [child, other] = [child, other].map(|node| self.label(node));
                return Err(malformed(format_args!(
                    "its child {child} is also one of {other}: a cycle, or a second parent"
                )));
            }
            self.nodes[parent].children.push(child);
        }
        Ok(())
    }

    fn add_instances(&mut self, parent: usize, json: &json::Value, buffers: &Buffers, budget: &Budget) -> Result<()> {
        let attributes =
            Instancing::deserialize(json).map_err(|error| malformed(error).within("its instances"))?.attributes;
        let accessor = |name: &str, width| {
            attributes.get(name).map(|index| Accessor::new(buffers, *index, &[width], budget)).transpose()
        };
        let all = [accessor("TRANSLATION", 3)?, accessor("ROTATION", 4)?, accessor("SCALE", 3)?];
        let Some(count) = all.iter().flatten().map(|each| each.count).min() else { return Ok(()) };
        budget.spend(count.saturating_mul(ELEMENTS_PER_INSTANCE))?;
        check_count(self.nodes.len() + count)?;
        let [translations, rotations, scales] = all.each_ref().map(Option::as_ref);
        let own = &mut self.nodes[parent];
        own.has_instances = true;
        let instance =
            TreeNode { parent: Some(parent), mesh: own.mesh.take(), weights: own.weights, ..Default::default() };
        for nth in 0..count {
            let local = transform_of(
                translations.map_or([0.0; 3], |each| each.floats(nth)),
                rotations.map_or([0.0; 4], |each| each.floats(nth)),
                scales.map_or([1.0; 3], |each| each.floats(nth)),
            );
            let index = self.nodes.len();
            self.nodes[parent].children.push(index);
            self.nodes.push(TreeNode { local, ..instance.clone() });
        }
        Ok(())
    }

    /// Marks the scene's top-level nodes. A file with no scenes is one scene.
    fn mark_scene(&mut self, document: &Document, chosen: Option<usize>) -> Result<()> {
        if document.scenes.is_empty() && chosen.is_none() {
            self.nodes.iter_mut().for_each(|node| node.is_in_scene = true);
            return Ok(());
        }
        let scene = chosen.or(document.scene).unwrap_or(0);
        let picked = pick(&document.scenes, scene, "scene");
        for &node in &picked.map_err(|error| if chosen.is_some() { out_of_range(error) } else { error })?.nodes {
            pick(&document.nodes, node, "node").map_err(|error| error.within(format_args!("scene {scene}")))?;
            self.nodes[node].is_in_scene = true;
        }
        Ok(())
    }

    /// Orders the nodes, and hands down their transforms and their being in the scene.
    fn walk(&mut self) -> Result<()> {
        let mut waiting: Vec<usize> =
            (0..self.nodes.len()).rev().filter(|node| self.nodes[*node].parent.is_none()).collect();
        while let Some(index) = waiting.pop() {
            let parent = self.nodes[index].parent.map(|parent| &self.nodes[parent]);
            let (above, is_in_scene) =
                parent.map_or((DAffine3::IDENTITY, false), |each| (each.global, each.is_in_scene));
            let node = &mut self.nodes[index];
            node.global = above * node.local;
            node.is_in_scene |= is_in_scene;
            node.span = self.order.len()..self.order.len() + 1;
            self.order.push(index);
            waiting.extend(node.children.iter().rev());
            if !node.global.as_affine3a().is_finite() {
                return Err(self.at(index, malformed("its transform is not finite")));
            }
        }
        if let Some(unreached) = self.nodes.iter().position(|node| node.span.is_empty()) {
            let mut ancestors = std::iter::successors(Some(unreached), |node| self.nodes[*node].parent);
            let in_cycle = ancestors.nth(self.nodes.len()).unwrap_or(unreached);
            return Err(self.at(in_cycle, malformed("it is its own ancestor, in a cycle of nodes")));
        }
        for &index in self.order.iter().rev() {
            if let Some(parent) = self.nodes[index].parent {
                self.nodes[parent].span.end = self.nodes[parent].span.end.max(self.nodes[index].span.end);
            }
        }
        Ok(())
    }
}
