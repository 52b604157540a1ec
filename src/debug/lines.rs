//! What the user asks to see.

use std::ops::BitOr;

use glam::Vec3;

use crate::Result;
use crate::common::limits;
use crate::physics::{DebugView, PhysicsDebugVertex};

/// A set of things to draw as debug lines. Combine them with `|`. `docs/debugging.md` says what the colours mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugLayers(u32);

impl DebugLayers {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Each collider's shape, with every edge of a hull and every triangle of a mesh.
    pub const OUTLINES: Self = Self(1);
    /// Each collider's axis-aligned bounding box.
    pub const AABBS: Self = Self(1 << 1);
    /// Each point of each touching contact, with its normal.
    pub const CONTACTS: Self = Self(1 << 2);
    /// Each joint's two frames, and what it connects.
    pub const JOINTS: Self = Self(1 << 3);
    /// Each joint's limits, cone and ranges.
    pub const JOINT_LIMITS: Self = Self(1 << 4);
    /// A cross at the centre of mass of each body that can move, coloured by whether it sleeps.
    pub const SLEEP: Self = Self(1 << 5);
    /// Each wheel, its suspension's travel and its ground's normal.
    pub const WHEELS: Self = Self(1 << 6);
    /// Each character, its step height, its walk velocity and its ground's normal.
    pub const CHARACTERS: Self = Self(1 << 7);
    /// Every layer.
    pub const ALL: Self = Self((1 << 8) - 1);

    /// Whether all of `other` is in this set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for DebugLayers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Which debug lines to draw, in [a frame](crate::FrameRequest::debug_lines) or
/// [on the host](crate::World::debug_lines); see `docs/debugging.md`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct DebugLines {
    pub(super) layers: DebugLayers,
    focus: Vec3,
    reach: f32,
    marker_size: f32,
    max_lines: u32,
}

impl DebugLines {
    /// The lines of these layers, all over the world.
    pub fn new(layers: DebugLayers) -> Self {
        Self { layers, focus: Vec3::ZERO, reach: f32::INFINITY, marker_size: 0.1, max_lines: 1 << 19 }
    }

    /// Draws only what comes within `radius` metres of a point, such as the camera's. Default: everything.
    pub fn within(self, center: Vec3, radius: f32) -> Self {
        Self { focus: center, reach: radius, ..self }
    }

    /// The length of normals and of frames' axes, in metres. Default: 0.1.
    pub fn marker_size(self, metres: f32) -> Self {
        Self { marker_size: metres, ..self }
    }

    /// The most lines, from 1 to 4,000,000. Each takes 32 bytes. Those of meshes and hulls are the first to be left
    /// out. Default: 524,288.
    pub fn max_lines(self, lines: u32) -> Self {
        Self { max_lines: lines, ..self }
    }

    pub(super) fn checked(&self, blend: f32) -> Result<DebugView> {
        let reach = if self.reach == f32::INFINITY { limits::DEBUG_REACH } else { self.reach };
        limits::count("max_lines", self.max_lines.into(), limits::DEBUG_LINES)?;
        Ok(DebugView {
            focus: limits::vector("the centre of the debug lines", self.focus, limits::REACH)?.into(),
            reach: limits::within("the radius of the debug lines", reach, 0.0..=limits::DEBUG_REACH)?,
            marker: limits::within("marker_size", self.marker_size, limits::SIZE)?,
            blend: limits::within("the blend of the debug lines", blend, 0.0..=1.0)?,
            capacity: self.max_lines,
            unused: 0,
        })
    }
}

/// One end of a debug line. It has the layout of a `PhysicsDebugVertex`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct DebugVertex {
    /// Its position in world space, in metres.
    pub position: Vec3,
    /// Its red, green, blue and alpha, in sRGB.
    pub colour: [u8; 4],
}

impl DebugVertex {
    pub(crate) fn of(vertex: PhysicsDebugVertex) -> Self {
        Self { position: vertex.position.into(), colour: vertex.colour.to_le_bytes() }
    }
}
