//! Mutual gravity, among particles and with bodies. See `shaders/shared/gravity/`.

mod cpu;
mod gpu;
mod gravitation;
mod tree;
mod walk;

pub use cpu::Workspace;
pub use gpu::{count_records, record};
pub use gravitation::{Gravitation, allow, cosmos_of, is_sound};
