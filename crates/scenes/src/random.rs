//! Seeded random numbers that are the same on every machine.

use vulkan_physics::glam::{Quat, Vec3};

/// Sebastiano Vigna's SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.word() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A vector with each component within `limit` of zero.
    pub fn vector(&mut self, limit: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-limit, limit)))
    }

    /// A rotation, uniform over all of them.
    pub fn rotation(&mut self) -> Quat {
        loop {
            let parts = [(); 4].map(|()| self.between(-1.0, 1.0));
            let length = parts.iter().map(|part| part * part).sum::<f32>().sqrt();
            if (0.1..1.0).contains(&length) {
                return Quat::from_array(parts.map(|part| part / length));
            }
        }
    }
}
