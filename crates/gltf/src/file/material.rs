//! The little of a material that is read. It only colours the picture, so whatever is wrong in it counts as absent.

use serde::Deserialize;
use serde_json::Value;
use vulkan_physics::glam::{Affine2, Vec2, Vec4};

#[derive(Clone, Copy)]
pub struct Material<'a>(pub &'a Value);

fn floats<const N: usize>(json: &Value) -> Option<[f32; N]> {
    Vec::deserialize(json).ok()?.try_into().ok()
}

impl<'a> Material<'a> {
    pub fn is_double_sided(self) -> bool {
        self.0["doubleSided"] == true
    }

    /// Its alpha is one unless the material blends.
    pub fn base_color(self) -> Vec4 {
        let color = floats(&self.0["pbrMetallicRoughness"]["baseColorFactor"]).map_or(Vec4::ONE, Vec4::from);
        if self.0["alphaMode"] == "BLEND" { color } else { color.with_w(1.0) }
    }

    fn texture_info(self) -> &'a Value {
        &self.0["pbrMetallicRoughness"]["baseColorTexture"]
    }

    /// The index of the base colour's texture.
    pub fn texture(self) -> Option<usize> {
        self.texture_info()["index"].as_u64().map(|index| index as usize)
    }

    /// Which set of coordinates that texture takes, and how it transforms them.
    pub fn texture_mapping(self) -> (u32, Affine2) {
        let transform = &self.texture_info()["extensions"]["KHR_texture_transform"];
        let set = transform["texCoord"].as_u64().or(self.texture_info()["texCoord"].as_u64()).unwrap_or(0);
        let scale = floats(&transform["scale"]).map_or(Vec2::ONE, Vec2::from);
        let offset = floats(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from);
        // The second coordinate runs downward.
        let angle = -transform["rotation"].as_f64().unwrap_or(0.0) as f32;
        (set as u32, Affine2::from_scale_angle_translation(scale, angle, offset))
    }
}
