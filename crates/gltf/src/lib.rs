//! Loads glTF scenes into a [`vulkan_physics::World`]: the bodies, colliders and joints of `KHR_physics_rigid_bodies`
//! and `KHR_implicit_shapes`, or the meshes of a file without them. `docs/gltf.md` is the manual.
//!
//! ```
//! use vulkan_physics::{World, WorldConfig};
//! use vulkan_physics_gltf::Options;
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let mut world = World::cpu(WorldConfig::default())?;
//! let yard = vulkan_physics_gltf::load(&mut world, "examples/yard.gltf", &Options::default())?;
//! for warning in yard.scene().warnings() {
//!     eprintln!("{warning}");
//! }
//! let hinge = yard.find("Seesaw pivot").and_then(|node| node.joint()).ok_or("no seesaw")?;
//! world.step_many(1.0 / 60.0, 120)?;
//! assert!(world.joint(hinge)?.angle().abs() > 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// A module uses only those in the groups above its own.
mod error;
mod options;

mod convex;
mod file;

mod import;

mod scene;

mod placed;

use std::path::Path;

pub use error::{Error, ErrorKind, Result, Warning};
pub use file::{Bone, Primitive};
pub use options::{Fit, Options, Progress};
pub use placed::{Node, Placed};
pub use scene::Scene;
use vulkan_physics::World;
use vulkan_physics::glam::{Quat, Vec3};

/// Adds a `.gltf` or `.glb` file's scene to a world, where the file has it. An error leaves the world as it was.
pub fn load(world: &mut World, path: impl AsRef<Path>, options: &Options) -> Result<Placed> {
    Scene::open(path, options)?.place(world, Vec3::ZERO, Quat::IDENTITY)
}

/// Does what [`load`] does, for the bytes of a file.
pub fn load_bytes(world: &mut World, bytes: &[u8], options: &Options) -> Result<Placed> {
    Scene::from_bytes(bytes, options)?.place(world, Vec3::ZERO, Quat::IDENTITY)
}
