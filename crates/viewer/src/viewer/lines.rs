//! The choice of debug lines.

use clap::ValueEnum;
use vulkan_physics::{DebugLayers, DebugLines, FrameRequest};

use super::painter::{Surfaces, View};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Layer {
    Outlines,
    Aabbs,
    Contacts,
    Joints,
    JointLimits,
    Sleep,
    Wheels,
    Characters,
}

impl Layer {
    pub fn label(self) -> &'static str {
        self.describe().0
    }

    fn describe(self) -> (&'static str, DebugLayers) {
        match self {
            Self::Outlines => ("Outlines", DebugLayers::OUTLINES),
            Self::Aabbs => ("AABBs", DebugLayers::AABBS),
            Self::Contacts => ("Contacts", DebugLayers::CONTACTS),
            Self::Joints => ("Joints", DebugLayers::JOINTS),
            Self::JointLimits => ("Joint limits", DebugLayers::JOINT_LIMITS),
            Self::Sleep => ("Sleep", DebugLayers::SLEEP),
            Self::Wheels => ("Wheels", DebugLayers::WHEELS),
            Self::Characters => ("Characters", DebugLayers::CHARACTERS),
        }
    }
}

#[derive(Clone)]
pub struct Lines {
    pub layers: Vec<Layer>,
    pub surfaces: Surfaces,
    /// In metres.
    pub marker_size: f32,
    /// How far from the camera's focus they reach, as a multiple of the camera's distance.
    pub reach: f32,
}

impl Default for Lines {
    fn default() -> Self {
        Self { layers: Vec::new(), surfaces: Surfaces::Shown, marker_size: 0.1, reach: 1.0 }
    }
}

impl Lines {
    /// Goes from none to all, and from any to none.
    pub fn toggle(&mut self) {
        self.layers = if self.layers.is_empty() { Layer::value_variants().into() } else { Vec::new() };
    }

    pub fn add_to(&self, request: FrameRequest, View { camera, blend, .. }: View) -> FrameRequest {
        let layers = self.layers.iter().fold(DebugLayers::NONE, |all, layer| all | layer.describe().1);
        let lines = DebugLines::new(layers).within(camera.focus, self.reach * camera.distance);
        if self.layers.is_empty() { request } else { request.debug_lines(lines.marker_size(self.marker_size), blend) }
    }
}
