//! How a file is read.

use std::fmt;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result, out_of_range};

const TOLERANCE: RangeInclusive<f32> = 0.001..=1.0;
const PARTS: RangeInclusive<u32> = 1..=1024;
const DENSITY: RangeInclusive<f32> = 1e-3..=1e9;

/// The shape that a mesh gets as a [prop](Options::props).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// One convex hull, which fills every hollow.
    Hull,
    /// Convex parts, so that a cup holds things and a chair has legs.
    Parts,
}

/// How far the decomposition of meshes into convex parts has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of all the work that is done, from 0 to 1. It never falls.
    pub done: f32,
    /// The mesh that is being decomposed, counted from zero.
    pub mesh: usize,
    /// How many meshes there are to decompose.
    pub meshes: usize,
}

/// How closely convex parts follow a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// How far a part may stand out from the mesh, as a share of the mesh's longest side.
    pub tolerance: f32,
    pub max_parts: u32,
}

impl Detail {
    pub const OF_PROPS: Self = Self { tolerance: 0.03, max_parts: 16 };
    /// An artist who asks for the mesh itself, and not its hull, wants its hollows.
    pub const OF_COLLIDERS: Self = Self { tolerance: 0.005, max_parts: 128 };
}

type ProgressCallback = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How a file is read. The default suits most.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) scene: Option<usize>,
    pub(crate) props: Option<Fit>,
    pub(crate) detail: Option<Detail>,
    pub(crate) density: Option<f32>,
    pub(crate) two_sided: Option<bool>,
    pub(crate) systems: Vec<String>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) keeps_meshes: bool,
    on_progress: Option<Arc<ProgressCallback>>,
}

impl Options {
    /// Which of the file's scenes to take. Default: the one that it names, or else its first.
    pub fn scene(self, index: usize) -> Self {
        Self { scene: Some(index), ..self }
    }

    /// Makes each top-level node of a file without physics a dynamic body, with all the meshes under it.
    /// Default: such a file is a fixed level.
    pub fn props(self, fit: Fit) -> Self {
        Self { props: Some(fit), ..self }
    }

    /// How closely convex parts follow a mesh: to within `tolerance` times its longest side, from 0.001 to 1, as far as
    /// `max_parts` allow, from 1 to 1,024. Default: 0.03 and 16 for props, and 0.005 and 128 for a file's own
    /// colliders.
    pub fn parts(self, tolerance: f32, max_parts: u32) -> Self {
        Self { detail: Some(Detail { tolerance, max_parts }), ..self }
    }

    /// The density of bodies whose mass the file leaves out, from 0.001 to 1e9 kg/m³. Default: 1000.
    pub fn density(self, density: f32) -> Self {
        Self { density: Some(density), ..self }
    }

    /// Whether the file's triangle meshes stop bodies from behind too. Default: closed solids do not, and other meshes
    /// do if they are the file's own colliders or have a double-sided material.
    pub fn two_sided(self, two_sided: bool) -> Self {
        Self { two_sided: Some(two_sided), ..self }
    }

    /// Gives the collision systems of these names the bits 0, 1 and so on of the colliders' groups, so that several
    /// files agree. There may be 32. Default: Blender's `System_N` has bit N, and others take those that are left.
    pub fn collision_systems(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { systems: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// The folder in and below which buffers and images may be read. For a scene from bytes, their paths start there.
    /// Default: the file's own folder, and for bytes none.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Whether nodes keep their [primitives](crate::Node::primitives), for a renderer that has no glTF loader of its
    /// own. Default: no, and meshes that do not collide are not read.
    pub fn keep_meshes(self, keeps_meshes: bool) -> Self {
        Self { keeps_meshes, ..self }
    }

    /// Has `callback` told, on the loading thread and many times a second, how far any decomposition into convex parts
    /// has come. It can break off the load.
    pub fn on_progress(self, callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    pub(crate) fn report(&self, progress: Progress) -> Result<()> {
        match self.on_progress.as_ref().map(|callback| callback(progress)) {
            Some(ControlFlow::Break(())) => Err(Error::new(ErrorKind::Cancelled, "the load was cancelled")),
            _ => Ok(()),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some(Detail { tolerance, max_parts }) = self.detail {
            check_within("the tolerance of parts", tolerance, TOLERANCE)?;
            check_within("the greatest number of parts", max_parts, PARTS)?;
        }
        self.density.map_or(Ok(()), |density| check_within("the density", density, DENSITY))?;
        check_within("the number of collision systems", self.systems.len(), 0..=u32::BITS as usize)
    }
}

fn check_within<T: PartialOrd + fmt::Display>(field: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(out_of_range(format_args!("{field} is {value}; it must be between {} and {}", range.start(), range.end())))
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Options");
        fields.field("scene", &self.scene).field("props", &self.props).finish_non_exhaustive()
    }
}
