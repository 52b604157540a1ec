//! Soft bodies in a world.

mod handles;

use std::collections::BTreeSet;
use std::ops::Range;

pub use handles::{SoftBodyMut, SoftBodyRef};

use super::World;
use crate::engine::Extent;
use crate::physics::{self, Per, Table};
use crate::soft::Reading;
use crate::state::BodyChange;
use crate::{Ray, Result, SoftBody, SoftBodyId, SoftBodyState, SoftHit};

impl World {
    /// Checks a soft body and adds it. An error names the vertex, triangle, tetrahedron or setting that is at fault.
    pub fn add_soft_body(&mut self, description: SoftBody) -> Result<SoftBodyId> {
        let checked =
            self.engine.kinds().soft_bodies.check(&description, &self.registry.bodies, self.engine.scene())?;
        for per in Per::ALL.into_iter().filter(|per| checked.lengths[*per] > 0) {
            self.engine.reserve_on_host(per, checked.lengths[per], || "a soft body".into())?;
        }
        Ok(self.engine.kinds_mut().soft_bodies.add(checked))
    }

    /// Removes a soft body. What lay on it or hung from it wakes.
    pub fn remove_soft_body(&mut self, id: SoftBodyId) -> Result<()> {
        let let_go = self.engine.kinds_mut().soft_bodies.remove(id)?;
        self.wake_released(let_go);
        Ok(())
    }

    /// Wakes the bodies in these slots, which have lost attachments, if they can fall.
    fn wake_released(&mut self, slots: BTreeSet<u32>) {
        for slot in slots {
            if self.engine.scene().poses[slot as usize].body_type() == physics::BodyType::Dynamic {
                self.engine.edit_body(slot, BodyChange::Wake, false);
            }
        }
    }

    /// A handle for reading a soft body, or [`Error::StaleSoftBody`](crate::Error::StaleSoftBody).
    pub fn soft_body(&self, id: SoftBodyId) -> Result<SoftBodyRef<'_>> {
        Ok(SoftBodyRef { world: self, id, body: self.engine.kinds().soft_bodies.get(id)? })
    }

    /// A handle for changing a soft body, or [`Error::StaleSoftBody`](crate::Error::StaleSoftBody).
    pub fn soft_body_mut(&mut self, id: SoftBodyId) -> Result<SoftBodyMut<'_>> {
        self.soft_body(id)?;
        Ok(SoftBodyMut { world: self, id })
    }

    /// Every soft body, in the order of their slots.
    pub fn soft_bodies(&self) -> impl Iterator<Item = SoftBodyRef<'_>> {
        self.engine.kinds().soft_bodies.ids().filter_map(|id| self.soft_body(id).ok())
    }

    /// A soft body's vertices. On a GPU this waits for a download.
    pub fn read_soft_body(&mut self, id: SoftBodyId) -> Result<SoftBodyState> {
        let mut state = SoftBodyState::default();
        self.read_soft_bodies("read_soft_body", &[id], |_, reading| state = reading.state())?;
        Ok(state)
    }

    /// The first soft body in a ray's way, by the ray's groups and its greatest distance. Colliders do not stop it.
    /// Triangles are hit from either side, and ropes and strands at their thickness.
    ///
    /// It tests every triangle of each soft body that it comes near. On a GPU it waits for their download.
    pub fn cast_soft_ray(&mut self, ray: Ray) -> Result<Option<SoftHit>> {
        let ray = ray.checked(&self.registry)?;
        self.fetch("cast_soft_ray", Extent::Records(&[]))?;
        let soft = &self.engine.kinds().soft_bodies;
        let is_near = |each: &SoftBodyRef| each.body.is_in_way_of(&ray, &soft.state_of(each.id.slot));
        let near: Vec<SoftBodyId> = self.soft_bodies().filter(is_near).map(|each| each.id).collect();
        let mut best: Option<SoftHit> = None;
        self.read_soft_bodies("cast_soft_ray", &near, |each, reading| {
            let hit = reading.cast(each.id, &ray, physics::soft_radius(&each.body.material));
            best = best.into_iter().chain(hit).min_by(|a, b| a.distance.total_cmp(&b.distance));
        })?;
        Ok(best)
    }

    /// An error names the public `call`.
    fn read_soft_bodies(
        &mut self,
        call: &'static str,
        ids: &[SoftBodyId],
        mut read: impl FnMut(SoftBodyRef, Reading),
    ) -> Result<()> {
        let mut nodes: Option<Range<u32>> = None;
        for id in ids {
            let physics::Span { first, count } = self.soft_body(*id)?.body.layout.nodes;
            let Range { start, end } = nodes.unwrap_or(first..first);
            nodes = Some(start.min(first)..end.max(first + count));
        }
        let Some(nodes) = nodes else { return Ok(()) };
        let parts = [Table::SoftMotions, Table::SoftMemories].map(|table| (table, nodes.clone()));
        let fetched = self.fetch(call, Extent::Records(&parts))?;
        for id in ids {
            let each = self.soft_body(*id)?;
            let reading = match fetched.kinds() {
                Some(own) => {
                    Reading::downloaded(each.body, each.state(), own, each.body.layout.nodes.first - nodes.start)
                }
                None => Reading::in_tables(self.engine.tables_of(&fetched).1, id.slot as usize),
            };
            read(each, reading);
        }
        Ok(())
    }
}
