//! The Vulkan that any renderer has already: a device, images, pipelines and frames in flight.
//! Nothing here is particular to physics but the frame tokens in `frames`.

mod choice;
mod context;
mod frames;
mod meshes;
mod objects;
pub mod queues;
mod target;

pub use choice::WindowHandles;
pub use context::{Context, Setup};
pub use frames::Frames;
pub use meshes::{HAS_MODEL, Meshes};
pub use objects::{HostBuffer, Objects};
pub use target::{Attachments, Cover, Target};
