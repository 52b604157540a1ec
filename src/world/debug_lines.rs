//! Debug lines, for the host and for a frame.

use super::World;
use crate::debug::{self, LinesLeftOut, Plan};
use crate::engine::{Engine, Extent};
use crate::gpu::draw::{DrawTargets, Source};
use crate::physics::ContactCache;
use crate::vulkan::Recorder;
use crate::{DebugLines, DebugVertex, Result};

impl World {
    /// The two ends of each debug line, for a renderer that does not record frames, or is not Vulkan's. They show the
    /// bodies where they are, and are the same on every backend. If there are as many as
    /// [`max_lines`](DebugLines::max_lines), some may be missing. On a GPU this waits for a download.
    ///
    /// ```
    /// use vulkan_physics::{Body, Collider, DebugLayers, DebugLines, World, WorldConfig, glam::Vec3};
    ///
    /// let mut world = World::cpu(WorldConfig::default())?;
    /// world.add_body(Body::dynamic().collider(Collider::cuboid(Vec3::ONE)))?;
    /// let edges = world.debug_lines(DebugLines::new(DebugLayers::OUTLINES))?;
    /// assert_eq!(edges.len(), 12);
    /// assert!(edges.iter().all(|[start, end]| start.position.distance(end.position) == 2.0));
    /// # Ok::<(), vulkan_physics::Error>(())
    /// ```
    pub fn debug_lines(&mut self, lines: DebugLines) -> Result<Vec<[DebugVertex; 2]>> {
        let plan = Plan::checked(&lines, 1.0)?;
        let fetched = self.fetch("debug_lines", Extent::Contacts)?;
        let contacts = if plan.has_contacts() { fetched.contacts.sorted() } else { ContactCache::default() };
        let traced = debug::trace(&plan, self.engine.scene(), self.engine.journal().geometry(), &contacts);
        Ok(traced.vertices.as_chunks().0.iter().map(|ends| ends.map(DebugVertex::of)).collect())
    }
}

/// Call it once the frame's steps have been recorded, or have run on the host.
pub fn publish_debug_lines(
    recorder: &mut Recorder,
    engine: &Engine,
    targets: &DrawTargets,
    plan: &Plan,
) -> Result<LinesLeftOut> {
    let geometry = engine.journal().geometry();
    match engine.source() {
        Source::Device(storage) => plan.record(recorder, storage, targets, engine.scene(), geometry),
        Source::Host(scene, _) => {
            let contacts = if plan.has_contacts() { engine.contact_cache_on_host() } else { ContactCache::default() };
            debug::trace(plan, scene, geometry, &contacts).upload(recorder, targets)
        }
    }
}
