//! Soft bodies: cloth, ropes, strands and solids. `shaders/shared/soft/` has the method.

mod batch;
mod body;
mod cpu;
mod description;
mod draw;
mod gpu;
mod hooks;
mod host;
mod material;
mod model;
mod reading;
mod saving;
mod shape;

pub use body::{Body, Holder};
pub use description::SoftBody;
pub use host::SoftBodies;
pub use material::Setting;
pub use reading::{Reading, SoftBodyState, SoftHit};
