#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]
#![warn(missing_docs)]
// The README's program is a whole one, to be pasted.
#![allow(clippy::needless_doctest_main)]

mod cpu;
mod error;
mod geometry;
mod gpu;
mod physics;
mod profile;
mod simd;
mod state;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;
mod world;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Error, Result};
pub use gpu::{BufferRange, DrawBuffers, GpuConfig, GpuPhysics, Requirements, SharedDevice};
pub use profile::{Profile, Stage};
pub use simd::SimdWidth;
pub use state::Difference;
pub use world::{
    Axes, Backend, Body, BodyId, BodyKind, BodyMut, BodyRef, Collider, ColliderId, ColliderMut, ColliderRef, Contact,
    Emitter, Event, FallbackReason, FixedTimestep, ForceField, Frame, FrameRequest, Hit, Joint, JointId, JointKind,
    JointMut, JointRef, Overlap, Particle, ParticleState, ParticleStats, ParticleSystem, ParticleSystemId, QueryFilter,
    Ray, Readback, RenderConfig, Shape, Snapshot, Stats, Ticks, World, WorldConfig,
};
pub use {ash, glam, gpu_allocator};

/// The text of `vulkan_physics.glsl`, which declares the shared buffers for a renderer's shaders.
pub const GLSL_INCLUDE: &str = include_str!("../shaders/include/vulkan_physics.glsl");

/// Locks even if another thread panicked with the lock: nothing guarded here is left half-changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
