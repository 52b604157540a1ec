//! Particles: sparks, flakes and smoke, which only feel the rigid bodies; liquids and grains; and stars.

mod allocator;
mod batch;
mod cpu;
mod draw;
mod emitter;
mod field;
mod gpu;
mod gravity;
mod hooks;
mod host;
mod interactions;
mod listings;
mod matter;
mod pages;
mod particle;
mod saving;
mod shrinking;
mod system;

pub use emitter::Emitter;
pub use field::ForceField;
pub use gravity::Gravitation;
pub use host::Particles;
pub use matter::{Grains, Liquid, Occupancy, Region};
pub use pages::{Living, living};
pub use particle::{Particle, ParticleState, ParticleStats};
pub use system::ParticleSystem;
