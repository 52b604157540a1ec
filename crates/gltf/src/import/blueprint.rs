//! All that placing a scene takes. Nodes, bodies, colliders and joints name each other by their places in its lists.

use std::collections::HashMap;
use std::sync::Arc;

use vulkan_physics::Body;
use vulkan_physics::glam::{Affine3A, DVec3};

use super::frame::Pose;
use super::freedoms::JointPlan;
use crate::error::{NodeLabel, Warning};
use crate::file::{Bone, Primitive};

#[derive(Default)]
pub struct Blueprint {
    pub has_physics: bool,
    pub nodes: Vec<NodePlan>,
    /// The first of the scene's nodes that has each name.
    pub names: HashMap<String, usize>,
    pub bodies: Vec<BodyPlan>,
    /// The node of each collider, body by body.
    pub collider_nodes: Vec<usize>,
    pub joints: Vec<JointPlan>,
    /// The bit of each collision system, as a mask.
    pub systems: HashMap<String, u32>,
    pub warnings: Vec<Warning>,
}

impl Blueprint {
    pub fn label(&self, node: usize) -> NodeLabel<'_> {
        NodeLabel(node, self.nodes[node].name.as_deref())
    }
}

#[derive(Default)]
pub struct NodePlan {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub is_in_scene: bool,
    pub mesh: Option<usize>,
    /// The body that it moves with, and its transform into that body's frame.
    pub body: Option<usize>,
    pub transform: Affine3A,
    pub colliders: Vec<usize>,
    pub joint: Option<usize>,
    pub compound_trigger: Option<usize>,
    pub primitives: Option<Arc<[Primitive]>>,
    pub bones: Option<Arc<[Bone]>>,
}

pub struct BodyPlan {
    /// None for the one that stands for the scene itself.
    pub node: Option<usize>,
    /// All but what follows, which a placement changes.
    pub body: Body,
    pub pose: Pose,
    pub linear_velocity: DVec3,
    pub angular_velocity: DVec3,
    pub is_dynamic: bool,
}

impl BodyPlan {
    pub fn fixed(node: Option<usize>, pose: Pose) -> Self {
        let still = DVec3::ZERO;
        Self { node, body: Body::fixed(), pose, linear_velocity: still, angular_velocity: still, is_dynamic: false }
    }

    pub fn placed(&self, placement: Pose) -> Body {
        let Pose { position, rotation } = placement * self.pose;
        let [linear, angular] = [self.linear_velocity, self.angular_velocity].map(|each| placement.rotation * each);
        let body = self.body.clone().position(position.as_vec3()).rotation(rotation.as_quat());
        body.linear_velocity(linear.as_vec3()).angular_velocity(angular.as_vec3())
    }
}
