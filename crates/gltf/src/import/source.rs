//! What a file asks for, node by node, and the warnings that it has earned.

use std::cell::RefCell;
use std::fmt::Display;

use crate::error::{Result, Warning, pick};
use crate::file::physics::{Library, NodePhysics, Parsed};
use crate::file::{Document, Hierarchy};
use crate::options::{Fit, Options};

/// A warning names no more unknown properties than this.
const NAMED_PROPERTIES: usize = 4;
/// kg/m³.
const USUAL_DENSITY: f32 = 1000.0;

/// What a node is in a file without physics.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its own mesh is fixed.
    Level,
    /// It is a dynamic body of all the meshes under it.
    Prop(Fit),
}

pub struct Source<'a> {
    pub document: &'a Document,
    pub hierarchy: Hierarchy<'a>,
    pub options: &'a Options,
    pub library: Library,
    pub has_physics: bool,
    /// These go by node. Those outside the scene have nothing.
    pub physics: Vec<NodePhysics>,
    pub roles: Vec<Option<Role>>,
    warnings: RefCell<Vec<Warning>>,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, hierarchy: Hierarchy<'a>, options: &'a Options) -> Result<Self> {
        let mut source = Self {
            library: Library::of(document)?,
            has_physics: false,
            physics: hierarchy.nodes.iter().map(|_| NodePhysics::default()).collect(),
            roles: vec![None; hierarchy.nodes.len()],
            warnings: RefCell::default(),
            document,
            hierarchy,
            options,
        };
        for (node, json) in
            document.nodes.iter().enumerate().filter(|(node, _)| source.hierarchy.nodes[*node].is_in_scene)
        {
            let parsed = NodePhysics::of(json).map_err(|error| source.hierarchy.at(node, error))?;
            source.warn_of_unknown(node, "it", &parsed.unknown);
            if source.hierarchy.nodes[node].has_instances && !parsed.value.is_empty() {
                source.warn(node, "its physics is for itself alone, and not for each of its instances");
            }
            source.has_physics |= !parsed.value.is_empty();
            source.physics[node] = parsed.value;
        }
        if !source.has_physics {
            source.assign_roles();
        } else if options.props.is_some() {
            source.warn_of_file("the file has physics of its own, so its meshes are not made props");
        }
        if !source.has_physics && source.roles.iter().all(Option::is_none) {
            let others = if document.scenes.len() > 1 { ", though the file has other scenes" } else { "" };
            source.warn_of_file(&format!("the scene has no meshes and no physics{others}"));
        }
        Ok(source)
    }

    fn assign_roles(&mut self) {
        let nodes = &self.hierarchy.nodes;
        let has_meshes = self.hierarchy.any_under(|node| nodes[node].mesh.is_some());
        let parent_of = |node: usize| nodes[node].parent.filter(|parent| nodes[*parent].is_in_scene);
        // Each instance of a top-level node is a prop of its own.
        let is_top = |node: usize| match parent_of(node) {
            None => !nodes[node].has_instances,
            Some(parent) => nodes[parent].has_instances && parent_of(parent).is_none(),
        };
        for node in self.hierarchy.scene() {
            self.roles[node] = match self.options.props {
                None => nodes[node].mesh.map(|_| Role::Level),
                Some(fit) => (is_top(node) && has_meshes[node]).then_some(Role::Prop(fit)),
            };
        }
    }

    pub fn density(&self) -> f32 {
        self.options.density.unwrap_or(USUAL_DENSITY)
    }

    pub fn makes_props(&self) -> bool {
        !self.has_physics && self.options.props.is_some()
    }

    /// The nodes that are the bones of a node's skin, as far as there are such.
    pub fn bones_of(&self, node: usize) -> impl Iterator<Item = usize> {
        let skin = self.hierarchy.nodes[node].skin.and_then(|skin| self.document.skins.get(skin));
        let bones = skin.into_iter().flat_map(|skin| &skin.joints).map(|bone| bone.value());
        bones.filter(|bone| *bone < self.document.nodes.len())
    }

    /// Visits the scene's nodes, parents first, and names the one at which an error comes.
    pub fn for_each_node(&self, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        self.hierarchy.scene().try_for_each(|node| visit(node).map_err(|error| self.hierarchy.at(node, error)))
    }

    /// An item of the library that a node uses.
    pub fn shared<'b, T>(&self, node: usize, list: &'b [Parsed<T>], index: usize, what: &str) -> Result<&'b T> {
        let parsed = pick(list, index, what)?;
        self.warn_of_unknown(node, format_args!("its {what}"), &parsed.unknown);
        Ok(&parsed.value)
    }

    fn warn_of_unknown(&self, node: usize, owner: impl Display, unknown: &[String]) {
        if !unknown.is_empty() {
            let named: Vec<_> = unknown.iter().take(NAMED_PROPERTIES).map(|path| format!("{path:.100}")).collect();
            let more = if unknown.len() > named.len() { " and more" } else { "" };
            self.warn(node, format_args!("{owner} has {}{more}, which is not read", named.join(", ")));
        }
    }

    pub fn warn(&self, node: usize, what: impl Display) {
        let text = format!("{}: {what}", self.hierarchy.label(node));
        self.warnings.borrow_mut().push(Warning { node: Some(node), text });
    }

    pub fn warn_of_file(&self, what: &str) {
        self.warnings.borrow_mut().push(Warning { node: None, text: what.into() });
    }

    /// In the order of their nodes.
    pub fn into_warnings(self) -> Vec<Warning> {
        let mut warnings = self.warnings.into_inner();
        warnings.sort_by_key(|warning| warning.node);
        warnings.dedup();
        warnings
    }
}
