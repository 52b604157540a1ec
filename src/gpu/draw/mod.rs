//! The buffers that a renderer reads and writes. Their layout is `shaders/include/vulkan_physics.glsl`.

mod buffers;
mod config;
mod forces;
mod targets;

pub use buffers::{BufferRange, DrawBuffers};
pub use config::{DrawConfig, MeshRange};
pub use forces::KeptForces;
pub use targets::{DrawTargets, SHARED_SET, Source};
