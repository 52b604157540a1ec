#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]
#![warn(missing_docs)]
// The README's program is a whole one, to be pasted.
#![allow(clippy::needless_doctest_main)]

// A module uses only those in the groups above its own.
mod simd;

mod physics;

mod common;

mod geometry;
mod state;
mod vulkan;

mod cpu;
mod gpu;
mod rigid;

mod debug;
mod kind;
mod query;

mod particles;
mod soft;

mod kinds;

mod engine;

mod snapshot;

mod world;

#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;

pub use common::{
    Axes, BodyId, BodyKind, CharacterId, ColliderId, Combine, Error, JointId, JointKind, ParticleSystemId, Profile,
    Result, Shape, SoftBodyId, Stage, VehicleId,
};
pub use debug::{DebugLayers, DebugLines, DebugVertex};
pub use engine::{Backend, Event, FallbackReason};
pub use gpu::draw::{BufferRange, DrawBuffers};
pub use gpu::{GpuConfig, GpuInfo, GpuPhysics};
pub use particles::{
    Emitter, ForceField, Grains, Gravitation, Liquid, Particle, ParticleState, ParticleStats, ParticleSystem,
};
pub use query::{Hit, Overlap, Query, QueryFilter, QueryResult, Ray};
pub use rigid::{Body, Character, Collider, Joint, Spring, Vehicle, Wheel, WorldConfig};
pub use simd::SimdWidth;
pub use snapshot::Snapshot;
pub use soft::{SoftBody, SoftBodyState, SoftHit};
pub use state::{Difference, Stats};
pub use vulkan::loader::load_vulkan;
pub use vulkan::{Requirements, SharedDevice};
pub use world::{
    AtStep, BodyMut, BodyRef, BulkEdit, CharacterMut, CharacterRef, ColliderMut, ColliderRef, Contact, FixedTimestep,
    Frame, FrameRequest, JointMut, JointRef, Readback, RenderConfig, SoftBodyMut, SoftBodyRef, Ticks, VehicleMut,
    VehicleRef, WheelRef, World,
};
pub use {ash, glam, gpu_allocator};

/// The text of `vulkan_physics.glsl`, which declares the shared buffers for a renderer's shaders.
pub const GLSL_INCLUDE: &str = include_str!("../shaders/include/vulkan_physics.glsl");
