//! The settings that steps are asked for with.

use glam::Vec3;

use super::World;
use crate::{Result, WorldConfig};

impl World {
    /// The world's gravity, in m/s².
    pub fn gravity(&self) -> Vec3 {
        self.config.gravity
    }

    /// Sets the gravity, in m/s², of the steps asked for from now on.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        self.config = self.config.clone().gravity(gravity).checked()?;
        Ok(())
    }

    /// The limit on pairs for the next step; see [`WorldConfig::max_pairs`].
    pub fn max_pairs(&self) -> u32 {
        self.config.step_request(0.0, self.registry.colliders.live()).max_pairs
    }

    /// Sets the limit on pairs for the steps asked for from now on.
    pub fn set_max_pairs(&mut self, pairs: u32) -> Result<()> {
        self.config = self.config.clone().max_pairs(pairs).checked()?;
        Ok(())
    }

    /// The world's [threshold for bounces](WorldConfig::bounce_threshold), in m/s, if one is set.
    pub fn bounce_threshold(&self) -> Option<f32> {
        self.config.bounce_threshold
    }

    /// Sets that threshold for the steps asked for from now on, or with `None` goes back to the default rule.
    pub fn set_bounce_threshold(&mut self, speed: impl Into<Option<f32>>) -> Result<()> {
        self.config = WorldConfig { bounce_threshold: speed.into(), ..self.config.clone() }.checked()?;
        Ok(())
    }

    /// The number of solver [substeps](WorldConfig::substeps) in each step.
    pub fn substeps(&self) -> u32 {
        self.config.substeps
    }

    /// Sets the number of substeps in each of the steps asked for from now on.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<()> {
        self.config = self.config.clone().substeps(substeps).checked()?;
        Ok(())
    }

    /// The number of [fine steps](WorldConfig::fine_steps) in each substep.
    pub fn fine_steps(&self) -> u32 {
        self.config.fine_steps
    }

    /// Sets the number of fine steps in each substep of the steps asked for from now on.
    pub fn set_fine_steps(&mut self, fine_steps: u32) -> Result<()> {
        self.config = self.config.clone().fine_steps(fine_steps).checked()?;
        Ok(())
    }

    /// Whether bodies at rest may [fall asleep](WorldConfig::sleeping).
    pub fn sleeping(&self) -> bool {
        self.config.sleeping
    }

    /// Whether [continuous collision detection](WorldConfig::continuous) is on.
    pub fn continuous(&self) -> bool {
        self.config.continuous
    }

    /// Turns continuous collision detection on or off, for the steps asked for from now on.
    pub fn set_continuous(&mut self, enabled: bool) -> Result<()> {
        self.config = self.config.clone().continuous(enabled);
        Ok(())
    }
}
