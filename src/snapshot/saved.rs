//! All of a world at one moment, as the live types hold it.

use crate::engine::TouchingPair;
use crate::geometry::Geometries;
use crate::kinds::Kinds;
use crate::physics::{ContactCache, Scene};
use crate::rigid::{Joints, Registry, WorldConfig};
use crate::state::Clock;
use crate::state::sections::Sections;

pub struct Saved {
    pub config: WorldConfig,
    pub clock: Clock,
    pub scene: Scene,
    /// The contacts, sorted.
    pub contacts: ContactCache,
    pub registry: Registry,
    pub geometries: Geometries,
    pub joints: Joints,
    pub touching: Vec<TouchingPair>,
    /// The other kinds' descriptions. Their tables stay in their sections, which hold no empty room.
    pub kinds: Kinds,
    pub kind_sections: Sections,
}
