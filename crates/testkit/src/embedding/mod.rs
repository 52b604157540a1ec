//! A renderer with its own device, which checks every frame that the engine records into it.

mod history;
mod player;
mod probe;
mod rig;
mod station;

pub use player::{Console, Player};
pub use probe::{DrawnInstance, Probe};
pub use rig::{Fate, IN_FLIGHT, Rig};
