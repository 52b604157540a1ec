//! Collision filters as colliders' groups, with a bit for each system.

use std::collections::HashMap;

use super::source::Source;
use crate::error::Result;
use crate::file::physics::Filter;

/// Blender's exporter names its collision collections so, with a number.
const BLENDER_PREFIX: &str = "System_";

#[derive(Clone, Copy)]
pub struct Groups {
    pub memberships: u32,
    pub filter: u32,
    /// Whether it names a system for which there is no bit.
    is_incomplete: bool,
}

impl Groups {
    pub const ALL: Self = Self { memberships: u32::MAX, filter: u32::MAX, is_incomplete: false };
}

pub struct Filters {
    /// The bit of each system, as a mask.
    pub systems: HashMap<String, u32>,
    groups: Vec<Groups>,
}

fn names_in(filter: &Filter) -> impl Iterator<Item = &String> {
    let lists = [&filter.collision_systems, &filter.collide_with_systems, &filter.not_collide_with_systems];
    lists.into_iter().flatten().flatten()
}

impl Filters {
    pub fn new(source: &Source) -> Self {
        let filters = || source.library.filters.iter().map(|parsed| &parsed.value);
        let given = source.options.systems.iter().zip(0..).map(|(name, bit)| (name, Some(bit)));
        let numbered = filters().flat_map(names_in).filter_map(|name| {
            let bit = name.strip_prefix(BLENDER_PREFIX)?.parse().ok().filter(|bit| *bit < u32::BITS)?;
            Some((name, Some(bit)))
        });
        let (mut systems, mut taken) = (HashMap::new(), 0u32);
        for (name, wanted) in given.chain(numbered).chain(filters().flat_map(names_in).map(|name| (name, None))) {
            let free = 1u32.checked_shl(wanted.unwrap_or(taken.trailing_ones())).filter(|mask| taken & mask == 0);
            if let Some(mask) = free.filter(|_| !systems.contains_key(name)) {
                systems.insert(name.clone(), mask);
                taken |= mask;
            }
        }

        // A system without a bit errs toward colliding.
        let mask = |names: &[String], unknown: u32| {
            names.iter().fold(0, |mask, name| mask | systems.get(name).copied().unwrap_or(unknown))
        };
        let groups_of = |filter: &Filter| {
            let memberships = filter.collision_systems.as_deref().filter(|names| !names.is_empty());
            let met = filter.collide_with_systems.as_deref().map_or(u32::MAX, |names| mask(names, u32::MAX));
            Groups {
                memberships: memberships.map_or(u32::MAX, |names| mask(names, u32::MAX)),
                filter: met & !filter.not_collide_with_systems.as_deref().map_or(0, |names| mask(names, 0)),
                is_incomplete: names_in(filter).any(|name| !systems.contains_key(name)),
            }
        };
        Self { groups: filters().map(groups_of).collect(), systems }
    }

    /// Those of a node's collider, which may name a filter.
    pub fn groups(&self, source: &Source, node: usize, filter: Option<usize>) -> Result<Groups> {
        let Some(index) = filter else { return Ok(Groups::ALL) };
        source.shared(node, &source.library.filters, index, "collision filter")?;
        if self.groups[index].is_incomplete {
            source.warn(
                node,
                "its filter names a collision system past the first 32, so it collides with more than it should",
            );
        }
        Ok(self.groups[index])
    }
}
