//! Which nodes are bodies, and which body each of the others moves with.

use std::collections::HashSet;

use super::blueprint::{Blueprint, BodyPlan, NodePlan};
use super::frame::{Frame, Pose};
use super::motion;
use super::source::{Role, Source};
use crate::error::Result;
use crate::file::physics::Motion;

/// Per second. Without any, a rounded prop would rock for minutes.
const PROP_ANGULAR_DAMPING: f32 = 0.5;

/// A blueprint with its nodes, and with bodies that have no colliders yet.
pub fn plan(source: &Source) -> Result<Blueprint> {
    let tree = &source.hierarchy.nodes;
    let mut blueprint = Blueprint { has_physics: source.has_physics, ..Blueprint::default() };
    for (index, node) in tree.iter().enumerate() {
        let name = node.name.map(String::from);
        if let Some(name) = name.as_ref().filter(|_| node.is_in_scene) {
            blueprint.names.entry(name.clone()).or_insert(index);
        }
        let (parent, is_in_scene, mesh) = (node.parent, node.is_in_scene, node.mesh);
        blueprint.nodes.push(NodePlan { name, parent, is_in_scene, mesh, ..NodePlan::default() });
    }

    let mut moves = vec![false; tree.len()];
    source.for_each_node(|node| {
        let (physics, parent) = (&source.physics[node], tree[node].parent);
        let is_carried = parent.is_some_and(|parent| moves[parent]);
        let has_shape = physics.collider.is_some()
            || physics.trigger.as_ref().is_some_and(|trigger| trigger.geometry.is_some())
            || source.roles[node].is_some();
        let mut own = physics.motion.as_ref().map(|motion| motion::body(source, node, motion)).transpose()?;
        if let Some(Role::Prop(_)) = source.roles[node] {
            let prop = motion::body(source, node, &Motion::default())?;
            own = Some(BodyPlan { body: prop.body.angular_damping(PROP_ANGULAR_DAMPING), ..prop });
        }
        moves[node] = is_carried || own.is_some();
        // Each fixed collider has a body of its own, so that a joint to it turns off no other's collisions.
        if has_shape && !moves[node] {
            own = Some(BodyPlan::fixed(Some(node), Frame::of(&tree[node].global).pose));
        }
        let inherited = parent.and_then(|parent| blueprint.nodes[parent].body);
        blueprint.nodes[node].body = own.as_ref().map_or(inherited, |_| Some(blueprint.bodies.len()));
        blueprint.bodies.extend(own);
        Ok(())
    })?;

    if source.makes_props() {
        carry_bones(source, &mut blueprint);
    }
    add_scene_body(source, &mut blueprint);
    for (node, plan) in tree.iter().zip(&mut blueprint.nodes) {
        let pose = plan.body.map_or(Pose::default(), |body| blueprint.bodies[body].pose);
        plan.transform = (pose.inverse().affine() * node.global).as_affine3a();
    }
    Ok(blueprint)
}

/// A skinned prop takes its skeleton along, where that is not under it.
fn carry_bones(source: &Source, blueprint: &mut Blueprint) {
    let mut skins = HashSet::new();
    for node in source.hierarchy.scene().filter(|node| skins.insert(source.hierarchy.nodes[*node].skin)) {
        let body = blueprint.nodes[node].body;
        source.bones_of(node).for_each(|bone| blueprint.nodes[bone].body = blueprint.nodes[bone].body.or(body));
    }
}

/// Gives the nodes that have no body a fixed one, if any of them is drawn or jointed.
fn add_scene_body(source: &Source, blueprint: &mut Blueprint) {
    let lacks_body = |node: usize| blueprint.nodes.get(node).is_some_and(|plan| plan.body.is_none());
    let needs_body = |node: usize| {
        let (tree_node, joint) = (&source.hierarchy.nodes[node], source.physics[node].joint);
        (lacks_body(node) && (tree_node.mesh.is_some() || joint.is_some()))
            || joint.is_some_and(|joint| lacks_body(joint.connected_node))
            || (tree_node.skin.is_some() && !source.makes_props())
    };
    if source.hierarchy.scene().any(needs_body) {
        blueprint.nodes.iter_mut().for_each(|plan| _ = plan.body.get_or_insert(blueprint.bodies.len()));
        blueprint.bodies.push(BodyPlan::fixed(None, Pose::default()));
    }
}
