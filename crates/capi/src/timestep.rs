//! The clock that turns frame times into steps.

use std::time::Duration;

use vulkan_physics::FixedTimestep;

use crate::args::{borrow_mut, create, destroy, give};
use crate::error::{Failure, VphResult};

/// A clock for stepping at a fixed rate under frames of any length.
pub struct VphTimestep(FixedTimestep);

/// Makes a clock whose steps are `dt` seconds long. It gives a frame at most `max_steps`, such as 4, and drops the
/// time beyond them, so that a stall does not make the next frame longer still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_create_timestep(dt: f32, max_steps: u32, timestep: *mut *mut VphTimestep) -> VphResult {
    create(timestep, || Ok(VphTimestep(FixedTimestep::new(dt)?.max_steps(max_steps))))
}

/// What one frame should do.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphTicks {
    /// How many steps to take.
    pub steps: u32,
    /// How far to draw bodies from their previous pose to their current one, from 0 to 1.
    pub blend: f32,
}

/// Adds the time since the last frame, and says what is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_timestep_advance(
    timestep: *mut VphTimestep,
    seconds: f64,
    ticks: *mut VphTicks,
) -> VphResult {
    give(ticks, || {
        let bad_time = |error| Failure::new(VphResult::OutOfRange, format!("a frame cannot take {seconds} s: {error}"));
        let elapsed = Duration::try_from_secs_f64(seconds).map_err(bad_time)?;
        let ticks = borrow_mut(timestep, "timestep")?.0.advance(elapsed);
        Ok(VphTicks { steps: ticks.steps, blend: ticks.blend })
    })
}

/// Destroys a clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_destroy_timestep(timestep: *mut VphTimestep) -> VphResult {
    destroy(timestep)
}
