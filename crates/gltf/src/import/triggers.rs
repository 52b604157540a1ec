//! Compound triggers.

use super::blueprint::Blueprint;
use super::source::Source;
use crate::error::{Result, pick};

/// Tells each member of a compound trigger the outermost one. Returns the collision filter of each node's trigger: its
/// own, or else that of the nearest compound that has one.
pub fn join_compounds(source: &Source, blueprint: &mut Blueprint) -> Result<Vec<Option<usize>>> {
    let mut filters = vec![None; source.physics.len()];
    source.for_each_node(|node| {
        let Some(trigger) = &source.physics[node].trigger else { return Ok(()) };
        if trigger.geometry.is_none() && trigger.nodes.is_empty() {
            source.warn(node, "its trigger has neither a geometry nor nodes");
        }
        filters[node] = trigger.collision_filter.or(filters[node]);
        let outermost = blueprint.nodes[node].compound_trigger.unwrap_or(node);
        let mut has_strays = false;
        for &member in &trigger.nodes {
            if pick(&source.physics, member, "node")?.trigger.is_some() && source.hierarchy.is_under(member, node) {
                blueprint.nodes[member].compound_trigger.get_or_insert(outermost);
                filters[member] = filters[node].or(filters[member]);
            } else {
                has_strays = true;
            }
        }
        if has_strays {
            source.warn(node, "its trigger lists a node that is not a trigger under it, which is left out");
        }
        Ok(())
    })?;
    Ok(filters)
}
