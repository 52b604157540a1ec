//! A world's settings.

use glam::Vec3;

use crate::common::limits;
use crate::state::StepRequest;
use crate::{Result, SimdWidth, physics};

/// The settings that a [`World`](crate::World) starts with.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct WorldConfig {
    pub(crate) gravity: Vec3,
    pub(crate) substeps: u32,
    pub(crate) fine_steps: u32,
    pub(crate) sleeping: bool,
    pub(crate) continuous: bool,
    pub(crate) max_pairs: Option<u32>,
    pub(crate) bounce_threshold: Option<f32>,
    pub(crate) max_simd_width: SimdWidth,
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            substeps: 4,
            fine_steps: Self::USUAL_FINE_STEPS,
            sleeping: true,
            continuous: true,
            max_pairs: None,
            bounce_threshold: None,
            max_simd_width: SimdWidth::Sixteen,
        }
    }
}

impl WorldConfig {
    pub(crate) const USUAL_FINE_STEPS: u32 = 4;

    /// The acceleration of gravity, in m/s². Default: 9.81 down the Y axis.
    pub fn gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// How many solver substeps each step takes, from 1 to 64. More hold up taller stacks and
    /// greater mass ratios, and the solver's time grows with them. A step longer than 1/60 s gets more in
    /// proportion. Default: 4.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// How many fine steps liquids and grains take in each substep, from 1 to 16. Their stiffness grows with the square
    /// of this, and their time in proportion. Default: 4.
    pub fn fine_steps(self, fine_steps: u32) -> Self {
        Self { fine_steps, ..self }
    }

    /// Whether bodies that have come to rest fall asleep; see `docs/sleeping.md`. Default: they do.
    pub fn sleeping(self, allowed: bool) -> Self {
        Self { sleeping: allowed, ..self }
    }

    /// Whether fast bodies get continuous collision detection, so that they cannot pass through things between two
    /// steps; see `docs/continuous.md`. Default: on.
    pub fn continuous(self, enabled: bool) -> Self {
        Self { continuous: enabled, ..self }
    }

    /// The most pairs of nearby colliders that a step may have. One that finds more fails with
    /// [`Error::TooManyPairs`](crate::Error::TooManyPairs), on either backend, rather than use up
    /// time and memory. Default: 500,000 and 64 for each collider; a dense pile has about 7 each.
    pub fn max_pairs(self, pairs: u32) -> Self {
        Self { max_pairs: Some(pairs), ..self }
    }

    /// The speed, in m/s, below which impacts do not bounce. It is never less than what gravity along the normal
    /// gives in two substeps, so that bodies can rest. Default: 5 cm/s, plus what that gives in 0.1 s.
    pub fn bounce_threshold(self, speed: f32) -> Self {
        Self { bounce_threshold: Some(speed), ..self }
    }

    /// The widest SIMD that the CPU backend may use. Default: the widest that the processor has.
    pub fn max_simd_width(self, width: SimdWidth) -> Self {
        Self { max_simd_width: width, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        limits::count("substeps", self.substeps.into(), limits::SUBSTEPS)?;
        limits::count("fine steps", self.fine_steps.into(), limits::FINE_STEPS)?;
        limits::count("max_pairs", self.max_pairs.unwrap_or(0).into(), 0..=limits::PAIRS)?;
        let speed = |speed| limits::within("bounce threshold", speed, 0.0..=physics::MAX_SPEED);
        let bounce_threshold = self.bounce_threshold.map(speed).transpose()?;
        Ok(Self { gravity: limits::vector("gravity", self.gravity, limits::GRAVITY)?, bounce_threshold, ..self })
    }

    pub(crate) fn step_request(&self, dt: f32, colliders: u32) -> StepRequest {
        let max_pairs = self.max_pairs.unwrap_or((500_000 + 64 * colliders).min(limits::PAIRS));
        StepRequest {
            dt,
            gravity: self.gravity.to_array(),
            substeps: self.substeps,
            fine_steps: self.fine_steps,
            max_pairs,
            sleeping: self.sleeping,
            continuous: self.continuous,
            bounce_threshold: self.bounce_threshold,
        }
    }
}
