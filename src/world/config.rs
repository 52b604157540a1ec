//! A world's settings.

use glam::Vec3;

use super::limits;
use crate::state::StepRequest;
use crate::{Result, SimdWidth};

/// The settings that a [`World`](crate::World) starts with.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct WorldConfig {
    pub(super) gravity: Vec3,
    pub(super) substeps: u32,
    pub(super) sleeping: bool,
    pub(super) continuous: bool,
    pub(super) max_pairs: Option<u32>,
    pub(super) max_simd_width: SimdWidth,
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            substeps: 4,
            sleeping: true,
            continuous: true,
            max_pairs: None,
            max_simd_width: SimdWidth::Sixteen,
        }
    }
}

impl WorldConfig {
    /// In metres per second squared. Default: 9.81 down the Y axis.
    pub fn gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// How many solver substeps each step takes, from 1 to 64. More hold up taller stacks and
    /// greater mass ratios, and the solver's time grows with them. Default: 4.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Whether bodies that have come to rest fall asleep; see `docs/sleeping.md`. Default: they do.
    pub fn sleeping(self, allowed: bool) -> Self {
        Self { sleeping: allowed, ..self }
    }

    /// Whether fast bodies are swept, so that they cannot pass through things between two steps; see
    /// `docs/continuous.md`. Default: they are.
    pub fn continuous(self, enabled: bool) -> Self {
        Self { continuous: enabled, ..self }
    }

    /// The most pairs of nearby colliders that a step may have. One that finds more fails with
    /// [`Error::TooManyPairs`](crate::Error::TooManyPairs), on either backend, rather than use up
    /// time and memory. Default: 500,000 and 64 for each collider; a dense pile has about 7 each.
    pub fn max_pairs(self, pairs: u32) -> Self {
        Self { max_pairs: Some(pairs), ..self }
    }

    /// The widest SIMD that the CPU backend may use. Default: the widest that the processor has.
    pub fn max_simd_width(self, width: SimdWidth) -> Self {
        Self { max_simd_width: width, ..self }
    }

    pub(super) fn checked(self) -> Result<Self> {
        limits::count("substeps", self.substeps.into(), limits::SUBSTEPS)?;
        limits::count("max_pairs", self.max_pairs.unwrap_or(0).into(), 0..=limits::PAIRS)?;
        Ok(Self { gravity: limits::vector("gravity", self.gravity, limits::GRAVITY)?, ..self })
    }

    pub(super) fn step_request(&self, dt: f32, colliders: u32) -> StepRequest {
        let max_pairs = self.max_pairs.unwrap_or((500_000 + 64 * colliders).min(limits::PAIRS));
        StepRequest {
            dt,
            gravity: self.gravity.to_array(),
            substeps: self.substeps,
            max_pairs,
            sleeping: self.sleeping,
            continuous: self.continuous,
            forces: None,
        }
    }
}
