//! What in a world could strain an island. One that has never had any of it is spared the search.

use crate::physics::{self, BodyType, Scene};
use crate::simd::Scalar;

/// Nothing is ever taken out, so it holds for every step that is still waiting, and for any strain that is left.
pub struct StrainSources {
    lightest: f32,
    heaviest: f32,
    has_any: bool,
}

impl StrainSources {
    pub const NONE: Self = Self { lightest: f32::MAX, heaviest: 0.0, has_any: false };

    pub fn note_body(&mut self, scene: &Scene, slot: usize) {
        let (pose, mass) = (&scene.poses[slot], scene.body_properties[slot].mass);
        if pose.body_type() == BodyType::Dynamic {
            (self.lightest, self.heaviest) = (self.lightest.min(mass), self.heaviest.max(mass));
            self.has_any |= physics::is_uneven::<Scalar>(self.lightest, self.heaviest);
        }
        // What strained a body before it was saved may be gone.
        self.has_any |= physics::strain_of::<Scalar>(pose.status) != 0;
    }

    pub fn note_joints(&mut self, scene: &Scene) {
        self.has_any |= scene.has_joints();
    }

    pub fn has_any(&self) -> bool {
        self.has_any
    }
}
