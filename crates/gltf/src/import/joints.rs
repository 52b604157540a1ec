//! Nodes' joints, with their frames on their bodies.

use vulkan_physics::glam::{DQuat, DVec3, Vec3};
use vulkan_physics::{Body, World, WorldConfig};

use super::blueprint::Blueprint;
use super::frame::{Basis, Pose};
use super::freedoms::{FIRST_ROTATION, JointPlan};
use super::limits::Constraints;
use super::source::Source;
use crate::error::{Result, out_of_range, pick};

pub fn plan(source: &Source, blueprint: &mut Blueprint) -> Result<()> {
    let mut known = vec![None; source.library.joints.len()];
    source.for_each_node(|node| {
        let Some(joint) = source.physics[node].joint else { return Ok(()) };
        let description = source.shared(node, &source.library.joints, joint.joint, "joint")?;
        if known[joint.joint].is_none() {
            let constraints = Constraints::of(description).map_err(|error| error.within("its joint"))?;
            known[joint.joint] = Some(constraints);
        }
        let mut constraints = known[joint.joint].clone().unwrap_or_default();
        constraints.losses.iter().for_each(|loss| source.warn(node, format_args!("in its joint, {loss}")));

        let other = pick(&blueprint.nodes, joint.connected_node, "node")?;
        if !other.is_in_scene {
            source.warn(node, "its joint is to a node outside the scene, which stands still");
        }
        let Some((a, b)) = blueprint.nodes[node].body.zip(other.body).filter(|(a, b)| a != b) else {
            source.warn(node, "its joint has both ends on one body, and is left out");
            return Ok(());
        };
        let [frame_a, frame_b] = frames_of(source, [node, joint.connected_node], &mut constraints);
        let frames = [(a, frame_a), (b, frame_b)].map(|(body, frame)| blueprint.bodies[body].pose.inverse() * frame);
        blueprint.nodes[node].joint = Some(blueprint.joints.len());
        let (freedoms, collides) = (constraints.freedoms, joint.enable_collision);
        blueprint.joints.push(JointPlan { node, bodies: [a, b], frames, freedoms, collides });
        Ok(())
    })?;
    check(source, &blueprint.joints)
}

/// The frames of a joint's two nodes in the scene, at the zeros of its constraints. A mirrored one has an axis
/// reversed, which reverses travel along that axis, and turns about the other two.
fn frames_of(source: &Source, nodes: [usize; 2], constraints: &mut Constraints) -> [Pose; 2] {
    let globals = nodes.map(|node| source.hierarchy.nodes[node].global);
    let [a, b] = globals.each_ref().map(Basis::of);
    let reversed = if a.is_mirrored() == b.is_mirrored() { 0 } else { a.axis_most_against(b) };
    for axis in (0..FIRST_ROTATION).filter(|_| a.is_mirrored()) {
        let measure = if axis == reversed { axis } else { FIRST_ROTATION + axis };
        constraints.freedoms[measure].reverse();
        constraints.zeros[measure] *= -1.0;
    }
    let [travel, turn] = [0, FIRST_ROTATION].map(|first| Vec3::from_slice(&constraints.zeros[first..]).as_dvec3());
    let own = Pose { position: globals[0].translation, rotation: a.rotation(reversed) };
    let other = Pose { position: globals[1].translation, rotation: b.rotation(reversed) };
    // Travel is measured along the first frame's axes, so it is the second that turns.
    let back = Pose { position: DVec3::ZERO, rotation: DQuat::from_scaled_axis(-turn) };
    [own * Pose { position: travel, ..Pose::default() }, other * back]
}

/// Has a world of its own try each joint, so that none is refused when its bodies have already been added.
fn check(source: &Source, joints: &[JointPlan]) -> Result<()> {
    const JOINTS_PER_WORLD: usize = 1024;
    for batch in joints.chunks(JOINTS_PER_WORLD) {
        let mut world = World::cpu(WorldConfig::default()).map_err(out_of_range)?;
        let bodies = world.add_bodies(&[Body::dynamic(), Body::dynamic()]).map_err(out_of_range)?;
        for joint in batch {
            let refused = |error| source.hierarchy.at(joint.node, out_of_range(error).within("its joint"));
            world.add_joint(joint.between([bodies[0], bodies[1]])).map_err(refused)?;
        }
    }
    Ok(())
}
