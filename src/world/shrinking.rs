//! Giving back memory once most of a world has been removed.

use std::sync::Arc;

use super::World;
use crate::Result;
use crate::engine::{Needs, ReadRequest};
use crate::physics::{Lengths, Per};

impl World {
    /// The lengths that the ids and the allocators ask of the tables.
    pub(super) fn needed_lengths(&self) -> Lengths {
        let mut lengths = Lengths::default();
        lengths[Per::Body] = self.registry.bodies.total();
        lengths[Per::Collider] = self.registry.colliders.total();
        lengths[Per::Joint] = self.joints.slots.total();
        lengths[Per::Controller] = self.controllers.slots.total();
        lengths[Per::Quadword] = self.geometries.quadwords();
        self.engine.kinds().iter().for_each(|kind| kind.count_needed(&mut lengths));
        lengths
    }

    fn needs(&self) -> Needs {
        Needs { lengths: self.needed_lengths(), live_colliders: self.registry.colliders.live() }
    }

    /// Shrinks the world if that is due, after blocking steps that began at `first_step`.
    pub(super) fn shrink_after_steps(&mut self, first_step: u64) -> Result<()> {
        let needs = self.needs();
        if self.engine.observe_needs(&needs, first_step) {
            self.engine.recall_from_device();
            let demand = self.demand();
            self.engine.drain(self.resources.as_mut(), &demand, ReadRequest::default())?;
            self.shrink(&needs);
        }
        Ok(())
    }

    /// Shrinks the world if that is due. If it is on a device, this frame downloads it and a later one shrinks it.
    pub(super) fn shrink_before_frame(&mut self) {
        let needs = self.needs();
        if self.engine.observe_needs(&needs, self.engine.journal().steps_asked()) {
            self.engine.recall_from_device();
            self.shrink(&needs);
        }
    }

    /// Does nothing while the state is on a device.
    fn shrink(&mut self, needs: &Needs) {
        let Some(most_colliders) = self.engine.shrink(needs) else { return };
        let lengths = self.engine.lengths();
        self.registry.limit_peaks(most_colliders);
        self.registry.shrink(&lengths);
        self.joints.shrink(&lengths);
        self.controllers.shrink(&lengths);
        Arc::make_mut(&mut self.geometries).release_memory();
        self.rendering.release_memory();
        self.resources.iter_mut().for_each(|resources| resources.release_memory());
        if let Err(error) = self.engine.reserve_bodies(self.registry.counts.reserved_bodies) {
            log::warn!("the reservation could not be kept: {error}");
        }
    }
}
