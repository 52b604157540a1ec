//! Debug lines.

use vulkan_physics::{DebugLayers, DebugLines};

use crate::args::{UNSET, list};
use crate::choice::flags_of;
use crate::def::{Builder, Def, initialise, read};
use crate::error::{Result, VphResult};
use crate::world::{VphWorld, engine_mut};

/// A set of things to draw as debug lines: `VPH_DEBUG_OUTLINES` and the rest, combined with `|`.
pub type VphDebugLayers = u32;

/// In the order of their bits in the header's preamble.
const LAYERS: [DebugLayers; 8] = [
    DebugLayers::OUTLINES,
    DebugLayers::AABBS,
    DebugLayers::CONTACTS,
    DebugLayers::JOINTS,
    DebugLayers::JOINT_LIMITS,
    DebugLayers::SLEEP,
    DebugLayers::WHEELS,
    DebugLayers::CHARACTERS,
];

/// Which debug lines to draw; see `docs/debugging.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphDebugLinesDef {
    /// `sizeof(VphDebugLinesDef)`, which `vph_default_debug_lines_def` sets.
    pub size: usize,
    /// What to draw. Default: everything.
    pub layers: VphDebugLayers,
    /// A point, such as the camera's. Default: zero.
    pub center: [f32; 3],
    /// Draws only what comes this near to `center`. Default: unset, for the whole world.
    pub radius: f32,
    /// The length of normals and of frames' axes. Default: unset, for 0.1.
    pub marker_size: f32,
    /// The most lines, up to 4,000,000. Default: zero, for 524,288.
    pub max_lines: u32,
}

impl Def for VphDebugLinesDef {
    const NAME: &str = "VphDebugLinesDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            layers: (1 << LAYERS.len()) - 1,
            center: [0.0; 3],
            radius: UNSET,
            marker_size: UNSET,
            max_lines: 0,
        }
    }
}

/// Sets a `VphDebugLinesDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_debug_lines_def(def: *mut VphDebugLinesDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphDebugLinesDef {
    pub fn describe(&self) -> Result<DebugLines> {
        let layers =
            flags_of(self.layers, &LAYERS, "VphDebugLayers")?.fold(DebugLayers::NONE, |all, layer| all | layer);
        Ok(DebugLines::new(layers)
            .with_set(self.radius, |lines, radius| lines.within(self.center.into(), radius))
            .with_set(self.marker_size, DebugLines::marker_size)
            .with((self.max_lines != 0).then_some(self.max_lines), DebugLines::max_lines))
    }
}

/// One end of a debug line. It has the layout of a `PhysicsDebugVertex`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphDebugVertex {
    /// Its position in world space.
    pub position: [f32; 3],
    /// Its red, green, blue and alpha, in sRGB.
    pub colour: [u8; 4],
}

/// Lists two vertices for each debug line, for a renderer that does not record frames, or is not Vulkan's. No frame
/// may be in flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_debug_lines(
    world: *mut VphWorld,
    def: *const VphDebugLinesDef,
    vertices: *mut VphDebugVertex,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(vertices, capacity, count, || {
        let ends = engine_mut(world)?.debug_lines(read(def)?.describe()?)?.into_flattened();
        Ok(ends.into_iter().map(|end| VphDebugVertex { position: end.position.into(), colour: end.colour }))
    })
}
