//! A whole world at one moment, and its bytes.

mod caches;
mod checks;
mod controllers;
mod envelope;
mod geometry;
mod given;
mod layouts;
mod persistent;
mod saved;
mod sparse;
mod version_1;

use std::fmt;
use std::sync::Arc;

pub use saved::Saved;

use crate::Result;
use crate::state::sections::{Sections, require};

/// All of a world at one moment; see `docs/snapshots.md`. Clones share it.
///
/// ```
/// use vulkan_physics::{Body, Collider, Snapshot, World, WorldConfig};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// let ball = world.add_body(Body::dynamic().collider(Collider::sphere(0.5)))?;
/// let bytes = world.snapshot()?.to_bytes();
/// world.step(0.1)?;
/// world.restore(&Snapshot::from_bytes(&bytes)?)?;
/// assert_eq!(world.body(ball)?.position().y, 0.0);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(pub(crate) Arc<Saved>);

impl Snapshot {
    /// How many steps the world had taken.
    pub fn step(&self) -> u64 {
        self.0.clock.steps
    }

    /// Serialises the snapshot into bytes that every later release can read, on any machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sections = Sections::default();
        let thawed = self.0.frozen.is_some().then(|| self.0.thawed());
        let saved = thawed.as_ref().unwrap_or(&self.0);
        persistent::write(&mut sections, saved);
        caches::write(&mut sections, saved);
        sparse::pack(&mut sections, saved);
        envelope::to_bytes(sections.0.iter().chain(&self.0.kind_sections.0))
    }

    /// Reads and checks the bytes that [`to_bytes`](Self::to_bytes) wrote. Fails with
    /// [`Error::BadSnapshot`](crate::Error::BadSnapshot) or [`Error::NewerSnapshot`](crate::Error::NewerSnapshot).
    /// It takes time and memory in proportion to their length.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, reader) = envelope::Reader::open(bytes)?;
        let mut sections = if version == 1 { version_1::migrate(reader)? } else { reader.sections()? };
        let has_caches = caches::are_current(&sections);
        sections.0.retain(|tag, _| has_caches || !tag.is_cache());
        sparse::unpack(&mut sections)?;

        let mut saved = persistent::read(&sections)?;
        if has_caches {
            caches::read(&sections, &mut saved)?;
            if version == 1 {
                caches::refresh_moving_meshes(&mut saved.scene);
            }
        } else {
            caches::go_without(&mut saved);
        }
        for kind in saved.kinds.iter_mut() {
            kind.open(&sections, &saved.scene)?;
            saved.kind_sections.0.extend(kind.tags().iter().filter_map(|tag| sections.0.remove_entry(tag)));
        }
        // Skipping an unknown section that is not a cache would lose saved state.
        let known = layouts::tags();
        for tag in sections.0.keys().filter(|tag| !tag.is_cache()) {
            require(known.contains(tag), &format!("it has the section {tag}, which only a later release knows"))?;
        }
        Ok(Self(Arc::new(saved)))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Snapshot")
            .field("step", &self.step())
            .field("bodies", &self.0.registry.bodies.live())
            .finish_non_exhaustive()
    }
}
