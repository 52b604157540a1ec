//! The SPIR-V of the files in `shaders/`.

macro_rules! spirv {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file, ".spv"))
    };
}

pub const EMBED_VERT: &[u8] = spirv!("embed.vert");
pub const EMBED_FRAG: &[u8] = spirv!("embed.frag");
pub(crate) const BODY_VERT: &[u8] = spirv!("body.vert");
pub(crate) const BODY_FRAG: &[u8] = spirv!("body.frag");
pub(crate) const BODY_SHADOW_VERT: &[u8] = spirv!("body_shadow.vert");
pub(crate) const PARTICLE_VERT: &[u8] = spirv!("particle.vert");
pub(crate) const PARTICLE_FRAG: &[u8] = spirv!("particle.frag");
pub(crate) const PARTICLE_SHADOW_VERT: &[u8] = spirv!("particle_shadow.vert");
pub(crate) const SPRITE_VERT: &[u8] = spirv!("sprite.vert");
pub(crate) const SPRITE_FRAG: &[u8] = spirv!("sprite.frag");
pub(crate) const DROP_VERT: &[u8] = spirv!("drop.vert");
pub(crate) const DROP_FRAG: &[u8] = spirv!("drop.frag");
pub(crate) const LIQUID_VERT: &[u8] = spirv!("liquid.vert");
pub(crate) const LIQUID_FRAG: &[u8] = spirv!("liquid.frag");
pub(crate) const SOFT_VERT: &[u8] = spirv!("soft.vert");
pub(crate) const SOFT_FRAG: &[u8] = spirv!("soft.frag");
pub(crate) const SOFT_SHADOW_VERT: &[u8] = spirv!("soft_shadow.vert");
pub(crate) const MODEL_VERT: &[u8] = spirv!("model.vert");
pub(crate) const MODEL_FRAG: &[u8] = spirv!("model.frag");
pub(crate) const MODEL_SHADOW_VERT: &[u8] = spirv!("model_shadow.vert");
pub(crate) const LINE_VERT: &[u8] = spirv!("line.vert");
pub(crate) const LINE_FRAG: &[u8] = spirv!("line.frag");
pub(crate) const PANEL_VERT: &[u8] = spirv!("panel.vert");
pub(crate) const PANEL_FRAG: &[u8] = spirv!("panel.frag");
