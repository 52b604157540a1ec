//! Rigid bodies, colliders and joints as the user describes them, and the host's records of them.

mod body;
mod changes;
mod collider;
mod config;
mod joint;
mod registry;

pub use body::{Body, CheckedBody, weighed};
pub use collider::{CheckedCollider, Collider, solid_of};
pub use config::WorldConfig;
pub use joint::{Given, Joint, Joints};
pub use registry::{Count, Registry};
