//! A renderer with its own device, which checks every frame that the engine records into it.

mod probe;
mod rig;

pub use probe::{Probe, Sighting};
pub use rig::{Fate, IN_FLIGHT, Rig};
