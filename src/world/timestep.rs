//! Turning frame times into whole steps.

use std::time::Duration;

use crate::Result;
use crate::common::limits;

/// A clock for stepping at a fixed rate under frames of any length.
///
/// ```
/// use std::time::Duration;
/// use vulkan_physics::FixedTimestep;
///
/// let mut clock = FixedTimestep::new(0.01)?;
/// let ticks = clock.advance(Duration::from_millis(25));
/// assert_eq!(ticks.steps, 2);
/// assert!((ticks.blend - 0.5).abs() < 1e-3);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedTimestep {
    dt: f32,
    max_steps: u32,
    /// The part of a step that has elapsed and not been taken.
    remainder: f64,
}

/// What one frame should do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ticks {
    /// How many steps to take.
    pub steps: u32,
    /// How far to draw bodies from their previous pose to their current one, from 0 to 1.
    pub blend: f32,
}

impl FixedTimestep {
    /// A clock whose steps are `dt` seconds long.
    pub fn new(dt: f32) -> Result<Self> {
        Ok(Self { dt: limits::within("dt", dt, limits::DT)?, max_steps: 4, remainder: 0.0 })
    }

    /// The most steps for one frame, at least one. Time beyond them is dropped, so that a stall
    /// slows the simulation for a moment and does not make the next frame longer still. Default: 4.
    #[must_use]
    pub fn max_steps(self, steps: u32) -> Self {
        Self { max_steps: steps.max(1), ..self }
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Adds the time since the last frame, and returns the steps that are due and the blend to draw with.
    pub fn advance(&mut self, elapsed: Duration) -> Ticks {
        // `dt` is rounded, and a frame of exactly one step must not come out as just under one.
        const ROUNDING: f64 = 1e-6;
        let due = self.remainder + elapsed.as_secs_f64() / f64::from(self.dt);
        let steps = (due + ROUNDING * due.min(self.max_steps.into())).floor();
        self.remainder = (due - steps).max(0.0);
        Ticks { steps: (steps as u32).min(self.max_steps), blend: self.remainder as f32 }
    }
}
