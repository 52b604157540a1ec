//! Reads a file's JSON, buffers, meshes and nodes. It knows nothing of the engine.
//!
//! The `gltf` crate splits the container and declares the JSON. Its validation and its readers are not used: they panic
//! on indices and lengths that are out of range, refuse files over what is only drawn, and take no quantised positions.

mod accessor;
mod buffers;
mod document;
mod hierarchy;
mod material;
mod meshes;
pub mod physics;
mod primitive;
mod root;

pub use buffers::{Buffers, Folder, read_file};
pub use document::Document;
pub use hierarchy::Hierarchy;
pub use meshes::{Bone, Mesh, Meshes};
pub use primitive::Primitive;
