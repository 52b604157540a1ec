//! Particles: a kind that collides with the rigid bodies, and pushes nothing back.

mod allocator;
mod batch;
mod cpu;
mod draw;
mod emitter;
mod field;
mod gpu;
mod hooks;
mod host;
mod listings;
mod pages;
mod particle;
mod saving;
mod shrinking;
mod system;

pub use emitter::Emitter;
pub use field::ForceField;
pub use host::Particles;
pub use pages::living;
pub use particle::{Particle, ParticleState, ParticleStats};
pub use system::ParticleSystem;
