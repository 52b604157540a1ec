//! A scene in a world, and its nodes.

use std::collections::HashMap;
use std::fmt;

use vulkan_physics::glam::{Affine3A, Quat, Vec3};
use vulkan_physics::{Body, BodyId, ColliderId, JointId, World};

use crate::error::{Error, Result, out_of_range};
use crate::file::{Bone, Primitive};
use crate::import::{NodePlan, Pose};
use crate::scene::Scene;

/// The bodies, colliders and joints that one placement of a [`Scene`] has made. Dropping it leaves them in the world.
#[derive(Clone)]
pub struct Placed {
    scene: Scene,
    /// In the order of the blueprint's lists.
    bodies: Vec<BodyId>,
    colliders: Vec<ColliderId>,
    joints: Vec<JointId>,
    body_nodes: HashMap<BodyId, usize>,
    collider_nodes: HashMap<ColliderId, usize>,
}

impl Scene {
    /// Adds the scene to a world, turned about its origin and then moved. It can be placed any number of times, and the
    /// world keeps one copy of its geometry. An error leaves the world as it was.
    pub fn place(&self, world: &mut World, position: Vec3, rotation: Quat) -> Result<Placed> {
        self.try_to_place(world, position, rotation).map_err(|error| error.within(&self.name))
    }

    fn try_to_place(&self, world: &mut World, position: Vec3, rotation: Quat) -> Result<Placed> {
        let blueprint = &*self.blueprint;
        let length = rotation.as_dquat().length();
        if !position.is_finite() || !length.is_normal() {
            return Err(out_of_range(format_args!("it cannot be placed at {position} with the rotation {rotation}")));
        }
        let placement = Pose { position: position.as_dvec3(), rotation: rotation.as_dquat() / length };
        let bodies: Vec<Body> = blueprint.bodies.iter().map(|body| body.placed(placement)).collect();
        let bodies = world.add_bodies(&bodies).map_err(|error| match error {
            vulkan_physics::Error::InBulk { index, cause, .. } => {
                let label = blueprint.bodies[index].node.map(|node| blueprint.label(node));
                label.into_iter().fold(out_of_range(cause), Error::within)
            }
            error => out_of_range(error),
        })?;

        let colliders: Vec<ColliderId> =
            bodies.iter().flat_map(|id| world.body(*id)).flat_map(|body| body.colliders()).collect();
        let own_nodes = bodies.iter().zip(&blueprint.bodies).filter_map(|(id, body)| Some((*id, body.node?)));
        let mut placed = Placed {
            scene: self.clone(),
            joints: Vec::new(),
            body_nodes: own_nodes.collect(),
            collider_nodes: colliders.iter().copied().zip(blueprint.collider_nodes.iter().copied()).collect(),
            bodies,
            colliders,
        };
        for joint in &blueprint.joints {
            // Each has been tried, so only a world with no room for joints refuses one.
            match world.add_joint(joint.between(joint.bodies.map(|body| placed.bodies[body]))) {
                Ok(id) => placed.joints.push(id),
                Err(error) => {
                    placed.remove(world);
                    return Err(out_of_range(error).within(blueprint.label(joint.node)));
                }
            }
        }
        Ok(placed)
    }
}

impl Placed {
    /// The scene that was placed, which has the [warnings](Scene::warnings) and can be placed again.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The node that has this index in the file, if it is in the scene.
    pub fn node(&self, index: usize) -> Option<Node<'_>> {
        self.scene.blueprint.nodes.get(index).filter(|plan| plan.is_in_scene).map(|_| Node { placed: self, index })
    }

    /// The first of the scene's nodes that has this name.
    pub fn find(&self, name: &str) -> Option<Node<'_>> {
        self.node(*self.scene.blueprint.names.get(name)?)
    }

    /// The scene's nodes, in the order of their indices. After the file's own comes one for each instance of
    /// `EXT_mesh_gpu_instancing`, as a child of the node that lists it.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.scene.blueprint.nodes.len()).filter_map(|index| self.node(index))
    }

    /// Every body that was made.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// The node that a body was made for, as for a ray's hit.
    pub fn node_of_body(&self, body: BodyId) -> Option<Node<'_>> {
        self.node(*self.body_nodes.get(&body)?)
    }

    /// The node that a collider was made for, as for an event.
    pub fn node_of_collider(&self, collider: ColliderId) -> Option<Node<'_>> {
        self.node(*self.collider_nodes.get(&collider)?)
    }

    /// Removes those of its bodies that are still in the world, with their colliders and joints.
    pub fn remove(self, world: &mut World) {
        self.bodies.into_iter().rev().for_each(|body| _ = world.remove_body(body));
    }
}

impl fmt::Debug for Placed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Placed");
        fields.field("scene", &self.scene).field("bodies", &self.bodies.len()).finish_non_exhaustive()
    }
}

/// One of a placed scene's nodes.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    placed: &'a Placed,
    index: usize,
}

impl<'a> Node<'a> {
    fn plan(self) -> &'a NodePlan {
        &self.placed.scene.blueprint.nodes[self.index]
    }

    /// The node's index in the file.
    pub fn index(self) -> usize {
        self.index
    }

    /// The node's name, which need not be unique.
    pub fn name(self) -> Option<&'a str> {
        self.plan().name.as_deref()
    }

    /// The node's parent in the scene.
    pub fn parent(self) -> Option<Node<'a>> {
        self.placed.node(self.plan().parent?)
    }

    /// The body that the node moves with: its own, its nearest ancestor's, or a fixed one that stands for the whole
    /// scene. Every node that has a mesh or a joint has one.
    pub fn body(self) -> Option<BodyId> {
        self.plan().body.map(|body| self.placed.bodies[body])
    }

    /// Takes the node's mesh into the frame of its [body](Self::body), or without one into the scene's. It never
    /// changes, and has the node's scale, which may mirror or shear.
    pub fn transform(self) -> Affine3A {
        self.plan().transform
    }

    /// The colliders of the node's collider and trigger, which have several if they are in convex parts. The outermost
    /// compound trigger has those of its members.
    pub fn colliders(self) -> impl Iterator<Item = ColliderId> + 'a {
        self.plan().colliders.iter().map(move |collider| self.placed.colliders[*collider])
    }

    /// The node's joint. Its body `a` is this node's, and `b` that of the connected one.
    pub fn joint(self) -> Option<JointId> {
        self.plan().joint.map(|joint| self.placed.joints[joint])
    }

    /// The outermost compound trigger that the node's trigger is a member of.
    pub fn compound_trigger(self) -> Option<Node<'a>> {
        self.placed.node(self.plan().compound_trigger?)
    }

    /// The index in the file of the mesh that the node draws.
    pub fn mesh(self) -> Option<usize> {
        self.plan().mesh
    }

    /// That mesh's primitives, with [`Options::keep_meshes`](crate::Options::keep_meshes). Nodes that draw the same
    /// have the same slice.
    pub fn primitives(self) -> &'a [Primitive] {
        self.plan().primitives.as_deref().unwrap_or_default()
    }

    /// If those primitives are skinned, the nodes that move them in place of this one.
    pub fn bones(self) -> &'a [Bone] {
        self.plan().bones.as_deref().unwrap_or_default()
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.placed.scene.blueprint.label(self.index), formatter)
    }
}
