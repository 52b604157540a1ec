//! Liquids and grains: particles that push each other and the rigid bodies. See `shaders/shared/matter/`.

mod cpu;
mod gpu;
mod grips;
mod materials;
mod medium;
mod region;

pub use cpu::Workspace;
pub use gpu::{count_records, record};
pub use grips::{HeldGrip, are_grips, held_grips, revive_grips};
pub use materials::{Grains, Liquid, Matter, emitter_of, is_sound, particle_of};
pub use medium::{allow, check_step, free_number, medium_of};
pub use region::{Occupancy, Region};
