//! What the examples show their scenes with. It uses only the engine's public API.

pub mod app;
mod gpu_flag;
pub mod logger;
pub mod renderer;
pub mod shaders;
mod viewer;

pub use gpu_flag::GpuFlag;
pub use viewer::Camera;
