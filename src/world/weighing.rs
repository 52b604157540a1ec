//! A body's mass as its colliders change.

use super::World;
use crate::Result;
use crate::geometry::{MassProperties, MassTree, Solid};
use crate::physics::Properties;
use crate::rigid::{self, GivenMass, solid_of};

/// A body with more colliders than this is weighed through a `MassTree`.
const FEW_COLLIDERS: usize = 32;

/// A change to a body that may yet be refused.
#[derive(Clone, Copy)]
pub enum MassChange {
    Add(Option<Solid>),
    /// The collider in this slot has another solid, or none.
    Replace(u32, Option<Solid>),
    /// What is set outright is replaced.
    Set(GivenMass),
}

impl World {
    fn own_solid(&self, slot: u32) -> Option<Solid> {
        let (scene, slot) = (self.engine.scene(), slot as usize);
        let record = &scene.colliders[slot];
        solid_of(record, &scene.collider_filters[slot], self.registry.densities[slot], self.geometries.of(record))
    }

    /// A body's properties as they would be after a change.
    pub(super) fn weighed(&mut self, body: u32, change: MassChange) -> Result<Properties> {
        let mass = if let MassChange::Set(mass) = change { mass } else { self.registry.given_mass(body) };
        let (properties, kind) = (self.engine.scene().body_properties[body as usize], self.kind_of(body));
        if self.registry.colliders_of(body).nth(FEW_COLLIDERS).is_none() {
            let solid = |slot: u32| match change {
                MassChange::Replace(replaced, solid) if replaced == slot => solid,
                _ => self.own_solid(slot),
            };
            let added = if let MassChange::Add(solid) = change { solid } else { None };
            let solids: Vec<Solid> = self.registry.colliders_of(body).filter_map(solid).chain(added).collect();
            return rigid::weighed(properties, kind, mass, |mass| MassProperties::of(&solids, mass));
        }
        if !self.mass_trees.contains_key(&body) {
            let mut tree = MassTree::default();
            self.registry.colliders_of(body).for_each(|slot| tree.set(slot, self.own_solid(slot)));
            self.mass_trees.insert(body, tree);
        }
        let tree = &self.mass_trees[&body];
        let lump = match change {
            MassChange::Add(Some(solid)) => tree.total() + solid.into(),
            MassChange::Replace(slot, solid) => tree.total_with(slot, solid),
            _ => tree.total(),
        };
        rigid::weighed(properties, kind, mass, |mass| MassProperties::of_lump(lump, mass))
    }

    /// Call it once a collider of a body has come, gone or changed its density.
    pub(super) fn note_solid(&mut self, body: u32, slot: u32) {
        if self.mass_trees.contains_key(&body) {
            let solid = self.registry.colliders.occupant(slot).and_then(|_| self.own_solid(slot));
            self.mass_trees.entry(body).and_modify(|tree| tree.set(slot, solid));
        }
    }
}
