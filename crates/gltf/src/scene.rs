//! A file that has been read, and can be placed in any world.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Result, Warning};
use crate::file::{Folder, read_file};
use crate::import::{Blueprint, import};
use crate::options::Options;

/// A file's scene, with its meshes, hulls and convex parts made. Clones and [placements](Self::place) share those.
///
/// Reading needs no world, so it can be done on another thread.
#[derive(Clone)]
pub struct Scene {
    /// The file, as errors name it.
    pub(crate) name: Arc<str>,
    pub(crate) blueprint: Arc<Blueprint>,
}

impl Scene {
    /// Reads a `.gltf` or a `.glb`, whatever its name ends with.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let base = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = Folder { base: base.into(), root: options.folder.as_deref().unwrap_or(base).into() };
        Self::named(&path.to_string_lossy(), read_file(path).and_then(|bytes| import(&bytes, Some(folder), options)))
    }

    /// Reads the bytes of a `.gltf` or a `.glb`. Buffers in other files need [`Options::folder`].
    pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Self> {
        let folder = options.folder.as_ref().map(|folder| Folder { base: folder.clone(), root: folder.clone() });
        Self::named("the glTF in memory", import(bytes, folder, options))
    }

    fn named(name: &str, imported: Result<Blueprint>) -> Result<Self> {
        let blueprint = imported.map_err(|error| error.within(name))?;
        Ok(Self { name: name.into(), blueprint: Arc::new(blueprint) })
    }

    /// What the file asks for and a world goes without, in the order of the nodes.
    pub fn warnings(&self) -> &[Warning] {
        &self.blueprint.warnings
    }

    /// Whether the file describes physics. Otherwise its meshes are a level, or [props](Options::props).
    pub fn has_physics(&self) -> bool {
        self.blueprint.has_physics
    }

    /// The bit that a collision system has in colliders' [groups](vulkan_physics::Collider::groups), as a mask.
    pub fn collision_system(&self, name: &str) -> Option<u32> {
        self.blueprint.systems.get(name).copied()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Scene").field("file", &self.name).finish_non_exhaustive()
    }
}
