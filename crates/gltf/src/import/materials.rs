//! A physics material as a collider's friction and restitution.

use vulkan_physics::{Collider, Combine};

use super::source::Source;
use crate::error::Result;
use crate::file::physics::{CombineMode, Material};

const DEFAULT_FRICTION: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Surface {
    friction: f32,
    restitution: f32,
    friction_combine: Combine,
    restitution_combine: Combine,
}

fn rule_of(mode: Option<CombineMode>) -> Combine {
    match mode {
        None => Combine::WeakAverage,
        Some(CombineMode::Average) => Combine::Average,
        Some(CombineMode::Minimum) => Combine::Min,
        Some(CombineMode::Maximum) => Combine::Max,
        Some(CombineMode::Multiply) => Combine::Multiply,
    }
}

impl Surface {
    /// That of a node's collider, which may name a material.
    pub fn of(source: &Source, node: usize, material: Option<usize>) -> Result<Self> {
        let shared = |index| source.shared(node, &source.library.materials, index, "physics material").copied();
        let material = material.map_or(Ok(Material::default()), shared)?;
        let friction = material.dynamic_friction.unwrap_or(DEFAULT_FRICTION);
        let at_rest = material.static_friction.unwrap_or(DEFAULT_FRICTION);
        if at_rest != friction {
            source.warn(
                node,
                format_args!("its dynamic friction of {friction} also stands for its static one of {at_rest}"),
            );
        }
        let restitution = material.restitution.unwrap_or(0.0);
        if restitution > 1.0 {
            source.warn(node, format_args!("its restitution of {restitution} is taken as 1"));
        }
        Ok(Self {
            friction,
            restitution: restitution.min(1.0),
            friction_combine: rule_of(material.friction_combine),
            restitution_combine: rule_of(material.restitution_combine),
        })
    }

    pub fn apply(self, collider: Collider) -> Collider {
        let collider = collider.friction(self.friction).friction_combine(self.friction_combine);
        collider.restitution(self.restitution).restitution_combine(self.restitution_combine)
    }
}
