//! Reports the animations that would move something that collides, since none is played.

use std::collections::HashSet;

use super::source::Source;
use crate::file::physics::{IMPLICIT_SHAPES, RIGID_BODIES};

/// For each node, whether the physics depends on where it is.
fn nodes_that_matter(source: &Source) -> Vec<bool> {
    let hierarchy = &source.hierarchy;
    let mut matters: Vec<bool> = source.physics.iter().map(|physics| !physics.is_empty()).collect();
    let mut lends_meshes: Vec<bool> = source.roles.iter().map(Option::is_some).collect();
    let mark =
        |marks: &mut [bool], node: Option<usize>| node.and_then(|node| marks.get_mut(node)).map(|mark| *mark = true);
    for physics in &source.physics {
        mark(&mut matters, physics.joint.map(|joint| joint.connected_node));
        mark(&mut lends_meshes, physics.collider.and_then(|collider| collider.geometry.node));
        mark(&mut lends_meshes, physics.trigger.as_ref().and_then(|trigger| trigger.geometry?.node));
    }
    let mut skins = HashSet::new();
    for &index in &hierarchy.order {
        let node = &hierarchy.nodes[index];
        lends_meshes[index] |= node.parent.is_some_and(|parent| lends_meshes[parent]);
        if lends_meshes[index] && node.mesh.is_some() {
            matters[index] = true;
            if skins.insert(node.skin) {
                source.bones_of(index).for_each(|bone| matters[bone] = true);
            }
        }
    }
    hierarchy.any_under(|node| matters[node])
}

pub fn report(source: &Source) {
    if source.has_physics && source.document.extensions.contains_key("KHR_interactivity") {
        source.warn_of_file("the file's behaviours, of KHR_interactivity, are not run");
    }
    if source.document.animations.is_empty() {
        return;
    }
    let targets =
        || source.document.animations.iter().flat_map(|animation| &animation.channels).map(|each| &each.target);
    let mut unreported = nodes_that_matter(source);
    for node in targets().filter_map(|target| target.node()) {
        if unreported.get_mut(node).is_some_and(std::mem::take) {
            source.warn(node, "its animation is not played");
        }
    }
    if targets().any(|target| target.is_within(&[RIGID_BODIES, IMPLICIT_SHAPES])) {
        source.warn_of_file("the file's animations of shapes, materials and joints are not played");
    }
}
