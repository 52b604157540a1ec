//! All of a world at one moment, as the live types hold it.

use std::sync::Arc;

use crate::engine::TouchingPair;
use crate::geometry::Geometries;
use crate::kinds::Kinds;
use crate::physics::{ContactCache, HostTables, Lengths, Per, Scene};
use crate::rigid::{Controllers, Joints, Registry, Timetable, WorldConfig};
use crate::state::sections::Sections;
use crate::state::{Clock, Frozen, SORTS};

pub struct Saved {
    pub config: WorldConfig,
    pub clock: Clock,
    pub scene: Scene,
    /// The contacts, sorted.
    pub contacts: ContactCache,
    /// The scene and the contacts in runs, if the CPU made the snapshot. Those two fields are then empty.
    pub frozen: Option<Frozen>,
    pub registry: Registry,
    pub geometries: Arc<Geometries>,
    pub joints: Joints,
    pub controllers: Controllers,
    pub timetable: Arc<Timetable>,
    pub touching: Vec<TouchingPair>,
    /// The other kinds' descriptions. Their tables stay in their sections, which hold no empty room.
    pub kinds: Kinds,
    pub kind_sections: Sections,
}

impl Saved {
    /// A copy with a whole scene and contacts, and nothing of the other kinds.
    pub fn thawed(&self) -> Self {
        let whole = || (self.scene.clone(), self.contacts.clone());
        let (scene, contacts) = self.frozen.as_ref().map_or_else(whole, Frozen::thaw);
        let mut thawed = Self {
            config: self.config.clone(),
            clock: self.clock,
            scene,
            contacts,
            frozen: None,
            registry: self.registry.clone(),
            geometries: self.geometries.clone(),
            joints: self.joints.clone(),
            controllers: self.controllers.clone(),
            timetable: self.timetable.clone(),
            touching: self.touching.clone(),
            kinds: Kinds::default(),
            kind_sections: Sections::default(),
        };
        if self.frozen.is_some() {
            thawed.trim();
        }
        thawed
    }

    /// Drops the records past the last slots in use, since the world's tables may not have shrunk yet.
    pub fn trim(&mut self) {
        let Self { scene, contacts, registry, joints, controllers, .. } = self;
        let mut lengths = Lengths::default();
        lengths[Per::Body] = registry.bodies.total();
        lengths[Per::Collider] = registry.colliders.total();
        lengths[Per::Joint] = joints.slots.total();
        lengths[Per::Controller] = controllers.slots.total();
        let lengths = scene.lengths_in_use(contacts, lengths);
        // The tables are shorter if the world shrank while a frame's snapshot was waiting.
        SORTS.into_iter().for_each(|per| scene.resize(per, lengths[per] as usize));
        scene.shrink(&lengths);
        contacts.fat_aabbs.truncate(scene.colliders.len());
        registry.shrink(&lengths);
        joints.shrink(&lengths);
        controllers.shrink(&lengths);
    }
}
